"""Find people's names.

No list holds every name, so a candidate is weighed: what the word lists say about it, plus what
its neighbours say (see `slots`). "Paris" after "thanked" is a person; "Zorblat" after "flew to"
is not.
"""

import re

from ifthen.text.people.roles import is_role, stated_pronouns
from ifthen.text.people.slots import is_used_as_verb, slot_weight
from ifthen.text.words.chat import SPELLINGS, is_noise
from ifthen.text.words.lexicon import (
    in_dictionary,
    is_given_name,
    is_rare_word,
    is_thing_name,
    look_up,
    name_group,
    plain,
)
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS, THEM, Pronouns
from ifthen.text.words.tokens import Token, Tokens

_LONGEST = 6

# A candidate's own weight, by how much of its slot it needs to be taken for a person.
_ALWAYS = 9.0
_KNOWN = 3.0
_USUALLY = 2.0
_UNLESS_OPPOSED = 1.0
_IF_POSSIBLE = -0.25
_IF_LIKELY = -1.0
_IF_NEEDED = -1.75
_NEVER = -9.0

# Participles that the dictionary lacks, and chat such as "sooo" and "lmk".
_NOT_A_NAME = re.compile(r"\w{4}ing$|\w{4}[^e]ed$|(\w)\1\1|^[b-df-hj-np-tv-xz]+$")


def name_at(tokens: Tokens, first: int) -> tuple[int, bool]:
    """Return where the name that starts at a token ends, and whether it is a person's.

    Where no name starts, the end is `first`.
    """
    end = _extent(tokens, first)
    if end == first:
        return first, False
    own = _word_weight(tokens, first) if end == first + 1 else _phrase_weight(tokens, first, end)
    return end, own > _NEVER and own + slot_weight(tokens, first, end) > 0


def titled_pronouns(tokens: Tokens, first: int, end: int) -> Pronouns | None:
    """Return the pronouns that a name's title states: HER for "Mrs Diaz", none for "Guy Diaz"."""
    if end == first + 1 or not _listed(tokens[first].word, "title"):
        return None
    is_couple = tokens[first + 1].word in ("and", "&")
    return THEM if is_couple else stated_pronouns(tokens[first].word)


def is_family(tokens: Tokens, index: int) -> bool:
    """Tell "the Parkers moved" and "invited the Lees" from "the Alps are high"."""
    token = tokens[index]
    if not (tokens.is_capital(index) and token.text.istitle() and token.word.endswith("s")):
        return False
    is_known = _is_ordinary(token) and not (
        is_given_name(token.word[:-1]) or token.word == "smiths"
    )
    verb = tokens[tokens.after_adverbs(index + 1)]
    acts = verb.entry.form == "past" or is_a(verb.word, "auxiliary")
    return not is_known and (acts or is_a(tokens[index - 2].entry.verb, "personal-object"))


def _extent(tokens: Tokens, first: int) -> int:
    if not _may_start(tokens, first) or is_used_as_verb(tokens, first):
        return first
    end = first + 1
    if _listed(tokens[first].word, "title") and tokens[end].word in ("and", "&"):
        end += 2 * _listed(tokens[end + 1].word, "abbreviation")  # Mr and Mrs Patel
    while end - first < _LONGEST and not tokens[end - 1].clitic:
        part = end
        while _listed(tokens[part].text, "particle") and part < end + 2:
            part += 1
        if tokens.follows_noise(part) or not _continues(tokens, first, part):
            break
        end = part + 1
    if end > first + 1 and tokens.opens(first) and not _opens_name(tokens, first):
        return first
    return end


def _may_start(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.is_initial or (token.text[0] == "@" and len(token.text) > 1):
        return True
    if not token.text[0].isalpha() or any(mark.isdigit() or mark in "@/" for mark in token.text):
        return False
    if token.word in ("will", "may", "can"):
        return _modal_is_name(tokens, index)
    if not token.is_open_class or " " in token.word:
        return False
    is_word = token.entry.known and not (is_given_name(token.word) or _listed(token.word, "title"))
    return token.text[0].isupper() or not is_word


def _modal_is_name(tokens: Tokens, index: int) -> bool:
    """Tell "Will left" and "I met Will" from "Will Sofia come?" and "it will rain"."""
    token, before, following = tokens[index], tokens[index - 1], tokens[index + 1]
    if tokens.is_capital(index) and not tokens.opens(index):
        return True
    if tokens.opens(index) and tokens.is_capital(index + 1):
        # "Will Smith won", but "Will Sofia win".
        verb = tokens[tokens.after_adverbs(index + 2)]
        return following.word == "and" or verb.entry.form in ("past", "s")
    if token.word == "can" and not token.text.istitle():
        return False
    if token.clitic or following.word == "and":
        return True
    verb = tokens[tokens.after_adverbs(index + 1)]
    if verb.is_finite_verb:
        is_also_base = is_a(verb.word, "plain-past") or verb.word in ("have", "do")
        return not is_also_base or (token.text.istitle() and verb.word not in ("have", "do"))
    governed = is_a(before.entry.verb, "personal-object") or is_a(before.word, "preposition")
    return governed and following.entry.form != "base" and following.word != "be"


def _opens_name(tokens: Tokens, first: int) -> bool:
    """Tell "Ana María" and "Central Park" from "Yesterday Tom" and "Call Tom"."""
    token, following = tokens[first], tokens[first + 1]
    if _listed(token.word, "title", "opens-thing", "surname-first") or token.is_initial:
        return True
    if is_a(token.word, "time"):
        return is_given_name(token.word) and not is_given_name(following.word)
    if is_given_name(token.word) or not token.entry.known or token.entry.function:
        return True
    return following.entry.known and not is_given_name(following.word)


def _continues(tokens: Tokens, first: int, index: int) -> bool:
    token, previous, before = tokens[index], tokens[index - 1], tokens[first - 1]
    if token.is_initial or token.word in ("jr", "sr"):
        return True
    if not token.text[:1].isalpha() or (token.word in PRONOUNS and token.text != "He"):
        return False
    if not tokens.is_capital(index):
        return not tokens.is_capital(first) and _continues_in_lower_case(tokens, first, index)
    if tokens[first].text.islower():
        return _listed(tokens[first].word, "abbreviation", "particle")
    if _listed(previous.word, "title") or previous.is_initial:
        return True
    if is_a(token.word, "time") and not is_given_name(token.word):
        ends_thing = _listed(token.word, "ends-thing", "ends-thing-or-name")
        return ends_thing or not is_given_name(previous.word)
    # "On Monday Kenji left" and "lent Mateo Sara's bike" each hold two names.
    fronted = tokens.opens(first - 1) and not is_a(before.word, "subordinator")
    if fronted and is_a(before.word, "preposition") and tokens.has_verb_at(index + 1):
        return False
    if is_a(previous.word, "time") and not is_given_name(previous.word):
        return token.entry.known and not is_given_name(token.word)
    return not (is_a(before.entry.verb, "giving") and (token.clitic or is_thing_name(token.word)))


def _continues_in_lower_case(tokens: Tokens, first: int, index: int) -> bool:
    """Join "dr patel" and "sam okafor", with no capitals to go by."""
    token, previous = tokens[index], tokens[index - 1]
    if index > first + 1 or not token.is_open_class or is_thing_name(token.word):
        return False
    is_name = not token.entry.known or (is_given_name(token.word) and not token.is_finite_verb)
    if _listed(previous.word, "title"):
        return is_name or (_listed(previous.word, "abbreviation") and not token.is_finite_verb)
    if token.entry.known or token.word.endswith(("ed", "ing")) or not is_given_name(previous.word):
        return False
    # "told ana ravi left" and "bought ana biryani"
    two_objects = is_a(tokens[first - 1].entry.verb, "giving")
    return not (tokens.cased or two_objects)


def _phrase_weight(tokens: Tokens, first: int, end: int) -> float:
    parts = tokens.all[first:end]
    head, last = parts[0], parts[-1]
    if last.word == "claus":
        return _ALWAYS
    if _listed(last.word, "ends-thing") or _listed(head.word, "opens-thing", "thing"):
        return _NEVER
    if _listed("".join(part.word[0] for part in parts if part.is_initial), "thing"):
        return _NEVER  # the U.S.
    if _listed(head.word, "title") or (
        head.is_initial and not (last.is_initial or _is_ordinary(last))
    ):
        return _ALWAYS
    if is_given_name(head.word):
        # "Harry Potter" and "Victoria Park" are people only where a thing does not fit.
        return _UNLESS_OPPOSED if last.entry.known else _USUALLY
    if _listed(last.word, "ends-thing-or-name"):
        return _IF_NEEDED
    if all(_is_ordinary(token) for token in parts):
        return _NEVER if is_a(last.word, "time") else _IF_NEEDED
    return _IF_LIKELY if is_thing_name(head.word) else _UNLESS_OPPOSED


def _word_weight(tokens: Tokens, index: int) -> float:
    token = tokens[index]
    word = plain(token.word)
    if word[0] == "@":
        return _ALWAYS
    if _listed(word, "thing") or _listed(word + token.clitic, "thing") or len(word.strip(".")) < 2:
        return _NEVER
    if is_noise(word) or is_a(word, "interjection") or word in SPELLINGS:
        return _NEVER
    if tokens.is_capital(index):
        weight = _capital_weight(token, word, opens=tokens.opens(index))
        is_exclaimed = tokens.opens(index) and tokens[index + 1].text in (",", "!", ".", ":")
        is_addressed = any(
            tokens[index + step].word in ("you", "your", "please") for step in (2, 3)
        )
        is_unknown = weight == _IF_POSSIBLE and not is_given_name(word)
        return _UNLESS_OPPOSED if is_unknown and is_exclaimed and is_addressed else weight
    if _listed(word, "word-name"):
        return _NEVER if tokens.cased and token.entry.known else _IF_LIKELY
    if is_given_name(word):
        is_doubtful = _listed(word, "place-name") or name_group(word) not in (
            "feminine",
            "masculine",
        )
        return (_IF_POSSIBLE if tokens.cased else _UNLESS_OPPOSED) if is_doubtful else _USUALLY
    # Someone who uses capitals would have given a name one, so this is a slip or a rare word.
    if tokens.cased or _is_ordinary(token) or _NOT_A_NAME.search(word):
        return _NEVER
    return _IF_LIKELY


def _capital_weight(token: Token, word: str, *, opens: bool) -> float:
    """Weigh a word with a capital, which says little where it `opens` the sentence."""
    if _listed(word, "mostly-place") or (opens and is_a(word, "time") and is_given_name(word)):
        return _IF_LIKELY
    if _listed(word, "place-name") or (is_a(word, "time") and is_given_name(word)):
        return _UNLESS_OPPOSED
    if _listed(word, "word-name"):
        return _IF_POSSIBLE if opens else _USUALLY
    if _listed(word, "rare-word-name"):
        return _IF_NEEDED if opens else _UNLESS_OPPOSED
    if is_given_name(word):
        return _KNOWN
    if is_a(word, "time") or is_role(word) or _listed(word, "abbreviation"):
        return _NEVER
    if in_dictionary(word.removesuffix("s"), "nationality") or in_dictionary(word, "nationality"):
        return _NEVER
    if opens and token.entry.form in ("ing", "past"):
        return _NEVER
    if is_thing_name(word) or _is_styled(token.text) or (opens and _is_coinage(word)):
        return _IF_NEEDED
    if token.entry.known:
        return _NEVER if opens else _IF_LIKELY
    if is_rare_word(word):
        return _IF_NEEDED if opens else _IF_LIKELY
    return _IF_POSSIBLE


def _is_coinage(word: str) -> bool:
    """Tell "Doomscrolling" and "Sooo" from "Xiaoming", which ends in no verb."""
    if word.endswith(("ing", "ed")):
        return any(look_up(word[start:]).verb for start in range(len(word) - 5))
    return bool(_NOT_A_NAME.search(word))


def _is_styled(text: str) -> bool:
    """Tell "NASA" and "DoorDash" from "DeShawn" and "MacKenzie"."""
    inner = next((index for index in range(4, len(text)) if text[index].isupper()), None)
    return (text.isupper() and text[1:] != "J") or (
        inner is not None and look_up(text[:inner].lower()).known
    )


def _is_ordinary(token: Token) -> bool:
    """Tell whether a word has a use that is not a person's name."""
    known = token.entry.known or is_role(token.word) or is_rare_word(token.word)
    return (known and not is_given_name(token.word)) or is_thing_name(token.word)


def _listed(word: str, *sections: str) -> bool:
    return word in word_list("people", *sections)
