"""Turn a tail into an event of its own: "to thank PersonX" into "PersonY thanks PersonX"."""

import re

from ifthen.knowledge import RELATIONS_BY_NAME, is_about_others
from ifthen.reasoning.phrasing.predicates import Predicate, read_predicate
from ifthen.text.words import is_a, is_mostly, look_up

_OWN_SUBJECT = re.compile(r"(?P<subject>Person[XYZ]|they) (?P<rest>.+)")
# One can want these, but cannot set out to do them.
_STATES = ("be", "have", "feel", "know", "get", "become")
_TRANSITIVE = (*_STATES, "do", "take", "find", "use", "keep", "put", "receive", "gain", "like")
_EITHER_WAY = ("applaud", "bake", "cheer", "cook", "pay", "read", "teach", "wake", "write")


def event_from_tail(template: str, relation: str) -> str | None:
    """Return the event in the present tense, with the variables of the event that led to it.

    A need or a want is taken to be acted on, and an intent stays a wish. A tail that makes no
    sentence, such as a bare noun, gives None.
    """
    subject = "PersonY" if is_about_others(relation) else "PersonX"
    phrase = template.strip(" .")
    if own := _OWN_SUBJECT.fullmatch(phrase):
        if relation == "xIntent":
            return None
        subject, phrase = subject if own["subject"] == "they" else own["subject"], own["rest"]
    known = RELATIONS_BY_NAME[relation]
    if known.will == "voluntary":
        said = _deed(phrase, relation)
    elif known.content == "event":
        said = _effect(phrase)
    else:
        said = _state(phrase, "is" if known.content == "persona" else "feels")
    return said and f"{subject} {said}"


def _deed(phrase: str, relation: str) -> str | None:
    first = phrase.partition(" ")[0]
    predicate = read_predicate(phrase) if first == "to" or _starts_with_verb(phrase) else None
    if predicate is None:
        is_thing = first in ("a", "an", "some") or (look_up(first).plural and first == phrase)
        return f"{'has' if relation == 'xNeed' else 'wants'} {phrase}" if is_thing else None
    if not _is_whole(predicate):
        return None
    wished = predicate.negated or (predicate.verb in _STATES and not _is_action(predicate))
    if relation == "xIntent" or (relation != "xNeed" and wished):
        wants = "doesn't want" if predicate.negated else "wants"
        return f"{wants} to {predicate.verb} {predicate.rest}".strip()
    return predicate.in_present()


def _effect(phrase: str) -> str | None:
    first, _, rest = phrase.partition(" ")
    entry = look_up(first)
    has_object = bool(rest) and not is_a(rest.partition(" ")[0], "preposition")
    is_done_to = entry.form == "past" and not has_object and _is_passive(first, rest)
    if is_done_to or (entry.adjective and not rest and not is_mostly(first, "verb")):
        return f"is {phrase}"
    if first in ("can", "can't", "cannot") and rest:
        return phrase
    predicate = read_predicate(phrase) if _starts_with_verb(phrase) else None
    return predicate.in_present() if predicate and _is_whole(predicate) else None


def _state(phrase: str, verb: str) -> str | None:
    entry = look_up(
        phrase.split()[-1] if phrase.startswith(("very ", "not ")) else phrase.split()[0]
    )
    return f"{verb} {phrase}" if entry.adjective or entry.form == "past" else None


def _is_passive(participle: str, rest: str) -> bool:
    """Tell "arrested" and "kicked out" from "smiled" and "went to jail"."""
    entry = look_up(participle)
    if rest.startswith("by ") or is_a(entry.verb, "personal-object"):
        return True
    return entry.adjective and not is_a(entry.verb, "personal-subject", "travel")


def _starts_with_verb(phrase: str) -> bool:
    """Tell "loses money" from "money", "good grades" and "head hurts"."""
    first, second, *_ = [*phrase.split(), ""]
    entry, following = look_up(first), look_up(second)
    if entry.function:
        return is_a(first, "auxiliary", "adverb") or first in ("be", "to", "thanks")
    if not entry.verb or not entry.noun:
        return bool(entry.verb) and not is_mostly(first, "modifier")
    is_verb = is_mostly(entry.verb, "verb") or is_a(entry.verb, "personal-subject")
    has_own_verb = second in ("is", "are", "gets", "get", "hurts", "goes", "becomes", "increases")
    has_object = second.startswith("Person") or second == "their" or is_a(second, "determiner")
    is_compound = bool(following.noun) and entry.form == "ing"
    return (is_verb or has_object) and not (has_own_verb or is_compound)


def _is_whole(predicate: Predicate) -> bool:
    """Rule out a verb that lacks the object it needs: "thanks", "buys"."""
    verb = predicate.verb
    needs_object = verb in _TRANSITIVE or is_a(verb, "giving", "personal-object")
    return bool(predicate.rest) or not needs_object or verb in _EITHER_WAY


def _is_action(predicate: Predicate) -> bool:
    """Tell "get a drink" and "have dinner" from "get better" and "have more"."""
    following = predicate.rest.partition(" ")[0]
    takes_thing = is_a(following, "determiner") or not look_up(following).adjective
    return predicate.verb in ("get", "have") and takes_thing and " to " not in predicate.rest
