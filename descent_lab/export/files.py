"""Writing files safely."""

import csv
import io
import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from descent_lab.scenario.errors import ScenarioError


def write_whole(path: Path, content: bytes) -> None:
    """Either the whole content is at `path` afterwards, or whatever was there before."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        try:
            partial.write_bytes(content)
            if path.is_file():
                partial.chmod(path.stat().st_mode)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ScenarioError("file", f"cannot write {path}: {error.strerror}.") from None


def save(path: str | os.PathLike[str], writers: Mapping[str, Callable[[], bytes]]) -> None:
    """Write what the writer for the path's ending, such as ".csv", makes."""
    path = Path(path)
    if path.suffix.lower() not in writers:
        raise ScenarioError("file", f"{path.name} must end in {' or '.join(writers)}.")
    write_whole(path, writers[path.suffix.lower()]())


def as_cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    is_risky = isinstance(value, str) and (
        value[:1] in ("\t", "\r") or value.lstrip()[:1] in tuple("=+-@")
    )
    return f"'{value}" if is_risky else value


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """The rows' text must have been through `as_cell`. Floats keep every digit."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    content = text.getvalue()
    # Excel takes a file for UTF-8 only if it has the mark, which plain ASCII can do without.
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def records_csv(records: Sequence[Mapping[str, Any]]) -> bytes:
    header = list(dict.fromkeys(key for record in records for key in record))
    return csv_bytes(header, ([as_cell(record.get(key)) for key in header] for record in records))
