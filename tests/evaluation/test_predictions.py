import json

import pytest

from ifthen.errors import InputError
from ifthen.evaluation import Pair, read_predictions, select_gold
from ifthen.knowledge import Triple

PAIR = Pair("PersonX pets PersonY's cat", "xWant")
BLANK = Pair("PersonX pets ___", "xWant")
GOLD = select_gold(Triple(*pair, "to play") for pair in (PAIR, BLANK))
TAILS = ["to thank PersonY", "to play"]


@pytest.fixture
def read(tmp_path):
    def call(content, name="out.jsonl"):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_predictions(tmp_path / name, GOLD).tails

    return call


def comet(event=PAIR.event, generations=TAILS, relation="xWant"):
    return {"head": event, "relation": relation, "tails": ["gold"], "generations": generations}


def test_infer_output_gives_templates_and_failed_rows_give_nothing(read):
    tails = [{"text": "to thank Ana", "template": template} for template in TAILS]
    rows = [{"row": n, "text": BLANK.event, "error": "Too long."} for n in range(60)]
    rows.append({"text": "Li pets Ana's cat", "event": PAIR.event})
    rows[-1]["relations"] = {"xWant": {"tails": tails}, "xNeed": {"tails": []}}
    assert read(rows) == {PAIR: TAILS}


def test_comet_files_give_generations_and_not_their_copy_of_the_gold(read):
    assert read([comet(generations=[f" {tail}" for tail in TAILS])]) == {PAIR: TAILS}


def test_a_table_has_a_row_for_each_tail(read):
    rows = "".join(f"{PAIR.event};xWant;{tail}\n" for tail in TAILS)
    assert read(f"Event;Relation;Tail\n{rows}", "out.csv") == {PAIR: TAILS}


def test_a_row_that_is_spelt_differently_keeps_its_rank(read):
    rows = f"{PAIR.event.replace(' ', chr(0xA0))},xwant.,{TAILS[0]}\n{PAIR.event},xWant,{TAILS[1]}"
    assert read(f"event,relation,tail\n{rows}", "out.csv") == {PAIR: TAILS}


def test_a_table_that_repeats_an_input_row_does_not_lengthen_its_list(read):
    rows = "".join(f"{n},{PAIR.event},xWant,shown,{tail}\n" for n in (1, 2) for tail in TAILS)
    assert read(f"row,event,relation,tail,template\n{rows}", "out.csv") == {PAIR: TAILS}


def test_events_join_whatever_their_spelling_but_a_blank_matters(read):
    rows = [comet("personx pets PersonY ’s  cat.", relation="XWANT"), comet("PersonX pets")]
    assert read(rows) == {PAIR: TAILS}


def test_the_exact_spelling_wins(read):
    assert read([comet(PAIR.event.lower(), ["other"]), comet()]) == {PAIR: TAILS}


def test_the_first_of_differing_answers_is_kept_with_a_warning(read, caplog):
    assert read([comet(), comet()]) == {PAIR: TAILS}
    assert not caplog.text
    assert read([comet(), comet(generations=["other"])]) == {PAIR: TAILS}
    assert "more than once" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ([{"head": "e", "relation": "xWant", "note": "gold"}], "no column 'tail'"),
        ([comet(), comet(generations='["to pl')], "line 2: 'generations' must be a list"),
        ([comet(generations=[1])], "line 1: 'generations' must be a list"),
        ([comet(), {"head": "e", "relation": "xWant"}], "line 2: The row needs"),
        ([comet(event=None)], "line 1: The event is empty"),
        ([{"event": "e", "relations": ["xWant"]}], "no column 'tail'"),
        (json.dumps(comet()) + '\n{"head": "cut of', "line 2: This is not valid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
