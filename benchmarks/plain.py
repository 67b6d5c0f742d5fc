"""What speed costs: the default search on ONNX Runtime against PyTorch with a wide, full beam.

python benchmarks/plain.py GOLD [--sample EVENTS] [--model M]
"""

import argparse
import sys

import numpy as np
import torch
from quality import measure
from torch.nn.functional import logsigmoid

import ifthen
from ifthen.datasets.triples import read_triples
from ifthen.evaluation import compare, select_gold
from ifthen.models.compact.model import CompactModel
from ifthen.models.compact.packing import pack_tails, pack_texts
from ifthen.models.compact.runtime import Endings
from ifthen.models.compact.vocabulary import NOTHING, START
from ifthen.models.loading import open_model
from ifthen.training.compact.adapting import load_parts

CPU = torch.device("cpu")
WIDTH = 30
TARGET = 0.5


class PlainDecoder:
    """A `CachedDecoder` for one text, in floats, which reads each tail anew at every step."""

    def __init__(self, network, encoded, relations):
        self.network, self.encoded = network, encoded
        self.rows = [(relation, []) for relation in relations]

    def advance(self, parents, words):
        self.rows = [
            (self.rows[parent][0], self.rows[parent][1] + [word] * (word != START))
            for parent, word in zip(parents.tolist(), words.tolist(), strict=True)
        ]
        tails = pack_tails([[(relation, [*said, NOTHING]) for relation, said in self.rows]], CPU)
        nodes = tails.step_nodes[tails.last_steps]
        self.last = [x[nodes] for x in self.network.decoder(tails, self.encoded)]
        owners = tails.groups.owner[nodes]
        return self.network.decoder.next_words(*self.last, owners, self.encoded).numpy()

    def endings(self, rows, words):
        odds = self.network.decoder.ending(*(x[rows] for x in self.last), torch.tensor(words))
        chances = logsigmoid(odds).numpy()
        checks = chances[:, 1:] @ np.float32(self.network.config.strictness) * (words != NOTHING)
        return Endings(chances[:, 0] + checks, logsigmoid(-odds[:, 0]).numpy())


class PlainModel(CompactModel):
    """Searches as the compact model does, with a `PlainDecoder`."""

    def __init__(self, stored):
        super().__init__(*stored)
        self.network = load_parts(stored).network

    def _begin(self, events, relations, rows_each):
        rows = np.arange(len(relations))
        for index, event in enumerate(events):
            encoded, _ = self.network(pack_texts([self._tokenizer.reading(event)], [[]], CPU))
            decoder = PlainDecoder(self.network, encoded, map(self._relation_id, relations))
            yield [index], decoder, decoder.advance(rows, np.full(len(rows), START))


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", help="such as ATOMIC's v4_atomic_dev.csv")
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    gold = select_gold(read_triples(arguments.gold), sample=arguments.sample)
    texts = {event: event for event in gold.events}
    tuned = measure(ifthen.load(arguments.model), gold, texts)
    reasoner = ifthen.Reasoner(PlainModel(open_model(arguments.model)))
    plain = measure(reasoner, gold, texts, decoding=ifthen.Beam(WIDTH))
    for name, scores in ("tuned", tuned), ("plain", plain):
        print(f"{name} BLEU-2 {scores.overall.bleu2:.2f}  hit@10 {scores.overall.hit_at_10:.1f}")
    loss = compare(plain, tuned)["hit_at_10"]
    print("hit@10 given up: {:+.1f} ({:+.1f} to {:+.1f})".format(loss.value, *loss.interval))
    return int(loss.value > TARGET)


if __name__ == "__main__":
    sys.exit(main())
