"""One pass over the lessons: each with its own draw of wrong answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ifthen.knowledge import NONE
from ifthen.training.compact.lessons import Answer, Lesson
from ifthen.training.compact.negatives import Spoiler
from ifthen.training.compact.rewriting import is_terse, other_views, retell
from ifthen.training.compact.rivals import pair_rivals

_MOST_TAILS = 36  # attention among a text's tails is quadratic
_MOST_WRONG = 12
_OTHER_VIEW_SHARE = 0.7
_CRITICIZED_SHARE = 0.22  # of the lessons without verdicts
_CRITICIZED_VERDICTS = 8
_PADDED_SHARE = 0.05
_MOST_OTHER_LINES = 10


def draw_epoch(lessons: Sequence[Lesson], rng: Random) -> list[Lesson]:
    spoiler = Spoiler(lessons)
    order = pair_rivals([lesson.reading for lesson in lessons], rng)
    epoch = []
    for place, index in enumerate(order):
        lesson, rival = lessons[index], lessons[order[min(place ^ 1, len(order) - 1)]]
        if lesson.verdicts:
            epoch.append(replace(lesson, criticized=_some_verdicts(lesson.verdicts, rng)))
            continue
        epoch += [_quizzed(part, rival, spoiler, rng) for part in _parts(lesson, rng)]
        views = other_views(lesson.reading, lesson.tails)
        if views and rng.random() < _OTHER_VIEW_SHARE:
            view = _parts(Lesson(*rng.choice(views)), rng)[0]
            epoch.append(_quizzed(view, lesson, spoiler, rng))
    # Where there is natural text to learn from, it should keep its own manner of answering.
    if 2 * sum(is_terse(lesson.reading) for lesson in lessons) > len(lessons):
        epoch = [o if o.verdicts else replace(o, reading=retell(o.reading, rng)) for o in epoch]
    rng.shuffle(epoch)
    has_contexts = any("\n" in lesson.reading for lesson in lessons)
    return [_after_other_talk(one, lessons, rng) for one in epoch] if has_contexts else epoch


def _after_other_talk(lesson: Lesson, lessons: Sequence[Lesson], rng: Random) -> Lesson:
    """Written contexts are short and all to the point. Real ones are long, and mostly beside it."""
    share = _PADDED_SHARE * (2 if "\n" in lesson.reading else not is_terse(lesson.reading))
    if rng.random() >= share:
        return lesson
    others = rng.choices(lessons, k=rng.randint(2, _MOST_OTHER_LINES))
    lines = [other.reading.rpartition("\n")[2] for other in others]
    return replace(lesson, reading="\n".join([*lines, lesson.reading]))


def _parts(lesson: Lesson, rng: Random) -> list[Lesson]:
    """Take a lesson with very many tails in parts, and one with a few too many by a sample."""
    tails = rng.sample(list(lesson.tails.items()), len(lesson.tails))
    count = max(1, round(len(tails) / _MOST_TAILS))
    return [Lesson(lesson.reading, dict(tails[part::count][:_MOST_TAILS])) for part in range(count)]


def _quizzed(lesson: Lesson, rival: Lesson, spoiler: Spoiler, rng: Random) -> Lesson:
    right = [answer for answer in lesson.tails if answer[1] != NONE]
    wrong = spoiler.spoil(lesson, rival, min(_MOST_WRONG, len(right)), rng)
    genuine = dict.fromkeys(right, True) | dict.fromkeys(wrong, False)
    asked: list[Answer] = []
    if wrong and rng.random() < _CRITICIZED_SHARE:
        for answer in wrong[:2]:
            asked += [answer, rng.choice([own for own in right if own[0] == answer[0]] or right)]
    return Lesson(
        lesson.reading,
        lesson.tails,
        genuine=genuine,
        criticized={answer: genuine[answer] for answer in asked},
    )


def _some_verdicts(verdicts: Mapping[Answer, bool], rng: Random) -> dict[Answer, bool]:
    """Draw a right and a wrong answer to the same question where there are both."""
    if len(verdicts) <= _CRITICIZED_VERDICTS:
        return dict(verdicts)
    drawn: defaultdict[str, dict[bool, Answer]] = defaultdict(dict)
    for answer in rng.sample(list(verdicts), len(verdicts)):
        drawn[answer[0]].setdefault(verdicts[answer], answer)
    answers = [answer for of_relation in drawn.values() for answer in of_relation.values()]
    return {answer: verdicts[answer] for answer in answers[:_CRITICIZED_VERDICTS]}
