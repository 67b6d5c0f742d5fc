"""Read a pronoun's case from its neighbours, where its spelling leaves it open."""

from ifthen.text.people.roles import is_role
from ifthen.text.words import PRONOUNS, Case, Tokens, is_mostly


def case_at(tokens: Tokens, index: int) -> Case:
    word = tokens[index].word
    if word == "her" and _her_owns(tokens, index):
        return "possessive"
    if word == "his" and not tokens[index + 1].is_word:
        return "independent"
    return "object" if word == "you" and not _you_acts(tokens, index) else PRONOUNS[word][1]


def _her_owns(tokens: Tokens, index: int) -> bool:
    """Tell "lost her keys" from "helped her move" and "called her yesterday"."""
    verb, after, later = tokens[index - 1], tokens[index + 1], tokens[index + 2]
    if after.word in ("own", "first", "only", "other") or is_role(after.word):
        return True
    is_time = after.is_a("day") or (after.word in ("last", "next") and later.is_a("time"))
    acts = verb.does("with-bare-verb") and not later.noun
    if is_time or not after.is_open_class or (acts and is_mostly(after.word, "verb", "modifier")):
        return False
    if after.word in ("back", "home"):
        is_moved = verb.does("personal-object", "giving", "travel", "carrying", "escorting")
        return verb.verb == "hurt" or not is_moved
    if verb.does("handing") and after.noun:  # "gave her keys to Sam", but "gave her flowers"
        rest = {tokens[at].word for at in range(index + 2, index + 6)}
        return not rest.isdisjoint(("to", "a", "an", "away", "back", "in", "some"))
    modifies = (after.adjective or after.form in ("past", "ing")) and later.is_open_class
    return bool(after.noun) or not after.known or modifies


def _you_acts(tokens: Tokens, index: int) -> bool:
    before, after = tokens[index - 1], tokens[index + 1]
    # "With this plan you get more".
    follows_noun = tokens[index - 2].is_a("determiner") and after.form == "base"
    if tokens[index].clitic or after.is_a("auxiliary") or follows_noun:
        return True
    if before.does("reporting"):
        return bool(tokens.verb_at(index + 1).verb)
    return before.is_a("subordinator") or not (before.verb or before.is_a("preposition"))
