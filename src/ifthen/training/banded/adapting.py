"""A trained compact model as the starting point, with room for more relations and words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import torch

from ifthen.models.banded.config import TOKENIZER_FILE, VOCABULARY_FILE
from ifthen.models.banded.model import BandedModel
from ifthen.models.banded.network import BandedNetwork
from ifthen.models.banded.tokens import EventTokenizer, Vocabulary
from ifthen.models.banded.weights import load_network
from ifthen.models.decoding import Sample
from ifthen.models.protocol import Model
from ifthen.training.banded.learner import EVENTS_PER_BATCH, BandedLearner, prepare_examples
from ifthen.training.banded.start import count_words, embed_words
from ifthen.training.compact import growing
from ifthen.training.compact.examples import Example
from ifthen.training.setup import Setup

LEARNING_RATE = 5e-4


def adapted_learner(setup: Setup) -> BandedLearner:
    """Prepare the examples as for a new model, and grow the old network to fit them."""
    request, origin = setup.request, setup.origin
    assert origin is not None
    model = BandedModel(*origin, threads=request.threads)
    old = load_network(origin.folder)
    tokenizer = EventTokenizer(origin.folder / TOKENIZER_FILE, old.config.window)
    vocabulary = Vocabulary.load(origin.folder / VOCABULARY_FILE)
    known = vocabulary.words

    train, dev, is_word = prepare_examples(setup.data)
    small = sum(len(example.tails) for example in train) <= growing.SMALL_GRAPH
    counts = count_words(train, bool if small else is_word)
    for word in known:
        counts.pop(word, None)
    network = _grown(old, tokenizer, known, counts, len(setup.relations))

    if lacking := [name for name in origin.manifest.relations if name not in setup.data.relations]:
        train = _with_rehearsal(train, model, lacking, request.seed)
    pairs = math.ceil(len(train) / growing.FEWEST_BATCHES / 2)  # `contrast` needs an even batch
    return BandedLearner(
        network,
        tokenizer,
        Vocabulary([*known, *counts], vocabulary.endings),
        setup.relations,
        base=origin.manifest.training.get("base", ""),
        train=train,
        dev=dev,
        learning_rate=request.learning_rate or LEARNING_RATE,
        batch_size=request.batch_size or min(EVENTS_PER_BATCH, 2 * pairs),
        contrast=request.contrast,
    )


@torch.no_grad()
def _grown(
    old: BandedNetwork,
    tokenizer: EventTokenizer,
    known: Sequence[str],
    new_words: Mapping[str, int],
    relations: int,
) -> BandedNetwork:
    """Copy a network. New words join its last band, and new relations start near the average."""
    decoder, weights = old.decoder, old.state_dict()
    additions = {"decoder.relations.weight": growing.scattered(decoder.relations.weight, relations)}
    if new_words:
        anchors = growing.ANCHORS
        additions["decoder.words.weight"] = growing.by_analogy(
            embed_words(old.encoder, tokenizer, known[anchors]),
            decoder.words.weight[anchors],
            embed_words(old.encoder, tokenizer, list(new_words)),
        )
        counts = torch.tensor(list(new_words.values()))
        additions["decoder.word_bias"] = decoder.word_bias[anchors].median() + counts.log()
    for name, rows in additions.items():
        weights[name] = torch.cat([weights[name], rows])
    words = len(known) + len(new_words)
    network = BandedNetwork(replace(old.config, words=words, relations=relations))
    network.load_state_dict(weights)
    return network


def _with_rehearsal(
    examples: Sequence[Example], model: Model, relations: Sequence[str], seed: int
) -> list[Example]:
    """Add the model's own answers for relations that the data lacks, which it would forget."""
    tails = min(growing.REHEARSED_TAILS, 2 * sum(len(example.tails) for example in examples))
    each = math.ceil(tails / len(relations))
    events = Random(seed).sample([example.event for example in examples], min(each, len(examples)))
    answers = model.generate(events, relations, k=each // len(events), decoding=Sample(seed=seed))
    drawn = {
        event: Counter((name, tail) for name in relations for tail, _ in of[name].candidates)
        for event, of in zip(events, answers, strict=True)
    }
    return [Example(e.event, {**e.tails, **drawn.get(e.event, {})}) for e in examples]
