import json

import pytest

from ifthen.datasets.answers import split_in_file_name
from ifthen.datasets.triples import read_answers, read_triples
from ifthen.errors import InputError
from ifthen.knowledge import Triple

EXPECTED = [Triple("PersonX naps", "xReact", "Rested."), Triple("PersonX naps", "oReact", "none")]
ROW = {"event": "PersonX naps", "relation": "xReact", "tail": "calm"}


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "data").write_text(content, encoding="utf-8")
        return tmp_path / "data"

    return write


@pytest.mark.parametrize(
    "content",
    [
        "event,relation,tail\nPersonX naps,xReact,Rested.\nPersonX naps,oReact,none\n",
        "Facts\n\nTail;Head;Rel;Note\nRested.;PersonX naps ;XREACT;a\nnone;PersonX naps;oreact;\n",
        "PersonX naps\txReact\tRested.\nPersonX naps\toReact\tnone\n",
        "xReact\tPersonX naps\tRested.\t1\noReact\tPersonX naps\tnone\t1.0\n",
        'event,xReact,oReact,xWant,prefix\nPersonX naps,"[""Rested.""]","[""none""]",[],[]\n',
        "event,xReact,oReact,xWant,original\nPersonX naps,['Rested.'],['none'],,PersonX runs\n",
        "Event,xReact,oReact,xWant\nPersonX naps,Rested.,none,\n",
        '{"event": "PersonX naps", "xReact": ["Rested."], "oReact": ["none"], "xWant": []}\n',
    ],
    ids=["plain", "untidy", "atomic2020", "conceptnet", "atomic", "pandas", "sheet", "json-lists"],
)
def test_every_layout_gives_the_same_triples(file, content):
    assert list(read_triples(file(content))) == EXPECTED


def test_any_relation_set(file):
    bare = file("a kite\tneeds\twind\na boat\tneeds\twater\n")
    assert next(read_triples(bare)) == Triple("a kite", "needs", "wind")
    wide = file('event,needs,note\na kite,"[""wind""]",seen twice\n')
    (answers,) = read_answers(wide)
    assert (answers.tails, answers.extras) == ([("needs", "wind", 1)], {"note": "seen twice"})


def test_workers_stay_apart(file):
    path = file("event,relation,tail,worker\na,r,b,w1\na,r,c,w1\na,r,b,w2\n")
    found = [(a.worker, a.grouped, len(a.tails)) for a in read_answers(path)]
    assert found == [("w1", True, 2), ("w2", True, 1)]


def test_a_named_split_leaves_the_others_out(file):
    path = file("event,relation,tail,split\na,r,1,trn\nb,r,2,Dev\nc,r,3,\n")
    assert [triple.event for triple in read_triples(path, split="train")] == ["a"]
    with pytest.raises(InputError, match="Its splits: 'dev', 'train'"):
        list(read_triples(path, split="test"))
    assert len(list(read_triples(file("event,relation,tail\na,r,1\n"), split="test"))) == 1


def test_relations_and_counts_as_people_type_them(file):
    rows = "event,relation,tail,count\na,x_react.,b,1.2E+01\na,\uff4fReact,b,\uff12\n"
    assert list(read_triples(file(rows))) == [
        Triple("a", "xReact", "b", 12),
        Triple("a", "oReact", "b", 2),
    ]


def test_splits_in_file_names():
    names = ["x/train.tsv.gz", "v4_atomic_tst.csv", "dev/contest.csv", "train_and_dev.csv"]
    assert list(map(split_in_file_name, names)) == ["train", "test", None, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("event,relation,tail\n", "holds no triples"),
        ("event,relation,answer\na,r,b\n", "no column 'tail'"),
        ("situation,kind,outcome\na kite,needs,wind\na boat,needs,water\n", "Name the columns"),
        ("event,relation,tail\na,r,b\na,,b\n", "line 3: The relation is empty"),
        ("event,relation,tail,count\na,r,b,0\n", "line 2: The count '0'"),
        ("event,relation,tail,count\na,r,b,1.5\n", "line 2: The count"),
        ("event,relation,tail,count\na,r,b,1.000\n", "line 2: The count"),
        (f"event,relation,tail\na,r,{'b' * 10_001}\n", "line 2: The tail is longer"),
        ("event,xWant,xNeed\na,[],[]\nb,oops,[]\n", "line 3: The xWant cell is not a list"),
        ("event,xWant,xNeed\na,[],[1]\n", "line 2: The xNeed cell is not a list"),
        ("event,xWant,xNeed,prefix\na,[],[],[]\nb,[]\n", "line 3: The row is cut short"),
        (json.dumps({**ROW, "tail": "\ud800"}), "line 1: The tail holds"),
        (json.dumps({**ROW, "tail": {"a": 1}}), "line 1: The tail is not text"),
        (json.dumps({**ROW, "count": [1]}), "line 1: The relation or the count"),
        (f"{json.dumps(ROW)}\n" * 60 + json.dumps({**ROW, "count": 2}), "line 61: The first rows"),
    ],
    ids=lambda value: value[:30],
)
def test_unusable_input_is_explained(file, content, message):
    with pytest.raises(InputError, match=message):
        list(read_triples(file(content)))


@pytest.mark.parametrize("header", ["event,relation,tail", "event,xReact"])
def test_a_spreadsheets_errors_in_a_csv_are_pointed_out_once(tmp_path, caplog, header):
    tails, relation = ["rested", "#N/A", "#REF!"], "xReact," * ("relation" in header)
    rows = "".join(f"PersonX naps,{relation}{tail}\n" for tail in tails)
    (path := tmp_path / "saved.csv").write_text(f"{header}\n{rows}")
    assert [triple.tail for triple in read_triples(path)] == tails
    assert len(caplog.records) == 1 and "#N/A" in caplog.text
