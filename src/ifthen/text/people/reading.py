"""Write lines as a model that follows context reads them: roles stay, beside their variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ifthen.text.people.characters import Character
from ifthen.text.people.events import _STRAY_COMMA, _apply, _Edit, _replace
from ifthen.text.people.mentions import Mention, pronoun_at
from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import word_list
from ifthen.text.words.pronouns import ME, US, YOU
from ifthen.text.words.tokens import Sentence


@dataclass(frozen=True, slots=True)
class Said:
    """One line with its people. `who` has the owners too: the "my" of "my boss"."""

    sentence: Sentence
    mentions: Sequence[Mention]
    who: Mapping[Mention, Character]
    speaker: Character
    listener: Character | None
    is_turn: bool = False

    @property
    def is_personal(self) -> bool:
        return any(m.kind == "pronoun" and m.pronouns in (ME, US, YOU) for m in self.who)


def write_reading(lines: Sequence[Said], variables: Mapping[Character, str], spoken: bool) -> str:
    shown: set[Character] = set()
    written = []
    for line in lines:
        edits = [e for m in line.mentions for e in _edits(line, m, variables, shown)]
        words = _plain(line.sentence, edits)
        voice = variables.get(line.speaker)
        if voice and (spoken or line.is_turn or line.is_personal):
            unmentioned = line.listener not in line.who.values()
            if spoken and unmentioned and variables.get(line.listener) == "PersonX":  # type: ignore
                voice += " to PersonX" * (line is lines[-1])
            words = f"{voice}: {words}"
        written.append(words)
    return "\n".join(written)


def _edits(
    line: Said, mention: Mention, variables: Mapping[Character, str], shown: set[Character]
) -> Iterator[_Edit]:
    sentence, who = line.sentence, line.who[mention]
    variable = variables.get(who)
    last = sentence[mention.end - 1]
    if mention.kind == "pronoun":
        if variable and mention.pronouns != US:
            yield from _replace(sentence, mention, variable)
        return
    if mention.kind == "role":
        if variable and who in shown:
            yield from _replace(sentence, mention, variable)
            return
        shown.add(who)
        if mention.owner in line.who:
            yield from _edits(line, mention.owner, variables, shown)
        if variable:
            clitic = "'s" if last.clitic == "'" else last.clitic
            yield _Edit(last.end, last.stop, f" {variable}{clitic}")
        return
    roles = [
        index
        for index in range(mention.first, mention.end - 1)
        if (is_role(word := sentence[index].word) or word in ("dr", "prof"))
        and (sentence[index].text.islower() or word in word_list("people", "title", "kin"))
    ]
    if roles:
        if (owner := pronoun_at(sentence, mention.first)) in line.who:
            yield from _edits(line, owner, variables, shown)
        elif sentence[mention.first].is_possessive:
            for other in line.who:
                if other.first == mention.first and other.end < mention.end:
                    yield from _edits(line, other, variables, shown)
        shown.add(who)
        start = roles[-1] + 1
        yield from (
            edit._replace(start=sentence[roles[-1]].stop, words=f" {edit.words}")
            for edit in _replace(sentence, replace(mention, first=start), variable or "")
        )
    else:
        yield from _replace(sentence, mention, variable or "someone")


def _plain(sentence: Sentence, edits: list[_Edit]) -> str:
    for token in sentence.tokens:
        standard = token.word + token.clitic
        if token.text[-1] != "." and standard != sentence.text[token.start : token.stop].lower():
            edits.append(_Edit(token.start, token.stop, standard))
    if any(token.is_word for token in sentence.tokens):
        edits += [_Edit(token.start, token.stop, " ") for token in sentence.noise]
    words = _apply(sentence.text, edits)
    if sentence.noise:
        words = _STRAY_COMMA.sub("", words).lstrip(",.!? ").rstrip(". ")
    return words or " ".join(sentence.text.split())
