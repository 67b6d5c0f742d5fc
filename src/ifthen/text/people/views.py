"""Bind a text in its context, from one person's view."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ifthen.errors import InputError
from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.turns import lines_of
from ifthen.text.people.binding import Binding, _as_it_is, _person
from ifthen.text.people.characters import Character, Person, usual_role
from ifthen.text.people.coreference import Chain
from ifthen.text.people.events import write_event, write_prompt
from ifthen.text.people.mentions import Mention
from ifthen.text.people.overrides import _occurrences
from ifthen.text.people.reading import Said, write_reading
from ifthen.text.people.stories import _Reader
from ifthen.text.tails.predicates import rename
from ifthen.text.words.lexicon import is_a
from ifthen.text.words.pronouns import ME, PRONOUNS, US, YOU
from ifthen.text.words.tokens import Sentence


def view_of_event(bound: Binding, about: str | None, context: Sequence[str]) -> Binding:
    rows = [_as_it_is(row).prompt for item in context for row in item.splitlines() if row.strip()]
    reading = "\n".join(" ".join(row.split()) for row in [*rows, bound.prompt])
    if about is None:
        return replace(bound, reading=reading)
    wanted = "Person" + about.upper().removeprefix("PERSON").strip()
    if wanted not in VARIABLES or wanted not in reading:
        raise _not_found(about, list(bound.people))
    swap = {wanted: "PersonX", "PersonX": wanted}
    people = {swap.get(v, v): v for v in VARIABLES if v in reading}
    return replace(
        bound,
        event=rename(bound.event, swap),
        prompt=rename(bound.prompt, swap),
        reading=rename(reading, swap),
        people=dict(sorted(people.items())),
        cast={variable: Person(called, "variable") for variable, called in people.items()},
    )


def view(
    alone: Binding,
    chains: Mapping[str, Chain],
    about: str | None,
    context: Sequence[str],
    *,
    chosen: bool,
    extra: Sequence[Mention] = (),
) -> Binding:
    lines = lines_of(alone.text, context)
    reader = _Reader(lines, split=True)
    reader.with_owners = True
    if chosen:
        reader.extra = [mention for chain in chains.values() for mention in chain.mentions]
    reader.extra += extra
    list(reader.read())
    said = [_as_speakers(line) for line in reader.said]
    is_plain = len(lines) == 1 and about is None
    if is_plain or chosen or (len(lines) == 1 and not extra):
        said[-1], variables = _as_chained(said[-1], chains)
    else:
        variables = {}
    last = said[-1]
    role = (about or "").lower().removeprefix("the ")
    spoken = role in ("speaker", "listener")
    exchange = any(line.other_voice or line.turn for line in lines)
    if about is None:
        heads = [last.who.get(chain.head) for chain in chains.values()]
        first = next(iter(heads), None) or (last.speaker if exchange else None)
    else:
        try:
            first = _find(about, role, said)
        except InputError as error:
            if extra:
                raise
            try:
                extra = _occurrences(last.sentence, about, set())
            except InputError:
                raise error from None
            return view(alone, chains, about, context, chosen=chosen, extra=extra)
        variables = {}
    in_text = [last.who[mention] for mention in last.mentions]
    voices = [last.speaker] * (spoken or exchange or any(line.is_personal for line in said))
    voices += [last.listener] * exchange
    earlier = [who for line in reversed(said) for who in line.who.values()]
    order = [who for who in dict.fromkeys([first, *in_text, *voices, *earlier]) if who]
    order = [who for who in order if not who.members or who is first]
    if voices and last.speaker not in order[:3]:
        order.insert(2, last.speaker)
    for who in order:
        free = [v for v in VARIABLES if v not in variables.values()]
        if free and who not in variables:
            variables[who] = free[0]
    found = {
        variable: Chain(
            [m for m in last.mentions if last.who[m] is who], who.pronouns or who.guessed
        )
        for who, variable in variables.items()
    }
    cast, people = {}, {}
    talks = any(m.pronouns in (ME, US, YOU) for m in last.who)
    for who, variable in sorted(variables.items(), key=lambda item: item[1]):
        chain, person = found[variable], who.person
        if chain.mentions and (who.kind == "pronoun" or chain.head.kind != "pronoun"):
            person, words = _person(replace(chain, pronouns=who.pronouns)), chain.head.label
            if chain.head.pronouns == US:
                person = replace(person, pronouns=US)
        elif who.kind == "pronoun" and who.pronouns in (ME, YOU) and not talks:
            words = "the speaker" if who.pronouns == ME else "the listener"
            person = Person(words, "role")
        else:
            words = who.name
        cast[variable], people[variable] = person, words
    mentioned = {variable: chain for variable, chain in found.items() if chain.mentions}
    bound = replace(
        alone,
        reading=write_reading(said, variables, spoken),
        speaker=variables.get(last.speaker),
        listener=variables.get(last.listener) if last.listener else None,
    )
    if is_plain:
        return replace(bound, cast=cast | alone.cast)
    return replace(
        bound,
        event=write_event(last.sentence, mentioned),
        prompt=write_prompt(last.sentence, mentioned),
        people=people,
        cast=cast,
    )


def _as_speakers(line: Said) -> Said:
    who = {m: line.speaker if m.pronouns == US else who for m, who in line.who.items()}
    return replace(line, who=who)


def _as_chained(line: Said, chains: Mapping[str, Chain]) -> tuple[Said, dict[Character, str]]:
    who, variables = dict(line.who), {}
    for variable, chain in chains.items():
        person = who.get(chain.head)
        if person is None or person in variables or person.members:
            person = Character(chain.head.label, chain.head.kind)
        variables[person] = variable
        who |= dict.fromkeys(chain.mentions, person)
    mentions = {*line.mentions, *(m for chain in chains.values() for m in chain.mentions)}
    return replace(line, who=who, mentions=sorted(mentions, key=lambda m: m.first)), variables


def _find(about: str, role: str, said: Sequence[Said]) -> Character | None:
    last = said[-1]
    pronouns = PRONOUNS.get(role, (None,))[0]
    if role == "speaker" or pronouns in (ME, US):
        return last.speaker
    if role == "listener" or pronouns == YOU:
        return last.listener
    wanted = _words(Sentence(about), 0, 99)
    places: list[tuple[list[str], Mention, Character]] = [
        (_words(line.sentence, m.first, m.end), m, who)
        for line in reversed(said)
        for m, who in sorted(line.who.items(), key=lambda item: item[0].first)
    ]
    for words, mention, who in places:
        if words == wanted or (
            pronouns and mention.kind == "pronoun" and mention.pronouns == pronouns
        ):
            return who
    bare = {word for word in wanted if word not in PRONOUNS}
    for words, mention, who in places:
        own = set(words[mention.owner.end - mention.first :] if mention.owner else words)
        if bare and (bare <= own or bare <= who.words or wanted[-1:] == words[-1:]):
            return who
    for line in said:
        if line.speaker.name.lower() == about.lower():
            return line.speaker
    everyone = [who for line in reversed(said) for who in line.who.values()]
    raise _not_found(about, list(dict.fromkeys(who.name for who in everyone)))


def _words(sentence: Sentence, first: int, end: int) -> list[str]:
    tokens = sentence.tokens[first:end]
    return [usual_role(t.word) for t in tokens if t.is_word and not is_a(t.word, "determiner")]


def _not_found(about: str, people: Sequence[str]) -> InputError:
    found = f"The people found are: {', '.join(people)}." if people else "No people were found."
    return InputError(
        f'{about!r} is not a person in the text or its context. {found} "speaker" and "listener" '
        "can always be asked about."
    )
