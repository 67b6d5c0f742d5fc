"""Split a paragraph into sentences, and note which of them someone is quoted as saying."""

from collections.abc import Iterator
from typing import NamedTuple

from ifthen.text.words import Tokens

_STOPS = (".", "!", "?", "…")
_CLOSERS = ('"', "'", ")", "]")
_LONGEST_TAG = 5


class Sentence(NamedTuple):
    """A range of tokens."""

    words: range
    quotation: int = 0  # numbers each stretch of quoted speech from 1, and is 0 for narration
    is_attributed: bool = False  # the sentence before a quotation tells who speaks
    is_tag: bool = False  # it says no more than who speaks: "Ana said"


def split_sentences(tokens: Tokens) -> list[Sentence]:
    """Return the sentences in order, except that "said Ana" comes before what she said."""
    quotes = [quote for quote in quotations(tokens) if _is_speech(tokens, quote)]
    edges = [0, *(edge for q in quotes for edge in (q.start - 1, q.stop + 1)), len(tokens)]
    told = [list(_split(tokens, range(*gap))) for gap in zip(edges[::2], edges[1::2], strict=True)]
    sentences = [Sentence(words) for words in told[0]]
    for number, quote in enumerate(quotes, 1):
        after = told[number]
        is_attributed = bool(sentences) and not sentences[-1].quotation
        is_attributed |= number > 1 and tokens[quote.start - 2].text not in _CLOSERS
        if sentences and not sentences[-1].quotation and tokens[quote.start - 2].text not in _STOPS:
            sentences[-1] = _attribution(tokens, sentences[-1].words)
        elif after and _attributes(tokens, quote, after[0], is_first=not sentences):
            sentences.append(_attribution(tokens, after.pop(0)))
            is_attributed = True
        sentences += [Sentence(words, number, is_attributed) for words in _split(tokens, quote)]
        sentences += map(Sentence, after)
    return sentences


def quotations(tokens: Tokens) -> Iterator[range]:
    """Yield what lies between quotation marks. Single ones count only around whole speech."""
    opened = None
    for index, token in enumerate(tokens.all):
        is_double, after = token.text == '"', tokens[index + 1]
        if opened is None:
            opens = token.text == "'" and after.start == token.stop and after.text[:1].isupper()
            opened = index if is_double or opens else None
        elif token.text == tokens[opened].text:
            if is_double or not tokens[index - 1].is_word:
                yield range(opened + 1, index)
            opened = None


def _split(tokens: Tokens, words: range) -> Iterator[range]:
    """Yield the sentences in a range. A piece with no word is dropped."""
    start, has_stop, has_word = words.start, False, False
    for index in words:
        text = tokens[index].text
        start += index == start and text == ","
        has_word |= text[0].isalpha()
        has_stop = text in _STOPS or (has_stop and text in _CLOSERS)
        if index + 1 == words.stop or (has_stop and _ends(tokens, index)):
            if has_word:
                yield range(start, index + 1)
            start, has_stop, has_word = index + 1, False, False


def _ends(tokens: Tokens, index: int) -> bool:
    """Tell whether a full stop or the like ends its sentence, as those of "3 p.m. on" do not."""
    mark, before, following = tokens[index], tokens[index - 1], tokens[index + 1]
    if following.start == mark.stop:
        return following.text[:1].isupper() and len(before.text) > 1
    if mark.text in ("!", "?") or not following.text[:1].islower():
        return (tokens[index - 3].word, before.word) not in (("e", "g"), ("i", "e"))
    is_abbreviated = tokens[index - 2].text == "." and len(before.text) == 1
    return mark.text == "." and not (is_abbreviated or before.text in (".", "etc"))


def _is_speech(tokens: Tokens, quote: range) -> bool:
    """Tell speech from the title in: She read "Emma" twice."""
    before, last = tokens[quote.start - 2], tokens[quote.stop - 1]
    if before.text in (",", ":") or before.does("saying"):
        return before.verb != "call"
    is_closed = not last.is_word or tokens[quote.stop + 1].text == ","
    return before.text in ("", '"', *_STOPS) and (is_closed or _says(tokens, quote.stop + 1) > 0)


def _attributes(tokens: Tokens, quote: range, after: range, *, is_first: bool) -> bool:
    last = tokens[quote.stop - 1].text
    has_comma = "," in (last, tokens[quote.stop + 1].text)
    return has_comma or ((last != "." or is_first) and _says(tokens, after.start) > 0)


def _says(tokens: Tokens, start: int) -> int:
    """Return the index of the "said" in a tag that starts here, or -1."""
    near = range(start, start + _LONGEST_TAG)
    return next((index for index in near if tokens[index].does("saying")), -1)


def _attribution(tokens: Tokens, words: range) -> Sentence:
    verb = _says(tokens, words.start)
    rest = [token for token in tokens.all[verb + 1 : words.stop] if token.is_word]
    if verb == words.start:  # "said Ana"
        adds_nothing = not any(token.form in ("past", "ing") for token in rest)
    else:
        manner = all(token.word == "back" or token.word.endswith("ly") for token in rest)
        adds_nothing = manner or (rest[0].word == "to" and len(rest) < _LONGEST_TAG)
    return Sentence(words, is_tag=verb in words and adds_nothing)
