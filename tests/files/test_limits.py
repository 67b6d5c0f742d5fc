"""Each limit, tried in a process whose memory and CPU time are capped."""

import gzip
import json
import subprocess
import sys
import zipfile

import pyarrow.parquet
import pytest

from ifthen.files.limits import MAX_JSON_DEPTH, MAX_ROW_CHARACTERS
from ifthen.files.writing import write_table

CAPPED_READER = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]) * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from ifthen.errors import InputError
from ifthen.files.reading import read_table
try:
    with read_table(sys.argv[1], columns=["text"], lines="text") as table:
        print(json.dumps([[row.line, row.error] for row in table][-3:]))
except InputError as error:
    print(json.dumps(str(error)))
"""


def read_capped(path, megabytes=100):
    command = [sys.executable, "-c", CAPPED_READER, path, str(megabytes)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


@pytest.mark.parametrize(
    ("name", "row"), [("t.txt", "{}"), ("t.csv", '1,"{}"'), ("t.jsonl", '{{"text": "{}"}}')]
)
def test_a_row_larger_than_memory_is_one_bad_row(tmp_path, name, row):
    before, after = row.format("|").split("|")
    with (tmp_path / name).open("w") as file:
        file.write("id,text\n" if name == "t.csv" else "\n")
        file.writelines([row.format("Al won."), "\n", before, *["x" * 2**20] * 110, after, "\n"])
        file.write(row.format("Bo lost."))
    good, bad, next_good = read_capped(tmp_path / name)
    (tmp_path / name).unlink()
    assert (good, bad[0], next_good) == ([2, None], 3, [4, None])
    assert "limit of 1,000,000 characters" in bad[1]


def test_a_row_at_the_limit_is_read(save, read):
    path = save("x" * MAX_ROW_CHARACTERS + "\r\nAl won.", "t.txt")
    assert [len(row["text"]) for row in read(path, lines="text")] == [MAX_ROW_CHARACTERS, 7]


def test_quotes_that_never_close_take_linear_time(save):
    assert read_capped(save("id,text\n" + 'a","\n' * 30_000))[-1][0] == 30_001


def test_deep_json_is_one_bad_row(save):
    depths = [MAX_JSON_DEPTH - 1, MAX_JSON_DEPTH, 200_000]
    path = save("".join(f'{{"text": {"[" * n}{"]" * n}}}\n' for n in depths), "t.jsonl")
    too_deep = "The JSON is nested deeper than the limit of 100 levels."
    assert read_capped(path) == [[1, None], [2, too_deep], [3, too_deep]]
    assert too_deep in read_capped(save("[" * 200_000, "t.json"))


def test_an_endless_row_in_a_json_list_is_refused(save):
    assert "limit of 1,000,000" in read_capped(save('[{"text": "' + "x" * 5_000_000, "t.json"))


def test_a_gzip_bomb_is_refused(save):
    bomb = gzip.compress(b"x" * 2**22) * 2_500  # 10 GB
    assert "200 times its size" in read_capped(save(bomb, "t.txt.gz"))


def test_a_workbook_bomb_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 70 * 2**20)
    assert "200 times its size" in read_capped(tmp_path / "t.xlsx")


def test_a_parquet_file_that_repeats_one_huge_value_is_refused(tmp_path):
    texts = pyarrow.DictionaryArray.from_arrays([0] * 1000, ["x" * 2**24])  # 16 GB
    path = tmp_path / "t.parquet"
    table = pyarrow.table({"text": texts})
    pyarrow.parquet.write_table(
        table, path, compression="zstd", store_schema=False, write_statistics=False
    )
    assert "200 times its size" in read_capped(path, megabytes=2000)  # Arrow reserves 1 GB at once


def test_a_workbook_cannot_multiply_xml_entities(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    write_table(tmp_path / "plain.xlsx", ["text"], [["Al won."]])
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "t.xlsx", "w") as bomb,
    ):
        for name in plain.namelist():
            xml = plain.read(name).decode()
            if "Al won." in xml:
                xml = f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]>' + xml.replace("Al", "&e10;")
            bomb.writestr(name, xml)
    assert "EntitiesForbidden" in read_capped(tmp_path / "t.xlsx", megabytes=1000)


def test_too_many_columns_are_refused(save):
    assert "16,384 columns" in read_capped(save("text" + ",x" * 20_000))


def workbook_with(folder, part, before, addition):
    write_table(folder / "plain.xlsx", ["text"], [["Al won."]])
    with (
        zipfile.ZipFile(folder / "plain.xlsx") as plain,
        zipfile.ZipFile(folder / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as changed,
    ):
        for name in plain.namelist():
            xml = plain.read(name).decode()
            changed.writestr(name, xml.replace(before, addition + before) if part in name else xml)
    return folder / "t.xlsx"


@pytest.mark.parametrize(
    ("count", "limit"), [(600_000, "500,000 XML tags"), (5_000_000, "200 times")]
)
@pytest.mark.parametrize(
    ("part", "before", "tag"),
    [("sheet1", "</row></sheetData>", "<c/>"), ("styles", "</cellXfs>", "<xf/>")],
)
def test_a_small_workbook_of_countless_tags_is_refused(tmp_path, part, before, tag, count, limit):
    assert limit in read_capped(workbook_with(tmp_path, part, before, tag * count), megabytes=300)


def test_formatting_in_the_last_column_costs_nothing(tmp_path):
    stray = "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(3, 30_000))
    path = workbook_with(tmp_path, "sheet1", "</sheetData>", stray)
    assert read_capped(path, megabytes=300) == [[2, None]]


def test_a_small_parquet_file_of_countless_values_is_refused(tmp_path):
    values = pyarrow.repeat(pyarrow.scalar(0, pyarrow.int8()), 9_000_000)
    lists = pyarrow.ListArray.from_arrays([0, len(values)], values)
    pyarrow.parquet.write_table(pyarrow.table({"text": ["Al won."], "v": lists}), tmp_path / "t")
    assert "200 times its size" in read_capped(tmp_path / "t", megabytes=2000)
