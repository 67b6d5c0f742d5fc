"""Mentions that their own words do not give away: the user names them, or the rest of the text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Mention
from ifthen.text.people.mentions import name, pronoun_at, role
from ifthen.text.people.roles import is_role
from ifthen.text.people.slots import PERSON, slot_weight
from ifthen.text.words import HER, HIM, Tokens, is_a, is_given_name, look_up, mend

_Found = Sequence[list[Mention]]  # by line
_Given = dict[str, list[Mention]]  # by phrase


def add_phrases(lines: Sequence[Tokens], found: _Found, words: Sequence[str], cast: Cast) -> _Given:
    """Make a mention wherever a phrase stands, and return those of each phrase."""
    given: _Given = {phrase: [] for phrase in words}
    for tokens, mentions in zip(lines, found, strict=True):
        taken: set[int] = set()
        # Longer names choose first, so that "Ana" does not take half of "Ana María".
        for phrase in sorted(given, key=len, reverse=True):
            for span in filter(taken.isdisjoint, occurrences(tokens, phrase)):
                taken.update(span)
                same = [m for top in mentions for m in top.with_owners if m.end == span.stop]
                same = [m for m in same if m.label == tokens.typed(span.start, span.stop)]
                given[phrase].append(new := same[0] if same else _mention(tokens, span))
                if not same:
                    apart = (m for m in mentions if m.end <= new.first or m.first >= new.end)
                    mentions[:] = sorted([*apart, new], key=lambda m: m.first)
    for named in (each for each in given.values() if each and each[0].kind == "name"):
        who = cast.named(named[0].label, named[0].pronouns, new=True)
        for mention in named:
            mention.who = who
    return given


def add_known_names(lines: Sequence[Tokens], found: _Found, labels: Sequence[str]) -> None:
    """Add names such as "Hope" at the start of a sentence, where she is named elsewhere."""
    named = (m for tops in found for top in tops for m in top.with_owners if m.kind == "name")
    names = {word for mention in named for word in mention.label.split() if word.istitle()}
    names |= {label for label in labels if len(label) > 1 and not look_up(label.lower()).function}
    names = {word for word in names if not is_a(word.lower(), "title", "surname-first")}
    names.update(_acting_words(lines, found))
    for tokens, mentions in zip(lines, found, strict=True):
        taken = {index for mention in mentions for index in range(mention.first, mention.end)}
        missed = (i for i, token in enumerate(tokens.all) if token.text in names and i not in taken)
        mentions += [name(tokens, i, i + 1) for i in missed if not _is_plain_word(tokens, i)]
        mentions.sort(key=lambda mention: mention.first)


def occurrences(tokens: Tokens, phrase: str) -> list[range]:
    """Find a phrase as whole words in any letter case, except that "Will" is not "will"."""
    wanted = Tokens(mend(phrase)).all
    spans = [range(first, first + len(wanted)) for first in range(len(tokens) if wanted else 0)]
    spans = [s for s in spans if [tokens[i].word for i in s] == [token.word for token in wanted]]
    is_word = len(wanted) == 1 and wanted[0].known
    return [s for s in spans if is_word and tokens[s.start].text == wanted[0].text] or spans


def has_noun(lines: Sequence[Tokens], phrase: str) -> bool:
    """Tell whether a phrase could be someone: "the dog", but not "will", or Mark in "a mark"."""
    is_name = phrase.istitle() and is_given_name(phrase.lower())
    ends = ((t[span[-1]], is_name and t.cased) for t in lines for span in occurrences(t, phrase))
    small = ("article", "auxiliary", "preposition")
    return any(w.text.istitle() or not (n or w.is_a(*small) or w.form == "past") for w, n in ends)


def _acting_words(lines: Sequence[Tokens], found: _Found) -> Iterator[str]:
    """Find the Buck of "Buck had lost his job": a word that acts, before anyone to be "he"."""
    roots = ((number, m.with_owners[-1]) for number, tops in enumerate(found) for m in tops)
    firsts = ((n, m) for n, m in roots if m.kind == "name" or (m.case and m.pronouns in (HIM, HER)))
    last, pronoun = next(firsts, (0, None))
    if not (pronoun and pronoun.case):
        return
    typed = Counter(token.text for tokens in lines for token in tokens.all)
    for number, tokens in enumerate(lines[: last + 1]):
        for index, token in enumerate(tokens.all[: pronoun.first if number == last else None]):
            is_word = token.is_open_class or token.word == "may"
            is_noun = token.plural or token.form == "ing" or is_role(token.word)
            is_noun |= token.word in typed
            if is_word and not is_noun and tokens.opens(index) and tokens.has_verb_at(index + 1):
                acts = pronoun.case != "object" and slot_weight(tokens, index, index + 1) >= PERSON
                if acts or typed[token.text] > 1 or is_given_name(token.word):
                    yield token.text


def _is_plain_word(tokens: Tokens, index: int) -> bool:
    """Tell "in May" and "Hope you win" from May and Hope."""
    token, before, after = tokens[index], tokens[index - 1], tokens[index + 1]
    goes_on = after.text.istitle() and after.word != "i"
    if goes_on or before.is_a("article") or before.word == "in":
        return token.known or not token.clitic
    opens_clause = after.word in ("i", "you", "we", "it") or after.is_a("determiner")
    return token.known and tokens.opens(index) and opens_clause


def _mention(tokens: Tokens, span: range) -> Mention:
    head, last, pronoun = tokens[span.start], tokens[span.stop - 1], pronoun_at(tokens, span.start)
    if pronoun and pronoun.end >= span.stop:
        return pronoun
    has_article = tokens[span.start - 1].is_a("article")
    is_described = last.text.islower() and (len(span) > 1 or is_role(last.word) or head.function)
    if not (is_described or has_article) or (head.is_open_class and not last.known):
        return name(tokens, span.start, span.stop)
    return role(tokens, span.start - has_article, span.stop, None if has_article else pronoun)
