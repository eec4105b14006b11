"""`synth apply`."""

from typing import Annotated

from typer import Option

from synth.api import Table, load
from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.screen import progress, tell_of
from synth.errors import InputError


def apply(
    model: o.ModelFile,
    file: o.File,
    output: Annotated[str, Option("--output", "-o", metavar="OUT", help="May be FILE.")] = "-",
    status: o.Status = False,
    why: o.Why = False,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="The model's column OLD is called NEW here; may repeat."),
    ] = None,
    lookup: o.Lookups = None,
    operators: o.Operators = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Write FILE with the model's columns added, or their blanks filled."""
    read = {"the model": model, "the operators": operators, **o.lookup_files(lookup, file)}
    check_outputs(file, {}, {"-o": output}, read)
    renames = dict(map(_old_and_new, rename or ()))
    table = Table(file, encoding, delimiter, header, sheet, decimal, skip)
    loaded = load(model, operators).with_lookup(lookup or [], table)
    with progress("Filling"):
        filled = loaded.fill(table, output, status=status, why=why, rename=renames)
    tell_of(filled)


def _old_and_new(rename: str) -> tuple[str, str]:
    old, _, new = rename.partition("=")
    if not (old.strip() and new.strip()):
        raise InputError(f"--rename takes OLD=NEW, not {rename!r}")
    return old, new
