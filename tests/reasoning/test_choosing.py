import json

import pytest

from ifthen import Question
from ifthen.errors import InputError
from ifthen.knowledge import RELATIONS_BY_NAME
from ifthen.reasoning.choose.questions import understand
from ifthen.text.people import bind

INSULT = "Alex insulted Taylor."


@pytest.mark.parametrize(
    ("question", "kind", "person"),
    [
        ("Why did Alex do this?", "xIntent", "PersonX"),
        ("What does Alex need to do before this?", "xNeed", "PersonX"),
        ("What does Alex need to do now?", "xWant", "PersonX"),
        ("How would you describe Taylor?", "xAttr", "PersonY"),
        ("How would Taylor feel after meeting Alex?", "xReact", "PersonY"),
        ("What will Taylor want to do next?", "xWant", "PersonY"),
        ("What will happen to Others?", "xEffect", None),
        ("How would Alex's mother feel?", "xReact", None),
        ("What was the cause of this?", "cause", "PersonX"),
        ("What happened as a result?", "effect", "PersonX"),
        ("OWANT", "oWant", "PersonX"),
        ("Where is Alex?", None, "PersonX"),
    ],
)
def test_a_question_gives_a_relation_and_a_person(question, kind, person):
    assert understand(question, bind(INSULT), list(RELATIONS_BY_NAME)) == (kind, person)


@pytest.mark.parametrize(("person", "answer"), [("Alex", "smug"), ("Taylor", "hurt")])
def test_the_answer_depends_on_who_is_asked_about(small_world, person, answer):
    decision = small_world.choose(INSULT, f"How does {person} feel?", ["hurt", "lazy", "smug"])
    assert (decision.person, decision.answer) == (person, answer)


@pytest.mark.parametrize(("question", "choice"), [("cause", 1), ("effect", 0)])
def test_causes_are_told_from_effects(small_world, question, choice):
    choices = ["She burned the rice.", "She bought groceries."]
    assert small_world.choose("Ana cooked dinner.", question, choices).choice == choice


def test_each_score_shows_its_triple(small_world):
    decision = small_world.choose(INSULT, "What will Taylor do?", ["Slap Alex.", "Order pizza."])
    best, other = decision.to_dict()["options"]
    assert 1 >= best["score"] > other["score"] >= 0
    assert ("PersonX insulted PersonY", "oWant", "to slap PersonX") in [
        (reason["event"], reason["relation"], reason["tail"]) for reason in best["reasons"]
    ]


def test_a_long_choice_is_scored_by_its_start(small_world):
    long = "Taylor slapped Alex" + " again" * 500
    option, _ = small_world.choose(INSULT, "effect", [long, "It rained."]).options
    assert option.text == long and max(len(reason.tail) for reason in option.reasons) == 400


def test_a_question_that_fits_nothing_is_answered_with_a_warning(small_world):
    decision = small_world.choose(INSULT, "Where is Alex?", ["at home", "at work"])
    assert decision.asks_for is None and "fits no relation" in decision.warnings[0]


def test_scores_depend_on_neither_order_nor_neighbours(reasoner):
    choices = ["She got wet.", "She got a tan."]
    alone = reasoner.choose("Ana walked in the rain.", "effect", choices)
    questions = [Question(INSULT, "xReact", ["smug", "sad"])] * 2
    questions.append(Question(alone.context, "effect", choices[::-1]))
    *_, last = reasoner.choose_many(iter(questions))
    assert last.row == 3
    assert [o.score for o in last.options[::-1]] == pytest.approx(
        [o.score for o in alone.options], abs=1e-3
    )


@pytest.mark.parametrize(
    ("context", "choices", "cause"),
    [
        (" ", ["a", "b"], "context is empty"),
        (INSULT, ["a"], "from 2 to 26 choices, not 1"),
        (INSULT, "ab", "from 2 to 26 choices, not 1"),
        (INSULT, ["a"] * 27, "not 27"),
        (INSULT, ["a", ""], "position 1 is empty"),
    ],
)
def test_bad_input_names_its_cause(small_world, context, choices, cause):
    with pytest.raises(InputError, match=cause):
        small_world.choose(context, "Why?", choices)


def test_a_file_gives_accuracy_and_survives_a_bad_row(cli, small_world, tmp_path):
    rows = ["smug|lazy,0", "smug,", "smug|lazy,1", "lazy|smug,", "smug|lazy,9"]
    table = "context,question,choices,label\n" + "".join(f"{INSULT},xReact,{r}\n" for r in rows)
    (tmp_path / "q.csv").write_text(table)
    command = ["choose", "--input", tmp_path / "q.csv", "--model", small_world.model.folder]
    finished = cli(*command, "--json")
    document = json.loads(finished.stdout)
    assert (finished.code, document["accuracy"]) == (3, 0.5)
    assert [item.get("choice") for item in document["items"]] == [0, None, 0, 1, None]
    assert "2 of 5 rows failed. Row 2" in finished.stderr
    assert "accuracy: 50.0% (1 of 2)" in cli(*command).stdout


def test_one_question_on_the_command_line(cli, small_world):
    arguments = [INSULT, "Why?", "to save time", "to feel strong"]
    shown = cli("choose", *arguments, "--explain", "--model", small_world.model.folder).stdout
    (chosen,) = (line for line in shown.splitlines() if line.startswith(">"))
    assert chosen.endswith("to feel strong") and "| xIntent |" in shown
    assert cli("choose", INSULT).code == 2
