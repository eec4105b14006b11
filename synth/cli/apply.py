"""`synth apply`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from synth.api import Table, load
from synth.api.choices import cluster
from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.screen import progress, tell_of
from synth.errors import InputError


def apply(
    model: o.ModelFile,
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Tables, or folders of them; - is stdin.")
    ],
    output: Annotated[
        str, Option("--output", "-o", metavar="OUT", help="May be FILE. For several, a folder.")
    ] = "-",
    status: o.Status = False,
    why: o.Why = False,
    formulas: o.Formulas = False,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="The model's column OLD is called NEW here; may repeat."),
    ] = None,
    lookup: o.Lookups = None,
    operators: o.Operators = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Write FILE with the model's columns added, or their blanks filled."""
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}")
    renames = dict(map(_old_and_new, rename or ()))
    reading: dict[str, Any] = {"encoding": encoding, "delimiter": delimiter, "header": header}
    reading |= {"sheet": sheet, "decimal": decimal, "skip": skip}
    filling: dict[str, Any] = {"status": status, "why": why, "formulas": formulas}
    filling |= {"rename": renames, "jobs": jobs}
    if len(files) > 1 or Path(files[0]).is_dir():
        loaded = load(model, operators).with_lookup(lookup or [])
        with cluster(scheduler), progress("Filling"):
            each = loaded.fill_files(files, output, **filling, **reading)
        for name, filled in each.items():
            tell_of(filled._replace(warnings=[f"{name}: {text}" for text in filled.warnings]))
        return
    read = {"the model": model, "the operators": operators, **o.lookup_files(lookup, files[0])}
    check_outputs(files[0], {}, {"-o": output}, read)
    table = Table(files[0], **reading)
    loaded = load(model, operators).with_lookup(lookup or [], table)
    with cluster(scheduler), progress("Filling", 1, lambda: table.progress):
        filled = loaded.fill(table, output, **filling)
    tell_of(filled)


def _old_and_new(rename: str) -> tuple[str, str]:
    old, _, new = rename.partition("=")
    if not (old.strip() and new.strip()):
        raise InputError(f"--rename takes OLD=NEW, not {rename!r}")
    return old, new
