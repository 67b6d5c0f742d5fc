"""Put a variable in place of a mention, and make its verbs agree."""

from collections.abc import Iterator
from typing import NamedTuple

from ifthen.text.discourse.clauses import joins_nouns
from ifthen.text.people.characters import Mention
from ifthen.text.words import HER, HIM, PRONOUNS, THEM, Tokens, agree

_CONTRACTED = {"'m": "is", "'re": "is", "'ve": "has", "'ll": "will"}
_REACH = 12  # tokens


class Edit(NamedTuple):
    """Words to put in place of characters `start` to `stop`."""

    start: int
    stop: int
    words: str


def substitute(tokens: Tokens, mention: Mention, variable: str) -> Iterator[Edit]:
    is_plural = " and " in variable
    last, start = tokens[mention.end - 1], tokens[mention.first].start
    if mention.case == "reflexive":
        yield Edit(start, last.stop, "themselves")
    elif mention.case in ("possessive", "independent") or last.clitic == "'":
        yield Edit(start, last.stop, f"{variable}'s")
    elif verb := _contracted_verb(tokens, mention):
        yield Edit(start, last.stop, f"{variable} {agree(verb, THEM) if is_plural else verb}")
    else:
        yield Edit(start, last.stop, variable + last.clitic)
        if not (is_plural or last.clitic):
            yield from _agreement(tokens, mention)


def _contracted_verb(tokens: Tokens, mention: Mention) -> str | None:
    clitic, following = tokens[mention.end - 1].clitic, tokens.verb_at(mention.end)
    if clitic == "'d":
        is_had = following.form == "past" or following.word in ("been", "better", "had")
        return "had" if is_had else "would"
    if clitic == "'s" and mention.kind == "pronoun":
        after = tokens[tokens.after_adverbs(mention.end) + 1]
        has_object = after.is_a("article") or after.is_possessive
        done = following.form == "past" and (has_object or not following.adjective)
        return "has" if done or following.word in ("been", "got", "had") else "is"
    return _CONTRACTED.get(clitic)


def _agreement(tokens: Tokens, mention: Mention) -> Iterator[Edit]:
    """Turn "I like" into "PersonX likes", and "do you" into "does PersonX"."""
    before = tokens[mention.first - 1]
    if mention.kind == "pronoun":
        differs = mention.case == "subject" and mention.pronouns not in (HIM, HER)
    else:
        is_object = before.verb or before.is_a("preposition")
        is_reported = before.does("reporting") or before.is_a("subordinator")
        differs = mention.pronouns == THEM and (is_reported or not is_object)
    if not differs or mention.ends_list:
        return
    earlier = tokens[mention.first - 2]
    asks = before.is_a("auxiliary") and before.word != "is"
    asks &= mention.kind == "pronoun" or not earlier.is_open_class
    asks &= earlier.word not in PRONOUNS and not tokens[mention.end].is_a("copula")
    for index in [mention.first - 1] if asks else _verbs_of(tokens, mention.end):
        token = tokens[index]
        head, space, rest = token.word.partition(" ")
        if (agreed := agree(head, HIM)) != head:
            agreed = agreed.capitalize() if token.text[0].isupper() and asks else agreed
            yield Edit(token.start, token.end, agreed + space + rest)


def _verbs_of(tokens: Tokens, subject_end: int) -> list[int]:
    """Return the subject's verb, and any that "and" or a comma joins to it."""
    first = tokens.after_adverbs(subject_end)
    if tokens[first].word in ("last", "better", "best", "long") and tokens[first + 1].verb:
        return []  # "we last talked", "I better go"
    verbs = [first]
    for index in range(first + 1, first + _REACH * (tokens[first].form == "base")):
        word, after = tokens[index].word, tokens[index + 1]
        is_new = word in ("to", "can", "will", "i", "we", "they") and after.form == "base"
        if is_new or not (tokens[index].is_word or word == ","):
            break
        is_joint = word in ("and", "then") and not joins_nouns(tokens, index)
        is_verb = after.is_usually_verb or not after.noun
        if is_verb and (is_joint or (word == "," and index - 1 in verbs)):
            verbs.append(index + 1)
    return verbs
