"""Spreading shards of work through joblib: over this machine's cores, or over a Dask cluster."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice, starmap
from typing import Any, TypeVar

from synth.errors import InputError

Shard = TypeVar("Shard")
Answer = TypeVar("Answer")
CONNECT_SECONDS = 5
TRIAL_SECONDS = 0.2  # of work done here, from which the rest is estimated
LONG_SECONDS = 3.0  # of work still to do, for which workers are worth starting
TASK_SECONDS = 0.2
MOST_IN_TASK = 64  # calls
TASKS_EACH = 2  # for a worker, in one round


def is_configured() -> bool:
    """Whether the caller chose a backend or workers with `joblib.parallel_config`."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import LokyBackend, get_active_backend

    backend, workers = get_active_backend()
    is_nested = bool(backend.nesting_level)
    return not is_nested and (not isinstance(backend, LokyBackend) or workers not in (None, 1))


def spread(
    work: Callable[[Shard], Answer], shards: Iterable[Shard], jobs: int | None, *, is_long: bool
) -> Iterator[Answer]:
    """Each shard's answer, in order. Local workers start only for work that `is_long`."""
    configured = is_configured()
    if not configured and (jobs == 1 or not is_long):
        return map(work, shards)
    from joblib import Parallel, delayed

    workers = -1 if configured else jobs or -1
    parallel = Parallel(n_jobs=workers, return_as="generator", batch_size=1)
    answers: Iterator[Answer] = parallel(delayed(work)(shard) for shard in shards)
    return answers


def streamed(
    work: Callable[..., Answer],
    arguments: Iterable[Sequence[Any]],
    *,
    jobs: int | None,
    progress: Callable[[], float],
) -> Iterator[Answer]:
    """`starmap`, in bounded memory. It turns to workers once the rest promises to be long.

    `progress` is the share of the arguments that has been read.
    """
    remaining, spent, done = iter(arguments), 0.0, 0
    may_spread = (jobs or os.cpu_count() or 1) > 1
    for some in remaining:
        started = time.thread_time()
        answer = work(*some)
        spent, done = spent + time.thread_time() - started, done + 1
        yield answer
        is_long = spent > TRIAL_SECONDS and spent * (1 - progress()) > LONG_SECONDS * progress()
        if is_configured() or (is_long and may_spread):
            break
    else:
        return
    size = min(max(round(TASK_SECONDS * done / max(spent, 1e-6)), 1), MOST_IN_TASK)
    yield from _in_workers(work, iter(lambda: list(islice(remaining, size)), []), jobs)


def _in_workers(
    work: Callable[..., Answer], tasks: Iterator[list[Sequence[Any]]], jobs: int | None
) -> Iterator[Answer]:
    """A round of tasks at a time: left alone, joblib would run ahead of a slow reader."""
    import cloudpickle
    from joblib import Parallel, delayed, effective_n_jobs

    workers = -1 if is_configured() else jobs or -1
    packed, size = cloudpickle.dumps(work), TASKS_EACH * effective_n_jobs(workers)
    answers: list[list[Answer]] = []
    # A reader that has seen enough abandons the last round, which is no fault.
    warnings.filterwarnings("ignore", r"\d+ tasks", UserWarning, "joblib")
    with Parallel(workers, return_as="generator", batch_size=1, pre_dispatch="all") as parallel:
        waiting = list(islice(tasks, size))
        while waiting:
            running = parallel(delayed(_run)(packed, task) for task in waiting)
            yield from chain.from_iterable(answers)  # writing and reading overlap the work
            waiting = list(islice(tasks, size))
            answers = list(running)
    yield from chain.from_iterable(answers)


def _run(packed: bytes, task: list[Sequence[Any]]) -> list[Any]:
    return list(starmap(_unpacked(packed), task))


@lru_cache(maxsize=1)  # so that a worker compiles the program once
def _unpacked(packed: bytes) -> Any:
    import pickle

    return pickle.loads(packed)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Within the block, `spread` uses the Dask scheduler at this address, if one is given."""
    if address is None:
        yield
        return
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "synth-pbe[cluster]"') from None
    from joblib import parallel_config

    with _client(distributed, address), parallel_config(backend="dask"):
        yield


def _client(distributed: Any, address: str) -> Any:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"the Dask scheduler at {address} has no workers") from None
    return client
