"""Dictionary idioms as events: "pull someone's leg" is "PersonX pulls PersonY's leg"."""

import re
from collections.abc import Sequence

from ifthen.mining.participants import in_frames
from ifthen.mining.phrase import BLANK, REFLEXIVE, SUBJECT, Mention, Wordings, fixed, wordings
from ifthen.text.words.lexicon import is_given_name, is_mostly, look_up
from ifthen.text.words.lists import is_a
from ifthen.text.words.pronouns import PRONOUNS
from ifthen.text.words.tokens import straighten
from ifthen.text.words.verbs import third_person

_PLACEHOLDERS: dict[str, str | Mention] = {
    **dict.fromkeys(["one's", "your"], Mention(SUBJECT, possessive=True)),
    **dict.fromkeys(["oneself", "yourself"], REFLEXIVE),
    **dict.fromkeys(["someone's", "somebody's"], Mention("someone", possessive=True)),
    **dict.fromkeys(["someone", "somebody"], Mention("someone")),
    "something": BLANK,
}
_OPENS_OBJECT = {*_PLACEHOLDERS, "a", "an", "the", "it"}
_ENTRY = re.compile(r"[^.!?]{1,80}")


def looks_like_idioms(lines: Sequence[str]) -> bool:
    """Tell a list of entries from sentences, which have a full stop, a subject or a past."""
    return sum(map(_is_entry, lines)) > 0.6 * len(lines)


def _is_entry(line: str) -> bool:
    if not _ENTRY.fullmatch(line):
        return False
    words = line.lower().split()
    if _opens_with_verb(words) and not is_given_name(words[0]):
        return True
    has_tense = any(look_up(word).form in ("past", "s") for word in words[:3])
    return line[0].islower() and look_up(words[0]).known and not has_tense


def idiom_wordings(idiom: str) -> Wordings | None:
    """Write an idiom as an event, or give None for one that is not a verb phrase."""
    words = straighten(idiom).split()
    words[:1] = [word.lower() for word in words[:1]]
    if words[:1] == ["to"]:
        del words[0]
    negation = words.pop(0) if words[:1] in (["not"], ["never"]) else None
    if not _opens_with_verb(words) or _is_sentence(words):
        return None
    verb, *rest = words
    if negation == "not":
        opening = ["is", "not"] if verb == "be" else ["does", "not", verb]
    else:
        opening = [*filter(None, [negation]), third_person(verb)]
    if "one's" in rest:  # "have one's wits about one"
        rest = ["oneself" if word == "one" else word for word in rest]
    if _lacks_object(verb, rest[0]):
        rest.insert(0, BLANK)
    elif is_a(rest[-1], "preposition") and not _ends_in_particle(rest):
        rest.append(BLANK)
    found = wordings([fixed(*opening, *(_PLACEHOLDERS.get(word, word) for word in rest))])
    return found if found[0] else None


def _opens_with_verb(words: Sequence[str]) -> bool:
    """Tell "balance the books" from "room for doubt", with no sentence to go by."""
    if len(words) < 2 or words[1] in ("of", "and", "or"):
        return False
    first, second = words[:2]
    entry = look_up(first)
    if first in ("be", "do", "have"):
        return second not in PRONOUNS or second in _OPENS_OBJECT
    if entry.form != "base":
        return False
    is_usually_verb = is_mostly(first, "verb") or not (entry.noun or entry.adjective)
    if second in ("up", "down", "out", "off", "away"):
        return is_usually_verb or not entry.adjective
    if second in _OPENS_OBJECT:
        return is_usually_verb or not entry.adjective or second != "a"
    return is_usually_verb and (look_up(second).function or not _is_compound(first, words))


def _is_compound(first: str, words: Sequence[str]) -> bool:
    """Tell "hit list" from "lose face": only the commonest verbs take a bare noun."""
    is_common = in_frames(first, "transitive") or is_a(first, "personal-subject")
    return len(words) == 2 and bool(look_up(first).noun) and not is_common


def _is_sentence(words: Sequence[str]) -> bool:
    """Tell a saying or an exclamation, which has its own people: "give me a break"."""
    is_addressed = any(w.lower() in PRONOUNS and w not in _PLACEHOLDERS for w in words)
    return is_addressed or is_a(words[1], "auxiliary") or any(w[-1] in ",!?" for w in words)


def _lacks_object(verb: str, following: str) -> bool:
    """Tell whether this is "put to work" or "keep at bay", from which the object was left out."""
    is_before_place = following in ("to", "at", "into", "with", "from")
    return is_before_place and verb in ("bring", "hold", "keep", "put", "send", "set", "take")


def _ends_in_particle(rest: Sequence[str]) -> bool:
    """Tell "scream one's head off" from "put the kibosh on", which lacks its object."""
    if rest[-1] in ("on", "in", "over", "about", "by", "through", "under"):
        return len(rest) == 1 or rest[-2] in _OPENS_OBJECT
    return in_frames(rest[-1], "particle", "direction")
