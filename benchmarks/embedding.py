"""Rows a second of `embed` against `infer`, for the nine relations of people's sentences.

python benchmarks/embedding.py MEASURING [--rows N]
"""

import argparse
import time
from pathlib import Path
from random import Random

import measuring

import ifthen


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measuring", type=Path)
    parser.add_argument("--rows", type=int, default=600)
    arguments = parser.parse_args()

    texts = Random(0).sample(measuring.story_sentences(arguments.measuring), arguments.rows)
    reasoner, rates = ifthen.load(), {}
    reasoner.infer("Ana was tired.")
    for name, job in ("embed", reasoner.embed), ("infer", reasoner.infer_many):
        start = time.perf_counter()
        rates[name] = len(list(job(texts))) / (time.perf_counter() - start)
        print(f"{name}: {rates[name]:.0f} rows a second")
    print(f"embed is {rates['embed'] / rates['infer']:.2f} times as fast")


if __name__ == "__main__":
    main()
