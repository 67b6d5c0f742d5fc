"""How well `plausibility` parts true triples from false ones, as areas under the ROC curve.

    python benchmarks/critic.py CKBP ATOMIC_DEV [--sample N] [--model M]

CKBP has people's verdicts. ATOMIC's tails are set against the same with xNeed and xWant exchanged,
and against the same under another event.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

import measuring
import numpy as np

import ifthen
from ifthen.evaluation import load_triples
from ifthen.knowledge import RELATIONS_BY_NAME, is_none
from ifthen.reasoning.calibrating import area_under_curve

EXCHANGED = {"xNeed": "xWant", "xWant": "xNeed"}


def contests(ckbp, atomic, sample):
    """Return the true and the false triples of each measure."""
    rng = Random(0)
    rows = [row for row in measuring.table(ckbp) if row["relation"] in RELATIONS_BY_NAME]
    rows = rng.sample(rows, min(len(rows), 2 * sample))
    judged = [
        [ifthen.Triple(r["head"], r["relation"], r["tail"]) for r in rows if r["label"] == label]
        for label in "10"
    ]
    triples = [triple for triple in load_triples(atomic) if not is_none(triple.tail)]
    timed = rng.sample([triple for triple in triples if triple.relation in EXCHANGED], sample)
    own = rng.sample(triples, sample)
    return {
        "people's verdicts": judged,
        "need and want exchanged": (
            timed,
            [replace(t, relation=EXCHANGED[t.relation]) for t in timed],
        ),
        "another event's tail": (own, [replace(t, event=rng.choice(triples).event) for t in own]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ckbp", type=Path)
    parser.add_argument("atomic", type=Path)
    parser.add_argument("--sample", type=int, default=2_000)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    reasoner = ifthen.load(arguments.model)
    for name, sides in contests(arguments.ckbp, arguments.atomic, arguments.sample).items():
        true, false = (np.array([s.plausibility for s in reasoner.score_many(x)]) for x in sides)
        print(f"{name:24} {area_under_curve(true, false):.3f} ({len(true):,} and {len(false):,})")


if __name__ == "__main__":
    main()
