"""Whom "he", "she" or "they" means, given what has been read."""

from ifthen.text.people.cast import Cast, usual_role
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.governors import Place
from ifthen.text.words import ME, THEM, US, YOU, Pronouns, Tokens, is_a

# What makes someone the likelier antecedent of "he" or "she".
_SAID_BEFORE, _KNOWN_GENDER, _UNISEX_NAME, _UNLISTED_NAME = 3.0, 2.5, 1.5, 1.0
_ACTS_HERE, _ACTED_BEFORE, _DECISIVE = 1.5, 1.25, 4.0
_LAST_SENTENCE, _EACH_EARLIER_SENTENCE = -1.0, -1.5
_REACH, _OBJECT_REACH = 30, 5  # tokens
_People = list[Character]
_Local = Character | None  # whoever does the verb before a pronoun


def names_things(tokens: Tokens, index: int) -> bool:
    """Tell whether a token is a plural noun, which "they" and "them" could mean."""
    if not tokens[index].plural:
        return False
    token, before = tokens[index], tokens[index - 1]
    is_subject = before.word in ("he", "she", "it") or (before.text.istitle() and not before.known)
    is_verb = token.verb and is_subject and not before.is_possessive
    return not (is_verb or is_a(token.noun, "time", "dating"))


class Antecedents:
    """What earlier clauses leave for a pronoun. `only` is "he" or "she" if a text keeps to one."""

    def __init__(self, cast: Cast, only: Pronouns | None) -> None:
        self._cast, self._only = cast, only
        self._actor: Character | None = None
        self._blames_object = False
        # The last sentence with things, with an animal, and with an animal that was "he" or "she".
        self._things = self._animal = self._pet = -9

    def end_clause(self, place: Place) -> None:
        self._actor = place.subject or self._actor
        self._blames_object = place.tokens.verb_at(place.clause.subject.stop).does("blaming")

    def end_sentence(self, place: Place) -> None:
        things, animals = _nouns(place, place.sentence.stop)
        self._things = self._cast.now if things else self._things
        self._animal = self._cast.now if animals else self._animal

    def candidates(self, pronoun: Mention, place: Place) -> list[Character]:
        """Return the people already met whom a third-person pronoun could mean, likeliest first."""
        local, absent = place.subject_over(pronoun), {*place.talking, self._cast.me, self._cast.you}
        people = [who for who in self._cast.recent if absent.isdisjoint((who, *who.members))]
        is_own = pronoun.case == "reflexive" or place.tokens[pronoun.end].word == "own"
        if is_own and local and local in people and local.pronouns in (None, pronoun.pronouns):
            return [local]
        is_apart = pronoun.case == "object" and not place.may_be_subject(pronoun)
        # The "she" of "She met Alex" is not Alex.
        later = range(pronoun.end + 1, place.clause.words.stop + 1)[:_OBJECT_REACH]
        named = [m.label for end in later if (m := place.ending.get(end)) and m.kind == "name"]
        named *= pronoun.first == place.clause.subject.start and pronoun.case == "subject"
        others = [w for w in people if not (is_apart and w is local) and w.name not in named]
        # After Ana's mother has come, "her mother" is still Ana's.
        owned = usual_role(place.tokens[pronoun.end].word)
        others = [w for w in others if w is local or not (owned in w.words and w.owner in others)]
        if pronoun.pronouns == THEM:
            return self._they(pronoun, others, local, place)
        fitting = [who for who in others if _fits(who, pronoun)]
        fitting.sort(key=lambda who: -self._weight(who, pronoun, local, place))
        is_vague = not fitting or (fitting[0].kind == "role" and not fitting[0].expected)
        if is_vague and self._means_animal(pronoun, place, is_pet=bool(fitting)):
            return []
        unsure = [who for who in others if who.kind == "name" and not (who.pronouns or who.guessed)]
        if fitting or (pronoun.pronouns == self._only and len(unsure) == len(others) == 1):
            return fitting or unsure  # perhaps a name that usually goes with the other pronoun
        # Later in a story, a new person who has neither name nor role is the least likely reading.
        if local and local in people and _fits(local, pronoun) and not place.is_direct(pronoun):
            return [local] * (self._cast.now > 1)
        unsure = [who for who in unsure if who.name_group.startswith("often")]
        return unsure if self._cast.now > 1 and pronoun.case != "object" else []

    def is_stranger(self, pronoun: Mention, place: Place) -> bool:
        """Tell whether a pronoun that fits nobody is a new person, and not things or an animal."""
        now, met = self._cast.now, self._cast.recent
        if pronoun.case == "reflexive":
            return False
        if pronoun.pronouns != THEM:
            return not self._means_animal(pronoun, place, is_pet=False)
        if self._things >= now - 2 or _nouns(place, pronoun.first)[0]:
            return False
        if (not met and pronoun.case != "object") or (now == 1 and pronoun.case == "subject"):
            return True
        is_account = now == 1 or all(who.pronouns in (ME, US, YOU, THEM) for who in met)
        return is_account and pronoun.case != "possessive" and place.needs_person(pronoun)

    def _weight(self, who: Character, pronoun: Mention, local: _Local, place: Place) -> float:
        age = self._cast.now - who.last_seen
        named = (_UNISEX_NAME if who.name_group else _UNLISTED_NAME) * (who.kind == "name")
        weight = _SAID_BEFORE if who.guessed else _KNOWN_GENDER if who.expected else named
        weight += age and _LAST_SENTENCE + _EACH_EARLIER_SENTENCE * (age - 1)
        if pronoun.case == "possessive":
            is_for = place.tokens[pronoun.first - 1].word == "for"
            thanked = place.ending.get(pronoun.first - 1) if is_for else None
            if thanked and thanked.who is who:  # thanked Sam for his help
                return weight + 2 * _DECISIVE
            if who is local:
                return weight + (_DECISIVE if named or place.is_own(pronoun) else _ACTS_HERE)
        elif who is place.subject:
            return weight + _ACTS_HERE
        # "Ana called Eve and she cried": were it Ana, there would be no need for "she".
        switches = place.clause.joiner in ("and", "but") and not age and pronoun.case == "subject"
        switches |= place.clause.joiner == "because" and self._blames_object
        return weight + (who is self._actor) * (-_ACTED_BEFORE / 2 if switches else _ACTED_BEFORE)

    def _they(self, pronoun: Mention, people: _People, local: _Local, place: Place) -> _People:
        """Tell things, a group, several people, and one person whose gender was not given."""
        now, tokens, case = self._cast.now, place.tokens, pronoun.case
        groups = [who for who in people if who.expected == THEM]
        single = [who for who in people if not (who.members or who.name.startswith("every"))]
        present = [who for who in single if who.last_seen >= now - 1]
        near = [who for who in groups if who.last_seen >= now - 1]
        acting = [who for who in near if who in (self._actor, place.subject)]
        is_personal = place.needs_person(pronoun)
        has_things = self._things >= now - 1 or _nouns(place, pronoun.first)[0]
        has_things &= not is_personal
        if case in ("possessive", "reflexive") and local and local in people:
            is_open = not local.expected or (now == 1 and not groups and not local.pronouns)
            if local.expected == THEM or (is_open and not (has_things and now > 1)):
                return [local]
        if has_things and (case == "object" or not acting):
            return []
        is_all = "all" in (tokens[pronoun.end - 1].word, tokens[pronoun.first - 2].word)
        if (is_all or tokens[pronoun.first - 2].word in ("three", "four")) and len(present) > 1:
            return [self._cast.together(present[::-1])]
        if near or (case == "object" and not is_personal):
            return acting or near or groups
        if len(present) > 1 and (case == "subject" or not groups):
            return [self._cast.together(present[1::-1])]
        lone = [who for who in present if who.last_seen == now or who.kind == "role"]
        if groups or (lone and not lone[0].expected):
            return groups or lone
        return [self._cast.together(single[1::-1])] if single[1:] and case != "possessive" else []

    def _means_animal(self, pronoun: Mention, place: Place, *, is_pet: bool) -> bool:
        """Tell "the dog wagged his tail" and "my cat is ill and she" from "a dog bit him".

        Only an animal that `is_pet` comes before a person whose gender is unknown.
        """
        now, animals = self._cast.now, _nouns(place, pronoun.first)[1]
        acts = any(index in place.clause.subject for index in animals)
        is_owned = any(place.tokens[i - back].is_possessive for i in animals for back in (1, 2))
        if acts and now == 1 and not is_owned and pronoun.case == "possessive":
            return place.tokens[pronoun.end].is_a("animal-part")  # not "a monkey stole his hat"
        is_known = self._pet >= now - 1 or (self._animal >= now - 2 and not is_pet)
        if is_meant := pronoun.case != "object" if acts else is_owned or is_known:
            self._pet = now
        return is_meant


def _fits(who: Character, pronoun: Mention) -> bool:
    is_one = not (who.plural or who.name in ("everyone", "everybody"))
    return is_one and who.may_be(pronoun.pronouns)


def _nouns(place: Place, end: int) -> tuple[bool, list[int]]:
    """Tell whether things are named before `end`, and where animals are, apart from people."""
    tokens, near = place.tokens, range(max(place.sentence.start, end - _REACH), end)
    free = [index for index in near if index + 1 not in place.ending]
    return any(names_things(tokens, i) for i in free), [i for i in free if tokens[i].is_a("animal")]
