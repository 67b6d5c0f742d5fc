"""Find every place where a text speaks of a person. `analysis` decides which are the same."""

import re

from ifthen.knowledge import VARIABLES
from ifthen.text.people.cases import case_at
from ifthen.text.people.characters import Mention
from ifthen.text.people.names import is_family, name_at
from ifthen.text.people.roles import is_plural_role, role_end, stated_pronouns
from ifthen.text.words import PRONOUNS, THEM, Tokens

# The pronoun between the bars means nobody.
_SET_PHRASE = re.compile(
    r"\b(?:a|sa(?:y|ys|id|ying)) thank\|you\||all\|you\|can eat|(?<!\w)\|you\|know (?:what )?[,?]"
    r"|\|my\|(?:god|gosh|goodness)\b|(?:war|chapter)\|i\|"
)
_MEETING = ("personal-object", "noticing")  # verbs whose object is there, and no mere kind


def find_mentions(tokens: Tokens) -> list[Mention]:
    """Return the mentions in order and without overlap."""
    mentions: list[Mention] = []
    index = 0
    while index < len(tokens):
        mention, end = _mention_at(tokens, index)
        if mention:
            mentions.append(_with_name(tokens, _with_roles(tokens, mention)))
            end = mentions[-1].end
        index = max(end, index + 1)
    return mentions


def pronoun_at(tokens: Tokens, index: int) -> Mention | None:
    token, before, after = tokens[index], tokens[index - 1], tokens[index + 1].word
    is_noun = token.word == "mine" and (before.is_a("determiner") or before.adjective)
    if token.word not in PRONOUNS or is_noun or (token.text == "US" and tokens.cased):
        return None
    label, case = tokens.typed(index, index + 1), case_at(tokens, index)
    # "You guys" and "we both" say no more than the pronoun does.
    is_padded = token.word == "you" and after in ("guys", "two")
    is_padded |= case == "subject" and after in ("both", "all") and not token.clitic
    return Mention(index, index + 1 + is_padded, label, "pronoun", PRONOUNS[token.word][0], case)


def name(tokens: Tokens, first: int, end: int) -> Mention:
    """A title states pronouns: HER for "Mrs Diaz", but none for "Guy Diaz"."""
    label, title = tokens.typed(first, end), tokens[first]
    mention = Mention(first, end, label, "variable" if label in VARIABLES else "name")
    if end > first + 1 and title.is_a("title"):
        is_couple = tokens[first + 1].word in ("and", "&")
        mention.pronouns = THEM if is_couple else stated_pronouns(title.word)
        mention.role = None if title.is_a("plain-title") else role(tokens, first, first + 1)
    return mention


def role(tokens: Tokens, first: int, end: int, owner: Mention | None = None) -> Mention:
    pronouns = stated_pronouns(tokens[end - 1].word)
    return Mention(first, end, tokens.typed(first, end), "role", pronouns, owner=owner)


def _mention_at(tokens: Tokens, index: int) -> tuple[Mention | None, int]:
    """Return the mention that starts at a token, if any, and how far a rejected name reached."""
    token, before = tokens[index], tokens[index - 1]
    if token.word in PRONOUNS:
        after = " ".join([token.word for token in tokens.all[index + 1 : index + 4]])
        around = f"{tokens[index - 2].word} {before.word}|{token.word}|{after}"
        return (None if _SET_PHRASE.search(around) else pronoun_at(tokens, index)), index
    if token.is_a("indefinite"):
        asks = tokens.opens(index - 1) and before.is_a("auxiliary")
        end = index + 1 + (tokens[index + 1].word == "else" and not before.is_a("preposition"))
        acts = token.clitic or asks or tokens.has_verb_at(end) or before.does(*_MEETING)
        return (role(tokens, index, end) if acts else None), index
    if _is_determiner(tokens, index):
        is_couple = (tokens[index + 1].word, tokens[index + 2].word) == ("couple", "of")
        start = index + 1 + (tokens[index + 1].word == "few") + 2 * is_couple
        is_singular = token.word in ("a", "that", "this") and start == index + 1
        end = role_end(tokens, start)
        if end > start and not (is_singular and is_plural_role(tokens[end - 1].word)):
            return role(tokens, index, end), end
        family = Mention(index, index + 2, tokens.typed(index, index + 2), "name", THEM)
        return (family if token.word == "the" and is_family(tokens, index + 1) else None), index
    if token.function and token.word not in ("will", "may", "can"):
        return None, index
    end, is_person = (index + 1, True) if token.text in VARIABLES else name_at(tokens, index)
    if is_person:
        return name(tokens, index, end), end
    if end <= index + 1 and token.is_open_class and (bare := _bare_role_end(tokens, index)) > index:
        return role(tokens, index, bare), bare
    return None, end


def _is_determiner(tokens: Tokens, index: int) -> bool:
    token, before = tokens[index], tokens[index - 1]
    if token.word in ("that", "other"):  # not "said that", and not "the other" a second time
        opens_clause = before.does("reporting") or tokens[index + 1].is_a("kin")
        return not (opens_clause if token.word == "that" else before.is_a("determiner"))
    return token.word.isdigit() or (token.is_a("determiner") and token.word not in ("no", "any"))


def _bare_role_end(tokens: Tokens, index: int) -> int:
    """Find a role with no determiner: "Mum", "boss fired me", "helped customers"."""
    token, before = tokens[index], tokens[index - 1]
    if before.is_possessive or before.is_a("determiner"):
        return index
    if token.is_a("kin"):
        is_modified = before.noun and not (before.verb or before.is_a("time"))
        is_modified = is_modified or before.word == "home"
        return index + (role_end(tokens, index) == index + 1 and not is_modified)
    is_met = before.does(*_MEETING) or before.word in ("with", "by")
    is_met |= before.word in ("for", "to", "at") and tokens[index - 2].does("personal-subject")
    may_act = _may_be_subject(tokens, index) or before.word in ("of", "and", "how", "why")
    end = role_end(tokens, index) if may_act or is_met else index
    if is_met and not may_act:  # but not "saw people" or "married with children"
        is_vague = token.word == "people" or tokens[index - 2].word == "married"
        is_vague &= not before.does("personal-object")
        return end if is_plural_role(tokens[end - 1].word) and not is_vague else index
    is_command = token.adverb or (token.form in ("base", "ing", "past") and not token.adjective)
    verb = tokens.verb_at(end)
    acts = verb.is_finite_verb or (verb.verb and is_plural_role(tokens[end - 1].word))
    return end if acts and not (end > index + 1 and is_command) else index


def _may_be_subject(tokens: Tokens, index: int) -> bool:
    before = tokens[index - 1]
    return before.is_a("subordinator", "time") or before.word in ("so", "but") or not before.is_word


def _with_roles(tokens: Tokens, mention: Mention) -> Mention:
    """Grow "my" into "my boss", that into "my boss's friends", and that into "one of" them."""
    for _ in range(3):
        owns = tokens[mention.end - 1].is_possessive and mention.case in (None, "possessive")
        if not owns or (end := role_end(tokens, mention.end)) == mention.end:
            break
        mention = role(tokens, mention.first, end, mention)
    first, end = mention.first - 2, mention.end
    is_part = (tokens[first].word, tokens[first + 1].word) == ("one", "of")
    if is_part and mention.kind == "role" and not tokens[end - 1].clitic:
        return Mention(first, end, tokens.typed(first, end), "role", owner=mention.owner)
    return mention


def _with_name(tokens: Tokens, role: Mention) -> Mention:
    """Join "my friend Sam", "my friend, Sam," or "a friend named Sam" into a mention of Sam."""
    comma = tokens[role.end].text == ","
    is_named = tokens[role.end + comma].word == "named"
    is_named |= tokens[role.end].word == "called" and not _may_be_subject(tokens, role.first)
    first = role.end + comma + is_named
    if role.kind != "role" or role.pronouns == THEM or tokens[role.end - 1].clitic:
        return role
    end, is_person = name_at(tokens, first) if first < len(tokens) else (first, False)
    owns, acts = tokens[end - 1].clitic, tokens.has_verb_at(end)
    # "told the nurse Sam had left", "gave the nurse Sam's number", "the man Sam met"
    is_apart = tokens[role.first - 1].does("giving") and (owns or acts)
    is_apart = (is_apart or (acts and tokens[role.first].word == "the")) and not is_named
    if not is_person or is_apart or (comma and (tokens[end].is_word or owns)):
        return role
    joined = name(tokens, first, end)
    joined.first, joined.end = role.first, end + (comma and tokens[end].text == ",")
    joined.role, joined.owner, joined.pronouns = role, role.owner, joined.pronouns or role.pronouns
    return joined
