"""Decide which mentions are the same person, and which person is the subject."""

from dataclasses import dataclass

from ifthen.text.people.mentions import Mention
from ifthen.text.people.names import usual_pronouns
from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import is_a
from ifthen.text.words.pronouns import HER, HIM, ME, THEM, THIRD_PERSON, US, Pronouns
from ifthen.text.words.tokens import Sentence

# A pronoun reaches no further back than this, which also keeps long texts linear.
_RECENT_PEOPLE = 6
_RECENT_TOKENS = 20
_PHRASE_OPENERS = ("thanks", "due", "instead", "hi", "hello")


@dataclass(slots=True, eq=False)
class Chain:
    """All the mentions of one person. `pronouns` is set where the text leaves no doubt of them."""

    mentions: list[Mention]
    pronouns: Pronouns | None = None
    guessed: Pronouns | None = None

    @property
    def head(self) -> Mention:
        """The mention to call the person by: a name or role, or else "I" before "my"."""
        return min(self.mentions, key=lambda m: (m.kind == "pronoun", m.case == "possessive"))

    def admits(self, pronouns: Pronouns) -> bool:
        first = self.mentions[0]
        if known := self.pronouns or self.guessed:
            return known == pronouns
        if first.owner and first.owner.pronouns == pronouns:
            return False  # In "her friend took her keys", both are the same "her".
        usual = usual_pronouns(first.label) if first.kind == "name" else None
        return usual is None or pronouns in (usual, THEM)


def find_chains(sentence: Sentence, mentions: list[Mention]) -> list[Chain]:
    """Group mentions by person: the main clause's subject first, then the rest as they appear.

    A pronoun that stands for things ("bought apples and ate them") is in no chain.
    """
    main = _main_clause(sentence, mentions)
    # In "After she left, Ana slept", the pronoun waits for the name.
    early = [m for m in mentions if m.first < main and _is_third_person(m)]
    waiting = {mention.first for mention in early}
    chains: list[Chain] = []
    by_key: dict[str, Chain] = {}
    for mention in [*(m for m in mentions if m.first not in waiting), *early]:
        if mention.owner and mention.owner.kind == "pronoun":
            _note_owner(sentence, mention.owner, chains)
        if _is_third_person(mention):
            _resolve(sentence, mention, chains)
            continue
        keys = _keys(sentence, mention)
        chain = by_key.get(keys[0])
        if chain is None:
            chain = Chain([], mention.pronouns)
            chains.append(chain)
            by_key.update(dict.fromkeys(keys, chain))
        chain.mentions.append(mention)
    for chain in chains:
        chain.mentions.sort(key=lambda mention: mention.first)
    if any(ME in (m.pronouns, m.owner and m.owner.pronouns) for m in mentions):
        # The "our" of "I lost our keys" adds nobody.
        chains = [c for c in chains if c.pronouns != US or c.head.case != "possessive"]
    chains.sort(key=lambda chain: chain.mentions[0].first)
    in_main = [(m.first, n) for n, c in enumerate(chains) for m in c.mentions if m.first >= main]
    if in_main:
        chains.insert(0, chains.pop(min(in_main)[1]))
    return chains


def _is_third_person(mention: Mention) -> bool:
    return mention.kind == "pronoun" and mention.pronouns in THIRD_PERSON


def _keys(sentence: Sentence, mention: Mention) -> list[str]:
    """Return a mention's own key, then the keys by which later mentions may refer to it."""
    if mention.kind == "pronoun" and mention.pronouns:
        return [mention.pronouns.subject]
    label = " ".join(mention.label.lower().split())
    if mention.kind == "name":
        return [label, *label.split()]
    if label.startswith(("a ", "an ", "another ")):
        return [f"{label} {mention.first}", f"the {sentence[mention.end - 1].word}"]
    return [label, f"the {sentence[mention.end - 1].word}"]


def _resolve(sentence: Sentence, pronoun: Mention, chains: list[Chain]) -> None:
    if pronoun.pronouns == THEM and _stands_for_many(sentence, pronoun, chains):
        return
    if candidates := _antecedents(sentence, pronoun, chains):
        _adopt(candidates, pronoun)
        candidates[0].mentions.append(pronoun)
    elif pronoun.case != "reflexive":
        chains.append(Chain([pronoun], pronoun.pronouns))


def _note_owner(sentence: Sentence, owner: Mention, chains: list[Chain]) -> None:
    """Learn from "Ana called her boss" that Ana is "her"."""
    if owner.pronouns in (HIM, HER) and (candidates := _antecedents(sentence, owner, chains)):
        _adopt(candidates, owner)


def _adopt(candidates: list[Chain], pronoun: Mention) -> None:
    chain = candidates[0]
    if len(candidates) == 1 or pronoun.case == "reflexive":
        chain.pronouns = chain.pronouns or pronoun.pronouns
    else:
        chain.guessed = pronoun.pronouns


def _antecedents(sentence: Sentence, pronoun: Mention, chains: list[Chain]) -> list[Chain]:
    """Return the people whom a pronoun could mean, likeliest first."""
    recent = chains[-_RECENT_PEOPLE:]
    if pronoun.pronouns is None:
        return []
    subject = _local_subject(sentence, pronoun, recent)
    is_own = pronoun.case == "reflexive" or sentence[pronoun.end].word == "own"
    if is_own and subject and subject.pronouns in (None, pronoun.pronouns):
        return [subject]
    candidates = [chain for chain in recent if chain.admits(pronoun.pronouns)]
    if pronoun.case == "object" and not _may_be_own_object(sentence, pronoun):
        candidates = [chain for chain in candidates if chain is not subject]
    if pronoun.pronouns == THEM and pronoun.case != "possessive":
        plural = [chain for chain in candidates if chain.pronouns == THEM]
        candidates = plural or (candidates if len(chains) == 1 or pronoun.case == "subject" else [])
    if sentence[pronoun.first - 1].word == "for" and pronoun.case == "possessive":
        return candidates[::-1]  # thanked Sam for his help
    if pronoun.case == "subject" and sentence[pronoun.first - 1].word in ("and", "but"):
        return sorted(candidates, key=lambda chain: chain is subject)
    if pronoun.case == "possessive":
        return sorted(candidates, key=lambda chain: chain is not subject)
    return candidates


def _local_subject(sentence: Sentence, pronoun: Mention, chains: list[Chain]) -> Chain | None:
    """Return the nearest person to the left who is followed by a verb of their own."""
    earlier = [(m, c) for c in chains for m in c.mentions[-3:] if m.end <= pronoun.first]
    for mention, chain in sorted(earlier, key=lambda pair: -pair[0].first):
        last, following = sentence[mention.end - 1], sentence[sentence.after_adverbs(mention.end)]
        if mention.case == "possessive" or (last.is_possessive and following.entry.noun):
            continue
        infinitive = following.word == "to" and sentence[mention.end + 1].entry.form == "base"
        acts = following.is_finite_verb or following.entry.form == "base" or last.clitic
        if acts or infinitive or mention.case == "subject":
            return chain
    return None


def _may_be_own_object(sentence: Sentence, pronoun: Mention) -> bool:
    """Tell "took the dog with him" and "fell and it hurt him" from "hugged him"."""
    before = sentence[pronoun.first - 1].word
    if before in ("behind", "beside", "around", "near"):
        return True
    words = [sentence[index] for index in range(pronoun.first - 6, pronoun.first)]
    if before == "with":
        return any(token.entry.verb in ("take", "bring", "carry") for token in words)
    return any(
        token.word in ("it", "that", "which", "nobody")
        and sentence.has_verb_at(pronoun.first - 5 + offset)
        for offset, token in enumerate(words)
    )


def _stands_for_many(sentence: Sentence, pronoun: Mention, chains: list[Chain]) -> bool:
    """Tell whether "they" is some things, or two people who are each bound already."""
    if any(chain.pronouns == THEM for chain in chains[-_RECENT_PEOPLE:]):
        return False
    ends = {m.end for chain in chains[-_RECENT_PEOPLE:] for m in chain.mentions[-3:]}
    starts = {m.first for chain in chains[-_RECENT_PEOPLE:] for m in chain.mentions[-3:]}
    if any(sentence[end].word == "and" and end + 1 in starts for end in ends):
        return True
    if pronoun.case == "subject" and len(chains) > 1:
        return True
    owned = pronoun.case in ("possessive", "reflexive")
    if owned and chains:
        return False
    earlier = range(max(0, pronoun.first - _RECENT_TOKENS), pronoun.first)
    return any(names_things(sentence, index) for index in earlier if index + 1 not in ends)


def names_things(sentence: Sentence, index: int) -> bool:
    """Tell whether a token is a plural noun for things, which "they" and "them" could mean."""
    token, before = sentence[index], sentence[index - 1]
    if not token.entry.plural or is_role(token.word):
        return False
    after_subject = before.word in ("he", "she", "it") or (
        before.is_word and not before.entry.known
    )
    return not (token.entry.verb and after_subject and not before.is_possessive)


def _main_clause(sentence: Sentence, mentions: list[Mention]) -> int:
    """Return the token at which the main clause starts, past whatever was put in front."""
    if not mentions:
        return 0
    is_once = sentence[0].word == "once" and sentence[1].word not in ("again", "more")
    start = 0 if is_once else sentence.after_adverbs(0)
    start += sentence[start].word in (",", "and", "but", "so", "right", "shortly")
    opener, first = sentence[start], mentions[0]
    if first.first <= start:
        spoken_to = sentence[first.end].text == "," and first.kind != "pronoun"
        after = sentence[first.end + 1].word
        asks = after in ("i", "you", "we", "can", "could", "will", "would", "do", "did", "are")
        return first.end if spoken_to and asks else 0
    is_clause = is_a(opener.word, "subordinator")
    is_phrase = is_a(opener.word, "preposition") or opener.word in _PHRASE_OPENERS
    is_participle = opener.entry.form in ("ing", "past") or opener.entry.adjective
    if not (is_clause or is_phrase or is_participle or is_a(sentence[start + 1].word, "time")):
        return 0
    for index in range(start + 1, len(sentence)):
        if sentence[index].text in (".", "!", "?"):
            break
        if sentence[index].text == ",":
            following = sentence[index + 1].word
            if is_a(following, "connective"):
                return 0
            if not is_a(following, "subordinator"):
                return index + 1
    if not (is_clause or is_phrase):
        return 0
    # With no comma to go by, the second subject is the main one: "While Ana slept Bo cooked".
    acting = [m for m in mentions if m.case == "subject" or sentence.has_verb_at(m.end)]
    opener_end = start + (3 if sentence[start + 1].word == "soon" else 1)
    later = [m for m in acting if m.first > opener_end]
    return later[0].first if later else 0
