"""Each choice of a question as the triples that would be true if it were the answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ifthen.datasets.questions import Question
from ifthen.errors import InputError
from ifthen.knowledge import QUESTIONS, Triple, default_relations
from ifthen.models.protocol import Model
from ifthen.reasoning.causality import EARLIER, LATER, Reading, as_sentence, cause_and_effect
from ifthen.reasoning.checks import MAX_CHOICES, check_row, check_text
from ifthen.reasoning.choose.questions import Asked, party_in, understand
from ifthen.reasoning.phrasing.predicates import crowd_phrasing
from ifthen.text.discourse.questions import CAUSE, EFFECT
from ifthen.text.discourse.sentences import split_sentences
from ifthen.text.people import Binding, bind, bind_together
from ifthen.text.people.variables import rename
from ifthen.text.tails.rendering import to_template
from ifthen.text.words.tokens import Tokens

_FOR_OTHERS = {"xEffect": "oEffect", "xReact": "oReact", "xWant": "oWant"}
_RELATIONS_OF = {CAUSE: ("xIntent", "xNeed"), EFFECT: ("xEffect", "xReact", "xWant")}
_IN_TIME = {CAUSE: EARLIER, EFFECT: LATER}
_LONGEST_TEXT = 200  # characters


class Posed(NamedTuple):
    """A question's context, what it asks, and whether its choices are whole events."""

    binding: Binding
    asked: Asked
    are_events: bool

    @property
    def person(self) -> str | None:
        """The words for whoever is asked about, if the context has them."""
        variable, cast = self.asked.person or "", self.binding.cast
        return self.binding.people.get(variable) or (
            cast[variable].called if variable in cast else None
        )


def choice_triples(
    question: Question, relations: Sequence[str] = tuple(QUESTIONS)
) -> list[Reading]:
    """Return, for each choice, what a critic is asked. It is trained on the same triples.

    That is one triple, unless the choices are phrases and no one relation fits the question.
    """
    return _viewed(pose(question, relations), question.choices, relations)


def pose(question: Question, relations: Sequence[str], *, follows_views: bool = True) -> Posed:
    check_question(question)
    party = party_in(question.question, question.context) if follows_views else None
    earlier, text = _split(question.context) if follows_views else ("", question.context)
    binding = bind(text, about=party, context=earlier)
    asked = understand(question.question, binding, relations)
    asked = asked._replace(person="PersonX") if party else asked
    if asked.kind == "xIntent" and asked.person == "PersonX":
        are_sentences = all(map(_is_sentence, question.choices))
        asked = Asked(CAUSE) if are_sentences else asked
    are_events = asked.kind in (CAUSE, EFFECT) and any(map(_is_sentence, question.choices))
    return Posed(binding, asked, are_events)


def claims_of(posed: Posed, choices: Sequence[str], model: Model) -> list[list[Reading]]:
    """Return the readings of each choice, in the form that suits the model."""
    binding, asked, are_events = posed
    known = model.manifest.relations
    if are_events:
        offers = [bind_together(binding, choice) for choice in choices]
        pairs = [(o, binding) if asked.kind == CAUSE else (binding, o) for o in offers]
        return [cause_and_effect(*pair, model) for pair in pairs]
    if model.manifest.reads_context:
        return [[reading] for reading in _viewed(posed, choices, known)]
    return [_prompted(posed, choice, known) for choice in choices]


def _split(passage: str) -> tuple[str, str]:
    """Keep a passage's last sentences as the text, and make a context of what comes before."""
    if len(passage) <= _LONGEST_TEXT:
        return "", passage
    tokens = Tokens(passage)
    told = (sentence for sentence in split_sentences(tokens) if not sentence.quotation)
    starts = sorted(tokens[one.words.start].start for one in told if not one.is_tag) or [0]
    start = next((at for at in starts if len(passage) - at <= _LONGEST_TEXT), starts[-1])
    return passage[:start], passage[start:]


def _viewed(posed: Posed, choices: Sequence[str], known: Sequence[str]) -> list[Reading]:
    """Ask a model that follows views, with whoever the question is about as PersonX."""
    binding, (kind, person), are_events = posed
    if are_events or kind in _IN_TIME.values():
        relation = _IN_TIME.get(kind or "", kind or "")
        tails = (as_sentence(bind_together(binding, choice), binding) for choice in choices)
        return [[Triple(binding.reading, relation, tail)] for tail in tails]
    names = _relations_for(kind, known)
    if person is None:
        names = [_FOR_OTHERS[name] for name in names if name in _FOR_OTHERS] or names
    elif person != "PersonX" and posed.person:
        binding = bind(binding.text, about=posed.person, context=binding.context)
    return [_phrased(binding.reading, to_template(choice, binding), names) for choice in choices]


def _prompted(posed: Posed, choice: str, known: Sequence[str]) -> list[Reading]:
    """Ask a model that reads one sentence from its subject's view, and knows only short tails."""
    binding, asked, _ = posed
    # A role that the model reads as words must be words in the tail too.
    read = {v: who for v, who in binding.cast.items() if v in binding.prompt or v == asked.person}
    template = to_template(choice, replace(binding, cast=read))
    names = _relations_for(asked.kind, known)
    if asked.person == "PersonX":
        return [_phrased(binding.prompt, template, names)]
    # Someone else is PersonY for the relations about others, and must be PersonX for the rest.
    for_others = [_FOR_OTHERS[name] for name in names if name in _FOR_OTHERS]
    target = "PersonY" if for_others else "PersonX"
    if asked.person is None or (asked.person == target and asked.person not in binding.prompt):
        return [_phrased(binding.prompt, template, for_others or names)]
    swap = {asked.person: target, target: asked.person}
    event = binding.prompt if asked.person in binding.prompt else binding.event
    return [_phrased(rename(event, swap), rename(template, swap), for_others or names)]


def check_question(question: Question) -> None:
    check_row(question, Question)
    check_text(question.context, "context")
    check_text(question.question, "question")
    choices = question.choices
    if isinstance(choices, str) or not 2 <= len(choices) <= MAX_CHOICES:
        count = 1 if isinstance(choices, str) else len(choices)
        raise InputError(f"A question needs from 2 to {MAX_CHOICES} choices, not {count}.")
    for number, choice in enumerate(choices):
        check_text(choice, f"choice at position {number}")
    if question.label is not None and question.label not in range(len(choices)):
        raise InputError(f"The label must be from 0 to {len(choices) - 1}, not {question.label!r}.")


def _is_sentence(choice: str) -> bool:
    """Tell "He was hungry" and "It rained" from "to eat" and "was hungry"."""
    sentence = Tokens(choice)
    first = sentence[0]
    if first.word == "to" or (first.verb and not first.noun) or len(sentence) < 2:
        return False
    if choice[0].isupper() and choice.endswith("."):
        return True
    return not first.verb and any(token.is_finite_verb for token in sentence.all[1:5])


def _relations_for(kind: str | None, known: Sequence[str]) -> Sequence[str]:
    return _RELATIONS_OF.get(kind, (kind,)) if kind else default_relations(known)


def _phrased(event: str, tail: str, relations: Sequence[str]) -> Reading:
    return [Triple(event, name, crowd_phrasing(tail, name)) for name in relations]
