"""Find people who are described and not named: "the old man", "my boss", "Mum"."""

from functools import lru_cache

from ifthen.text.words import HER, HIM, THEM, Pronouns, Token, Tokens, is_a, is_mostly
from ifthen.text.words.lexicon import in_dictionary, singulars

_LONGEST = 5


@lru_cache(maxsize=8192)
def is_role(word: str) -> bool:
    """Tell whether a lower-case noun, singular or plural, usually means a person."""
    return is_plural_role(word) or _is_singular_role(word)


@lru_cache(maxsize=8192)
def is_plural_role(word: str) -> bool:
    singular = [f"{word[:-3]}man"] if word.endswith("men") else singulars(word)
    may_be = not (is_a(word, "not-role") or _is_singular_role(word))
    return is_a(word, "plural-role") or (may_be and any(map(_is_singular_role, singular)))


def stated_pronouns(word: str) -> Pronouns | None:
    """Return the pronouns that a noun or title states: HER for "Mrs", THEM for "kids"."""
    bare = word.removeprefix("ex-").removesuffix("-in-law")
    gender = HIM if is_a(bare, "masculine") else HER if is_a(bare, "feminine") else None
    return THEM if is_plural_role(word) else gender


def role_end(tokens: Tokens, first: int) -> int:
    """Return the end of the noun phrase that begins at `first` if a person heads it, or `first`."""
    for index in range(first, first + _LONGEST):
        token, before, after = tokens[index], tokens[index - 1], tokens[index + 1]
        if token.text == "," and index > first and before.adjective and after.adjective:
            if after.form == "past":
                break
        elif not (token.is_open_class or token.is_a("in-phrase")) or token.is_a("plain-title"):
            break
        elif is_role(token.word) or _is_person_here(tokens, index):
            if _is_head(tokens, index):
                return index + 1
        elif token.clitic or (index > first and _is_verb_after(before, token)):
            break
    return first


def _is_singular_role(word: str) -> bool:
    if is_a(word, "role", "kin", "masculine", "feminine"):
        return word not in ("miss", "mr", "mrs", "ms", "sir")
    if is_a(word, "not-role") or "-to-" in word:
        return False
    if word.endswith(("keeper", "person", "woman", "worker", "ologist", "-year-old")):
        return True
    last = word.rpartition("-")[2]
    return in_dictionary(word, "role") if last == word else _is_singular_role(last)


def _is_person_here(tokens: Tokens, index: int) -> bool:
    """Tell whether a group, or a noun such as "fan" or "server", is doing what only people do."""
    noun, verb = tokens[index].noun, tokens.verb_at(index + 1)
    if not is_a(noun, "group", "role-if-acting") or "-" in tokens[index].word:
        pair = f"{tokens[index - 1].word}-{noun or tokens[index].word}"  # the mail carrier
        return is_a(pair, "compound-person")
    if _is_object(tokens, index):
        return _governor(tokens, index).does("personal-object")
    return verb.does("personal-subject") or (is_a(noun, "group") and verb.is_finite_verb)


def _is_head(tokens: Tokens, index: int) -> bool:
    """Tell "the baby sleeps" from "the baby monitor broke" and "the student loans are due"."""
    token, after, governor = tokens[index], tokens[index + 1], _governor(tokens, index)
    pairs = (tokens[index - 1].word, token.noun), (token.word, after.noun or after.word)
    if any(is_a("-".join(pair), "compound-thing") for pair in pairs):
        return False  # a vacuum cleaner, the police station
    if token.clitic or not after.is_open_class or after.is_a("after-noun"):
        return True
    verb_follows = tokens[index + 2].is_a("auxiliary") or tokens[index + 2].form == "past"
    is_recipient = governor.does("giving") and (governor.does("personal-object") or not token.verb)
    if is_role(after.word):  # "the police officer" goes on, but "the teacher coaches" does not
        return after.form == "s" and not (verb_follows or token.adjective)
    if token.plural and after.noun and not (after.verb or after.adjective or after.adverb):
        return after.is_a("time") or is_recipient  # the dentists office
    if not after.noun or after.form == "past" or is_plural_role(token.word):
        is_modifier = token.adjective and after.adjective  # a patient young man
        return not is_modifier or bool(after.verb or after.adverb)
    if after.form == "s" or after.is_a("plain-past"):
        return not verb_follows and (is_recipient or not _is_object(tokens, index))
    if after.form == "ing" or after.is_a("time"):
        return True
    takes_verb = governor.is_a("auxiliary") or governor.does("with-bare-verb")  # let the boy go
    acts = takes_verb and is_mostly(after.word, "verb", "modifier")
    return not verb_follows and (after.adverb or is_recipient or acts)


def _governor(tokens: Tokens, head: int) -> Token:
    """Return the word before the noun phrase that `head` is in."""
    for index in range(head - 1, head - _LONGEST, -1):
        is_owner_role = tokens[index].clitic and tokens[index].text.islower()
        if not is_owner_role and (tokens[index].is_possessive or tokens[index].is_a("determiner")):
            return tokens[index - 1]
    return tokens[head - 1]


def _is_object(tokens: Tokens, head: int) -> bool:
    governor = _governor(tokens, head)
    is_reported = governor.does("reporting") and tokens.has_verb_at(head + 1)
    governs = governor.verb or governor.is_a("preposition")
    return bool(governs) and not (is_reported or governor.is_a("subordinator"))


def _is_verb_after(before: Token, token: Token) -> bool:
    """Tell whether a word is the verb after a noun, as in "the storm scared children"."""
    is_noun = before.noun and not (before.adjective and is_mostly(before.word, "modifier"))
    is_verb = token.is_finite_verb or token.form == "ing" or before.plural
    return is_verb and bool(is_noun or not before.known)
