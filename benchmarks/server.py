"""Time `ifthen serve` against the library, with one client, with 32, and far past capacity.

    python benchmarks/server.py GOLD [--events N] [--seconds S]

Each request asks for one event, nine relations and five tails. The server runs with its defaults,
and the clients share its machine. Every answer is compared with the library's.
"""

import argparse
import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from random import Random
from statistics import median, quantiles
from threading import Barrier
from typing import NamedTuple

import psutil

import ifthen
from ifthen.datasets.triples import read_triples

CLIENTS, CROWD = 32, 400


class Reply(NamedTuple):
    """One request as its client saw it."""

    event: str | None
    status: int
    body: bytes
    seconds: float


@contextmanager
def server():
    command = [sys.executable, "-m", "ifthen", "serve", "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            port = int(process.stdout.readline().rpartition(b":")[2].split()[0])
            yield process, lambda: closing(HTTPConnection("127.0.0.1", port, timeout=300))
        finally:
            process.terminate()


def ask(connection, event=None):
    """Infer an event, or without one check the server's health."""
    start = time.perf_counter()
    if event is None:
        connection.request("GET", "/healthz")
    else:
        body = json.dumps({"text": event}).encode()
        connection.request("POST", "/v1/infer", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return Reply(event, response.status, response.read(), time.perf_counter() - start)


def is_right(reply, expected):
    if reply.status != 200:
        return False
    ours, theirs = json.loads(reply.body), expected[reply.event]
    return ours["text"] == reply.event and all(
        abs(ours["relations"][name]["tails"][0]["log_prob"] - answer.tails[0].log_prob) < 0.01
        for name, answer in theirs.relations.items()
    )


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def one_client(connect, reasoner, events):
    """Take turns, so that both meet the same machine. Return the checks and the library's rate."""
    library, served = [], []
    with connect() as connection:
        for event in events:
            library.append(timed(lambda event=event: reasoner.infer(event))[1])
            served.append(ask(connection, event).seconds)
    ratio = median(served) / median(library)
    figures = f"{median(served) * 1000:.1f} ms against {median(library) * 1000:.1f} ms"
    checks = {f"one client: {figures}, {ratio:.2f} times (target: 1.3 at most)": ratio <= 1.3}
    return checks, len(events) / sum(library)


def many_clients(connect, process, expected, seconds, *, looped, batched):
    events, start = itertools.cycle(expected), time.perf_counter()

    def client(_):
        verdicts = []
        with connect() as connection:
            while time.perf_counter() < start + seconds:
                verdicts.append(is_right(ask(connection, next(events)), expected))
        return verdicts

    health, memory = [], []
    with ThreadPoolExecutor(CLIENTS) as pool, connect() as connection:
        results = pool.map(client, range(CLIENTS))
        while time.perf_counter() < start + seconds:
            time.sleep(0.25)
            health.append(ask(connection).seconds * 1000)
            memory.append(process.memory_info().rss / 1e6)
        verdicts = [verdict for result in results for verdict in result]
    rate = len(verdicts) / (time.perf_counter() - start)
    half, slow = max(memory[: len(memory) // 2]), quantiles(health, n=20)[-1]
    return {
        f"{CLIENTS} clients: {rate:.1f} a second, {rate / looped:.2f} times a loop of infer "
        f"(target: 0.8) and {rate / batched:.2f} times infer_many": rate / looped >= 0.8,
        f"  {verdicts.count(False)} of {len(verdicts):,} failed or wrong": all(verdicts),
        f"  /healthz: median {median(health):.0f} ms, 95th percentile {slow:.0f} ms": slow < 250,
        f"  peak memory: {half:.0f} MB by half-way, {max(memory):.0f} MB by the end "
        "(target: 500, and flat)": max(memory) <= min(500, 1.1 * half),
    }


def crowd(connect, expected):
    together = Barrier(CROWD)

    def client(event):
        with connect() as connection:
            connection.connect()
            together.wait()
            return ask(connection, event)

    with ThreadPoolExecutor(CROWD) as pool:
        replies = list(pool.map(client, itertools.islice(itertools.cycle(expected), CROWD)))
    refused = [reply.seconds for reply in replies if reply.status == 503]
    right = sum(is_right(reply, expected) for reply in replies)
    with connect() as connection:
        after = [ask(connection, event) for event in list(expected)[:20]]
    wait, usual = median(refused or [0]), median(reply.seconds for reply in after)
    return {
        f"{CROWD} at once: {right} answered, {len(refused)} refused with 503 after a median of "
        f"{wait * 1000:.0f} ms": bool(refused) and right + len(refused) == CROWD and wait < 1,
        f"  afterwards: {usual * 1000:.1f} ms": all(is_right(reply, expected) for reply in after),
    }


def beside_stories(connect, process, events):
    """Infer while two stories of 1,000 events run, and then hang up on those."""
    told = zip(itertools.cycle(["Al", "Bo", "Cy"]), itertools.cycle(["ran", "ate"]), range(1000))
    body = json.dumps({"text": " ".join(f"{name} {verb}." for name, verb, _ in told)}).encode()
    with connect() as connection, connect() as first, connect() as second:
        idle = median(ask(connection, event).seconds for event in events[:20])
        for teller in (first, second):
            teller.request("POST", "/v1/story", body, {"Content-Type": "application/json"})
        busy = [ask(connection, event).seconds / idle for event in events[:20]]
    before = sum(process.cpu_times()[:2])
    time.sleep(2)
    wasted = sum(process.cpu_times()[:2]) - before
    return {
        f"beside two long stories: {median(busy):.1f} times the idle latency, and {max(busy):.1f} "
        "at worst (target: 10)": max(busy) <= 10,
        f"  {wasted:.2f} CPU seconds after their clients left": wasted < 1,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", help="where the events come from, such as v4_atomic_dev.csv")
    parser.add_argument("--events", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()

    events = sorted({triple.event for triple in read_triples(arguments.gold)})
    events = Random(0).sample(events, arguments.events)
    reasoner = ifthen.load()
    reasoner.infer("Alex thanked Taylor.")
    answers, seconds = timed(lambda: list(reasoner.infer_many(events)))
    expected = dict(zip(events, answers, strict=True))
    with server() as (process, connect):
        checks, rate = one_client(connect, reasoner, events)
        rates = {"looped": rate, "batched": len(events) / seconds}
        checks |= many_clients(connect, process, expected, arguments.seconds, **rates)
        checks |= crowd(connect, expected)
        checks |= beside_stories(connect, process, events)
    print(f"{reasoner.name} on {psutil.cpu_count()} cores")
    for line, is_met in checks.items():
        print(line if is_met else f"{line}  MISSED")
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
