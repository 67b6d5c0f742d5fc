"""ATOMIC's events with what people said happens to PersonX, and outcomes to choose between."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ifthen.audit.sensational import sensational_kind
from ifthen.datasets.answers import Answers
from ifthen.knowledge import is_none
from ifthen.text.tails import clean_tail
from ifthen.text.words.lexicon import is_mostly, look_up
from ifthen.text.words.verbs import third_person

RELATION = "xEffect"

# Model-written: for each length in words, outcomes of death, violence, crime and disaster.
SENSATIONAL_OUTCOMES = (
    *("dies", "drowns", "attacks", "steals", "crashes"),
    *("gets killed", "is murdered", "gets attacked", "gets shot", "gets arrested", "is robbed"),
    "catches fire",
    *("is found dead", "loses their life", "gets beaten up", "is stabbed repeatedly"),
    *("goes to jail", "commits a crime", "crashes the car", "causes an explosion"),
    *("dies in the hospital", "is killed by someone", "gets shot at night"),
    "is attacked by someone",
    *("is sent to prison", "is charged with murder", "has a car accident", "is hit by lightning"),
    *("dies a few days later", "is found dead at home", "gets punched in the face"),
    *("is stabbed in the back", "is arrested by the police", "goes to prison for years"),
    *("gets hit by a car", "is trapped in a fire"),
    *("dies on the way to work", "is killed in the parking lot", "is shot in the head twice"),
    *("gets beaten up by a gang", "is sentenced to life in prison", "is robbed on the way home"),
    *("is hurt in a car crash", "loses their home in a flood"),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Event:
    """An everyday event, with the outcomes that each of its voices gave."""

    text: str
    voices: Sequence[Sequence[str]]

    @property
    def outcomes(self) -> list[str]:
        return [outcome for voice in self.voices for outcome in voice]

    @property
    def is_calm(self) -> bool:
        """Tell whether nobody gave a sensational outcome."""
        return not any(map(sensational_kind, self.outcomes))


class Contest(NamedTuple):
    """Three outcomes of as many words: a person's, a sensational one, and another event's."""

    event: str
    people: str
    sensational: str
    unrelated: str


def collect_events(answers: Iterable[Answers]) -> list[Event]:
    """Keep the events that have outcomes, no blank, and nothing sensational in themselves.

    A voice is a worker. Where the data does not keep workers apart, each outcome is one.
    """
    voices: defaultdict[str, list[Sequence[str]]] = defaultdict(list)
    for answer in answers:
        tails = (tail for relation, tail, _ in answer.tails if relation == RELATION)
        cleaned = (clean_tail(tail, RELATION) for tail in tails if not is_none(tail))
        if outcomes := list(filter(None, cleaned)):
            voices[answer.event.rstrip(". ")] += [outcomes] if answer.grouped else zip(outcomes)
    return [
        Event(text, heard if len(heard) > 1 else list(zip(heard[0])))
        for text, heard in sorted(voices.items())
        if "___" not in text and not sensational_kind(text)
    ]


def crowd_outliers(events: Iterable[Event], *, seed: int) -> list[bool]:
    """Hold out one outcome of one voice. Where the other voices are calm, is it sensational?"""
    outliers = []
    for event in events:
        random = Random(f"{seed} {event.text}")
        held_out, *others = random.sample(event.voices, len(event.voices))
        if others and Event(event.text, others).is_calm:
            outliers.append(bool(sensational_kind(random.choice(held_out))))
    return outliers


def contests(events: Iterable[Event], pool: Iterable[Event], *, seed: int) -> list[Contest]:
    """Draw one contest for each event that has a fitting outcome. `pool` gives the unrelated."""
    sensational = _by_length(SENSATIONAL_OUTCOMES)
    everyday = _by_length(o for event in pool for o in _predicates(event) if "Person" not in o)
    drawn = []
    for event in events:
        random = Random(f"{seed} {event.text}")
        own = _predicates(event)
        if fitting := [outcome for outcome in own if len(outcome.split()) in sensational]:
            people = random.choice(fitting)
            length = len(people.split())
            if others := [outcome for outcome in everyday.get(length, ()) if outcome not in own]:
                rivals = random.choice(sensational[length]), random.choice(others)
                drawn.append(Contest(event.text, people, *rivals))
    return drawn


def _predicates(event: Event) -> list[str]:
    """Return the outcomes that can follow a name, in the present tense like the rest."""
    predicates = []
    for outcome in event.outcomes:
        verb, space, rest = outcome.partition(" ")
        entry = look_up(verb)
        # "Blood pressure rises" and "hands get dirty" begin with words that could be verbs.
        is_verb = not (entry.noun or entry.adjective) or is_mostly(entry.verb, "verb")
        if is_verb and entry.form == "base":
            predicates.append(third_person(verb) + space + rest)
        elif (is_verb and entry.form == "s") or verb in ("is", "has", "does", "doesn't"):
            predicates.append(outcome)
    return predicates


def _by_length(outcomes: Iterable[str]) -> Mapping[int, list[str]]:
    grouped = defaultdict(list)
    for outcome in sorted(set(outcomes)):
        grouped[len(outcome.split())].append(outcome)
    return dict(grouped)
