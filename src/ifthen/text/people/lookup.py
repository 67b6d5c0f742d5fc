"""Find the person whom a user means by a name, a role or a pronoun."""

from collections.abc import Sequence

from ifthen.errors import InputError
from ifthen.text.people.cast import role_words
from ifthen.text.people.characters import Character
from ifthen.text.people.stretches import Stretch
from ifthen.text.words.lists import is_a
from ifthen.text.words.mending import mend
from ifthen.text.words.pronouns import ME, PRONOUNS, US, YOU
from ifthen.text.words.tokens import words_of

_SPEAKER = ("speaker", "writer", "narrator", "author")
_LISTENER = ("listener", "reader", "addressee")
_ARTICLES = ("a", "an", "the")


def find_person(about: str, stretches: Sequence[Stretch]) -> Character | None:
    """Look in the last stretch, which is the text, and then back through its context."""
    text, wanted = stretches[-1], _plain(about)
    pronouns = PRONOUNS.get(" ".join(wanted), (None,))[0]
    if about.lower() == "speaker" or pronouns in (ME, US):
        return text.speaker
    if about.lower() == "listener" or pronouns == YOU:
        return text.listener
    mentions = [m for s in reversed(stretches) for m in (*s.everyone, *s.groups) if m.who]
    if pronouns:
        alike = [m for m in mentions if m.kind == "pronoun" and m.pronouns == pronouns]
        same = [m.who for m in alike if [m.label.lower()] == wanted] or [m.who for m in alike]
        return next(iter(same), None) or next(
            (m.who for m in mentions if m.who and m.who.expected == pronouns), None
        )
    people = [who for m in mentions if (who := m.who)]
    people += [who for s in stretches if s.is_speech for who in (s.speaker, s.listener)]
    owned = wanted[wanted.index("'s") + 1 :] if "'s" in wanted[:-1] else wanted
    words = role_words(word for word in owned if word not in PRONOUNS and word != "'s")
    matches = (
        (m.who for m in mentions if _plain(m.label) == wanted),
        (who for who in people if _plain(who.name) == wanted or about.lower() in who.words),
        (
            who
            for who in people
            if words and words <= who.words | role_words(words_of(who.name)[-1:])
        ),
        (m.who for m in mentions if _is_described(wanted, _plain(m.label))),
        (text.speaker for word in wanted[:1] if [word] == wanted and word in _SPEAKER),
        (text.listener for word in wanted[:1] if [word] == wanted and word in _LISTENER),
    )
    return next((who for match in matches for who in match), None)


def not_found(about: str, people: Sequence[str]) -> InputError:
    found = f"The people found are: {', '.join(people)}." if people else "No people were found."
    return InputError(
        f"{about!r} is not a person in the text or its context. {found} "
        'You can always ask about the "speaker" or the "listener".'
    )


def _is_described(wanted: list[str], label: list[str]) -> bool:
    """Tell whether these are "the driver" and more about them: "the driver behind her"."""
    size = len(label)
    return (
        wanted[:size] == label
        and any(is_a(w, "preposition", "connective") for w in wanted[size : size + 1])
        and "and" not in wanted
    )


def _plain(phrase: str) -> list[str]:
    words = words_of(mend(phrase))
    return words[1:] if words[1:] and words[0] in _ARTICLES else words
