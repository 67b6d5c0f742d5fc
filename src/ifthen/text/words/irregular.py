"""The verb forms that no rule gives."""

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
PAST = {base: past for base, past, _ in _FORMS}
PARTICIPLE = {base: participle for base, _, participle in _FORMS}
BASES = {
    **{form: forms[0] for forms in _FORMS for form in forms[1:]},
    **{base: base for base in PAST},
    **dict.fromkeys(["am", "is", "are", "were", "being"], "be"),
    "has": "have",
    "does": "do",
    "gotten": "get",
    "proven": "prove",
    "snuck": "sneak",
    **{f"{verb}t": verb for verb in ["burn", "dream", "lean", "leap", "learn", "spoil"]},
    **{f"{verb}ing": verb for verb in ["do", "go", "sing", "swing", "spring"]},
    **{f"{verb[0]}ying": verb for verb in ["die", "lie", "tie"]},
}
"""The infinitive of each form that no rule leads back to."""
