import json

import pytest

TEXT = "Alex thanked Taylor."
TAILS = ["to thank Taylor", "to sleep"]


@pytest.fixture(scope="module")
def expected(reasoner):
    scores = [reasoner.score(TEXT, "xIntent", tail).to_dict() for tail in TAILS]
    return [{**score, "row": row, "text": TEXT} for row, score in enumerate(scores, 1)]


def test_tails_are_scored_in_the_order_given(cli, expected):
    assert json.loads(cli("score", TEXT, "xintent", *TAILS, "--json").stdout) == expected
    rows = cli("score", TEXT, "xintent", *TAILS).stdout.splitlines()[2:]
    assert [(row.split("  ")[0], row.split()[-1]) for row in rows] == [
        (score["tail"], f"{score['log_prob']:.2f}") for score in expected
    ]


@pytest.mark.parametrize("header", ["event\trelation\ttail\n", "Head\tRel\tTail\n", ""])
def test_a_file_gives_the_same_scores(cli, expected, tmp_path, header):
    (tmp_path / "t.tsv").write_text(header + "".join(f"{TEXT}\txIntent\t{t}\n" for t in TAILS))
    assert json.loads(cli("score", "--input", tmp_path / "t.tsv", "--json").stdout) == expected


def test_a_bad_row_spares_the_others(cli, expected, tmp_path):
    rows = [f"1,{TEXT},xIntent,{TAILS[0]}", f"2,{TEXT},xWnat,a", f"3,{TEXT},xWant,"]
    (tmp_path / "t.csv").write_text("\n".join(["id,event,relation,tail", *rows]))
    assert cli("score", "--input", tmp_path / "t.csv", "--output", tmp_path / "o.json").code == 3
    good, unknown, empty = json.loads((tmp_path / "o.json").read_text())
    assert good == {**expected[0], "fields": {"id": "1"}}
    assert unknown["error"].startswith("Line 3: Unknown relation 'xWnat'")
    assert empty["error"] == "Line 4: There is no text under 'tail'."


def test_a_table_from_infer_is_scored_by_its_text(cli, tmp_path):
    cli("infer", TEXT, "-r", "xWant", "--output", tmp_path / "t.csv")
    scores = json.loads(cli("score", "--input", tmp_path / "t.csv", "--json").stdout)
    assert [score["text"] for score in scores] == [TEXT] * 5


def test_a_wrong_call_gets_one_line(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n1,2,3\n")
    for arguments, message in [
        ([TEXT, "xWant"], "Give either"),
        ([TEXT, "xWant", " "], "tail is empty"),
        (["--input", tmp_path / "t.csv"], "columns event, relation and tail"),
    ]:
        finished = cli("score", *arguments)
        assert (finished.code, finished.stderr.count("\n")) == (2, 1)
        assert message in finished.stderr


def test_only_what_reaches_the_least_plausibility_is_kept(cli, reasoner, tmp_path):
    text, tails = "Alex missed the bus.", ["annoyed", "proud"]
    scores = {tail: reasoner.score(text, "xReact", tail).plausibility for tail in tails}
    least, best = ["--min-plausibility", sum(scores.values()) / 2], max(scores, key=scores.get)
    kept = json.loads(cli("score", text, "xReact", *tails, *least, "--json").stdout)
    assert [score["tail"] for score in kept] == [best]

    rows = "".join(f"{text},xReact,{tail}\n" for tail in [*tails, ""])
    (tmp_path / "in.csv").write_text(f"event,relation,tail\n{rows}")
    files = ["--input", tmp_path / "in.csv", "--output", tmp_path / "out.json"]
    finished = cli("score", *files, *least, "--json")
    assert (finished.code, json.loads(finished.stdout)["dropped"]) == (3, 1)
    assert [row["tail"] for row in json.loads((tmp_path / "out.json").read_text())] == [best, ""]
    assert "from 0 to 1" in cli("score", *files, "--min-plausibility", "nan").stderr
