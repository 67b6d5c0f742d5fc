"""What COMET's scripts leave around a text: its prompt, and the markers of its tokenizer."""

import re

from ifthen.knowledge import QUESTIONS

_MARKER = re.compile(r"\[(?:GEN|EOS|PAD|SOS)\]|</?(?:s|pad|head|relation)>|<\|endoftext\|>")
_END = re.compile(r"\[EOS\]|</s>|<\|endoftext\|>")
_LEADING_END = re.compile(r"^\s*(?:</s>|<\|endoftext\|>)")  # BART and GPT-2 also begin with it
_KNOWN_RELATION = re.compile(f"(?:Not)?(?:{'|'.join(QUESTIONS)})$")


def has_markers(cell: object) -> bool:
    return isinstance(cell, str) and any(mark in cell for mark in ("[GEN]", "[EOS]", "[PAD]"))


def split_prompt(prompt: str) -> tuple[str, str] | None:
    """Return the event and relation of a text such as "PersonX naps xWant [GEN]"."""
    text = _MARKER.sub(" ", prompt.partition("[GEN]")[0]).strip()
    if known := _KNOWN_RELATION.search(text):
        event, relation = text[: known.start()], known[0]
    elif "[GEN]" in prompt or " @@ " in text:
        event, _, relation = text.rpartition(" ")
    else:
        return None
    return (event, relation) if (event := event.strip().removesuffix("@@").strip()) else None


def without_markers(generated: str, event: object, relation: object) -> str:
    """Return just the tail: what follows an echo of the prompt, up to the mark of its end."""
    written = _LEADING_END.sub("", generated.rpartition("[GEN]")[2])
    tail = _MARKER.sub(" ", _END.split(written)[0]).strip()
    rest = tail.removeprefix(str(event).strip()).lstrip()
    is_echo = rest != tail and f"{rest} ".startswith(f"{relation} ")
    return rest.removeprefix(str(relation)).strip() if is_echo else tail
