"""English words: the tokeniser, the lemmatiser and inflector, and the word lists."""

from ifthen.text.words.lexicon import is_given_name, is_mostly, is_thing_name, look_up
from ifthen.text.words.lists import is_a
from ifthen.text.words.mending import mend
from ifthen.text.words.pronouns import HER, HIM, ME, PRONOUNS, THEM, US, YOU, Case, Pronouns, agree
from ifthen.text.words.tokens import Token, Tokens, straighten, word_spans, words_of

__all__ = [
    "HER", "HIM", "ME", "PRONOUNS", "THEM", "US", "YOU", "Case", "Pronouns", "Token", "Tokens",
    "agree", "is_a", "is_given_name", "is_mostly", "is_thing_name", "look_up", "mend", "straighten",
    "word_spans", "words_of",
]  # fmt: skip
