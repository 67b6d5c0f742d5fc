"""A GRU system's starting point: a new network, or a trained one with more words and relations."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import torch

from ifthen.errors import InputError
from ifthen.knowledge import in_relation_order
from ifthen.models.banded.tokens import SPECIAL_WORDS, UNKNOWN, Vocabulary
from ifthen.models.features.joined import Features, event_words
from ifthen.models.gru.config import GruConfig, encoder_names
from ifthen.models.gru.network import Decoder, GruNetwork
from ifthen.models.gru.parts import GruParts
from ifthen.models.search import END
from ifthen.models.words import split_words
from ifthen.training.compact.examples import Example
from ifthen.training.gru.instances import make_instances
from ifthen.training.gru.learner import GruLearner
from ifthen.training.setup import Setup

logger = logging.getLogger(__name__)

_TAIL_WORDS = 4_096
_EVENT_WORDS = 30_000
_SHORTEST, _LONGEST = 8, 32  # bounds on the length limit of tails
_WHOLE_TAILS = 0.98  # the share of training tails that fit the limit


def gru_learner(setup: Setup) -> GruLearner:
    request, data = setup.request, setup.data
    old = GruParts.load(*setup.origin) if setup.origin else None
    system = old.network.config.system if old else str(request.arch)
    modelled = encoder_names(system, data.relations)
    if left_out := [name for name in data.relations if name not in modelled]:
        logger.warning("%s leaves out %s, as the paper's does.", system, ", ".join(left_out))
    train = make_instances(data.answers, modelled)
    if not train:
        raise InputError(f"The training data holds no tail that {system} can learn.")

    words = Counter(word for event in {each.event for each in train} for word in event_words(event))
    features = old.features if old else Features.read(request.vectors, request.base, words)
    parts = _build(system, features.to(setup.device), words, train, old)
    return GruLearner(
        parts,
        base=request.base,
        train=train,
        dev=make_instances([data.dev_answers], parts.tails),
        learning_rate=request.learning_rate,
        batch_size=request.batch_size,
        report=setup.observer.on_features,
    )


def _build(
    system: str,
    features: Features,
    words: Counter[str],
    train: Sequence[Example],
    old: GruParts | None,
) -> GruParts:
    counts, length = _count_tails(train)
    tails = dict(old.tails) if old else {}
    for relation in counts:
        tails[relation] = _extend(tails.get(relation), counts[relation], _TAIL_WORDS)
    learned = "vectors" not in features.kinds
    events = _extend(old.events if old else None, words, _EVENT_WORDS if learned else 0)
    config = GruConfig(
        system=system,
        encoders=tuple(encoder_names(system, list(tails)).values()),
        tail_words=tuple(len(vocabulary.words) for vocabulary in tails.values()),
        event_words=len(events.words) if learned else 0,
        features=features.kinds,
        feature_width=features.width,
        length=length,
    )
    if old:
        before = old.network.config
        length = max(length, before.length)
        config = replace(config, length=length, hidden=before.hidden, cutoffs=before.cutoffs)
    network = GruNetwork(config)
    for index, relation in enumerate(tails):
        if not old or relation not in old.tails:
            _start_at_frequencies(network.decoder(index), tails[relation], counts[relation])
    if old:
        _inherit(network, old.network)
    return GruParts(network, features, events, tails)


def _count_tails(train: Iterable[Example]) -> tuple[dict[str, Counter[str]], int]:
    """Count each relation's words, and choose the length limit."""
    split = cache(split_words)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    lengths = []
    for instance in train:
        for (relation, tail), weight in instance.tails.items():
            of_relation, words = counts[relation], split(tail)
            lengths.append(len(words) + 1)
            for word in (*words, SPECIAL_WORDS[END]):
                of_relation[word] += weight
    usual = sorted(lengths)[int(_WHOLE_TAILS * len(lengths))]
    ordered = {relation: counts[relation] for relation in in_relation_order(counts)}
    return ordered, min(max(usual, _SHORTEST), _LONGEST)


def _extend(old: Vocabulary | None, counts: Mapping[str, int], most: int) -> Vocabulary:
    """Add the `most` commonest words after those that are known, whose ids stay as they are."""
    ranked = sorted(counts, key=lambda word: (-counts[word], word))[:most]
    return Vocabulary(list(dict.fromkeys([*(old.words if old else SPECIAL_WORDS), *ranked])))


@torch.no_grad()
def _start_at_frequencies(decoder: Decoder, vocabulary: Vocabulary, counts: Counter[str]) -> None:
    known = torch.tensor([counts[word] for word in vocabulary.words], dtype=torch.float32)
    known[UNKNOWN] = counts.total() - known.sum() + 0.01
    common, *bands = (
        (known / known.sum()).log().split([len(decoder.common), *map(len, decoder.bands)])
    )
    decoder.head.bias.copy_(torch.cat([common, *(band.logsumexp(0, True) for band in bands)]))
    for layer, band in zip(decoder.within, bands, strict=True):
        layer.get_parameter("bias").copy_(band - band.logsumexp(0))


@torch.no_grad()
def _inherit(network: GruNetwork, old: GruNetwork) -> None:
    """Copy the old weights. New words, encoders and decoders all come after the old ones."""
    weights = dict(network.named_parameters())
    for name, weight in old.named_parameters():
        weights[name][: len(weight)] = weight
        if name.endswith("bias"):
            weights[name][len(weight) :] = weight.median()
