import json

import pytest

import ifthen
from ifthen.graph import vectors
from ifthen.reasoning.evidence import MeaningSearch

REPAIRS = "PersonX repairs PersonY's bicycle"


class Watched:
    """The bundled model under a label of our choice, noting what it is asked to embed."""

    def __init__(self, model, label="watched@1"):
        self.manifest, self.label, self._model, self.embedded = self, label, model, []
        self.reads_context = model.manifest.reads_context

    def embed(self, events):
        self.embedded += events
        return self._model.embed(events)


@pytest.fixture
def model(reasoner):
    return Watched(reasoner.model)


def test_search_by_meaning_needs_no_shared_word(cli, graph, table):
    others = ["PersonX fixes dinner", "PersonX sells PersonY's car", "PersonX reads a letter"]
    graph.import_files(table([(event, "xReact", "fine") for event in others]))
    finished = cli("graph", "search", "Sam fixed my bike", "--meaning", "--json")
    assert json.loads(finished.stdout)["events"][0]["event"] == REPAIRS


def test_evidence_stays_apart_from_generated_tails(cli, graph):
    asked = ["infer", "Sam repairs Ana's bicycle", "-r", "xIntent"]
    plain = json.loads(cli(*asked, "--json").stdout)
    both = json.loads(cli(*asked, "--json", "--evidence").stdout)
    (evidence,) = both.pop("evidence")
    assert both == plain
    assert evidence["relations"] == {"xIntent": {"tails": [{"text": "to help", "count": 2}]}}
    assert "to help (2)" in cli(*asked, "--evidence").stdout.partition("Evidence")[2]


def test_a_file_gets_the_evidence_of_single_calls(cli, graph, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,Sam fixed my bike\n2,\n")
    asked = ["infer", "-r", "xIntent", "--evidence"]
    single = json.loads(cli(*asked, "Sam fixed my bike", "--json").stdout)
    good, bad = json.loads(cli(*asked, "--input", tmp_path / "in.csv", "--json").stdout)
    assert good["evidence"] == single["evidence"] != []
    assert "evidence" not in bad
    assert "no place for evidence" in cli(*asked, "Al won", "--output", tmp_path / "t.csv").stderr


def test_stored_events_may_have_names(graph, model, table):
    graph.import_files(table([("Alex won.", "xReact", "glad")]))
    (nearest,) = MeaningSearch(graph, model).search("Maria won", limit=1)
    assert (nearest.event, nearest.similarity) == ("Alex won.", pytest.approx(1, abs=1e-3))


def test_pages_and_relations(graph, model):
    searcher = MeaningSearch(graph, model)
    everything = searcher.search(REPAIRS)
    assert everything[0].similarity == pytest.approx(1, abs=1e-3)
    assert searcher.search(REPAIRS, limit=1, offset=1) == everything[1:2]
    assert [list(e.relations) for e in searcher.search(REPAIRS, relations="xAttr")] == [["xAttr"]]
    assert len(searcher.evidence(REPAIRS, relations=["xNeed"])) == 3


def test_vectors_are_cached_by_model_and_leave_the_graph_alone(graph, model, reasoner, home):
    before = graph.path.read_bytes()
    MeaningSearch(graph, model)
    MeaningSearch(graph, model)
    assert len(model.embedded) == 3
    for block in home.rglob("*.npy"):
        block.write_bytes(block.read_bytes()[:200])
    MeaningSearch(graph, model)
    assert len(model.embedded) == 6
    other = Watched(reasoner.model, "watched@2")
    MeaningSearch(graph, other)
    assert len(other.embedded) == 3
    assert graph.path.read_bytes() == before


def test_an_import_is_noticed_and_costs_only_its_events(graph, model, table, monkeypatch):
    monkeypatch.setattr(vectors, "_EVENTS_IN_A_BLOCK", 3)
    searcher = MeaningSearch(graph, model)
    graph.import_files(table([("PersonX flies a kite", "xReact", "free")]))
    assert searcher.search("PersonX flies kites")[0].event == "PersonX flies a kite"
    assert model.embedded[3:] == ["PersonX flies kites", "PersonX flies a kite"]


def test_search_works_where_nothing_can_be_cached(graph, model, home, caplog):
    (home / "cache").write_text("in the way")
    assert MeaningSearch(graph, model).search(REPAIRS)[0].event == REPAIRS
    assert "again next time" in caplog.text


def test_a_reasoner_searches_with_its_own_model(graph, table, toy_model):
    graph.import_files(table([("PersonX fixes dinner", "xReact", "fine")]))
    reasoner = ifthen.load(toy_model, threads=1)
    assert MeaningSearch(graph, reasoner).label == reasoner.name
