"""A new compact network's starting point: a pretrained encoder, and word vectors taken from it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.functional import normalize, pad

from ifthen.errors import ModelError
from ifthen.knowledge import NONE
from ifthen.models.compact.config import TOKENIZER_FILE, CompactConfig
from ifthen.models.compact.network import CompactNetwork, Encoder
from ifthen.models.compact.packing import pack_texts
from ifthen.models.compact.pieces import PieceTokenizer
from ifthen.models.compact.vocabulary import SPECIAL_WORDS, START, Vocabulary
from ifthen.models.hub import fetch_folder
from ifthen.models.words import split_words
from ifthen.training.compact import pretrained
from ifthen.training.compact.learner import LEARNING_RATE, LESSONS_PER_BATCH, CompactLearner, Parts
from ifthen.training.compact.lessons import Lesson, prepare_lessons
from ifthen.training.setup import Setup

DEFAULT_BASE = "sentence-transformers/all-mpnet-base-v2"

_MOST_WORDS = 11_000


def new_learner(setup: Setup) -> CompactLearner:
    """Prepare the lessons, and a network that has only its pretrained encoder to go on."""
    request, relations = setup.request, setup.relations
    train, dev, is_word = prepare_lessons(setup.data)
    base = request.base or DEFAULT_BASE
    return CompactLearner(
        new_parts(base, train, relations, is_word, bits=request.bits or 8),
        relations,
        base=base,
        train=train,
        dev=dev,
        learning_rate=request.learning_rate or LEARNING_RATE,
        batch_size=request.batch_size or LESSONS_PER_BATCH,
        contrast=request.contrast,
    )


@torch.no_grad()
def new_parts(
    base: str,
    lessons: Sequence[Lesson],
    relations: Sequence[str],
    is_word: Callable[[str], bool],
    *,
    bits: int,
) -> Parts:
    """Build a network on `base`, a hub name or a folder, for the words of some lessons."""
    words = [*SPECIAL_WORDS, *list(count_words(lessons, is_word))[:_MOST_WORDS]]
    infinitives = find_infinitives(lessons, relations)
    folder = fetch_folder(base, pretrained.FILES)
    try:
        sizes, weights = pretrained.read_encoder(folder)
        config = CompactConfig(
            **sizes, relations=len(relations), words=len(words), infinitives=infinitives, bits=bits
        )
        network = CompactNetwork(config)
        network.encoder.load_state_dict(network.encoder.state_dict() | weights)
        tokenizer = PieceTokenizer(folder / TOKENIZER_FILE, config.window)
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"{base} is not a BERT or MPNet encoder with model.safetensors and "
            f"{TOKENIZER_FILE}: {error}"
        ) from error

    parts = Parts(network, tokenizer, Vocabulary(words, infinitives))
    counts = torch.full((len(words),), 0.1)
    ids = Counter(i for one in lessons for a in one.tails for i in parts.vocabulary.encode(*a))
    counts[list(ids)] += torch.tensor(list(ids.values()))
    meanings = embed_words(network.encoder, tokenizer, [word.strip("<>") for word in words])
    network.decoder.words.weight.copy_(principal_components(meanings, config.width))
    network.decoder.word_bias.copy_((counts / counts.sum()).log())
    link_pieces(parts)
    return parts


def count_words(lessons: Iterable[Lesson], is_word: Callable[[str], bool]) -> dict[str, int]:
    """Count the words that a model may write, commonest first."""
    tails = (tail for lesson in lessons for _, tail in lesson.tails if tail != NONE)
    counts = Counter(word for tail in tails for word in split_words(tail))
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    return {word: counts[word] for word in ranked if is_word(word)}


def find_infinitives(lessons: Iterable[Lesson], relations: Sequence[str]) -> tuple[str, ...]:
    """Return those of the relations whose tails mostly open with "to"."""
    balance: Counter[str] = Counter()
    for lesson in lessons:
        for relation, tail in lesson.tails:
            balance[relation] += 0 if tail == NONE else 1 if tail.startswith("to ") else -2
    return tuple(relation for relation in relations if balance[relation] > 0)


def link_pieces(parts: Parts) -> None:
    """Tell the pointer which of the encoder's pieces are words of the decoder."""
    table = parts.network.decoder.word_of_piece.fill_(START)
    for index, word in enumerate(parts.vocabulary.words):
        piece = parts.tokenizer.find(word.removeprefix("Person").lower())
        if piece is not None and index >= len(SPECIAL_WORDS):
            table[piece] = index


@torch.no_grad()
def embed_words(encoder: Encoder, tokenizer: PieceTokenizer, words: Sequence[str]) -> Tensor:
    """Return the encoder's unit vector for each word on its own."""
    vectors = []
    for start in range(0, len(words), 256):
        readings = [tokenizer.word(word) for word in words[start : start + 256]]
        packed = pack_texts(readings, [[]] * len(readings), encoder.pieces.weight.device)
        vectors.append(packed.readings.mean(encoder(packed)))
    return normalize(torch.cat(vectors))


def principal_components(vectors: Tensor, width: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :width]
    # A narrow encoder has fewer axes than the decoder has columns. The rest start at zero.
    return pad(normalize(centred @ axes), (0, width - axes.shape[1]))
