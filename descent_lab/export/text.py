"""Values and tables as text for a terminal."""

from collections.abc import Mapping, Sequence


def printable(value: object) -> str:
    text = "-" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def text_table(records: Sequence[Mapping[str, object]]) -> str:
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [
        keys,
        *([printable(record.get(key)).replace("\n", " ") for key in keys] for record in records),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
