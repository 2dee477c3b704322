"""Files through `load`, as the command and Python read them."""

# A case reads best on one line.
# ruff: noqa: E501

import json
import re

import pytest

import descent_lab
from descent_lab.cli import main
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.sources import load
from tests.surfaces.saved_tables import CLASS, SAVED, X, Y, lines


@pytest.fixture
def fit(tmp_path):
    def surface_of(content, **keys):
        path = tmp_path / "data.csv"
        path.write_bytes(lines(content).encode() if isinstance(content, str) else content)
        return load({"surface": {"data": path, **keys}, "optimizers": ["gd"]}).surface

    return surface_of


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("case", SAVED.values(), ids=SAVED)
def test_a_table_is_read_as_it_was_meant(fit, case, newline):
    surface = fit(case.content.replace(b"\n", newline), **case.keys)
    assert surface.points.x.tolist() == pytest.approx(case.x, abs=1e-9)
    assert surface.points.y.tolist() == pytest.approx(case.y, abs=1e-9)
    assert surface.points.left_out == case.left_out == sum(surface.points.reasons.values())
    assert (surface.x, surface.y) == (case.names or (surface.x, surface.y))


TWO_READINGS = [
    ("0,1 / 1.5,10.1 / 2.5,20.2 / 3.5,31.3", "the headings or a row of data", "x", [[1.5, 2.5, 3.5], [0, 1.5, 2.5, 3.5]]),
    ("0,1 / 1,10 / 2,20 / 3,35", "the headings or a row of data", "x", [X, [0, *X]]),
    ("Ward,2019,2020 / A,1900,2010 / B,2050,1950", "the headings or", "x", [[1900, 2050], [2019, 1900, 2050]]),
    ("Dose,10,20 / A,1.5,1.1 / B,2.5,2.2 / C,3.5,4.4", "the headings or", "x", [[1.5, 2.5, 3.5], [10, 1.5, 2.5, 3.5]]),
    ("h,s / 1,10 / 2,20 / 3,31 / 6,61", "data or a summary", "y", [[*Y, 61], Y]),
    ("h,s / 1,10 / 3,30 /  / 2,20", "data or a summary", "y", [[10, 30, 20], [10, 30]]),
    (f"{CLASS} / Yhteensä,7,61", "data or a summary", "y", [[*Y, 61], Y]),
    (f"{CLASS} / Class total,9,99", "data or a summary", "y", [[*Y, 99], Y]),
    (f"{CLASS} / Total,2,15", "data or a summary", "y", [[*Y, 15], Y]),
    (f"{CLASS} / Max,4,31", "data or a summary", "y", [[*Y, 31], Y]),
    (f"{CLASS} / Average Joe,2.3,20.3", "data or a summary", "y", [[*Y, 20.3], Y]),
    (f"{CLASS} / Total,7,61 / Target,5,50", "data or a summary", "y", [[*Y, 50], Y]),
    ("n,h,s / World,6,61 / A,1,10 / B,2,20 / C,3,31", "data or a summary", "y", [[61, *Y], Y]),
    ("h,s / 1,10 / 2,20 /  / u,v / 5,6 / 7,8", "another table", "x", [[1, 2], [5, 7], [1, 2, 5, 7]]),
    ("h,s / 1,950 / 2,2,100 / 3,800 / 4,700", "3 cells under 2 headings", "y", [[950, 800, 700], [950, 2, 800, 700]]),
    ("a;b / 1;1,200 € / 2;2,100 €", "decimals or thousands", "y", [[1200, 2100], [1.2, 2.1]]),
    ("a;b / 1;950 / 2;2,100", "decimals or thousands", "y", [[950, 2100], [950, 2.1]]),
    ("d,v / 01/01/2020,1 / 07/02/2020,2", "day and the month could swap", "x", [[2020, 2020 + 37 / 366], [2020, 2020.5]]),
    ("d,v / 1/1/2020,1 / 13/1/2020,2 / 1/14/2020,3", "mixes two orders", "y", [[1, 2], [1, 3]]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause", "axis", "readings"), TWO_READINGS, ids=lambda v: str(v)[-30:]
)
def test_a_file_with_two_readings_names_the_keys_that_give_each(fit, text, cause, axis, readings):
    with pytest.raises(ScenarioError, match=cause) as asked:
        fit(text)
    answers = re.findall(r'("\w+": (?:\[.*?\]|\S+)) \(', asked.value.problem)
    found = [getattr(fit(text, **json.loads(f"{{{keys}}}")).points, axis) for keys in answers]
    assert [values.tolist() for values in found] == [pytest.approx(one) for one in readings]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("x,1,2,3 / y,10,20,31", {}, "seems to run across"),
        ("d,v / 5-Jan,1 / 6-Jan,2", {}, '"5-Jan". If that is a date, it needs its year'),
        ("t,v / 59:30,1 / 1:00:10,2", {}, "times of two and of three fields"),
        ('h,s,note / 1,10," / 2,20," / 3,31,ok', {}, "line 2 has a quote that is not closed"),
        ("h,s / 1, / 2,20 / 3,", {}, r"a value is missing \(2\)"),
        ("a,b,c / 1,2,3 / 4,5,6", {}, 'needs "x" and "y"'),
        (CLASS, {"heading_row": 9}, "line 9 cannot hold the headings"),
        (CLASS, {"heading_row": "one"}, "surface.heading_row: must be a whole number"),
        (CLASS, {"date_order": "first"}, "surface.date_order: .* dmy, mdy, ymd"),
        (CLASS, {"separator": ["x"]}, "surface.separator"),
        (CLASS, {"encoding": "rot13"}, "surface.encoding"),
        (CLASS, {"keep": ["9-7"]}, "surface.keep: must list line numbers"),
        (CLASS, {"leave_out": [0]}, "surface.leave_out: must list line numbers"),
        (CLASS, {"headings_row": 1}, 'Did you mean "heading_row"'),
    ],
    ids=lambda value: str(value)[:25],
)
def test_what_cannot_be_read_gets_its_cause(fit, text, keys, message):
    with pytest.raises(ScenarioError, match=message):
        fit(text, **keys)


def test_rows_are_left_out_and_kept_by_their_lines(fit):
    points = fit(f"{CLASS} / Di,5,50 / Total,12,111", leave_out=["2-4"], keep=[3, 6]).points
    assert (points.x.tolist(), points.reasons) == ([2, 5, 12], {"left out by choice": 2})


def test_rows_above_chosen_headings_are_counted(fit):
    points = fit("7,70 / 8,80 / h,s / 1,10 / 2,20", heading_row=3).points
    assert (points.x.tolist(), points.reasons) == ([1, 2], {"above the headings": 2})


@pytest.mark.parametrize(
    ("x", "y", "encoding"),
    [
        ("身高", "体重", "GBK"),
        ("身長", "体重", "shift_jis"),
        ("wysokość", "ciężar", "cp1250"),
        ("durée", "coût", "mac_roman"),
        ("рост", "вес", "windows-1251"),
    ],
)
def test_a_legacy_encoding_loads_and_its_key_mends_the_headings(fit, x, y, encoding):
    content = lines(f"{x},{y} / 1,10 / 2,20 / 3,31").encode(encoding)
    assert fit(content).points.y.tolist() == Y
    assert fit(content, x=y, y=x, encoding=encoding).points.y.tolist() == X
    with pytest.raises(ScenarioError, match='"encoding"'):
        fit(content, x=x, y=y)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["année", "Größe", "t (µs)", "°C", "£"])
def test_unicode_and_western_headings_need_no_key(fit, name, encoding):
    assert fit(lines(f"{name};b / 1;10 / 2;20").encode(encoding)).x == name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_file_may_be_in_any_unicode(tmp_path, encoding):
    text = '{"surface": "bowl",\n"optimizers": [{"name": "gd", "label": "Größe"}]}'
    (path := tmp_path / "race.json").write_text(text, encoding)
    assert load(path).optimizers[0].label == "Größe"
    path.write_text(text, "cp1252")
    with pytest.raises(ScenarioError, match=r"at line 2.*Save it as UTF-8"):
        load(path)


def test_dates_give_a_slope_in_years_and_the_command_counts_what_it_left_out(tmp_path, capsys):
    rows = "day,level / 2020-01-01,1 / 2020-06-01, / 2021-01-01,3 / 2022-01-01,5"
    (tmp_path / "levels.csv").write_text(lines(rows))
    scenario = {"surface": {"data": "levels.csv"}, "optimizers": ["newton"]}
    (path := tmp_path / "race.json").write_text(json.dumps(scenario))
    assert descent_lab.run(path).runs[0].x[-1] == pytest.approx(2)
    main(["run", str(path)])
    assert "1 left out" in capsys.readouterr().out
