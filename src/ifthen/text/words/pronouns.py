"""English personal pronouns, by person and by case."""

from typing import Literal, NamedTuple

from ifthen.text.words.lexicon import look_up
from ifthen.text.words.lists import word_list
from ifthen.text.words.verbs import third_person

Case = Literal["subject", "object", "possessive", "independent", "reflexive"]


class Pronouns(NamedTuple):
    """The five forms of one pronoun."""

    subject: str
    object: str
    possessive: str
    independent: str
    reflexive: str


ME = Pronouns("I", "me", "my", "mine", "myself")
US = Pronouns("we", "us", "our", "ours", "ourselves")
YOU = Pronouns("you", "you", "your", "yours", "yourself")
HIM = Pronouns("he", "him", "his", "his", "himself")
HER = Pronouns("she", "her", "her", "hers", "herself")
THEM = Pronouns("they", "them", "their", "theirs", "themselves")

_CASES: tuple[Case, ...] = ("reflexive", "independent", "possessive", "object", "subject")
_ALL = (ME, US, YOU, HIM, HER, THEM)
PRONOUNS = {getattr(one, case).lower(): (one, case) for one in _ALL for case in _CASES}
"""Each form with its pronoun and case. "you", "her" and "his" have a second case too."""
PRONOUNS.update(yourselves=(YOU, "reflexive"), themself=(THEM, "reflexive"))

_AGREEMENTS = [row.replace("_", " ").split("/") for row in word_list("grammar", "agreement")]
_FORMS_OF = {form: forms for forms in _AGREEMENTS for form in forms}


def agree(verb: str, subject: Pronouns) -> str:
    """Make a lower-case verb agree with a subject. Modals and past forms stay as they are."""
    column = 0 if subject in (HIM, HER) else 1 if subject == ME else 2
    if verb in _FORMS_OF:
        return _FORMS_OF[verb][column]
    if (entry := look_up(verb)).form not in ("base", "s") or entry.is_a("plain-past"):
        return verb
    return entry.verb if column else third_person(entry.verb)
