"""Mentions that add no person: they describe one, speak to one, or list several as a group."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ifthen.text.people.characters import Mention
from ifthen.text.words.lists import is_a
from ifthen.text.words.pronouns import ME, THEM, US, YOU
from ifthen.text.words.tokens import Tokens

_LONGEST_ASIDE = 8  # tokens


def link_descriptions(tokens: Tokens, mentions: Sequence[Mention]) -> list[Mention]:
    """Tie "a nurse" to Sam in "Sam is a nurse" and "Sam, a nurse, left".

    A role that nobody has, as in "cried like a baby" and "wants to be a nurse", is left out.
    """
    kept: list[Mention] = []
    for mention in mentions:
        previous = kept[-1] if kept else None
        if mention.kind in ("role", "name") and not tokens[mention.end - 1].clitic:
            if previous and _is_same(tokens, previous, mention):
                mention.describes = previous.describes or previous
            elif mention.kind == "role" and _is_quality(tokens, mention, previous):
                kept += [mention.owner] if mention.owner else []
                continue
        kept.append(mention)
    return kept


def mark_addresses(tokens: Tokens, words: range, mentions: Sequence[Mention]) -> None:
    """Mark the "Ben" of "Ben, wait!" and of "Thanks, Ben.", but not of "Ben, Ana and I left"."""
    voices = {m.pronouns for mention in mentions for m in mention.with_owners}
    is_personal = bool(voices & {ME, US, YOU}) or tokens[words.stop - 1].text in ("?", "!")
    ends = {mention.end for mention in mentions if mention.kind != "pronoun"}
    for mention in mentions:
        is_bare = mention.end == mention.first + 1 or (
            YOU in voices and tokens[mention.first].word == "my"
        )
        is_called = mention.kind == "name" or (mention.kind == "role" and is_bare)
        after = tokens[mention.end]
        if not is_called or mention.describes or tokens[mention.end - 1].clitic:
            continue
        before = tokens[mention.first - 1] if mention.first > words.start else None
        greeted = before and (
            is_a(before.word, "salutation")
            or tokens[mention.first - 2].word + before.word == "thankyou"
        )
        if greeted:
            mention.is_address = not after.is_word or after.word in (
                "i",
                "you",
                "how",
                "can",
                "for",
            )
        elif after.text == "," and (before is None or before.text == ","):
            is_set_off = mention.first - 1 not in ends and not _is_aside(tokens, mention, mentions)
            asks = tokens[mention.end + 1].entry.form == "base" or tokens[mention.end + 1].word in (
                "please",
                "don't",
                "let's",
            )
            mention.is_address = is_set_off and (is_personal or asks or before is None)
        elif before and before.text == "," and not after.is_word and mention.first - 1 not in ends:
            is_last = mention.end + 1 >= words.stop
            mention.is_address = is_last and (is_personal or len(mentions) == 1)


def lists_in(tokens: Tokens, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    """Yield each run such as "Tom, Lisa and Mark" among the mentions of one clause."""
    run = list(mentions[:1])
    for left, right in pairwise(mentions):
        joint = "".join(tokens[index].word for index in range(left.end, right.first)[:3])
        owns = right.case == "possessive" or tokens[left.end - 1].clitic
        if owns or joint not in (",", "and", ",and", "&") or left.is_address or right.describes:
            run = [right]
        elif joint == ",":
            run.append(right)
        else:
            yield [*run, right]
            run = [right]


def _is_same(tokens: Tokens, previous: Mention, mention: Mention) -> bool:
    between = [token.word for token in tokens.all[previous.end : mention.first][:_LONGEST_ASIDE]]
    between = [word for word in between if not is_a(word, "adverb") or word in ("not", "never")]
    last = tokens[previous.end - 1]
    is_verb = last.clitic in ("'m", "'re") or (last.clitic == "'s" and previous.kind == "pronoun")
    if between[:1] == ["name"]:
        return mention.kind == "name" and between[1:] in ([], ["is"], ["was"])
    if (is_verb and not between) or between in (["is"], ["was"], ["am"], ["are"], ["were"]):
        is_subject = not is_a(tokens[previous.first - 1].word, "preposition")
        has_name = previous.kind == mention.kind == "name"
        return is_subject and previous.case != "possessive" and not has_name
    if between[-1:] != [","] or previous.kind == "pronoun" or previous.is_address:
        return False
    if mention.kind == "name":  # the owner of the shop, Nora,
        is_closed = (
            tokens[mention.end].text in (",", ".", "") and tokens[mention.end + 1].word != "and"
        )
        is_short = between[0] in ("of", "at", "from") and len(between) < _LONGEST_ASIDE - 2
        return previous.kind == "role" and previous.pronouns != THEM and is_closed and is_short
    is_described = previous.kind == "name" or tokens[mention.first].word in ("a", "an")
    has_article = mention.end > mention.first + 1 and mention.pronouns != THEM
    return len(between) == 1 and is_described and has_article and _ends_aside(tokens, mention.end)


def _ends_aside(tokens: Tokens, end: int) -> bool:
    """Tell whether a phrase runs on to a comma or a stop, with no verb of its own and no "and"."""
    if "and" in (tokens[end].word, tokens[end].text == "," and tokens[end + 1].word):
        return tokens[end].text == "," and tokens.has_verb_at(end + 2)
    for index in range(end, end + _LONGEST_ASIDE):
        token = tokens[index]
        if not token.is_word or token.word in ("who", "that", "i", "he", "she"):
            return True
        is_noun = token.entry.noun and (index > end and tokens[index - 1].entry.function)
        if token.is_finite_verb and not is_noun:
            return False
    return False


def _is_aside(tokens: Tokens, mention: Mention, mentions: Sequence[Mention]) -> bool:
    """Tell whether the comma after a name opens a description of them, or goes on with a list."""
    following = tokens[mention.end + 1]
    second = next((m for m in mentions if m.first == mention.end + 1), None)
    if second:
        is_listed = (
            tokens[second.end].word in ("and", ",", "&", "or") and second.case != "possessive"
        )
        return is_listed or bool(second.describes)
    describes = following.entry.form in ("ing", "past") or following.text[:1].isdigit()
    return describes or is_a(following.word, "opens-aside") or following.entry.adjective


def _is_quality(tokens: Tokens, role: Mention, previous: Mention | None) -> bool:
    index = role.first - 1
    for _ in range(3):
        index -= is_a(tokens[index].word, "adverb") or tokens[index].word == "such"
    before, is_indefinite = tokens[index], tokens[role.first].word in ("a", "an")
    is_compared = tokens[index - 1].word == "instead" or (
        before.word == "into" and tokens[index - 1].entry.verb in ("turn", "grow", "develop")
    )
    if (before.word in ("as", "like", "what") or is_compared) and is_indefinite:
        return not tokens.has_verb_at(role.end)
    if previous and previous.end == index and previous.case == "object":
        return False  # next to him was a man
    if before.word == "you" and is_indefinite and is_a(tokens[index - 1].word, "copula"):
        return True
    if not is_a(before.word, "copula") or tokens[index - 1].word == "there":
        return False
    if tokens[index - 1].word == "it":
        return is_indefinite and previous is not None
    return before.word in ("be", "being") or (previous is not None and not tokens.opens(index))
