"""How a cell of any type is spelt in a format that lacks its type."""

import base64
import datetime
import json
import math
import re

_RISKY = re.compile(r"'*[=+\-@\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][-+]?\d+)?")

may_be_guarded = re.compile(r"'[=+\-@\t\r]").search


def to_json(value: object) -> str:
    """Return one line of strict JSON: dates as ISO 8601, and NaN or infinity as null."""
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_finite(value))


def to_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, dict | list | tuple | bool):
        return to_json(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def encodable(text: str) -> str:
    """Spell out half a surrogate pair, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def guard(cell: str) -> str:
    """Keep a CSV cell from becoming a formula, by an apostrophe that `unguard` takes off again."""
    return f"'{cell}" if _RISKY.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=to_text)
