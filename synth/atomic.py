"""Writing a file so that a failure or Ctrl-C leaves the old one whole."""

import errno
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from synth.errors import InputError

STANDARD_OUTPUT = ("-", "/dev/stdout")
_OPEN_STREAMS = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` only if the block ends without an error.

    Its owner, permissions and links are kept. Standard output (`-`), pipes and devices cannot be
    replaced, so they are written directly. An OSError becomes an InputError, except
    BrokenPipeError: a reader that has seen enough is not bad input.
    """
    try:
        with _open_destination(Path(path)) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def check_outputs(
    source: str,
    outputs: Mapping[str, str | None],
    in_place: Mapping[str, str | None],
    also_read: Mapping[str, str | Path | None] | None = None,
) -> None:
    """Refuse, before any work, files that have no folder or would overwrite each other.

    The keys are option names. Only those `in_place` may replace the `source`, and none a file
    that is `also_read`, whose key says what it is.
    """
    taken = {} if source == "-" else {Path(source).resolve(): "the input"}
    for role, file in (also_read or {}).items():
        if file and Path(file).is_file():
            taken[Path(file).resolve()] = role
    for option, name in (*outputs.items(), *in_place.items()):
        if name is None:
            continue
        path = Path(name) if name in STANDARD_OUTPUT else Path(name).resolve()
        other = taken.get(path)
        if other and not (other == "the input" and option in in_place):
            raise InputError(f"{option} {name} would overwrite {other}")
        if not path.parent.is_dir() or path.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise InputError(f"cannot write {name}: {cause}")
        taken[path] = f"the output of {option}"


def _open_destination(path: Path) -> AbstractContextManager[BinaryIO]:
    if str(path) in STANDARD_OUTPUT:
        return _standard_output()
    if str(path).startswith(_OPEN_STREAMS) or (path.exists() and not path.is_file()):
        return path.open("ab")  # appending respects a shell's `>>`
    return _replacement(path.resolve())


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    temporary = target.with_name(f".synth-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            can_replace = not target.exists() or _take_after(temporary, target)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if can_replace:
            temporary.replace(target)
        else:
            _overwrite(target, temporary.rename(temporary.with_suffix(target.suffix or ".new")))
    finally:
        temporary.unlink(missing_ok=True)


def _take_after(new: Path, old: Path) -> bool:
    """Give `new` the permissions and owner of `old`. False if only root could give it away."""
    wanted, own = old.stat(), new.stat()
    new.chmod(stat.S_IMODE(wanted.st_mode))
    if (own.st_uid, own.st_gid) != (wanted.st_uid, wanted.st_gid):
        try:
            os.chown(new, wanted.st_uid, wanted.st_gid)
        except OSError:
            return False
    return True


def _overwrite(target: Path, complete: Path) -> None:
    """Copy into another user's file, which keeps its owner. If that fails, `complete` stays."""
    import shutil

    try:
        shutil.copyfile(complete, target)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; its contents are in {complete}") from error
    complete.unlink()
