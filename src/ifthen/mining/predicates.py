"""Find what people do in a parsed paragraph, and put it in the present tense."""

import re
from collections.abc import Iterator

from ifthen.mining.arguments import Arguments
from ifthen.mining.complements import complete
from ifthen.mining.participants import SUBJECTS, Participants, in_frames
from ifthen.mining.phrase import BLANK, EXACT_STEPS, Part, Phrase, fixed, wordings
from ifthen.mining.tree import Node, text_of
from ifthen.text.words.lexicon import look_up
from ifthen.text.words.verbs import third_person

_CLAUSES = ("ROOT", "conj", "advcl", "ccomp", "relcl")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_AUXILIARIES = ("aux", "auxpass")
_CAN = ("can", "ca", "could")
_UNREAL = ("may", "might", "must", "should", "ought")
_PLAIN_WORDS = 7
_VARIABLE = re.compile(r"Person[XYZ](?:'s)?")
# A blank, a "his" that may be the subject's own, or a name that may be a place.
_DOUBTFUL = re.compile(rf"{BLANK}|PersonY's|PersonZ|\b(?:of|in) PersonY")
_DEGREES = ("JJR", "JJS", "RBR", "RBS")


def find_phrases(nodes: list[Node]) -> Iterator[Phrase]:
    """Yield each verb phrase whose subject is a person."""
    people = Participants(nodes)
    for verb in nodes:
        if verb.dep not in _CLAUSES or not verb.tag.startswith("VB"):
            continue
        subject = _subject(verb)
        if subject is None or not people.acts(subject, verb) or _is_nobody(subject):
            continue
        sentence = text_of(verb.sentence)
        if not sentence.rstrip("\"'").endswith("?") and (parts := _parts(people, subject, verb)):
            found = wordings(parts)
            plain = (e for e in found[:EXACT_STEPS] if e and _is_plain(e, verb))
            if any(found):
                is_sure = people.are_certain(subject, verb)
                yield Phrase(found, sentence, next(plain, None) if is_sure else None)


def _is_plain(event: str, verb: Node) -> bool:
    """Tell whether an event is short and made of common words, with no name and no blank."""
    if _DOUBTFUL.search(event) or event.count(" ") > _PLAIN_WORDS:
        return False
    if in_frames(verb.lemma, "commenting"):
        return False
    words = [word.removesuffix("'s") for word in _VARIABLE.sub("", event).split()]
    is_common = all(word.islower() and look_up(word).known for word in words)
    kept = (node for node in verb.nodes[verb.i : verb.last.i + 1] if node.word in words)
    return is_common and not any(_needs_its_text(node, words) for node in kept)


def _needs_its_text(node: Node, words: list[str]) -> bool:
    """Tell whether a word of an event leans on what is not there.

    So do "takes greater care", "produces the original output", and "owns a work" (by Van Gogh).
    """
    if node.tag in _DEGREES or node.word in ("anybody", "anyone", "anything"):
        return True
    if node.tag not in ("NN", "NNS"):
        return False
    phrases = [right for right in node.rights if right.dep in ("prep", "relcl", "acl", "appos")]
    is_singled_out = bool(phrases) or any(left.dep in ("amod", "nummod") for left in node.lefts)
    is_trimmed = any(phrase.word not in words for phrase in phrases)
    return is_trimmed or (is_singled_out and node.first.word == "the")


def _subject(verb: Node) -> Node | None:
    """Return a verb's own subject, the one it shares by "and", or the one that "who" stands for."""
    subjects = [left for left in verb.lefts if left.dep in SUBJECTS]
    if verb.dep == "relcl":
        # Any other relative clause has a gap: "the book that she wrote".
        return verb.head if [node.word for node in subjects] == ["who"] else None
    if subjects:
        return subjects[0] if len(subjects) == 1 else None
    if verb.dep != "conj" or not verb.tag.startswith("VB"):
        return None
    first = verb.head
    if first.dep == "xcomp" and verb.tag in _FINITE:  # "wanted to go and left"
        return _subject(first.head)
    return _subject(first) if first.dep in _CLAUSES and first.tag.startswith("VB") else None


def _is_nobody(subject: Node) -> bool:
    return any(left.word in ("no", "neither", "few", "not") for left in subject.lefts)


def _helpers(verb: Node) -> list[Node]:
    """Return the auxiliaries, negation and adverbs of a verb, with any that it shares."""
    own = [child for child in (*verb.lefts, *verb.rights) if child.dep in (*_AUXILIARIES, "neg")]
    own += [left for left in verb.lefts if left.dep == "advmod"]
    stands_alone = any(left.dep in (*SUBJECTS, *_AUXILIARIES) for left in verb.lefts)
    if verb.dep != "conj" or stands_alone:
        return own
    joints = {right.word for right in verb.head.rights if right.dep == "cc"}
    shared = _helpers(verb.head)
    if verb.tag in _FINITE or verb.tag != verb.head.tag:
        shared = [node for node in shared if node.dep == "neg" and joints & {"or", "nor"}]
    elif "but" in joints:
        shared = [node for node in shared if node.dep != "neg"]
    return [*shared, *own]


def _parts(people: Participants, subject: Node, verb: Node) -> list[Part] | None:
    helpers = _helpers(verb)
    is_joined_past = verb.dep == "conj" and verb.tag == "VBN"  # often a mistagged past tense
    is_finite = any(node.tag in _FINITE for node in (verb, *helpers)) or is_joined_past
    if not is_finite or any(node.word in ("how", "why", *_UNREAL) for node in helpers):
        return None
    passive = next((node.lemma for node in helpers if node.dep == "auxpass"), None)
    if verb.tag != "VBN" and passive:
        return None
    if _only_marks_tense(verb, passive):
        verb = next(right for right in verb.rights if right.dep == "xcomp")
        if any(left.dep == "auxpass" for left in verb.lefts):
            return None
    rest = complete(Arguments(people, subject, verb), passive=bool(passive))
    if rest is None or not _is_verb(verb):
        return None
    if passive:
        return [fixed(*_present("get" if passive == "get" else "be", helpers), verb.word), *rest]
    return [fixed(*_present(verb.lemma, helpers)), *rest]


def _only_marks_tense(verb: Node, passive: str | None) -> bool:
    """Tell whether this is the "going" of "is going to move" or the "used" of "used to sing"."""
    return (
        verb.word in ("going", "gon", "used")
        and not passive
        and verb.at(1).tag == "TO"
        and any(right.dep == "xcomp" for right in verb.rights)
    )


def _is_verb(node: Node) -> bool:
    """Catch what the tagger wrongly takes for a verb: a word in a title, or half of a compound."""
    before = node.at(-1)
    return bool(node.lemma) and node.text.islower() and (before.text != "-" or bool(before.space))


def _present(base: str, helpers: list[Node]) -> list[str]:
    """Conjugate a verb for PersonX, keeping its negation."""
    hedges = [node.word for node in helpers if in_frames(node.word, "hedge")][:1]
    if any(node.word == "longer" for node in helpers):
        hedges = ["no longer"]
    is_negated = not hedges and any(map(_negates, helpers))
    if any(node.word in _CAN for node in helpers):
        return ["can", *["not"] * is_negated, *hedges, base]
    if base == "be":
        return ["is", *["not"] * is_negated, *hedges]
    return ["does", "not", base] if is_negated else [*hedges, third_person(base)]


def _negates(node: Node) -> bool:
    is_negative = node.dep == "neg" or node.word == "neither"
    return is_negative and node.at(1).word not in ("only", "just")
