"""Negate the main verb of a parsed sentence, grammatically."""

from typing import TYPE_CHECKING

from ifthen.text.words import look_up
from ifthen.text.words.verbs import base_form, past_tense, third_person

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_Edits = dict[int, str]  # a token's index, and what replaces it and the space after it

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_NOT = ("not", "n't", "n’t")
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall"}  # what precedes "n't"
_POSITIVE = {"nobody": "somebody", "nothing": "something", "none": "some", "nowhere": "somewhere"}
_FINITE = ("VBD", "VBZ", "VBP", "MD")


def negate(sentence: "Doc") -> str:
    """Turn "She lost her keys" into "She did not lose her keys", and the other way round.

    A sentence in which no verb is found is put after "It is not true that".
    """
    verb = _main_verb(sentence)
    if verb is None:
        return f"It is not true that {as_clause(sentence.text, sentence)}"
    edits = _affirm(verb) or _deny(verb)
    text = "".join(edits.get(token.i, token.text_with_ws) for token in sentence).strip()
    return text[0].upper() + text[1:] if sentence.text[0].isupper() else text


def as_clause(text: str, sentence: "Doc") -> str:
    """Lower the capital of `text`, which is the sentence or its negation, unless a name has it."""
    first = sentence[0]
    is_name = first.pos_ == "PROPN" and not look_up(first.lower_).known
    if text.startswith(first.text) and (is_name or first.text == "I" or first.text[1:2].isupper()):
        return text
    return text[0].lower() + text[1:]


def _main_verb(sentence: "Doc") -> "Token | None":
    root = next(token for token in sentence if token.dep_ == "ROOT")
    if root.pos_ in ("VERB", "AUX") and (root.tag_ != "VBG" or _auxiliaries(root)):
        return root
    # In a short sentence the parser may take the verb for a noun or a modifier.
    candidates = (
        *(token for token in sentence if token.tag_ in _FINITE),
        *(token for token in sentence if token.pos_ == "VERB"),
        *(token for token in sentence[1:] if look_up(token.lower_).form == "past"),
        *(token for token in sentence[2:] if look_up(token.lower_).form == "s"),
        *(token for token in sentence[2:] if _is_own_past(token.lower_)),
    )
    return next(iter(candidates), None)


def _is_own_past(word: str) -> bool:
    return past_tense(word) == word


def _auxiliaries(verb: "Token") -> list["Token"]:
    return [t for t in verb.lefts if t.dep_ in ("aux", "auxpass") and t.lower_ != "to"]


def _affirm(verb: "Token") -> _Edits:
    """Remove the negation that a verb already has. Without one, there are no edits."""
    after = verb.doc[verb.i + 1 : verb.i + 3]
    if after and after[0].lower_ in _NOT:  # in "didn't bark" the parser may take "bark" for a noun
        is_verb = look_up(after[-1].lower_).form == "base"
        return _without_not(after[0], after[-1] if is_verb else verb)
    for child in verb.children:
        if child.lower_ in _POSITIVE:
            return {child.i: _POSITIVE[child.lower_] + child.whitespace_}
        if child.lower_ == "never":
            return {child.i: ""}
        if child.lower_ in _NOT and child.i > 0:
            return _without_not(child, verb)
        for word in child.lefts:
            if word.lower_ == "no" and word.dep_ == "det":
                return {word.i: "some" if child.lower_ == "one" else "some "}
    return {}


def _without_not(negation: "Token", verb: "Token") -> _Edits:
    before = negation.nbor(-1)
    if before != verb and before.lower_ in ("do", "does", "did"):
        base = verb.lower_
        inflected = {"do": base, "does": third_person(base), "did": past_tense(base)}[before.lower_]
        return {before.i: "", negation.i: "", verb.i: inflected + verb.whitespace_}
    whole = _CLIPPED.get(before.lower_, before.text)
    return {before.i: whole + negation.whitespace_, negation.i: ""}


def _deny(verb: "Token") -> _Edits:
    carrier = next(iter(_auxiliaries(verb)), verb)
    is_auxiliary = carrier != verb and base_form(carrier.lower_) not in ("get", "become")
    if is_auxiliary or carrier.tag_ == "MD" or carrier.lemma_ == "be":
        denied = "cannot" if carrier.lower_ == "can" else f"{carrier.text} not"
        return {carrier.i: denied + carrier.whitespace_}

    # "Did" takes over the tense, from any verb joined to this one too: "did not slip and fall".
    first, last = _whole_word(carrier)
    joined = [t for t in verb.conjuncts if t.pos_ == "VERB" and t.i > verb.i and _shares_tense(t)]
    edits = {token.i: _infinitive(token) + token.whitespace_ for token in (last, *joined)}
    while first.i > 1 and first.nbor(-1).dep_ == "advmod" and first.nbor(-1).lower_.endswith("ly"):
        first = first.nbor(-1)
    edits[first.i] = f"{_form_of_do(last)} not {edits.get(first.i, first.text_with_ws)}"
    return edits


def _whole_word(token: "Token") -> tuple["Token", "Token"]:
    """Return the first and last tokens of a word such as "re-elected", which spaCy splits."""
    sentence, first, last = token.doc, token.i, token.i
    while first >= 2 and sentence[first - 1].text_with_ws == "-":
        first -= 2
    while last + 2 < len(sentence) and sentence[last + 1].text_with_ws == "-":
        last += 2
    return sentence[first], sentence[last]


def _shares_tense(verb: "Token") -> bool:
    return not any(child.dep_ in (*_SUBJECTS, "aux", "auxpass") for child in verb.children)


def _infinitive(verb: "Token") -> str:
    word = verb.lower_
    if word == "lay" and verb.tag_ == "VBD":
        return "lie"
    if word.endswith("t") and look_up(word[:-1]).form == "base" and not look_up(word).verb:
        return word[:-1]  # "leapt", "burnt"
    return look_up(word).verb or base_form(word)


def _form_of_do(verb: "Token") -> str:
    base = _infinitive(verb)
    if verb.lower_ == third_person(base):
        return "does"
    # "Put" and "cut" may be either tense, and the tagger often guesses wrong: stories use the past.
    is_past = verb.lower_ != base or verb.tag_ == "VBD" or past_tense(base) == base
    is_singular = any(
        child.dep_ == "nsubj" and (child.tag_ in ("NN", "NNP") or child.lower_ in ("he", "she"))
        for child in verb.children
    )
    return "did" if verb.i > 0 and (is_past or is_singular) else "do"
