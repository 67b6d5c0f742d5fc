"""Whom "he", "she" or "they" means, given what has been read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.governors import Place
from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import name_group
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import ME, THEM, US, YOU
from ifthen.text.words.tokens import Tokens

# What makes someone the likelier antecedent of "he" or "she".
_KNOWN_GENDER = 2.5
_UNISEX_NAME = 1.5
_UNLISTED_NAME = 1.0
_ACTS_HERE = 1.5
_ACTED_BEFORE = 1.25
_LAST_SENTENCE = -1.0
_EACH_EARLIER_SENTENCE = -1.5
_DECISIVE = 4.0

_THINGS_REACH = 30  # tokens


@dataclass(slots=True)
class Memory:
    """What earlier clauses leave behind.

    Attributes:
        actor: The last person to be a subject, and `verb` what the last clause's subject did.
        animal: The number of the last sentence that spoke of an animal, and `things` of things.
    """

    actor: Character | None = None
    verb: str = ""
    animal: int = -9
    things: int = -9


def candidates(pronoun: Mention, place: Place, memory: Memory, cast: Cast) -> list[Character]:
    """Return the people already met whom a third-person pronoun could mean, likeliest first."""
    local = place.subject_over(pronoun)
    if pronoun.case == "reflexive" or place.tokens[pronoun.end].word == "own":
        is_free = local and local not in place.talking and local.pronouns not in (ME, YOU, US)
        if local and is_free and local.pronouns in (None, pronoun.pronouns):
            return [local]
    people = [
        who
        for who in cast.recent
        if not {who, *who.members} & {*place.talking, cast.me} and who.pronouns not in (ME, YOU)
    ]
    if pronoun.case == "object" and not place.may_be_subject(pronoun):
        people = [who for who in people if who is not local]
    if pronoun.pronouns == THEM:
        return _they(pronoun, people, place, memory, cast)
    fitting = [
        who
        for who in people
        if not who.plural and who.expected in (None, pronoun.pronouns) and not _is_anyone(who)
    ]
    return sorted(fitting, key=lambda who: -_weight(who, pronoun, local, place, memory, cast.now))


def is_stranger(pronoun: Mention, place: Place, memory: Memory, cast: Cast) -> bool:
    """Tell whether a pronoun that fits nobody is a new person, and not things or an animal."""
    if pronoun.case == "reflexive":
        return False
    if pronoun.pronouns != THEM:
        is_its_object = pronoun.case == "object" and _animal_acts(place)
        if is_its_object or not (memory.animal >= cast.now - 2 or _has_pet(place, pronoun)):
            return True
        memory.animal = cast.now
        return False
    if _has_things(pronoun, place, memory, cast.now):
        return False
    if pronoun.case == "object":
        return place.needs_person(pronoun)
    return pronoun.case == "subject" or not cast.recent


def names_things(tokens: Tokens, index: int) -> bool:
    """Tell whether a token is a plural noun for things, which "they" and "them" could mean."""
    token, before = tokens[index], tokens[index - 1]
    if not token.entry.plural or is_role(token.word) or is_a(token.entry.noun, "time", "dating"):
        return False
    after_subject = before.word in ("he", "she", "it") or (
        before.is_word and not before.entry.known
    )
    return not (token.entry.verb and after_subject and not before.is_possessive)


def names_animal(tokens: Tokens, index: int) -> bool:
    return tokens[index].word in word_list("people", "animal")


def _weight(
    who: Character,
    pronoun: Mention,
    local: Character | None,
    place: Place,
    memory: Memory,
    now: int,
) -> float:
    age, before = now - who.last_seen, place.tokens[pronoun.first - 1]
    weight = age and _LAST_SENTENCE + _EACH_EARLIER_SENTENCE * (age - 1)
    if who.expected:
        weight += _KNOWN_GENDER
    elif who.kind == "name":
        weight += _UNISEX_NAME if name_group(who.name.lower()) else _UNLISTED_NAME
    if pronoun.case == "possessive":
        if before.word == "for" and place.follows_object(pronoun, who):
            return weight + _DECISIVE  # thanked Sam for his help
        if who is local:
            return weight + (
                _DECISIVE if place.is_own(pronoun) or who.kind == "name" else _ACTS_HERE
            )
    elif who is place.subject:
        return weight + _ACTS_HERE
    if who is not memory.actor:
        return weight
    # "Ana called Eve and she cried": were it Ana, there would be no need for "she".
    switches = place.clause.joiner in ("and", "but") and not age and pronoun.case == "subject"
    blames = place.clause.joiner == "because" and is_a(memory.verb, "blaming")
    return weight + (-_ACTED_BEFORE / 2 if switches or blames else _ACTED_BEFORE)


def _they(
    pronoun: Mention, people: Sequence[Character], place: Place, memory: Memory, cast: Cast
) -> list[Character]:
    """Tell things, a group, several people, and one person whose gender was not given."""
    local = place.subject_over(pronoun)
    near = [who for who in people if who.last_seen >= cast.now - 1]
    groups = [who for who in people if who.expected == THEM]
    single = [who for who in near if not who.members and not _is_anyone(who)]
    has_things = _has_things(pronoun, place, memory, cast.now)
    if pronoun.case != "subject" and pronoun.case != "object" and local in people:
        is_first_person_met = cast.now == 1 and not groups and not local.pronouns
        if local.expected == THEM or (
            not has_things and (not local.expected or is_first_person_met)
        ):
            return [local]
    acting = [who for who in groups if who in (memory.actor, place.subject) and who in near]
    if has_things and not (acting and pronoun.case != "object"):
        return []
    if place.tokens[pronoun.end - 1].word == "all" and len(single) > 1:
        return [cast.together(single[::-1])]
    if nearby := acting or [who for who in groups if who in near]:
        return nearby
    if pronoun.case == "object" and not place.needs_person(pronoun) and not groups:
        return []
    if len(single) > 1 and (pronoun.case == "subject" or not groups):
        return [cast.together(single[1::-1])]
    if groups:
        return groups
    if single and not single[0].expected:
        return single
    others = [who for who in people if not who.members and not _is_anyone(who)]
    has_company = len(others) > 1 and pronoun.case == "subject"
    return [cast.together(others[1::-1])] if has_company else []


def _has_things(pronoun: Mention, place: Place, memory: Memory, now: int) -> bool:
    """Tell whether a form of "they" has things to stand for, and would suit them."""
    start = max(place.sentence.start, pronoun.first - _THINGS_REACH)
    here = any(names_things(place.tokens, index) for index in range(start, pronoun.first))
    return (here or memory.things >= now - 1) and not place.needs_person(pronoun)


def _is_anyone(who: Character) -> bool:
    return who.name in ("everyone", "everybody")


def _animal_acts(place: Place) -> bool:
    return any(names_animal(place.tokens, index) for index in place.clause.subject)


def _has_pet(place: Place, pronoun: Mention) -> bool:
    """Tell "the dog wagged his tail" and "my cat is ill and she" from "a dog barked and she"."""
    tokens = place.tokens
    start = max(place.sentence.start, pronoun.first - _THINGS_REACH)
    return any(
        names_animal(tokens, index)
        and (index in place.clause.subject or tokens[index - 1].word in ("my", "our", "your"))
        for index in range(start, pronoun.first)
    )
