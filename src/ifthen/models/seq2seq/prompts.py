"""The text that a network continues with a tail, and the one that each COMET was trained on."""

import re
from collections.abc import Container
from dataclasses import dataclass

from ifthen.errors import InputError

PLAIN = "{event} {relation} [GEN]"
"""For a tokenizer to which relations are ordinary words, and any folder that records no prompt."""

# The COMETs' tokenizers dropped the spaces beside an added token. Today's keep them, as pieces
# that those networks never saw, so the spaces are left out here.
_BART = " {event} {relation} [GEN]"
_GPT2 = "{event} {relation} [GEN] {tail}"
_DISTIL = "<head> {event} </head> <relation> {relation} </relation> [GEN] {tail}"

_SLOT = re.compile("{event}|{relation}|{tail}")


@dataclass(frozen=True, slots=True)
class Template:
    """A prompt with `{event}` and `{relation}` in it. Every space counts.

    A space comes before the tail, unless the prompt ends with `{tail}` and has none there.
    """

    text: str

    def __post_init__(self) -> None:
        if sorted(_SLOT.findall(self.text.removesuffix("{tail}"))) != ["{event}", "{relation}"]:
            raise InputError(
                "`prompt=` must hold {event} and {relation} once each, and may end with {tail}, "
                f"as in {PLAIN!r}. It is {self.text!r}."
            )

    @property
    def before_event(self) -> str:
        return " " if " {event}" in self.text else ""

    @property
    def before_tail(self) -> str:
        return "" if re.search(r"\S{tail}$", self.text) else " "

    def fill(self, event: str, relation: str, added: Container[str]) -> str:
        """Write the prompt. A relation that is no `added` token is never run into the event."""
        if "{event}{relation}" in self.text and relation not in added:
            relation = f" {relation}"
        values = {"{event}": event, "{relation}": relation}
        opening = self.text.removesuffix("{tail}").rstrip(" ")
        return _SLOT.sub(lambda slot: values[slot[0]], opening)


def comet_prompt(added: Container[str], *, has_encoder: bool) -> str | None:
    """Tell a COMET's prompt by the tokens that were added to its tokenizer. None if it is none."""
    has_relations = "xIntent" in added
    if "[GEN]" in added or "<head>" in added:
        prompt = _BART if has_encoder else _DISTIL if "<head>" in added else _GPT2
    elif has_relations and has_encoder:
        prompt = _BART.removesuffix(" [GEN]")
    else:
        return None
    for word in prompt.split():
        if word in added or (word == "{relation}" and has_relations):
            prompt = re.sub(f" ?{re.escape(word)} ?", word, prompt)
    return prompt
