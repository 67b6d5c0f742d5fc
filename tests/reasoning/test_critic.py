"""What `choose`, `chain` and `story` ask a model that has a critic and the event relations."""

import pytest

import ifthen
from ifthen import Question, Triple
from ifthen.reasoning.choose.claims import choice_triples
from tests import toy

GRAPH = {
    "PersonX bakes bread": {
        "isAfter": ["PersonX gets the flour"],
        "isBefore": ["PersonX feeds the family"],
        "xReact": ["proud", "guilty"],
    }
}


@pytest.fixture(scope="module")
def baker(toy_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("baker")
    triples = toy.write_triples(folder / "triples.tsv", GRAPH)
    options = {"arch": "compact", "base": toy_bert, "epochs": 60, "threads": 1}
    return ifthen.load(ifthen.train(triples, folder / "model", **options), threads=1)


@pytest.fixture
def accepting(baker, monkeypatch):
    """Set the critic's verdicts, which so little training leaves to chance."""

    def accept(*tails):
        def criticize(triples):
            asked.extend(triples)
            return [3.0 if triple.tail in tails else -3.0 for triple in triples]

        asked = []
        monkeypatch.setattr(baker.model, "criticize", criticize)
        return asked

    return accept


@pytest.mark.parametrize(
    ("context", "question", "choice", "expected"),
    [
        (
            "Sara was fired by John.",
            "How does John feel?",
            "sorry for Sara",
            ("PersonY was fired by PersonX", "xReact", "sorry for PersonY"),
        ),
        (
            "Sara sang.",
            "What will others want to do next?",
            "clap",
            ("PersonX sang", "oWant", "to clap"),
        ),
        (
            "Sara thanked John.",
            "cause",
            "He helped her.",
            ("PersonX thanked PersonY", "isAfter", "PersonY helped PersonX"),
        ),
        (
            "Sara screamed.",
            "effect",
            "The waiter came.",
            ("PersonX screamed", "isBefore", "the waiter came"),
        ),
    ],
)
def test_a_choice_is_one_triple(context, question, choice, expected):
    first, _ = choice_triples(Question(context, question, [choice, choice]))
    assert first == [Triple(*expected)]


def test_the_critic_chooses(baker, accepting):
    for feeling in ("proud", "guilty"):
        accepting(feeling)
        assert baker.choose("Al baked.", "How does Al feel?", ["proud", "guilty"]).answer == feeling
    accepting("PersonX ate")
    assert baker.choose("Al baked.", "effect", ["He swam.", "He ate."]).choice == 1


def test_a_chain_keeps_the_steps_that_the_critic_accepts(baker, accepting, monkeypatch):
    accepting("PersonX gets the flour", "PersonX feeds the family", "proud")
    generate, read = baker.model.generate, set()

    def watched(events, *arguments, **options):
        read.update(events)
        return generate(events, *arguments, **options)

    monkeypatch.setattr(baker.model, "generate", watched)
    chain = baker.chain("Al bakes bread.", k=3)
    assert [(step.text, step.relation) for step in chain.causes] == [
        ("Al gets the flour", "isAfter")
    ]
    assert {step.text for step in chain.effects} == {"Al feeds the family", "Al feels proud"}
    assert {"PersonX bakes bread\nPersonX feels proud", "PersonX gets the flour"} <= read


def test_a_link_is_what_the_critic_accepts_as_a_sequel(baker, accepting):
    accepting("PersonX ate the bread")
    story = baker.story("Al baked bread. He sang. It rained. He ate the bread.", k=1)
    assert [(link.cause, link.effect) for link in story.links] == [(1, 4), (3, 4)]
    assert (story.links[0].relation, story.links[0].tail) == ("isBefore", "Al ate the bread")


def test_a_link_never_reverses_a_because(baker, accepting):
    accepting("PersonX ate the bread", "PersonX baked")
    links = baker.story("Al baked because he ate the bread.", k=1).links
    assert [(link.cause, link.effect) for link in links] == [(2, 1)]
