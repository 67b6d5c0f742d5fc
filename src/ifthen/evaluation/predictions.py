"""A system's tails for the gold pairs, and the files that they come from."""

import logging
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ifthen.datasets.answers import checked_text
from ifthen.datasets.layouts import PREDICTIONS, Layout, Tails, open_event_table
from ifthen.errors import InputError
from ifthen.evaluation.gold import Gold, Pair
from ifthen.evaluation.overlap import tokenize
from ifthen.files.streams import Source
from ifthen.files.table import cell_text

logger = logging.getLogger(__name__)

TAILS_SCORED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Predictions:
    """What one system said.

    Attributes:
        tails: Best first. A missing pair was not answered; an empty list is an answer.
        decoding: How the tails were made, for the recipe.
        log_probs: What the model gives each reference of a pair, for perplexity.
        training_events: The `event_digest` of each event that it learnt from; None if unknown.
    """

    name: str
    tails: Mapping[Pair, Sequence[str]]
    decoding: str = "as-given"
    log_probs: Mapping[Pair, Mapping[str, float]] | None = None
    training_events: frozenset[str] | None = None


def read_predictions(source: Source, gold: Gold) -> Predictions:
    """Read the answers to the gold pairs from a file, passing over any others.

    It may be the output of `ifthen infer`, of COMET or of kogito, or any table of triples with
    each pair's best tail first.
    """
    matcher = _Matcher(gold)
    # For each pair, one list for each time that the file answers it.
    exact: dict[Pair, dict[object, list[str]]] = {}
    loose: dict[Pair, dict[object, list[str]]] = {}
    with open_event_table(source, columns={"row": (), "error": ()}) as table:
        layout = Layout(table, PREDICTIONS)
        for number, record in enumerate(table.checked(), 1):
            row = layout.row(record)
            try:
                for found in () if cell_text(row.get("error")) else layout.take(row):
                    events, relation, tails = _checked(found, row)
                    answer = number if found.is_whole else cell_text(row.get("row"))
                    if pair := matcher.find(events, relation):
                        # Unnumbered rows of a pair make one list, however each is spelt.
                        answers = exact if not answer or pair.event in events else loose
                        answers.setdefault(pair, {}).setdefault(answer, []).extend(tails)
            except InputError as error:
                raise table.problem(record.line, str(error)) from None
    return Predictions(name=table.name, tails=_first_answers(loose | exact, table.name))


class _Matcher:
    """Joins rows to gold pairs exactly, or else whatever their case, spacing and final stop."""

    def __init__(self, gold: Gold) -> None:
        self._pairs = gold.references
        self._loosely = {
            (_loosen(pair.event), _loosen(pair.relation)): pair for pair in gold.references
        }

    def find(self, events: Sequence[str], relation: str) -> Pair | None:
        for event in events:
            if (pair := Pair(event, relation)) in self._pairs:
                return pair
        return self._loosely.get((_loosen(events[-1]), _loosen(relation)))


def _checked(found: Tails, row: Mapping[str, Any]) -> tuple[tuple[str, str], str, list[str]]:
    """The text that `infer` was given may be the gold event, so it comes before its own event."""
    event = checked_text(found.event, "event").strip()
    relation = checked_text(found.relation, "relation").strip()
    if any(isinstance(tail, list | dict) for tail in found.tails):
        raise InputError("The row needs a list of 'generations', or a single tail.")
    tails = [text for text in map(cell_text, found.tails) if text or found.is_whole]
    return (cell_text(row.get("text")), event), relation, tails


def _loosen(text: str) -> str:
    return " ".join(tokenize(unicodedata.normalize("NFKC", text).replace("’", "'").rstrip(" .")))


def _first_answers(
    answers: Mapping[Pair, Mapping[object, list[str]]], name: str
) -> dict[Pair, list[str]]:
    """Keep one list for a pair: ATOMIC's files repeat each event, and so do answers to them."""
    first = {pair: next(iter(lists.values())) for pair, lists in answers.items()}
    differing = sum(
        any(t != first[pair] for t in lists.values()) for pair, lists in answers.items()
    )
    if differing:
        logger.warning(
            "%s answers %s pairs more than once, in different ways. The first answer is scored.",
            name,
            f"{differing:,}",
        )
    return first
