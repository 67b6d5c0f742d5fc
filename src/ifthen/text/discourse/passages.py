"""Split prose or a dialogue into sentences, and note which of them someone says."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifthen.text.words.lexicon import is_given_name, look_up, word_list
from ifthen.text.words.tokens import straighten

_NAME = r"[^\W\d][\w.'-]{0,24}(?: [\w.'-]{1,24}){0,2}"
_TIME_STAMP = r"\[[^\]]{1,30}\] ?|[\d/., -]{0,12}\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm])? (?:- )?"
# "Ana: ...", also as chat logs and Markdown write it: "[10:02] **Ana** (smiling): ...".
_TURN = re.compile(
    rf"(?:{_TIME_STAMP})?[*#_]{{0,2}}(?P<speaker>{_NAME}?)[*#_]{{0,2}}(?: \([^)]{{1,40}}\))?"
    r"(?<! said)(?<! says)(?<! asked)(?<! wrote) ?:\*{0,2} (?P<words>.+)"
)
_LABEL_ALONE = re.compile(rf"^({_NAME}:)[ \t\r]*\n(?=[\w\"'])", re.MULTILINE)
_TURN_IN_LINE = re.compile(r"(?<=[.!?]) (?=[A-Z]\w{0,24}: )")
_BULLET = re.compile(r"^(?:[-*•>]|\d{1,3}[.)]) ")
_HEADING = re.compile(
    r"(?:#{1,6} [^:]*|(?i:chapter|part|scene|act) (?:\d+|[IVX]+)(?:[:.] .{1,60})?)(?<![.!?])"
)
_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["')\]]*+ """)
_ENDS = re.compile(r"""[.!?…]["')\]]*$""")
_QUOTE = re.compile(r'"(?P<words>[^"]+)"(?P<comma>,?)')
# Single quotes count only around whole speech, since they are apostrophes too.
_SINGLE_QUOTES = re.compile(r"(?<!\w)'(?=[A-Z])([^\"]{1,500}?[,.!?])'(?!\w)")
_SAYS = (
    "(?:said|says|say|(?:ask|answer|shout|yell|whisper|add|exclaim|mutter|explain|scream|call"
    "|respond|admit+|insist)(?:ed|s)|repli(?:ed|es)|cri(?:ed|es))"
)
_INVERTED_TAG = re.compile(rf"^({_SAYS}) ([^,.!?]+?)(?= \w+ly\b| to | and | with |[,.!?]|$)")
_TAG = re.compile(rf"(?:[\w.'-]+ ){{1,3}}?{_SAYS}\b")
_BARE_TAG = re.compile(rf"{_TAG.pattern}(?: \w+ly| back| to [\w ]+)?[.,:]?")
_WRAPPED_WIDTH = 40


class Line(NamedTuple):
    """A sentence.

    Attributes:
        turn: Numbers each stretch of speech from 1, and is 0 for narration.
        speaker: The label of a turn in a script. A quotation has none.
        attributed: Whether the narration just before a quotation tells who speaks.
        is_tag: Whether it says no more than who speaks: "Ana said".
    """

    text: str
    turn: int = 0
    speaker: str | None = None
    attributed: bool = False
    is_tag: bool = False
    other_voice: bool = False


def split_passage(text: str) -> list[Line]:
    """Return the sentences in order, except that "said Ana" comes before what she said."""
    text = _LABEL_ALONE.sub(r"\1 ", straighten(unicodedata.normalize("NFC", text)))
    rows = [" ".join(row.split()) for row in text.splitlines()]
    rows[:-1] = ["" if _HEADING.fullmatch(row) else row for row in rows[:-1]]
    if rows and _TURN.fullmatch(rows[0]):
        rows = [piece for row in rows for piece in _TURN_IN_LINE.split(row)]
    turns = [_TURN.fullmatch(_BULLET.sub("", row)) for row in rows]
    speakers = [turn["speaker"] for turn in turns if turn]
    is_script = len(speakers) > 1 or any(is_given_name(name.lower()) for name in speakers)
    lines: list[Line] = []
    for paragraph in _paragraphs(rows, [is_script and bool(turn) for turn in turns]):
        if is_script and (turn := _TURN.fullmatch(paragraph)):
            said = split_sentences(turn["words"].strip('"'))
            lines += [_in_turn(words, len(lines) + 1, turn["speaker"]) for words in said]
        else:
            lines += _prose(paragraph, first_turn=len(lines) + 1)
    return lines


def split_sentences(paragraph: str) -> list[str]:
    """Split text that has single spaces and straight quotes. A piece with no word is dropped."""
    pieces, start = [], 0
    for stop in _STOP.finditer(paragraph):
        word = paragraph[max(start, stop.start() - 20) : stop.start()].rpartition(" ")[2]
        if _ends_sentence(word, stop[0].strip(), paragraph[stop.end() : stop.end() + 1]):
            pieces.append(paragraph[start : stop.end()])
            start = stop.end()
    pieces.append(paragraph[start:])
    return [piece.strip() for piece in pieces if any(map(str.isalpha, piece))]


def _ends_sentence(word: str, marks: str, following: str) -> bool:
    if marks != ".":
        return marks in ("!", "?") or not following.islower()
    is_initial = re.fullmatch(r"(?:[A-Z]\.)*[A-HJ-Z]", word)
    if is_initial or word.lower() in word_list("people", "abbreviation") | {"vs", "e.g", "i.e"}:
        return False
    return following.isupper() or not ("." in word or word == "etc")


def _paragraphs(rows: Sequence[str], opens_turn: Sequence[bool]) -> Iterator[str]:
    """Undo wrapping, but keep apart the rows of a list and the turns of a script."""
    is_punctuated = any(map(_ENDS.search, rows))
    held: list[str] = []
    for row, is_turn in zip(rows, opens_turn, strict=True):
        goes_on = held and row and is_punctuated and not (is_turn or _BULLET.match(row))
        if held and not (goes_on and _is_wrapped(held, row)):
            yield " ".join(held)
            held = []
        if row:
            held.append(_BULLET.sub("", row))
    if held:
        yield " ".join(held)


def _is_wrapped(held: Sequence[str], row: str) -> bool:
    last = held[-1]
    if _ENDS.search(last):
        in_quotation = last.count('"') % 2 and not last.endswith('"')
        return bool(in_quotation) or (len(last) >= _WRAPPED_WIDTH and '"' not in last[-1] + row[0])
    hangs = last[-1] == "," or look_up(last.rpartition(" ")[2]).function
    return hangs or row[0].islower() or len(last) >= _WRAPPED_WIDTH


def _in_turn(sentence: str, turn: int, speaker: str) -> Line:
    """A whole sentence in brackets is a stage direction, which nobody says."""
    is_direction = sentence[0] + sentence[-1] in ("()", "[]")
    return Line(sentence[1:-1]) if is_direction else Line(sentence, turn, speaker)


def _prose(paragraph: str, *, first_turn: int) -> list[Line]:
    paragraph = _SINGLE_QUOTES.sub(r'"\1"', paragraph)
    quotes = [quote for quote in _QUOTE.finditer(paragraph) if _is_speech(quote)]
    edges = [0, *(edge for quote in quotes for edge in quote.span()), len(paragraph)]
    told = [split_sentences(paragraph[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    lines = [Line(sentence) for sentence in told[0]]
    for index, quote in enumerate(quotes):
        after = told[index + 1]
        runs_on = quote["comma"] or not quote["words"].endswith(".")
        attributed = bool(lines) and (index == 0 or paragraph[quote.start() - 2] != '"')
        if attributed and not lines[-1].turn and lines[-1].text.endswith((",", ":")):
            lines[-1] = _attribution(lines[-1].text)
        if after and (runs_on or not lines) and _is_attribution(after[0], quote):
            attribution = _attribution(_INVERTED_TAG.sub(r"\2 \1", after.pop(0)))
            if not attribution.is_tag and (tag := _TAG.match(attribution.text)):
                after.insert(0, attribution.text)  # "she said, and left": the leaving comes after
                attribution = Line(tag[0], is_tag=True)
            lines.append(attribution)
            attributed = True
        said = split_sentences(quote["words"])
        lines += [Line(words, first_turn + index, attributed=attributed) for words in said]
        lines += map(Line, after)
    return lines


def _is_speech(quote: re.Match[str]) -> bool:
    """Tell speech from the title in: She read "Emma" twice."""
    before = quote.string[max(0, quote.start() - 20) : quote.start()].rstrip()
    if re.search(rf"(?:[,:]|\b{_SAYS})$", before):
        return True
    is_closed = bool(quote["comma"]) or quote["words"][-1] in ",.!?…—-"
    return is_closed and (not before or before[-1] in '.!?"')


def _is_attribution(sentence: str, quote: re.Match[str]) -> bool:
    has_comma = bool(quote["comma"]) or quote["words"].endswith(",")
    return has_comma or bool(re.match(rf"(?:\S+ ){{0,3}}{_SAYS}\b", sentence))


def _attribution(sentence: str) -> Line:
    return Line(sentence, is_tag=bool(_BARE_TAG.fullmatch(sentence)))
