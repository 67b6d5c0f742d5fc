"""What a task's form sends."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs

from ifthen.annotation.tasks import Task, checked_answers
from ifthen.annotation.wording import NONE_OF_THESE, RELEVANCE
from ifthen.errors import InputError
from ifthen.knowledge import NONE


@dataclass(frozen=True, slots=True)
class Form:
    """The fields as they were typed, so that a refused form can be shown again."""

    fields: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, body: bytes) -> "Form":
        return cls(parse_qs(body.decode(errors="replace"), keep_blank_values=True))

    def values(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def value(self, name: str, position: int = 0) -> str:
        return "".join(self.values(name)[position : position + 1])

    def tails(self, task: Task) -> dict[str, list[str]]:
        """Return what was written, with "none" where a relevance question was answered No."""
        return {relation: self._tails(relation) for relation in task.relations}

    def chosen(self, task: Task) -> list[str]:
        if task.options and bool(self.values("valid")) == bool(self.values("none")):
            raise InputError(f'Tick either those that make sense, or "{NONE_OF_THESE}".')
        return self.values("valid")

    def faults(self, task: Task) -> dict[str, str]:
        """Return what is wrong with each of the task's questions, by relation or as "valid"."""
        found = {}
        for name in task.relations or ("valid",):
            try:
                self._tails(name) if task.relations else self.chosen(task)
            except InputError as error:
                found[name] = str(error)
        return found

    def _tails(self, relation: str) -> list[str]:
        applies = self.value(f"{relation}-applies") if relation in RELEVANCE else "yes"
        if applies not in ("yes", "no"):
            raise InputError(f'Answer Yes or No to "{RELEVANCE[relation]}"')
        return checked_answers(relation, self.values(relation)) if applies == "yes" else [NONE]
