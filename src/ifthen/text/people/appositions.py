"""Mentions that add no person: they describe one, speak to one, or list several as a group."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ifthen.text.people.characters import Mention
from ifthen.text.words import ME, THEM, US, YOU, Tokens, is_a

_LONGEST_ASIDE = 8  # tokens


def link_descriptions(tokens: Tokens, mentions: Sequence[Mention]) -> list[Mention]:
    """Tie "a nurse" to Sam in "Sam is a nurse" and "Sam, a nurse, left".

    A role that nobody has, as in "cried like a baby" and "wants to be a nurse", is left out.
    """
    kept: list[Mention] = []
    for mention in mentions:
        previous = kept[-1] if kept else None
        may_describe = mention.kind in ("role", "name") and not tokens[mention.end - 1].clitic
        if may_describe and previous and _is_same(tokens, previous, mention):
            mention.describes = previous.describes or previous
            mention.introduces = mention.kind == "name" and tokens[mention.first - 1].is_word
        elif may_describe and mention.kind == "role" and _is_quality(tokens, mention, previous):
            kept += mention.with_owners[1:2]
            continue
        kept.append(mention)
    return kept


def mark_addresses(tokens: Tokens, words: range, mentions: Sequence[Mention]) -> None:
    """Mark the "Ben" of "Ben, wait!" and of "Thanks, Ben.", but not of "Ben, Ana and I left"."""
    voices = {m.pronouns for mention in mentions for m in mention.with_owners}
    is_personal = bool(voices & {ME, US, YOU}) or tokens[words.stop - 1].text in ("?", "!")
    ends = {mention.end for mention in mentions if mention.kind != "pronoun"}
    for mention, second in pairwise([*mentions, None]):
        if not mention or mention.kind not in ("name", "role") or tokens[mention.end - 1].clitic:
            continue
        first, before, after = mention.first, tokens[mention.first - 1], tokens[mention.end]
        is_bare = mention.end == first + 1 or (YOU in voices and tokens[first].word == "my")
        if mention.describes or (mention.kind == "role" and not is_bare):
            continue
        opens, following = first == words.start, tokens[mention.end + 1]
        is_set_off = opens or (before.text == "," and first - 1 not in ends)
        is_verb = first - 1 in ends or tokens[first - 2].is_a("subject")  # Ana thanks Ben
        is_greeted = before.is_a("salutation") and not is_verb
        if is_greeted or tokens[first - 2].word + before.word == "thankyou":
            mention.is_address = not after.is_word or after.is_a("after-salutation")
        elif after.text == "," and is_set_off:
            asks = following.form == "base" or following.word in ("please", "don't", "let's")
            is_aside = _is_aside(tokens, mention.end + 1, second)
            mention.is_address = not is_aside and (is_personal or asks or opens)
        elif opens:  # hey Lena can you call me
            mention.is_address = after.is_a("auxiliary") and following.word == "you"
        elif is_set_off and not after.is_word and mention.end + 1 >= words.stop:
            mention.is_address = is_personal or len(mentions) == 1


def lists_in(tokens: Tokens, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    """Yield each run such as "Tom, Lisa and Mark" among the mentions of one clause."""
    run = list(mentions[:1])
    for left, right in pairwise(mentions):
        joint = "".join(tokens[index].word for index in range(left.end, right.first)[:3])
        owns = right.case == "possessive" or tokens[left.end - 1].clitic
        joint = "" if owns or left.is_address or right.describes else joint
        if joint in ("and", ",and", "&"):
            yield [*run, right]
        run = [*run, right] if joint == "," else [right]


def _is_same(tokens: Tokens, previous: Mention, mention: Mention) -> bool:
    gap = [token.word for token in tokens.all[previous.end : mention.first][:_LONGEST_ASIDE]]
    gap = gap[:1] if gap[1:] in (["kind", "of"], ["sort", "of"]) else gap
    gap = [word for word in gap if not is_a(word, "adverb") or word in ("not", "never")]
    clitic, after = tokens[previous.end - 1].clitic, tokens[mention.end]
    is_verb = clitic in ("'m", "'re") or (clitic == "'s" and previous.kind == "pronoun")
    if not gap and previous.case and tokens[previous.first - 1].verb == "name":  # named her Joy
        return mention.kind == "name"
    if gap[:1] == ["name"]:
        return mention.kind == "name" and gap[1:] in ([], ["is"], ["was"])
    if (is_verb and not gap) or gap in (["is"], ["was"], ["am"], ["are"], ["were"]):
        is_subject = not tokens[previous.first - 1].is_a("preposition")
        is_subject &= previous.case != "possessive"
        return is_subject and not previous.kind == mention.kind == "name"
    if not gap and previous.kind == "name" and not clitic:  # Bruno the plumber
        return tokens.opens(previous.first) and tokens[mention.first].word == "the"
    if gap[-1:] != [","] or previous.kind == "pronoun":
        return False
    if mention.kind == "name":  # the owner of the shop, Nora,
        is_closed = after.text in (",", ".", "") and tokens[mention.end + 1].word != "and"
        is_one = previous.kind == "role" and previous.pronouns != THEM
        return is_one and is_closed and gap[0] in ("of", "at", "from") and len(gap) < 6
    is_described = previous.kind == "name" or tokens[mention.first].word in ("a", "an")
    has_article = mention.end > mention.first + 1 and mention.pronouns != THEM
    return len(gap) == 1 and is_described and has_article and _ends_aside(tokens, mention.end)


def _ends_aside(tokens: Tokens, end: int) -> bool:
    """Tell whether a phrase runs on to a comma or a stop, with no verb of its own and no "and"."""
    if "and" in (tokens[end].word, tokens[end].text == "," and tokens[end + 1].word):
        return tokens[end].text == "," and tokens.has_verb_at(end + 2)
    for index in range(end, end + _LONGEST_ASIDE):
        token = tokens[index]
        if not token.is_word or token.word in ("who", "that", "i", "he", "she"):
            return True
        if token.is_finite_verb and not (token.noun and index > end and tokens[index - 1].function):
            break
    return False


def _is_aside(tokens: Tokens, index: int, second: Mention | None) -> bool:
    """Tell whether what follows a name and a comma describes them, or goes on with a list."""
    if second and second.first == index:
        is_listed = tokens[second.end].word in ("and", ",", "&", "or")
        return (is_listed and second.case != "possessive") or bool(second.describes)
    token = tokens[index]
    is_word = token.form in ("ing", "past") or token.is_a("opens-aside") or token.text[:1].isdigit()
    return is_word or (token.adjective and not token.is_usually_verb)


def _is_quality(tokens: Tokens, role: Mention, previous: Mention | None) -> bool:
    index = role.first - 1
    if tokens[index].word in ("and", "or") and not tokens.has_verb_at(role.end):  # a vet or a nurse
        near = range(index - 2, index - 5, -1)
        index = next((at - 1 for at in near if tokens[at].word in ("a", "an")), index)
    for _ in range(3):
        index -= tokens[index].is_a("adverb") or tokens[index].word == "such"
    earlier, before = tokens[index - 1], tokens[index]
    is_indefinite = tokens[role.first].word in ("a", "an")
    is_changed = before.word == "into" and earlier.verb in ("turn", "grow", "develop")
    if before.word in ("as", "like", "what") or earlier.word == "instead" or is_changed:
        return is_indefinite and not tokens.has_verb_at(role.end)
    if before.word == "you" or earlier.word == "it":  # "are you a nurse", "it was a boy"
        has_copula = earlier.is_a("copula") or before.is_a("copula")
        return is_indefinite and has_copula and previous is not None
    if before.clitic in ("'m", "'re") and tokens[index + 1].is_adverb:  # I'm not a child
        return True
    is_inverted = previous is not None and previous.end == index and previous.case == "object"
    is_inverted |= earlier.word == "there"
    has_subject = before.word in ("be", "being") or (previous and not tokens.opens(index))
    return before.is_a("copula") and bool(has_subject) and not is_inverted
