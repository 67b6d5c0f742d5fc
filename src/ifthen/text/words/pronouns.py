"""English personal pronouns, by person and by case."""

from typing import Literal, NamedTuple

from ifthen.text.words.lexicon import look_up
from ifthen.text.words.lists import is_a
from ifthen.text.words.verbs import base_form, third_person

Case = Literal["subject", "object", "possessive", "independent", "reflexive"]


class Pronouns(NamedTuple):
    """The five forms of one pronoun."""

    subject: str
    object: str
    possessive: str
    independent: str
    reflexive: str

    def form(self, case: Case) -> str:
        return self[self._fields.index(case)]


ME = Pronouns("I", "me", "my", "mine", "myself")
US = Pronouns("we", "us", "our", "ours", "ourselves")
YOU = Pronouns("you", "you", "your", "yours", "yourself")
HIM = Pronouns("he", "him", "his", "his", "himself")
HER = Pronouns("she", "her", "her", "hers", "herself")
THEM = Pronouns("they", "them", "their", "theirs", "themselves")

THIRD_PERSON = (HIM, HER, THEM)

_CASES: tuple[Case, ...] = ("reflexive", "independent", "possessive", "object", "subject")

PRONOUNS: dict[str, tuple[Pronouns, Case]] = {
    **{
        pronouns.form(case).lower(): (pronouns, case)
        for pronouns in (ME, US, YOU, *THIRD_PERSON)
        for case in _CASES
    },
    "yourselves": (YOU, "reflexive"),
    "themself": (THEM, "reflexive"),
}
"""Each form with its pronoun and case. "you", "her" and "his" have a second case too."""

# The form after he or she, after I, and after you, we or they.
_AGREEMENTS = [
    ("is", "am", "are"),
    ("was", "was", "were"),
    ("isn't", "am not", "aren't"),
    ("wasn't", "wasn't", "weren't"),
    ("doesn't", "don't", "don't"),
    ("hasn't", "haven't", "haven't"),
    # The lexicon knows these only as function words.
    *((f"{verb}s", verb, verb) for verb in ("like", "thank", "own")),
]
_FORMS_OF = {form: forms for forms in _AGREEMENTS for form in forms}


def agree(verb: str, subject: Pronouns) -> str:
    """Make a lower-case verb agree with a subject. Modals and past forms stay as they are."""
    column = 0 if subject in (HIM, HER) else 1 if subject == ME else 2
    if verb in _FORMS_OF:
        return _FORMS_OF[verb][column]
    if verb in ("has", "have", "does", "do"):
        base = base_form(verb)
    elif (entry := look_up(verb)).form in ("base", "s") and not is_a(verb, "plain-past"):
        base = entry.verb
    else:
        return verb
    return base if column else third_person(base)
