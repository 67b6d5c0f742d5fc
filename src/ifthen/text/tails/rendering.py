"""Put people back into a tail, with the grammar that each of them needs."""

import re

from ifthen.knowledge import is_about_others
from ifthen.text.people import Binding, Person
from ifthen.text.people.roles import is_role
from ifthen.text.tails.spelling import neutral_pronouns, spell_variables
from ifthen.text.words.lexicon import is_mostly, look_up
from ifthen.text.words.lists import is_a
from ifthen.text.words.pronouns import HER, HIM, PRONOUNS, THEM, THIRD_PERSON, Case, Pronouns, agree
from ifthen.text.words.tokens import straighten

_SPEAKS_OF_PEOPLE = re.compile(r"\b(?:person|[xyz]\b|the[ymi]|s?he\b|hi[ms]|her)", re.I | re.ASCII)
# What the bundled model never writes: "person x", a bare "X", and pronouns with a gender.
_NEEDS_CLEANING = re.compile(
    r"\b(?:(?!(?-i:Person[XYZ]\b))person ?[xyz]s?|[xyz]|s?he|hi[ms]|hers?|\w+self)\b",
    re.I | re.ASCII,
)
_WORD = re.compile(r"(\w+n't|\w+|'\w+|[,;])")
_VARIABLE = re.compile(r"Person[XYZ]")
_SOMEONE = Person("someone", "role")
_SOMEONE_ELSE = Person("someone else", "role")
_NEARBY = ("around", "behind", "beside")
_NOT_REFLEXIVE_AFTER = (*_NEARBY, "near", "with", "like", "than", "and")
_PERMISSION = ("can", "could", "may")
_EFFECTS = ("xEffect", "oEffect")
_OTHER_SUBJECTS = ("others", "someone", "everyone", "somebody", "everybody", "anyone", "who", "it")


def render(template: str, relation: str, binding: Binding) -> str:
    """Turn "to protect PersonX" into "to protect Alex" or "to protect myself".

    "Their" and "themselves" belong to the relation's owner: PersonY for oEffect, oReact and oWant,
    and otherwise PersonX. They take a gender only where the text gave the owner one. An effect
    agrees with its owner: "gets tired" for Alex, "get tired" for me.
    """
    owner = binding.cast.get("PersonY" if is_about_others(relation) else "PersonX")
    subject = _agrees_as(owner) if owner and relation in _EFFECTS else HIM
    if subject == HIM and not _SPEAKS_OF_PEOPLE.search(template):
        return template
    if _NEEDS_CLEANING.search(template):
        template = neutral_pronouns(spell_variables(straighten(template)))
    tail = _Tail(template, relation, binding)
    tail.put_people()
    if subject != HIM and tail.opens_with_verb():
        tail.make_agree(0, subject)
    return str(tail)


def _agrees_as(person: Person) -> Pronouns:
    """Return the pronoun whose verbs a person takes: HIM for any one name or role."""
    if person.kind == "pronoun":
        return HIM if person.pronouns == HER else person.pronouns
    return THEM if person.plural else HIM


def to_template(tail: str, binding: Binding) -> str:
    """Turn "to thank Taylor" into "to thank PersonY", and "myself" into "themselves"."""
    tail = straighten(tail)
    by_length = sorted(binding.cast.items(), key=lambda item: -len(item[1].called))
    for variable, person in by_length:
        if person.kind in ("name", "role"):
            tail = _name_pattern(person).sub(variable, tail)
    free = next((v for v in ("PersonY", "PersonZ") if v not in binding.cast), "someone")
    tail = re.sub(r"(?i)\bthe speaker\b", binding.speaker or free, tail)
    tail = re.sub(r"(?i)\bthe listener\b", binding.listener or free, tail)
    tail = re.sub(r"(Person[XYZ])'(?!\w)", r"\1's", tail)
    speakers = {p.pronouns: v for v, p in by_length if p.pronouns not in THIRD_PERSON}
    words = _Words(tail)
    for index, word in enumerate(words.words):
        pronouns, case = PRONOUNS.get(word, (THEM, "object"))
        if not (speaker := speakers.get(pronouns)):
            continue
        if case == "reflexive":
            words.put(index, "themselves")
        elif case in ("possessive", "independent"):
            words.put(index, f"{speaker}'s")
        else:
            words.put(index, speaker)
            if case == "subject" and not look_up(words[index - 1]).verb:
                words.make_agree(index + 1, HIM)
    return neutral_pronouns(str(words))


def _name_pattern(person: Person) -> re.Pattern[str]:
    """Match a person's name, or its first or last word. "Will" does not match "will"."""
    called = straighten(person.called)
    parts = called.split()
    forms = [called]
    if person.kind == "role":
        forms.append(f"the {parts[-1]}")
        if len(parts) > 1:
            forms.append(rf"their {parts[-1]}")
    elif len(parts) > 1:
        forms += [" ".join(parts[1:])] * (len(parts) > 2)
        forms += [part for part in (parts[0], parts[-1]) if not look_up(part.lower()).known]
    is_word = person.kind == "name" and look_up(called.lower()).known
    choices = "|".join(map(re.escape, forms))
    if person.kind == "role" and len(parts) > 1:
        choices += rf"|(?:my|your|his|her|our|(?:Person)?[XYZ]'s) {re.escape(parts[-1])}"
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", 0 if is_word else re.IGNORECASE)


class _Words:
    """A tail whose words can be replaced one by one. Any index is valid."""

    def __init__(self, text: str) -> None:
        self._pieces = _WORD.split(text)
        self.words = [
            word if _VARIABLE.match(word) else word.lower() for word in self._pieces[1::2]
        ]

    def __getitem__(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def __str__(self) -> str:
        return "".join(self._pieces)

    def put(self, index: int, word: str) -> None:
        self._pieces[2 * index + 1] = word

    def verb_at(self, index: int) -> int:
        """Step over adverbs, to where a verb would be."""
        while is_a(self[index], "adverb") or (
            self[index][-2:] == "ly" and look_up(self[index]).adverb
        ):
            index += 1
        return index

    def make_agree(self, index: int, subject: Pronouns) -> None:
        """Make the verb at an index agree with a subject, with any that "and" joins to it."""
        index = self.verb_at(index)
        if self[index] in ("'re", "'m", "'ve"):
            verb = {"'ve": "have"}.get(self[index], "are")
            if agree(verb, subject) != verb or self[index] == "'m":
                self.put(index, " " + agree(verb, subject))
            return
        joined = [
            later
            for later in range(index + 2, len(self.words))
            if self[later - 1] == "and" and self.is_singular(index) and self.is_singular(later)
        ]
        for position in [index, *filter(self.is_usually_verb, joined)]:
            if (agreed := agree(self[position], subject)) != self[position]:
                self.put(position, agreed)

    def opens_with_verb(self) -> bool:
        """Tell "gets hit" and "is thanked" from "hands shake" and "clothes get wet"."""
        first = self.verb_at(0)
        entry, following = look_up(self[first]), self[first + 1]
        if not self.is_singular(first):
            return False
        if not entry.noun or is_mostly(entry.verb, "verb"):
            return True
        return not (is_a(following, "auxiliary") or look_up(following).form == "base")

    def is_singular(self, index: int) -> bool:
        """Tell whether a word could be a verb that goes with he or she, and not with they."""
        word = self[index]
        return word not in ("am", "are") and agree(word, THEM) != word

    def is_usually_verb(self, index: int) -> bool:
        entry = look_up(self[index])
        if not entry.noun or is_mostly(entry.verb, "verb"):
            return bool(entry.verb) or is_a(self[index], "auxiliary")
        return is_a(entry.verb, "personal-subject")


class _Tail(_Words):
    """One template on its way to being a text."""

    def __init__(self, template: str, relation: str, binding: Binding) -> None:
        super().__init__(template)
        self._binding = binding
        others = is_about_others(relation)
        self._owner, self._other = ("PersonY", "PersonX") if others else ("PersonX", "PersonY")
        self._missing: dict[str, Person] = {}
        # Who does the verb that is being read. It starts as the owner: "[PersonX wants] to rest".
        self._actor: str | None = self._owner
        self._acts_from = 1  # the word after that verb
        self._last: str | None = None
        self._last_verb = ""  # the verb whose object `_last` is

    def put_people(self) -> None:
        for index, word in enumerate(self.words):
            if _VARIABLE.fullmatch(word):
                self._variable(index, word)
            elif word in PRONOUNS and PRONOUNS[word][0] == THEM:
                self._pronoun(index, PRONOUNS[word][1])
            elif self._is_new_actor(index):
                self._actor, self._acts_from = None, index + 2

    def _variable(self, index: int, variable: str) -> None:
        person = self._person(variable)
        case = self._case(index, variable)
        if person.kind != "pronoun":
            self.put(index, person.called)
            if person.plural and self[index + 1] == "'s" and person.called.endswith("s"):
                self.put(index + 1, "'")
            elif person.plural and case == "subject":
                self.make_agree(index + 1, THEM)
        else:
            self._say(index, variable, case)
            if self[index + 1] == "'s":
                self.put(index + 1, "")
        if case == "subject" or (case == "object" and self._acts(index)):
            self._actor, self._acts_from = variable, index + 2
        self._last = variable
        self._last_verb = look_up(self[index - 1]).verb if case == "object" else ""

    def _person(self, variable: str) -> Person:
        if person := self._binding.cast.get(variable):
            return person
        has_someone = self._missing or any(
            p.called == "someone" for p in self._binding.cast.values()
        )
        return self._missing.setdefault(variable, _SOMEONE_ELSE if has_someone else _SOMEONE)

    def _case(self, index: int, variable: str) -> Case:
        before = self[index - 1]
        if self[index + 1] == "'s":
            following = self[index + 2]
            stands_alone = following in ("", ",") or is_a(following, "preposition", "connective")
            return "independent" if stands_alone else "possessive"
        verb = self[self.verb_at(index + 1)]
        entry = look_up(verb)
        if (is_a(verb, "auxiliary") and verb not in ("do", "have")) or verb in ("'ll", "'d"):
            return "subject"
        opens_clause = before in ("", ",") or is_a(
            before, "connective", "subordinator", "clause-opener"
        )
        reports = is_a(look_up(before).verb, "reporting")
        if (opens_clause or reports) and (entry.form in ("s", "past") or is_a(verb, "plain-past")):
            return "subject"
        if opens_clause and (entry.form == "base" or verb in ("do", "have")):
            return "subject"
        if variable == self._actor and not opens_clause and before not in _NOT_REFLEXIVE_AFTER:
            return "object" if before == "for" and verb == "to" else "reflexive"
        return "object"

    def _pronoun(self, index: int, case: Case) -> None:
        variable = self._meant_by(index, case)
        if variable in self._binding.cast and self._binding.cast[variable].pronouns != THEM:
            self._say(index, variable, case)
        elif case == "subject":
            self.make_agree(index + 1, THEM)
        if case == "subject" or (case == "object" and self._acts(index)):
            self._actor = variable

    def _meant_by(self, index: int, case: Case) -> str | None:
        """Return the variable that a form of "they" stands for, or None for things and others."""
        if case == "reflexive":
            return self._actor
        if case == "object":
            # Whoever acts is not "them": "people look at them".
            things = self._binding.plural_things or self._things_between(self._acts_from, index)
            return None if things else self._object_of(index)
        if self._things_between(1, index) or self[0] in ("others", "people"):
            return self._actor if case == "possessive" else None
        before, following = self[index - 1], self[index + 1]
        if self._last_verb == "ask" and following not in _PERMISSION:
            return self._last  # to ask PersonY if they are well
        if case == "subject":
            if look_up(self[index - 2]).verb == "ask" and following not in _PERMISSION:
                return self._other  # to ask why they left
            things = self._binding.plural_things and following in ("are", "were")
            return None if things else self._owner
        if self._last and (before == "for" or (before, self._last_verb) == ("with", "help")):
            return self._last  # to thank PersonY for their help
        return self._actor or self._owner

    def _object_of(self, index: int) -> str:
        """Return who "them" is: not the one acting, except in "to take it with them"."""
        if self._actor != self._owner:
            return self._owner
        carries = any(look_up(word).verb in ("take", "bring", "carry") for word in self.words)
        nearby = self[index - 1] in _NEARBY or (self[index - 1] == "with" and carries)
        return self._owner if nearby else self._other

    def _say(self, index: int, variable: str, case: Case) -> None:
        pronouns = self._binding.cast[variable].pronouns
        self.put(index, pronouns.form(case))
        if case == "subject":
            self.make_agree(index + 1, pronouns)

    def _acts(self, index: int) -> bool:
        """Tell whether an object does the next verb: "to ask PersonY to help"."""
        if self[index + 1] == "to":
            verb = self[index + 2]
            return look_up(verb).form == "base" or verb in ("be", "do", "have", "like", "not")
        bare = is_a(look_up(self[index - 1]).verb, "with-bare-verb") or self[index - 1] == "have"
        return bare and look_up(self[index + 1]).form == "base"

    def _is_new_actor(self, index: int) -> bool:
        if not (self[index] in _OTHER_SUBJECTS or is_role(self[index])):
            return False
        following = self[self.verb_at(index + 1)]
        finite = look_up(following).verb or is_a(following, "auxiliary")
        return bool(finite) or self._acts(index)

    def _things_between(self, first: int, end: int) -> bool:
        """Tell whether the tail has its own plural for "they" to mean: "to pick and eat them"."""
        return any(
            look_up(word).plural or word in ("others", "people", "children", "everyone", "someone")
            for word in self.words[first:end]
        )
