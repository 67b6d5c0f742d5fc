"""Put people back into a tail, with the grammar that each of them needs, and take them out."""

import re

from ifthen.knowledge import GROUPS, RELATIONS_BY_NAME, VARIABLES, is_about_others
from ifthen.text.people import Binding, Person
from ifthen.text.people.cast import role_words, usual_role
from ifthen.text.people.mentions import find_mentions
from ifthen.text.people.roles import is_role
from ifthen.text.tails.editing import Words
from ifthen.text.tails.spelling import neutral_pronouns, spell_variables
from ifthen.text.words import Tokens, agree, is_a, look_up, straighten
from ifthen.text.words.pronouns import HER, HIM, ME, PRONOUNS, THEM, US, YOU, Case, Pronouns

_SPEAKS_OF_PEOPLE = re.compile(r"\b(?:person|[xyz]\b|the[ymi]|s?he\b|hi[ms]|her)", re.I | re.ASCII)
_OWNED = re.compile(r"(Person[XYZ])'s (\w+)(?: Person[XYZ]\b)?")
_SOMEONE = Person("someone", "role")
_SOMEONE_ELSE = Person("someone else", "role")
_NEARBY = ("around", "behind", "beside")
_NOT_REFLEXIVE_AFTER = (*_NEARBY, "near", "with", "like", "than", "and")
_PERMISSION = ("can", "could", "may")
_ABOUT_THINGS = (*GROUPS["physical"], "isFilledBy")
_OTHER_SUBJECTS = ("others", "someone", "everyone", "somebody", "everybody", "anyone", "who", "it")


def render(template: str, relation: str, binding: Binding) -> str:
    """Turn "to protect PersonX" into "to protect Alex" or "to protect myself".

    "Their" and "themselves" belong to the relation's owner: PersonY for oEffect, oReact and oWant,
    and otherwise PersonX. They take a gender only where the text gave the owner one. An effect
    agrees with its owner: "gets tired" for Alex, "get tired" for me.
    """
    owner = binding.cast.get("PersonY" if is_about_others(relation) else "PersonX")
    subject = _agrees_as(owner) if owner and relation in ("xEffect", "oEffect") else HIM
    is_thing = relation in _ABOUT_THINGS and "person" not in template.lower()
    if is_thing or (subject == HIM and not _SPEAKS_OF_PEOPLE.search(template)):
        return template
    template = neutral_pronouns(spell_variables(straighten(template)))
    tail = _Tail(_OWNED.sub(lambda owned: _once(owned, binding), template), relation, binding)
    tail.put_people()
    if subject != HIM and tail.opens_with_verb():
        tail.make_agree(0, subject)
    return str(tail)


def _once(owned: re.Match[str], binding: Binding) -> str:
    """Take "PersonX's son" for PersonX where that is the son, or it would be "my son's son"."""
    person = binding.cast.get(owned[1])
    return owned[1] if person and usual_role(owned[2]) in person.roles else owned[0]


def about(phrase: str, person: Person | None) -> str:
    """Turn "How does PersonX feel?" into "How does Alex feel?" or "How do I feel?"."""
    person = person or _SOMEONE
    said = person.pronouns.object if "to PersonX" in phrase else person.pronouns.subject
    words = (agree(w, _agrees_as(person)) if w in ("is", "does") else w for w in phrase.split())
    return " ".join(words).replace("PersonX", said if person.kind == "pronoun" else person.called)


def _agrees_as(person: Person) -> Pronouns:
    """Return the pronoun whose verbs a person takes: HIM for any one name or role."""
    own = person.pronouns if person.kind == "pronoun" else THEM if person.plural else HIM
    return HIM if own == HER else own


def to_template(tail: str, binding: Binding) -> str:
    """Turn "to thank Taylor" into "to thank PersonY", and "myself" into "themselves".

    "The speaker" or "the listener" takes the first free variable if they have none.
    """
    tail = _without_roles(straighten(tail), binding)
    for variable, person in sorted(binding.cast.items(), key=lambda item: -len(item[1].called)):
        if person.kind == "name" or (person.kind == "role" and not any(map(is_role, person.roles))):
            tail = _name_pattern(person).sub(variable, tail)
    free = next((variable for variable in VARIABLES[1:] if variable not in binding.cast), "someone")
    for role, voice in (("speaker", binding.speaker), ("listener", binding.listener)):
        if role not in binding.text.lower():
            tail = re.sub(rf"(?i)\bthe {role}\b", voice or free, tail)
    voices = {ME: binding.speaker, US: binding.speaker, YOU: binding.listener}
    voices |= {p.pronouns: v for v, p in binding.cast.items() if p.pronouns in (ME, US, YOU)}
    words = Words(re.sub(r"(Person[XYZ])'(?!\w)", r"\1's", tail))
    for index, word in enumerate(words.words):
        pronouns, case = PRONOUNS.get(word, (THEM, "object"))
        if not (voice := voices.get(pronouns)):
            continue
        owns = case in ("possessive", "independent")
        words.put(index, "themselves" if case == "reflexive" else voice + "'s" * owns)
        if case == "subject" and not look_up(words[index - 1]).verb:
            words.make_agree(index + 1, HIM)
    return neutral_pronouns(str(words))


def _without_roles(tail: str, binding: Binding) -> str:
    """Put a variable for "the friend", "my friend" or "Mom", where one bound person is that."""
    has_roles = any(is_role(word) for person in binding.cast.values() for word in person.roles)
    tokens = Tokens(tail if has_roles else "")
    for top in reversed(find_mentions(tokens)):
        for mention in top.with_owners:
            own = tokens.all[mention.owner.end if mention.owner else mention.first : mention.end]
            words = role_words(token.word for token in own)
            fitting = [v for v, person in binding.cast.items() if words and words <= person.roles]
            opening = tokens[mention.first].word
            is_own = opening in ("their", "personx", "x") and fitting == ["PersonX"]
            is_another = is_own or opening in ("a", "an", "some")
            if mention.kind == "role" and len(fitting) == 1 and not is_another:
                tail = tail[: tokens[mention.first].start] + fitting[0] + tail[own[-1].end :]
                break
    return tail


def _name_pattern(person: Person) -> re.Pattern[str]:
    """Match what a person is called, or a part of their name. "Will" does not match "will"."""
    forms, titles = [straighten(person.called)], ""
    if person.kind == "name" and not person.plural:
        parts = forms[0].split()
        own = [part for part in parts if not is_a(part.lower().strip("."), "title")]
        forms += [" ".join(own), own[0], own[-1]] if own else []
        titles = f"(?:{re.escape(parts[0])} )?" * (own != parts)
    is_word = person.kind == "name"
    exact = {form for form in forms if is_word and look_up(form.lower()).known}
    choices = (f"(?{'-i' * (form in exact)}:{re.escape(form)})" for form in forms)
    return re.compile(rf"(?<!\w){titles}(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)


class _Tail(Words):
    """One template on its way to being a text."""

    def __init__(self, template: str, relation: str, binding: Binding) -> None:
        super().__init__(template)
        self._binding = binding
        others = is_about_others(relation)
        self._owner, self._other = ("PersonY", "PersonX") if others else ("PersonX", "PersonY")
        self._is_sentence = relation not in RELATIONS_BY_NAME
        self._missing: dict[str, Person] = {}
        # Who does the verb that is being read. It starts as the owner: "[PersonX wants] to rest".
        self._actor: str | None = self._owner
        self._acts_from = 1  # the word after that verb
        self._last: str | None = None
        self._last_verb = ""  # the verb whose object `_last` is

    def put_people(self) -> None:
        is_pair = {self[0], self[2]} <= set(VARIABLES) and self[1] == "and" and self[3] != "'s"
        if is_pair:
            self._pair()
        for index, word in list(enumerate(self.words))[3 if is_pair else 0 :]:
            if word in VARIABLES and is_role(self[index - 1]) and self._is_apposed(index):
                self.drop(index)  # their friend PersonZ
            elif word in VARIABLES:
                self._variable(index, word)
            elif word in PRONOUNS and PRONOUNS[word][0] == THEM:
                self._pronoun(index, PRONOUNS[word][1])
            elif self._is_new_actor(index):
                self._actor, self._acts_from = None, index + 2

    def _pair(self) -> None:
        """Open with "Taylor and I"."""
        people = sorted(map(self._person, (self[0], self[2])), key=lambda p: p.pronouns in (ME, US))
        for index, person in zip((0, 2), people, strict=True):
            self.put(index, person.pronouns.subject if person.kind == "pronoun" else person.called)
        self._actor = self._owner = ""

    def _is_apposed(self, index: int) -> bool:
        """Tell whether a variable only repeats the role before it, and has no name to add."""
        person = self._binding.cast.get(self[index])
        is_described = self[index - 2] in ("'s", "their", "the") and self[index + 1] != "'s"
        is_gift = any(is_a(look_up(word).verb, "giving") for word in self.words[:index])
        is_named = person is not None and person.kind == "name"
        return is_described and not (is_named or (is_gift and self[index + 1]))

    def _variable(self, index: int, variable: str) -> None:
        person = self._person(variable)
        case = self._case(index, variable)
        is_repeated = index > 0 and variable == self[0] == self._actor and self[1] != "'s"
        if person.kind != "pronoun" and not (is_repeated and case in ("possessive", "reflexive")):
            self.put(index, person.called)
            if person.plural and self[index + 1] == "'s" and person.called.endswith("s"):
                self.put(index + 1, "'")
            elif person.plural and case == "subject":
                self.make_agree(index + 1, THEM)
        else:
            self._say(index, variable, case)
            if self[index + 1] == "'s":
                self.drop(index + 1)
        if case == "subject" or (case == "object" and self._acts(index)):
            self._actor, self._acts_from = variable, index + 2
        if case == "subject" and index == 0 and variable == self._other and self._is_sentence:
            self._owner, self._other = self._other, self._owner
        self._last = variable
        self._last_verb = look_up(self[index - 1]).verb if case == "object" else ""

    def _person(self, variable: str) -> Person:
        if person := self._binding.cast.get(variable):
            return person
        has_someone = self._missing or _SOMEONE in self._binding.cast.values()
        return self._missing.setdefault(variable, _SOMEONE_ELSE if has_someone else _SOMEONE)

    def _case(self, index: int, variable: str) -> Case:
        before = self[index - 1]
        if self[index + 1] == "'s":
            following = self[index + 2]
            stands_alone = following in ("", ",") or is_a(following, "preposition", "connective")
            return "independent" if stands_alone else "possessive"
        verb = self[self.verb_at(index + 1)]
        is_finite = verb not in ("", "to", "and") and look_up(verb).form not in ("base", "ing")
        entry = look_up(verb)
        is_helper = entry.is_a("auxiliary") and verb not in ("do", "have")
        if (index == 0 and is_finite) or is_helper or verb in ("'ll", "'d"):
            return "subject"
        opens_clause = is_a(before, "connective", "subordinator", "clause-opener")
        opens_clause |= before in ("", ",")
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
        pronouns = self._person(variable).pronouns
        self.put(index, getattr(pronouns, case))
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
        others = ("others", "people", "children", "everyone", "someone")
        return any(look_up(word).plural or word in others for word in self.words[first:end])
