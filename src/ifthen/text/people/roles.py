"""Find people who are described and not named: "the old man", "my boss", "Mum"."""

from functools import lru_cache

from ifthen.text.words.lexicon import in_dictionary, is_mostly, singulars
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import HER, HIM, THEM, Pronouns
from ifthen.text.words.tokens import Token, Tokens

_LONGEST = 5


@lru_cache(maxsize=8192)
def is_role(word: str) -> bool:
    """Tell whether a lower-case noun, singular or plural, usually means a person."""
    return is_plural_role(word) or _is_singular_role(word)


def is_plural_role(word: str) -> bool:
    if word in word_list("people", "plural-role"):
        return True
    if word in word_list("people", "not-role"):
        return False
    if word.endswith("men"):
        return _is_singular_role(f"{word[:-3]}man")
    return not _is_singular_role(word) and any(map(_is_singular_role, singulars(word)))


def stated_pronouns(word: str) -> Pronouns | None:
    """Return the pronouns that a noun or title states: HER for "Mrs", THEM for "kids"."""
    if is_plural_role(word):
        return THEM
    word = word.removeprefix("ex-").removesuffix("-in-law")
    if word in word_list("people", "masculine"):
        return HIM
    return HER if word in word_list("people", "feminine") else None


def role_end(tokens: Tokens, first: int) -> int:
    """Return the end of the noun phrase whose words begin at `first`, if a person heads it.

    Otherwise return `first`.
    """
    for index in range(first, first + _LONGEST):
        token = tokens[index]
        if token.word in word_list("people", "abbreviation") and index > first:
            break
        if not token.is_open_class and token.word not in (
            "very",
            "really",
            "other",
            "own",
            "only",
            "first",
        ):
            if token.text == "," and index > first and _lists_adjectives(tokens, index):
                continue
            break
        if is_role(token.word) or _acts_as_person(tokens, index):
            if _is_head(tokens, index):
                return index + 1
        elif token.clitic or (index > first and _ends_phrase(tokens, index)):
            break
    return first


def _is_singular_role(word: str) -> bool:
    if word in word_list("people", "role", "kin", "masculine", "feminine"):
        return word not in ("miss", "mr", "mrs", "ms", "sir")
    if word in word_list("people", "not-role") or "-to-" in word:
        return False
    if word.endswith(("keeper", "person", "woman", "worker", "ologist")):
        return True
    if "-" in word:
        return word.endswith("-year-old") or _is_singular_role(word.rpartition("-")[2])
    return in_dictionary(word, "role")


def _acts_as_person(tokens: Tokens, index: int) -> bool:
    """Tell whether a group, or a noun such as "fan" or "server", is doing what only people do."""
    noun = tokens[index].entry.noun * ("-" not in tokens[index].word)
    is_group = noun in word_list("people", "group")
    if not (is_group or noun in word_list("people", "role-if-acting")):
        return False
    if _is_object(tokens, index):
        return is_a(_governor(tokens, index).entry.verb, "personal-object")
    verb = tokens[tokens.after_adverbs(index + 1)]
    return is_a(verb.entry.verb, "personal-subject") or (is_group and verb.is_finite_verb)


def _is_head(tokens: Tokens, index: int) -> bool:
    """Tell "the baby sleeps" from "the baby monitor broke" and "the student loans are due"."""
    token, following = tokens[index], tokens[index + 1]
    entry = following.entry
    if f"{tokens[index - 1].word}-{token.entry.noun}" in word_list("people", "compound-thing"):
        return False  # a vacuum cleaner
    if token.clitic or not following.is_open_class or is_a(following.word, "after-noun"):
        return True
    if is_role(following.word):
        # "the police officer" goes on, but "the teacher coaches" does not
        return following.entry.form == "s" and not _verb_follows(tokens, index + 2)
    if (
        is_plural_role(token.word)
        and token.word[-1] == "s"
        and entry.noun
        and not (entry.verb or entry.adjective or entry.adverb)
    ):
        return is_a(following.word, "time") or _is_recipient(tokens, index)  # the dentists office
    if token.word == "police" and following.word in ("station", "car", "report", "department"):
        return False
    if not entry.noun or entry.form == "past" or is_plural_role(token.word):
        # "a patient young man"
        is_modifier = token.entry.adjective and entry.adjective and not (entry.verb or entry.adverb)
        return not is_modifier
    if entry.form == "s" or is_a(following.word, "plain-past"):
        return not _verb_follows(tokens, index + 2) and (
            not _is_object(tokens, index) or _is_recipient(tokens, index)
        )
    if entry.form == "ing" or is_a(following.word, "time"):
        return True
    usually_no_noun = is_mostly(following.word, "verb", "modifier")
    if _verb_follows(tokens, index + 2):
        return False
    return (
        entry.adverb
        or _is_recipient(tokens, index)
        or (usually_no_noun and _takes_clause(tokens, index))
    )


def _verb_follows(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    return is_a(token.word, "auxiliary") or token.entry.form == "past"


def _governor(tokens: Tokens, head: int) -> Token:
    """Return the word before the noun phrase that `head` is in."""
    for index in range(head - 1, head - _LONGEST, -1):
        if tokens[index].clitic and tokens[index].text.islower():
            return _governor(tokens, index)
        if tokens[index].is_possessive or is_a(tokens[index].word, "determiner"):
            return tokens[index - 1]
    return tokens[head - 1]


def _is_object(tokens: Tokens, head: int) -> bool:
    governor = _governor(tokens, head)
    is_reported = is_a(governor.entry.verb, "reporting") and tokens.has_verb_at(head + 1)
    if is_reported or is_a(governor.word, "subordinator"):
        return False
    return bool(governor.entry.verb) or is_a(governor.word, "preposition")


def _is_recipient(tokens: Tokens, head: int) -> bool:
    """Tell whether this is the waiter of "gave the waiter money"."""
    governor = _governor(tokens, head)
    return is_a(governor.entry.verb, "giving") and (
        is_a(governor.entry.verb, "personal-object") or not tokens[head].entry.verb
    )


def _takes_clause(tokens: Tokens, head: int) -> bool:
    """Tell whether a bare verb may follow, as in "helped the boy climb" and "did the boy win"."""
    governor = _governor(tokens, head)
    return is_a(governor.word, "auxiliary") or is_a(governor.entry.verb, "with-bare-verb")


def _ends_phrase(tokens: Tokens, index: int) -> bool:
    """Tell whether a word is the verb after a noun, as in "the storm scared children"."""
    token, previous = tokens[index], tokens[index - 1]
    modifier = previous.entry.adjective and is_mostly(previous.word, "modifier")
    if (previous.entry.noun and not modifier) or not previous.entry.known:
        return token.is_finite_verb or token.entry.form == "ing" or previous.entry.plural
    return False


def _lists_adjectives(tokens: Tokens, comma: int) -> bool:
    before, after = tokens[comma - 1], tokens[comma + 1]
    return before.entry.adjective and after.entry.adjective and after.entry.form != "past"
