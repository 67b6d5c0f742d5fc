"""Importing, evaluating and scoring take the same files."""

import json

import numpy as np
import pytest

from ifthen.datasets.triples import read_triples
from ifthen.evaluation import Pair, read_predictions, select_gold
from ifthen.knowledge import Triple

EVENT, TAILS = "PersonX oils the gate", ["to stop the squeak", "to protect it"]
TRIPLES = [Triple(EVENT, "xIntent", tail) for tail in TAILS]
PROMPT, SPACED = f"{EVENT} xIntent [GEN]", [f" {tail}" for tail in TAILS]
HEAD = {"head": EVENT, "relation": "xIntent"}


def rows(header, row):
    return header + "".join(row.format(tail) + "\n" for tail in TAILS)


LAYOUTS = {
    "kogito": HEAD | {"tails": SPACED},
    "kogito's csv": f'head,relation,tails\n{EVENT},xIntent,"{SPACED}"\n',
    "an array in csv": f"head,relation,tails\n{EVENT},xIntent,{np.array(TAILS)}\n",
    "a list with no header": f'{EVENT},xIntent,"{TAILS}"\n',
    "source and relation": {"source": PROMPT, "relation": "xIntent", "generations": SPACED},
    "generations": HEAD | {"generations": SPACED},
    "source": {"source": PROMPT, "generations": SPACED},
    "source in csv": f'source,generations\n{PROMPT},"{SPACED}"\n',
    "source without [GEN]": {"source": f"{EVENT} xIntent", "generations": SPACED},
    "source without spaces": {"source": f" {EVENT}xIntent[GEN]", "generations": SPACED},
    "fact": {"fact": HEAD, "generations": [f"</s><s>{tail}</s><pad>" for tail in TAILS]},
    "fact as text": {"fact": f"{EVENT} @@ xIntent", "generations": SPACED},
    "gpt-2": {
        "source": f"{PROMPT} [PAD] [PAD]",
        "generations": [f"{PROMPT} [PAD] {tail} [EOS] and on [PAD]" for tail in TAILS],
    },
    "echo": HEAD | {"generations": [f"{EVENT} xIntent {tail}" for tail in TAILS]},
    "head_event": rows("head_event\trelation\ttail_event\n", EVENT + "\txIntent\t{}"),
    "training file": rows("head_event\ttail_event\n", PROMPT + "\t{} [EOS]"),
    "prediction": rows("Sentence,Rel,Prediction\n", EVENT + ",xIntent,{}"),
    "atomic2020": rows("", EVENT + "\txIntent\t{}"),
    "atomic": {"event": EVENT, "xIntent": TAILS, "xWant": []},
    "conceptnet's labels": rows("", f"xIntent\t{EVENT}\t{{}}\t1"),
    "conceptnet's weights": rows("", f"xIntent\t{EVENT}\t{{}}\t2.83"),
    "infer": {
        "text": "Al oils the gate.",
        "event": EVENT,
        "relations": {"xIntent": {"tails": [{"text": "", "template": tail} for tail in TAILS]}},
    },
}


@pytest.fixture
def save(tmp_path):
    def call(content):
        (tmp_path / "data").write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / "data"

    return call


@pytest.fixture
def scored(cli, toy_triples, tmp_path):
    cli("train", "--arch", "most-frequent", "--train", toy_triples, "--output", tmp_path / "m")

    def call(path):
        finished = cli("score", "--input", path, "--model", tmp_path / "m", "--json")
        assert finished.code == 0, finished.stderr
        return json.loads(finished.stdout)

    return call


def predicted(path):
    return read_predictions(path, select_gold(TRIPLES)).tails[Pair(EVENT, "xIntent")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_reader_takes_every_layout(save, scored, layout):
    path = save(LAYOUTS[layout])
    assert list(read_triples(path)) == TRIPLES
    assert predicted(path) == TAILS
    assert [Triple(row["event"], row["relation"], row["tail"]) for row in scored(path)] == TRIPLES


@pytest.mark.parametrize(
    "row", [{"fact": HEAD | {"tails": ["gold"]}}, {"source": PROMPT, "target": "gold [EOS]"}]
)
def test_peoples_tails_are_the_facts_and_a_models_are_judged(save, scored, row):
    path = save(row | {"generations": TAILS, "Id": 7})
    assert [triple.tail for triple in read_triples(path)] == ["gold"]
    assert predicted(path) == TAILS
    assert [(row["tail"], row["fields"]["Id"]) for row in scored(path)] == [(t, 7) for t in TAILS]


@pytest.mark.parametrize(
    "content",
    [
        "xIntent\tnap\tto fly\t0\nxIntent\tnap\tto rest\t1\n",
        "xIntent\tnap\tto fly\t-1.0\nxIntent\tnap\tto rest\t2.0\n",
        "head,relation,tail,Label\nnap,xIntent,to fly,0\nnap,xIntent,to rest,1\n",
        json.dumps(
            [
                {"head": "nap", "relation": "xIntent", "tails": ["to fly"], "label": False},
                {"head": "nap", "relation": "xIntent", "tails": ["to rest"], "label": True},
            ]
        ),
    ],
)
def test_a_row_labelled_0_is_no_fact_but_is_scored(save, scored, caplog, content):
    assert list(read_triples(save(content))) == [Triple("nap", "xIntent", "to rest")]
    assert "labelled 0 (1)" in caplog.text
    assert [row["tail"] for row in scored(save(content))] == ["to fly", "to rest"]


def test_a_negated_relation_keeps_its_not(save):
    path = save({"source": "dog NotCapableOf [GEN]", "generations": ["fly"]})
    assert list(read_triples(path)) == [Triple("dog", "NotCapableOf", "fly")]


def test_markers_are_dropped_however_late_they_come(save, scored):
    path = save(f"{EVENT}\txIntent\tto rest\n" * 60 + f"{EVENT}\txIntent\tto rest [EOS] [PAD]\n")
    assert {triple.tail for triple in read_triples(path)} == {"to rest"}
    assert {row["tail"] for row in scored(path)} == {"to rest"}


@pytest.mark.parametrize(
    ("extra", "triple"),
    [
        ({}, Triple("Al met Bo.", "xWant", "to hug Bo")),
        ({"template": "to hug PersonY"}, Triple("PersonX met PersonY", "xWant", "to hug PersonY")),
    ],
)
def test_results_are_imported_with_names_or_with_variables(save, extra, triple):
    row = {"text": "Al met Bo.", "event": "PersonX met PersonY", "relation": "xWant"}
    row |= {"tail": "to hug Bo", "log_prob": -3, **extra}
    assert list(read_triples(save(row))) == [triple]


def test_nothing_after_the_end_mark_is_a_tail(save):
    path = save({"source": PROMPT, "generations": [*TAILS, f"{PROMPT} [EOS] junk"]})
    assert list(read_triples(path)) == TRIPLES
