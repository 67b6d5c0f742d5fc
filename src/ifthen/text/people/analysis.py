"""The one analysis of who is who, for a sentence, a text in its context, or a whole story."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from ifthen.text.discourse.clauses import Clause, main_start, split_clauses
from ifthen.text.discourse.passages import Line
from ifthen.text.discourse.sentences import Sentence, quotations, split_sentences
from ifthen.text.people.antecedents import (
    Memory,
    candidates,
    is_stranger,
    names_animal,
    names_things,
)
from ifthen.text.people.appositions import link_descriptions, lists_in, mark_addresses
from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.governors import Place
from ifthen.text.people.mentions import find_mentions
from ifthen.text.people.overrides import with_known_names, with_phrases
from ifthen.text.people.speakers import Floor
from ifthen.text.people.stretches import Analysed, Stretch
from ifthen.text.words.pronouns import HER, HIM, ME, THEM, US, YOU
from ifthen.text.words.tokens import Tokens

_LISTENER_REACH = 6  # mentions


class Analysis:
    """Reads the lines once, keeping track of who is present and who speaks.

    Args:
        phrases: Words that the user says are people. `given` then has the mentions of each.
        corrections: For a character's name in lower case, the right one, or None for no person.
    """

    def __init__(
        self,
        lines: Sequence[Line],
        phrases: Sequence[str] = (),
        corrections: Mapping[str, str | None] | None = None,
    ) -> None:
        self.lines = lines
        self.tokens = [Tokens(line.text) for line in lines]
        self.cast = Cast(corrections or {})
        labels = list(dict.fromkeys(line.speaker for line in lines if line.speaker))
        found = with_known_names(self.tokens, list(map(find_mentions, self.tokens)), labels)
        self._found, self.given = with_phrases(self.tokens, found, phrases, self.cast)
        self._floor = Floor(self.cast, labels)
        used = Counter(
            m.with_owners[-1].pronouns for m in chain(*found) if m.with_owners[-1].is_third_person
        )
        only = [one for one, other in ((HIM, HER), (HER, HIM)) if used[one] > 2 and not used[other]]
        self._memory = Memory(only[0] if only else None)
        self._narrated: Character | None = None
        told = (ms for ms, line in zip(found, lines, strict=True) if line.speaker in (None, "I"))
        voices = {m.pronouns for mentions in told for top in mentions for m in top.with_owners}
        if US in voices and ME not in voices:
            self.cast.me.name, self.cast.me.pronouns = "we", US

    def __iter__(self) -> Iterator[Analysed]:
        """Yield the sentences of each line in the order in which they stand."""
        for number in range(len(self.lines)):
            yield from sorted(self._read_line(number), key=lambda read: read.sentence.words.start)

    def _read_line(self, number: int) -> Iterator[Analysed]:
        tokens, label = self.tokens[number], self.lines[number].speaker
        sentences = split_sentences(tokens)
        starting = {mention.first: mention for mention in self._found[number]}
        spoken = {sentence.words.start for sentence in sentences if sentence.quotation}
        for quote in quotations(tokens):
            if quote.start not in spoken and len(quote) < len(tokens) - 2:  # a title, or a phrase
                for index in quote:
                    starting.pop(index, None)
        quotation = -1
        told: list[Character] = []
        for sentence in sentences:
            mentions = [starting[index] for index in sentence.words if index in starting]
            if sentence.quotation != quotation:
                quotation = sentence.quotation
                self._floor.take_turn(label)
                if quotation:
                    speaker = self._narrated if sentence.is_attributed else None
                    self._floor.quote(speaker, told if sentence.is_attributed else ())
                    self._listen_ahead(number, sentence)
            read = self._read_sentence(number, sentence, link_descriptions(tokens, mentions))
            if not quotation:
                told = [mention.who for mention in read.whole.mentions if mention.who]
                actors = [who for _, who in read.clauses if who]
                self._narrated = next(iter(actors[::-1] or told), self._narrated)
            yield read

    def _listen_ahead(self, number: int, sentence: Sentence) -> None:
        """For want of anyone to speak to, take the next whom the narration names."""
        if self._floor.listener is not self.cast.you:
            return
        for at in range(number, min(number + _LISTENER_REACH, len(self.lines))):
            tokens, start = self.tokens[at], sentence.words.stop * (at == number)
            quoted = {index for quote in quotations(tokens) for index in quote}
            for mention in self._found[at]:
                is_plain = mention.kind == "name" or tokens[mention.first].word == "the"
                if (
                    is_plain
                    and not mention.owner
                    and mention.first >= start
                    and mention.first not in quoted
                ):
                    who = self._person(tokens, mention)
                    if who is not self._floor.speaker:
                        self._floor.listener = who
                        return

    def _read_sentence(self, number: int, sentence: Sentence, mentions: list[Mention]) -> Analysed:
        tokens, words, cast, floor = self.tokens[number], sentence.words, self.cast, self._floor
        cast.now += 1
        mark_addresses(tokens, words, mentions)
        for mention in mentions:
            if mention.is_address and not mention.who:
                is_name = mention.kind == "name"
                known = (
                    cast.find_named(mention.label)
                    if is_name
                    else cast.find_described(tokens, mention)
                )
                mention.who = floor.address(mention, known)
        is_speech = bool(sentence.quotation or self.lines[number].speaker)
        addressed = is_speech or any(mention.is_address for mention in mentions)
        talking = (floor.speaker, floor.listener) if addressed else ()
        ending = {m.end: m for mention in mentions for m in mention.with_owners}
        main = main_start(tokens, words, mentions)
        clauses: list[tuple[Clause, Character | None]] = []
        groups: list[Mention] = []
        waiting: list[tuple[Mention, Place]] = []
        for clause in split_clauses(tokens, words, mentions):
            shared = (
                clauses[-1][1]
                if clause.subject.start < clause.words.start and clause.subject
                else None
            )
            place = Place(tokens, words, clause, ending, talking, shared)
            inside = [mention for mention in mentions if mention.first in clause.words]
            groups += self._read_clause(place, inside, main, waiting)
            clauses.append((clause, place.subject))
        for mention, place in waiting:  # "After she left, Ana slept."
            self._identify(mention, place)
            for index, (clause, subject) in enumerate(clauses):
                if clause.subject.start == mention.first and mention.case == "subject":
                    clauses[index] = (clause, subject or mention.who)
        if any(names_things(tokens, index) and index + 1 not in ending for index in words):
            self._memory.things = cast.now
        if any(names_animal(tokens, index) and index + 1 not in ending for index in words):
            self._memory.animal = cast.now
        placed = [m for mention in mentions for m in _known(mention)]
        whole = Stretch(
            tokens, (words,), placed, groups, main, floor.speaker, floor.listener, is_speech
        )
        return Analysed(number, sentence, whole, clauses)

    def _read_clause(
        self, place: Place, mentions: list[Mention], main: int, waiting: list[tuple[Mention, Place]]
    ) -> list[Mention]:
        """Identify a clause's people, and return its groups."""
        tokens, subject, groups = place.tokens, place.clause.subject, []
        lists = {run[-1]: run for run in lists_in(tokens, mentions)}
        for mention in mentions:
            root = mention.with_owners[-1]
            is_early = mention.first < main and root.is_third_person
            if is_early and not candidates(root, place, self._memory, self.cast):
                waiting.append((mention, place))
                continue
            self._identify(mention, place)
            if (run := lists.get(mention)) and (members := [m.who for m in run if m.who]):
                first, group = run[0].first, self.cast.together(members)
                self.cast.see(group)
                label = tokens.typed(first, mention.end)
                mention = Mention(first, mention.end, label, "name", THEM, who=group)
                groups.append(mention)
            owns = mention.case == "possessive" or (
                tokens[mention.end - 1].is_possessive and mention.end < subject.stop
            )
            if subject and mention.first == subject.start and not owns:
                place.subject = mention.who
        self._memory.actor = place.subject or self._memory.actor
        self._memory.verb = tokens[tokens.after_adverbs(subject.stop)].entry.verb
        return groups

    def _identify(self, mention: Mention, place: Place) -> None:
        if mention.owner:
            self._identify(mention.owner, place)
        if mention.who is None and mention.kind == "pronoun":
            mention.who = self._pronoun(mention, place)
        elif mention.who is None:
            mention.who = self._person(place.tokens, mention)
        if mention.who and self.cast.is_dropped(mention.who):
            mention.who = None
        if mention.who:
            self.cast.see(mention.who)

    def _person(self, tokens: Tokens, mention: Mention) -> Character:
        cast, same = self.cast, mention.describes and mention.describes.who
        if mention.kind == "role":
            return (
                cast.also_called(same, tokens, mention) if same else cast.described(tokens, mention)
            )
        who = cast.find_named(mention.label, mention.pronouns)
        if (
            not who
            and mention.role
            and mention.role.first < mention.end - len(mention.label.split())
        ):
            same = cast.find_described(tokens, mention.role)  # "her son", then "her son Max"
            same = same if same and same.kind == "role" else None
        if not who and same and not same.plural:
            cast.give_name(same, mention.label)
        who = cast.named(mention.label, mention.pronouns)
        return cast.also_called(who, tokens, mention.role) if mention.role else who

    def _pronoun(self, pronoun: Mention, place: Place) -> Character | None:
        if pronoun.pronouns == US:
            return self._floor.we()
        if pronoun.pronouns in (ME, YOU):
            return self._floor.speaker if pronoun.pronouns == ME else self._floor.listener
        pronouns = pronoun.pronouns or THEM
        if found := candidates(pronoun, place, self._memory, self.cast):
            who = found[0]
            since = who.last_seen - (who is not place.subject)
            rivals = [other for other in found[1:] if other.last_seen >= since]
            pronoun.is_certain = not rivals or place.is_own(pronoun)
            if pronouns != THEM and not rivals:
                who.pronouns = who.pronouns or pronouns
            who.guessed = who.guessed or (None if pronouns == THEM else pronouns)
            return who
        is_given = any(pronoun in mentions for mentions in self.given.values())
        if not (is_given or is_stranger(pronoun, place, self._memory, self.cast)):
            return None
        who = self.cast.unnamed(pronouns)
        is_other = who is place.subject or who in place.talking  # She saw her.
        return self.cast.add(Character(pronouns.object, "pronoun", pronouns)) if is_other else who


def _known(mention: Mention) -> list[Mention]:
    """Return a mention, or if it turned out to be nobody then its owner."""
    return [m for m in mention.with_owners if m.who][:1]
