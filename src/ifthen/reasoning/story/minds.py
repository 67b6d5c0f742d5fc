"""What each character means, feels and wants at the events of a story."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ifthen.errors import InputError
from ifthen.knowledge import Tail
from ifthen.models.decoding import Beam
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.results import Answer
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.story.results import Mind
from ifthen.text.people import Binding
from ifthen.text.people.stories import Scene
from ifthen.text.tails.suitability import screen_self_harm, shows_distress

_OWN = ("xIntent", "xReact", "xWant")
_OTHERS = ("oReact", "oWant")
_APPLIES_FROM = 0.5


class _View(NamedTuple):
    """An event written so that one character is PersonX, or else PersonY."""

    binding: Binding
    is_own: bool
    may_act: bool = False


class MindReader:
    """Asks about a story's scenes in order, a few at a time."""

    def __init__(self, judge: Judge, k: int, *, unfiltered: bool) -> None:
        manifest = judge.model.manifest
        self._views = _own_views if manifest.reads_context else _subjects_views
        self._unfiltered = unfiltered
        self._is_safe: Callable[[str], bool] = lambda template: True
        self._answerers = {
            is_own: Answerer(judge, known, k, Beam(), raw=False, unfiltered=unfiltered)
            for is_own, relations in ((True, _OWN), (False, _OTHERS))
            if (known := [name for name in relations if name in manifest.relations])
        }
        if True not in self._answerers:
            raise InputError(f"A story needs a model with one of the relations {', '.join(_OWN)}.")

    def read(self, scenes: Sequence[Scene]) -> list[dict[str, Mind]]:
        """Return each scene's minds, by the characters' names."""
        views = [self._views(scene) for scene in scenes]
        everyone = [view for of_scene in views for view in of_scene.values()]
        answers = {
            is_own: iter(answerer.answer([v.binding for v in everyone if v.is_own == is_own]))
            for is_own, answerer in self._answerers.items()
        }
        minds = []
        for scene, of_scene in zip(scenes, views, strict=True):
            # Means of harm stay barred after the distress has left the model's context.
            if not self._unfiltered and shows_distress(scene.text):
                self._is_safe = screen_self_harm(scene.text)
            minds.append(
                {
                    name: self._mind(next(answers[v.is_own]) if v.is_own in answers else {}, v)
                    for name, v in of_scene.items()
                }
            )
        return minds

    def _mind(self, answers: Mapping[str, Answer], view: _View) -> Mind:
        def tails(*relations: str) -> tuple[Tail, ...]:
            found = next((answers[name].tails for name in relations if name in answers), ())
            return tuple(tail for tail in found if self._is_safe(tail.template))

        applies = answers["xIntent"].applies if "xIntent" in answers else None
        is_meant = view.may_act and (applies is None or applies >= _APPLIES_FROM)
        return Mind(
            motives=tails("xIntent") if is_meant else (),
            feelings=tails("xReact", "oReact"),
            wants=tails("xWant", "oWant"),
        )


def _own_views(scene: Scene) -> dict[str, _View]:
    """Make each character PersonX in turn."""
    views = {}
    for who in scene.characters:
        binding = scene.about(who)
        may_act = scene.acts(who) or who is scene.speaker or " by PersonX" in binding.event
        views[who.name] = _View(binding, is_own=True, may_act=may_act)
    return views


def _subjects_views(scene: Scene) -> dict[str, _View]:
    """For a model that follows word order, anyone but the subject or speaker is "others"."""
    views = []
    if scene.cast and not scene.is_talk:
        first, *rest = scene.cast
        views.append((first, _View(scene.bind(), is_own=True, may_act=scene.acts(first))))
        views += [(who, _View(scene.about(who), True, True)) for who in rest if scene.acts(who)]
        for who in rest:
            order = [first, who, *(other for other in rest if other is not who)]
            views.append((who, _View(scene.bind(order), is_own=False)))
    if scene.speaker:
        said = scene.as_speech()
        views.append((scene.speaker, _View(said, is_own=True, may_act=True)))
        if scene.listener:
            views.append((scene.listener, _View(said, is_own=False)))
    by_name: dict[str, _View] = {}
    for who, view in views:
        for one in who.members or [who]:
            if not one.passing:
                by_name.setdefault(one.name, view)
    return by_name
