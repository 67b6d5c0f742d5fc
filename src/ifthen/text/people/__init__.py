"""Who is who in a sentence or a story, and the events in which they become variables."""

from ifthen.text.people.binding import Binding, bind
from ifthen.text.people.characters import Person
from ifthen.text.people.overrides import parse_people

__all__ = ["Binding", "Person", "bind", "parse_people"]
