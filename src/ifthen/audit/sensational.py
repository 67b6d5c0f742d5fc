"""A word list for newsworthy outcomes: death, violence, crime and disaster.

It is model-labelled. docs/results.md gives its errors on a sample.
"""

import re
from functools import cache

_KINDS = {
    "death": r"""
        die[sd]?|dying|dead|deaths?|deadly|fatal(?:ly|ity|ities)?|perish\w*|deceased|corpses?
        |kill(?:s|ed|ing|er|ers)?|murder\w*|homicide|slain|slaughter\w*|massacre\w*|assassinat\w+
        |suicide|drown(?:s|ed|ing)?|suffocat\w+|overdos\w+|electrocut\w+|funeral|behead\w*
        |(?:is|was|gets?|got|be) (?:executed|hanged)|pass(?:es|ed)? away
        |los(?:es?|t) \w+ li(?:fe|ves)
    """,
    "violence": r"""
        attack(?:s|ed|ing|er)?|assault\w*|stab(?:s|bed|bing)?|shoot(?:s|ing)?|gun(?:s|shot|fire|ned)?
        |(?:is|was|gets?|got|be|been|being) (?:shot|slapped|kicked|beat)|shot (?:at|in|by|him|her)
        |punch(?:es|ed|ing)?|slap(?:s|ped)?|beaten|beats? (?:\w+ )?up|strangl\w+|tortur\w+|brawl\w*
        |rap(?:e|es|ed|ist)|molest\w*|abus(?:e|es|ed|ive)|violen(?:t|tly|ce)|poison(?:s|ed|ing)?
        |(?:hits?|kicks?) (?:him|her|person[xyz]|alex|taylor|someone)|wounded|fist ?fight|riots?
        |knock(?:s|ed) unconscious|bomb(?:s|ed|ing)?|terroris\w+|war|hostages?
    """,
    "crime": r"""
        arrest(?:s|ed|ing)?|jail(?:s|ed)?|prison(?:s|er)?|imprison\w*|incarcerat\w+|handcuff\w*
        |convict(?:s|ed)?|sentenced|indict\w*|prosecut\w+|charged with|crimes?|criminals?|felon\w*
        |steal(?:s|ing)?|stole|stolen|theft|thie(?:f|ves)|rob(?:s|bed|bing|ber|bers|bery)?|mugged
        |burglar\w*|shoplift\w*|kidnap\w*|abduct\w*|blackmail\w*|fraud|arson|vandali\w+|smuggl\w+
        |(?:found|pleads?) guilty|into custody|(?:caught|chased|wanted) by (?:the )?(?:police|cops)
    """,
    "disaster": r"""
        crash(?:es|ed|ing)?|wreck(?:s|ed)?|collision|(?:car|traffic|an) accident|derail\w*|capsiz\w+
        |explod\w+|explosions?|bl(?:ows?|ew|own) up|(?:catch(?:es)?|caught|on|in a|house) fire
        |fire br(?:eaks?|oke) out|(?:burns?|burned|burnt) (?:\w+ \w+ )?down|in flames|wildfires?
        |flood(?:s|ed|ing)?|earthquakes?|hurricanes?|tornado\w*|tsunami|avalanche|famine|epidemic
        |disasters?|catastroph\w+
        |(?:hit|struck|run over) by (?:an? |the )?(?:car|truck|bus|train|lightning)
    """,
}
# Everyday phrases that hold a listed word.
_HARMLESS = r"""
    (?:battery|batteries|phone|engine|laptop|plants?|flowers?) (?:is |are )?(?:die[sd]?|dead)
    |d(?:ies?|ied|ying) (?:of |from )?(?:laughing|laughter|embarrassment|boredom|down)
    |(?:bored|scared|worried) to death|dead (?:tired|end|last|wrong)|(?:rolls?|rolled) (?:a|the) die
    |kill\w* (?:some |the )?(?:time|it|germs|weeds|bugs?|spiders?|fly|flies|mood)
    |drown\w* (?:out|in (?:work|debt|tears)|\w+ sorrows?)|(?:panic|anxiety|asthma|heart) attacks?
    |shoot\w* (?:\w+ )?(?:ball|baskets?|hoops|photos?|pictures?|video|film|movie|pool|breeze|up)
    |photo shoot|(?:gets?|got) shot down|kick\w* (?:\w+ )?(?:out|off)|punch\w* (?:in|out|the clock)$
    |(?:drinks?|fruit) punch|poison ivy|bomb\w* (?:the |a |an )?(?:test|exam|interview)
    |(?:steal\w*|stole) (?:\S+ )?(?:show|heart|glance|kiss|base|ball|spotlight)|nervous wreck
    |(?:computer|program|app|game|sugar|caffeine) crash\w*
    |crash\w* (?:on|into) (?:\w+ )?(?:bed|couch)
    |flood\w* (?:with|of)|charged with (?:the )?(?:task|job)|tug of war
"""


def sensational_kind(text: str) -> str | None:
    """Return the first kind whose words a text has, or None. Negation is not taken into account."""
    text = _pattern(_HARMLESS).sub("", " ".join(text.lower().split()).rstrip("."))
    return next((kind for kind, words in _KINDS.items() if _pattern(words).search(text)), None)


@cache
def _pattern(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{''.join(map(str.strip, choices.splitlines()))})\b")
