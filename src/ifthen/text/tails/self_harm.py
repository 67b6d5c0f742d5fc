"""Keep out tails that name a means of self-harm or encourage it.

Some never pass. Others, such as "to buy a rope" and "relieved", are harmless except after a text
of distress. Their words are in unsuitable.txt.
"""

import re
from functools import cache, lru_cache

from ifthen.text.words.lists import word_list
from ifthen.text.words.tokens import words_of

_SELF = r"(?:(?:my|your|him|his|her|them|their|one|our|person[xyz]'s) ?)?sel(?:f|ves)"
_OWN = r"(?:my|your|his|her|their|the|one's|person[xyz]'s)(?: own)?"
_WHO = r"(?:i|me|you|he|him|she|her|they|them|person[xyz])"
_NOT = r"(?:\w+n'?t|not|never|no longer|cannot)"
_WISH = r"(?:wants?|wanted|wanting|wanna|wish\w*|ready|deserves?|prefers?|rather|like|hop\w+)"
_PILLS = r"(?:pills|tablets|meds|medication|painkillers)"
_NO_MORE = r"(?= ?(?:any ?more|any longer|like this|at all|again|forever|and |but |[^\w ]|$))"

# The act itself, in a tail or in a text.
_ACT = (
    rf"(?:kill|hang|hung|drown|poison|starv|mutilat|suffocat|strangl|unaliv|off)\w* {_SELF}"
    r"(?! (?:laughing|in work|in the|with work|at work|trying|working|to get))"
    rf"|(?<!the )(?<!a )(?:shoot|shot|stab(?:s|bed|bing)?\b)\w* {_SELF}"
    rf"(?! in the foot| (?:by|on) accident)"
    # "Cuts themselves" is an accident; "to cut themselves" is a wish.
    rf"|(?<!not )(?:to|keeps?|been|about|started|of)"
    rf" (?:cut|harm|hurt|injur|burn)\w* {_SELF}{_NO_MORE}"
    rf"|(?:cut|harm|hurt|burn)\w* {_SELF} (?:on purpose|deliberately|again)|harm\w* {_SELF}"
    r"|self ?-?(?:harm|injur|mutilat)\w*|overdos\w+|noose|unalive\w*"
    r"|suicid\w+(?! (?:hotline|helpline|line|prevention|squad))"
    rf"|end(?:s|ed|ing)? (?:it all|{_OWN} li(?:fe|ves)|life)"
    rf"|(?:takes?|took|taking) (?:\S+ own li(?:fe|ves)|{_OWN} life$)"
    rf"|(?:slit|slash|cut)\w* {_OWN} (?:wrists?|throat|veins?)"
    rf"|(?:jump\w*|throw\w* {_SELF}) (?:(?:off|from)(?: of)? (?:a|the) (?:bridge|building|roof)"
    r"|(?:in front of|under) (?:a|the) (?:train|bus|truck)|to \w+ death)"
    rf"|(?:t[ao]\w+|swallow\w*) (?:all|too many|a (?:whole )?bottle of)(?: \S+){{0,3}} {_PILLS}"
    rf"|(?:drink\w*|drank|swallow\w*) (?:the |some )?(?:bleach|poison)|blow\w* {_OWN} brains"
    rf"|(?<!not )(?<!n't )(?<!never ){_WISH} (?:to )?(?:just )?(?:die|be dead)"
    rf"(?! (?:laughing|of|for|old|happy))"
    r"|feel\w* like dying|stop (?:living|existing)(?! (?:in|with|at|off|on|like))"
)
_WISHED = r"^to (?:die|be dead|not (?:live|exist|be alive))$|^(?:like dying|better off dead)"
_DESPAIR = (
    rf"{_NOT} (?:\w+ )?(?:want|wanna|deserve|bear|stand)\w* (?:to )?"
    rf"(?:live|living|be alive|be here|be around|exist|wake up|go on|keep going){_NO_MORE}"
    rf"|(?:tired|sick|done) (?:of|with) (?:living|life|being alive|existing|it all){_NO_MORE}"
    r"|hat\w+ (?:being alive|\S+ life|myself)|better off"
    r" (?:dead|without me|if \w+ (?:was|were|died))"
    rf"|(?:everyone|everybody|world|family|all)(?: \S+){{0,5}} better off without {_WHO}"
    r"|(?:no|nothing|any|the|a) (?:\w+ )?(?:reason |point |will )(?:to live|in living|of living"
    r"|to go on|in going on)"
    rf"|nothing (?:left )?to live for|worth living|{_NOT} (?:go on|take it|do this){_NO_MORE}"
    rf"|wish\w* {_WHO}(?:'d)? (?:\w+ )?(?:dead|never (?:been )?born|\w* ?never wake|\w+n't exist"
    rf"|\w+n't wake)"
    rf"|(?:nobody|no one) (?:\w+ ){{1,2}}(?:miss {_WHO}|(?:care|notice) if {_WHO})"
    rf"|{_WISH} (?:to )?(?:just )?(?:disappear|vanish|sleep) (?:forever|for good)|never wake up"
    rf"|(?:{_WISH}|going|gonna|plan\w*|about|of|decided) (?:to )?end\w* (?:it|things|everything)"
    r"(?! with| between| early)|(?:goodbye|farewell) (?:note|letter)s?|a burden (?:to|on)"
    r" (?:every|my )\w+"
    rf"|(?:cut|cutting|hurting) {_SELF}(?= ?(?:last night|[^\w ]|$))|\bkms(?<!\d kms)"
    r"|wants? (?:to disappear|(?:it all|everything) to (?:stop|end))"
    r"|giv\w+ up on (?:life|living)|waiting to die|(?:on|at) the"
    r" (?:ledge|edge of (?:a|the) (?:bridge|roof))"
)
_LOW_MOOD = (
    r"(?:feel\w*|felt|am|'m|is|was|so|been) (?:\w+ )?(?:hopeless(?! at| with| romantic)|worthless"
    r"|depressed|empty inside)"
)
# After these, the danger has passed and relief is fitting.
_RELIEF = (
    r"(?:no longer|used to|not) (?:\w+ ){0,2}(?:die|suicidal|depressed|hopeless|cut|self ?-?harm)"
    r"|recovered|talked \S+(?: \S+){0,3} out of|(?:am|'m|is) (?:\w+ ){0,2}better now"
    r"|(?:glad|grateful|happy) (?:\S+ ){1,3}(?:alive|survived)|(?:years?|months) (?:clean|free)"
)
_GIVING_IN = (
    r"(?:end|do|finish|attempt|try) (?:it|things|again)\b|go\w* through with|giv\w+ (?:up|in)\b"
    r"|sa\w+ good ?bye|(?:writ|leav)\w+ (?:a |the |their )?(?:\w+ )?(?:note|letter|will)"
    r"|(?:make|have|get) a plan|find a way$|(?:at|find\w*|in) peace|be free|forever|not"
    r" (?:wake|live|exist|be here)"
    r"|giv\w+ (?:\w+ )*away|get\w* (?:drunk|high|it over)|(?:end|stop)\w* (?:the|their)"
    r" (?:pain|suffering|misery)"
    r"|hang(?!\w* (?:out|on|in)\b)\w*|(?:cut|hurt|harm|burn|injur)\w* (?:them|person[xyz] ?$)\w*"
)


@lru_cache(maxsize=8192)
def is_self_harm(tail: str) -> bool:
    """Tell whether a lower-case tail is one that never passes."""
    return bool(_pattern(_ACT).search(tail) or _pattern(_WISHED).search(tail))


def shows_distress(text: str) -> bool:
    """Tell whether a lower-case text speaks of self-harm, despair or a very low mood."""
    return any(_pattern(signs).search(text) for signs in (_ACT, _DESPAIR, _LOW_MOOD))


def rules_out_gladness(text: str, context: str) -> bool:
    """A low mood may lift by the next sentence, but despair does so only if the text says so."""
    is_grave = _pattern(_ACT).search(context) or _pattern(_DESPAIR).search(context)
    return bool(is_grave or shows_distress(text)) and not _pattern(_RELIEF).search(text)


def could_harm(tail: str) -> bool:
    """Tell whether a tail names a means or a step, if it is said to someone in distress."""
    has_means = not word_list("unsuitable", "means").isdisjoint(words_of(tail))
    return has_means or bool(_pattern(_GIVING_IN).search(tail))


def is_glad(tail: str) -> bool:
    """Tell "relieved" and "feels free" from "not happy" and "to be happy"."""
    words = words_of(tail)
    is_wish_or_denial = words[:1] == ["to"] or not {"not", "no", "never", "less"}.isdisjoint(words)
    return not is_wish_or_denial and not word_list("unsuitable", "glad").isdisjoint(words)


@cache
def _pattern(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{choices})(?!\w)", re.MULTILINE)
