import pytest

from tests.harness import A, B, C, D


def news(card):
    """The line between the ratings and the footer, if there is one."""
    lines = [line for line in card.text.splitlines()[1:] if line[0] not in "+-"]
    return "" if lines[0].startswith("#") else lines[0]


def test_the_card(office):
    names = {"UAAA": "Priya Raman", "UCCC": "Tom Becker", "UDDD": "Wei Zhang", "UEEE": "tom li"}
    for id_, name in names.items():
        office.add_user(id_, name)
    office.seed(("UEEE", "UMMM", 10, 0, "2026-07-14 12:00"))
    card = office.ask(f"/match {C} {D} vs {A} {B} 7-10", "UAAA")
    assert card.text.splitlines() == [
        "Priya Raman & bravo won 10-7 against Tom Becker & Wei Zhang",
        "+20.8  Priya Raman 1021 · bravo 1021",
        "-20.8  Tom Becker 979 · Wei Zhang 979",
        "#2 · by Priya Raman",
        *card.buttons,
    ]
    assert card.pings == set()
    assert card.only_for is None
    why = office.press(card, "Why?", "UEEE")
    assert "32 × (0 − 0.500) × 1.3 = -20.8 each" in why.text


@pytest.mark.parametrize(
    ("report", "headline"),
    [
        (f"{A} vs {B} 10-9", "alpha won 10-9 against bravo"),
        (f"{A} vs {B} 4-10", "bravo won 10-4 against alpha"),
        (f"{A} vs {B} 10-3", "alpha won 10-3 against bravo"),
        (f"{A} vs {B} 10-0", "alpha won 10-0 against bravo 🥚"),
        (f"{A} {B} vs {C} 8-10", "charlie won 10-8 against alpha & bravo"),
        (f"{A} vs {B} 5-5 draw", "alpha drew 5-5 with bravo"),
        (f"{B} vs {A} 10-8 6-10 4-10", "alpha won 2-1 against bravo (8-10, 10-6, 10-4)"),
        (f"{A} vs {B} 10-8\n{B} vs {A} 10-6", "alpha drew 1-1 with bravo (10-8, 6-10)"),
    ],
)
def test_the_headline_tells_the_story(office, report, headline):
    assert office.ask(f"/match {report}").text.splitlines()[0] == headline


def test_one_line_of_news_at_most(office):
    def play(report):
        office.clock.advance(minutes=11)
        return news(office.ask(f"/match {report}"))

    assert play(f"{A} vs {B} 10-9") == "🥇 alpha is the new number one"
    office.ask("undo")
    office.seed(
        *[("UEEE", "guest", 10, 0, "2026-06-30 12:00")] * 12,
        ("UCCC", "UDDD", 10, 9, "2026-06-30 12:00"),
    )
    office.ask("rules set idle-penalty=1", "UADMIN")
    assert play(f"{A} vs {B} 10-0") == "🏁 alpha is now leading July"
    assert (
        play(f"{C} vs {D} 10-9") == "👋 charlie and delta are back, and clear of the idle penalty"
    )
    assert [play(f"{A} vs guest:x{n} 10-9") for n in range(4)][2:] == [
        "",
        "🔥 5 wins in a row for alpha",
    ]
    office.seed(*[("UAAA", "other", 10, 0, "2026-07-15 12:00")] * 5)
    assert play(f"guest:new vs {A} 10-9").startswith("😮 An upset: their chance was ")
    assert (
        play(f"{B} vs <@UEEE>" + " 10-0" * 9 + " 2026-06-30")
        == "👑 The king of June 2026 is now bravo"
    )


def test_a_correction_sums_up_the_bystanders(office):
    office.seed(
        ("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"), ("UAAA", "UCCC", 10, 9, "2026-07-14 13:00")
    )
    assert office.ask("undo 1").text.splitlines() == [
        "↩️ mike undid match #1: alpha beat bravo 10-9",
        "Restore",
        "bravo leaves the board · alpha -15.3 → 1016 · 1 other moved by up to 0.7",
    ]


def test_a_private_acknowledgement_says_what_happened(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-7")
    assert ">" not in slack.press(card, "Undo", "UEEE").text
    slack.ask("/foos undo", channel="CRANDOM")
    receipt = slack.next().text
    assert "undid match #1" in receipt
    assert "Recorded" not in receipt
