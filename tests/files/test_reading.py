import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile

import openpyxl
import pandas
import pytest

from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.text import open_text, read_text
from ifthen.files.writing import write_table

CLEAN = 'id,text\n007,"Zoë won, at last."\n2,Al lost.\n'
ROWS = [{"id": "007", "text": "Zoë won, at last."}, {"id": "2", "text": "Al lost."}]
TABS = "id\ttext\n007\tZoë won, at last.\n2\tAl lost.\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "excel unicode text": TABS.replace("\n", "\r\n").encode("utf-16"),
    "utf-32": TABS.encode("utf-32"),
    "big-endian": f"\ufeff{TABS}".encode("utf-16-be"),
    "semicolons": TABS.replace("\t", ";"),
    "bars": TABS.replace("\t", "|"),
    "excel hint": "sep=;\n" + TABS.replace("\t", ";"),
    "spaces": 'id, text\n007, "Zoë won, at last."\n2, Al lost.\n',
    "header case": CLEAN.replace("id,text", "ID ,Text "),
    "title": "Events, May\n\n" + CLEAN,
    "details": "Exported,2 May\nBy,Kim\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n  \n,\n2") + ",,\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "no last line end": CLEAN.rstrip(),
    "json": json.dumps(ROWS, indent=2),
    "json with a comma too many": json.dumps(ROWS)[:-1] + ",]",
    "wrapped json": json.dumps({"version": 1, "data": ROWS}),
    "json lines": "\n\n".join(map(json.dumps, ROWS)),
    "jq's output": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped({"a.csv": CLEAN, "__MACOSX/._a.csv": "x"}),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", ["table.csv", "table.txt"])
def test_a_table_is_recognised_by_its_content(save, read, form, name):
    assert read(save(SAVED[form], name), lines="text") == ROWS


def test_an_open_stream_is_read_and_left_open(read):
    stream = io.BytesIO(gzip.compress(CLEAN.encode()))
    assert read(stream) == ROWS
    assert not stream.closed


@pytest.mark.parametrize("rows_before", [0, 9_000])
def test_windows_1252_is_read_with_one_warning(save, read, caplog, rows_before):
    path = save(
        "id,text\n" + "1,Al lost.\n" * rows_before + "2,Zoë’s café\n" * 2, encoding="cp1252"
    )
    assert read(path)[-1]["text"] == "Zoë’s café"
    assert caplog.text.count("Windows-1252") == 1


def test_another_encoding_can_be_named(save, read):
    assert read(save("text\nЗоя\n", encoding="cp1251"), encoding="cp1251") == [{"text": "Зоя"}]


@pytest.mark.parametrize(
    "lines",
    [
        ["Al won, and left.", "Bo lost, and stayed."],
        ["al won, lol", "bo lost, oh no"],
        ['"Stop," said Al.', '"Never', "said Bo; twice."],
        ["Al sent a", "text", "to Bo"],
        ["[sighs] Al left.", "{name} stayed."],
        ["Al won,twice"],
    ],
)
def test_sentences_are_not_mistaken_for_a_table(save, read, lines):
    path = save("\n".join(lines), "lines.txt")
    assert read(path, ["text"], lines="text") == [{"text": line} for line in lines]


@pytest.mark.parametrize("above", ["", "text\n", "# From: Kim\nText\n"])
def test_a_single_column_may_have_unquoted_commas(save, read, above):
    path = save(above + 'Al won, and left.\n"Bo lost, and stayed."\n')
    assert [row["text"] for row in read(path, ["text"], lines="text")] == [
        "Al won, and left.",
        "Bo lost, and stayed.",
    ]


def test_the_best_alias_takes_the_callers_name(save, read):
    path = save("Head,Source Event,x,x\na,b,c,d\n")
    rows = read(path, {"event": ["source_event", "head"]})
    assert rows == [{"Head": "a", "event": "b", "x": "c", "x (4)": "d"}]


def test_a_headerless_table_keeps_its_first_row_and_its_stray_quotes(save):
    rows = [["head", "AtLocation", '"body'], ["b", "IsA", 'a 5" nail"'], ["c", "IsA", '"x" y']]
    path = save("".join("\t".join(row) + "\n" for row in rows), "t.tsv")
    with read_table(path, columns={"event": ["head"], "tail": []}, headerless=True) as table:
        assert table.header == ()
        assert [(row.line, row.cells) for row in table] == list(enumerate(rows, 1))


def test_bad_rows_have_their_line_and_spare_the_others(save, read):
    rows = read(save('id,text\n1,"two\nlines"\n2,a,b\n3,"open\n4,fine\n5,"also, fine"\n6\n'))
    assert [row[0] if isinstance(row, tuple) else row["text"] for row in rows] == [
        "two\nlines", 4, 5, "fine", "also, fine", "",
    ]  # fmt: skip
    assert "3 cells" in rows[1][1]
    assert "never closed" in rows[2][1]


def test_checked_stops_at_the_first_bad_row(save):
    with (
        read_table(save('{"a": 1}\n\n{"a": \n', "t.jsonl")) as table,
        pytest.raises(InputError, match=r"t\.jsonl, line 3: This is not valid JSON"),
    ):
        list(table.checked())


def test_json_rows_keep_their_own_keys_and_types(save, read):
    path = save('{"Text": "a", "n": NaN}\n[1]\n{"text": "b", "m": {"k": [1.5]}}', "t.jsonl")
    assert read(path) == [
        {"text": "a", "n": None},
        (2, "The row is not a JSON object."),
        {"text": "b", "m": {"k": [1.5]}},
    ]


def test_json_may_list_its_columns(save, read):
    frame = pandas.DataFrame(ROWS, index=[3, 1])
    assert read(save(frame.to_json(), "t.json")) == ROWS
    assert read(save(json.dumps(frame.to_dict("list"), indent=2), "t.json")) == ROWS
    translated = {"text": {"en": "Al won.", "fr": "Al a gagné."}}
    assert read(save(json.dumps(translated), "t.jsonl")) == [translated]


def test_rows_that_are_lists_are_not_taken_for_texts(save, read):
    with pytest.raises(InputError, match="line 2: The rows are lists"):
        read(save('["007", "Al won."]\n["2", "Bo lost."]\n', "t.jsonl"), lines="text")
    assert read(save(f"{json.dumps(ROWS)}\n" * 2, "t.json")) == ROWS * 2


def test_a_json_list_longer_than_the_window_is_streamed(save):
    path = save(
        json.dumps([{"id": n, "text": "x" * 999} for n in range(3_000)], indent=0), "t.json"
    )
    with read_table(path) as table:
        assert [(row.line, row.cells[0]) for row in table] == [(2 + 4 * n, n) for n in range(3_000)]


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path, read):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the data"])
    sheet = workbook.create_sheet("Data")
    for row in [["Events"], [], [None, "ID", "Text"], [None, 7, "Al won."], [], [None, 2.5]]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "book.dat")
    rows = read(tmp_path / "book.dat")
    assert rows == [{"id": "007", "text": "Al won."}, {"id": 2.5, "text": None}]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (gzip.compress(CLEAN.encode())[:-9], "t.gz", "damaged or cut short"),
        (zipped({"a.csv": "", "b.csv": ""}), "t.zip", "archive of 2 files"),
        (zipped({"xl/workbook.xml": "<"}), "t.xlsx", "not a workbook"),
        (b"PK\x03\x04oops", "t.xlsx", "cannot be opened"),
        (b"PAR1\x15\x00", "t.parquet", "damaged Parquet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "t.xls", "Office file"),
        (bytes(range(256)), "t.csv", "binary"),
        (CLEAN.encode("utf-16-le"), "t.csv", "UTF-16"),
        ("```csv\n" + CLEAN + "```", "t.csv", "code fence"),
        ("text,id,text\n", "t.csv", "two columns called 'text'"),
        ("id,txet\n1,a\n", "t.csv", "no column 'text'. Closest match: 'txet'"),
        ("", "t.csv", "is empty"),
        ('[{"text": "a"},\n{"text": "b"', "t.json", "line 2: This is not valid JSON"),
        ("// note\n[]", "t.json", "is not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(save, content, name, message):
    with (
        pytest.raises(InputError, match=message),
        read_table(save(content, name), columns=["text"]) as table,
    ):
        table.require("text")


def test_plain_text_comes_as_lines_or_whole(save):
    path = save(gzip.compress("One.\r\n\r\nTwo é.".encode("utf-16")), "story.gz")
    with open_text(path) as text:
        assert list(text) == ["One.\r\n", "\r\n", "Two é."]
    assert read_text(path, limit=20) == "One.\n\nTwo é."
    with pytest.raises(InputError, match="limit of 5 characters"):
        read_text(path, limit=5)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_stray_windows_bytes_spare_the_utf8_around_them(save, read, mark):
    content = "text\nÃ© is Zoë’s\n".encode() + "Zoë".encode() + b"\x92s caf\xe9\n"
    assert read(save(mark + content)) == [{"text": "Ã© is Zoë’s"}, {"text": "Zoë’s café"}]


@pytest.mark.parametrize("name", ["t.csv", "t.txt", "t.xlsx"])
@pytest.mark.parametrize(
    "first", ["Sam overslept", "Thanks", "No comment", "Sam comments", "Sadly,Sam overslept"]
)
def test_a_first_sentence_is_no_header(tmp_path, read, first, name):
    lines = [first, "Then,Maria missed the bus", "Finally,Kim won the race"]
    write_table(tmp_path / "t.xlsx", lines[:1], [[line] for line in lines[1:]])
    for text in ("t.csv", "t.txt"):
        (tmp_path / text).write_text(
            "\n".join(lines if text == "t.txt" else map(json.dumps, lines))
        )
    assert read(tmp_path / name, ["text"], lines="text") == [{"text": line} for line in lines]


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize("ids", [("1", "2"), ("u1", "u2"), ("sad", "glad"), ("post", "comment")])
def test_a_first_row_like_the_others_is_no_header(save, read, ids, separator):
    rows = list(zip(ids, ["Sam overslept", "Maria missed the bus"], strict=True))
    path = save("".join(separator.join(row) + "\n" for row in rows))
    assert [tuple(row.values()) for row in read(path, ["text"], lines="text")] == rows


@pytest.mark.parametrize(
    "header", ["Utterance", "Customer comment", "Open Answers", "my_col", "Q3", "0", "Antwort"]
)
def test_a_column_may_have_a_name_that_is_not_expected(save, read, header):
    path = save(f"{header}\nSam overslept\nAl won.\n")
    assert read(path, ["text"], lines="text") == [{header: "Sam overslept"}, {header: "Al won."}]


def test_a_first_row_in_doubt_is_kept_and_the_option_is_named(save, read, caplog):
    path = save("Kundens svar\nSam overslept\n")
    assert read(path, ["text"], lines="text") == [
        {"text": "Kundens svar"},
        {"text": "Sam overslept"},
    ]
    assert "`column=`" in caplog.text
    assert read(path, ["Kundens svar"], lines="text") == [{"Kundens svar": "Sam overslept"}]


@pytest.mark.parametrize("again", [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("id,text", "ID,Text")])
def test_files_that_were_joined_have_one_header(save, read, caplog, again):
    assert read(save(CLEAN + again * 2)) == ROWS * 3
    assert caplog.text.count("repeats its header in line 4") == 1


def test_a_triple_of_column_words_is_no_header(save):
    path = save("dog\tHasA\tfur\nhead\tAntonym\ttail\n", "t.tsv")
    columns = {"event": ["head"], "relation": [], "tail": []}
    with read_table(path, columns=columns, headerless=True) as table:
        assert [row.cells[0] for row in table] == ["dog", "head"]


def test_a_workbooks_errors_and_unsaved_formulas_are_not_text(tmp_path, read):
    workbook = openpyxl.Workbook()
    for row in [["text", "note"], ['="Bo "&"ran."'], ["#N/A"], ["Al won.", "#REF!"], ["Cy.", "=1"]]:
        workbook.active.append(row)
    workbook.save(tmp_path / "t.xlsx")
    unsaved, error, *good = read(tmp_path / "t.xlsx")
    assert unsaved[0] == 2 and "no saved value" in unsaved[1]
    assert error == (3, "A cell holds the error #N/A.")
    assert read(tmp_path / "t.xlsx", ["other"], lines="text") == [unsaved, error, *good]
    assert good == [{"text": "Al won.", "note": "#REF!"}, {"text": "Cy.", "note": None}]


@pytest.mark.parametrize("header", ["text", "comment"])
def test_a_visible_sheet_is_preferred(tmp_path, read, header):
    workbook = openpyxl.Workbook()
    hidden, visible = workbook.active, workbook.create_sheet()
    hidden.sheet_state = "hidden"
    for sheet, rows in ((hidden, ["text", "Old draft."]), (visible, [header, "Al won."])):
        for row in rows:
            sheet.append([row])
    workbook.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx", lines="text") == [{header: "Al won."}]


def test_one_sentence_needs_none_of_the_readers_libraries():
    code = (
        "import sys; from ifthen.cli.app import run; run(['infer', 'Al won.']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout
    assert b"onnxruntime" in loaded.split()
    assert not {b"filelock", b"ftfy", b"openpyxl", b"pyarrow"} & set(loaded.split())
