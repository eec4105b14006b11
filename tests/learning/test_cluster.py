"""A real Dask scheduler and two worker processes, on the loopback interface."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import distributed
import joblib
import pytest
from support import read_csv, run_synth, write_csv
from toy_grammars import SUMS, write_grammar

import synth
from synth.tables import write_table

DASK = [sys.executable, "-m", "dask"]
ROWS = [(a, b, a * a + b * b) for a, b in [(0, 1), (1, 1), (2, 0), (2, 3), (4, 1)]]


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    address, quiet = free_address(), {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *local]
    commands = (["scheduler", "--host", address, *local], worker, worker)
    processes = [subprocess.Popen([*DASK, *command], **quiet) for command in commands]
    try:
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def untimed(summary):
    return {**summary, "seconds": None}


@pytest.mark.slow
def test_a_cluster_gives_what_one_machine_does(cluster, tmp_path):
    address, client = cluster
    source = write_csv(tmp_path / "t.csv", [("a", "b", "y"), *ROWS])
    grammar = ["--grammar", write_grammar(tmp_path, SUMS), "--max-size", 7, "--json"]
    learn = ["learn", source, *grammar, "--selector", "halving"]
    curve = ["curve", source, *grammar, "--sizes", "2,4", "--trials", 2]
    for command, comparable in ((learn, untimed), (curve, list)):
        with distributed.get_task_stream(client) as stream:
            spread = run_synth(*command, "--scheduler", address)
        assert spread.returncode == 0, spread.stderr
        assert stream.data
        alone = run_synth(*command, "--jobs", 1)
        assert comparable(json.loads(spread.stdout)) == comparable(json.loads(alone.stdout))


@pytest.mark.slow
def test_a_cluster_fills_a_long_table_and_a_parquet_data_set(cluster, tmp_path, cli):
    address, client = cluster
    model, rows = Path(__file__).parents[1] / "storage/models/v1/text.json", range(3000)
    source = write_csv(tmp_path / "t.csv", [["x"], *([f"Ann{n} Lee"] for n in rows)])
    (parts := tmp_path / "parts").mkdir()
    for name in ("Bo King", "Al Khan"):
        write_table(parts / f"{name}.parquet", ["x"], [[name]])
    for file, output in ((source, source), (parts, tmp_path / "out")):
        with distributed.get_task_stream(client) as stream:
            cli("apply", model, file, "-o", output, "--scheduler", address)
        assert stream.data
    assert read_csv(source)[1:] == [[f"Ann{n} Lee", "LEE, A."] for n in rows]
    filled = (next(synth.Table(path).rows())[1] for path in (tmp_path / "out").iterdir())
    assert dict(filled) == {"Bo King": "KING, B.", "Al Khan": "KHAN, A."}


@pytest.mark.slow
def test_a_worker_killed_in_mid_run_changes_nothing(cluster, tmp_path, monkeypatch):
    _, client = cluster
    monkeypatch.setattr("synth.learning.selectors.whole_class.SHARD_CANDIDATES", 100)
    victim = next(iter(client.run(lambda: __import__("os").getpid()).values()))

    def multiply(a, b):
        import os

        if os.getpid() == victim:
            os.kill(victim, 9)
        return a * b

    options = {"grammar": write_grammar(tmp_path, SUMS), "operators": {"multiply": multiply}}
    options |= {"max_size": 7, "selector": "halving", "timeout": 120}
    alone = synth.learn(ROWS, jobs=1, **options).summary
    with joblib.parallel_config(backend="dask"):
        spread = synth.learn(ROWS, **options).summary
    assert untimed(spread) == untimed(alone)
    deadline = time.monotonic() + 30
    while len(client.nthreads()) > 1 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(client.nthreads()) == 1


@pytest.mark.slow
def test_an_absent_scheduler_is_a_clear_error(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("synth.learning.parallel.CONNECT_SECONDS", 0.5)
    source, address = write_csv(tmp_path / "t.csv", [("a", "b", "y"), *ROWS]), free_address()
    done = cli("learn", source, "--scheduler", address, status=2)
    assert f"no Dask scheduler answers at {address}" in done.err
