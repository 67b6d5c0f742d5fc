"""BLEU-2 and hit@10 on ten distinct tails, for events as given and as people would write them.

    python benchmarks/quality.py GOLD [--sentences] [--sample EVENTS] [--model M]

--sentences adds two rewritings of each event: with names in the past tense, and the same inside
a longer sentence. The clauses that lengthen it are not ones that training uses.
"""

import argparse
import re
import sys
from collections import defaultdict
from random import Random

import ifthen
from ifthen.datasets.triples import read_triples
from ifthen.evaluation import Pair, Predictions, evaluate, select_gold
from ifthen.text.words.verbs import base_form, past_tense

TARGET_BLEU, TARGET_HIT = 14.2, 47
NAMES = "Amara Bjorn Chen Dalia Emeka Farid Greta Hiro Ines Jonas Kavya Lucia".split()
FRAMES = [
    "Shortly before noon on an ordinary Thursday, {}.",
    "To nobody's great surprise, {} a little later.",
    "{}, and that is all there is to tell.",
    "Some time around the middle of the month, {}, as it happens.",
]


def as_sentence(event, rng):
    """Rewrite an event in the past tense, with names. X's own things become "his" or "her"."""
    event = re.sub(
        r"^(PersonX (?:(?:\w+ly|never|also|just|always) )?+)(\w+s)\b",
        lambda match: match[1] + past_tense(base_form(match[2])),
        event,
    )
    event = re.sub(r"(?<=.)PersonX's", rng.choice(["his", "her"]), event)
    for variable, name in zip(("PersonX", "PersonY", "PersonZ"), rng.sample(NAMES, 3), strict=True):
        event = event.replace(variable, name)
    return event


def measure(reasoner, gold, texts, **options):
    events_needing, tails = defaultdict(list), {}
    for event in texts:
        asked = tuple(name for name in gold.relations if (event, name) in gold.references)
        events_needing[asked].append(event)
    for asked, events in events_needing.items():
        inferences = reasoner.infer_many(map(texts.get, events), relations=asked, k=10, **options)
        for event, inference in zip(events, inferences, strict=True):
            for relation, answer in inference.relations.items():
                tails[Pair(event, relation)] = [tail.template for tail in answer.tails]
    return evaluate(gold, Predictions(name=reasoner.name, tails=tails, decoding="distinct-beams"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", help="such as ATOMIC's v4_atomic_dev.csv")
    parser.add_argument("--sentences", action="store_true")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    reasoner, rng = ifthen.load(arguments.model), Random(0)
    gold = select_gold(read_triples(arguments.gold), sample=arguments.sample)
    forms = {"events": {event: event for event in gold.events}}
    if arguments.sentences:
        short = {event: as_sentence(event, rng) for event in gold.events}
        forms["names, past tense"] = {event: f"{text}." for event, text in short.items()}
        forms["longer"] = {event: rng.choice(FRAMES).format(text) for event, text in short.items()}

    results = {form: measure(reasoner, gold, texts) for form, texts in forms.items()}
    for form, scores in results.items():
        overall = scores.overall
        print(
            f"{form:18} BLEU-2 {overall.bleu2:.2f}  hit@10 {overall.hit_at_10:.1f}  "
            f"distinct tails {overall.distinct_tails:.2f}"
        )
    events = results["events"]
    print(f"Target on ATOMIC dev: BLEU-2 {TARGET_BLEU}, hit@10 {TARGET_HIT}\n{events.recipe}")
    return int(events.overall.bleu2 < TARGET_BLEU or events.overall.hit_at_10 < TARGET_HIT)


if __name__ == "__main__":
    sys.exit(main())
