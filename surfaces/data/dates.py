"""Dates as numbers of years, and times on a clock as numbers of their first field."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import Floats

ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
FIRST_TWO_DIGIT_YEAR = 1950
LONGEST_DATE = 60
SERIALS = range(18_264, 73_051)
"""The numbers that spreadsheets give to the days from 1950 to 2099."""
_DAY_ZERO = np.datetime64("1899-12-30")

_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz maerz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_CLOCK = r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,9})? ?(?:([ap])\.?m\.?)?"
_TIME = re.compile(_CLOCK)
_TIME_OF_DAY = re.compile(
    rf"(?:,? +|t|_){_CLOCK} ?(?:z|utc|uhr|[a-z]{{1,3}}t)? ?(?:([-+])(\d\d):?(\d\d)?)?"
    r"(?=(?: \d{4})?$)"
)
_FILLER = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son)[a-z]*\b|(?<=\d)(?:st|nd|rd|th|er)\b"
    r"|\b(?:of|de)\b|日$"
)
_FIELDS = re.compile(r"\d+|[^\W\d_]+")
_THREE_NUMBERS = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[-/m年](\d\d?)月?|(\d\d?)[-/](\d{4})")
_EAST_ASIAN = re.compile(r"(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)일?")
_QUARTER = re.compile(r"(\d{4})[-/ ]?q([1-4])|q([1-4])[-/ ]?(\d{4})")
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

Day = tuple[int, int, int]


class Moment(NamedTuple):
    days: dict[str, Day]
    """The year, month and day under each order in which the text is a date."""
    seconds: float


def _full_year(digits: str) -> int:
    if len(digits) == 2:
        return FIRST_TWO_DIGIT_YEAR + (int(digits) - FIRST_TWO_DIGIT_YEAR) % 100
    return int(digits) if len(digits) == 4 else 0


def _exists(year: int, month: int, day: int) -> bool:
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    has_day = 1 <= month <= 12 and 1 <= day <= _DAYS_IN_MONTH[month - 1]
    return year > 0 and has_day and (is_leap or (month, day) != (2, 29))


def _named_day(text: str) -> Day | None:
    """A date that has one reading in any country."""
    if found := _YEAR_AND_MONTH.fullmatch(text):
        return int(found[1] or found[4]), int(found[2] or found[3]), 1
    if found := _QUARTER.fullmatch(text):
        return int(found[1] or found[4]), 3 * int(found[2] or found[3]) - 2, 1
    if found := _EAST_ASIAN.fullmatch(text):
        return int(found[1]), int(found[2]), int(found[3])
    fields = _FIELDS.findall(text)
    numbers = [field for field in fields if field.isdecimal()]
    months = [MONTHS[field] for field in fields if field in MONTHS]
    if len(months) != 1 or len(fields) != len(numbers) + 1:
        return None
    match numbers:
        # Excel writes January 2020 as Jan-20, and the 20th of January as 20-Jan.
        case [year] if len(year) == 4 or text.endswith((f"-{year}", f"'{year}")):
            return _full_year(year), months[0], 1
        case [year, day] if len(year) == 4:
            return int(year), months[0], int(day)
        case [day, year]:
            return _full_year(year), months[0], int(day)
    return None


def _days(text: str) -> dict[str, Day]:
    if not (found := _THREE_NUMBERS.fullmatch(text)):
        bare = _FILLER.sub("", text).strip(" ,.")
        if not (found := _THREE_NUMBERS.fullmatch(bare)):
            day = _named_day(bare)
            return dict.fromkeys(ORDERS, day) if day and _exists(*day) else {}
    first, _, second, third = found.groups()
    year_first = _full_year(first), int(second), int(third)
    if len(first) == 4:
        return dict.fromkeys(ORDERS, year_first) if _exists(*year_first) else {}
    days = {
        "dmy": (_full_year(third), int(second), int(first)),
        "mdy": (_full_year(third), int(first), int(second)),
        "ymd": year_first,
    }
    return {order: day for order, day in days.items() if _exists(*day)}


def _clock(fields: Sequence[str | None]) -> float:
    """In units of the first field. A fraction belongs to the last."""
    first, second, third, fraction, half_of_day = fields
    whole = int(first or 0)
    if half_of_day:
        whole = whole % 12 + 12 * (half_of_day == "p")
    rest = float(f"0.{fraction[1:]}") if fraction else 0.0
    return whole + (int(second or 0) + ((int(third) + rest) / 60 if third else rest)) / 60


def read_moments(cells: Sequence[str]) -> list[Moment]:
    known: dict[str, dict[str, Day]] = {}

    def read(cell: str) -> Moment:
        text, hours = cell.strip().casefold() if len(cell) <= LONGEST_DATE else "", 0.0
        if ":" in text and (time := _TIME_OF_DAY.search(text)):
            *clock, sign, zone_hours, zone_minutes = time.groups()
            text, hours = text[: time.start()] + text[time.end() :], _clock(clock)
            if sign:
                hours -= float(f"{sign}1") * (int(zone_hours) + int(zone_minutes or 0) / 60)
        if text not in known:
            known[text] = _days(text)
        return Moment(known[text], 3600 * hours)

    return [read(cell) for cell in cells]


def is_date(cell: str) -> bool:
    return bool(read_moments([cell])[0].days)


def as_years(moments: Sequence[Moment], order: str) -> Floats:
    """NaN where there is no date in that order."""
    year, month, day = np.array([moment.days.get(order, (0, 1, 1)) for moment in moments]).T
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    shares = np.array([moment.seconds for moment in moments]) / 86400
    return np.where(year > 0, _years(months.astype("datetime64[D]") + (day - 1), shares), np.nan)


def serials_as_years(serials: Floats) -> Floats:
    is_date = (serials >= SERIALS.start) & (serials < SERIALS.stop)
    whole, shares = np.divmod(np.where(is_date, serials, 0), 1)
    return np.where(is_date, _years(_DAY_ZERO + whole.astype(int), shares), np.nan)


def _years(days: NDArray[np.datetime64], shares_of_a_day: Floats) -> Floats:
    """The year plus the share of it that has passed."""
    year = days.astype("datetime64[Y]")
    first, last = year.astype("datetime64[D]"), (year + 1).astype("datetime64[D]")
    passed = (days - first).astype(float) + shares_of_a_day
    return np.asarray(1970 + year.astype(float) + passed / (last - first).astype(float))


def read_time(cell: str) -> float:
    """1:30 is 1.5, whether of hours or of minutes. NaN if it is no time."""
    found = _TIME.fullmatch(cell.strip().casefold())
    return _clock(found.groups()) if found else np.nan


def read_month(cell: str) -> float:
    return MONTHS.get(cell.strip(" .").casefold(), np.nan)


def unwound(values: Floats, period: float) -> Floats:
    """Rising values that pass midnight or New Year go on rising. Others stay as they are."""
    known = np.flatnonzero(np.isfinite(values))
    steps = np.diff(values[known])
    wraps = steps < -period / 2
    if (values[known] > period).any() or ((steps < 0) & ~wraps).any():
        return values
    counted = values.copy()
    counted[known[1:]] += period * np.cumsum(wraps)
    return counted


def in_words(day: Day) -> str:
    return f"{day[2]} {_MONTH_NAMES[day[1] - 1].split()[0].capitalize()} {day[0]}"
