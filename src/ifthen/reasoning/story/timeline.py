"""Follow each character through a story, and link its events."""

from collections.abc import Mapping, Sequence
from itertools import islice

from ifthen.errors import InputError
from ifthen.progress import Report
from ifthen.reasoning.checks import MAX_STORY_EVENTS, MAX_STORY_LENGTH, check_text
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.rows import batches
from ifthen.reasoning.story.links import Linker
from ifthen.reasoning.story.minds import MindReader
from ifthen.reasoning.story.results import Link, Mind, Story, StoryEvent
from ifthen.reasoning.views import warnings_for
from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import Binding
from ifthen.text.people.stories import Scene, read_scenes
from ifthen.text.words.language import looks_foreign

_EVENTS_PER_BATCH = 4

People = Sequence[str] | Mapping[str, str | None]


def follow_story(
    judge: Judge,
    text: str,
    *,
    k: int,
    people: People | None,
    unfiltered: bool,
    report: Report | None,
) -> Story:
    scenes, model = _read(text, people), judge.model
    bindings = [scene.bind() for scene in scenes]
    reader = MindReader(judge, k, unfiltered=unfiltered)
    linker = Linker(judge, scenes, bindings)
    events: list[StoryEvent] = []
    links: list[Link] = []
    warnings: list[str] = []
    for batch in batches(scenes, _EVENTS_PER_BATCH):
        steps = range(len(events) + 1, len(events) + 1 + len(batch))
        links += linker.links_to(steps)
        for step, scene, minds in zip(steps, batch, reader.read(batch), strict=True):
            binding = bindings[step - 1]
            events.append(_event(step, scene, binding, minds))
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


def _read(text: str, people: People | None) -> list[Scene]:
    check_text(text, "story", limit=MAX_STORY_LENGTH)
    scenes = list(islice(read_scenes(split_passage(text), people=people), MAX_STORY_EVENTS + 1))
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
