"""One set of spellings for every date, and no impossible release."""

from datetime import date

import pytest
from toy import load_go

from phylovault.common.dates import parse_day
from phylovault.common.errors import InputError

SPELLINGS = {
    date(2024, 7, 5): [
        "2024-07-05",
        "20240705",
        "2024/7/5",
        "5 Jul 2024",
        "July 5, 2024",
        "05-JUL-2024",
    ],
    date(2024, 2, 29): ["Feb2024", "All.Feb2024", "february 2024", "2024-02"],
    date(2024, 1, 1): ["2024", 2024],
}


def test_days_months_and_years():
    for day, spellings in SPELLINGS.items():
        assert [parse_day(each) for each in spellings] == [day] * len(spellings)


@pytest.mark.parametrize("text", ["01/02/2024", "24-07-05", "2024-02-30", "2024-13", "202407", ""])
def test_an_unclear_date_is_refused(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_day(text)


def test_loads_and_questions_take_the_same_spellings(warehouse, cli):
    assert load_go(warehouse, date="Nov1997").date == date(1997, 11, 30)
    assert cli("sql", "select 1", "--as-of", "Jul2024").status == 0
    for day in ("0219-01-01", "2091-01-01"):
        with pytest.raises(InputError, match=f"cannot be dated {day}"):
            load_go(warehouse, date=day)
