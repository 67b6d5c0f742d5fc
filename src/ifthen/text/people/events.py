"""Write a sentence out again with variables in place of its people."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from ifthen.text.people.coreference import Chain
from ifthen.text.people.mentions import Mention
from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import is_a, is_given_name, is_mostly
from ifthen.text.words.pronouns import HER, HIM, THEM, agree
from ifthen.text.words.tokens import Sentence

_CONTRACTED = {"'m": "is", "'re": "is", "'ve": "has", "'ll": "will"}
_STRAY_COMMA = re.compile(r" ?,(?= ?(?:[,.!?]|$))")
_SHORTEST_DATE = 4  # words. Training has shorter ones, and "at midnight" may matter.


class _Edit(NamedTuple):
    start: int
    stop: int
    words: str


def write_event(sentence: Sentence, chains: Mapping[str, Chain]) -> str:
    """Replace the people, and make their verbs agree with a variable."""
    edits = [
        edit
        for variable, chain in chains.items()
        for mention in chain.mentions
        for edit in _replace(sentence, mention, variable)
    ]
    return _apply(sentence.text, edits)


def write_prompt(sentence: Sentence, chains: Mapping[str, Chain]) -> str:
    """Write the event for a model to read: roles stay as words, and chat becomes plain English."""
    edits = list(_opening_date(sentence))
    heads = {variable: chain.head for variable, chain in chains.items()}
    for variable, chain in chains.items():
        for mention in chain.mentions:
            if mention.kind != "role" or variable == "PersonX":
                edits += _replace(sentence, mention, variable)
            elif mention.owner and (owner := _variable_of(mention.owner, chains, heads)):
                edits += _replace(sentence, mention.owner, owner)
            elif mention.owner and mention.owner.kind == "name":  # or the name would sway answers
                edits += _replace(sentence, mention.owner, "someone")
    for token in sentence.tokens:
        standard = token.word + token.clitic
        if token.text[-1] != "." and standard != sentence.text[token.start : token.stop].lower():
            edits.append(_Edit(token.start, token.stop, standard))
    edits += [_Edit(token.start, token.stop, " ") for token in sentence.noise]
    prompt = _apply(sentence.text, edits)
    if sentence.noise:
        prompt = _STRAY_COMMA.sub("", prompt).lstrip(",.!? ").rstrip(". ")
    return prompt or " ".join(sentence.text.split())


def _opening_date(sentence: Sentence) -> Iterator[_Edit]:
    """Leave out a long opening that only says when, since a model would take it for the event."""
    opening = list(takewhile(lambda token: token.text != ",", sentence.tokens))
    if not _SHORTEST_DATE <= len(opening) < len(sentence) - 1:
        return
    words = [token.entry.noun or token.word for token in opening]
    others = [word for word in words if not is_a(word, "time")]
    if others != words and all(is_a(w, "dating", "preposition", "determiner") for w in others):
        yield _Edit(0, sentence[len(opening)].stop, "")


def _variable_of(
    owner: Mention, chains: Mapping[str, Chain], heads: Mapping[str, Mention]
) -> str | None:
    """Return the variable for the "her" of "her boss", if she is bound."""
    for variable, chain in chains.items():
        if owner.kind == "pronoun":
            unstated = owner.pronouns == THEM and chain.pronouns is None and variable == "PersonX"
            same = unstated or owner.pronouns == (chain.pronouns or chain.guessed)
        else:
            same = owner.label == heads[variable].label
        if same and heads[variable].owner != owner:
            return variable
    return None


def _replace(sentence: Sentence, mention: Mention, variable: str) -> Iterator[_Edit]:
    last = sentence[mention.end - 1]
    if mention.case == "reflexive":
        words = "themselves"
    elif mention.case in ("possessive", "independent") or last.clitic == "'":
        words = f"{variable}'s"
    elif verb := _contracted_verb(sentence, mention):
        words = f"{variable} {verb}"
    else:
        words = variable + last.clitic
        yield from _agreement(sentence, mention)
    yield _Edit(sentence[mention.first].start, last.stop, words)


def _contracted_verb(sentence: Sentence, mention: Mention) -> str | None:
    clitic = sentence[mention.end - 1].clitic
    following = sentence[sentence.after_adverbs(mention.end)]
    if clitic == "'d":
        return "had" if following.entry.form == "past" or following.word == "been" else "would"
    if clitic == "'s" and mention.kind == "pronoun":
        done = following.entry.form == "past" and not following.entry.adjective
        return "has" if done or following.word in ("been", "got") else "is"
    return _CONTRACTED.get(clitic)


def _agreement(sentence: Sentence, mention: Mention) -> Iterator[_Edit]:
    """Turn "I like" into "PersonX likes", and "do you" into "does PersonX"."""
    before = sentence[mention.first - 1]
    if mention.kind == "role":
        is_object = before.entry.verb or is_a(before.word, "preposition")
        differs = mention.pronouns == THEM and not (is_object or sentence[mention.end - 1].clitic)
    else:
        differs = mention.case == "subject" and mention.pronouns not in (HIM, HER)
    if not differs or _is_second_subject(sentence, mention):
        return
    asks = is_a(before.word, "auxiliary") and not sentence[mention.first - 2].is_open_class
    verbs = [mention.first - 1] if asks else _verbs_of(sentence, mention.end)
    for index in verbs:
        token = sentence[index]
        head, space, rest = token.word.partition(" ")
        if (agreed := agree(head, HIM)) != head:
            agreed = agreed.capitalize() if token.text.istitle() else agreed
            yield _Edit(token.start, token.end, agreed + space + rest)


def _is_second_subject(sentence: Sentence, mention: Mention) -> bool:
    """Tell "my wife and I like it" from "I called my wife and I like her"."""
    if sentence[mention.first - 1].word != "and":
        return False
    partner = mention.first - 2
    word = sentence[partner].word
    is_person = is_role(word) or is_given_name(word) or not sentence[partner].entry.known
    earlier = (sentence[index] for index in range(partner - 3, partner))
    return is_person and not any(
        token.is_finite_verb and not is_a(token.entry.verb, "reporting") for token in earlier
    )


def _verbs_of(sentence: Sentence, subject_end: int) -> list[int]:
    """Return the subject's verb, and any that "and" or a comma joins to it."""
    first = sentence.after_adverbs(subject_end)
    verbs = [first]
    if sentence[first].entry.form == "base":
        for index in range(first + 1, first + 12):
            word = sentence[index].word
            if word == "to" and sentence[index + 1].entry.form == "base":
                break
            if not (sentence[index].is_word or word == ","):
                break
            following = sentence[index + 1]
            usually_verb = not following.entry.noun or is_mostly(following.word, "verb")
            is_listed = word == "," and index - 1 in verbs
            if (word in ("and", "then") or is_listed) and usually_verb:
                verbs.append(index + 1)
    return verbs


def _apply(text: str, edits: list[_Edit]) -> str:
    """Make the edits, the earlier in the list winning where they overlap."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start >= position:
            pieces += [text[position : edit.start], edit.words]
            position = edit.stop
    written = " ".join("".join([*pieces, text[position:]]).split())
    return written.rstrip(". ") or written
