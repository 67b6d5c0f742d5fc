"""What the analysis of people says of a parsed paragraph, and how far mining may trust it."""

from functools import cached_property
from itertools import accumulate

from ifthen.mining.phrase import SUBJECT
from ifthen.mining.tree import Node, text_of
from ifthen.text.discourse.passages import Line
from ifthen.text.people.analysis import Analysis
from ifthen.text.people.characters import Mention
from ifthen.text.people.roles import is_plural_role, is_role
from ifthen.text.words.lexicon import is_given_name, look_up
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import HER, HIM, PRONOUNS

SUBJECTS = ("nsubj", "nsubjpass")

_ANYONE = ("someone", "somebody", "everyone", "everybody")
_NOUN_TAGS = ("NN", "NNS", "NNP", "NNPS")


def in_frames(word: str, *sections: str) -> bool:
    """Tell whether a word is in one of the lists of words/frames.txt."""
    return word in word_list("frames", *sections)


class Participants:
    """The people of one paragraph, which is not analysed until a word of it may be one."""

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes

    @cached_property
    def _mentions(self) -> dict[Node | None, Mention]:
        nodes, mentions = self._nodes, {}
        ends = accumulate(len(node.text + node.space) for node in nodes)
        node_at = {end - len(node.space): node for end, node in zip(ends, nodes, strict=True)}
        for read in Analysis([Line(text_of(nodes))]):
            for mention in read.whole.everyone:
                last = mention.first if mention.kind == "pronoun" else mention.end - 1
                last -= read.whole.tokens[last].text == ","  # my friend, Sam,
                mentions[node_at.get(read.whole.tokens[last].end)] = mention
        return mentions

    def acts(self, subject: Node, verb: Node) -> bool:
        """Tell whether the subject of a verb is a person."""
        word = subject.word
        is_personal, is_likely = _needs_person(subject, verb), _suits_person(subject, verb)
        if word == "they":
            return is_likely and subject.dep == "nsubj" and subject in self._mentions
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
        mention, actor = self._mentions.get(node), self._mentions.get(subject)
        if node.word.endswith(("self", "selves")) and node.word in PRONOUNS:
            return SUBJECT
        if mention is None or mention.who is None or mention.kind == "role":
            return None
        if node.dep == "pobj" and mention.kind == "name" and not self._is_surely_name(node):
            return None
        if actor is None or actor.who not in (mention.who, *mention.who.members):
            return mention.who.name
        is_doubtful = mention.is_third_person and mention.case == "object"
        return SUBJECT if mention.is_certain and not is_doubtful else node.word

    def is_name(self, node: Node) -> bool:
        """Tell whether this is the last word of a person's name."""
        if any(left.dep == "det" and left.word != "all" for left in node.lefts):
            return False
        if _is_common_word(node):
            return False
        mention = self._mentions.get(node)
        return mention is not None and mention.kind in ("name", "variable")

    def _is_surely_name(self, node: Node) -> bool:
        """A lone unknown word may name a place or a firm, unless "he" or "she" means it."""
        mention = self._mentions[node]
        words = mention.label.lower().replace(".", "").split()
        if any(is_given_name(word) or word in word_list("people", "title") for word in words):
            return True
        if mention.kind == "variable":
            return True
        if node.dep == "pobj":
            return is_a(node.head.head.lemma, "addressing", "aimed", "giving")
        return mention.who is not None and mention.who.expected in (HIM, HER)


def _is_common_word(node: Node) -> bool:
    """Tell "it" and "prices" from what may end a name: "Price", "hope" and "mr baker"."""
    entry, is_titled = look_up(node.word), any(is_a(left.word, "title") for left in node.lefts)
    is_plain = node.text.islower() and entry.known and not (is_titled or is_given_name(node.word))
    return is_plain or node.tag in ("PRP", "DT", "WDT", "WP", "EX")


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
