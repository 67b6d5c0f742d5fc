"""Whom "he", "she" or "they" means, given the sentences before."""

from collections.abc import Iterable

from ifthen.text.discourse.clauses import Clause
from ifthen.text.people.characters import Cast, Character
from ifthen.text.people.mentions import Mention
from ifthen.text.words.lexicon import is_a
from ifthen.text.words.pronouns import THEM
from ifthen.text.words.tokens import Sentence

# In "Ana thanked Eve because she helped", the reason lies with the object.
_BLAMES_OBJECT = frozenset(
    "admire arrest blame comfort congratulate criticise criticize envy fire hate help hire like "
    "love pity praise punish reward scold sue thank trust".split()
)


class Position:
    """Where the reader is: what is known of the present clause, and of the one before.

    Attributes:
        subject: Who acts in this clause, once they have been read.
        narrated: Who acted last outside of speech.
        talking: The speaker and the listener, who are never "he" or "she".
        looks_ahead: Whether the clause is put before the main one, which may name its people.
    """

    def __init__(self) -> None:
        self.sentence = Sentence("")
        self.subject: Character | None = None
        self.narrated: Character | None = None
        self.talking: tuple[Character, ...] = ()
        self.looks_ahead = False
        self.before: tuple[Character, ...] = ()
        self.things_before = False
        self.owners: dict[str, Character] = {}
        self._verb = ""

    def begin(self, sentence: Sentence, clause: Clause, subject: Character | None) -> None:
        if clause.joiner == "because" and self._verb in _BLAMES_OBJECT:
            self.before = self.before[::-1]
        self.sentence, self.subject = sentence, subject
        self.looks_ahead = is_a(clause.joiner, "subordinator")
        self._verb = sentence[sentence.after_adverbs(clause.subject.stop)].entry.verb

    def end(self, people: Iterable[Character], has_things: bool) -> None:
        self.before = tuple(people) or self.before
        self.things_before = has_things


def resolve(pronoun: Mention, position: Position, cast: Cast) -> Character | None:
    """Return whom a third-person pronoun means, or None if it stands for things."""
    pronouns, subject = pronoun.pronouns or THEM, position.subject
    if pronoun.case == "reflexive":
        return subject and _adopt([subject], pronoun)
    ordered = dict.fromkeys([*position.before, *cast.recent])
    people = [who for who in ordered if who not in position.talking]
    if pronoun.case == "object":
        people = [who for who in people if who is not subject]
    if pronouns == THEM:
        return _they(pronoun, people, position, cast)
    fitting = [who for who in people if not who.plural and who.expected in (None, pronouns)]
    # Someone in this sentence or the last comes first, and then someone known to be "she".
    fitting.sort(key=lambda who: (who.last_seen < cast.now - 1, who.expected is None))
    if pronoun.case == "possessive":
        return _adopt(_as_owners(fitting, pronoun, position) or [cast.unnamed(pronouns)], pronoun)
    if subject and subject in fitting and subject.expected == pronouns:
        fitting.sort(key=lambda who: who is not subject)  # "Ana said she was tired"
    return _adopt(fitting or [cast.unnamed(pronouns)], pronoun)


def _as_owners(fitting: list[Character], pronoun: Mention, position: Position) -> list[Character]:
    """Prefer the subject, except in "found her keys" when we know whose those are."""
    sentence, subject = position.sentence, position.subject
    thing = sentence[pronoun.end].word
    known = position.owners.get(thing)
    if sentence[pronoun.first - 1].word == "for" and len(fitting) > 1:
        ranked = sorted(fitting, key=lambda who: who is subject)  # "thanked Sam for his help"
    elif subject and subject.expected is None and known in fitting:
        ranked = sorted(fitting, key=lambda who: who is not known)
    else:
        ranked = sorted(fitting, key=lambda who: who is not subject)
    if ranked:
        position.owners[thing] = ranked[0]
    return ranked


def _they(
    pronoun: Mention, people: list[Character], position: Position, cast: Cast
) -> Character | None:
    """Tell things, a group, two people, and one person whose gender was not given."""
    sentence, subject = position.sentence, position.subject
    verb = sentence[sentence.after_adverbs(pronoun.end)]
    if pronoun.case == "possessive" and subject and subject.expected in (None, THEM):
        return _adopt([subject], pronoun)
    near = [who for who in people if who.last_seen >= cast.now - 1]
    groups = [who for who in near if who.expected == THEM]
    acts = pronoun.case == "subject" and is_a(verb.entry.verb, "personal-subject", "travel")
    if position.things_before and not acts and not any(who in position.before for who in groups):
        return None
    if groups and (groups[0].plural or len(near) == 1):
        return groups[0]
    single = [who for who in near if not who.members]
    if len(single) > 1:
        return cast.together(single[:2])
    if single and single[0].expected is None:
        return _adopt(single, pronoun)
    earlier = [who for who in people if who.plural]
    if earlier or pronoun.case != "subject":
        return earlier[0] if earlier else None
    single = [who for who in people if not who.members]
    return cast.together(single[:2]) if len(single) > 1 else cast.unnamed(THEM)


def _adopt(candidates: list[Character], pronoun: Mention) -> Character:
    """Take the first candidate, and learn their pronouns: for sure if there was no rival."""
    who = candidates[0]
    if pronoun.pronouns != THEM and len(candidates) == 1:
        who.pronouns = who.pronouns or pronoun.pronouns
    who.guessed = who.guessed or pronoun.pronouns
    return who
