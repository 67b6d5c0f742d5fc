"""The one analysis of who is who, for a sentence, a text in its context, or a whole story."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from ifthen.text.discourse.clauses import Splitter, main_start
from ifthen.text.discourse.passages import Line
from ifthen.text.discourse.sentences import Sentence, quotations, split_sentences
from ifthen.text.people.antecedents import Antecedents
from ifthen.text.people.appositions import link_descriptions, lists_in, mark_addresses
from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.governors import Place
from ifthen.text.people.known import add_known_names, add_phrases
from ifthen.text.people.mentions import find_mentions
from ifthen.text.people.speakers import Floor
from ifthen.text.people.stretches import Analysed, Stretch, within
from ifthen.text.words import HER, HIM, ME, THEM, US, YOU, Tokens

Names = Mapping[str, str | None] | None
_LISTENER_REACH = 6  # lines, and mentions


class Analysis:
    """Reads the lines once, keeping track of who is present and who speaks.

    `phrases` are words that the user says are people, and `given` has the mentions of each.
    `right` gives, for a character's name in lower case, the right one or None for nobody.
    """

    def __init__(self, lines: Sequence[Line], phrases: Sequence[str] = (), right: Names = None):
        self._lines, self.cast = lines, Cast(right or {})
        self.tokens = [Tokens(line.text) for line in lines]
        self._found = [find_mentions(tokens) for tokens in self.tokens]
        labels = list(dict.fromkeys(line.speaker for line in lines if line.speaker))
        add_known_names(self.tokens, self._found, labels)
        self.given = add_phrases(self.tokens, self._found, phrases, self.cast)
        self._given = set(chain(*self.given.values()))
        self._floor = Floor(self.cast, labels)
        self._narrated: list[Character] = []  # the people of the last narration, its actor first
        roots = [mention.with_owners[-1] for mention in chain(*self._found)]
        used = Counter(root.pronouns for root in roots if root.kind == "pronoun")
        only = (one for one, other in ((HIM, HER), (HER, HIM)) if used[one] > 2 and not used[other])
        self._antecedents = Antecedents(self.cast, next(only, None))
        if used[US] and not (used[ME] or "you" in labels):
            self.cast.me.name, self.cast.me.pronouns = "we", US

    def __iter__(self) -> Iterator[Analysed]:
        """Yield the sentences of each line in the order in which they stand."""
        for number in range(len(self._lines)):
            yield from sorted(self._read_line(number), key=lambda read: read.sentence.words.start)

    def _read_line(self, number: int) -> Iterator[Analysed]:
        tokens, sentences = self.tokens[number], split_sentences(self.tokens[number])
        spoken = {sentence.words.start for sentence in sentences if sentence.quotation}
        titles = set(chain(*(quote for quote in quotations(tokens) if quote.start not in spoken)))
        starting = {m.first: m for m in self._found[number] if m.first not in titles}
        quotation, ahead = -1, deque(self._narrated_from(number) if spoken else ())
        for sentence in sentences:
            if quotation != (quotation := sentence.quotation):
                self._floor.take_turn(self._lines[number].speaker)
                if quotation:
                    self._quote(sentence, ahead, number)
            mentions = [starting[index] for index in sentence.words if index in starting]
            read = self._read_sentence(number, sentence, link_descriptions(tokens, mentions))
            if not quotation:
                actors = [who for _, who in read.clauses[::-1]]
                people = actors + [mention.who for mention in read.whole.mentions]
                self._narrated = [who for who in people if who] or self._narrated
            yield read

    def _quote(self, sentence: Sentence, ahead: deque[tuple[int, Mention]], number: int) -> None:
        """Give the floor away. For want of a listener, take the next whom the narration names."""
        floor, told = self._floor, self._narrated if sentence.is_attributed else []
        floor.quote(told[0] if told else None, told)
        while ahead and (ahead[0][0], ahead[0][1].first) < (number, sentence.words.stop):
            ahead.popleft()
        if floor.listener is self.cast.you:
            named = (self._person(self.tokens[at], m) for at, m in islice(ahead, _LISTENER_REACH))
            floor.listener = next((who for who in named if who is not floor.speaker), self.cast.you)

    def _narrated_from(self, number: int) -> Iterator[tuple[int, Mention]]:
        for at, tokens in enumerate(self.tokens[number : number + _LISTENER_REACH], number):
            quoted = set(chain(*quotations(tokens)))
            told = (m for m in self._found[at] if m.first not in quoted and not m.owner)
            yield from ((at, m) for m in told if m.kind == "name" or tokens[m.first].word == "the")

    def _read_sentence(self, number: int, sentence: Sentence, mentions: list[Mention]) -> Analysed:
        tokens, words, cast, floor = self.tokens[number], sentence.words, self.cast, self._floor
        cast.now += 1
        mark_addresses(tokens, words, mentions)
        for called in (addresses := [mention for mention in mentions if mention.is_address]):
            known = cast.find_described(tokens, called) if called.kind == "role" else None
            known = known or cast.find_named(called.label)
            called.who = floor.address(called, called.who or known)
        is_speech = bool(sentence.quotation or self._lines[number].speaker)
        talking = (floor.speaker, floor.listener)
        ending = {m.end: m for mention in mentions for m in mention.with_owners}
        main = main_start(tokens, words, mentions)
        places: list[Place] = []
        groups: list[Mention] = []
        waiting: list[tuple[Mention, Place]] = []  # the "she" of "After she left, Ana slept"
        for clause in Splitter(tokens, mentions).split(words):
            place = Place(tokens, words, clause, ending, talking if is_speech or addresses else ())
            place.subject = places[-1].subject if clause.shares_subject else None
            places.append(place)
            inside = within(mentions, clause.words)
            lists = {run[-1]: run for run in lists_in(tokens, inside)}
            for mention in inside:
                root = mention.with_owners[-1]
                is_early = mention.first < main and root.is_third_person
                if is_early and not self._antecedents.candidates(root, place):
                    waiting.append((mention, place))
                    continue
                self._identify(mention, place)
                groups += self._group(lists.get(mention, []), place)
            self._antecedents.end_clause(place)
        for mention, place in waiting:
            self._identify(mention, place)
        self._antecedents.end_sentence(places[-1])
        known_only = [m for top in mentions for m in [o for o in top.with_owners if o.who][:1]]
        whole = Stretch(tokens, (words,), known_only, groups, main, *talking, is_speech)
        return Analysed(number, sentence, whole, [(p.clause, p.subject) for p in places])

    def _group(self, run: Sequence[Mention], place: Place) -> Iterator[Mention]:
        if len(members := list(dict.fromkeys(m.who for m in run if m.who))) > 1:
            run[-1].ends_list = True
            first, end, who = run[0].first, run[-1].end, self.cast.together(members)
            group = Mention(first, end, place.tokens.typed(first, end), "name", THEM, who=who)
            self._identify(group, place)
            yield group

    def _identify(self, mention: Mention, place: Place) -> None:
        if mention.owner:
            self._identify(mention.owner, place)
        who = self._pronoun(mention, place) if mention.case else mention.who
        who = who if who or mention.case else self._person(place.tokens, mention)
        is_dropped = who is not None and self.cast.corrections.get(who.name.lower(), "") is None
        mention.who = None if is_dropped else who
        subject = place.clause.subject
        owns = mention.end < subject.stop and place.tokens[mention.end - 1].is_possessive
        if subject and mention.first == subject.start and not owns:
            place.subject = mention.who
        if mention.who:
            is_meant = mention in self._given or (place.subject and not self.cast.recent)
            mention.who.passing &= not is_meant and place.is_passing(mention)
            self.cast.see(mention.who)

    def _person(self, tokens: Tokens, mention: Mention) -> Character:
        cast, role = self.cast, mention.role
        same = mention.describes.who if mention.describes else None
        if mention.kind == "role":
            return cast.described(tokens, mention, same)
        if role and not mention.label.startswith(role.label):  # "her son", then "her son Max"
            earlier = cast.find_described(tokens, role)
            same = earlier if earlier and earlier.kind == "role" else same
        if same and not (same.plural or cast.find_named(mention.label, mention.pronouns)):
            cast.give_name(same, mention.label)
        who = cast.named(mention.label, mention.pronouns)
        return cast.described(tokens, role, who) if role else who

    def _pronoun(self, pronoun: Mention, place: Place) -> Character | None:
        pronouns, floor = pronoun.pronouns or THEM, self._floor
        if pronouns in (ME, US, YOU):
            return {ME: floor.speaker, YOU: floor.listener}.get(pronouns) or floor.we()
        if found := self._antecedents.candidates(pronoun, place):
            who, since = found[0], found[0].last_seen - (found[0] is not place.subject)
            has_rival = any(other.last_seen >= since for other in found[1:])
            pronoun.is_certain = not has_rival or place.is_own(pronoun)
            if pronouns != THEM:
                who.guessed = who.guessed or pronouns
                who.pronouns = who.pronouns or (None if has_rival else pronouns)
            return who
        if not (pronoun in self._given or self._antecedents.is_stranger(pronoun, place)):
            return None
        who = self.cast.unnamed(pronouns)
        is_other = who is place.subject or who in place.talking  # She saw her.
        return self.cast.add(Character(pronouns.object, "pronoun", pronouns)) if is_other else who
