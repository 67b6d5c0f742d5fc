"""How strongly the words around a possible name expect a person.

Weights add to those in `names`. A verb that needs a person gives 2, which outweighs a word being
a place ("Paris thanked me"); a place preposition gives -2.5, which only a known name outweighs.
"""

from ifthen.text.people.roles import is_role
from ifthen.text.words import PRONOUNS, Token, Tokens, is_a, is_given_name, is_thing_name

_RULED_OUT, _PLACE, _THING, _POSSIBLE, _LIKELY, PERSON = -4.5, -2.5, -1.5, 0.5, 1.25, 2.0


def slot_weight(tokens: Tokens, first: int, end: int) -> float:
    """Weigh the neighbours of tokens `first` to `end`: above zero they expect a person."""
    if _has_determiner(tokens, first):
        return _RULED_OUT
    left = _after_preposition if tokens[first - 1].is_a("preposition") else _after_word
    return left(tokens, first, end) + _before(tokens, first, end)


def _after_preposition(tokens: Tokens, first: int, end: int) -> float:
    preposition, near = tokens[first - 1].word, tokens[first - 2]
    earlier = [tokens[index] for index in range(first - 2, first - 6, -1)]
    if tokens[end - 1].is_possessive and tokens[end].is_open_class:
        return _POSSIBLE
    if tokens[first].is_a("time") and preposition not in ("to", "with", "for", "at", "from"):
        return _PLACE
    if preposition == "in":
        return _POSSIBLE if near.does("aimed-in") else _PLACE
    if is_a(preposition, "place-preposition"):  # "yelled at", "threw a ball at", "stayed at"
        is_aimed = near.is_a("aimed", "feeling") or near.does("aimed")
        return _POSSIBLE if is_aimed or any(t.does("aimed-with") for t in earlier) else _PLACE
    way = next((t for t in earlier if t.form == "past" or is_a(t.verb or t.noun, "travel")), near)
    travels = preposition in ("to", "from") and (is_a(way.noun, "travel") or way.does("travel"))
    if travels or (preposition == "for" and near.does("departure")):
        return _THING
    if near.does("addressing") and preposition in ("to", "with"):
        return PERSON
    return _LIKELY if preposition == "with" else _POSSIBLE * (preposition not in ("of", "as"))


def _after_word(tokens: Tokens, first: int, end: int) -> float:
    earlier, before, after = tokens[first - 2], tokens[first - 1], tokens[end]
    if before.word in ("and", "or", "&"):
        is_place = is_thing_name(earlier.word) and not tokens.has_verb_at(end)
        return _THING if is_place else _beside(earlier)
    if before.word in ("last", "next", "this", "early") and tokens[first].is_a("time"):
        return _PLACE
    is_owned = earlier.is_possessive and (is_role(before.word) or before.is_a("animal"))
    is_named = (is_owned or before.word == "named") and tokens.is_capital(first)
    if is_named or before.does("personal-object"):
        return PERSON
    has_object = after.is_a("determiner") or after.is_possessive
    if before.verb and has_object and not tokens[end + 1].is_a("time"):
        return _LIKELY  # the first of two objects
    if before.does("impersonal-object") and not tokens[end - 1].is_possessive:
        is_gift = after.is_open_class and not (after.adverb or after.is_a("time"))
        return _POSSIBLE if is_gift and before.does("giving") else _THING
    is_set_off = (before.text == "," or before.is_a("salutation")) and not after.is_word
    is_governed = bool(before.verb) or before.is_a("copula") or before.word == "than"
    return _POSSIBLE if is_set_off or is_governed else 0.0


def _before(tokens: Tokens, first: int, end: int) -> float:
    """Weigh what follows: a possessive, a verb, a second person, or a noun that is modified."""
    before, after = tokens[first - 1], tokens[end]
    if tokens[end - 1].clitic or (before.is_a("auxiliary") and after.form in ("base", "ing")):
        return _LIKELY
    if after.word in ("and", "&"):
        return _beside(tokens[end + 1])
    if before.is_a("preposition") and not before.is_a("subordinator"):
        return 0.0  # In "tickets to Coachella sold out", the verb is not Coachella's.
    if after.plural and before.verb and not before.does("reporting"):
        return 0.0 if before.does("giving") else _THING  # saw Barca fans
    if tokens.has_verb_at(end):
        return _as_subject(tokens, tokens.after_adverbs(end))
    modifies = (after.noun and not after.is_a("time")) or after.text[:1].isdigit()
    return _THING / 2 if modifies and not (before.verb or before.is_a("auxiliary")) else 0.0


def _beside(partner: Token) -> float:
    return _LIKELY if is_given_name(partner.word) or partner.word in PRONOUNS else _POSSIBLE


def _as_subject(tokens: Tokens, index: int) -> float:
    verb, main = tokens[index], tokens.verb_at(index + 1)
    if not verb.is_a("auxiliary"):  # A form in -s may be a plural noun: "Rose petals".
        return PERSON if verb.does("personal-subject") else _POSSIBLE if verb.plural else _LIKELY
    is_passive = verb.is_a("copula") and main.form == "past"
    if main.does("personal-object" if is_passive else "personal-subject") or main.is_a("feeling"):
        return PERSON
    return _POSSIBLE if verb.is_a("copula") and main.form != "ing" else _LIKELY


def _has_determiner(tokens: Tokens, first: int) -> bool:
    """Tell whether this is "a Toyota" or "my new Kindle": names take no determiner."""
    for index in range(first - 1, first - 4, -1):
        token = tokens[index]
        if token.word == "her":  # told her Sam left, but lost her Mario game
            after = tokens[first + 1]
            modifies = after.noun and not (tokens[first].clitic or after.is_finite_verb)
            is_name = is_given_name(tokens[first].word) and tokens.is_capital(first)
            return bool(modifies and not after.is_a("time")) or not is_name
        if token.is_possessive or token.word in ("a", "an", "the", "some", "another", "every"):
            is_relative = index < first - 1 and tokens[first - 1].noun  # the present Ana bought
            return not (is_relative and tokens.has_verb_at(first + 1))
        if not token.adjective or token.form in ("past", "s") or is_role(token.word):
            break
    return False
