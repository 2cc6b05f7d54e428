import pytest

from bot.base.refusal import Refusal
from bot.parsing.arguments import read_match_numbers, take_match_number


@pytest.mark.parametrize(
    "text",
    [
        "7..9",
        "9..7",
        "7...9",
        "7…9",
        "7 .. 9",
        "#7..#9",
        "#7-#9",
        "#7—9",
        "#7 to #9",
        "from 7 to 9",
        "fra 7 til 9",
        "match 7..9?",
        "`7..9`",
        "7..9 8",
    ],
)
def test_spellings_of_a_range(text):
    assert read_match_numbers(text, "undo") == [7, 8, 9]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1, 3..5 and 9", [1, 3, 4, 5, 9]),
        ("1..2 5..6", [1, 2, 5, 6]),
        ("412-414", [412, 413, 414]),
        ("1..20", list(range(1, 21))),
        ("0", [0]),
        ("my last", []),
    ],
)
def test_numbers_and_ranges(text, numbers):
    assert read_match_numbers(text, "undo") == numbers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1..30", "20 matches at a time, not 30"),
        ("30..1", "not 30"),
        ("1..20 25", "not 21"),
        ("1..999999999", "not 999999999"),
        ("10-7", "may be a score"),
        ("7 to 10", "write 7..10"),
        ("5..", "each end"),
        ("1..last", "each end"),
        ("1..3..5", "each end"),
    ],
)
def test_a_range_that_is_too_long_or_unclear_is_refused(text, cause):
    with pytest.raises(Refusal) as refused:
        read_match_numbers(text, "undo")
    assert cause in refused.value.cause


@pytest.mark.parametrize(
    ("text", "taken"),
    [("0 10-8", (0, "10-8")), ("10-8", (None, "10-8")), ("12... 10-8", (12, "10-8"))],
)
def test_one_number(text, taken):
    assert take_match_number(text) == taken


@pytest.mark.parametrize("text", ["1..3 10-8", "#1-3"])
def test_a_range_is_refused_where_one_number_is_wanted(text):
    with pytest.raises(Refusal, match="not a range"):
        take_match_number(text)


def test_undo_takes_the_whole_range_or_nothing(office):
    office.seed(*[("UAAA", "UMMM", 10, 5, f"2026-07-14 12:{minute:02}") for minute in range(30)])
    assert "20 matches at a time, not 30" in office.ask("undo 1..30").text
    assert "undid matches #1, #2, #3, #30" in office.ask("undo 3..1 30").text
