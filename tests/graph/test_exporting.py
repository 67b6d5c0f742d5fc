import csv
import json
import tempfile
from collections import Counter
from pathlib import Path

import networkx
import openpyxl
import pandas
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ifthen.errors import InputError
from ifthen.files.writing import write_table
from ifthen.graph.sources import load_answers
from ifthen.graph.store import Graph
from ifthen.knowledge import Triple

READERS = {
    "out.csv": pandas.read_csv,
    "out.tsv.gz": lambda path: pandas.read_csv(path, sep="\t"),
    "out.jsonl": lambda path: pandas.read_json(path, lines=True),
    "out.json": pandas.read_json,
    "out.parquet": pandas.read_parquet,
    "out.xlsx": pandas.read_excel,
}


def reimported(path):
    graph = Graph(path.with_name(f"{path.name}.db"))
    graph.import_files(path)
    return graph


def test_atomics_csv_comes_back_byte_for_byte(graph, workers, tmp_path):
    graph.export(tmp_path / "out.csv", format="atomic")
    assert (tmp_path / "out.csv").read_bytes() == workers.read_bytes()


def test_the_aggregated_csv_loads_as_the_release_says(graph, release, tmp_path):
    graph.export(tmp_path / "out.csv", format="atomic-agg")
    frame = pandas.read_csv(tmp_path / "out.csv", index_col=0)
    assert frame.equals(pandas.read_csv(release / "v4_atomic_all_agg.csv", index_col=0))
    assert frame.iloc[:, :9].map(json.loads).map(len).to_numpy().sum() == 16


@pytest.mark.parametrize("name", READERS)
def test_plain_triples_for_pandas_and_for_a_new_graph(cli, graph, tmp_path, name):
    assert cli("graph", "export", "--output", tmp_path / name).code == 0
    frame = READERS[name](tmp_path / name)
    assert list(frame.columns) == ["event", "relation", "tail", "count"]
    assert (len(frame), frame["count"].sum()) == (14, 16)
    assert list(reimported(tmp_path / name).triples()) == list(graph.triples())


def test_atomic2020_has_no_header_and_repeats_rows(graph, tmp_path):
    graph.export(tmp_path / "out.tsv", format="atomic2020")
    assert pandas.read_csv(tmp_path / "out.tsv", sep="\t", header=None).shape == (16, 3)
    assert list(reimported(tmp_path / "out.tsv").triples()) == list(graph.triples())


def test_graphml_for_networkx(graph, table, tmp_path):
    graph.import_files(table([("<a> & b", 'is"Before', "PersonX trips on the stage steps")]))
    graph.export(tmp_path / "out.graphml")
    network = networkx.read_graphml(tmp_path / "out.graphml", force_multigraph=True)
    label = dict(network.nodes(data="label"))
    edges = network.edges(data=True)
    found = {Triple(label[a], e["relation"], label[b], e["count"]) for a, b, e in edges}
    assert found == set(graph.triples())
    assert len(network) == graph.stats().nodes


def test_cells_stay_text_in_spreadsheets(graph, tmp_path):
    graph.export(tmp_path / "out.csv")
    graph.export(tmp_path / "out.xlsx")
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[0] in "=+-@"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.data_type for cell in sheet["C"] if cell.value == "=strong"] == ["s"]


def test_filters(cli, graph, table):
    graph.import_files(table([("PersonX naps", "xReact", "rested")]))

    def tails(*filters):
        lines = cli("graph", "export", "-o", "-", *filters).stdout.splitlines()
        return [json.loads(line)["tail"] for line in lines]

    assert tails("--split", "trn,dev", "-r", "oReact") == ["grateful", "none"]
    assert tails("--source", "facts.csv") == ["rested"]
    assert "Its splits: 'dev', 'test', 'train'" in cli("graph", "stats", "--split", "x").stderr


def test_workers_splits_and_other_relations_survive(table, tmp_path):
    header = ("event", "relation", "tail", "split", "worker")
    rows = [("a kite", "MadeOf", "silk", "dev", "w1"), ("a kite", "MadeOf", "silk", "dev", "w2")]
    graph = reimported(table(rows, header=header))
    for name, options in (("a.csv", {"provenance": True}), ("b.csv", {"format": "atomic"})):
        graph.export(tmp_path / name, **options)
        found = [(*a.tails[0], a.split, a.worker) for a in load_answers(tmp_path / name)]
        assert found == [("MadeOf", "silk", 1, "dev", "w1"), ("MadeOf", "silk", 1, "dev", "w2")]


def test_an_export_never_lands_on_a_graph(cli, graph):
    before = graph.path.read_bytes()
    assert cli("graph", "export", "-o", graph.path, "--format", "csv").code == 2
    assert graph.path.read_bytes() == before


TEXTS = st.text(st.sampled_from("ab =-+@'\",;\t\n\r[]\\é1"), min_size=1).filter(str.strip)


@settings(max_examples=25)
@given(st.lists(st.tuples(TEXTS.map(str.strip), TEXTS, st.integers(1, 3)), min_size=1, max_size=4))
def test_any_text_survives_a_round_trip(rows):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        objects = [{"event": e, "relation": "xWant", "tail": t, "count": n} for e, t, n in rows]
        source.write_text("\n".join(map(json.dumps, objects)))
        graph = reimported(source)
        for format in ("csv", "tsv", "atomic"):
            graph.export(Path(folder, format), format=format)
            assert list(reimported(Path(folder, format)).triples()) == list(graph.triples())


def test_the_official_dev_file(shared, tmp_path):
    official, graph = shared / "data/atomic/v4_atomic_dev.csv", Graph()
    graph.import_files(official)
    stats = graph.stats()
    assert (stats.events, stats.triples, stats.distinct_triples) == (2204, 79_600, 72_227)
    assert graph.check_split().agreement.same_prefix > 0.99
    graph.export(tmp_path / "atomic.csv", format="atomic")
    assert (tmp_path / "atomic.csv").read_bytes() == official.read_bytes()
    graph.export(tmp_path / "plain.csv")
    assert list(reimported(tmp_path / "plain.csv").triples()) == list(graph.triples())


WORDS = [
    "PersonX naps",
    "umbrella",
    "head",
    "tail",
    "a, b; c",
    '"',
    "=1",
    "é\n",
    "\t",
    "[",
    '{"',
    "<&",
]
PHRASES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join).filter(str.strip)
RELATIONS = st.sampled_from(["xReact", "IsA", "Risk", "Tool", "leads to", "subject", "label"])


@pytest.mark.parametrize(
    ("format", "name"),
    [
        *((None, name) for name in [*READERS, "out.graphml"]),
        *(("atomic", name) for name in ["out.csv", "out.jsonl", "out.xlsx"]),
        ("atomic-agg", "out.csv"),
        ("atomic2020", "out.tsv"),
    ],
)
@settings(max_examples=8)
@given(st.lists(st.tuples(PHRASES.map(str.strip), RELATIONS, PHRASES), min_size=1, max_size=4))
@example([("PersonX deploys", "Risk", "a rollback"), ("PersonX rotates keys", "Tool", "kubectl")])
@example([("head", "leads to", "tail")])
def test_every_export_imports_again(format, name, triples):
    with tempfile.TemporaryDirectory() as folder:
        write_table(source := Path(folder, "in.jsonl"), ["event", "relation", "tail"], triples)
        reimported(source).export(Path(folder, name), format=format)
        again = reimported(Path(folder, name)).triples()
        assert {(t.event, t.relation, t.tail): t.count for t in again} == Counter(triples)


def test_a_relation_that_would_be_read_as_another_column_is_refused(tmp_path):
    write_table(tmp_path / "in.csv", ["event", "relation", "tail"], [["a", "Object", "b"]])
    with pytest.raises(InputError, match="no room for a relation called 'Object'"):
        reimported(tmp_path / "in.csv").export(tmp_path / "out.csv", format="atomic")
