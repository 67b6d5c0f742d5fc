"""Who speaks each sentence, and to whom."""

from collections.abc import Iterable, Sequence

from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Character, Mention
from ifthen.text.words.lexicon import is_given_name
from ifthen.text.words.pronouns import ME, US


class Floor:
    """Who has the floor. In narration that is "I", speaking to "you"."""

    def __init__(self, cast: Cast, labels: Sequence[str]) -> None:
        self._cast = cast
        self._labels = set(labels)
        self._talkers = [cast.labelled(label) for label in labels[:2]]
        self.speaker, self.listener = cast.me, cast.you

    def take_turn(self, label: str | None) -> None:
        """Start a line, or go back to it after a quotation."""
        if label is None:
            self.speaker, self.listener = self._cast.me, self._cast.you
        else:
            self._give(self._cast.labelled(label), ())

    def quote(self, speaker: Character | None, hearers: Iterable[Character]) -> None:
        """Start a quotation. Where nothing tells who speaks, people take turns."""
        present = [*self._talkers, *(who for who in self._cast.recent if not who.members)]
        speaker = speaker or next((who for who in present if who is not present[0]), None)
        speaker = speaker or self._cast.named(f"speaker {len(self._talkers) + 1}")
        self._give(speaker, [*hearers, *present])

    def address(self, mention: Mention, known: Character | None) -> Character:
        """Turn to someone who is called by name, or learn the name of the one who listens."""
        if known is None and self._is_nameless(self.listener):
            return self._cast.give_name(self.listener, mention.label)
        if known is not self.speaker:
            self.listener = known or self._cast.named(mention.label, mention.pronouns)
        return known or self.listener

    def we(self) -> Character:
        """Take "we" for the speaker, with any company that has just been spoken of."""
        cast, speaker = self._cast, self.speaker
        groups = (who for who in cast.recent if speaker in who.members)
        near = (who for who in cast.recent if who.last_seen >= cast.now - 1 and not who.members)
        company = [who for who in near if who is not speaker and who.owner is speaker]
        if speaker.pronouns == US or (
            speaker.pronouns == ME and speaker not in cast.recent and not company
        ):
            return speaker
        return next(groups, None) or cast.together([speaker, *company[:1]])

    def _give(self, speaker: Character, present: Iterable[Character]) -> None:
        cast = self._cast
        others = (*present, *self._talkers, cast.you, cast.me)
        self.speaker, self.listener = speaker, next(who for who in others if who is not speaker)
        self._talkers = list(dict.fromkeys([speaker, *self._talkers]))[:2]

    def _is_nameless(self, who: Character) -> bool:
        """Tell "you" and the "B" or "Doctor" of a script from someone who has a name."""
        is_label = who.name in self._labels and not is_given_name(who.name.split()[0].lower())
        is_voice = who.kind == "pronoun" and who in (self._cast.me, self._cast.you)
        return is_voice or is_label or who.name.startswith("speaker ")
