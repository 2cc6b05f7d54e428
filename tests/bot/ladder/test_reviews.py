"""The board's marks, the scheduled posts' wording, and the longer look-ups."""

from datetime import date

import pytest

from bot.ladder import charts
from tests.harness import OFFICE_ZONE, A, B, C, D, at


def test_the_board_shows_the_week_the_king_and_who_is_away(office):
    office.seed(
        ("UCCC", "UDDD", 10, 9, "2026-03-10 12:00"),
        ("UAAA", "UBBB", 10, 9, "2026-06-30 12:00"),
        ("UBBB", "UAAA", 10, 0, "2026-07-14 12:00"),
    )
    office.ask("away until friday", "UBBB")
    # bravo had 984 against 1016: 32 × 0.546 × 1.25 × 1.5 = 32.8
    assert office.ask("board").text.splitlines()[1:5] == [
        "1. 1017 🥇 bravo 🌴🌱 · 1W 1L ▲1",
        "2. 983 🥈 alpha 👑🌱 · 1W 1L ▼1",
        "3. – charlie · inactive since March",
        "4. – delta · inactive since March",
    ]
    assert "inactive since March" in office.ask(f"stats {C}").text
    office.clock.set("2026-07-18 00:01")
    assert "🌴" not in office.ask("board").text
    office.ask("undo 3")
    assert "▲" not in office.ask("board").text


def weekly_pings(office, monday):
    office.seed(("UDDD", "UEEE", 10, 9, f"{monday} 08:00"))
    return office.tick(f"{monday} 09:00")[-1].pings


def test_one_absence_is_mentioned_twice_at_most(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"))
    assert [weekly_pings(office, day) for day in ("2026-07-20", "2026-07-27")] == [
        {"UAAA", "UBBB"}
    ] * 2
    office.ask("edit 1 2026-07-13")
    office.seed(("UAAA", "Zoë", 10, 9, "2026-07-28 12:00"))
    assert weekly_pings(office, "2026-08-03") == {"UAAA"}
    assert "-100 for bravo" in office.new[-1].text


def test_nobody_who_is_away_is_mentioned(office):
    office.seed(("UAAA UBBB", "UCCC UMMM", 10, 9, "2026-07-14 12:00"))
    assert "Only admins" in office.ask("away all").text
    assert "Only admins" in office.ask(f"away {A}").text
    assert "expect a date" in office.ask("away until whenever").text
    assert office.ask("ferie alle til 22. juli", "UADMIN").only_for is None
    office.ask(f"away {A}", "UADMIN")
    office.ask("away all until 2026-07-21", "UADMIN")  # which cuts nobody's holiday short
    office.ask("back")
    assert weekly_pings(office, "2026-07-20") == {"UMMM"}
    assert weekly_pings(office, "2026-07-27") == {"UBBB", "UCCC", "UMMM"}
    assert "alpha 🌴" in office.new[-1].text


def test_a_coronation_names_the_crown_and_follows_corrections(office):
    office.seed(
        ("UAAA", "UBBB", 10, 9, "2026-05-10 12:00"),
        ("UEEE", "UMMM", 10, 9, "2026-06-10 12:00"),
        ("UCCC", "UDDD", 10, 9, "2026-07-10 12:00"),
        ("UAAA", "Zoë", 10, 0, "2026-07-11 12:00"),
    )
    king = next(post for post in office.tick("2026-08-01 09:00") if "👑" in post.text)
    # 32 × (1 − 0.523) × 1.25 × 1.5 = 28.6
    assert king.text.splitlines()[1:5] == [
        "alpha is king with +28.6 in 1 match.",
        "That is alpha's second crown, taken from echo.",
        "🥈 charlie +16.0",
        "Ratings carry on, and a new race has begun.",
    ]
    office.ask("edit 4 10-1")
    assert "alpha is king with +22.9" in king.text
    office.ask("undo 4")
    assert "charlie is king with +16.0" in king.text


def test_history_reaches_any_match(office):
    office.seed(
        *(("UAAA", "UBBB", 10, 9, "2026-06-10 12:00") for _ in range(12)),
        ("UCCC UAAA", "UDDD", 3, 10, "2026-07-01 12:00"),
    )

    def numbers(page):
        return [int(row.rpartition("#")[2]) for row in page.text.splitlines() if " · #" in row]

    june = office.ask("history @alpha @bravo i juni")
    assert numbers(june) == list(range(12, 2, -1))
    last = office.press(june, "Older")
    assert numbers(last) == [2, 1]
    assert "Older" not in last.buttons
    assert numbers(office.ask("history 2026-07-01")) == [13]
    assert numbers(office.ask(f"history {C} 2026")) == [13]
    assert "🔴 3-10 with charlie vs delta" in office.ask(f"history {A} 1 july").text
    assert "no matches of bravo in July 2026" in office.ask(f"history {B} 2026-07").text


@pytest.fixture
def season(office):
    office.seed(
        ("UAAA UBBB", "UCCC UDDD", 10, 0, "2026-01-10 12:00"),  # 16 × 1.25 = 20
        ("UCCC UDDD", "UBBB UAAA", 10, 9, "2026-02-10 12:00"),  # 32 × 0.557 = 17.8
        ("UCCC", "UEEE", 10, 9, "2026-02-11 12:00"),  # 32 × 0.503 = 16.1
        ("UEEE", "UMMM", 10, 9, "2025-12-31 23:00"),  # so echo has 1016 above: 32 × 0.526 = 16.8
    )
    return office


def test_pairs_and_their_meetings(season):
    assert season.ask("pairs").text.splitlines()[1:3] == [
        "🥇 +2.2 alpha & bravo · 1W 1L",
        "2. -2.2 charlie & delta · 1W 1L",
    ]
    assert (
        "alpha & bravo 1-1 delta & charlie · goals 19-10"
        in season.ask(f"h2h {A} {B} vs {D} {C}").text
    )
    assert "have not met" in season.ask(f"h2h {A} {C} vs {B} {D}").text
    season.ask("undo 2")
    assert "🥇 +20.0 alpha & bravo · 1W 0L" in season.ask(f"pairs {B}").text


def test_the_year_in_review(season):
    assert season.ask("year").text.splitlines()[1:] == [
        "🏅 charlie leads the year with +14.7",
        "⚽ 3 matches between 5 players",
        "🏃 Most games: charlie, 3",
        "🤝 Best pair: alpha & bravo, +2.2 from 1W 1L",
        "🥚 1 egg, most given by alpha and bravo: 1",
        "🔥 Longest streak: charlie, 2 wins",
        "👑 Kings",
        "January: alpha and bravo",
        "February: charlie",
    ]
    assert "1 match between 2 players" in season.ask("year 2025").text
    assert "has not begun" in season.ask("year 2027").text


def test_help_is_short_and_manners_get_no_error(office):
    short = office.ask("help")
    assert len(short.text.splitlines()) - len(short.buttons) == 5
    assert "/foos rules set" in office.press(short, "Admin").text
    for thanks in ("thanks!", "tak", "Tusind tak"):
        assert "welcome" in office.ask(thanks).text
    for question in ("how do I join?", "hvordan kommer jeg med?"):
        assert "nothing to sign up for" in office.ask(question).text


def test_a_chart_has_a_point_a_day_and_ticks_on_mondays_or_months():
    curve = [
        (at("2026-07-01 12:00"), 1000),
        (at("2026-07-01 12:00"), 1016),
        (at("2026-07-01 23:59"), 990),
    ]
    assert charts.daily(curve, OFFICE_ZONE) == {date(2026, 6, 30): 1000, date(2026, 7, 1): 990}

    def labels(first, last):
        return list(charts.ticks(date.fromisoformat(first), date.fromisoformat(last)).values())

    assert labels("2026-06-30", "2026-07-21") == ["6 Jul", "13 Jul", "20 Jul"]
    assert labels("2025-10-20", "2026-02-02") == ["Nov", "Dec", "2026", "Feb"]
    assert labels("2016-03-01", "2026-02-02") == ["2018", "2020", "2022", "2024", "2026"]


def test_a_slow_chart_is_announced_at_once(idle_bot, slack):
    idle_bot.set_timing(silence=0)
    idle_bot.seed(("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"))
    idle_bot.start()
    slack.type("/foos chart july")
    shown = slack.take(3)
    assert any("One moment" in message.text for message in shown)
    assert any(message.kind == "file" and "in July 2026" in message.text for message in shown)


def test_a_shared_crown_and_the_years_review_stay_true(office):
    office.seed(
        ("UAAA", "UBBB", 10, 9, "2026-11-14 12:00"),
        ("UAAA UEEE", "UCCC UDDD", 10, 9, "2026-12-14 12:00"),  # 32 × (1 − 0.512) = 15.6
        ("UMMM", "UBBB", 10, 9, "2026-12-14 13:00"),  # 32 × (1 − 0.523) = 15.3
    )
    _welcome, king, _chart, year, *_ = office.tick("2027-01-01 09:00")
    assert king.text.splitlines()[2].endswith("crown, defended by alpha.")
    assert king.text.splitlines()[3:] == [
        "🥉 mike +15.3",
        "Ratings carry on, and a new race has begun.",
    ]
    office.ask("undo 2")
    assert "December: mike" in year.text


def test_a_past_months_chart_shows_its_own_leaders(office):
    office.seed(
        ("UAAA", "UBBB", 10, 0, "2026-03-10 12:00"),
        *(
            (f"w{n}", f"l{n}", 10, 9, f"2026-0{month}-14 12:00")
            for n in range(4)
            for month in (3, 7)
        ),
    )
    assert office.ask("chart march").text.startswith("Ratings in March 2026: alpha, ")


def test_the_weekly_post_leads_with_five_and_mentions_the_five_highest_rated(office):
    for n in range(12):
        office.add_user(f"UP{n}", f"Annelise Vestergaard {n}")
    # The wider the margin, the more the winner has to lose.
    office.seed(
        *(
            (f"UP{n}", f"UP{n + 6}", 10, goals, "2026-07-10 12:00")
            for n, goals in enumerate((9, 8, 7, 6, 5, 0))
        )
    )
    assert weekly_pings(office, "2026-07-20") == {"UP1", "UP2", "UP3", "UP4", "UP5"}
    post = office.new[-1].text
    assert [line[:2] for line in post.splitlines()[1:6]] == ["1.", "2.", "3.", "4.", "5."]
    assert "980 🥉 Annelise Vestergaard 5 🌱 · 1W 0L ▼2" in post
    idle = post.partition("Idle penalty")[2]
    assert all(f"Vestergaard {n}" in idle for n in (0, *range(6, 12)))
