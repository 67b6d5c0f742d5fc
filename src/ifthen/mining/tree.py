"""A dependency parse as plain objects, whether it comes from spaCy or from a file of n-grams.

spaCy makes a new token at every step through its own tree, which would double the rules' time.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from ifthen.text.words.lexicon import look_up
from ifthen.text.words.verbs import base_form

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONTRACTED = {"'s": "be", "'m": "be", "'re": "be", "'ve": "have", "gon": "go"}
_ALSO_PRESENT = {"lay": "lie", "smelt": "smell"}


class Node:
    """A word with its Penn Treebank `tag`, and its `dep` label as spaCy's English models give it.

    Attributes:
        word: The `text` in lower case.
        space: What follows the text: a space or nothing.
        i: Its place among the `nodes` of its paragraph.
    """

    __slots__ = ("dep", "head", "i", "lefts", "nodes", "rights", "space", "tag", "text", "word")

    def __init__(self, nodes: list["Node"], text: str, space: str, tag: str, dep: str) -> None:
        self.nodes, self.i = nodes, len(nodes)
        self.text, self.word, self.space, self.tag, self.dep = text, text.lower(), space, tag, dep
        self.head = self
        self.lefts: list[Node] = []
        self.rights: list[Node] = []

    @property
    def lemma(self) -> str:
        """The base form of a verb, and "" for any other word."""
        return _infinitive(self.word, self.tag) if self.tag.startswith("VB") else ""

    @property
    def first(self) -> "Node":
        """The first word of the phrase that this one heads."""
        node = self
        while node.lefts:
            node = node.lefts[0]
        return node

    @property
    def last(self) -> "Node":
        node = self
        while node.rights:
            node = node.rights[-1]
        return node

    @property
    def sentence(self) -> list["Node"]:
        root = self
        while root.head is not root:
            root = root.head
        return self.nodes[root.first.i : root.last.i + 1]

    def at(self, offset: int) -> "Node":
        """Return a neighbour, or an empty word beyond either end of the paragraph."""
        index = self.i + offset
        return self.nodes[index] if 0 <= index < len(self.nodes) else _EDGE


_EDGE = Node([], "", "", "", "")


def build_tree(tokens: Iterable[tuple[str, str, str, str]], heads: Iterable[int]) -> list[Node]:
    """Link tokens, each as (text, space, tag, dep), to their heads. A root is its own head."""
    nodes: list[Node] = []
    for token in tokens:
        nodes.append(Node(nodes, *token))
    for node, index in zip(nodes, heads, strict=True):
        if index != node.i:
            node.head = nodes[index]
            (node.head.lefts if node.i < index else node.head.rights).append(node)
    return nodes


def from_spacy(doc: "Doc") -> list[Node]:
    spelt = doc.vocab.strings.as_string
    rows = doc.to_array(["ORTH", "SPACY", "TAG", "DEP"]).tolist()
    tokens = ((spelt(text), " " * space, spelt(tag), spelt(dep)) for text, space, tag, dep in rows)
    offsets = doc.to_array("HEAD").astype("int64").tolist()
    return build_tree(tokens, (index + offset for index, offset in enumerate(offsets)))


def text_of(nodes: Iterable[Node]) -> str:
    return "".join([node.text + node.space for node in nodes]).rstrip()


@lru_cache(maxsize=8192)
def _infinitive(word: str, tag: str) -> str:
    """Give "" for an unknown word too, unless it has a verb's ending: the tagger may be wrong."""
    if word in _CONTRACTED:
        return _CONTRACTED[word]
    if tag == "VBD" and word in _ALSO_PRESENT:
        return _ALSO_PRESENT[word]
    entry = look_up(word)
    is_inflected = word.isalpha() and word.endswith(("ed", "ing"))
    return entry.verb or (base_form(word) if entry.function or is_inflected else "")
