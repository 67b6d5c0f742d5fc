"""Change a tail word by word, keeping its verbs in agreement."""

from itertools import chain, pairwise

from ifthen.knowledge import VARIABLES
from ifthen.text.words import THEM, Pronouns, agree, is_a, look_up, word_spans


class Words:
    """A tail whose words can be replaced one by one. Any index is valid."""

    def __init__(self, text: str) -> None:
        spans = [(a, b) for a, b in word_spans(text) if text[b - 1].isalnum() or text[a] in ",;"]
        edges = [0, *chain(*spans), len(text)]
        self._pieces = [text[start:end] for start, end in pairwise(edges)]
        self.words = [word if word in VARIABLES else word.lower() for word in self._pieces[1::2]]

    def __getitem__(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def __str__(self) -> str:
        return "".join(self._pieces)

    def put(self, index: int, word: str) -> None:
        self._pieces[2 * index + 1] = word

    def drop(self, index: int) -> None:
        self._pieces[2 * index : 2 * index + 2] = ["", ""]

    def verb_at(self, index: int) -> int:
        """Step over adverbs, to where a verb would be."""
        while look_up(self[index]).is_adverb:
            index += 1
        return index

    def make_agree(self, index: int, subject: Pronouns) -> None:
        """Make the verb at an index agree with a subject, with any that "and" joins to it."""
        index = self.verb_at(index)
        if self[index] in ("'re", "'m", "'ve"):
            verb = {"'ve": "have"}.get(self[index], "are")
            if agree(verb, subject) != verb or self[index] == "'m":
                self.put(index, " " + agree(verb, subject))
            return
        after_and = (at for at in range(index + 2, len(self.words)) if self[at - 1] == "and")
        joined = [at for at in after_and if self.is_singular(index) and self.is_singular(at)]
        for position in [index, *filter(self.is_usually_verb, joined)]:
            if (agreed := agree(self[position], subject)) != self[position]:
                self.put(position, agreed)

    def opens_with_verb(self) -> bool:
        """Tell "gets hit" and "is thanked" from "hands shake" and "clothes get wet"."""
        first = self.verb_at(0)
        entry, following = look_up(self[first]), self[first + 1]
        has_verb = is_a(following, "auxiliary") or look_up(following).form == "base"
        return self.is_singular(first) and (not entry.noun or entry.is_usually_verb or not has_verb)

    def is_singular(self, index: int) -> bool:
        """Tell whether a word could be a verb that goes with he or she, and not with they."""
        word = self[index]
        return word not in ("am", "are") and agree(word, THEM) != word

    def is_usually_verb(self, index: int) -> bool:
        entry = look_up(self[index])
        return entry.is_usually_verb or entry.is_a("auxiliary") or entry.does("personal-subject")
