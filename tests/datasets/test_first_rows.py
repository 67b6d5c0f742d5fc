import pytest

from ifthen.datasets.conceptnet import read_labels
from ifthen.datasets.corpus import read_corpus


@pytest.mark.parametrize(
    ("first", "reading"),
    [("Overslept", "is read as a header"), ("Sam overslept", "is read as data")],
)
def test_mining_says_once_how_it_read_a_first_row_in_doubt(cli, tmp_path, first, reading):
    (path := tmp_path / "diary.csv").write_text(f"{first}\nMaria missed the bus\n")
    assert cli("mine", path).stderr.count(reading) == 1


@pytest.mark.parametrize(
    ("read", "column"), [(read_labels, "label"), (lambda p: read_corpus([p], print), "text")]
)
def test_no_option_is_named_where_there_is_none(tmp_path, caplog, read, column):
    (path := tmp_path / "list.csv").write_text("hot dog\nice cream\n")
    assert len(list(read(path))) == 2
    assert f"make it '{column}'" in caplog.text and "column=" not in caplog.text
