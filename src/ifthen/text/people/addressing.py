"""Ask a relation's question about a particular person."""

from ifthen.text.people.characters import Person
from ifthen.text.words import HIM, THEM, agree


def about(phrase: str, person: Person | None) -> str:
    """Turn "How does PersonX feel?" into "How does Alex feel?" or "How do I feel?"."""
    person = person or Person("someone", "role")
    name, grammar = person.called, THEM if person.plural else HIM
    if person.kind == "pronoun":
        grammar = person.pronouns
        name = grammar.object if "to PersonX" in phrase else grammar.subject
    words = [agree(word, grammar) if word in ("is", "does") else word for word in phrase.split()]
    return " ".join(words).replace("PersonX", name)
