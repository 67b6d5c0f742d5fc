"""Adapt the bundled model to a few triples of other relations: its time, gain and loss.

    python benchmarks/adaptation.py TRIPLES ATOMIC_DEV [--triples 2000] [--sample EVENTS]

TRIPLES is split by event. Both baselines are built from the same few triples.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from random import Random

import ifthen
from ifthen.evaluation import compare, evaluate, predict, select_gold
from ifthen.files.writing import write_table
from ifthen.graph.sources import load_triples
from ifthen.training.data import hold_out_events

BASELINES = ("most-frequent", "nearest-neighbor")
TEST_SHARE = 0.2
SMALLEST_RELATION = 300  # triples. One with fewer has too few test events to average over.
TARGET_SECONDS = 480


def split(path, size):
    """Return `size` random triples of the training events, and all those of the test events."""
    triples = list(load_triples(path))
    sizes = Counter(triple.relation for triple in triples)
    triples = [triple for triple in triples if sizes[triple.relation] >= SMALLEST_RELATION]
    held = hold_out_events({triple.event for triple in triples}, TEST_SHARE, seed=0)
    rest = [triple for triple in triples if triple.event not in held]
    return Random(0).sample(rest, min(size, len(rest))), [t for t in triples if t.event in held]


def train(how, triples, output):
    """Run `ifthen train` as a user would, and return its wall and CPU seconds."""
    command = [sys.executable, "-m", "ifthen", "train", *how, "--train", triples]
    started, spent = time.monotonic(), children_seconds()
    subprocess.run([*command, "--output", output], check=True)
    return time.monotonic() - started, children_seconds() - spent


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_gigabytes():
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def side_by_side(gold, models):
    """Print each model's scores, and return how far the first is ahead of the others on hit@10."""
    first, *others = (evaluate(gold, predict(ifthen.load(model), gold)) for model in models)
    print(first.recipe)
    leads = []
    for scores in (first, *others):
        overall = scores.overall
        line = f"  {scores.name:26} BLEU-2 {overall.bleu2:5.2f}  hit@10 {overall.hit_at_10:4.1f}"
        if scores is not first:
            lead = compare(first, scores)["hit_at_10"]
            line += "  lead {:+.1f} ({:+.1f} to {:+.1f})".format(lead.value, *lead.interval)
            leads.append(lead.value)
        print(line)
    return leads


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graph", type=Path, help="such as ATOMIC-2020's relations beyond the nine")
    parser.add_argument("atomic_dev", type=Path, help="ATOMIC's v4_atomic_dev.csv")
    parser.add_argument("--triples", type=int, default=2_000, help="how many to train on")
    parser.add_argument("--sample", type=int, help="how many of ATOMIC's dev events to evaluate")
    arguments = parser.parse_args()

    few, test = split(arguments.graph, arguments.triples)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_table(work / "few.tsv", ("event", "relation", "tail", "count"), map(astuple, few))
        wall, cpu = train(["--from", "ifthen-compact"], work / "few.tsv", work / "adapted")
        print(f"Adapting to {len(few):,} triples took {wall:.0f} s, and {cpu:.0f} CPU seconds.")
        print(f"Its peak memory was {peak_gigabytes():.1f} GB.")
        for arch in BASELINES:
            train(["--arch", arch], work / "few.tsv", work / arch)
        leads = side_by_side(select_gold(test), [work / name for name in ("adapted", *BASELINES)])
        atomic = select_gold(load_triples(arguments.atomic_dev), sample=arguments.sample)
        side_by_side(atomic, [work / "adapted", None])
    print(f"Targets: {TARGET_SECONDS} s at most, and a lead over both baselines on hit@10.")
    return int(min(wall, cpu) > TARGET_SECONDS or min(leads) <= 0)


if __name__ == "__main__":
    sys.exit(main())
