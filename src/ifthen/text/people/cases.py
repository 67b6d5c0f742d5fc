"""Read a pronoun's case from its neighbours, where its spelling leaves it open."""

from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import is_mostly
from ifthen.text.words.lists import is_a
from ifthen.text.words.pronouns import PRONOUNS, Case
from ifthen.text.words.tokens import Tokens

_DAYS = ("today", "tonight", "tomorrow", "yesterday")
_GIVING = ("give", "hand", "lend", "offer", "owe", "send")


def case_at(tokens: Tokens, index: int) -> Case:
    word = tokens[index].word
    if word == "her" and _her_owns(tokens, index):
        return "possessive"
    if word == "his" and not tokens[index + 1].is_word:
        return "independent"
    if word == "you" and not _you_acts(tokens, index):
        return "object"
    return PRONOUNS[word][1]


def _her_owns(tokens: Tokens, index: int) -> bool:
    """Tell "lost her keys" from "helped her move" and "called her yesterday"."""
    following, after = tokens[index + 1], tokens[index + 2]
    entry, verb = following.entry, tokens[index - 1].entry.verb
    if following.word in ("own", "first", "only", "other") or is_role(following.word):
        return True
    if not following.is_open_class or following.word in _DAYS:
        return False
    if following.word in ("last", "next") and is_a(after.word, "time"):
        return False
    if following.word in ("back", "home"):
        return verb == "hurt" or not is_a(verb, "personal-object", "giving", "travel")
    acts = is_a(verb, "with-bare-verb") and not after.entry.noun
    if acts and is_mostly(following.word, "verb", "modifier"):
        return False
    if verb in _GIVING and entry.noun:
        # "gave her dog a bath" and "gave her keys to Sam", but "gave her flowers"
        rest = [tokens[position].word for position in range(index + 2, index + 6)]
        return any(word in rest for word in ("to", "a", "an", "away", "back", "in", "some"))
    if entry.noun or not entry.known:
        return True
    return (entry.adjective or entry.form in ("past", "ing")) and after.is_open_class


def _you_acts(tokens: Tokens, index: int) -> bool:
    before = tokens[index - 1]
    if tokens[index].clitic or is_a(tokens[index + 1].word, "auxiliary"):
        return True
    if is_a(before.entry.verb, "reporting"):
        return bool(tokens[tokens.after_adverbs(index + 1)].entry.verb)
    if is_a(tokens[index - 2].word, "determiner") and tokens[index + 1].entry.form == "base":
        return True  # with this plan you get
    governed = before.entry.verb or is_a(before.word, "preposition")
    return not governed or is_a(before.word, "subordinator")
