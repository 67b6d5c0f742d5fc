"""How large a user's file may be. Each limit lies far above real use; see docs/files.md."""

from ifthen.errors import InputError

MAX_ROW_CHARACTERS = 1_000_000
MAX_DOCUMENT_CHARACTERS = 10_000_000  # a row of a corpus may hold a book
MAX_COLUMNS = 16_384  # as in Excel
MAX_JSON_DEPTH = 100
MAX_EXPANSION = 200
FREE_EXPANDED_BYTES = 64 * 2**20
FREE_XML_BYTES = 4 * 2**20
MAX_XML_TAGS = 500_000
MAX_SHARED_STRING_BYTES = 256 * 2**20


def row_too_long(limit: int) -> str:
    return f"The row is longer than the limit of {limit:,} characters."


def most_unpacked(packed: int, free: int = FREE_EXPANDED_BYTES) -> int:
    return max(free, MAX_EXPANSION * packed)


def check_expansion(name: str, packed: int, unpacked: int, free: int = FREE_EXPANDED_BYTES) -> None:
    """Refuse a decompression bomb: text of real use shrinks 3 to 30 times."""
    if unpacked > most_unpacked(packed, free):
        raise InputError(
            f"{name} unpacks to more than {free // 2**20} MB and more than {MAX_EXPANSION} times "
            "its size, which is the limit. If you trust it, unpack it or save it as CSV first."
        )


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
