"""Accuracy of `choose` on COPA, zero-shot, and on Social IQa, whose train split the critic saw.

    python benchmarks/choose.py COPA SOCIAL_IQA [--sample N] [--model M]

Each is a file that `ifthen choose --input` reads. COPA's pairs also show how often `chain --to`
would link a cause to its effect, and how often to the wrong alternative.
"""

import argparse
import math
import sys
from collections import defaultdict
from statistics import fmean

import ifthen
from ifthen.datasets.questions import read_questions
from ifthen.reasoning.causality import combined, least_link

TARGETS = {"COPA": 0.73, "Social IQa": 0.60}


def describe(marks):
    share = fmean(marks)
    margin = 1.96 * math.sqrt(share * (1 - share) / len(marks))
    return f"{share:6.1%} ± {margin:.1%} of {len(marks):,}"


def show_accuracy(name, decisions):
    by_kind = defaultdict(list)
    for decision in decisions:
        by_kind[decision.asks_for or "no relation"].append(decision.correct)
    marks = [decision.correct for decision in decisions]
    print(f"{name:16} {describe(marks)} (target: {TARGETS[name]:.0%})")
    for kind, of_kind in sorted(by_kind.items()):
        print(f"  {kind:14} {describe(of_kind)}")
    return fmean(marks) >= TARGETS[name]


def show_links(decisions, model):
    def is_linked(option):
        return combined(reason.score for reason in option.reasons) >= least_link(model)

    right = [is_linked(d.options[d.label]) for d in decisions]
    wrong = [is_linked(d.options[1 - d.label]) for d in decisions]
    print(f"  linked: {fmean(right):.0%} of right alternatives, {fmean(wrong):.0%} of wrong ones")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("copa")
    parser.add_argument("social_iqa")
    parser.add_argument("--sample", type=int, help="use only the first N of each, for a trial run")
    parser.add_argument("--model")
    arguments = parser.parse_args()

    reasoner = ifthen.load(arguments.model)
    reached = []
    for name, source in zip(TARGETS, (arguments.copa, arguments.social_iqa), strict=True):
        decisions = list(reasoner.choose_many(read_questions(source)[: arguments.sample]))
        reached.append(show_accuracy(name, decisions))
        if name == "COPA":
            show_links(decisions, reasoner.model)
    print(f"model={reasoner.name} interval=95%")
    return int(not all(reached))


if __name__ == "__main__":
    sys.exit(main())
