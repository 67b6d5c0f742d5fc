"""English verb forms, by rule and a table of irregular verbs."""

import re

# base past participle; a form that is left out repeats the one before it.
_IRREGULAR = """
    arise arose arisen, awake awoke awoken, be was been, bear bore borne, beat beat beaten,
    become became become, begin began begun, bend bent, bet, bid, bind bound, bite bit bitten,
    bleed bled, blow blew blown, break broke broken, breed bred, bring brought, broadcast,
    build built, burst, buy bought, cast, catch caught, choose chose chosen, cling clung,
    come came come, cost, creep crept, cut, deal dealt, dig dug, do did done, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, flee fled, fling flung, fly flew flown, forbid forbade forbidden,
    foresee foresaw foreseen, forget forgot forgotten, forgive forgave forgiven,
    freeze froze frozen, get got, give gave given, go went gone, grind ground, grow grew grown,
    hang hung, have had, hear heard, hide hid hidden, hit, hold held, hurt, keep kept,
    kneel knelt, know knew known, lay laid, lead led, leave left, lend lent, let, light lit,
    lose lost, make made, mean meant, meet met, mislead misled, mistake mistook mistaken,
    misunderstand misunderstood, outgrow outgrew outgrown, outrun outran outrun,
    overcome overcame overcome, overeat overate overeaten, overhear overheard, overpay overpaid,
    oversee oversaw overseen, oversleep overslept, overtake overtook overtaken,
    overthrow overthrew overthrown, pay paid, put, quit, read, rebuild rebuilt, redo redid redone,
    repay repaid, reset, retake retook retaken, rewrite rewrote rewritten, rid, ride rode ridden,
    ring rang rung, rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold,
    send sent, set, sew sewed sewn, shake shook shaken, shed, shine shone, shoot shot,
    show showed shown, shrink shrank shrunk, shut, sing sang sung, sink sank sunk, sit sat,
    slay slew slain, sleep slept, slide slid, sling slung, slit, speak spoke spoken, speed sped,
    spend spent, spin spun, spit spat, split, spread, spring sprang sprung, stand stood,
    steal stole stolen, stick stuck, sting stung, stink stank stunk, stride strode, strike struck,
    swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, thrust, tread trod trodden,
    undergo underwent undergone, understand understood, undertake undertook undertaken,
    undo undid undone, uphold upheld, upset, wake woke woken, wear wore worn, weave wove woven,
    weep wept, wet, win won, wind wound, withdraw withdrew withdrawn, withhold withheld,
    withstand withstood, wring wrung, write wrote written,
    babysit babysat, breastfeed breastfed, unwind unwound,
    panic panicked, mimic mimicked, picnic picnicked
"""
_FORMS = [(entry + entry[-1:] * 2)[:3] for entry in map(str.split, _IRREGULAR.split(","))]
_PAST = {base: past for base, past, _ in _FORMS}
_PARTICIPLE = {base: participle for base, _, participle in _FORMS}
_THIRD_PERSON = {"be": "is", "have": "has", "quiz": "quizzes"}
_BASE = {
    **{form: forms[0] for forms in _FORMS for form in forms[1:]},
    **{base: base for base in _PAST},
    **{form: base for base, form in _THIRD_PERSON.items()},
    **dict.fromkeys(["am", "are", "were", "being"], "be"),
    **{verb + "s": verb for verb in ["ache", "canoe", "shoe", "tiptoe", "untie"]},
    **{verb + end: verb for verb in ["focus", "bias"] for end in ["", "es", "ed", "ing"]},
    **{verb + end: verb for verb in ["add", "err", "purr", "taxi"] for end in ["ed", "ing"]},
    **{verb[0] + "ying": verb for verb in ["die", "lie", "tie"]},
    **{verb + "d": verb for verb in ["agree", "disagree", "free", "guarantee", "pee", "dye"]},
    **{verb + "d": verb for verb in ["owe", "avenge", "binge", "elope", "loathe", "untie"]},
}

# One syllable ending in a single vowel and consonant, or a longer verb stressed on such an ending.
_DOUBLES = re.compile(
    r"^(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]$"
    r"|(?:(?:[bdmrs]|^o|^e)mit|pel|[cen]cur|[dr]efer|[ns]fer|trol|gret|forget|begin"
    r"|set|quip|bid|kidnap|abhor|deter|stab|chat|clip|unwrap|unplug|unzip|gram|acquit|excel|rebel)$"
)
# Stems that lost a silent "e" to "-ed" or "-ing".
_LOST_E = re.compile(
    r"^(?:[^aeiou]*|s?qu)[aeiouy][^aeiouwxy]$"
    r"|(?:[cuv]|[^z]z|[^s]s|[^n]g|[hr]ang|[el]eng|[lo]ung|[^aeiourlw]l|[^aeo]at|creat|[^aeo]ut"
    r"|[^aeiou][iu][dm]|[^aeiou][aiu]r|[^aeiou]i[blnk]|[^aeiou][ao][dkm]|uad|quir|[nltd]or(?<!itor)"
    r"(?<![ho]onor)(?<!color)(?<!entor)(?<!tutor)|[pl]et(?<!pret)|[mv]ot|[cnv]it|[wtp]ast|[^e]ap"
    r"|eath|bath|ooth|[^aeiou]ul|pon|phon|[hc]al|com|guid)$"
)


def base_form(verb: str) -> str:
    """Return the infinitive of a lower-case verb in any form: "tries" and "tried" give "try"."""
    if verb in _BASE:
        return _BASE[verb]
    if verb.endswith(("ies", "ied")):
        return verb[:-3] + "y" if len(verb) > 4 else verb[:-1]
    if verb.endswith(("sses", "shes", "ches", "xes", "zzes", "oes")):
        return verb[:-2]
    if verb.endswith("s"):
        return verb if verb.endswith("ss") else verb[:-1]
    inflected = re.fullmatch(r"([^aeiouy]*[aeiouy].*)(?:(?<!e)ed|ing)", verb)
    if not inflected:
        return verb
    stem = inflected[1]
    if stem == _doubled(stem[:-1]) and not re.fullmatch("[^aeiou]*[aeiou](ll|ss|ff|zz)", stem):
        return stem[:-1]
    return stem + "e" if _LOST_E.search(stem) else stem


def third_person(base: str) -> str:
    if base in _THIRD_PERSON:
        return _THIRD_PERSON[base]
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ies"
    return base + ("es" if re.search("(?:[sxz]|[cs]h|[^o]o)$", base) else "s")


def past_tense(base: str) -> str:
    if base in _PAST:
        return _PAST[base]
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ied"
    return base + "d" if base.endswith("e") else _doubled(base) + "ed"


def past_participle(base: str) -> str:
    return _PARTICIPLE.get(base) or past_tense(base)


def present_participle(base: str) -> str:
    if base.endswith("ie"):
        return base[:-2] + "ying"
    if base != "be" and re.search("[^eoy]e$", base):
        return base[:-1] + "ing"
    return _doubled(base) + "ing"


def _doubled(base: str) -> str:
    return base + base[-1] if _DOUBLES.search(base) else base
