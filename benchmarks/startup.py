"""Time a whole `ifthen infer` process against importing the libraries that it runs on.

    python benchmarks/startup.py [--runs N]

The two take turns, and each time is the median. Sources are byte-compiled first, as pip does.
"""

import argparse
import compileall
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import ifthen

TARGET = 4
OURS = [sys.executable, "-m", "ifthen", "infer", "Alex repelled Taylor's attack."]
PEER = [sys.executable, "-c", "import onnxruntime, tokenizers, numpy"]


def seconds(command):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=15)
    runs = parser.parse_args().runs

    compileall.compile_dir(Path(ifthen.__file__).parent, quiet=1)
    times = [(seconds(OURS), seconds(PEER)) for _ in range(runs)]
    ours, peer = map(median, zip(*times, strict=True))
    print(f"ifthen {ours:.3f} s, imports {peer:.3f} s: {ours / peer:.2f} times (target: {TARGET})")
    return int(ours / peer > TARGET)


if __name__ == "__main__":
    sys.exit(main())
