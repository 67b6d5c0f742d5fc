"""Write a stretch of text out again with variables in place of its people."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from ifthen.text.people.agreement import Edit, substitute
from ifthen.text.people.cast import usual_role
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.stretches import Stretch
from ifthen.text.words import US, YOU, Token, Tokens, is_a

Variables = Mapping[Character | None, str]
_Edits = Iterator[Edit]
_Roles = set[tuple[Character | None, str]]  # each person with a role that has been written
_STRAY_COMMA = re.compile(r" ?,(?= ?(?:[,.!?]|$))")
_SHORTEST_DATE = 4  # words. Training has shorter ones, and "at midnight" may matter.


def write_event(stretch: Stretch, variables: Variables) -> str:
    """Replace the people, and make their verbs agree with a variable."""
    return _apply(stretch, list(_in_event(stretch, variables, keeps_roles=False)))


def write_prompt(stretch: Stretch, variables: Variables) -> str:
    """Write the event for a model without context: other people's roles stay, and chat goes."""
    edits = [*_opening_date(stretch), *_in_event(stretch, variables, keeps_roles=True)]
    return _plain(stretch, edits, stretch.noise)


def write_reading(stretches: Sequence[Stretch], variables: Variables) -> str:
    """Write a line for each stretch, in which only names and pronouns vanish into variables."""
    last = stretches[-1]
    is_talk = "PersonX" in (variables.get(last.speaker), variables.get(last.listener))
    shown: _Roles = set()
    lines = []
    for stretch in stretches:
        edits = list(_whole_groups(stretch, variables))
        edits += [e for m in stretch.mentions for e in _in_reading(stretch, m, variables, shown)]
        words = _plain(stretch, edits, [token for token in stretch.noise if not token.is_word])
        voice = variables.get(stretch.speaker)
        if voice and (is_talk or stretch.is_speech or stretch.is_personal):
            is_heard = stretch is last and variables.get(last.listener) == "PersonX"
            if is_heard and all(mention.who is not last.listener for mention in last.everyone):
                voice += " to PersonX"
            words = f"{voice}: {words}"
        lines.append(words)
    return "\n".join(lines)


def _in_event(stretch: Stretch, variables: Variables, *, keeps_roles: bool) -> _Edits:
    tokens = stretch.tokens
    yield from _whole_groups(stretch, variables)
    present = {mention.who for mention in stretch.mentions}
    for top in stretch.mentions:
        if _repeats(stretch, top):
            yield _without(tokens, top)
            continue
        for mention in top.with_owners:
            variable = variables.get(mention.who)
            members = mention.who.members if mention.who else ()
            stays = mention.describes or (keeps_roles and variable != "PersonX")
            if mention.introduces:
                yield from substitute(tokens, mention, "someone") if keeps_roles else ()
            elif variable and not (mention.kind == "role" and stays):
                yield from substitute(tokens, mention, variable)
                break
            if members and present.isdisjoint(members):
                yield from _spelt_out(tokens, mention, variables)
            elif keeps_roles and mention is not top and mention.kind == "name":
                yield from substitute(tokens, mention, "someone")  # or the name would sway answers


def _in_reading(stretch: Stretch, mention: Mention, variables: Variables, shown: _Roles) -> _Edits:
    tokens, variable = stretch.tokens, variables.get(mention.who)
    role = mention if mention.kind == "role" else mention.role
    if mention.kind == "pronoun":
        if variable and mention.pronouns != US:
            yield from substitute(tokens, mention, variable)
        elif mention.is_third_person:
            yield from _spelt_out(tokens, mention, variables)
        return
    key = (mention.who, usual_role(tokens[role.end - 1].word) if role else "")
    if not role or (variable and key in shown and not mention.describes):
        repeats = _repeats(stretch, mention) or (mention.is_address and not variable)
        variable = None if mention.introduces else variable
        edits = substitute(tokens, mention, variable or "someone")
        yield from [_without(tokens, mention)] if repeats else edits
        return
    shown.add(key)
    if mention.owner:
        yield from _in_reading(stretch, mention.owner, variables, shown)
    if role is not mention or not mention.describes:
        last = tokens[mention.end - 1]
        clitic = "'s" if last.clitic == "'" and variable else last.clitic
        yield Edit(tokens[role.end - 1].end, last.stop, f" {variable or ''}".rstrip() + clitic)


def _whole_groups(stretch: Stretch, variables: Variables) -> _Edits:
    for group in stretch.groups:
        if group.who in variables:
            yield from substitute(stretch.tokens, group, variables[group.who])


def _spelt_out(tokens: Tokens, pronoun: Mention, variables: Variables) -> _Edits:
    """Turn "they" into "PersonX and PersonY"."""
    members = pronoun.who.members if pronoun.who else ()
    if members and pronoun.case in ("subject", "object") and set(members) <= variables.keys():
        *others, last = sorted(variables[member] for member in members)
        yield from substitute(tokens, pronoun, f"{', '.join(others)} and {last}")


def _repeats(stretch: Stretch, mention: Mention) -> bool:
    """Tell whether this is the "Nora" of "Nora, you broke it", which says nothing more."""
    others = (m for m in stretch.mentions if m.pronouns == YOU) if mention.is_address else ()
    return mention.kind == "name" and any(other.who is mention.who for other in others)


def _without(tokens: Tokens, address: Mention) -> Edit:
    before, after = tokens[address.first - 1], tokens[address.end]
    start, stop = tokens[address.first].start, tokens[address.end - 1].stop
    if before.text == "," or before.is_word:
        return Edit(before.stop - (before.text == ","), stop, "")
    return Edit(start, after.stop if after.text == "," else stop, "")


def _opening_date(stretch: Stretch) -> _Edits:
    """Leave out a long opening that only says when, since a model would take it for the event."""
    tokens, span = stretch.tokens, stretch.spans[0]
    opening = list(takewhile(lambda token: token.text != ",", tokens.all[span.start : span.stop]))
    if not _SHORTEST_DATE <= len(opening) < len(span) - 1:
        return
    words = [token.noun or token.word for token in opening]
    others = [word for word in words if not is_a(word, "time")]
    if others != words and all(is_a(w, "dating", "preposition", "determiner") for w in others):
        yield Edit(opening[0].start, tokens[span.start + len(opening)].stop, "")


def _plain(stretch: Stretch, edits: list[Edit], dropped: Sequence[Token]) -> str:
    """Make the edits, with chat spelt in the standard way and some noise dropped."""
    tokens = stretch.tokens
    for token in (tokens[index] for span in stretch.spans for index in span):
        standard = token.word + token.clitic
        if token.text[-1] != "." and standard != tokens.text[token.start : token.stop].lower():
            edits.append(Edit(token.start, token.stop, standard))
    words = _apply(stretch, edits + [Edit(token.start, token.stop, " ") for token in dropped])
    if dropped:
        words = _STRAY_COMMA.sub("", words).lstrip(",.!? ").rstrip(". ")
    return words or _apply(stretch, [])


def _apply(stretch: Stretch, edits: list[Edit]) -> str:
    """Make the edits, the earlier in the list winning where two start together."""
    text, pieces = stretch.tokens.text, []
    edits = sorted(edits, key=lambda edit: edit.start)
    for position, stop in stretch.char_spans:
        for edit in edits:
            if position <= edit.start and (edit.start < stop or edit.stop == stop):
                pieces += [text[position : edit.start], edit.words]
                position = edit.stop
        pieces += [text[position:stop], " "]
    written = " ".join("".join(pieces).split())
    return written.rstrip(".,;: ") or written
