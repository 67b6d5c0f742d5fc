"""A trained compact model as the starting point, with room for more relations and words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

import torch

from ifthen.models.compact.config import TOKENIZER_FILE, VOCABULARY_FILE, CompactConfig
from ifthen.models.compact.model import CompactModel
from ifthen.models.compact.network import CompactNetwork
from ifthen.models.compact.pieces import PieceTokenizer
from ifthen.models.compact.vocabulary import Vocabulary
from ifthen.models.decoding import Beam
from ifthen.models.loading import Stored
from ifthen.training.compact import growing
from ifthen.training.compact.learner import LESSONS_PER_BATCH, CompactLearner, Parts
from ifthen.training.compact.lessons import Lesson, prepare_lessons
from ifthen.training.compact.start import count_words, embed_words, find_infinitives, link_pieces
from ifthen.training.setup import Setup

LEARNING_RATE = 5e-4

_FEWEST_USES = 4  # of a new word in a large graph, whose rarer ones are mostly slips
_REHEARSED_EACH = 3


def adapted_learner(setup: Setup) -> CompactLearner:
    """Prepare the lessons as for a new model, and grow the old network to fit them."""
    request, origin = setup.request, setup.origin
    assert origin is not None
    old = load_parts(origin)
    train, dev, is_word = prepare_lessons(setup.data)
    small = sum(len(lesson.tails) for lesson in train) <= growing.SMALL_GRAPH
    known, fewest = set(old.vocabulary.words), 1 if small else _FEWEST_USES
    counts = count_words(train, bool if small else is_word)
    new_words = {word: n for word, n in counts.items() if word not in known and n >= fewest}
    new_relations = setup.relations[len(origin.manifest.relations) :]
    config = replace(
        old.network.config,
        words=len(known) + len(new_words),
        relations=len(setup.relations),
        infinitives=old.network.config.infinitives + find_infinitives(train, new_relations),
        bits=request.bits or 8,  # a few steps of training move a weight by less than a sixth bit
    )
    if lacking := [name for name in origin.manifest.relations if name not in setup.data.relations]:
        model = CompactModel(*origin, threads=request.threads)
        train = _with_rehearsal(train, model, lacking, request.seed)
    size = min(LESSONS_PER_BATCH, max(4, math.ceil(len(train) / growing.FEWEST_BATCHES)))
    return CompactLearner(
        _grown(old, config, new_words),
        setup.relations,
        base=origin.manifest.training.get("base", ""),
        train=train,
        dev=dev,
        learning_rate=request.learning_rate or LEARNING_RATE,
        batch_size=request.batch_size or size,
        contrast=request.contrast,
    )


def load_parts(stored: Stored) -> Parts:
    """Load a model folder into torch, to fine-tune it or to check the ONNX graphs."""
    folder, config = stored.folder, CompactConfig.from_dict(stored.manifest.config)
    return Parts(
        CompactNetwork(config).load(folder, stored.manifest.files),
        PieceTokenizer(folder / TOKENIZER_FILE, config.window),
        Vocabulary.load(folder / VOCABULARY_FILE, config.infinitives),
    )


def _with_rehearsal(
    lessons: Sequence[Lesson], model: CompactModel, relations: Sequence[str], seed: int
) -> list[Lesson]:
    """Add the model's own best answers for relations that the data lacks, which it would forget."""
    count = min(len(lessons), math.ceil(growing.REHEARSED_TAILS / _REHEARSED_EACH / len(relations)))
    chosen = Random(seed).sample(range(len(lessons)), count)
    readings = [lessons[index].reading for index in chosen]
    rehearsed = list(lessons)
    for index, of in zip(
        chosen, model.generate(readings, relations, k=_REHEARSED_EACH, decoding=Beam()), strict=True
    ):
        tails = dict(lessons[index].tails)
        for relation, generation in of.items():
            chances = {tail: math.exp(log_prob) for tail, log_prob in generation.candidates}
            mean = fmean(chances.values())
            tails |= {(relation, tail): chance / mean for tail, chance in chances.items()}
        rehearsed[index] = replace(lessons[index], tails=tails)
    return rehearsed


@torch.no_grad()
def _grown(old: Parts, config: CompactConfig, new_words: Mapping[str, int]) -> Parts:
    decoder, weights, known = old.network.decoder, old.network.state_dict(), old.vocabulary.words
    additions = {"decoder.relations": growing.scattered(decoder.relations, config.relations)}
    for name in ("decoder.relation_gists.weight", "decoder.relation_gists.bias"):
        more = config.relations * config.width - len(weights[name])
        additions[name] = torch.zeros(more, *weights[name].shape[1:])
    if new_words:
        anchors = growing.ANCHORS
        additions["decoder.words.weight"] = growing.by_analogy(
            embed_words(old.network.encoder, old.tokenizer, known[anchors]),
            decoder.words.weight[anchors],
            embed_words(old.network.encoder, old.tokenizer, list(new_words)),
        )
        counts = torch.tensor(list(new_words.values()))
        additions["decoder.word_bias"] = decoder.word_bias[anchors].median() + counts.log()
        additions["decoder.ending_bias"] = torch.zeros(len(new_words), 3)
    for name, rows in additions.items():
        weights[name] = torch.cat([weights[name], rows])
    network = CompactNetwork(config)
    network.load_state_dict(weights)
    parts = Parts(network, old.tokenizer, Vocabulary([*known, *new_words], config.infinitives))
    link_pieces(parts)
    return parts
