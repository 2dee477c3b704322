"""Tables written by csv and pandas in many dialects, and read back."""

import csv
import io
import random
import time
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from descent_lab.surfaces.data.table import Hints, read_table
from descent_lab.surfaces.errors import SurfaceError
from tests.surfaces.saved_tables import SAVED

NAMES = ["New York", "Rome", "a, b", "c; d", "Run 2", 'the "big" one', "Max", "Total Wreck", "é"]
TITLES = ["", "Lab report\n", "Survey, spring 2024\n\n", "# saved 2024-01-05 10:00\n" * 30]


def sample_frame(chance):
    count = chance.choice([4, 5, 9, 40, 300])
    columns = {
        "height": [round(chance.uniform(-50, 200), chance.choice([1, 2])) for _ in range(count)],
        "price (€)": [round(chance.uniform(0, 1e5), 2) for _ in range(count)],
        "name": [f"{chance.choice(NAMES)} {'abc'[i % 3]}" for i in range(count)],
        "year": list(range(1990, 1990 + count)),
    }
    order = ["height", "price (€)", *chance.sample(["name", "year"], chance.randint(0, 2))]
    chance.shuffle(order)
    return pd.DataFrame({name: columns[name] for name in order})


@pytest.mark.parametrize("seed", range(150))
def test_what_pandas_writes_is_read_back_and_every_row_is_accounted_for(seed):
    chance = random.Random(seed)
    frame = sample_frame(chance)
    frame.loc[chance.sample(range(len(frame)), chance.randint(0, 1)), "height"] = np.nan
    separator = chance.choice(",;\t| ")
    text = chance.choice(TITLES) + frame.to_csv(
        sep=separator,
        decimal=chance.choice(".,"),
        index=chance.random() < 0.3,
        na_rep=chance.choice(["", "NA", "#N/A", "-"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
    )
    content = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    points, whole = read_table(content).points("height", "price (€)"), frame.dropna()
    assert points.x.tolist() == whole["height"].tolist()
    assert points.y.tolist() == whole["price (€)"].tolist()
    assert len(points) + points.left_out == len(frame)


@pytest.mark.parametrize("seed", range(60))
def test_a_printed_frame_keeps_its_columns_where_cells_are_blank(seed):
    chance = random.Random(seed)
    frame = sample_frame(chance).rename(columns={"price (€)": "price"})
    if "name" in frame:
        frame["name"] = chance.choices(["New York", "Rome", "San Luis Obispo"], k=len(frame))
    for column in ("height", "price"):
        frame.loc[chance.randrange(len(frame)), column] = np.nan
    text = frame.to_string(na_rep="", index=chance.random() < 0.5, col_space=12)
    points, whole = read_table(text.encode()).points("height", "price"), frame.dropna()
    assert points.x.tolist() == whole["height"].tolist()
    assert points.y.tolist() == whole["price"].tolist()


@pytest.mark.parametrize("seed", range(60))
def test_the_summaries_that_a_spreadsheet_adds_are_never_fitted(seed):
    chance = random.Random(seed)
    values = np.random.default_rng(seed).uniform(1, 200, (chance.choice([3, 8, 50]), 2)).round(1)
    rows = [[f"P{i}", *row] for i, row in enumerate(values.tolist())]
    statistics = {
        chance.choice(["Total", "SUM", "Class total", "Summe:", "Grand Total", ""]): np.sum,
        chance.choice(["Average", "mean", "Class average", "Moyenne"]): np.mean,
        chance.choice(["Std dev", "Standard deviation", "STDEV"]): np.std,
        "Median": np.median,
    }
    closing = [
        [label, *statistics[label](values, axis=0).round(2).tolist()]
        for label in list(statistics)[chance.randrange(4) :][: chance.randint(1, 4)]
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=chance.choice(",;\t")).writerows(
        [["name", "a", "b"], *rows, *[["", "", ""]] * chance.randint(0, 1), *closing]
    )
    points = read_table(text.getvalue().encode()).points("a", "b")
    assert (points.x.tolist(), points.reasons) == (
        values[:, 0].tolist(),
        {"a summary": len(closing)},
    )


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%d.%m.%Y", "%d/%m/%y", "%d-%b-%y"),
        *("%m/%d/%Y %I:%M:%S %p", "%B %d, %Y", "%a %d %b %Y", "%Y%m%d"),
    ],
)
def test_dates_are_the_years_that_the_calendar_gives(spelling):
    chance = random.Random(spelling)
    moments = [datetime(1970, 1, 1) + timedelta(days=chance.uniform(0, 25_000)) for _ in range(60)]
    cells = [moment.strftime(spelling) for moment in moments]

    def years(moment):
        start, end = datetime(moment.year, 1, 1), datetime(moment.year + 1, 1, 1)
        return moment.year + (moment - start) / (end - start)

    text = "date;level\n" + "".join(f"{cell};{i}\n" for i, cell in enumerate(cells))
    expected = [years(datetime.strptime(cell, spelling)) for cell in cells]
    assert read_table(text.encode()).points("date", "level").x == pytest.approx(expected, abs=1e-10)


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    texts = [case.content.decode() for case in SAVED.values() if len(case.content) < 500]
    damage = [*'",;\t \n#|-²٣%', "\n\n", "Total", "1e999", "0000-01-01", "99:99", "9" * 400]
    chance, read = random.Random(0), 0
    for _ in range(800):
        text = chance.choice(texts)
        for _ in range(3):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(damage) + text[at + chance.randrange(3) :]
        try:
            table = read_table(text.encode(), Hints(heading_row=chance.choice([None, None, 0, 2])))
            points = table.points(*[*table.likely_columns()[0], "none", "none"][:2])
        except SurfaceError:
            continue
        read += 1
        assert np.isfinite([points.x, points.y]).all()
    assert read > 200


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize("filler", [" ", "\t", "1", ",1", ":1", "-", '"', "a ", "\n", "#", "1 "])
def test_time_grows_only_in_step_with_a_long_run_of_one_thing(separator, filler):
    rows = ["a,b", "1,2", "3,4", "5,7"]
    content = ("\n".join(rows).replace(",", separator) + f"\n1{filler * 60_000}2\n").encode()
    before = time.process_time()
    try:
        assert read_table(content).points("a", "b").x[:3].tolist() == [1, 3, 5]
    except SurfaceError as error:
        assert "line 5" in str(error) or "500 columns" in str(error)
    assert time.process_time() - before < 2
