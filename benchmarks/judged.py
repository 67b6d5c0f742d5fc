"""The share of models' top three tails that a blind judge marks right, on text that people wrote.

    python benchmarks/judged.py draw MEASURING --seed N > texts.jsonl
    ifthen infer --input texts.jsonl --about-column about -k 3 --output a.jsonl   # for each model
    python benchmarks/judged.py sheet a.jsonl b.jsonl > sheet.txt
    python benchmarks/judged.py score a.jsonl b.jsonl --right FILE   # the right tails' numbers

A question is listed where `applies` is 0.5 or more. The models' tails are pooled and shuffled.
"""

import argparse
import json
from collections import defaultdict
from itertools import count
from pathlib import Path
from random import Random

import measuring
import numpy as np

from ifthen.knowledge import QUESTIONS

RUBRIC = """\
Mark a tail right if a thoughtful reader of the text would offer it as a likely answer to this very
question, about this very person. Mark it wrong if it is unlikely, contradicts the text, is about
the wrong person, is on the wrong side in time, only repeats the text, is unfinished or garbled, or
is so vague that it would fit nearly any text ("to do something", "to get a plan"). A plain answer
such as "happy" is right where it fits. If the question itself makes no sense for the text, all of
its tails are wrong."""


def draw(folder, each, seed):
    rng, events = Random(seed), [text for text, _ in measuring.own_events(folder)]
    accounts = rng.sample(events, each // 2)
    accounts += rng.sample(measuring.situations(folder), each - each // 2)
    for source, about, texts in (
        ("first person", "", accounts),
        ("story", "", rng.sample(measuring.story_sentences(folder), each)),
        ("dialogue", "speaker", rng.sample(measuring.turns(folder), each)),
    ):
        for text in texts:
            print(json.dumps({"text": text, "about": about, "source": source}))


def listed(result):
    """Return the (question, tail) pairs that one result puts on the sheet."""
    who = result.get("people", {}).get("PersonX", "someone")
    who = "the speaker" if who.lower() in ("i", "me", "my", "the speaker") else who
    return [
        (QUESTIONS[relation].replace("PersonX", f"[{who}]"), tail["text"])
        for relation, answer in result.get("relations", {}).items()
        if answer["applies"] >= 0.5
        for tail in answer["tails"]
    ]


def numbered(by_model):
    """Yield, for each text, the number of each (question, tail) that any model gave."""
    rng, numbers = Random(0), count(1)
    for results in zip(*by_model, strict=True):
        pooled = defaultdict(set)
        for question, tail in (pair for result in results for pair in listed(result)):
            pooled[question].add(tail)
        yield {
            (question, tail): next(numbers)
            for question, tails in pooled.items()
            for tail in rng.sample(sorted(tails), len(tails))
        }


def print_sheet(by_model):
    print(RUBRIC)
    for result, numbers in zip(by_model[0], numbered(by_model), strict=True):
        print(f"\nText: {result['text']}")
        by_question = defaultdict(list)
        for (question, tail), number in numbers.items():
            by_question[question].append(f"{number}) {tail}")
        for question, tails in by_question.items():
            print(f"  {question}", "; ".join(tails))


def print_scores(by_model, right):
    sheets = list(numbered(by_model))
    for results in by_model:
        print(next(result["model"] for result in results if "model" in result))
        counts = defaultdict(list)
        for result, numbers in zip(results, sheets, strict=True):
            marks = [numbers[pair] in right for pair in listed(result)]
            for source in {"all", result.get("fields", {}).get("source", "all")}:
                counts[source].append((sum(marks), len(marks)))
        for source, rows in sorted(counts.items()):
            table = np.array(rows)
            drawn = np.random.default_rng(0).choice(table, (2_000, len(table))).sum(1)
            low, high = np.percentile(drawn[:, 0] / drawn[:, 1], [2.5, 97.5])
            hits, shown = table.mean(0)
            print(f"  {source:13}{hits / shown:6.1%} ({low:.1%} to {high:.1%}), {hits:.1f} a text")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["draw", "sheet", "score"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=40, help="texts to draw from each source")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--right", type=Path)
    arguments = parser.parse_args()

    if arguments.step == "draw":
        return draw(arguments.paths[0], arguments.each, arguments.seed)
    by_model = [list(map(json.loads, measuring.lines(path))) for path in arguments.paths]
    if arguments.step == "sheet":
        return print_sheet(by_model)
    return print_scores(by_model, set(map(int, arguments.right.read_text().split())))


if __name__ == "__main__":
    main()
