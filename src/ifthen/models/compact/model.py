"""The compact model: a `Model`, an embedder and a critic that need no torch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ifthen.errors import ModelError
from ifthen.knowledge import Triple, find_relation
from ifthen.models.compact.config import TOKENIZER_FILE, VOCABULARY_FILE, CompactConfig, Mark
from ifthen.models.compact.pieces import Pieces, PieceTokenizer
from ifthen.models.compact.runtime import CachedDecoder, Runtime, padded_length
from ifthen.models.compact.search import Effort, beam_search, follow, sample
from ifthen.models.compact.vocabulary import NOTHING, START, UNKNOWN, Vocabulary
from ifthen.models.compact.weights import read_weights
from ifthen.models.decoding import Beam, Decoding, FrugalBeam, Greedy, Sample
from ifthen.models.folder import Manifest, damaged, unreadable
from ifthen.models.protocol import Candidate, Generation
from ifthen.models.search import Floats, Found
from ifthen.models.stepwise import as_trained, rows_per_prompt, uniform_numbers
from ifthen.text.tails import clean_tail

# Memory for one batch is bounded by its decoder rows and by its texts' pieces.
_ROWS = 600
_PIECES = 1_024
_FRUGAL_HANDICAP = 4


class CompactModel:
    """Runs a compact model's folder on ONNX Runtime. Its events are readings."""

    def __init__(self, folder: Path, manifest: Manifest, *, threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = manifest
        try:
            config = CompactConfig.from_dict(manifest.config)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder, f"its manifest's settings cannot be read: {error}") from error
        try:
            self._tokenizer = PieceTokenizer(folder / TOKENIZER_FILE, config.window)
            self._vocabulary = Vocabulary.load(folder / VOCABULARY_FILE, config.infinitives)
            weights = read_weights(folder, manifest.files)
            self._runtime = Runtime(folder, config, weights, threads)
        except ModelError:
            raise
        except Exception as error:  # the tokenizer raises plain exceptions
            raise unreadable(folder, error) from error
        if (config.words, config.relations) != (
            len(self._vocabulary.words),
            len(manifest.relations),
        ):
            raise damaged(folder, "its manifest does not match its words or relations")

    def generate(
        self,
        events: Sequence[str],
        relations: Sequence[str],
        *,
        k: int,
        decoding: Decoding,
        allow_none: bool = True,
    ) -> list[dict[str, Generation]]:
        banned = [START, UNKNOWN] if allow_none else [START, UNKNOWN, NOTHING]
        names = [find_relation(relation, self.manifest.relations) for relation in relations]
        results: list[dict[str, Generation]] = [{} for _ in events]
        for members, decoder, first in self._begin(events, names, rows_per_prompt(k, decoding)):
            none_probs = np.exp(first[:, NOTHING]).tolist()
            first[:, banned] = -np.inf
            seeds = [f"{events[member]} {name}" for member in members for name in names]
            found = self._search(decoder, first, seeds, k, decoding)
            lists: list[list[Candidate]] = [[] for _ in seeds]
            for prompt, words, log_prob in zip(*(column.tolist() for column in found), strict=True):
                template = self._vocabulary.decode(names[prompt % len(names)], words)
                lists[prompt].append(Candidate(template, log_prob))
            generations = map(Generation, lists, none_probs)
            for member in members:
                results[member] = dict(zip(relations, generations, strict=False))
        return results

    def score(self, triples: Sequence[Triple]) -> list[float]:
        by_event = defaultdict(list)
        for index, triple in enumerate(triples):
            by_event[triple.event].append(index)
        asked = list(by_event.values())
        relations = np.array([self._relation_id(triple.relation) for triple in triples])
        tails = [as_trained(triple.tail) for triple in triples]
        scores = np.array([self._vocabulary.spelling_log_prob(tail) for tail in tails])
        texts = [self._tokenizer.reading(event) for event in by_event]
        for members in _batches(texts, padded_length):
            encoded = self._runtime.encode([texts[member] for member in members])
            rows = [(owner, row) for owner, member in enumerate(members) for row in asked[member]]
            for start in range(0, len(rows), _ROWS):
                owners, indices = np.array(rows[start : start + _ROWS]).T
                names = [self.manifest.relations[relations[index]] for index in indices]
                words = list(map(self._vocabulary.encode, names, (tails[i] for i in indices)))
                decoder = CachedDecoder(self._runtime, encoded, owners, relations[indices])
                scores[indices] += follow(decoder, words)
        return list(scores.tolist())

    def criticize(self, triples: Sequence[Triple]) -> list[float]:
        texts = []
        for triple in triples:
            ids, marks = self._tokenizer.reading(triple.event)
            tail = self._tokenizer.tail(triple.relation, clean_tail(triple.tail, triple.relation))
            texts.append(Pieces(ids + tail, marks + [Mark.TAIL] * len(tail)))
        return list(self._read(texts, "critic", 1)[:, 0].tolist())

    def embed(self, events: Sequence[str]) -> Floats:
        texts = [self._tokenizer.reading(event) for event in events]
        vectors = self._read(texts, "mean", self._runtime.config.encoder_width)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def embed_relations(self, events: Sequence[str], relations: Sequence[str]) -> Floats:
        vectors = np.empty((len(events), len(relations), self._runtime.config.width), np.float32)
        for members, decoder, _ in self._begin(events, relations, 1):
            vectors[members] = decoder.state.reshape(len(members), len(relations), -1)
        return vectors

    def overflow(self, event: str) -> str:
        return self._tokenizer.overflow(event)

    def _begin(
        self, events: Sequence[str], relations: Sequence[str], rows_each: int
    ) -> Iterator[tuple[list[int], CachedDecoder, Floats]]:
        """Yield batches of events, each with its decoder and the chances of each first word."""
        texts = [self._tokenizer.reading(event) for event in events]
        ids = [self._relation_id(relation) for relation in relations]
        size = max(1, _ROWS // (len(ids) * rows_each))
        for batch in _batches(texts, padded_length):
            encoded = self._runtime.encode([texts[member] for member in batch])
            for start in range(0, len(batch), size):
                members = batch[start : start + size]
                part = {name: x[start : start + size] for name, x in encoded.items()}
                owners = np.arange(len(members)).repeat(len(ids))
                decoder = CachedDecoder(self._runtime, part, owners, np.tile(ids, len(members)))
                rows = np.arange(len(owners))
                yield members, decoder, decoder.advance(rows, np.full(len(rows), START))

    def _search(
        self, decoder: CachedDecoder, first: Floats, seeds: list[str], k: int, decoding: Decoding
    ) -> Found:
        length = self._runtime.config.positions
        if isinstance(decoding, Beam):
            handicap = _FRUGAL_HANDICAP if isinstance(decoding, FrugalBeam) else 0
            effort = Effort(decoding.width or k, handicap)
            return beam_search(decoder, first, k=k, effort=effort, length=length)
        if isinstance(decoding, Greedy):
            k, decoding = 1, Sample(top_k=1)
        draws = np.stack([uniform_numbers(f"{decoding.seed} {s}", k, 2 * length) for s in seeds])
        return sample(decoder, first, draws=draws.reshape(-1, k, length, 2), how=decoding)

    def _read(self, texts: Sequence[Pieces], output: str, width: int) -> Floats:
        rows = np.empty((len(texts), width), np.float32)
        for members in _batches(texts, lambda text: len(text.ids)):
            rows[members] = self._runtime.read([texts[member] for member in members])[output]
        return rows

    def _relation_id(self, name: str) -> int:
        return self.manifest.relations.index(find_relation(name, self.manifest.relations))


def _batches(texts: Sequence[Pieces], length_of: Callable[[Pieces], int]) -> Iterator[list[int]]:
    """Yield the indices of texts of one length, as many at a time as memory allows."""
    by_length = defaultdict(list)
    for index in sorted(range(len(texts)), key=lambda index: len(texts[index].ids)):
        by_length[length_of(texts[index])].append(index)
    for length, members in by_length.items():
        size = max(1, _PIECES // length)
        yield from (members[start : start + size] for start in range(0, len(members), size))
