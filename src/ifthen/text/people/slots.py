"""How strongly the words around a possible name expect a person.

Weights add to those in `names`. A verb that needs a person gives 2, which outweighs a word being
a place ("Paris thanked me"); a place preposition gives -2.5, which only a known name outweighs.
"""

from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import is_given_name, is_thing_name
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS
from ifthen.text.words.tokens import Tokens

_RULED_OUT = -4.5
_PLACE = -2.5
_THING = -1.5
_POSSIBLE = 0.5
_LIKELY = 1.25
PERSON = 2.0


def slot_weight(tokens: Tokens, first: int, end: int) -> float:
    """Weigh the neighbours of tokens `first` to `end`: above zero they expect a person."""
    if _has_determiner(tokens, first):
        return _RULED_OUT
    if is_a(tokens[first - 1].word, "preposition"):
        return _after_preposition(tokens, first, end) + _before(tokens, first, end)
    return _after_word(tokens, first, end) + _before(tokens, first, end)


def is_used_as_verb(tokens: Tokens, index: int) -> bool:
    """Tell "to sue", "i hope" and "Mark the date" from Sue, Hope and Mark."""
    token, following = tokens[index], tokens[index + 1]
    if not token.entry.verb or token.clitic:
        return False
    if tokens.opens(index):
        has_object = following.word in ("a", "an", "the", "me", "it", "them", "this", "that")
        return has_object or following.is_possessive
    if tokens.is_capital(index):
        return False
    before = tokens[index - 1 - is_a(tokens[index - 1].word, "adverb")]
    if before.word == "to":
        return not is_a(tokens[index - 2].entry.verb, "addressing", "giving")
    is_subject = before.word in ("i", "we", "he", "she", "they", "you") or (
        is_given_name(before.word) and not before.entry.verb
    )
    is_modal = is_a(before.word, "auxiliary") and not is_a(before.word, "copula")
    return is_subject or (is_modal and not tokens.opens(index - 1))


def _after_preposition(tokens: Tokens, first: int, end: int) -> float:
    preposition = tokens[first - 1].word
    if tokens[end - 1].is_possessive and tokens[end].is_open_class:
        return _POSSIBLE
    if is_a(tokens[first].word, "time") and preposition in ("in", "since", "until", "by", "of"):
        return _PLACE
    if is_a(preposition, "place-preposition"):
        return _POSSIBLE if _is_aimed(tokens, first - 1) else _PLACE
    if _travels(tokens, first - 1):
        return _THING
    if is_a(tokens[first - 2].entry.verb, "addressing") and preposition in ("to", "with"):
        return PERSON
    return _LIKELY if preposition == "with" else _POSSIBLE * (preposition not in ("of", "as"))


def _after_word(tokens: Tokens, first: int, end: int) -> float:
    before, following = tokens[first - 1], tokens[end]
    verb = before.entry.verb
    if before.word in ("and", "or", "&"):
        partner = tokens[first - 2]
        if is_thing_name(partner.word) and not tokens.has_verb_at(end):
            return _THING
        return _LIKELY if is_given_name(partner.word) or partner.word in PRONOUNS else _POSSIBLE
    if before.word in ("last", "next", "this", "early") and is_a(tokens[first].word, "time"):
        return _PLACE
    is_owned = tokens[first - 2].is_possessive and (
        is_role(before.word) or before.word in word_list("people", "animal")
    )
    if is_a(verb, "personal-object") or (
        (is_owned or before.word == "named") and tokens.is_capital(first)
    ):
        return PERSON
    has_object = is_a(following.word, "determiner") or following.is_possessive
    if verb and has_object and not is_a(tokens[end + 1].word, "time"):
        return _LIKELY  # the first of two objects
    if is_a(verb, "impersonal-object") and not tokens[end - 1].is_possessive:
        is_gift = following.is_open_class and not (
            following.entry.adverb or is_a(following.word, "time")
        )
        return _POSSIBLE if is_gift and is_a(verb, "giving") else _THING
    is_set_off = (before.text == "," or is_a(before.word, "salutation")) and not following.is_word
    is_named = is_set_off or is_a(before.word, "copula") or before.word == "than"
    return _POSSIBLE if verb or is_named else 0.0


def _before(tokens: Tokens, first: int, end: int) -> float:
    """Weigh what follows: a possessive, a verb, a second person, or a noun that is modified."""
    before, following = tokens[first - 1], tokens[end]
    if tokens[end - 1].clitic:
        return _LIKELY
    if following.word in ("and", "&"):
        partner = tokens[end + 1].word
        return _LIKELY if is_given_name(partner) or partner in PRONOUNS else _POSSIBLE
    if is_a(before.word, "preposition") and not is_a(before.word, "subordinator"):
        return 0.0  # In "tickets to Coachella sold out", the verb is not Coachella's.
    is_compound = (
        following.entry.plural and before.entry.verb and not is_a(before.entry.verb, "reporting")
    )
    if tokens.has_verb_at(end) and not is_compound:
        return _as_subject(tokens, tokens.after_adverbs(end))
    if is_a(before.word, "auxiliary") and following.entry.form in ("base", "ing"):
        return _LIKELY  # is hope coming
    if before.entry.verb or is_a(before.word, "auxiliary"):
        is_gift = is_a(before.entry.verb, "giving")
        return _THING if following.entry.plural and not is_gift else 0.0
    modifies = following.entry.noun and not is_a(following.word, "time")
    return _THING / 2 if modifies or following.text[:1].isdigit() else 0.0


def _as_subject(tokens: Tokens, index: int) -> float:
    verb = tokens[index]
    if is_a(verb.word, "auxiliary"):
        main = tokens[tokens.after_adverbs(index + 1)]
        passive = is_a(verb.word, "copula") and main.entry.form == "past"
        needs = "personal-object" if passive else "personal-subject"
        if is_a(main.entry.verb, needs) or is_a(main.word, "feeling"):
            return PERSON
        return _POSSIBLE if is_a(verb.word, "copula") and main.entry.form != "ing" else _LIKELY
    if is_a(verb.entry.verb, "personal-subject"):
        return PERSON
    # A form in -s may be a plural noun: "Rose petals".
    return _POSSIBLE if verb.entry.plural else _LIKELY


def _has_determiner(tokens: Tokens, first: int) -> bool:
    """Tell whether this is "a Toyota" or "my new Kindle": names take no determiner."""
    for index in range(first - 1, first - 4, -1):
        token = tokens[index]
        if token.word == "her":
            return not (is_given_name(tokens[first].word) and tokens.is_capital(first))
        if token.is_possessive or token.word in ("a", "an", "the", "some", "another", "every"):
            # "the present Ana bought"
            return not (index < first - 1 and token.entry.noun and tokens.has_verb_at(first + 1))
        if not token.entry.adjective or token.entry.form in ("past", "s") or is_role(token.word):
            return False
    return False


def _is_aimed(tokens: Tokens, preposition: int) -> bool:
    """Tell "yelled at" and "threw a ball at" from "stayed at"."""
    near = tokens[preposition - 1]
    if is_a(near.word, "aimed", "feeling") or is_a(near.entry.verb, "aimed"):
        return tokens[preposition].word != "in" or is_a(near.entry.verb, "aimed-in")
    far = (tokens[index].entry.verb for index in range(preposition - 4, preposition))
    return tokens[preposition].word != "in" and any(is_a(verb, "aimed-with") for verb in far)


def _travels(tokens: Tokens, preposition: int) -> bool:
    """Tell "flew to" and "left for" from "wrote to" and "cooked for"."""
    if tokens[preposition].word == "for":
        return is_a(tokens[preposition - 1].entry.verb, "departure")
    if tokens[preposition].word not in ("to", "from"):
        return False
    for index in range(preposition - 1, preposition - 5, -1):
        token = tokens[index]
        if is_a(token.entry.noun, "travel") or is_a(token.entry.verb, "travel"):
            return True
        if token.entry.form == "past":
            break
    return False
