"""From bytes to text."""

from descent_lab.surfaces.errors import SurfaceError

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European",
    "macroman": "Western, from a Mac",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "gbk": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "shift-jis": "Japanese",
    "euc-kr": "Korean",
}
# A table has too few words to tell legacy encodings apart. With more of them on offer, half of all
# Western European headings come out as Chinese or Polish.
DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "windows-1252")


def decode(content: bytes, encoding: str | None = None) -> str:
    import chardet  # Slow to load, and most commands read no table.

    encoding = encoding or chardet.detect(content, include_encodings=DETECTED)["encoding"]
    if encoding is None:
        raise SurfaceError("this is not a text file. From a spreadsheet, save it as CSV.")
    return content.decode(encoding, errors="replace")
