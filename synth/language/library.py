"""Finding a grammar by name or path. Built-in ones are cached, so most runs never import lark."""

import json
import os
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from synth.errors import InputError
from synth.language.syntax import Syntax

FOLDER = Path(import_module("synth.grammars").__path__[0])


def built_in_grammars() -> dict[str, Path]:
    """Each name with its file. Files that start with `_` are only parts of others."""
    paths = sorted(FOLDER.glob("[!_]*.lark"))
    return {path.stem.replace("_", "-"): path for path in paths}


def built_in_path(name: str) -> Path:
    grammars = built_in_grammars()
    if name not in grammars:
        raise InputError(f"no grammar {name!r}: give a .lark file or one of {', '.join(grammars)}")
    return grammars[name]


def load_syntax(source: str | os.PathLike[str]) -> Syntax:
    """A built-in grammar by name, or a .lark file by path."""
    name = os.fspath(source)
    is_path = Path(name).suffix == ".lark" or Path(name).is_file()
    if is_path and name not in built_in_grammars():
        return _read(Path(name), name)
    path, cached = built_in_path(name), _cache_path(name)
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):  # absent or damaged
        return Syntax.from_json(json.loads(cached.read_bytes()))
    syntax = _read(path, name)
    with suppress(OSError):  # without a cache, starting is only slower
        cached.parent.mkdir(parents=True, exist_ok=True)
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(syntax.to_json()))
        draft.replace(cached)
    return syntax


def _read(path: Path, name: str) -> Syntax:
    from synth.language.lark_reader import read_lark
    from synth.language.validation import validate

    syntax = read_lark(path, name, [FOLDER])
    validate(syntax)
    return syntax


def _cache_path(name: str) -> Path:
    """Named after the contents of every built-in grammar and of the code that reads them."""
    readers = [Path(__file__).with_name(module) for module in ("lark_reader.py", "syntax.py")]
    contents = b"".join(path.read_bytes() for path in [*sorted(FOLDER.glob("*.lark")), *readers])
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(home, "synth", f"{name}-{zlib.crc32(contents):08x}-{len(contents)}.json")
