"""Find people's names.

No list holds every name, so a candidate is weighed: what the word lists say about it, plus what
its neighbours say (see `slots`). "Paris" after "thanked" is a person; "Zorblat" after "flew to"
is not.
"""

import re

from ifthen.text.people.roles import is_role
from ifthen.text.people.slots import slot_weight
from ifthen.text.words import PRONOUNS, Token, Tokens, is_a, is_given_name, is_thing_name, look_up
from ifthen.text.words.lexicon import in_dictionary, is_rare_word, name_group, plain
from ifthen.text.words.tokens import is_chat

_LONGEST = 6
# A candidate's own weight, by how much of its slot it needs to be taken for a person.
_ALWAYS, _KNOWN, _USUALLY, _UNLESS_OPPOSED = 9.0, 3.0, 2.0, 1.0
_IF_POSSIBLE, _IF_LIKELY, _IF_NEEDED, _NEVER = -0.25, -1.0, -1.75, -9.0
# Participles that the dictionary lacks, and chat such as "sooo" and "lmk".
_NOT_A_NAME = re.compile(r"\w{4}ing$|\w{4}[^e]ed$|(\w)\1\1|^[b-df-hj-np-tv-xz]+$")


def name_at(tokens: Tokens, first: int) -> tuple[int, bool]:
    """Return the end of the name at a token (`first` for none), and whether it is a person's."""
    end = _extent(tokens, first)
    if end == first:
        return first, False
    own = _word_weight(tokens, first) if end == first + 1 else _phrase_weight(tokens.all[first:end])
    return end, own > _NEVER and own + slot_weight(tokens, first, end) > 0


def is_family(tokens: Tokens, index: int) -> bool:
    """Tell "the Parkers moved" and "invited the Lees" from "the Alps are high"."""
    token, verb = tokens[index], tokens.verb_at(index + 1)
    if not (tokens.is_capital(index) and token.text.istitle() and token.word.endswith("s")):
        return False
    is_name = not _is_ordinary(token) or is_given_name(token.word[:-1]) or token.word == "smiths"
    acts = verb.form == "past" or verb.is_a("auxiliary")
    return is_name and (acts or tokens[index - 2].does("personal-object"))


def _extent(tokens: Tokens, first: int) -> int:
    if not _may_start(tokens, first) or _is_used_as_verb(tokens, first):
        return first
    end = first + 1
    if tokens[first].is_a("title") and tokens[end].word in ("and", "&"):
        end += 2 * tokens[end + 1].is_a("abbreviation")  # Mr and Mrs Patel
    while end - first < _LONGEST and not tokens[end - 1].clitic:
        part = end
        while is_a(tokens[part].text, "particle") and part < end + 2:
            part += 1
        follows_noise = tokens.text[tokens[part - 1].stop : tokens[part].start].strip()
        if follows_noise or not _continues(tokens, first, part):
            break
        end = part + 1
    is_cut = end > first + 1 and tokens.opens(first)
    return first if is_cut and not _opens_name(tokens[first], tokens[first + 1]) else end


def _may_start(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.is_initial or (token.text[0] == "@" and len(token.text) > 1):
        return True
    if token.word in ("will", "may", "can"):
        return _modal_is_name(tokens, index)
    may_be = token.text[0].isupper() or not token.known or token.is_a("title")
    may_be = token.is_open_class and (may_be or is_given_name(token.word))
    return may_be and not re.search(r"[\d@/ ]", token.word)


def _is_used_as_verb(tokens: Tokens, index: int) -> bool:
    """Tell "to sue", "i hope" and "Mark the date" from Sue, Hope and Mark."""
    token, after = tokens[index], tokens[index + 1]
    before = tokens[index - 1 - tokens[index - 1].is_a("adverb")]
    if not token.verb or token.clitic or (tokens.is_capital(index) and not tokens.opens(index)):
        return False
    if tokens.opens(index):
        has_object = after.word in ("a", "an", "the", "me", "it", "them", "this", "that")
        return has_object or after.is_possessive
    if before.word == "to":
        return not tokens[index - 2].does("addressing", "giving")
    is_subject = before.is_a("subject") or (is_given_name(before.word) and not before.verb)
    is_modal = before.is_a("auxiliary") and not before.is_a("copula")
    return is_subject or (is_modal and not tokens.opens(index - 1))


def _modal_is_name(tokens: Tokens, index: int) -> bool:
    """Tell "Will left" and "I met Will" from "Will Sofia come?" and "it will rain"."""
    token, before, after = tokens[index], tokens[index - 1], tokens[index + 1]
    if tokens.is_capital(index) and (not tokens.opens(index) or after.text == ","):
        return True
    if tokens.opens(index) and tokens.is_capital(index + 1):  # "Will Smith won", "Will Sofia win"
        return tokens.verb_at(index + 2).form in ("past", "s")
    if token.text in ("can", "CAN") or token.clitic or after.word == "and":
        return token.text not in ("can", "CAN")
    if (verb := tokens.verb_at(index + 1)).is_finite_verb:
        is_past = token.text.istitle() or not verb.is_a("plain-past")
        return is_past and verb.word not in ("have", "do")
    governed = before.does("personal-object") or before.is_a("preposition")
    return governed and after.form != "base" and after.word != "be"


def _opens_name(token: Token, after: Token) -> bool:
    """Tell "Ana María" and "Central Park" from "Yesterday Tom" and "Call Tom"."""
    if token.is_a("title", "opens-thing", "surname-first") or token.is_initial:
        return True
    if token.is_a("time"):
        return is_given_name(token.word) and not is_given_name(after.word)
    is_name = is_given_name(token.word) or not token.known or token.function
    return is_name or (after.known and not is_given_name(after.word))


def _continues(tokens: Tokens, first: int, index: int) -> bool:
    token, previous, before = tokens[index], tokens[index - 1], tokens[first - 1]
    if token.is_initial or token.word in ("jr", "sr"):
        return True
    if not token.text[:1].isalpha() or (token.word in PRONOUNS and token.text != "He"):
        return False
    if not tokens.is_capital(index):
        is_second = index == first + 1 and not tokens.is_capital(first)
        return is_second and _continues_in_lower_case(tokens, index)
    if tokens[first].text.islower():
        return tokens[first].is_a("abbreviation", "particle")
    if previous.is_a("title") or previous.is_initial:
        return True
    if token.is_a("time") and not is_given_name(token.word):
        return token.is_a("ends-thing", "ends-thing-or-name") or not is_given_name(previous.word)
    # "On Monday Kenji left" and "lent Mateo Sara's bike" each hold two names.
    is_fronted = tokens.opens(first - 1) and not before.is_a("subordinator")
    if is_fronted and before.is_a("preposition") and tokens.has_verb_at(index + 1):
        return False
    if previous.is_a("time") and not is_given_name(previous.word):
        return token.known and not is_given_name(token.word)
    return not (before.does("giving") and (token.clitic or is_thing_name(token.word)))


def _continues_in_lower_case(tokens: Tokens, index: int) -> bool:
    """Join "dr patel" and "sam okafor", but not those of "bought ana biryani"."""
    token, previous = tokens[index], tokens[index - 1]
    if not token.is_open_class or is_thing_name(token.word) or token.is_finite_verb:
        return False
    if previous.is_a("title"):
        return not token.known or is_given_name(token.word) or previous.is_a("abbreviation")
    is_word = token.known or token.word.endswith("ing") or tokens[index - 2].does("giving")
    return is_given_name(previous.word) and not (is_word or tokens.cased)


def _phrase_weight(parts: list[Token]) -> float:
    head, last = parts[0], parts[-1]
    initials = "".join(part.word[0] for part in parts if part.is_initial)  # the U.S.
    if last.is_a("ends-thing") or head.is_a("opens-thing", "thing") or is_a(initials, "thing"):
        return _ALWAYS if last.word == "claus" else _NEVER
    if head.is_a("title") or (head.is_initial and not (last.is_initial or _is_ordinary(last))):
        return _ALWAYS
    if is_given_name(head.word):
        # "Harry Potter" and "Victoria Park" are people only where a thing does not fit.
        return _UNLESS_OPPOSED if last.known else _USUALLY
    if last.is_a("ends-thing-or-name") or all(map(_is_ordinary, parts)):
        return _NEVER if last.is_a("time") else _IF_NEEDED
    is_plain = head.known and not head.is_a("surname-first")  # Golden Corral, but Little Timmy
    return _IF_LIKELY if is_plain or is_thing_name(head.word) else _UNLESS_OPPOSED


def _word_weight(tokens: Tokens, index: int) -> float:
    token, word = tokens[index], plain(tokens[index].word)
    is_thing = is_a(word, "thing", "interjection") or is_a(word + token.clitic, "thing")
    if word[:1] == "@" or is_thing or len(word.strip(".")) < 2 or is_chat(word):
        return _ALWAYS if word[:1] == "@" else _NEVER
    if tokens.is_capital(index):
        is_called = tokens[index + 1].text == "," and not (token.known or is_rare_word(word))
        is_called &= any(tokens[index + n].word in ("you", "your", "please") for n in (2, 3))
        return _capital_weight(token, word, opens=tokens.opens(index)) + is_called
    if is_a(word, "word-name") or (token.known and is_a(word, "unisex")):
        return _NEVER if tokens.cased and token.known else _IF_LIKELY
    if name_group(word) in ("feminine", "masculine") and not is_a(word, "place-name"):
        return _USUALLY
    if is_given_name(word):
        return _IF_LIKELY if tokens.cased else _UNLESS_OPPOSED
    # Someone who uses capitals would have given a name one, so this is a slip or a rare word.
    return _NEVER if tokens.cased or _is_ordinary(token) or _NOT_A_NAME.search(word) else _IF_LIKELY


def _capital_weight(token: Token, word: str, *, opens: bool) -> float:
    """Weigh a word with a capital, which says little where it `opens` the sentence."""
    is_month = is_a(word, "time") and is_given_name(word)
    if is_month or is_a(word, "mostly-place", "place-name"):
        return _IF_LIKELY if is_a(word, "mostly-place") or (opens and is_month) else _UNLESS_OPPOSED
    if is_a(word, "word-name"):
        return _IF_POSSIBLE if opens else _USUALLY
    if is_a(word, "rare-word-name"):
        alone = _IF_LIKELY if is_a(word, "count-name") else _IF_NEEDED
        return alone if opens else _UNLESS_OPPOSED
    if is_given_name(word):
        return _KNOWN
    is_people = is_role(word) or any(in_dictionary(w, "nationality") for w in (word, word[:-1]))
    is_time = is_a(word, "time", "abbreviation") or word.endswith("days")
    if is_people or is_time or (opens and token.form in ("ing", "past")):
        return _NEVER
    if is_thing_name(word) or _is_coined(token.text, opens=opens):
        return _IF_NEEDED
    if token.known or is_rare_word(word):
        return (_NEVER if token.known else _IF_NEEDED) if opens else _IF_LIKELY
    return _IF_POSSIBLE


def _is_coined(text: str, *, opens: bool) -> bool:
    """Tell "NASA", "DoorDash" and "Doomscrolling" from "AJ", "DeShawn" and "Xiaoming"."""
    word, inner = text.lower(), re.match(r"(.{4,}?)[A-Z]", text)
    is_acronym = text.removesuffix("s").isupper() and text[1:] != "J"
    if is_acronym or (inner and look_up(inner[1].lower()).known):
        return True
    if opens and word.endswith(("ing", "ed")):
        return any(look_up(word[start:]).verb for start in range(len(word) - 5))
    return opens and bool(_NOT_A_NAME.search(word))


def _is_ordinary(token: Token) -> bool:
    """Tell whether a word has a use that is not a person's name."""
    known = token.known or is_role(token.word) or is_rare_word(token.word)
    return (known and not is_given_name(token.word)) or is_thing_name(token.word)
