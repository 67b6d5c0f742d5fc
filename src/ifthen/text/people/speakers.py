"""Who speaks each sentence, and to whom."""

from collections.abc import Iterable, Sequence

from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.words import US


class Floor:
    """Who has the floor. In narration that is "I", speaking to "you"."""

    def __init__(self, cast: Cast, labels: Sequence[str]) -> None:
        self._cast, self.speaker, self.listener = cast, cast.me, cast.you
        voices = {"i": cast.me, "me": cast.me, "you": cast.you}
        self._labelled = {label: voices.get(label.lower()) or cast.named(label) for label in labels}
        self._talkers = list(self._labelled.values())[:2]

    def take_turn(self, label: str | None) -> None:
        """Start a line, or go back to it after a quotation."""
        self.speaker, self.listener = self._cast.me, self._cast.you
        if label:
            self._give(self._labelled[label], ())

    def quote(self, speaker: Character | None, hearers: Iterable[Character]) -> None:
        """Start a quotation. Where nothing tells who speaks, people take turns."""
        present = [*self._talkers, *(who for who in self._cast.recent if not who.members)]
        speaker = speaker or next((who for who in present if who is not present[0]), None)
        speaker = speaker or self._cast.named(f"speaker {len(self._talkers) + 1}")
        self._give(speaker, [*hearers, *present])

    def address(self, mention: Mention, known: Character | None) -> Character:
        """Turn to someone who is called by name, or learn the name of the one who listens."""
        who = self.listener
        is_label = who.name in self._labelled and not who.name_group  # "B", "Doctor"
        is_voice = who.kind == "pronoun" and who in (self._cast.me, self._cast.you)
        if not known and (is_voice or is_label or who.name.startswith("speaker ")):
            return self._cast.give_name(who, mention.label)
        if known is not self.speaker:
            self.listener = known or self._cast.named(mention.label, mention.pronouns)
        return known or self.listener

    def we(self) -> Character:
        """Take "we" for the speaker, with any company of theirs that has just been spoken of."""
        cast, speaker = self._cast, self.speaker
        groups = (who for who in cast.recent if speaker in who.members)
        company = [w for w in cast.recent if w.owner is speaker and w.last_seen >= cast.now - 1]
        company *= speaker.pronouns != US
        return next(groups, None) or cast.together([speaker, *company[:1]])

    def _give(self, speaker: Character, present: Iterable[Character]) -> None:
        others = (*present, *self._talkers, self._cast.you, self._cast.me)
        self.speaker, self.listener = speaker, next(who for who in others if who is not speaker)
        self._talkers = list(dict.fromkeys([speaker, *self._talkers]))[:2]
