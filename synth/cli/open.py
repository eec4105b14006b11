"""`synth open`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from synth.api import Table
from synth.cli import options as o
from synth.cli.prompts import refuse_standard_input, say
from synth.cli.screen import progress


def open_(
    file: o.File,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, show_default="a free one", help="On 127.0.0.1.")
    ] = 0,
    browser: Annotated[bool, Option("--browser/--no-browser", help="Open the address.")] = True,
    target: o.Targets = None,
    lookup: o.Lookups = None,
    grammar: o.GrammarName = "auto",
    empty: o.Empty = None,
    timeout: o.Timeout = 10.0,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Teach by example on a live page in the browser."""
    import webbrowser

    from synth.page.server import Server
    from synth.page.sheet import Sheet
    from synth.page.workspace import Workspace

    refuse_standard_input(file)
    reading = encoding, delimiter, header, sheet, decimal, skip
    with progress("Reading"):
        held = Sheet(Path(file), lambda path: Table(path, *reading))
    lookups = [str(Path(name).absolute()) for name in lookup or ()]
    workspace = Workspace(
        held, target or (), lookups, grammar=grammar, empty=empty, timeout=timeout
    )
    server = Server(workspace, port)
    print(server.address, flush=True)
    say("What you type is kept. Ctrl-C here stops the page.")
    if browser:
        webbrowser.open(server.address)
    server.serve()
