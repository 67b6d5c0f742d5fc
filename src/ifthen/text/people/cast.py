"""Everyone met so far, and which of them a later name or role means."""

from collections.abc import Iterable, Mapping, Sequence

from ifthen.knowledge import VARIABLES
from ifthen.text.people.characters import Character, Kind, Mention
from ifthen.text.people.roles import is_plural_role, is_role, stated_pronouns
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import ME, PRONOUNS, THEM, YOU, Pronouns
from ifthen.text.words.tokens import Token, Tokens, words_of

_RECENT_PEOPLE = 8
_SAME_ROLE = {
    word: role
    for role, words in {
        "mother": "mom mum mommy mummy mama momma",
        "father": "dad daddy papa",
        "grandmother": "grandma granny gran nana",
        "grandfather": "grandpa grandad granddad",
        "aunt": "auntie aunty",
        "child": "kid",
        "children": "kids",
        "man": "guy gentleman",
        "woman": "lady",
        "officer": "cop policeman policewoman",
        "police": "cops officers policemen",
        "doctor": "dr doc",
        "veterinarian": "vet",
        "professor": "prof",
        "thief": "robber burglar",
    }.items()
    for word in words.split()
}
# "The boy" may be someone who was first "her son".
_BROADER = {
    "boy": {"son", "grandson", "nephew", "child", "baby", "toddler"},
    "girl": {"daughter", "granddaughter", "niece", "child", "baby", "toddler"},
    "child": {"son", "daughter", "boy", "girl", "baby", "toddler"},
    "baby": {"son", "daughter", "child", "infant", "newborn"},
    "man": {"stranger", "person", "someone"},
    "woman": {"stranger", "person", "someone"},
}
_INVERSE = {
    role: set(others.split())
    for roles, others in {
        "mother father": "son daughter child",
        "grandmother grandfather": "grandson granddaughter grandchild",
        "wife husband": "husband wife spouse",
        "girlfriend boyfriend": "boyfriend girlfriend",
    }.items()
    for role in roles.split()
}


class Cast:
    """`now` counts the sentences, and is for the reader to advance.

    `corrections` gives, for a name that would be found, the right one or None for no person.
    """

    def __init__(self, corrections: Mapping[str, str | None]) -> None:
        self.now = 0
        self.recent: list[Character] = []
        self._corrections = corrections
        self._by_name: dict[str, Character] = {}
        self._by_word: dict[str, list[Character]] = {}
        self.me, self.you = self.unnamed(ME), self.unnamed(YOU)

    def see(self, character: Character) -> None:
        """Note that someone was just spoken of, so that a pronoun may mean them."""
        for seen in (*character.members, character):
            seen.last_seen = self.now
            self.recent = [seen, *(c for c in self.recent if c is not seen)][:_RECENT_PEOPLE]

    def find_named(self, label: str, pronouns: Pronouns | None = None) -> Character | None:
        """Return the one who is "Ana", "Ana Diaz" and "Ms Diaz" alike, if they have been met."""
        words = _name_words(label)
        for known in self._sharing(words):
            own = {word for word in known.words if not is_role(word)} or known.words
            agrees = pronouns is None or known.expected in (None, pronouns)
            is_same = words <= known.words or (known.kind == "name" and own <= words)
            if agrees and is_same and known.plural == (pronouns == THEM):
                return known
        return None

    def named(self, label: str, pronouns: Pronouns | None = None) -> Character:
        who = self.find_named(label, pronouns) or self.new_named(label, pronouns)
        who.pronouns = who.pronouns or pronouns
        return self._index(who, _name_words(label))

    def new_named(self, label: str, pronouns: Pronouns | None) -> Character:
        kind: Kind = "variable" if label in VARIABLES else "name"
        who = self.add(Character(label, kind, pronouns, plural=pronouns == THEM))
        return self._index(who, _name_words(label))

    def give_name(self, who: Character, label: str) -> Character:
        """Learn that someone known so far by a role or a pronoun has a name."""
        if who.pronouns in (ME, YOU):
            who.pronouns = None
        who.name, who.kind = label, "name"
        self._by_name[label] = who
        return self._index(who, _name_words(label))

    def find_described(self, tokens: Tokens, role: Mention) -> Character | None:
        """Return the one who was "a young waiter" and is now "the waiter"."""
        parts, owner = _own_tokens(tokens, role), role.whose
        words, head = role_words(t.word for t in parts), usual_role(parts[-1].word)
        if tokens[role.first].word in ("another", "one") or "other" in words:
            return next(
                (k for k in self._sharing({head}) if "other" in k.words and parts[0].word == "the"),
                None,
            )
        if parts[0].word in ("a", "an", "some") or parts[0].word.isdigit():
            # "Needed a tutor" and then "found a tutor" are one, but not "a man hit a man".
            earlier = (k for k in self._sharing({head}) if k.kind == "role" and not k.owner)
            return next((k for k in earlier if k.last_seen < self.now and words <= k.words), None)
        if owner and owner.owner and any(head in _INVERSE.get(word, ()) for word in owner.words):
            return owner.owner  # Bill's father ... his son
        for known in self._sharing({head}):
            shared = {owner, known.owner} & {*(owner.members if owner else ()), None}
            shared |= {owner} & {*(known.owner.members if known.owner else ()), known.owner}
            contrasts = any(is_a(word, "contrasting") for word in words - known.words)
            is_alike = words <= known.words or (known.words <= words and not contrasts)
            if shared and is_alike and known is not owner:
                return known
        if parts[0].word != "the":
            return None
        if head in word_list("people", "together"):
            pair = [k for k in self.recent if not k.plural and k.kind != "pronoun"][1::-1]
            group = next((known for known in self.recent if known.members), None)
            return group or (
                self.together(pair)
                if len(pair) == 2 and head in ("couple", "pair", "friends")
                else None
            )
        fitting = (
            k
            for k in self.recent
            if None in (role.pronouns, k.expected) or role.pronouns == k.expected
        )
        return next((known for known in fitting if known.words & _BROADER.get(head, set())), None)

    def described(self, tokens: Tokens, role: Mention) -> Character:
        parts, owner = _own_tokens(tokens, role), role.whose
        is_one_of = role.label.lower().startswith("one of ")
        name = "one of " * is_one_of + _role_name(parts, role.owner)
        plural = role.pronouns == THEM
        who = self.find_described(tokens, role)
        who = who or self.add(Character(name, "role", plural=plural, owner=owner))
        return who if who.members else self.also_called(who, tokens, role)

    def also_called(self, who: Character, tokens: Tokens, role: Mention) -> Character:
        """Learn from "her brother Sam" who "her brother" is, and "the doctor" from "Dr Li"."""
        parts = _own_tokens(tokens, role)
        who.owner = who.owner or role.whose
        is_one = is_plural_role(parts[-1].word) and not who.plural  # one of the boys
        head = (is_one and parts[-1].entry.noun) or parts[-1].word
        if (stated := THEM if who.plural else stated_pronouns(head)) != THEM or who.plural:
            who.pronouns = who.pronouns or stated
        return self._index(who, role_words([*(token.word for token in parts[:-1]), head]))

    def labelled(self, label: str) -> Character:
        """Return whom the label of a turn names: "Ana", "Doctor", "Me"."""
        pronouns = PRONOUNS.get(label.lower(), (None,))[0]
        if pronouns in (ME, YOU):
            return self.me if pronouns == ME else self.you
        return self._by_name.get(label) or self.named(label)

    def unnamed(self, pronouns: Pronouns) -> Character:
        """Return the one who is known only as "I" or "she"."""
        known = self._by_name.get(pronouns.subject)
        return known or self.add(Character(pronouns.subject, "pronoun", pronouns))

    def together(self, people: Sequence[Character]) -> Character:
        members = tuple(dict.fromkeys(m for person in people for m in person.members or [person]))
        if len(members) == 1:
            return members[0]
        same = (known for known in self.recent if set(known.members) == set(members))
        *others, last = (m.name for m in sorted(members, key=lambda m: m.kind == "pronoun"))
        group = Character(f"{', '.join(others)} and {last}", "name", THEM, None, True, members)
        return next(same, None) or self._by_name.setdefault(group.name, group)

    def is_dropped(self, who: Character) -> bool:
        return self._corrections.get(who.name.lower(), "") is None

    def add(self, character: Character) -> Character:
        name, number = character.name, 1
        while character.name in self._by_name:
            number += 1
            character.name = f"{name} ({number})"
        character.last_seen = self.now
        self._by_name[character.name] = character
        if right := self._corrections.get(character.name.lower()):
            other = self._by_name.get(right) or self.find_named(right)
            character = self._by_name[character.name] = other or self.give_name(character, right)
        return character

    def _sharing(self, words: set[str]) -> list[Character]:
        found = (c for word in sorted(words) for c in self._by_word.get(word, ())[-_RECENT_PEOPLE:])
        return sorted(found, key=lambda character: -character.last_seen)

    def _index(self, character: Character, words: set[str]) -> Character:
        for word in words - character.words:
            self._by_word.setdefault(word, []).append(character)
        character.words |= words
        return character


def usual_role(word: str) -> str:
    """Turn "mum" into "mother", and leave a word that has no more usual one."""
    return _SAME_ROLE.get(word, word)


def role_words(words: Iterable[str]) -> set[str]:
    """Return the words that tell one role from another: "old" and "man" of "this old guy"."""
    words = ("other" if word == "another" else word for word in words)
    return {usual_role(w) for w in words if w[0].isalnum() and not is_a(w, "determiner")}


def _name_words(label: str) -> set[str]:
    words = set(words_of(label)) - {"the"}
    return words - word_list("people", "title") or set(map(usual_role, words))


def _own_tokens(tokens: Tokens, role: Mention) -> list[Token]:
    first = role.first + 2 * role.label.lower().startswith("one of ")
    return tokens.all[role.owner.end if role.owner else first : role.end]


def _role_name(parts: Sequence[Token], owner: Mention | None) -> str:
    """Name a role so that it can be told from the others anywhere in the text."""
    first, *rest = (token.text + token.clitic * (token is not parts[-1]) for token in parts)
    word = parts[0].word
    if owner:
        first = f"{owner.who.possessive if owner.who else owner.label.lower()} {first}"
    elif word in ("a", "an", "the", "one", "some", "this", "that") and rest:
        first = word if rest[0] in ("few", "other") and word != "the" else "the"
    elif word == "another":
        first = "the other"
    elif not (word in word_list("people", "kin") or (first[:2].isupper() and len(first) > 1)):
        first = first.lower()
    return " ".join([first, *rest]).replace(" ,", ",")
