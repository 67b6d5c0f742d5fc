"""Real Dask processes, all of them on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import time

import psutil
import pytest

import ifthen
from ifthen.batch import cluster
from ifthen.batch.mapping import CHUNK_ROWS
from ifthen.knowledge import Triple
from ifthen.reasoning.bulk import Run, infer_file
from ifthen.training.baselines import build_baseline

pytestmark = pytest.mark.slow

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def infer(tmp_path):
    """Infer a file of many chunks, and return the output."""
    (tmp_path / "model").mkdir()
    triples = [Triple("PersonX won", "xWant", "to thank PersonY")]
    build_baseline("most-frequent", triples, tmp_path / "model", name="fixed")
    reasoner = ifthen.load(tmp_path / "model")
    texts = (f"Alex sold Kim {number} sheep.\n" for number in range(10 * CHUNK_ROWS))
    (tmp_path / "in.txt").write_text("".join(texts))

    def call(name, **options):
        infer_file(reasoner, tmp_path / "in.txt", tmp_path / name, run=Run(**options))
        return (tmp_path / name).read_bytes()

    return call


@pytest.fixture
def dask(tmp_path):
    """Start a `dask` command, which is killed when the test ends."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def start_cluster(dask, folder, workers):
    from distributed import Client

    scheduler = dask("scheduler", "--port", 0, "--scheduler-file", folder / "scheduler.json")
    joining = ["--scheduler-file", folder / "scheduler.json", "--local-directory", folder]
    started = [dask("worker", *joining, "--nthreads", 1, "--no-nanny") for _ in range(workers)]
    deadline = time.monotonic() + 120
    while not (folder / "scheduler.json").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    with Client(scheduler_file=str(folder / "scheduler.json")) as client:
        client.wait_for_workers(workers, timeout=120)
    return json.loads((folder / "scheduler.json").read_text())["address"], scheduler, started


def killing(process, at_row):
    return lambda done, total: process.kill() if done == at_row else None


def test_a_run_survives_one_worker_and_can_be_resumed_after_all(infer, dask, tmp_path, monkeypatch):
    address, scheduler, (first, second) = start_cluster(dask, tmp_path, workers=2)
    alone = infer("alone.jsonl")
    assert infer("a.jsonl", scheduler=address, report=killing(first, CHUNK_ROWS)) == alone
    assert first.poll() is not None

    monkeypatch.setattr(cluster, "NO_WORKERS_SECONDS", 2)
    with pytest.raises(cluster.ClusterError, match=r"no workers .* add `resume=`"):
        infer("b.jsonl", scheduler=address, report=killing(second, CHUNK_ROWS))
    with pytest.raises(cluster.ClusterError, match=r"Lost the connection .* add `resume=`"):
        infer("b.jsonl", scheduler=address, resume=True, report=killing(scheduler, 1))
    assert infer("b.jsonl", resume=True) == alone


def test_local_workers_give_the_same_file_and_listen_on_this_machine_only(infer):
    hosts = set()

    def look(done, total):
        for process in [psutil.Process(), *psutil.Process().children()] if done == 1 else []:
            hosts.update(c.laddr.ip for c in process.net_connections() if c.status == "LISTEN")

    assert infer("two.jsonl", workers=2, report=look) == infer("alone.jsonl")
    assert hosts == {"127.0.0.1"}


def test_an_unreachable_scheduler_is_named(infer, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:  # bound, so that it is nobody else's, but not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(
            cluster.ClusterError, match=f"Cannot reach a Dask scheduler at {address}"
        ):
            infer("out.jsonl", scheduler=address)
