"""Write the tables that the bundled model is trained on, from public data and from data/verdicts.

    python scripts/training_tables.py PUBLIC_DATA OUTPUT [TABLE...]

No public text is committed. A verdict names its text by a digest, and is joined with it here.
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from verdict_texts import OWN, json_lines, verdict_rows

from ifthen import Question
from ifthen.datasets.questions import read_questions
from ifthen.graph.sources import load_answers
from ifthen.graph.words import content_words
from ifthen.reasoning.choose.claims import choice_triples
from ifthen.text.words.verbs import base_form

Row = dict[str, Any]
Item = TypeVar("Item")

_OTHER_SIDE = {"isAfter": "isBefore", "isBefore": "isAfter"}


def social_iqa(data: Path) -> list[list[Row]]:
    """Its contexts were written from ATOMIC's events, so those of dev and test are left out."""
    with (data / "atomic/events.tsv").open() as file:
        held = {
            _lemmas(e) for e, split in csv.reader(file, delimiter="\t") if split in ("dev", "tst")
        }
    by_word = defaultdict(list)
    for event in filter(None, held):
        by_word[min(event)].append(event)

    def is_fresh(context: str) -> bool:
        words = _lemmas(context)
        found = (event for word in words for event in by_word[word] if event <= words)
        return not any(len(event) > 1 or len(words) < 6 for event in found)

    questions = read_questions(next((data / "socialiqa").glob("*.zip")), split="train")
    fresh = [q for q in questions if isinstance(q, Question) and is_fresh(q.context)]
    return [[row for q in part for row in _verdicts(q)] for part in _parts(fresh, 6_000, 3)]


def e_care(data: Path) -> list[list[Row]]:
    questions = [
        Question(
            row["premise"], row["ask-for"], [row["hypothesis1"], row["hypothesis2"]], row["label"]
        )
        for row in json_lines(data / "e-care/train.jsonl.gz")
    ]
    return [_causal_verdicts(part) for part in _parts(questions, 2_000, 3)]


def causes(_: Path) -> list[list[Row]]:
    with (OWN / "causes.tsv").open(encoding="utf-8") as file:
        questions = [
            Question(row["event"], asked, [row[asked], row[f"not_{asked}"]], 0)
            for row in csv.DictReader(file, delimiter="\t")
            for asked in ("cause", "effect")
        ]
    return [_causal_verdicts(questions)]


def atomic(data: Path) -> list[list[Row]]:
    return _by_event([data / "atomic/train.tsv.gz"], 4)


def anion(data: Path) -> list[list[Row]]:
    return _by_event([data / "anion/logical_neg_trn.csv.gz"], 1)


def atomic2020(data: Path) -> list[list[Row]]:
    return _by_event([data / "atomic2020/train-sample.tsv.gz"], 2)


def _by_event(paths: Iterable[Path], count: int) -> list[list[Row]]:
    """Split a graph, so that a short run can revisit a part of it."""
    events = defaultdict(list)
    for answers in (row for path in paths for row in load_answers(path)):
        events[answers.event] += answers.tails
    return [
        [
            {"event": event, "relation": relation, "tail": tail, "count": times}
            for event in part
            for relation, tail, times in events[event]
        ]
        for part in _parts(list(events), -(-len(events) // count), count)
    ]


def _causal_verdicts(questions: Iterable[Question]) -> list[Row]:
    """A third of the right answers are also wrong ones, on the other side in time."""
    rows = [row for question in questions for row in _verdicts(question)]
    right = [row for row in rows if row["label"] and row["relation"] in _OTHER_SIDE]
    return rows + [
        row | {"relation": _OTHER_SIDE[row["relation"]], "label": 0} for row in right[::3]
    ]


def _verdicts(question: Question) -> Iterator[Row]:
    choices = choice_triples(question)
    if all(len(triples) == 1 for triples in choices):
        for index, (triple,) in enumerate(choices):
            context, _, event = triple.event.rpartition("\n")
            row = {"context": context, "event": event, "relation": triple.relation}
            yield row | {"tail": triple.tail or "none", "label": int(index == question.label)}


def _parts(items: list[Item], size: int, count: int) -> list[list[Item]]:
    shuffled = Random(0).sample(items, len(items))
    return [shuffled[start : start + size] for start in range(0, size * count, size)]


def _lemmas(text: str) -> frozenset[str]:
    return frozenset(map(base_form, content_words(text)))


TABLES = {
    "socialiqa": social_iqa,
    "ecare": e_care,
    "causes": causes,
    "atomic": atomic,
    "anion": anion,
    "atomic2020": atomic2020,
    "verdicts": verdict_rows,
}


def main(data: Path, output: Path, *names: str) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name in names or TABLES:
        for number, rows in enumerate(TABLES[name](data), 1):
            path = output / f"{name}-{number}.jsonl"
            path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
            print(f"{path}: {len(rows):,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
