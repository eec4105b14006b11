"""`synth apply`."""

from typing import Annotated

from typer import Option

from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.filling import apply_model
from synth.operators.user import read_functions
from synth.storage.models import load_model
from synth.tables import ReadOptions, open_table


def apply(
    model: o.ModelFile,
    file: o.File,
    output: Annotated[str, Option("--output", "-o", metavar="OUT", help="May be FILE.")] = "-",
    status: o.Status = False,
    why: o.Why = False,
    operators: o.Operators = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Write FILE with the model's column added, or its blanks filled."""
    check_outputs(file, {}, {"-o": output}, {"the model": model, "the operators": operators})
    learned = load_model(model, read_functions(operators) if operators else None)
    table = open_table(file, ReadOptions(encoding, delimiter, header, sheet, decimal, skip))
    apply_model(table, output, learned, status=status or why, why=why)
