"""Have a model's own tails marked right or wrong, to train on.

    python scripts/label_tails.py sheets PUBLIC_DATA MODEL FOLDER --draw POOL=COUNT...
    python scripts/label_tails.py collect FOLDER data/verdicts/ROUND.tsv

`sheets` draws texts that have no verdicts yet. For each sheet FOLDER/001.txt a judge writes
FOLDER/001.marks, with a line such as `t17 1x 2ab 3-+gets_wet` for each text: a question's number,
the letters of its right tails (`-` for none, `x` if it makes no sense), and any better answer.
"""

import argparse
import json
import re
from pathlib import Path
from random import Random
from string import ascii_lowercase

from verdict_texts import candidate_texts, judged_digests

import ifthen
from ifthen.knowledge import GROUPS, NONE

TAILS, SHOWN, LEADERS = 8, 5, 3
TEXTS_PER_SHEET = 70
LEAST_APPLIES = 0.25
QUESTIONS = dict(
    pair.split("=")
    for pair in """xIntent=why xNeed=need xAttr=seen xEffect=then xReact=feel xWant=want
    oEffect=o-then oReact=o-feel oWant=o-want isAfter=earlier isBefore=later HinderedBy=hinder
    xReason=reason Causes=causes HasSubEvent=step isFilledBy=blank ObjectUse=use AtLocation=where
    MadeUpOf=made HasProperty=is CapableOf=can Desires=likes NotDesires=dislikes""".split()
)
_MARK = re.compile(r"(\d+)([a-ex-]*)(?:\+(\S+))?")


def write_sheets(data, model, folder, draws):
    judged, reasoner = judged_digests(), ifthen.load(model)
    rng = Random(len(judged))
    texts, pools = [], candidate_texts(data)
    for name, count in (draw.split("=") for draw in draws):
        fresh = [text for text in pools[name] if text.digest not in judged]
        texts += rng.sample(fresh, min(len(fresh), int(count)))
    rng.shuffle(texts)
    folder.mkdir(parents=True)
    for sheet, start in enumerate(range(0, len(texts), TEXTS_PER_SHEET), 1):
        blocks, key = [], {}
        for number, text in enumerate(texts[start : start + TEXTS_PER_SHEET], start):
            try:
                block, questions = _ask(reasoner, text, rng)
            except ifthen.IfThenError:
                continue
            blocks.append(f"t{number} {block}")
            key[f"t{number}"] = [text.digest, questions]
        (folder / f"{sheet:03}.json").write_text(json.dumps(key))
        (folder / f"{sheet:03}.txt").write_text("\n".join(blocks) + "\n")


def _ask(reasoner, text, rng):
    inference = reasoner.infer(
        text.text,
        relations=text.relations or None,
        k=TAILS,
        about=text.about or None,
        context=text.context.splitlines(),
    )
    people = ", ".join(f"{name[-1]}={who}" for name, who in inference.people.items())
    people += f"; X is the {text.about}" * (text.about in ("speaker", "listener"))
    context = "".join(f"[earlier: {line}] " for line in text.context.splitlines())
    lines, questions = [f"{context}{text.text}  ({people or 'no person'})"], []
    for relation, answer in inference.relations.items():
        tails = [tail.template for tail in answer.tails]
        if answer.applies >= LEAST_APPLIES and len(tails) >= SHOWN:
            shown = tails[:LEADERS] + rng.sample(tails[LEADERS:], SHOWN - LEADERS)
            rng.shuffle(shown)
            questions.append([relation, shown])
            short = (re.sub("^to |Person(?=[XYZ])", "", tail) for tail in shown)
            listed = " ".join(
                f"{a}){tail}" for a, tail in zip(ascii_lowercase, short, strict=False)
            )
            lines.append(f"{len(questions)} {QUESTIONS[relation]}: {listed}")
    return "\n".join(lines), questions


def collect(folder, output):
    rows = ["digest\trelation\tright\twrong"]
    for path in sorted(folder.glob("*.marks")):
        key = json.loads(path.with_suffix(".json").read_text())
        for name, *marks in filter(None, map(str.split, path.read_text().splitlines())):
            digest, questions = key.get(name, ("", []))
            found = [match for match in map(_MARK.fullmatch, marks) if match]
            if [int(match[1]) for match in found] != list(range(1, len(questions) + 1)):
                continue  # the judge lost their place
            for (relation, tails), match in zip(questions, found, strict=True):
                right = [t for a, t in zip(ascii_lowercase, tails, strict=False) if a in match[2]]
                wrong = [tail for tail in tails if tail not in right]
                right += [NONE] if "x" in match[2] else _added(match[3], relation, tails)
                rows.append(f"{digest}\t{relation}\t{';'.join(right)}\t{';'.join(wrong)}")
    output.write_text("\n".join(rows) + "\n", encoding="utf-8")


def _added(words, relation, shown):
    tail = re.sub(r"\b([XYZ])\b", r"Person\1", (words or "").replace("_", " "))
    tail = f"to {tail.removeprefix('to ')}" if relation in GROUPS["voluntary"] else tail
    return [tail] if words and tail not in shown else []


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["sheets", "collect"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--draw", nargs="+", default=["own=3000"])
    arguments = parser.parse_args()
    if arguments.step == "sheets":
        write_sheets(*arguments.paths, arguments.draw)
    else:
        collect(*arguments.paths)


if __name__ == "__main__":
    main()
