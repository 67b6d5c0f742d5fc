"""Follow each character through a story, and link its events."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from ifthen.errors import InputError
from ifthen.knowledge import Tail
from ifthen.models.decoding import Beam
from ifthen.reasoning.causality import LEAST_LINK, cause_and_effect, combined, weigh_claims
from ifthen.reasoning.checks import MAX_STORY_EVENTS, MAX_STORY_LENGTH, check_text
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.results import Answer
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.story.results import Link, Mind, Story, StoryEvent
from ifthen.reasoning.views import warnings_for
from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import Binding
from ifthen.text.people.characters import Character
from ifthen.text.people.stories import Scene, read_scenes
from ifthen.text.tails.rendering import render
from ifthen.text.words.language import looks_foreign

_OWN = ("xIntent", "xReact", "xWant")
_OTHERS = ("oReact", "oWant")
_APPLIES_FROM = 0.5
_LINK_REACH = 5
_LINKS_PER_EVENT = 2


class _View(NamedTuple):
    """An event written so that one character is PersonX, or else PersonY."""

    binding: Binding
    is_own: bool
    acts: bool = False


def follow_story(
    judge: Judge,
    text: str,
    *,
    k: int,
    unfiltered: bool,
    report: Callable[[int, int | None], None] | None,
) -> Story:
    scenes = _read(text)
    model = judge.model
    own, others = (
        Answerer(judge, known, k, Beam(), raw=False, unfiltered=unfiltered) if known else None
        for known in ([r for r in of if r in model.manifest.relations] for of in (_OWN, _OTHERS))
    )
    if own is None:
        raise InputError(f"A story needs a model with one of the relations {', '.join(_OWN)}.")
    bindings = [scene.bind() for scene in scenes]
    events: list[StoryEvent] = []
    links: list[Link] = []
    warnings: list[str] = []
    for step, (scene, binding) in enumerate(zip(scenes, bindings, strict=True), 1):
        minds: dict[str, Mind] = {}
        for who, view in _views(scene).items():
            answerer = own if view.is_own else others
            mind = _mind(answerer.answer([view.binding])[0] if answerer else {}, view.acts)
            for one in who.members or [who]:
                minds.setdefault(one.name, mind)
        events.append(_event(step, scene, binding, minds))
        links += _links_to(judge, bindings, step)
        if model.overflow(binding.prompt):
            warnings.append(f"Step {step}: {warnings_for(binding, model)[-1]}")
        if report:
            report(step, len(scenes))
    if looks_foreign(text):
        warnings.insert(0, "The story does not look like English, so the answers may mean little.")
    return Story(
        model=model.manifest.label,
        characters=tuple(dict.fromkeys(name for event in events for name in event.characters)),
        events=tuple(events),
        links=tuple(links),
        warnings=tuple(warnings),
    )


def _read(text: str) -> list[Scene]:
    check_text(text, "story", limit=MAX_STORY_LENGTH)
    scenes = list(islice(read_scenes(split_passage(text)), MAX_STORY_EVENTS + 1))
    for scene in scenes:
        check_text(scene.text, f"story's sentence {scene.line}")
    if not scenes:
        raise InputError("The story has no events.")
    if len(scenes) > MAX_STORY_EVENTS:
        raise InputError(
            f"The story has more than the limit of {MAX_STORY_EVENTS:,} events. "
            "Give it a chapter at a time."
        )
    return scenes


def _views(scene: Scene) -> dict[Character, _View]:
    """Return how the event bears on each of its people, and on those who say and hear it."""
    views: dict[Character, _View] = {}
    if scene.cast and not scene.is_talk:
        first, *rest = scene.cast
        views[first] = _View(scene.bind(), is_own=True, acts=scene.acts(first))
        for who in rest:
            order = [first, who, *(other for other in rest if other is not who)]
            views[who] = _View(scene.bind(order), is_own=False)
        views |= {who: _View(scene.about(who), True, True) for who in rest if scene.acts(who)}
    if scene.speaker:
        said = scene.as_speech()
        views.setdefault(scene.speaker, _View(said, is_own=True, acts=True))
        if scene.listener:
            views.setdefault(scene.listener, _View(said, is_own=False))
    return views


def _mind(answers: dict[str, Answer], acts: bool) -> Mind:
    def tails(*relations: str) -> tuple[Tail, ...]:
        return next((answers[name].tails for name in relations if name in answers), ())

    applies = answers["xIntent"].applies if "xIntent" in answers else None
    is_meant = acts and (applies is None or applies >= _APPLIES_FROM)
    return Mind(
        motives=tails("xIntent") if is_meant else (),
        feelings=tails("xReact", "oReact"),
        wants=tails("xWant", "oWant"),
    )


def _event(step: int, scene: Scene, binding: Binding, minds: dict[str, Mind]) -> StoryEvent:
    people = {name: who for name, who in binding.people.items() if name in binding.event}
    return StoryEvent(
        step=step,
        sentence=scene.line,
        speaker=scene.speaker.name if scene.speaker else None,
        text=scene.text,
        event=binding.event,
        people=people,
        characters=minds,
        binding=binding,
    )


def _links_to(judge: Judge, bindings: Sequence[Binding], step: int) -> list[Link]:
    """Link a step to those of the last few that lead to it most plausibly."""
    earlier, effect = range(max(1, step - _LINK_REACH), step), bindings[step - 1]
    claims = [cause_and_effect(bindings[cause - 1], effect) for cause in earlier]
    links = []
    for cause, reasons in zip(earlier, weigh_claims(judge, claims), strict=True):
        if (score := combined(reason.score for reason in reasons)) >= LEAST_LINK:
            match = reasons[0]
            tail = render(match.tail, match.relation, bindings[cause - 1])
            links.append(
                Link(cause=cause, effect=step, relation=match.relation, tail=tail, score=score)
            )
    return sorted(links, key=lambda link: -link.score)[:_LINKS_PER_EVENT]
