"""The share of small contests that a model gets right, by `log_prob` and by `plausibility`.

    python benchmarks/contrast.py CASES [--model M]

CASES is JSON Lines with `kind` and `relation`. A minimal pair has `a`, `b` and a `tail` that fits
`a`. A case of meaning has a `text`, a `right` and a `wrong` tail, and any `about` and `context`.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import ifthen

MEASURES = ("log_prob", "plausibility")


def contestants(case):
    if "a" in case:
        return [(case[side], case["tail"]) for side in "ab"]
    return [(case["text"], case[side]) for side in ("right", "wrong")]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    reasoner, marks = ifthen.load(arguments.model), defaultdict(list)
    for case in map(json.loads, arguments.cases.read_text(encoding="utf-8").splitlines()):
        view = {name: case.get(name) for name in ("about", "context")}
        better, worse = (
            reasoner.score(t, case["relation"], tail, **view) for t, tail in contestants(case)
        )
        won = [getattr(better, name) > getattr(worse, name) for name in MEASURES]
        for kind in case["kind"], "all":
            marks[kind].append(won)
        if not all(won):
            print("lost", won, *contestants(case))
    for kind, rows in sorted(marks.items()):
        shares = (f"{name} {fmean(of):.1%}" for name, *of in zip(MEASURES, *rows, strict=True))
        print(f"{kind:16} {len(rows):4} cases:", ", ".join(shares))


if __name__ == "__main__":
    main()
