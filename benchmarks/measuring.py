"""Public texts that people wrote, for measuring only. `folder` holds the files that are named."""

import csv
import gzip
import json
import math
import re
from statistics import fmean

_FELT = re.compile(r"^I (?:felt|feel)\b[^.]{0,20}\.\.\.\s*(?:when|because|that|as|after)?\s*")


def lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def table(path):
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if ".tsv" in path.name else {}
    return list(csv.DictReader(lines(path), **dialect))


def own_events(folder):
    """Return enISEAR's events, without their "I felt ... when", and the writers' feelings."""
    rows = [(_FELT.sub("", row["text"]), row["emotion"]) for row in table(folder / "enisear.tsv")]
    return [(text[0].upper() + text[1:], emotion) for text, emotion in rows if text]


def situations(folder):
    return sorted({row["situation"] for row in table(folder / "empathetic-dialogues-valid.tsv.gz")})


def story_sentences(folder):
    rows = table(folder / "story-cloze-val.csv.gz")
    return [row[f"InputSentence{number}"] for row in rows for number in range(1, 5)]


def turns(folder):
    dialogues = [line.split("\t")[0] for line in lines(folder / "dailydialog-dev.txt.gz")]
    return [turn.strip() for one in dialogues for turn in one.split("__eou__") if turn.strip()]


def story_feelings(folder):
    return [json.loads(line) for line in lines(folder / "story-feelings.jsonl.gz")]


def share(marks):
    """Describe a share of independent marks, with its 95% interval."""
    mean = fmean(marks)
    return f"{mean:.1%} ± {1.96 * math.sqrt(mean * (1 - mean) / len(marks)):.1%} of {len(marks):,}"
