"""Tails: their spelling, putting people back into them, and the filters."""

from ifthen.text.tails.spelling import clean_tail, neutral_pronouns, spell_variables

__all__ = ["clean_tail", "neutral_pronouns", "spell_variables"]
