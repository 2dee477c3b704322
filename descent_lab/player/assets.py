"""The player's own files, and Plotly's script from the installed package."""

import gzip
import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

STATIC = Path(__file__).with_name("static")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


@cache
def files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in (".js", ".css"))
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}


@cache
def plotly() -> bytes:
    return (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()


@cache
def zipped_plotly() -> bytes:
    return gzip.compress(plotly(), 5, mtime=0)


@cache
def version() -> str:
    """Changes whenever any file does, so browsers may keep them for good."""
    return digest(b"".join([*files().values(), plotly()[:100]]))[:10]
