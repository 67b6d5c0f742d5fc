"""A chain in Graphviz's DOT language."""

import textwrap
from collections.abc import Sequence

_LABEL_WIDTH = 30

Arrow = tuple[str, str, str]


def as_dot(ends: Sequence[str], arrows: Sequence[Arrow]) -> str:
    """Draw arrows, each a source, a target and a label. The `ends` get a thicker border."""
    arrows = list(dict.fromkeys(arrows))
    texts = dict.fromkeys([*ends, *(text for arrow in arrows for text in arrow[:2])])
    names = {text: f"n{number}" for number, text in enumerate(texts)}
    lines = [
        "rankdir=LR",
        "node [shape=box, style=rounded]",
        *(f"{names[t]} [label={_quoted(t)}{', penwidth=2' * (t in ends)}]" for t in texts),
        *(f"{names[a]} -> {names[b]} [label={_quoted(label)}]" for a, b, label in arrows),
    ]
    return "digraph chain {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(text: str) -> str:
    """Escape what Graphviz would read as a command or an HTML entity."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    lines = textwrap.wrap(plain, _LABEL_WIDTH)
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
