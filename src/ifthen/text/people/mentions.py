"""Find every place where a text speaks of a person. `analysis` decides which are the same."""

from ifthen.knowledge import VARIABLES
from ifthen.text.people.cases import case_at
from ifthen.text.people.characters import Mention
from ifthen.text.people.names import is_family, name_at, titled_pronouns
from ifthen.text.people.roles import is_plural_role, role_end, stated_pronouns
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS, THEM
from ifthen.text.words.tokens import Tokens

_INDEFINITE = ("someone", "somebody", "everyone", "everybody")
_PLAIN_TITLES = ("mr", "mrs", "ms", "miss", "mx", "sir", "madam", "mister", "madame", "monsieur")


def find_mentions(tokens: Tokens) -> list[Mention]:
    """Return the mentions in order and without overlap."""
    mentions: list[Mention] = []
    index = 0
    while index < len(tokens):
        mention, end = _mention_at(tokens, index)
        if mention:
            mentions.append(_with_name(tokens, _as_one_of(tokens, _with_roles(tokens, mention))))
            end = mentions[-1].end
        index = max(end, index + 1)
    return mentions


def pronoun_at(tokens: Tokens, index: int) -> Mention | None:
    token, before = tokens[index], tokens[index - 1]
    if token.word not in PRONOUNS or (token.text == "US" and tokens.cased):
        return None
    if token.word == "mine" and (is_a(before.word, "determiner") or before.entry.adjective):
        return None
    label = tokens.typed(index, index + 1)
    case = case_at(tokens, index)
    following = tokens[index + 1].word
    # "You guys" and "we both" say no more than the pronoun does.
    is_padded = (token.word == "you" and following in ("guys", "two")) or (
        case == "subject" and following in ("both", "all") and not token.clitic
    )
    return Mention(index, index + 1 + is_padded, label, "pronoun", PRONOUNS[token.word][0], case)


def name(tokens: Tokens, first: int, end: int) -> Mention:
    label, title = tokens.typed(first, end), tokens[first].word
    if label in VARIABLES:
        return Mention(first, end, label, "variable")
    mention = Mention(first, end, label, "name", titled_pronouns(tokens, first, end))
    if end > first + 1 and title in word_list("people", "title") and title not in _PLAIN_TITLES:
        mention.role = role(tokens, first, first + 1)
    return mention


def role(tokens: Tokens, first: int, end: int) -> Mention:
    pronouns = stated_pronouns(tokens[end - 1].word)
    return Mention(first, end, tokens.typed(first, end), "role", pronouns)


def _mention_at(tokens: Tokens, index: int) -> tuple[Mention | None, int]:
    """Return the mention that starts at a token, if any, and how far a rejected name reached."""
    token, before = tokens[index], tokens[index - 1]
    if token.word in PRONOUNS:
        return (None if _is_set_phrase(tokens, index) else pronoun_at(tokens, index)), index
    if token.text in VARIABLES:
        return name(tokens, index, index + 1), index
    if token.word in _INDEFINITE:
        asks = tokens.opens(index - 1) and is_a(before.word, "auxiliary")
        acts = token.clitic or asks or tokens.has_verb_at(index + 1)
        return (role(tokens, index, index + 1) if acts else None), index
    if _is_determiner(tokens, index):
        end = role_end(tokens, index + 1)
        is_mismatched = token.word in ("a", "that", "this") and tokens[index + 1].word != "few"
        if end > index + 1 and not (is_mismatched and is_plural_role(tokens[end - 1].word)):
            return role(tokens, index, end), end
        if token.word == "the" and is_family(tokens, index + 1):
            return Mention(index, index + 2, tokens.typed(index, index + 2), "name", THEM), index
        return None, index
    if token.entry.function and token.word not in ("will", "may", "can"):
        return None, index
    end, is_person = name_at(tokens, index)
    if is_person:
        return name(tokens, index, end), end
    if end <= index + 1 and (bare := _bare_role_end(tokens, index)) > index:
        return role(tokens, index, bare), bare
    return None, end


def _is_set_phrase(tokens: Tokens, index: int) -> bool:
    """Tell whether a pronoun means nobody: "said thank you", "oh my god", "you know,"."""
    word, before, following = tokens[index].word, tokens[index - 1], tokens[index + 1]
    if word == "you":
        if (before.word, tokens[index + 2].word) == ("all", "eat"):
            return True
        is_filler = (
            following.word == "know"
            and tokens[index + 2 + (tokens[index + 2].word == "what")].text in (",", "?")
            and not before.is_word
        )
        is_quoted = tokens[index - 2].entry.verb == "say" or tokens[index - 2].word == "a"
        return is_filler or (before.word == "thank" and is_quoted)
    is_oath = word == "my" and following.word in ("god", "gosh", "goodness")
    return is_oath or (tokens[index].text == "I" and before.text in ("War", "Part", "Chapter"))


def _is_determiner(tokens: Tokens, index: int) -> bool:
    word = tokens[index].word
    if word in ("no", "any") or (
        word == "that" and is_a(tokens[index - 1].entry.verb, "reporting")
    ):
        return False
    is_other = word == "other" and not is_a(tokens[index - 1].word, "determiner")
    return is_a(word, "determiner") or word.isdigit() or is_other


def _bare_role_end(tokens: Tokens, index: int) -> int:
    """Find a role with no determiner: "Mum", "boss fired me", "helped customers"."""
    token, before = tokens[index], tokens[index - 1]
    if before.is_possessive or is_a(before.word, "determiner") or not token.is_open_class:
        return index
    if token.word in word_list("people", "kin"):
        is_modified = before.entry.noun and not (before.entry.verb or is_a(before.word, "time"))
        return index + (
            role_end(tokens, index) == index + 1 and not (is_modified or before.word == "home")
        )
    if is_a(before.entry.verb, "personal-object") and is_plural_role(token.word):
        return role_end(tokens, index)
    if not (_may_be_subject(tokens, index) or before.word == "of"):
        return index
    end = role_end(tokens, index)
    is_command = token.entry.form in ("base", "ing", "past") and not token.entry.adjective
    if end == index or (end > index + 1 and (is_command or token.entry.adverb)):
        return index
    verb = tokens[tokens.after_adverbs(end)]
    acts = verb.is_finite_verb or (is_plural_role(tokens[end - 1].word) and verb.entry.verb)
    return end if acts else index


def _may_be_subject(tokens: Tokens, index: int) -> bool:
    before = tokens[index - 1]
    follows_link = is_a(before.word, "subordinator", "time") or before.word in ("so", "but")
    return follows_link or not before.is_word


def _with_roles(tokens: Tokens, mention: Mention) -> Mention:
    """Grow "my" into "my boss", and that into "my boss's wife"."""
    for _ in range(3):
        last = tokens[mention.end - 1]
        owns = mention.case == "possessive" if mention.case else last.is_possessive
        if not owns or (end := role_end(tokens, mention.end)) == mention.end:
            break
        owner, mention = mention, role(tokens, mention.first, end)
        mention.owner = owner
    return mention


def _as_one_of(tokens: Tokens, mention: Mention) -> Mention:
    """Grow "my friends" into "one of my friends"."""
    first = mention.first - 2
    if mention.kind != "role" or (tokens[first].word, tokens[first + 1].word) != ("one", "of"):
        return mention
    return Mention(
        first, mention.end, tokens.typed(first, mention.end), "role", owner=mention.owner
    )


def _with_name(tokens: Tokens, mention: Mention) -> Mention:
    """Join "my friend Sam", "my friend, Sam," or "a friend named Sam" into a mention of Sam."""
    comma = tokens[mention.end].text == ","
    is_named = tokens[mention.end + comma].word == "named" or (
        tokens[mention.end].word == "called" and not _may_be_subject(tokens, mention.first)
    )
    first = mention.end + comma + is_named
    is_one = mention.kind == "role" and mention.pronouns != THEM
    if not is_one or tokens[mention.end - 1].clitic or first >= len(tokens):
        return mention
    end, is_person = name_at(tokens, first)
    owns = tokens[end - 1].clitic
    if not is_person or (comma and (tokens[end].is_word or owns)):
        return mention
    governor = tokens[mention.first - 1].entry.verb
    if is_a(governor, "giving") and (owns or tokens.has_verb_at(end)) and not is_named:
        return mention  # "told the nurse Sam had left", "gave the nurse Sam's number"
    if tokens.has_verb_at(end) and tokens[mention.first].word == "the" and not is_named:
        return mention  # the man Sam met
    joined = name(tokens, first, end)
    joined.first, joined.end = mention.first, end + (comma and tokens[end].text == ",")
    joined.role, joined.owner = mention, mention.owner
    joined.pronouns = joined.pronouns or mention.pronouns
    return joined
