"""Peak memory of `ifthen infer --input` on distinct events, with nine relations and ten tails.

    python benchmarks/memory.py TRIPLES [--events N]

The peer is a process that only imports the libraries. Unix only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ifthen.datasets.triples import read_triples

TARGET_MB = 550


def peak_megabytes(*arguments):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    process = subprocess.Popen([sys.executable, *arguments], env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("triples", help="where the events come from, such as ATOMIC's train file")
    parser.add_argument("--events", type=int, default=10_000)
    arguments = parser.parse_args()

    peer = peak_megabytes("-c", "import onnxruntime, tokenizers, numpy")
    events = list(dict.fromkeys(triple.event for triple in read_triples(arguments.triples)))
    events = events[: arguments.events]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "events.txt"), Path(folder, "tails.jsonl")
        source.write_text("\n".join(events), encoding="utf-8")
        start = time.perf_counter()
        files = ["--input", source, "--output", output]
        ours = peak_megabytes("-m", "ifthen", "infer", "-k", "10", *files)
    print(f"{len(events):,} events in {time.perf_counter() - start:.0f} s")
    print(f"ifthen {ours:.0f} MB (target: {TARGET_MB}), {ours / peer:.1f} times the bare imports")
    return int(ours > TARGET_MB)


if __name__ == "__main__":
    sys.exit(main())
