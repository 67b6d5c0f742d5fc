"""ATOMIC's terse present-tense events, rewritten as people write sentences."""

import re
from collections.abc import Mapping
from random import Random

from ifthen.knowledge import NONE
from ifthen.text.words import verbs
from ifthen.training.compact.examples import WORKERS, Example

_ADVERB = r"(?:\w+ly|never|also|just|almost|soon|often|always|still|no longer) "
_CLAUSE = re.compile(
    rf"(?P<who>Person[XY]) (?P<adverb>(?:{_ADVERB})*+)(?P<verb>[a-z]+s)\b(?!')(?P<rest>.*)"
)
# PersonY as an object. Before a bare noun it is more often a possessive that lost its ending.
_OBJECT = re.compile(
    r"(?P<particle> (?:at|to|on|with|for|after))? PersonY(?P<rest>(?: (?:\w+ly|___|an?|the|some"
    r"|to|for|with|in|into|on|at|of|about|from|up|down|out|off|over|away|back|again|home|how|what"
    r"|that|money|anyway|alone|so|very|one|around|through|PersonX)\b.*| ___.*)?)"
)
_SECOND_VERB = re.compile(r"(?<= and )(?:goes|gets|takes|makes|has|gives|puts|eats|runs|says)\b")
_NO_PASSIVE = frozenset(
    "be have do become get let want go come feel seem sit stand live stay fall run walk".split()
)

# Settings that say when, and so leave the answers as they are.
_TIMES = (
    "yesterday, today, last night, this morning, last week, the other day, on Tuesday, one day, "
    "that afternoon, earlier today, a few days ago, in the end, after a while, that evening, "
    "last month, the next day, at some point, later that day, over the weekend, once again"
).split(", ")
_OPENERS = ("so", "then", "well,", "and then", "apparently", "as it turned out,", "I heard that")

# Whose answer becomes whose when the event is told from the other person's side. How that person
# feels stands in for how they are seen, which nobody was asked.
_MIRRORED = {
    "oEffect": ["xEffect"],
    "oReact": ["xReact", "xAttr"],
    "oWant": ["xWant"],
    "xEffect": ["oEffect"],
    "xReact": ["oReact"],
    "xWant": ["oWant"],
}


def is_terse(event: str) -> bool:
    return bool(_CLAUSE.fullmatch(event))


def retell(event: str, rng: Random) -> str:
    """Return the event as it is, or in another tense and perhaps with a word on when."""
    if rng.random() < 0.3:
        event = event.replace("the ___", "something").replace("___", "something")
    clause = _CLAUSE.fullmatch(event)
    if not clause or rng.random() < 0.45:
        return event
    adverb, base, rest = clause["adverb"], verbs.base_form(clause["verb"]), clause["rest"]
    draw = rng.random()
    if draw < 0.05:
        phrase = adverb + base  # as graphs that were mined from text have it
    elif draw < 0.85 or base in ("be", "do"):
        rest = _SECOND_VERB.sub(lambda verb: verbs.past_tense(verbs.base_form(verb[0])), rest)
        phrase = adverb + verbs.past_tense(base)
    elif draw < 0.95:
        phrase = f"{rng.choice(['is', 'was'])} {adverb}{verbs.present_participle(base)}"
    else:
        phrase = f"{rng.choice(['has', 'had'])} {adverb}{verbs.past_participle(base)}"
    event, time = f"{clause['who']} {phrase}{rest}", rng.choice(_TIMES)
    settings = [event, f"{event} {time}", f"{time}, {event}", f"{rng.choice(_OPENERS)} {event}"]
    return rng.choices(settings, weights=[70, 17, 9, 4])[0]


def from_the_other_side(example: Example) -> Example | None:
    """Turn "PersonX hires PersonY" into "PersonX is hired by PersonY", exchanging the answers."""
    if not (passive := _passive(example.event)):
        return None
    tails = {
        (mirrored, _swap_people(tail)): weight
        for (relation, tail), weight in example.tails.items()
        for mirrored in _MIRRORED.get(relation, ())
        if tail != NONE
    }
    if not tails:
        return None
    if any(relation == "xIntent" for relation, _ in example.tails):
        tails["xIntent", NONE] = WORKERS  # nobody intends what is done to them
    return Example(passive, tails)


def other_views(
    event: str, tails: Mapping[tuple[str, str], float]
) -> list[tuple[str, Mapping[tuple[str, str], float]]]:
    """Tell "PersonX hires PersonY" in the ways in which the variable goes against the word order.

    They are "PersonY hires PersonX" and "PersonX is hired by PersonY", with the answers exchanged,
    and "PersonY is hired by PersonX".
    """
    if not _CLAUSE.fullmatch(event) or event.find("PersonY") <= 0:
        return []
    mirrored = {
        (_MIRRORED[relation][0], _swap_people(tail)): weight
        for (relation, tail), weight in tails.items()
        if relation in _MIRRORED and tail != NONE
    }
    if not mirrored:
        return []
    if any(relation == "xIntent" for relation, _ in tails):
        mirrored["xIntent", NONE] = WORKERS  # nobody intends what is done to them
    views: list[tuple[str, Mapping[tuple[str, str], float]]] = [(_swap_people(event), mirrored)]
    if passive := _passive(event):
        views += [(passive, mirrored), (_swap_people(passive), tails)]
    return views


def _passive(event: str) -> str | None:
    clause = _CLAUSE.fullmatch(event)
    target = clause and clause["who"] == "PersonX" and _OBJECT.fullmatch(clause["rest"])
    if not clause or not target or (base := verbs.base_form(clause["verb"])) in _NO_PASSIVE:
        return None
    done = f"{clause['adverb']}{verbs.past_participle(base)}{target['particle'] or ''}"
    return f"PersonX is {done}{_swap_people(target['rest'])} by PersonY"


def _swap_people(text: str) -> str:
    return re.sub("Person([XY])", lambda name: "PersonY" if name[1] == "X" else "PersonX", text)
