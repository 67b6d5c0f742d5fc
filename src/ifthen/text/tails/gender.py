"""Notice tails whose nouns or adjectives give someone a gender. `rendering` rewrites pronouns."""

from ifthen.knowledge import VARIABLES, is_about_others
from ifthen.text.people import Binding
from ifthen.text.words import HER, HIM, THEM, Pronouns, is_a, look_up, words_of

_VARIABLES = {variable.lower(): variable for variable in VARIABLES}
_GENDERED = ("masculine", "masculine-trait", "feminine", "feminine-trait")
_LINKS = ("like", "as", "feel", "feels", "felt", "called", "considered")


def guesses_gender(template: str, relation: str, binding: Binding) -> bool:
    """Tell whether a tail assumes a gender that the text did not give.

    "Manly" and "to be a good father" do so of the relation's owner, and "to ask the girl" and
    "to call their wife" of a stranger or partner. "To call their mother" assumes nothing.
    """
    words = words_of(template)
    for index, word in enumerate(words):
        if (gender := _gender_of(word)) is None:
            continue
        if variable := _said_of(words, index, relation):
            if not _is_known(binding, variable, gender):
                return True
        elif is_a(word, "stranger-or-partner") and not _gives(binding.text, gender):
            return True
    return False


def _is_known(binding: Binding, variable: str, gender: Pronouns) -> bool:
    """Tell whether the text gives a person a gender: "she", "Mrs Diaz", "Alex is pregnant"."""
    person = binding.cast.get(variable)
    if person is None or person.pronouns != THEM:
        return person is not None and person.pronouns == gender
    words = words_of(binding.event)
    said = (index for index, word in enumerate(words) if _gender_of(word) == gender)
    # An event such as "PersonX loses his keys" is used as it is, pronoun and all.
    has_pronoun = binding.people == {variable: variable} and gender.possessive in words
    return has_pronoun or any(_said_of(words, index, "") == variable for index in said)


def _said_of(words: list[str], index: int, relation: str) -> str | None:
    """Return the variable that a gendered word describes, or None if it is someone else."""
    if words[index + 1 : index + 2] == ["'s"]:
        return None
    start = index
    while start and _modifies(words[start - 1]):
        start -= 1
    link = words[start - 1] if start else ""
    is_trait = is_a(words[index], "masculine-trait", "feminine-trait")
    if not (is_trait or not link or link in _LINKS or is_a(link, "copula")):
        return None
    if not (is_trait or link) and look_up([*words, ""][index + 1]).verb:
        return None  # "mother gets angry"
    named = [_VARIABLES[word] for word in words[max(0, start - 3) : start] if word in _VARIABLES]
    if named and "'s" not in words[start - 1 : index]:
        return named[-1]
    return "PersonY" if is_about_others(relation) else "PersonX"


def _modifies(word: str) -> bool:
    entry = look_up(word)
    is_verb = entry.verb and word not in ("better", "best", "loving", "caring")
    is_adjective = entry.adjective and word not in _LINKS and not is_verb
    return is_adjective or word in ("a", "an", "the", "very", "more", "own")


def _gives(text: str, gender: Pronouns) -> bool:
    """Tell whether a text gives a gender to anyone."""
    return any(word in gender or _gender_of(word) == gender for word in words_of(text))


def _gender_of(word: str) -> Pronouns | None:
    if word in ("miss", "ms", "groom", "lord") or not is_a(word, *_GENDERED):
        return None
    return HIM if is_a(word, "masculine", "masculine-trait") else HER
