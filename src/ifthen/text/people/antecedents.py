"""Whom "he", "she" or "they" means, given what has been read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.governors import Place
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import HER, HIM, ME, THEM, US, YOU, Pronouns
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
        only: "He" or "she", if the whole text uses it often and the other never.
        actor: The last person to be a subject, and `verb` what the last clause's subject did.
        animal: The number of the last sentence that spoke of an animal, and `things` of things.
        pet: That of the last in which "he" or "she" was an animal.
    """

    only: Pronouns | None = None
    actor: Character | None = None
    verb: str = ""
    animal: int = -9
    pet: int = -9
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
    others = people
    if pronoun.case == "object" and not place.may_be_subject(pronoun):
        others = [who for who in people if who is not local]
    if pronoun.pronouns == THEM:
        return _they(pronoun, others, place, memory, cast)
    fitting = [who for who in others if _fits(who, pronoun)]
    fitting.sort(key=lambda who: -_weight(who, pronoun, local, place, memory, cast.now))
    is_vague = not fitting or (fitting[0].kind == "role" and not fitting[0].expected)
    if is_vague and _means_animal(pronoun, place, memory, cast.now, is_pet=bool(fitting)):
        return []
    if fitting:
        return fitting
    unsure = [who for who in others if who.kind == "name" and not (who.pronouns or who.guessed)]
    if pronoun.pronouns == memory.only and unsure == others and len(others) == 1:
        return unsure  # a name that usually goes with the other pronoun
    if cast.now == 1:
        return []
    # Later in a story, a new person who has neither name nor role is the least likely reading.
    if local and local in people and _fits(local, pronoun) and not place.is_direct(pronoun):
        return [local]
    return [
        who for who in unsure if who.name_group.startswith("often") and pronoun.case != "object"
    ]


def is_stranger(pronoun: Mention, place: Place, memory: Memory, cast: Cast) -> bool:
    """Tell whether a pronoun that fits nobody is a new person, and not things or an animal."""
    if pronoun.case == "reflexive":
        return False
    if pronoun.pronouns != THEM:
        return not _means_animal(pronoun, place, memory, cast.now, is_pet=False)
    if _has_things(pronoun, place, memory, cast.now - 2):
        return False
    if not cast.recent and pronoun.case != "object":
        return True
    is_account = all(
        who.kind == "pronoun" and who.expected not in (HIM, HER) for who in cast.recent
    )
    if pronoun.case == "subject":
        return cast.now == 1 or (is_account and place.needs_person(pronoun))
    return (
        pronoun.case == "object" and (cast.now == 1 or is_account) and place.needs_person(pronoun)
    )


def names_things(tokens: Tokens, index: int) -> bool:
    """Tell whether a token is a plural noun, which "they" and "them" could mean."""
    token, before = tokens[index], tokens[index - 1]
    if not token.entry.plural or is_a(token.entry.noun, "time", "dating"):
        return False
    after_subject = before.word in ("he", "she", "it") or (
        before.text.istitle() and not before.entry.known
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
        weight += _UNISEX_NAME if who.name_group else _UNLISTED_NAME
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
    local, is_object = place.subject_over(pronoun), pronoun.case == "object"
    groups = [who for who in people if who.expected == THEM]
    single = [who for who in people if not who.members and not _is_anyone(who)]
    near = [who for who in people if who.last_seen >= cast.now - 1]
    is_personal = place.needs_person(pronoun)
    has_things = _has_things(pronoun, place, memory, cast.now - 1) and not is_personal
    if pronoun.case in ("possessive", "reflexive") and local and local in people:
        is_open = not local.expected or (cast.now == 1 and not groups and not local.pronouns)
        if local.expected == THEM or (is_open and not (has_things and cast.now > 1)):
            return [local]
    acting = [who for who in groups if who in (memory.actor, place.subject) and who in near]
    if has_things and (is_object or not acting):
        return []
    present = [who for who in single if who in near]
    if place.tokens[pronoun.end - 1].word == "all" and len(present) > 1:
        return [cast.together(present[::-1])]
    if nearby := acting or [who for who in groups if who in near]:
        return nearby
    if is_object and not is_personal:
        return groups
    if len(present) > 1 and (pronoun.case == "subject" or not groups):
        return [cast.together(present[1::-1])]
    if groups or pronoun.case == "independent":
        return groups
    is_singular = present and not present[0].expected and present[0].kind != "pronoun"
    if is_singular and (present[0].last_seen == cast.now or present[0].kind == "role"):
        return present
    return (
        [cast.together(single[1::-1])] if len(single) > 1 and pronoun.case != "possessive" else []
    )


def _fits(who: Character, pronoun: Mention) -> bool:
    return not who.plural and who.expected in (None, pronoun.pronouns) and not _is_anyone(who)


def _is_anyone(who: Character) -> bool:
    return who.name in ("everyone", "everybody")


def _has_things(pronoun: Mention, place: Place, memory: Memory, since: int) -> bool:
    """Tell whether there are things for a form of "they" to stand for."""
    before = range(max(place.sentence.start, pronoun.first - _THINGS_REACH), pronoun.first)
    here = any(names_things(place.tokens, i) and i + 1 not in place.ending for i in before)
    return here or memory.things >= since


def _means_animal(
    pronoun: Mention, place: Place, memory: Memory, now: int, *, is_pet: bool
) -> bool:
    """Tell "the dog wagged his tail" and "my cat is ill and she" from "a dog bit him".

    Only an animal that `is_pet` comes before a person whose gender is unknown.
    """
    tokens = place.tokens
    before = range(max(place.sentence.start, pronoun.first - _THINGS_REACH), pronoun.first)
    animals = [
        index for index in before if names_animal(tokens, index) and index + 1 not in place.ending
    ]
    acts = any(index in place.clause.subject for index in animals)
    if acts and pronoun.case == "object":
        return False
    has_pet = any(tokens[index - 1].is_possessive for index in animals)
    if acts or has_pet or memory.pet >= now - 1 or (memory.animal >= now - 2 and not is_pet):
        memory.pet = now
        return True
    return False
