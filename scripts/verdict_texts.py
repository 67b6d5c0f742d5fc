"""The texts whose tails may be marked, and the digests that stand for them in data/verdicts."""

import csv
import gzip
import hashlib
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

OWN = Path(__file__).parents[1] / "data"

_THINGS = ("ObjectUse", "AtLocation", "MadeUpOf", "HasProperty", "CapableOf")
_EVENTS = ("isAfter", "isBefore", "HinderedBy", "xReason", "Causes", "HasSubEvent")
_SPOKEN = re.compile(r"\b(?:i|my|me|we|our|you|your|please|let's)\b|[?!]$", re.IGNORECASE)


class Text(NamedTuple):
    """A text with its view. `relations` are those to ask, if not the nine."""

    text: str
    about: str = ""
    context: str = ""
    relations: tuple[str, ...] = ()

    @property
    def digest(self):
        return hashlib.blake2b("\0".join(self[:3]).encode(), digest_size=6).hexdigest()


def candidate_texts(data):
    """Return the pools by name."""
    sentences = [line for line in _lines(data / "tatoeba/english.txt.gz") if '"' not in line]
    sentences = [line for line in sentences if len(line.split()) >= 4]
    posts = [line.split("\t")[0] for line in _lines(data / "goemotions/train.tsv.gz")[1:]]
    stories = [json.loads(line) for line in _lines(data / "moral-stories/stories.jsonl.gz")]
    stories = [story for story in stories if story.get("situation")]
    events = [e for e, split in _table(data / "atomic/events.tsv") if split == "trn"]
    heads = defaultdict(set)
    for line in _lines(data / "atomic2020/train-sample.tsv.gz"):
        heads[line.split("\t")[0]].add(line.split("\t")[1])
    return {
        "own": [Text(**row) for row in json_lines(OWN / "unanswered.jsonl")],
        "spoken": [Text(line, "speaker") for line in sentences if _SPOKEN.search(line)],
        "told": [Text(line) for line in sentences if not _SPOKEN.search(line)],
        "posts": [Text(post, "speaker") for post in posts if "[" not in post],
        "situations": [Text(story["situation"]) for story in stories],
        "actions": [Text(s["immoral_action"], context=s["situation"]) for s in stories],
        "atomic": [Text(event) for event in events],
        "events": [Text(e, relations=_EVENTS + ("isFilledBy",) * ("_" in e)) for e in events],
        "things": [Text(h, relations=_THINGS) for h in heads if heads[h] & set(_THINGS)],
    }


def judged_digests():
    return {row[0] for path in OWN.glob("verdicts/*.tsv") for row in _table(path)}


def verdict_rows(data):
    """Yield the rows of each file in data/verdicts, with their texts put back."""
    texts = {text.digest: text for pool in candidate_texts(data).values() for text in pool}
    for path in sorted(OWN.glob("verdicts/*.tsv")):
        yield [
            {"event": text, "about": about, "context": context}
            | {"relation": relation, "tail": tail, "label": label}
            for digest, relation, right, wrong in _table(path)
            for text, about, context, _ in [texts[digest]]
            for label, tails in enumerate([wrong, right])
            for tail in filter(None, tails.split(";"))
        ]


def json_lines(path):
    return [json.loads(line) for line in _lines(path)]


def _lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]


def _table(path):
    return list(csv.reader(_lines(path)[1:], delimiter="\t", quoting=csv.QUOTE_NONE))
