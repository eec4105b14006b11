"""The `synth` command: arguments and screens. Each command imports its work only when it runs."""

import atexit
import gc
import io
import os
import signal
import sys

from synth.errors import InputError, NoProgramError

COMMANDS = (
    "learn",
    "open",
    "apply",
    "check",
    "audit",
    "export",
    "solve",
    "enumerate",
    "bound",
    "curve",
    "grammars",
)
NO_PROGRAM, BAD_INPUT, INTERRUPTED = 1, 2, 130
SIGNALLED = 128  # plus the signal's number, as shells report it


class _Terminated(BaseException):
    """Unwinds the command on a request to end it, so that its temporary files are removed."""


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow our small matrices
    gc.set_threshold(150_000, 20, 100)  # a search keeps millions of objects, and makes few cycles
    atexit.register(gc.freeze)  # nor need they be looked through on the way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no δ otherwise
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    asked = tuple(name for name in arguments[:1] if name in COMMANDS)
    try:
        from synth.cli.app import build_app  # here, so that Ctrl-C while it loads is quiet too

        _unwind_on_termination()
        build_app(asked or COMMANDS)(arguments, prog_name="synth")
    except NoProgramError as error:
        print(error, file=sys.stderr)
        sys.exit(NO_PROGRAM)
    except InputError as error:
        print(f"synth: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except _Terminated as request:
        sys.exit(SIGNALLED + request.args[0])
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _unwind_on_termination() -> None:
    def unwind(number: int, _frame: object) -> None:
        raise _Terminated(number)

    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, unwind)
