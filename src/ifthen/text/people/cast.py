"""Everyone met so far, and which of them a later name or role means."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ifthen.knowledge import VARIABLES
from ifthen.text.people.characters import Character, Kind, Mention
from ifthen.text.people.roles import is_plural_role, is_role, stated_pronouns
from ifthen.text.words import HER, HIM, ME, THEM, YOU, Pronouns, Token, Tokens, is_a, words_of
from ifthen.text.words.lexicon import name_group
from ifthen.text.words.lists import word_map

_RECENT_PEOPLE = 8
_SILENT = re.compile(r"(.)(?=\1)|(?<=[aeiou])h|e(?=i$)|(?:(?<=i)|(?<=nn|ll|tt))e$")
_PEERS = {"friend", "friends", "brother", "brothers", "sister", "sisters"}
_GENDER_OF_GROUP = {"boys": HIM, "guys": HIM, "men": HIM, "girls": HER, "ladies": HER, "women": HER}


class Cast:
    """The reader advances `now` by sentences. `corrections` maps names to right ones, or None."""

    def __init__(self, corrections: Mapping[str, str | None]) -> None:
        self.now, self.corrections = 0, corrections
        self.recent: list[Character] = []
        self.by_name: dict[str, Character] = {}
        self._by_word: dict[str, list[Character]] = {}
        self._uses: Counter[str] = Counter()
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
            is_same = words <= known.words or (known.kind == "name" and own <= words)
            if is_same and known.may_be(pronouns) and known.plural == (pronouns == THEM):
                return known
        return None

    def named(self, label: str, pronouns: Pronouns | None = None, new: bool = False) -> Character:
        kind: Kind = "variable" if label in VARIABLES else "name"
        # "Sarah" after a sentence about Sara is a slip, but "Sara met Sarah" is not.
        earlier = (k for k in self.recent if k.kind == "name" and k.last_seen < self.now)
        slips = (k for k in earlier if _is_slip(k.name.lower(), label.lower()))
        known = None if new else self.find_named(label, pronouns) or next(slips, None)
        who = known or self.add(Character(label, kind, plural=pronouns == THEM))
        who.pronouns = who.pronouns or pronouns
        return self._index(who, _name_words(label))

    def give_name(self, who: Character, label: str) -> Character:
        """Learn that someone known so far by a role or a pronoun has a name."""
        who.name, who.kind, self.by_name[label] = label, "name", who
        who.pronouns = None if who.pronouns in (ME, YOU) else who.pronouns
        return self._index(who, _name_words(label))

    def find_described(self, tokens: Tokens, role: Mention) -> Character | None:
        """Return the one who was "a young waiter", and is now "the waiter"."""
        parts, owner = _own_tokens(tokens, role), role.owner.who if role.owner else None
        words, head = role_words(t.word for t in parts), usual_role(parts[-1].word)
        opening, alike = tokens[role.first].word, self._sharing({head})
        if opening in ("another", "one") or "other" in words:
            return next((k for k in alike if "other" in k.words and opening == "the"), None)
        if opening in ("a", "an", "some") or opening.isdigit():
            # "Needed a tutor" and then "found a tutor" are one, but not "a man hit a man".
            earlier = (k for k in alike if k.kind == "role" and k.last_seen < self.now)
            return next((k for k in earlier if words <= k.words and not k.owner), None)
        kin = owner.owner if owner and not any(is_a(w, "contrasting") for w in words) else None
        is_inverse = owner and any(is_a(f"{word}>{head}", "inverse") for word in owner.words)
        if kin and is_inverse and kin.may_be(role.pronouns):
            return kin  # Bill's father ... his son
        for known in alike:
            contrasts = any(is_a(word, "contrasting") for word in words - known.words)
            is_alike = words <= known.words or (known.words <= words and not contrasts)
            if is_alike and known is not owner and _may_be_one(owner, known.owner):
                return known
        for known in self.recent if opening == "the" else ():  # her son ... the boy
            is_broader = any(is_a(f"{head}>{word}", "broader") for word in known.words)
            is_broader &= known.last_seen < self.now and known.may_be(role.pronouns)
            if is_broader or (known.members and is_a(head, "together")):
                return known
        gender = _GENDER_OF_GROUP.get(head) if opening == "the" and words == {head} else None
        alike = [k for k in self.recent if gender and k.expected in (gender, THEM, None)]
        group = [k for k in alike if k.words & _PEERS or (k.kind == "name" and not k.plural)]
        is_group = group[1:] and any(known.expected == gender for known in group)
        return self.together(group[::-1]) if is_group else None  # Ida and her friends ... the girls

    def described(self, tokens: Tokens, role: Mention, who: Character | None = None) -> Character:
        """Return whom a role means, or learn from "her brother Sam" that it means `who`."""
        parts, plural = _own_tokens(tokens, role), role.pronouns == THEM
        if not (who := who or self.find_described(tokens, role)):
            who = self.add(Character(_role_name(parts, role), "role", plural=plural, passing=True))
        is_one = is_plural_role(parts[-1].word) and not who.plural  # one of the boys
        head = (is_one and parts[-1].noun) or parts[-1].word
        stated = stated_pronouns(head)
        who.pronouns = THEM if who.plural else who.pronouns or (None if stated == THEM else stated)
        who.owner = who.owner or (role.owner.who if role.owner else None)
        return self._index(who, role_words([*(token.word for token in parts[:-1]), head]))

    def unnamed(self, pronouns: Pronouns) -> Character:
        """Return the one who is known only as "I" or "she"."""
        known = self.by_name.get(pronouns.subject)
        return known or self.add(Character(pronouns.subject, "pronoun", pronouns))

    def together(self, people: Sequence[Character]) -> Character:
        members = tuple(dict.fromkeys(m for person in people for m in person.members or [person]))
        if len(members) == 1:
            return members[0]
        same = (known for known in self.recent if set(known.members) == set(members))
        *others, last = (m.name for m in sorted(members, key=lambda m: m.kind == "pronoun"))
        group = Character(f"{', '.join(others)} and {last}", "name", THEM, None, True, members)
        return next(same, None) or self.by_name.setdefault(group.name, group)

    def add(self, who: Character) -> Character:
        self._uses[who.name] += 1
        who.name += f" ({max(2, self._uses[who.name])})" * (who.name in self.by_name)
        who.last_seen, self.by_name[who.name] = self.now, who
        if right := self.corrections.get(who.name.lower()):
            other = self.by_name.get(right) or self.find_named(right)
            who = self.by_name[who.name] = other or self.give_name(who, right)
        return who

    def _sharing(self, words: set[str]) -> list[Character]:
        found = (c for word in sorted(words) for c in self._by_word.get(word, ())[-_RECENT_PEOPLE:])
        return sorted(found, key=lambda character: -character.last_seen)

    def _index(self, who: Character, words: set[str]) -> Character:
        for word in words - who.words:
            self._by_word.setdefault(word, []).append(who)
        who.words |= words
        return who


def usual_role(word: str) -> str:
    """Turn "mum" into "mother", and leave a word that has no more usual one."""
    return word_map("people", "same-role").get(word, word)


def role_words(words: Iterable[str]) -> set[str]:
    """Return the words that tell one role from another: "old" and "man" of "this old guy"."""
    return {w for w in map(usual_role, words) if w[:1].isalnum() and not is_a(w, "determiner")}


def _may_be_one(one: Character | None, other: Character | None) -> bool:
    """Tell whether two owners may be the same, as those of "our son" and "my son" are."""
    return not (one and other) or one in (other, *other.members) or other in one.members


def _name_words(label: str) -> set[str]:
    words = set(words_of(label)) - {"the"}
    return {word for word in words if not is_a(word, "title")} or set(map(usual_role, words))


def _is_slip(*names: str) -> bool:
    """Tell Stacy and Stacey, or Ann and Anne, from Daniel and Danielle."""
    sounds = {_SILENT.sub("", name.replace("y", "i").replace("c", "k")) for name in names}
    return len(sounds) == 1 and set(map(name_group, names)) != {"feminine", "masculine"}


def _own_tokens(tokens: Tokens, role: Mention) -> list[Token]:
    first = role.first + 2 * role.label.lower().startswith("one of ")
    return tokens.all[role.owner.end if role.owner else first : role.end]


def _role_name(parts: Sequence[Token], role: Mention) -> str:
    """Name a role so that it can be told from the others anywhere in the text."""
    first, *rest = (token.text + token.clitic * (token is not parts[-1]) for token in parts)
    word, owner = parts[0].word, role.owner.who.person if role.owner and role.owner.who else None
    if owner and owner.kind != "pronoun":
        first = f"{owner.called}'{'' if owner.plural and owner.called[-1] == 's' else 's'} {first}"
    elif role.owner:
        first = f"{owner.pronouns.possessive if owner else role.owner.label.lower()} {first}"
    elif word in ("a", "an", "the", "one", "some", "this", "that", "another") and rest:
        is_count = rest[0] in ("few", "other") or rest[:2] == ["couple", "of"]
        first = word if is_count else "the other" if word == "another" else "the"
    elif not (is_a(word, "kin") or (first[:2].isupper() and len(first) > 1)):
        first = first.lower()
    one_of = "one of " * role.label.lower().startswith("one of ")
    return one_of + " ".join([first, *rest]).replace(" ,", ",")
