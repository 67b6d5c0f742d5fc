"""Who is who in a sentence or a story, and the events in which they become variables."""

from ifthen.text.people.binding import bind, bind_together
from ifthen.text.people.characters import Person
from ifthen.text.people.overrides import parse_people
from ifthen.text.people.views import Binding

__all__ = ["Binding", "Person", "bind", "bind_together", "parse_people"]
