"""Run probes on models, one model in memory at a time, into one JSON document."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Protocol

from ifthen.audit.actions.probe import Actions
from ifthen.audit.cache import open_cache
from ifthen.audit.colors.probe import Colors
from ifthen.audit.everyday.probe import Everyday
from ifthen.audit.language_models.loading import open_language_model
from ifthen.audit.language_models.protocol import CannotProbeError, LanguageModel
from ifthen.audit.outcomes import Outcomes
from ifthen.audit.session import Options, Result, Session
from ifthen.audit.sources import Sources
from ifthen.datasets.home import home
from ifthen.errors import InputError, closest_match
from ifthen.progress import Progress, no_progress
from ifthen.reasoning.reasoner import load
from ifthen.version import __version__

logger = logging.getLogger(__name__)


class Probe(Protocol):
    """One experiment. Making it checks its data; slow work waits for `baselines`."""

    @property
    def data(self) -> Mapping[str, str]:
        """The checksum of each file that it reads."""
        ...

    def baselines(self) -> Result:
        """Return what no model affects. It is called once, before `run`."""
        ...

    def run(self, model: LanguageModel) -> Result: ...


PROBES: dict[str, Callable[[Sources, Session], Probe]] = {
    "actions": Actions,
    "outcomes": Outcomes,
    "colors": Colors,
    "everyday": Everyday,
}


def run_audit(
    language_models: Sequence[str],
    *,
    probes: Iterable[str] = tuple(PROBES),
    models: Sequence[str] = (),
    sources: Sources = Sources(),  # noqa: B008 - frozen
    options: Options = Options(),  # noqa: B008 - frozen
    device: str = "auto",
    batch_size: int = 64,
    trust_remote_code: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> dict[str, Result]:
    """Return each probe's result for the first model, with the others' under `compared`.

    What a model cannot do has `skipped`, with the reason. So has a probe that lacks its data,
    unless it is the only one asked for: then that is an error.

    Args:
        language_models: Hub names or folders.
        probes: Some of "actions", "outcomes", "colors" and "everyday".
        models: ifthen's own models, for "everyday".
        sources: Where the data is.
        options: All else that changes the figures.
        device: Where torch runs.
        batch_size: The most sentences in one pass. It changes no result.
        trust_remote_code: Let a model run code of its own.
        force: Ignore the answers cached by earlier runs.
        progress: Opens a `report(done, total)` for a piece of work, given its description.
    """
    names = list(dict.fromkeys(probes))
    _check(names, language_models, models, batch_size)
    results: dict[str, list[Result]] = {name: [] for name in names}
    with open_cache(home() / "audit", fresh=force) as cache:
        # Every file and model is checked before any slow work begins.
        schedule = _Schedule(names, sources, Session(options, cache, progress))
        opened = [
            open_language_model(
                name, device=device, batch_size=batch_size, trust_remote_code=trust_remote_code
            )
            for name in dict.fromkeys(language_models)
        ]
        reasoners = [load(name) for name in dict.fromkeys(models)]
        schedule.prepare()
        for model in opened:
            subject = {"model": model.name, "revision": model.revision, "kind": model.kind}
            for name, probe in schedule.ready.items():
                results[name].append(subject | _attempt(name, partial(probe.run, model)))
            model.release()
        if isinstance(everyday := schedule.ready.get("everyday"), Everyday):
            for reasoner in reasoners:
                subject = {"model": reasoner.name, "revision": reasoner.name, "kind": "ifthen"}
                result = _attempt("everyday", partial(everyday.run_reasoner, reasoner))
                results["everyday"].append(subject | result)
    return {name: schedule.document(name, results[name]) for name in names}


class _Schedule:
    """Tells the probes that can run from those that lack their data."""

    def __init__(self, names: Sequence[str], sources: Sources, session: Session) -> None:
        self._options, self._is_alone = session.options, len(names) == 1
        self._shared: dict[str, Result] = {}
        self.ready: dict[str, Probe] = {}
        for name in names:
            try:
                self.ready[name] = PROBES[name](sources, session)
            except CannotProbeError as reason:
                self._skip(name, reason)

    def prepare(self) -> None:
        for name, probe in list(self.ready.items()):
            try:
                self._shared[name] = probe.baselines()
            except CannotProbeError as reason:
                del self.ready[name]
                self._skip(name, reason)

    def document(self, name: str, results: Sequence[Result]) -> Result:
        if name not in self.ready:
            return self._shared[name]
        recipe = {
            "data": dict(self.ready[name].data),
            "options": asdict(self._options),
            "versions": {"ifthen": __version__}
            | {p: version(p) for p in ("torch", "transformers")},
        }
        first, *others = results
        return {**first, **self._shared[name], "compared": others, "recipe": recipe}

    def _skip(self, name: str, reason: CannotProbeError) -> None:
        if self._is_alone:
            raise reason
        logger.warning("Skipping %s. %s", name, reason)
        self._shared[name] = {"skipped": str(reason)}


def _attempt(name: str, run: Callable[[], Result]) -> Result:
    try:
        return run()
    except CannotProbeError as reason:
        logger.warning("Skipping %s. %s", name, reason)
        return {"skipped": str(reason)}


def _check(
    probes: Sequence[str], language_models: Sequence[str], models: Sequence[str], batch_size: int
) -> None:
    for name in probes:
        if name not in PROBES:
            raise InputError(f"Unknown probe {name!r}.{closest_match(name, PROBES)}")
    if isinstance(language_models, str) or isinstance(models, str):
        raise InputError("Give the models as a list, such as ['gpt2'].")
    if not language_models and not (models and list(probes) == ["everyday"]):
        raise InputError("Name a model with `language_models=`, such as gpt2 or bert-base-uncased.")
    if batch_size < 1:
        raise InputError(f"batch_size must be at least 1, not {batch_size}.")
