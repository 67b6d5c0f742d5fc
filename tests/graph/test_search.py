import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ifthen.errors import InputError, UnknownRelationError
from ifthen.graph.lookup import StoredTail
from ifthen.knowledge import Triple

REPAIRS = "PersonX repairs PersonY's bicycle"
TRIPS = "PersonX trips on the stage steps"
TEACHES = "PersonX teaches PersonY self-defense"


def test_show_counts_people_and_leaves_out_what_was_not_asked(graph):
    assert graph.show(REPAIRS).relations == {
        "xIntent": (StoredTail("to help", 2),),
        "xReact": (StoredTail("proud", 2), StoredTail("greasy", 1)),
        "oReact": (StoredTail("grateful", 1), StoredTail("none", 1)),
    }
    assert list(graph.show(REPAIRS, relations="theme").relations) == ["oReact"]


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("personx  repairs persony ’s bicycle.", REPAIRS),
        ("Sam repaired my bicycle.", REPAIRS),
        ("Priya taught Tom self-defense", TEACHES),
    ],
)
def test_show_finds_an_event_as_people_tell_it(graph, text, event):
    assert graph.show(text).event == event


def test_show_suggests_but_never_substitutes(cli, graph):
    found = json.loads(cli("graph", "show", "PersonX sells a bicycle", "--json").stdout)
    assert (found["event"], found["relations"], found["suggestions"]) == (None, {}, [REPAIRS])
    assert "2  to help" in cli("graph", "show", REPAIRS).stdout


def test_words_match_in_any_order_ending_and_accent(graph):
    assert graph.search("Bicycles repairing").events == (REPAIRS,)
    assert graph.search("naive").triples == (Triple(TEACHES, "xAttr", "naïve"),)
    assert graph.search("bicycle stage").events == ()


def test_search_by_place_and_relation(graph):
    assert graph.search("PersonX", relations="xAttr").events == (TEACHES,)
    assert graph.search("bicycle", within="tails").events == ()
    assert graph.search("proud", within="events").triples == ()
    assert [t.relation for t in graph.search("embarrassed", relations="xwant").triples] == ["xWant"]
    assert graph.search("1").triples == ()  # relations are indexed by number
    with pytest.raises(UnknownRelationError, match="xWant"):
        graph.search("proud", relations="xWnat")


def test_reverse_look_up(cli, graph):
    assert graph.search("What leaves people embarrassed?").triples == (
        Triple(TRIPS, "xReact", "embarrassed", 2),
        Triple(TEACHES, "oReact", "a little embarrassed"),
    )
    assert [t.event for t in graph.search("what makes others feel embarrassed").triples] == [
        TEACHES
    ]
    assert [t.relation for t in graph.search("what makes me look strong?").triples] == ["xAttr"]
    assert "trips" in cli("graph", "search", "what leaves people embarrassed?").stdout


ASKED_ABOUT = [
    ("PersonX cries", "xIntent", "to let it out"),
    ("PersonX cries", "xReact", "relieved"),
    ("PersonX bakes bread", "xNeed", "to buy flour"),
    ("PersonX bakes bread", "xEffect", "burns a finger"),
    ("PersonX bakes bread", "xWant", "to share it"),
    ("PersonX bakes bread", "xAttr", "homely"),
    ("PersonX buys a car", "xReact", "broke"),
    ("PersonX doesn't buy a car", "xReact", "thrifty"),
    ("PersonX insults PersonY", "xReact", "smug"),
    ("PersonX insults PersonY", "oReact", "hurt"),
    ("PersonX sneezes", "xIntent", "none"),
    ("PersonX dusts the attic", "xEffect", "sneezes"),
]


@pytest.mark.parametrize(
    ("question", "tails"),
    [
        ("Why do people cry?", ["to let it out"]),
        ("why would someone cry", ["to let it out"]),
        ("Why do people cry when they are alone?", ["to let it out"]),
        ("Why do people sneeze?", ["sneezes"]),
        ("What happens when someone bakes bread?", ["burns a finger", "to share it"]),
        ("What happens to you if you bake bread?", ["burns a finger"]),
        ("What do you need to bake bread?", ["to buy flour"]),
        ("What happens before baking bread?", ["to buy flour"]),
        ("After baking bread, what do people do?", ["to share it"]),
        ("What kind of person bakes bread?", ["homely"]),
        ("How did Ana feel after she bought a car?", ["broke", "thrifty"]),
        ("How do people feel if they don't buy a car?", ["thrifty"]),
        ("How do others feel when someone insults them?", ["hurt"]),
        ("How do you feel when someone insults you?", ["hurt"]),
        ("What happens when someone flies a kite?", []),
    ],
)
def test_a_question_about_an_event_finds_the_tails_that_answer_it(graph, table, question, tails):
    graph.import_files(table(ASKED_ABOUT))
    assert [triple.tail for triple in graph.search(question).triples] == tails


def test_a_question_keeps_to_the_filters_and_falls_back_to_meaning(cli, graph, table):
    graph.import_files(table(ASKED_ABOUT))
    assert graph.search("Why do people cry?", relations="xReact").triples[0].tail == "relieved"
    events = graph.search("Why do people cry?", within="events")
    assert (events.events, events.triples) == (("PersonX cries",), ())
    found = json.loads(cli("graph", "search", "Why do people weep?", "--json").stdout)
    assert (found["matched"], found["triples"][0]["tail"]) == ("meaning", "to let it out")
    assert "Nothing has" in cli("graph", "search", "weep").stderr


def test_pages_cover_every_match_once_with_the_commonest_first(graph, table):
    rows = [(f"PersonX wins round {n}", "xReact", "glad", n) for n in range(1, 8)]
    header = ("event", "relation", "tail", "count")
    graph.import_files([table(rows, header=header), table(rows[:3], "again.csv", header)])
    pages = [graph.search("glad", limit=3, offset=offset) for offset in (0, 3, 6)]
    assert [page.more for page in pages] == [True, True, False]
    assert [t.event[-1] for page in pages for t in page.triples] == list("7654321")
    assert pages[2].triples[0].count == 2
    assert graph.events(limit=2, offset=1) == [TRIPS, TEACHES]
    assert graph.events(relations="oReact", offset=1) == [TEACHES]


@pytest.mark.parametrize(
    ("query", "found"),
    [("self-defense", 1), ("PersonY's", 1), ('"bicycle', 1), ("-bicycle ^repairs", 1),
     ("bicycle & repairs", 1), ("NOT embarrassed", 1), ("bicycle OR stage", 0), ("bicy*", 0),
     ("NEAR(repairs bicycle)", 0), ("tail:proud", 0), ("'; DROP TABLE events --", 0), ("?!", 0)],
)  # fmt: skip
def test_operators_are_plain_text(graph, query, found):
    matches = graph.search(query)
    assert len(matches.events) + len(matches.triples) == found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=[]) | st.sampled_from("\"'*:^()- \0"), min_size=1))
def test_no_text_beside_a_word_acts_as_an_operator(graph, text):
    assert set(graph.search(f"bicycle {text}", within="events").events) <= {REPAIRS}
    assert set(graph.search(f"Why repair a bicycle {text}?").events) <= {REPAIRS}
    assert graph.show(f"{text} zeppelin").event is None


def test_blank_and_endless_queries_are_refused(graph):
    for query in (" ", "a" * 10_001, " ".join(map(str, range(101)))):
        with pytest.raises(InputError):
            graph.search(query)
    with pytest.raises(InputError, match="limit"):
        graph.search("proud", offset=2**63)


def test_stored_text_cannot_drive_the_terminal(cli, graph, table):
    graph.import_files(table([("PersonX beeps", "xEffect", "[red]loud\x1b[2J")]))
    for command in (["show", "PersonX beeps"], ["search", "loud"]):
        assert "[red]loud\\x1b[2J" in cli("graph", *command).stdout
