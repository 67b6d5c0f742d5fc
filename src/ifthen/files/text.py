"""From bytes to text."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from ifthen.errors import InputError
from ifthen.files.limits import MAX_ROW_CHARACTERS
from ifthen.files.streams import Bytes, Source, open_bytes

logger = logging.getLogger(__name__)

_BLOCK_CHARACTERS = 2**15
_LINE_END = re.compile("\r\n?|\n")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1e]")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard",
    b"SQLite format 3": "an SQLite database",
}


class Text:
    """A text file. Iterating gives its lines with their ends, as they are in the file.

    A line longer than `max_row` comes in several pieces, so memory stays bounded.
    """

    def __init__(
        self, content: Bytes, encoding: str | None = None, *, max_row: int = MAX_ROW_CHARACTERS
    ) -> None:
        self.name, self.max_row, self.progress = content.name, max_row, content.progress
        self._encoding = (encoding or json.detect_encoding(content.head)).lower()
        self._warned = False
        codec = "utf-8-sig" if self._encoding in ("utf-8", "utf8") else self._encoding
        errors = "surrogateescape" if codec == "utf-8-sig" else "strict"
        with self._explained():
            self._stream = io.TextIOWrapper(content.stream, codec, errors, newline="")
            self.head = content.head.decode(codec, "replace")
        kind = next((k for sign, k in _OTHER_FORMATS.items() if content.head.startswith(sign)), "")
        is_guess = not encoding and codec.endswith(("-le", "-be"))  # from zero bytes alone
        is_binary = len(_CONTROLS.findall(sample := self.head[:4096])) > 4 + len(sample) // 20
        if kind or is_guess or is_binary:
            kind = kind or "binary, or UTF-16 without a byte-order mark"
            raise InputError(f"{self.name} is {kind}. Save it as UTF-8 text, CSV or xlsx.")

    def __iter__(self) -> Iterator[str]:
        return _split(iter(self.read_lines, ""))

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Number the lines from 1. Of an overlong line, give just enough to show that it is."""
        return enumerate(_split(self._blocks_of_cut_lines()), 1)

    def read_lines(self, size: int = _BLOCK_CHARACTERS) -> str:
        """Return `size` characters and the rest of their last line, within the limit for a row."""
        with self._explained():
            block = self._stream.read(size) + self._stream.readline(self.max_row + 2)
        is_whole = block.isascii() or not _NOT_UTF8.search(block)
        return block if is_whole else "".join(map(self._fixed, _split([block])))

    def _blocks_of_cut_lines(self) -> Iterator[str]:
        is_inside_line = False
        for block in iter(self.read_lines, ""):
            if is_inside_line:
                if not (end := _LINE_END.search(block)):
                    continue
                block = block[end.end() :]
            is_inside_line = bool(block) and not block.endswith(("\r", "\n"))
            # Files that were joined have a byte-order mark each.
            yield block.removeprefix("\ufeff").replace("\n\ufeff", "\n")

    def _fixed(self, line: str) -> str:
        """Leave it to ftfy where a line has Windows-1252, which Excel writes as English CSV."""
        import ftfy

        if not _NOT_UTF8.search(line):
            return line
        if not self._warned:
            self._warned = True
            advice = "If letters look wrong, save it as UTF-8."
            logger.warning("%s is not UTF-8, and was read as Windows-1252. %s", self.name, advice)
        return ftfy.fix_encoding(line.encode(errors="surrogateescape").decode("sloppy-cp1252"))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except LookupError:
            raise InputError(f"Unknown encoding {self._encoding!r}. Try utf-8 or cp1252.") from None
        except UnicodeError as error:
            raise InputError(f"{self.name} cannot be read as {self._encoding}: {error}.") from error


def _split(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)


@contextmanager
def open_text(
    source: Source, *, name: str | None = None, encoding: str | None = None
) -> Iterator[Text]:
    """Open a corpus or any other text, compressed or not, to read it line by line."""
    with open_bytes(source, name=name) as content:
        yield Text(content, encoding)


def read_text(source: Source, *, limit: int, encoding: str | None = None) -> str:
    """Return a whole text with Unix line ends, refusing one of more than `limit` characters."""
    with open_text(source, encoding=encoding) as text:
        content = text.read_lines(limit + 1)
    if len(content) > limit:
        raise InputError(f"{text.name} is longer than the limit of {limit:,} characters.")
    return content.replace("\r\n", "\n").replace("\r", "\n")
