"""Columns set apart by spaces, where a blank cell leaves no trace and a name may be two words."""

import csv
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import chain, takewhile
from operator import itemgetter

from descent_lab.surfaces.data.table.cells import (
    MOST_COLUMNS,
    MOST_ROWS_ABOVE_DATA,
    Kind,
    is_comment,
    is_value,
    kind_of,
    shape_of,
    spread,
    usual_shape,
)

Row = list[str]
Span = tuple[int, int]

_WORD = re.compile(r'"[^"]*+"|\S+')
_PHRASE = re.compile(r"\S++(?: \S++)*+")
_NAME_OR_WORD = re.compile(rf"[^\W\d]\S*+(?: [^\W\d]\S*+)*+|{_WORD.pattern}")
_MOST_PHRASE_WORDS = 8
LONGEST_LINE = 100_000


def into_columns(rows: list[Row], texts: list[str]) -> tuple[list[Row], frozenset[int]]:
    """The rows with a cell for each column, and those for which that cannot be done."""
    if _has_exact_blanks(texts):
        return [_exact_cells(text) for text in texts], frozenset()
    first, sample = _sample(rows, texts)
    if not sample:
        return rows, frozenset()
    near = [i for i in range(max(first - 3, 0), first) if not all(map(is_value, rows[i]))]
    heading_widths = {len(way) for i in near for way in _headings(rows[i], texts[i])} - {0}
    spans = _aligned_columns([texts[i] for i in sample], heading_widths)
    width = len(spans) or _width([rows[i] for i in sample], heading_widths)

    placed, misaligned = [[text.strip()] for text in texts[:first]] + rows[first:], set()
    for i in range(max(first - MOST_ROWS_ABOVE_DATA, 0), first):
        ways = _headings(rows[i], texts[i])
        fitting = [way for way in ways if len(way) == width]
        if i in near and not fitting:
            # Row names have no heading.
            ways = [_by_position(texts[i], spans) or [], *ways]
            fitting = [way for way in ways if way and len(way) in (width, width - 1)]
        placed[i] = fitting[0] if fitting else placed[i]
    is_a_word_a_cell = not spans or all(
        len(rows[i]) <= width and not _words(rows[i]) for i in sample
    )
    for i in range(first, len(rows)):
        if (is_a_word_a_cell and len(rows[i]) == width) or is_comment(rows[i]):
            continue
        if cells := _by_position(texts[i], spans) or _by_count(rows[i], texts[i], width):
            placed[i] = cells
        else:
            misaligned.add(i)
    return placed, frozenset(misaligned)


def _exact_cells(text: str) -> Row:
    return next(csv.reader([text[:LONGEST_LINE].rstrip("\n")], delimiter=" "))


def _has_exact_blanks(texts: list[str]) -> bool:
    """A program that puts one space between cells leaves two for a blank one."""
    first = next((i for i, text in enumerate(texts) if not is_comment([text])), 0) + 5
    rows = [_exact_cells(text) for text in texts[first - 5 : first] + spread(texts[first:], 30)]
    rows = [row for row in rows if len(row) <= MOST_COLUMNS]
    lengths = Counter(len(row) for row in rows if not is_comment(row) and any(map(is_value, row)))
    width, count = max(lengths.items(), key=itemgetter(1), default=(0, 0))
    are_full = {all(row) for row in rows if len(row) == width and not is_comment(row)}
    return count >= 0.9 * lengths.total() and are_full == {True, False}


def _sample(rows: list[Row], texts: list[str]) -> tuple[int, list[int]]:
    """The table's first row, and some of its rows of every length."""
    by_length = defaultdict(list)
    for i, row in enumerate(rows):
        if not is_comment(row):
            by_length[len(row)].append(i)
    common = sorted(by_length.values(), key=len, reverse=True)[:12]
    step = max(sum(map(len, common)) // 60, 1)
    tried = sorted(i for group in common for i in {*group[::step], group[-1]})
    shapes = {i: shape_of(rows[i]) for i in tried}
    # Prose is mostly words.
    weights = [(len(shapes[i]) / len(rows[i])) ** 2 for i in tried]
    if not (shape := usual_shape(list(shapes.values()), weights)):
        return 0, []
    usual = [i for i in tried if shapes[i] == shape]
    most_words, lengths = max(_words(rows[i]) for i in usual), {len(rows[i]) for i in usual}

    def is_tabular(i: int) -> bool:
        if is_comment(rows[i]) or not (values := len(shape_of(rows[i]))):
            return False
        # A note, such as "Spring 2024", has few values, more words, and no gutters.
        is_row = values >= max(len(shape), 2) or (most_words and "  " in texts[i])
        return _words(rows[i]) <= most_words + (3 if is_row else 0)

    alike = (i for i, row in enumerate(rows) if len(row) in lengths and not is_comment(row))
    first = next(i for i in alike if shape_of(rows[i]) == shape)
    for i in reversed(range(first)):
        if is_tabular(i):
            first = i
        elif first - i > 1 or not _is_a_lone_name(rows[i], texts[i]):
            break
    last = max(takewhile(is_tabular, tried[tried.index(usual[-1]) :]))
    return first, [i for i in tried if first <= i <= last and is_tabular(i)]


def _is_a_lone_name(row: Row, text: str) -> bool:
    """In an aligned table, a row whose values are all blank."""
    return "  " in text and "  " not in text.strip() and _words(row) == len(row)


def _words(row: Row) -> int:
    return sum(kind_of(cell) is Kind.WORD for cell in row)


def _width(sample: list[Row], heading_widths: set[int]) -> int:
    lengths = Counter(map(len, sample))
    if headed := heading_widths & lengths.keys():
        return max(headed, key=lambda length: (lengths[length], length))
    for width in heading_widths:
        # A date may be several words.
        cells = _by_count(sample[0], "", width) if 1 < width < len(sample[0]) else None
        if cells and any(" " in cell and kind_of(cell) is Kind.DATE for cell in cells):
            return width
    # Names of several words make rows longer, and blank cells make them shorter.
    values = Counter(len(shape_of(row)) for row in sample)
    usual = max(values, key=lambda count: (values[count], count))
    return min(len(row) for row in sample if len(shape_of(row)) == usual)


def _aligned_columns(texts: list[str], heading_widths: set[int]) -> list[Span]:
    """Where the columns lie, if gutters run between them all the way down."""
    lines = [text.expandtabs().rstrip() for text in texts]
    if sum("  " in line for line in lines) <= len(lines) / 2:
        return []
    by_phrase, by_name, by_word = (
        _spans(lines, piece, heading_widths) for piece in (_PHRASE, _NAME_OR_WORD, _WORD)
    )
    headed = [spans for spans in (by_phrase, by_name, by_word) if len(spans) in heading_widths]
    return headed[0] if headed else max(by_phrase, by_name, key=len)


def _spans(lines: list[str], piece: re.Pattern[str], heading_widths: set[int]) -> list[Span]:
    rows = [[found.span() for found in piece.finditer(line)] for line in lines]
    spans: list[Span] = []
    for start, end in sorted(chain.from_iterable(rows)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    # Careless alignment leaves gutters too, and more columns than any row has cells.
    is_full = len(spans) in heading_widths or any(len(row) >= len(spans) for row in rows)
    return spans if is_full and all(_by_position(line, spans) for line in lines) else []


def _by_position(text: str, spans: list[Span]) -> Row | None:
    if not spans:
        return None
    columns: list[Row] = [[] for _ in spans]
    ends = [end for _, end in spans]
    for word in _WORD.finditer(text.expandtabs()):
        column = bisect_right(ends, word.start())
        touched = [span for span in spans[column : column + 2] if span[0] < word.end()]
        if len(touched) != 1:
            return None
        columns[column].append(word[0].strip('"'))
    if any(len(words) > 1 and not _is_one_cell(words) for words in columns):
        return None
    return [" ".join(words) for words in columns]


def _is_one_cell(words: Row) -> bool:
    """A name, or a date with its time, but not two numbers."""
    if len(words) > _MOST_PHRASE_WORDS:
        return False
    is_name = kind_of(words[0]) is Kind.WORD and sum(map(is_value, words)) < 2
    return (
        is_name
        or kind_of(" ".join(words)) in (Kind.DATE, Kind.TIME)
        or (not is_value(words[-1]) and is_value(" ".join(words)))
    )


def _by_count(row: Row, text: str, width: int) -> Row | None:
    if len(row) < width:
        cells = _exact_cells(text)
        return cells if len(cells) == width else None
    extra = len(row) - width
    if extra > _MOST_PHRASE_WORDS:
        return None
    if not extra or not any(map(is_value, row[width:])):
        return row[:width]
    for start in range(width):
        words = row[start : start + extra + 1]
        if _words(words) == len(words) or kind_of(" ".join(words)) is Kind.DATE:
            return [*row[:start], " ".join(words), *row[start + extra + 1 :]]
    return None


def _headings(row: Row, text: str) -> list[Row]:
    """The ways in which a line could be a row of headings."""
    # A comment's mark, or NIST's "Data:", stands before the headings.
    is_led = (is_comment(row) or row[0].endswith(":")) and not any(map(is_value, row))
    ways = []
    for words in (row, _PHRASE.findall(text)):
        joined: Row = []
        for word in words:
            if joined and word[:1] in "([" and joined[-1][:1] not in "([":
                joined[-1] += f" {word}"
            else:
                joined.append(word)
        ways += [joined, joined[1:]] if is_led else [joined]
    return ways
