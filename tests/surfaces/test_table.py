import pytest

from descent_lab.surfaces.data.points import MOST_ROWS
from descent_lab.surfaces.data.table import read_table
from descent_lab.surfaces.errors import SurfaceError

CLEAN = "größe,price\n1.5,1200.25\n2.25,-30\n3,4.5\n4.75,6\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
X, Y = [1.5, 2.25, 3, 4.75], [1200.25, -30, 4.5, 6]


def read(content, x="größe", y="price", **options):
    return read_table(content.encode() if isinstance(content, str) else content).points(
        x, y, **options
    )


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "spaced thousands": GERMAN.replace("1200", "1\u00a0200"),
    "quoted money": CLEAN.replace("1200.25", '"$1,200.25"').replace("-30", "($30)"),
    "quoted decimal commas": "\n".join(
        ",".join(f'"{cell}"' for cell in line.split(";")) for line in GERMAN.splitlines()
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "full-width digits": CLEAN.replace("2.25", "２．２５"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", "\n "),
    "padded": CLEAN.replace(",", " , "),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.replace("price", "PRICE "),
    "title": "Prices, as of 2024\n\n" + CLEAN,
    "title from Excel": "sep=;\r\nSurvey;\r\n;\r\n" + GERMAN.replace("\n", "\r\n"),
    "units": CLEAN.replace("price\n", "price\n(m),(EUR)\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,\n\n"),
    "empty columns": "\n".join(f",{line},," for line in CLEAN.splitlines()),
    "an index": "\n".join(f"{i or ''},{line}" for i, line in enumerate(CLEAN.splitlines())),
    **{encoding: GERMAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    points = read(content)
    assert (points.x.tolist(), points.y.tolist(), points.left_out) == (X, Y, 0)


def test_unusable_rows_are_counted():
    points = read(CLEAN + "5,\nn/a,3\n6,#DIV/0!\nTotal,1180.75\n")
    assert (points.x.tolist(), points.left_out) == (X, 4)


def test_a_totals_row_is_no_sample():
    assert len(read("who,a,b\nAl,1,2\nBo,2,3\nCy,3,5\nTotal,6,10\n", "a", "b")) == 3


def test_a_file_without_headings():
    assert read(GERMAN.partition("\n")[2], "column 1", "column 2").y.tolist() == Y


def test_two_words_are_two_classes():
    assert read("x,passed\n1,no\n2,Yes\n3,\n4,yes\n", "x", "passed", classes=True).y.tolist() == [
        0,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("größe;price\n1;1.200\n2;3.400\n", '"1.200" on line 2 could have decimals or thousands'),
        ("größe;price\n1;1.5\n2;2,5\n", "mixes decimal points and commas"),
        ("größe,price\n1,5,2,5\n2,5,3,5\n3,5,1,2\n", "line 2 has 4 cells under 2 headings"),
        ("größe,price\n1,cheap\n2,dear\n3,free\n", 'does not hold numbers: line 2 has "cheap"'),
        ("größe,prices\n1,2\n3,4\n", 'no column "price".*Did you mean "prices"'),
        ("größe,price,price\n1,2,3\n3,4,5\n", "2 columns are called"),
        (CLEAN + '5,"6\n7,8\n', "line 6 has a quote"),
        ("", "no columns"),
        (b"PK\x03\x04\x00\x00\x08\x00\xff\xfe\x00" * 9, "not a text file"),
        ("größe,price\n" + "1,2\n" * (MOST_ROWS + 500), "more than 200,000 rows"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(SurfaceError, match=message):
        read(content)


def test_the_decimal_mark_can_be_chosen():
    content = "größe;price\n1;1.200\n2;3.400\n"
    assert [read(content, decimal=mark).y[0] for mark in ".,"] == [1.2, 1200]
