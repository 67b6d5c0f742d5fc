"""Which words of a parsed paragraph are people, and which of them are the same person."""

import re
from functools import lru_cache

from ifthen.mining.phrase import SUBJECT
from ifthen.mining.tree import Node, text_of
from ifthen.text.people.names import name_at, usual_pronouns
from ifthen.text.people.roles import is_plural_role, is_role, stated_pronouns
from ifthen.text.words.lexicon import is_a, is_given_name, look_up, word_list
from ifthen.text.words.pronouns import HER, HIM, PRONOUNS, THEM, THIRD_PERSON, Pronouns
from ifthen.text.words.tokens import Sentence

SUBJECTS = ("nsubj", "nsubjpass")

_ANYONE = ("someone", "somebody", "everyone", "everybody")
_VARIABLE = re.compile("person[xyz]")
_NOUN_TAGS = ("NN", "NNS", "NNP", "NNPS")


def in_frames(word: str, *sections: str) -> bool:
    """Tell whether a word is in one of the lists of words/frames.txt."""
    return word in word_list("frames", *sections)


class Participants:
    """The people of one paragraph."""

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._is_name: dict[int, bool] = {}

    def acts(self, subject: Node, verb: Node) -> bool:
        """Tell whether the subject of a verb is a person."""
        word = subject.word
        is_personal, is_likely = _needs_person(subject, verb), _suits_person(subject, verb)
        if word == "they":
            earlier = self._earlier_subject(subject)
            return self.acts(earlier, earlier.head) if earlier else is_likely
        if word in PRONOUNS or word in _ANYONE:
            return True
        if in_frames(verb.lemma, "impersonal"):
            return False
        if self.is_name(subject):
            return is_personal or self._is_surely_name(subject)
        if subject.tag not in _NOUN_TAGS:
            return False
        noun = look_up(word).noun
        if noun in word_list("people", "group") or _is_team(subject):
            return False
        if noun in word_list("people", "role-if-acting"):
            return is_personal
        is_everyday = noun in _everyday_roles()
        return is_role(word) and (is_likely or is_everyday or not is_plural_role(word))

    def are_certain(self, subject: Node, verb: Node) -> bool:
        """Tell whether neither a subject that `acts` nor its object can be a crowd or a place."""
        takes_people = is_a(verb.lemma, "personal-object", "addressing", "aimed", "giving")
        if not takes_people and any(r.dep == "dobj" and self.is_name(r) for r in verb.rights):
            return False
        if subject.word in PRONOUNS:
            return subject.word in ("i", "he", "she")
        # Stars, firms and novels have people's names, so the verb must speak for a person too.
        if verb.lemma == "be" or subject.dep == "nsubjpass" or not _suits_person(subject, verb):
            return False
        if self.is_name(subject):
            return self._is_surely_name(subject)
        return subject.tag == "NN" and look_up(subject.word).noun in _everyday_roles()

    def identify(self, node: Node, subject: Node, verb: Node) -> str | None:
        """Return who a pronoun or a name is, or None for a thing or a common noun.

        This is the subject only where the text leaves no choice.
        """
        if node.word in PRONOUNS:
            return self._identify_pronoun(node, subject, verb)
        if not self.is_name(node):
            return None
        if node.dep == "pobj" and not self._is_surely_name(node):
            return None
        return SUBJECT if name_of(node) == name_of(subject) else name_of(node)

    def is_name(self, node: Node) -> bool:
        """Tell whether this is the last word of a person's name."""
        if node.i not in self._is_name:
            self._is_name[node.i] = self._weigh_name(node)
        return self._is_name[node.i]

    def _weigh_name(self, node: Node) -> bool:
        word = node.word
        if _VARIABLE.fullmatch(word):
            return True
        if not _may_be_name(node.text) or any(
            t.dep == "det" and t.word != "all" for t in node.lefts
        ):
            return False
        first = _name_start(node)
        if first == node.i and _is_plain_given_name(node.text):
            return True
        before = "".join(n.text + n.space for n in self._nodes[max(first - 2, 0) : first])
        name_end = len(before) + len(text_of(self._nodes[first : node.i + 1]))
        sentence = Sentence(before + text_of(self._nodes[first : node.i + 4]))
        starts = [token.start for token in sentence.tokens]
        if len(before) not in starts:
            return False
        end, is_person = name_at(sentence, starts.index(len(before)))
        return is_person and sentence[end - 1].stop >= name_end

    def _is_surely_name(self, node: Node) -> bool:
        """A lone unknown word may name a place or a firm, unless a "he" or "she" follows."""
        words = name_of(node).split()
        if any(is_given_name(w) or w.rstrip(".") in word_list("people", "title") for w in words):
            return True
        if _VARIABLE.fullmatch(node.word):
            return True
        if node.dep == "pobj":
            return is_a(node.head.head.lemma, "addressing", "aimed", "giving")
        following = (PRONOUNS.get(t.word) for t in self._nodes[node.i : node.i + 40])
        return any(pronoun and pronoun[0] in (HIM, HER) for pronoun in following)

    def _identify_pronoun(self, node: Node, subject: Node, verb: Node) -> str | None:
        pronouns, case = PRONOUNS[node.word]
        own = self._pronouns_of(subject)
        if case == "reflexive" or (pronouns == own and pronouns not in THIRD_PERSON):
            return SUBJECT
        if node.dep == "poss":
            may_agree = pronouns in THIRD_PERSON and (
                own in (None, pronouns) or (pronouns == THEM and self.is_name(subject))
            )
            if may_agree and (_is_own(node, verb) or self._is_only_candidate(subject, node)):
                return SUBJECT
            return None if pronouns == THEM and not may_agree else pronouns.subject
        if pronouns == THEM:
            is_person = node.dep == "dative" or node.dep in SUBJECTS
            if not is_person and not is_a(verb.lemma, "personal-object", "addressing"):
                return None
        return pronouns.subject

    def _pronouns_of(self, person: Node) -> Pronouns | None:
        word = person.word
        if word in PRONOUNS:
            return PRONOUNS[word][0]
        if any(right.dep == "conj" for right in person.rights) or is_plural_role(word):
            return THEM
        return usual_pronouns(name_of(person)) if self.is_name(person) else stated_pronouns(word)

    def _is_only_candidate(self, subject: Node, pronoun: Node) -> bool:
        """Tell whether the sentence so far has only the subject for the pronoun to mean."""
        pronouns = PRONOUNS[pronoun.word][0]
        known = set() if subject.word in PRONOUNS else {subject.word}
        for node in self._nodes[pronoun.sentence[0].i : pronoun.i]:
            if node.dep == "compound" or node.tag not in _NOUN_TAGS or node.word in known:
                continue
            is_person = is_role(node.word) or self.is_name(node)
            if is_person and (pronouns == THEM or self._pronouns_of(node) in (None, pronouns)):
                known.add(node.word)
                if len(known) > 1:
                    return False
        return True

    def _earlier_subject(self, they: Node) -> Node | None:
        for index in range(they.i - 1, max(they.i - 60, -1), -1):
            node = self._nodes[index]
            if node.dep in SUBJECTS and node.tag in _NOUN_TAGS:
                return node
        return None


def _needs_person(subject: Node, verb: Node) -> bool:
    return is_a(verb.lemma, "personal-subject") and subject.dep == "nsubj"


def _suits_person(subject: Node, verb: Node) -> bool:
    """Encyclopedias speak of things in the present, and stories of people in the past."""
    return _needs_person(subject, verb) or any(node.tag == "VBD" for node in (verb, *verb.lefts))


def _everyday_roles() -> frozenset[str]:
    return word_list("people", "role", "plural-role", "kin", "masculine", "feminine")


def _is_team(subject: Node) -> bool:
    """Tell "the Pirates" from "the pirates", and from "Pirates" that opens a sentence."""
    is_capitalised = subject.text.istitle() and subject is not subject.sentence[0]
    return is_capitalised and is_plural_role(subject.word)


def _name_start(last: Node) -> int:
    """Return where the name that ends at a word begins."""
    first = last.i
    while (
        first and last.nodes[first - 1].dep == "compound" and last.nodes[first - 1].text.istitle()
    ):
        first -= 1
    return first


def name_of(last: Node) -> str:
    return text_of(last.nodes[_name_start(last) : last.i + 1]).lower()


def _is_own(pronoun: Node, verb: Node) -> bool:
    noun = pronoun.head
    return (
        any(left.word == "own" for left in noun.lefts)
        or in_frames(noun.word, "own-noun")
        or (noun.dep == "dobj" and in_frames(verb.lemma, "own-verb"))
    )


@lru_cache(maxsize=8192)
def _may_be_name(text: str) -> bool:
    """Rule most words out quickly: a name has a capital, or is a given name and no other word."""
    word = text.lower()
    if word in PRONOUNS or not text[0].isalpha():
        return False
    return text[0].isupper() or (is_given_name(word) and not look_up(word).known)


@lru_cache(maxsize=8192)
def _is_plain_given_name(text: str) -> bool:
    """Tell whether a word is a name wherever it stands: "Maria", but not "Sydney" or "May"."""
    word = text.lower()
    is_also_thing = word in word_list("people", "place-name", "word-name", "thing")
    return is_given_name(word) and not is_also_thing and not look_up(word).known
