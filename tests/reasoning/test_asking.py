import pytest

from ifthen.reasoning.choose.questions import understand
from ifthen.text.people import bind

YELL = "Maria yelled at her brother Luis."


@pytest.mark.parametrize(
    ("context", "question", "person"),
    [
        (YELL, "How does her brother feel?", "Luis"),
        (YELL, "What is his reaction?", "Luis"),
        (YELL, "What will Maria do to him?", "Maria"),
        (YELL, "What was Luis's motive?", "Luis"),
        (YELL, "Can you tell me how Luis feels?", "Luis"),
        (YELL, "How does her mother feel?", None),
        ("I thanked Sam.", "How does he feel?", "Sam"),
        ("Dr. Ana Diaz fired Bob Smith.", "How does Bob feel?", "Bob Smith"),
        ("Remy gave you a book.", "How would you describe Remy?", "Remy"),
        ("Bailey gave birth to Taylor but couldn't feed them.", "How does Taylor feel?", "Taylor"),
    ],
)
def test_a_question_may_call_a_person_by_other_words(context, question, person):
    binding = bind(context)
    assert binding.people.get(understand(question, binding, ()).person) == person


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What was she trying to do?", "xIntent"),
        ("Tell me why Maria did it", "xIntent"),
        ("What does Luis intend to do next?", "xWant"),
        ("How will Luis respond?", "xWant"),
        ("What kind of sister is Maria?", "xAttr"),
        ("What did Maria say?", None),
    ],
)
def test_everyday_wordings_find_their_relation(question, kind):
    assert understand(question, bind(YELL), ()).kind == kind
