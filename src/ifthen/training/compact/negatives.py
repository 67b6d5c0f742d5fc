"""Wrong answers, made up from right ones in each of the ways in which a model goes wrong."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

from ifthen.knowledge import GROUPS, NONE
from ifthen.text.words.verbs import base_form, past_tense, third_person
from ifthen.training.compact.lessons import Answer, Lesson
from ifthen.training.compact.rivals import topic

_OTHER_TIME = {"xNeed": "xWant", "isAfter": "isBefore", "xReason": "Causes"}
_OTHER_PERSON = {"xEffect": "oEffect", "xReact": "oReact", "xWant": "oWant"}
_CONTRARY = {"Desires": "NotDesires", "HinderedBy": "isAfter"}
_OPPOSITES = """
    pass/fail win/lose save/waste catch/miss accept/refuse
    buy/sell love/hate like/dislike remember/forget start/stop open/close stay/leave help/hurt
    hire/fire praise/scold thank/blame laugh/cry smile/frown agree/argue reward/punish fix/break
    happy/sad glad/upset proud/ashamed calm/nervous relieved/worried excited/bored grateful/angry
    pleased/annoyed satisfied/disappointed brave/cowardly kind/cruel generous/selfish smart/foolish
    careful/careless honest/dishonest polite/rude lucky/unlucky strong/weak hardworking/lazy
    good/bad better/worse more/less early/late rich/poor clean/dirty wet/dry hot/cold full/hungry
    safe/scared healthy/sick tired/rested
"""
_STOCK = """
    to do something; to get a plan; to have a plan; to make a plan; to be there; to get it done;
    to have something; to do it; to do something else; to know something; to get something;
    to have a reason; to be a person; to go somewhere; to have an idea; to do the thing
"""
_PREDICATE = re.compile(r"PersonX ([a-z]+)((?: [\w']+){0,3})\W*$")
_VERB_FORMS = (str, third_person, past_tense)


class Spoiler:
    """Makes up wrong answers. A few will be right by chance, which a classifier can bear."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._tails: defaultdict[str, list[str]] = defaultdict(list)
        for lesson in lessons:
            for relation, tail in _said(lesson):
                self._tails[relation].append(tail)
        self._stock = [" ".join(tail.split()) for tail in _STOCK.split(";")]
        self._opposites = {
            form(word): form(opposite)
            for first, second in (pair.split("/") for pair in _OPPOSITES.split())
            for word, opposite in ((first, second), (second, first))
            for form in _VERB_FORMS
        }

    def spoil(self, lesson: Lesson, rival: Lesson, count: int, rng: Random) -> list[Answer]:
        """Return up to `count` wrong answers. The reading of `rival` is a similar one."""
        if not (said := _said(lesson)):
            return []
        rivals = _said(rival)
        # What was said of another view, context or negation of the same text teaches the most.
        is_twin = rival.reading != lesson.reading and topic(rival.reading) == topic(lesson.reading)

        def of_another_text(relation: str, _: str) -> Answer:
            return relation, rng.choice(self._tails[relation] or [NONE])

        ways: dict[Callable[[str, str], Answer | None], float] = {
            of_another_text: 5,
            lambda *_: rng.choice(rivals) if rivals else None: 12 if is_twin else 3,
            lambda relation, tail: _exchanged(_OTHER_TIME, relation, tail): 7,
            lambda relation, tail: _exchanged(_OTHER_PERSON, relation, tail): 5,
            lambda relation, tail: _exchanged(_CONTRARY, relation, tail): 1,
            lambda relation, tail: (relation, self._opposite(tail, rng)): 4,
            lambda relation, _: self._echo(relation, lesson.reading, rng): 2,
            lambda relation, tail: self._vague(relation, rng): 0.5,
            lambda relation, tail: (relation, _garbled(tail, lesson.reading, rng)): 1,
        }
        drawn = rng.choices(list(ways), list(ways.values()), k=3 * count)
        wrong = dict.fromkeys(filter(None, (way(*rng.choice(said)) for way in drawn)))
        known = {relation for relation, _ in lesson.tails}
        usable = (a for a in wrong if a not in lesson.tails and a[1] != NONE and self._tails[a[0]])
        return sorted(usable, key=lambda answer: answer[0] not in known)[:count]

    def _opposite(self, tail: str, rng: Random) -> str:
        words = tail.split()
        if places := [place for place, word in enumerate(words) if word in self._opposites]:
            place = rng.choice(places)
            words[place] = self._opposites[words[place]]
        elif words[0] == "to" and "not" not in words and rng.random() < 0.1:
            words.insert(1, "not")
        return " ".join(words)

    def _echo(self, relation: str, reading: str, rng: Random) -> Answer | None:
        """Answer with the event itself, or with its opposite."""
        found = _PREDICATE.search(reading)
        if not found or (verb := base_form(found[1])) in ("be", "have", "do", found[1]):
            return None
        if rng.random() < 0.5:
            verb = self._opposites.get(verb, verb)
        elif relation == "xIntent":
            return None  # "to eat bread" is a fair intent of eating bread
        if relation == "xNeed" or (relation == "xWant" and verb == base_form(found[1])):
            return relation, f"to {verb}{found[2]}"
        if relation == "xEffect":
            return relation, f"{third_person(verb)}{found[2]}"
        if relation in ("isAfter", "isBefore"):
            return relation, f"PersonX {third_person(verb)}{found[2]}"
        return None

    def _vague(self, relation: str, rng: Random) -> Answer | None:
        return (relation, rng.choice(self._stock)) if relation in GROUPS["voluntary"] else None


def _said(lesson: Lesson) -> Sequence[Answer]:
    return [answer for answer in lesson.tails if answer[1] != NONE]


def _exchanged(pairs: dict[str, str], relation: str, tail: str) -> Answer | None:
    other = pairs.get(relation) or next((a for a, b in pairs.items() if b == relation), None)
    return (other, tail) if other else None


def _garbled(tail: str, reading: str, rng: Random) -> str:
    words, of_text = tail.split(), re.findall(r"\b[a-z]{3,}", reading) or ["thing"]
    choices = [
        [rng.choice(of_text)] * rng.randint(2, 4),
        rng.choices(of_text, k=3),
        rng.sample(words, len(words)) if len(words) > 2 else words * 2,
        [*words, rng.choice(["the", "and", "a", words[-1]])],
    ]
    return " ".join(rng.choice(choices))
