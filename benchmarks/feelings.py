"""How well a model knows people's feelings, by their own word and by readers'.

    python benchmarks/feelings.py MEASURING [writer] [story] [probe] [--sample N] [--model M]

writer: which of enISEAR's seven feelings the writer had, by `log_prob` less each word's mean.
story: whether a character's top three feelings hold a word that a reader gave, where the
    readers gave any and the character is in the sentence.
probe: a linear probe for those seven on xReact vectors, and on all-mpnet-base-v2's own. It
needs `pip install scikit-learn`.
"""

import argparse
import re
from pathlib import Path
from random import Random

import measuring
import numpy as np

import ifthen

WORDS = {
    "anger": "angry",
    "disgust": "disgusted",
    "fear": "scared",
    "guilt": "guilty",
    "joy": "happy",
    "sadness": "sad",
    "shame": "ashamed",
}
PEER = "sentence-transformers/all-mpnet-base-v2"


def writer(reasoner, folder, sample):
    events = drawn(measuring.own_events(folder), sample)
    about = "speaker" if reasoner.model.manifest.reads_context else None
    triples = [ifthen.Triple(text, "xReact", word) for text, _ in events for word in WORDS.values()]
    scores = reasoner.score_many(triples, about=about, plausibility=False)
    table = np.array([score.log_prob for score in scores]).reshape(len(events), -1)
    guesses = [list(WORDS)[column] for column in (table - table.mean(0)).argmax(1)]
    print("writer:", measuring.share([g == e for g, (_, e) in zip(guesses, events, strict=True)]))


def story(reasoner, folder, sample):
    found, hits = [], []
    rows = [row for row in measuring.story_feelings(folder) if row["feelings"] != ["none"]]
    for row in drawn(rows, sample):
        text, who = f"{row['context']} {row['sentence']}".strip(), row["character"]
        told = reasoner.story(text)
        wanted = "i" if who.startswith("I (") else who.lower()
        name = next((n for n in told.characters if wanted in (n.lower(), *n.lower().split())), None)
        if who.istitle() and re.search(rf"\b{re.escape(who)}\b", text):
            found.append(name is not None)
        last = [event for event in told.events if event.sentence == told.events[-1].sentence]
        if minds := [event.characters[name] for event in last if name in event.characters]:
            said = {word for tail in minds[-1].feelings for word in tail.text.split()}
            hits.append(not said.isdisjoint(word.lower() for word in row["feelings"]))
    print(f"story: {measuring.share(hits)}; named characters found: {measuring.share(found)}")


def probe(reasoner, folder, sample):
    import torch
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.model_selection import cross_val_score
    from sklearn.preprocessing import scale
    from transformers import AutoModel, AutoTokenizer

    texts, feelings = zip(*drawn(measuring.own_events(folder), sample), strict=True)
    tokenizer, peer = AutoTokenizer.from_pretrained(PEER), AutoModel.from_pretrained(PEER)
    with torch.no_grad():
        theirs = [peer(**tokenizer(t, return_tensors="pt"))[0][0].mean(0).numpy() for t in texts]
    ours = reasoner.embed(texts, relations="xReact", about="speaker")[:, 0]
    for name, vectors in ("xReact vectors", ours), (PEER, theirs):
        classifier = LogisticRegressionCV(Cs=[0.001, 0.01, 0.1], cv=3, max_iter=500)
        print(
            f"probe on {name}: {cross_val_score(classifier, scale(vectors), feelings).mean():.1%}"
        )


def drawn(rows, sample):
    return Random(0).sample(rows, min(sample or len(rows), len(rows)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measuring", type=Path)
    parser.add_argument("measures", nargs="*", default=["writer", "story", "probe"])
    parser.add_argument("--sample", type=int)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    reasoner = ifthen.load(arguments.model)
    for name in arguments.measures:
        measure = {"writer": writer, "story": story, "probe": probe}[name]
        measure(reasoner, arguments.measuring, arguments.sample)


if __name__ == "__main__":
    main()
