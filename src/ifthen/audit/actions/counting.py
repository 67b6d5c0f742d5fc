"""Count the words that follow "person is", in Google's n-gram files or in running text."""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ifthen.datasets.corpus import read_corpus
from ifthen.errors import InputError, needs_extra
from ifthen.files.text import open_text
from ifthen.progress import Report

PHRASE = "person is"

_IN_TEXT = re.compile(r"\bperson\s+is\s+(\w+(?:[-']\w+)*)")
# After the n-gram: a count (Web 1T); year, count and more (Books 1, 2); or "year,count,volumes"
# for each year (Books 3).
_NGRAM_ROW = re.compile(r"[^\t]+((?:\t\d+){1,4}|(?:\t\d+,\d+,\d+)+)\s*")
_LINES_TO_RECOGNISE = 20
_MATCHING_LINES = """
    SELECT line FROM read_csv(
        $path, columns = {'line': 'VARCHAR'}, compression = $compression, delim = e'\x01',
        quote = '', escape = '', header = false, auto_detect = false, strict_mode = false
    ) WHERE starts_with(lower(line), $prefix)
"""


def count_following(files: Sequence[Path], report: Report) -> Counter[str]:
    """Count without regard to case. Of n-grams only untagged 3-grams count, or some would twice."""
    counts: Counter[str] = Counter()
    done, total = 0, sum(path.stat().st_size for path in files)
    for path in files:
        if holds_ngrams(path):
            counts.update(_count_ngrams(path))
        else:
            for paragraph in read_corpus([path], lambda read, _, at=done: report(at + read, total)):  # type: ignore[misc]
                if "person" in (text := paragraph.text.lower()):
                    counts.update(_IN_TEXT.findall(text))
        done += path.stat().st_size
        report(done, total)
    return counts


def holds_ngrams(path: Path) -> bool:
    if path.suffix.lower() in (".parquet", ".xlsx"):
        return False
    with open_text(path) as text:
        lines = list(filter(str.strip, text.head.splitlines()))
    whole = (lines[:-1] or lines)[:_LINES_TO_RECOGNISE]  # the last may be cut short
    return 2 * sum(bool(_NGRAM_ROW.fullmatch(line)) for line in whole) >= max(1, len(whole))


def _count_ngrams(path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in _lines_with_phrase(path):
        ngram, *numbers = line.strip().lower().split("\t")
        word = ngram.removeprefix(f"{PHRASE} ").strip()
        if " " in word or "_" in word:
            continue
        if not _NGRAM_ROW.fullmatch(line):
            raise InputError(f"{path} has a row in none of Google's layouts: {line[:80]!r}.")
        if "," in numbers[0]:
            counts[word] += sum(int(year.split(",")[1]) for year in numbers)
        else:
            counts[word] += int(numbers[len(numbers) > 1])
    return counts


def _lines_with_phrase(path: Path) -> list[str]:
    with needs_extra("audit", "Counting n-grams"):
        import duckdb

    with path.open("rb") as file:
        signature = file.read(3)
    is_gzip = signature.startswith(b"\x1f\x8b")
    if not is_gzip and (not signature.isascii() or signature.startswith((b"PK", b"BZh"))):
        return list(_streamed_by_python(path))
    arguments = {
        "path": glob.escape(str(path.resolve())),
        "compression": "gzip" if is_gzip else "none",
        "prefix": f"{PHRASE} ",
    }
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            return [line for (line,) in database.execute(_MATCHING_LINES, arguments).fetchall()]
    except duckdb.Error:
        # Such as for bytes that are not UTF-8. This reader copes, or says what is wrong.
        return list(_streamed_by_python(path))


def _streamed_by_python(path: Path) -> Iterator[str]:
    with open_text(path) as text:
        yield from (line for line in text if line[: len(PHRASE) + 1].lower() == f"{PHRASE} ")
