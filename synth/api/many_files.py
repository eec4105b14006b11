"""Filling many files, or a folder of them such as a Parquet data set, one to a worker."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from synth.api.results import Filled
from synth.errors import InputError
from synth.learning.parallel import spread
from synth.tables.writing import FORMATS

LONG_BYTES = 20 << 20  # of all the files, from which local workers pay for their start

Fill = Callable[[Path, Path], Filled]  # from a file to its destination


def fill_files(
    fill: Fill,
    sources: Sequence[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    jobs: int | None,
) -> Iterator[tuple[str, Filled]]:
    """Each file's name and what was done to it, in order. A bad file does not spoil the others."""
    pairs = _pairs(list(map(Path, sources)), Path(folder))
    is_long = len(pairs) > 1 and sum(source.stat().st_size for source, _ in pairs) > LONG_BYTES
    placed = [(source.absolute(), destination.absolute()) for source, destination in pairs]
    failures = []
    results = spread(partial(_attempt, fill), placed, jobs, is_long=is_long)
    for (source, _), result in zip(pairs, results, strict=True):
        if isinstance(result, Filled):
            yield str(source), result
        else:
            failures.append(result)
    if failures:
        raise InputError(f"{len(failures)} of {len(pairs)} files were not filled. {failures[0]}")


def _attempt(fill: Fill, pair: tuple[Path, Path]) -> Filled | str:
    try:
        pair[1].parent.mkdir(parents=True, exist_ok=True)
        return fill(*pair)
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"cannot write {pair[1]}: {error.strerror}"


def _pairs(sources: Sequence[Path], folder: Path) -> list[tuple[Path, Path]]:
    """A file keeps its name in the folder, and one from a folder keeps its path below that."""
    if str(folder) == "-" or folder.is_file():
        raise InputError("several files are written into a folder: give it with -o")
    found: dict[Path, Path] = {}
    for source in sources:
        for file in _tables_in(source, folder) if source.is_dir() else [source]:
            if not file.is_file():
                raise InputError(f"cannot read {file}: there is no such file")
            destination = folder / (file.relative_to(source) if source.is_dir() else file.name)
            if found.setdefault(destination, file) != file:
                raise InputError(f"{found[destination]} and {file} would both go to {destination}")
    read = {file.resolve() for file in found.values()}
    for destination, file in found.items():
        if destination.resolve() in read - {file.resolve()}:
            raise InputError(f"filling {file} would overwrite the input {destination}")
    return [(file, destination) for destination, file in found.items()]


def _tables_in(source: Path, folder: Path) -> list[Path]:
    """Not the hidden files, such as `_SUCCESS` or Excel's `~$` locks, nor an earlier output."""
    output = folder.resolve() if source.resolve() in folder.resolve().parents else None
    files = [
        path
        for path in sorted(source.rglob("*"))
        if path.suffix.lower() in FORMATS.keys() - {".json"} and path.is_file()
        if not any(part.startswith((".", "_", "~$")) for part in path.relative_to(source).parts)
        if output not in path.resolve().parents
    ]
    if not files:
        raise InputError(f"the folder {source} holds no table")
    return files
