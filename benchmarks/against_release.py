"""Time this checkout against another, such as the last release, taking turns in one run.

    python benchmarks/against_release.py OTHER_CHECKOUT GOLD MEASURING [--rounds N] [--model M]

It times single events of GOLD with ten tails, a batch of people's sentences with five, and the
stories of MEASURING. Each time is the median over the rounds.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

import measuring

import ifthen


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def measure(work):
    """Return the seconds for an event, for a row and for an event of a story."""
    reasoner = ifthen.load(work["model"])
    reasoner.story("Ana was tired. She went to bed.")
    stories = [timed(reasoner.story, story) for story in work["stories"]]
    rows = timed(list, reasoner.infer_many(work["sentences"], k=5))
    return {
        "one event": median(timed(reasoner.infer, event, k=10)[0] for event in work["events"]),
        "a row of a batch": rows[0] / len(work["sentences"]),
        "an event of a story": sum(t for t, _ in stories) / sum(len(s.events) for _, s in stories),
    }


def in_checkout(checkout, work):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, __file__, "--measure"]
    return json.loads(
        subprocess.check_output(command, input=json.dumps(work), env=environment, text=True)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in "other", "gold", "measuring":
        parser.add_argument(name, type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    rng, folder = Random(0), arguments.measuring
    sentences = measuring.story_sentences(folder)
    pools = sentences, measuring.situations(folder), measuring.turns(folder)
    work = {
        "events": rng.sample(
            sorted({row["event"] for row in measuring.table(arguments.gold)}), 100
        ),
        "sentences": [text for pool in pools for text in rng.sample(pool, 100)],
        "stories": [" ".join(sentences[start : start + 4]) for start in range(0, 80, 4)],
    }
    checkouts = (Path(__file__).parents[1], arguments.model), (arguments.other, None)
    rounds = [
        [in_checkout(path, work | {"model": model}) for path, model in checkouts]
        for _ in range(arguments.rounds)
    ]
    for name in rounds[0][0]:
        ours, theirs = (median(pair[side][name] for pair in rounds) * 1000 for side in (0, 1))
        print(
            f"{name:20} {ours:5.1f} ms against {theirs:5.1f} ms: {theirs / ours:.2f} times as fast"
        )


if __name__ == "__main__":
    if "--measure" in sys.argv:
        print(json.dumps(measure(json.load(sys.stdin))))
    else:
        main()
