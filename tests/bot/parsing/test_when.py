"""Days and times, wherever they are typed. It is Wednesday 15 July 2026, at 15:00."""

import pytest

from bot.base.refusal import Refusal
from bot.parsing.periods import read_period
from bot.parsing.tokens import tokenize
from bot.parsing.when import is_about_time, read_start, split_off_when
from bot.play.parsing import read_call_request
from rating.calendar import zone_named
from tests.bot.matches.test_parsing import CONTEXT, read
from tests.harness import at


@pytest.mark.parametrize(
    ("before", "when", "after"),
    [
        ("I'm on holiday", "for 2 weeks", ""),
        ("gone", "until friday", "sorry"),
        ("close office", "from 1 july to 31 july", ""),
        ("off", "from 14/2 to 21/2", ""),
        ("top 10", "last month", ""),
        ("who won", "q3", ""),
        ("game", "at 2pm", "anyone"),
        ("game", "in half an hour", ""),
        ("beat ben 10-7", "last night", ""),
        ("jeg har ferie", "i næste uge", ""),
        ("who won", "in may", ""),
        ("may I undo my last match", "", ""),
        ("change 12 to 10-8", "", ""),
        ("lost to jan", "", ""),
    ],
)
def test_the_words_that_say_when_are_split_off(before, when, after):
    tokens = tokenize(f"{before} {when} {after}")
    assert split_off_when(tokens) == (tokenize(when), tokenize(f"{before} {after}"))


def test_the_vocabulary_of_time():
    assert all(map(is_about_time, ["Friday", "weeks", "ago", "noon", "næste", "okt", "q3"]))
    assert not any(map(is_about_time, ["ben", "a", "t", "board"]))


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("last night", "07-14 20:00"),
        ("i aftes kl 9", "07-14 21:00"),
        ("this morning", "07-15 09:00"),
        ("i morges", "07-15 09:00"),
        ("yesterday morning at 6", "07-14 06:00"),
        ("2 days ago", "07-13 12:00"),
        ("for 2 dage siden", "07-13 12:00"),
        ("i forgårs", "07-13 12:00"),
        ("i onsdags", "07-08 12:00"),
        ("friday 2pm", "07-10 14:00"),
        ("at noon", "07-15 12:00"),
        ("3rd july", "07-03 12:00"),
        ("3jul", "07-03 12:00"),
    ],
)
def test_when_a_match_was_played(words, moment):
    assert read(f"A vs B 10-7 {words}").matches[0].played_at == at(f"2026-{moment}")


@pytest.mark.parametrize("words", ["last night at 1", "2 weeks ago", "next friday"])
def test_a_match_is_not_dated_on_a_guess(words):
    with pytest.raises(Refusal):
        read(f"A vs B 10-7 {words}")


@pytest.mark.parametrize(
    ("words", "clock"),
    [
        ("in half an hour", "15:30"),
        ("om en halv time", "15:30"),
        ("in an hour", "16:00"),
        ("in 10", "15:10"),
        ("in 10min", "15:10"),
        ("4pm", "16:00"),
        ("tonight at 8", "20:00"),
    ],
)
def test_when_a_call_starts(words, clock):
    assert read_call_request(words, CONTEXT).starts_at == at(f"2026-07-15 {clock}")


@pytest.mark.parametrize(
    ("words", "cause"),
    [("for 4 hours", "no length"), ("i 4 timer", "no length"), ("tonight", "Give a time")],
)
def test_a_call_is_not_timed_on_a_guess(words, cause):
    with pytest.raises(Refusal, match=cause):
        read_call_request(words, CONTEXT)


def test_a_period_is_counted_back():
    assert str(read_period("two weeks ago", CONTEXT).first_day) == "2026-06-29"


def test_a_change_starts_in_the_direction_that_is_meant():
    assert read_start("next week", CONTEXT, "a date", ahead=True) == at("2026-07-20 00:00")
    assert read_start("friday", CONTEXT, "a date", ahead=True) == at("2026-07-17 00:00")
    assert read_start("friday", CONTEXT, "a date") == at("2026-07-10 00:00")
    with pytest.raises(Refusal):
        read_start("2000", CONTEXT, "a date")


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("weekly friday 2pm", "Friday 14:00"),
        ("weekly fredag kl. 14", "Friday 14:00"),
        ("weekly on fridays at noon", "Friday 12:00"),
        ("king 10am", "10:00"),
    ],
)
def test_the_times_of_posts(office, words, shown):
    assert f"post to {shown}" in office.ask(f"settings {words}", "UADMIN").text


def test_a_city_names_its_zone():
    assert zone_named("Copenhagen").key == "Europe/Copenhagen"
    assert zone_named("new york").key == "America/New_York"
    assert zone_named("york") is None
