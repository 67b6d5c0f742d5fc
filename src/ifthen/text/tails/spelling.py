"""One spelling for tails, which people write in many ways.

The bundled model is trained on the output of `clean_tail`: a change here changes its recipe.
"""

import re

from ifthen.knowledge import NONE, RELATIONS_BY_NAME, is_about_others, is_none
from ifthen.text.words.verbs import base_form

_VARIABLE = re.compile(
    # "person x", "personX" and typing slips such as "perosnx"; or a bare letter, unlike "x-ray".
    r"\b(?:(?:person|peron|peson|perso|perosn|pesron|preson|perons|pereson|persn) ?"
    r"|(?<![-'’]))([xyz])(?:(?<=[a-z ][xyz])(?<!\b[xyz])(s))?\b(?!-| (?:rays?|box|mas|axis)\b)",
    re.IGNORECASE,
)
_GENDERED = re.compile(
    r"\b(?:(?P<subject>s?he)(?P<verb>'s\b| \w+s\b| \w+sn't\b)?"
    r"|(?P<reflexive>(?:him|her|his|them) ?self)"
    r"|(?:his|her|him)(?: ?(?:/|or) ?(?:his|her|him))?|hers)\b",
    re.IGNORECASE,
)
# After "her" or "his", these words show that no noun follows.
_NO_NOUN = re.compile(
    r"\s*(?:$|[^\w\s]|(?:a|an|the|to|for|with|and|or|in|on|at|of|about|from|by|as|that|this|what"
    r"|how|why|if|so|up|down|out|off|over|away|again|some|something|more|not|feel|know|go|happy)\b)",
    re.IGNORECASE,
)
_PLURAL_VERBS = {"'s": "'re", " is": " are", " was": " were", " isn't": " aren't"}
_PLURAL_VERBS |= {" wasn't": " weren't", " doesn't": " don't", " hasn't": " haven't"}
_PLURAL_VERBS |= {f" {adverb}": f" {adverb}" for adverb in ("always", "sometimes", "perhaps")}

_MISSING_APOSTROPHE = re.compile(r"\b(do|does|did|is|are|was|has|have|could|would|should|ca)nt\b")
_WANTING = re.compile(r"^(?:because )?(?:they |Person[XYZ] )?(?:want|need)(?:s|ed)? (?=to )")
_FEELING = re.compile(r"^(?:(?:will |would )?(?:feels?|felt|feeling|is|are|be)) (?=.)")


def spell_variables(text: str) -> str:
    """Spell `person x`, `personX`, a bare `X` and the like as `PersonX`."""
    return _VARIABLE.sub(lambda m: f"Person{m[1].upper()}" + "'s" * bool(m[2]), text)


def neutral_pronouns(text: str) -> str:
    """Replace he, she and their forms with they and its forms, keeping verbs in agreement."""
    return _GENDERED.sub(_neutral, text)


def clean_tail(tail: str, relation: str) -> str:
    """Normalise case, punctuation, variables and pronouns, and drop a subject that is implied."""
    if is_none(tail):
        return NONE
    tail = " ".join(tail.lower().replace("’", "'").replace('"', "").split())
    tail = _MISSING_APOSTROPHE.sub(r"\1n't", tail.strip(" .,;:!?-'`\\/"))
    tail = spell_variables(tail.replace(" 's", "'s"))
    if known := RELATIONS_BY_NAME.get(relation):
        if known.will == "voluntary":
            tail = _WANTING.sub("", neutral_pronouns(tail))
        else:
            owner = "PersonY|others" if is_about_others(relation) else "PersonX"
            tail = re.sub(f"^(?:{owner}|he|she|they) (?!and )", "", tail)
            tail = tail if known.content == "event" else _FEELING.sub("", tail)
    return neutral_pronouns(tail)


def _neutral(match: re.Match[str]) -> str:
    if match["reflexive"]:
        return "themselves"
    if match["subject"]:
        verb = (match["verb"] or "").lower()
        return "they" + (verb and (_PLURAL_VERBS.get(verb) or " " + base_form(verb.strip())))
    word = match[0].lower()
    stands_alone = _NO_NOUN.match(match.string, match.end())
    if word == "hers" or (word == "his" and stands_alone):
        return "theirs"
    return "them" if "him" in word or stands_alone else "their"
