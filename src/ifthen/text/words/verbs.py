"""Inflect English verbs, and find their infinitives again."""

import re

from ifthen.text.words.lexicon import irregular_bases, irregular_verbs, read_verb

_THIRD_PERSON = {"be": "is", "have": "has", "quiz": "quizzes"}
_FINAL_Y = re.compile("(?<=[^aeiou])y$")
_ENDING = re.compile(r"(?<=..)(?:(?P<y>ie[sd])|(?:(?P<double>[bgmnpt])\2)?(?:ed|ing)|(?<!s)s)$")
# One syllable ending in a single vowel and consonant, or a longer verb stressed on such an ending.
_DOUBLES = re.compile(
    r"^(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]$"
    r"|(?:(?:[bdmrs]|^o|^e)mit|pel|[cen]cur|[dr]efer|[ns]fer|trol|gret|forget|begin"
    r"|set|quip|bid|kidnap|abhor|deter|stab|chat|clip|unwrap|unplug|unzip|gram|acquit|excel|rebel)$"
)


def base_form(verb: str) -> str:
    """Return the infinitive of a lower-case verb in any form: "tries" and "tried" give "try".

    A word that the dictionary lacks as a verb only loses its ending.
    """
    known = irregular_bases().get(verb) or read_verb(verb)[0]
    return known or _ENDING.sub(lambda end: "y" if end["y"] else end["double"] or "", verb)


def third_person(base: str) -> str:
    ending = "es" if re.search("(?:[sxz]|[cs]h|[^o]o)$", base) else "s"
    return _THIRD_PERSON.get(base) or _FINAL_Y.sub("ie", base) + ending


def past_tense(base: str) -> str:
    if base in irregular_verbs():
        return irregular_verbs()[base][0]
    return _doubled(_FINAL_Y.sub("i", base)).removesuffix("e") + "ed"


def past_participle(base: str) -> str:
    return irregular_verbs().get(base, [past_tense(base)])[-1]


def present_participle(base: str) -> str:
    is_silent = base != "be" and re.search("[^eoy]e$", base)
    return (re.sub("i$", "y", base[:-1]) if is_silent else _doubled(base)) + "ing"


def _doubled(base: str) -> str:
    return base + base[-1] if _DOUBLES.search(base) else base
