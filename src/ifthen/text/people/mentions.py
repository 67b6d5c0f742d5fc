"""Find every place where a text speaks of a person. `coreference` decides which are the same."""

from dataclasses import dataclass, replace
from typing import Literal

from ifthen.text.people.cases import case_at
from ifthen.text.people.names import name_at, titled_pronouns
from ifthen.text.people.roles import is_plural_role, role_end, stated_pronouns
from ifthen.text.words.lexicon import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS, THEM, Case, Pronouns
from ifthen.text.words.tokens import Sentence

Kind = Literal["name", "role", "pronoun", "variable"]

_INDEFINITE = ("someone", "somebody", "everyone", "everybody")


@dataclass(frozen=True, slots=True)
class Mention:
    """Tokens `first` to `end` of a sentence, which speak of a person.

    `label` is the words to call them by, as typed. `pronouns` is set where the words themselves
    say which apply ("she", "Mrs Diaz", "the kids"), never by a name. `case` is a pronoun's, and
    `owner` is the "her" of "her boss".
    """

    first: int
    end: int
    label: str
    kind: Kind
    pronouns: Pronouns | None = None
    case: Case | None = None
    owner: "Mention | None" = None


def find_mentions(sentence: Sentence) -> list[Mention]:
    """Return the mentions in a sentence, in order and without overlap."""
    mentions: list[Mention] = []
    index = 0
    while index < len(sentence):
        mention, end = _mention_at(sentence, index)
        if mention:
            mention = _with_name(sentence, _with_roles(sentence, mention))
            end = mention.end
            if not _describes(sentence, mention, mentions[-1] if mentions else None):
                mentions.append(mention)
        index = max(end, index + 1)
    return _outside_quotes(sentence, mentions) or mentions


def pronoun_at(sentence: Sentence, index: int) -> Mention | None:
    token, before = sentence[index], sentence[index - 1]
    if token.word not in PRONOUNS or (token.text == "US" and sentence.cased):
        return None
    if token.word == "mine" and (is_a(before.word, "determiner") or before.entry.adjective):
        return None
    label = sentence.typed(index, index + 1)
    pronouns = PRONOUNS[token.word][0]
    case = case_at(sentence, index)
    following = sentence[index + 1].word
    # "You guys" and "we both" say no more than the pronoun does.
    is_padded = (token.word, following) == ("you", "guys") or (
        case == "subject" and following in ("both", "all") and not token.clitic
    )
    return Mention(index, index + 1 + is_padded, label, "pronoun", pronouns, case)


def name(sentence: Sentence, first: int, end: int) -> Mention:
    pronouns = titled_pronouns(sentence, first, end)
    return Mention(first, end, sentence.typed(first, end), "name", pronouns)


def role(sentence: Sentence, first: int, end: int) -> Mention:
    pronouns = stated_pronouns(sentence[end - 1].word)
    return Mention(first, end, sentence.typed(first, end), "role", pronouns)


def _mention_at(sentence: Sentence, index: int) -> tuple[Mention | None, int]:
    """Return the mention that starts at a token, if any, and how far a rejected name reached."""
    token, before = sentence[index], sentence[index - 1]
    if token.word == "you" and before.word == "thank" and sentence[index - 2].entry.verb == "say":
        return None, index
    if pronoun := pronoun_at(sentence, index):
        return pronoun, index
    if token.word in _INDEFINITE:
        asks = sentence.opens(index - 1) and is_a(before.word, "auxiliary")
        acts = token.clitic or asks or sentence.has_verb_at(index + 1)
        return (role(sentence, index, index + 1) if acts else None), index
    if _is_determiner(sentence, index):
        end = role_end(sentence, index + 1)
        return (role(sentence, index, end) if end > index + 1 else None), index
    end, is_person = name_at(sentence, index)
    if is_person:
        return name(sentence, index, end), end
    if end <= index + 1 and (bare := _bare_role_end(sentence, index)) > index:
        return role(sentence, index, bare), bare
    return None, end


def _is_determiner(sentence: Sentence, index: int) -> bool:
    word = sentence[index].word
    if word == "no" or (word == "that" and is_a(sentence[index - 1].entry.verb, "reporting")):
        return False
    return is_a(word, "determiner") or word.isdigit()


def _bare_role_end(sentence: Sentence, index: int) -> int:
    """Find a role with no determiner: "Mum", "boss fired me", "helped customers"."""
    token, before = sentence[index], sentence[index - 1]
    if before.is_possessive or is_a(before.word, "determiner") or not token.is_open_class:
        return index
    if token.word in word_list("people", "kin"):
        return index + (role_end(sentence, index) == index + 1)
    if is_a(before.entry.verb, "personal-object") and is_plural_role(token.word):
        return role_end(sentence, index)
    if not (_may_be_subject(sentence, index) or before.word == "of"):
        return index
    end = role_end(sentence, index)
    is_command = token.entry.form in ("base", "ing", "past") and not token.entry.adjective
    if end == index or (end > index + 1 and (is_command or token.entry.adverb)):
        return index
    verb = sentence[sentence.after_adverbs(end)]
    acts = verb.is_finite_verb or (is_plural_role(sentence[end - 1].word) and verb.entry.verb)
    return end if acts else index


def _may_be_subject(sentence: Sentence, index: int) -> bool:
    before = sentence[index - 1]
    follows_link = is_a(before.word, "subordinator", "time") or before.word in ("so", "but")
    return follows_link or not before.is_word


def _with_roles(sentence: Sentence, mention: Mention) -> Mention:
    """Grow "my" into "my boss", and that into "my boss's wife"."""
    for _ in range(3):
        last = sentence[mention.end - 1]
        owns = mention.case == "possessive" if mention.case else last.is_possessive
        if not owns or (end := role_end(sentence, mention.end)) == mention.end:
            break
        mention = replace(role(sentence, mention.first, end), owner=mention.owner or mention)
    return mention


def _with_name(sentence: Sentence, mention: Mention) -> Mention:
    """Join "my friend Sam" and "my friend, Sam," into one mention, called Sam."""
    comma = sentence[mention.end].text == ","
    first = mention.end + comma
    is_one = mention.kind == "role" and mention.pronouns != THEM
    if not is_one or sentence[mention.end - 1].clitic or first >= len(sentence):
        return mention
    end, is_person = name_at(sentence, first)
    owns = sentence[end - 1].clitic
    if not is_person or (comma and (sentence[end].is_word or owns)):
        return mention
    if sentence.has_verb_at(end) and not _may_be_subject(sentence, mention.first):
        return mention  # told the nurse Sam had left
    if owns and is_a(sentence[mention.first - 1].entry.verb, "giving"):
        return mention  # gave the nurse Sam's number
    end_of_aside = end + (comma and sentence[end].text == ",")
    joined = name(sentence, first, end)
    joined = replace(joined, owner=mention.owner, pronouns=mention.pronouns)
    return replace(joined, first=mention.first, end=end_of_aside)


def _describes(sentence: Sentence, mention: Mention, previous: Mention | None) -> bool:
    """Tell whether a role says what someone is: "Sam is a nurse", "Sam, my friend, left"."""
    if mention.kind != "role" or sentence[mention.end - 1].clitic:
        return False
    index = mention.first - 1
    for _ in range(3):
        index -= is_a(sentence[index].word, "adverb") or sentence[index].word == "such"
    before, following = sentence[index], sentence[mention.end]
    if before.word in ("as", "like") and sentence[mention.first].word in ("a", "an"):
        return not sentence.has_verb_at(mention.end)
    if previous is None:
        return False
    if is_a(before.clitic, "copula"):
        return True
    if is_a(before.word, "copula"):
        return sentence[index - 1].word != "there" and not sentence.opens(index)
    is_aside = before.text == "," and following.text in (",", ".", "")
    in_list = sentence[mention.end + 1].word == "and"
    return is_aside and not in_list and previous.kind == "name" and previous.end == index


def _outside_quotes(sentence: Sentence, mentions: list[Mention]) -> list[Mention]:
    """Leave out quoted speech and titles, where "I" and "you" are other people."""
    marks = [index for index, token in enumerate(sentence.tokens) if token.text == '"']
    pairs = zip(marks[::2], marks[1::2], strict=False)
    quoted = {index for pair in pairs for index in range(*pair)}
    return [mention for mention in mentions if mention.first not in quoted]
