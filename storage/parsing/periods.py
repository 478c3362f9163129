"""Years and parts of a year, as people write them."""

import calendar
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from carbon_core.prepare.figures.tidy import FIRST_YEAR, LAST_YEAR
from storage.parsing.cells import year_of
from storage.parsing.sheet import text_of

_LONGEST = 40
_LONGEST_PART = 20
_ENGLISH = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTHS = {name[:length]: number for number, name in enumerate(_ENGLISH, 1) for length in (3, 9)} | {
    "sept": 9
}
_NUMERALS = {"十一": 11, "十二": 12} | {
    numeral: number for number, numeral in enumerate("一二三四五六七八九十", 1)
}
_NUMERAL = re.compile("|".join(_NUMERALS))
_MONTH_NAME = re.compile(rf"\b({'|'.join(_MONTHS)})\b\.?")
_YEAR = re.compile(r"(?<!\d)(1[7-9]|2[01])\d\d(?!\d)")
# A status says how sure a figure is (provisional, estimated, revised), not what it is.
_STATUS = re.compile(
    r"\s*(\*+|†|[(\[]?(?<![a-z])(p|e|r|prov\.?|provisional|prelim\.?|preliminary|revised)[)\]]?|[(\[]\d[)\]])$"
)
_YEAR_PREFIX = re.compile(r"^(year|yr|cy|[a-eg-z])[ _.]?(?=\d{4}$)")
_TO = r"\s*(?:[-–—~/&+至到]|to|and)\s*"
_LONGER_PARTS = [
    (3, re.compile(rf"q(?:tr|uarter)?\s*(\d)(?:{_TO}q?(\d))?")),
    (3, re.compile(rf"第?(\d)(?:{_TO}(\d))?\s*(?:季度?|q|(?:st|nd|rd|th) quarter)")),
    (6, re.compile(r"[hs](\d)()")),
]
_MONTH_RANGE = re.compile(rf"m?(\d\d?)(?:\.0)?(?:月份?)?(?:{_TO}m?(\d\d?)(?:月份?)?)?")
_NAMED_PARTS = {"上半年": (6, 6), "下半年": (12, 6), "前3季度": (9, 9)} | dict.fromkeys(
    ["annual", "yearly", "full year", "全年", "m13"], (0, 0)
)
_TIME = r"(?:[ t]\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.年](\d\d?)[-/.月]|(\d\d)(?=\d\d$))(\d\d?)日?{_TIME}")
_NAMED_MONTH = re.compile(r"(?:(\d\d?)[- ]([a-z]+)|([a-z]+)\.? (\d\d?),?)[- ](\d{4})")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_TIME}")


@dataclass(frozen=True)
class Period:
    """Each field is 0 where the text does not give it. A date has a `day`, and needs its column to say more."""

    year: int = 0
    month: int = 0
    months: int = 0
    day: int = 0
    may_be_swapped: bool = False
    """Whether day and month could stand the other way round, as in 01/02/2026."""


@lru_cache(maxsize=4096)
def period_of(text: str) -> Period | None:
    """A year, a date, or a part of a year with or without its year. A bare `3` is none: see `part_of`."""
    if len(text) > _LONGEST:
        return None
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    if year := year_of(text) or year_of(_YEAR_PREFIX.sub("", _STATUS.sub("", text))):
        return Period(year)
    period = _date(text) or _part_with_year(_STATUS.sub("", text))
    if period:
        return period if FIRST_YEAR <= period.year <= LAST_YEAR else None
    return part_of(text) if re.search(r"[^\W\d]", text) else None


def month_of(cell: object) -> Period | None:
    """A single month of a year, or its first day, as a spreadsheet saves a month."""
    period = period_of(text_of(cell))
    if period and period.may_be_swapped and period.month == 1:
        period = replace(period, month=period.day, day=1)
    return period if period and period.year and period.months == 1 and period.day <= 1 else None


def part_of(text: str) -> Period | None:
    """A part of a year, in which a bare number is a month."""
    text = _NUMERAL.sub(lambda numeral: str(_NUMERALS[numeral[0]]), text.casefold().strip())
    if text in _NAMED_PARTS:
        return Period(0, *_NAMED_PARTS[text])
    text = _MONTH_NAME.sub(lambda name: str(_MONTHS[name[1]]), text)
    for length, form in [(1, _MONTH_RANGE), *_LONGER_PARTS]:
        if found := form.fullmatch(text):
            first, last = int(found[1]), int(found[2] or found[1])
            is_possible = 1 <= first <= last <= 12 // length
            return Period(0, last * length, (last - first + 1) * length) if is_possible else None
    return None


def split_period(text: str) -> tuple[Period | None, str]:
    """The one period that a label such as `co2_2019` or `2026年1-2月发电量` names, and the rest of it."""
    if period := period_of(text):
        return period, ""
    years = list(_YEAR.finditer(text))
    if len(years) != 1 or re.search(r"(?i)constant|price|价|\d\s*=|\bfy|\d{4}\s*(us)?\$", text):
        return None, text
    start, end = years[0].span()
    spans = [(start, last) for last in range(min(end + _LONGEST_PART, len(text)), end, -1)]
    spans += [(first, end) for first in range(max(start - _LONGEST_PART, 0), start + 1)]
    for first, last in spans:
        cuts_a_word = any(
            re.fullmatch(r"[A-Za-z]{2}|\d\d", text[max(at - 1, 0) : at + 1]) for at in (first, last)
        )
        if not cuts_a_word and (period := period_of(text[first:last])):
            return period, f"{text[:first]} {text[last:]}".strip(" _-,")
    return None, text


def is_month_edge(date: Period) -> bool:
    return 1 <= date.month <= 12 and date.day in (1, calendar.monthrange(date.year, date.month)[1])


def _date(text: str) -> Period | None:
    if (named := _NAMED_MONTH.fullmatch(text)) and (name := named[2] or named[3]) in _MONTHS:
        text = f"{named[5]}-{_MONTHS[name]}-{named[1] or named[4]}"
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, may_be_swapped = int(found[1]), int(found[2] or found[3]), int(found[4]), False
    elif found := _YEAR_LAST.fullmatch(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        may_be_swapped = found[2] != "." and day != month and max(day, month) <= 12
        month, day = (day, month) if month > 12 else (month, day)
    else:
        return None
    return Period(year, month, 1, day, may_be_swapped) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _part_with_year(text: str) -> Period | None:
    if found := re.fullmatch(r"(\d{4})(0[1-9]|1[0-3])(?:mm)?", text):
        year, rest = found[1], f"m{found[2]}"
    elif found := re.fullmatch(r"([a-z]{3})-(\d\d)", text):  # What Excel makes of a month.
        year, rest = f"{'19' if found[2] >= '70' else '20'}{found[2]}", found[1]
    elif found := re.fullmatch(r"(\d{4})(?:年\s*|[-/_ ]+|\.(?=\d\d$)|(?=[a-z]))(.+)", text):
        year, rest = found[1], found[2]
    elif found := re.fullmatch(r"(.+?)(?:[-/_., ]+|(?<=[a-z]))(\d{4})", text):
        year, rest = found[2], found[1]
    else:
        return None
    part = part_of(rest)
    return replace(part, year=int(year)) if part else None
