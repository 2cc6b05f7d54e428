from tests.fake_slack import BOT, CHANNEL
from tests.harness import A, B, C

FILLED = {"side_a": ["UAAA", "UBBB"], "side_b": ["UCCC"], "goals_a": "10", "goals_b": "7"}


def test_the_form_opens_three_ways_and_records(bot, slack):
    forms = [
        slack.ask("/match"),
        slack.shortcut(),
        slack.press(slack.open_home(), "Report a match"),
    ]
    assert [form.kind for form in forms] == ["modal"] * 3
    assert slack.submit(forms[0], **FILLED, date="2026-07-01").answer is None
    card = slack.next()
    assert card.channel == CHANNEL
    assert "alpha & bravo won 10-7 against charlie" in card.text
    assert "played 1 Jul 12:00" in card.text

    slack.submit(forms[2], **FILLED | {"side_b": ["UMMM"]}, date="2026-07-15")
    after = [slack.next() for _ in range(3)]
    assert "Played 15 Jul 15:00" in slack.ask("/foos why").text
    assert "Form L" in next(shown for shown in after if shown.kind == "home").text


def test_errors_appear_beside_their_field(bot, slack):
    form = slack.ask("/match")
    for change, (field, cause) in [
        ({"side_a": []}, ("side_a", "Pick one or two")),
        ({"side_a": ["UAAA", "UBBB", "UDDD"]}, ("side_a", "one or two players")),
        ({"side_b": ["UAAA"]}, ("side_b", "alpha is on both sides")),
        ({"side_b": [BOT]}, ("side_b", "is a bot")),
        ({"goals_a": "1.5"}, ("goals_a", "whole number")),
        ({"goals_b": "100"}, ("goals_b", "0 to 99")),
        ({"date": "2026-07-16"}, ("date", "in the future")),
    ]:
        errors = slack.submit(form, **FILLED | change).answer["errors"]
        assert list(errors) == [field]
        assert cause in errors[field]
    assert bot.log() == []


def test_the_form_asks_the_same_questions(bot, slack):
    slack.submit(slack.ask("/match"), **FILLED | {"goals_b": "10"})
    assert "drew 10-10 with" in slack.press(slack.next(), "Yes, record it").text


def test_a_button_from_version_1_has_expired(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-7")
    card.buttons["Rematch"]["value"] = '{"run": "form rematch 1", "ladder": 1}'
    assert "That button has expired" in slack.press(card, "Rematch").text


def test_the_form_keeps_a_sides_guests(bot, slack):
    slack.ask(f"/match {A} guest:'Jo \"&amp;\" Co' vs guest:Zoë 10-7")
    slack.submit(slack.press(slack.ask("/foos why 1"), "Edit"), goals_a="4", goals_b="10")
    slack.next()
    assert bot.log()[0] == {"a": ["guest:Zoë"], "b": ["UAAA", 'guest:Jo "&" Co'], "score": [10, 4]}


def test_edit_opens_with_the_match_and_keeps_its_time(bot, slack):
    slack.ask(f"/match {A} vs {B} {C} 10-7 yesterday 09:15")
    slack.submit(slack.press(slack.ask("/foos why 1"), "Edit"), goals_b="2")
    assert ": alpha beat bravo & charlie 10-2" in slack.next().text
    assert "Played 14 Jul 09:15" in slack.ask("/foos why 1").text


def test_examples_stand_in_where_no_form_can_open(bot, slack):
    slack.write_directly("match")
    assert slack.press(slack.next(), "Open the form").kind == "modal"
    slack.fail("views.open", "expired_trigger_id")
    assert "/match @a vs @b 10-7" in slack.ask("/match").text


def test_home(bot, slack):
    bot.seed(
        ("UAAA", "UBBB", 10, 9, "2026-07-01 12:00"), ("UMMM", "UCCC", 10, 9, "2026-07-14 12:00")
    )
    home = slack.open_home()
    for expected in (
        "Rank 1 of 4 · rating 1016",
        "Form W",
        "Play by 21 Jul 12:00",
        "The race for July 2026",
        "🟢 10-9 vs charlie · +16.0 · #2",
    ):
        assert expected in home.text
    assert "Your idle penalty is 100" in slack.open_home("UAAA").text
    assert "Everyone starts at 1000. Play a match" in slack.open_home("UEEE").text
    formula = slack.press(home, "How ratings work")
    assert formula.kind == "modal"
    assert "K = 32" in formula.text


def test_home_switches_between_ladders(bot, slack):
    slack.ask("/foos ladder new London", "UADMIN", "CLONDON")
    slack.next()
    slack.ask("/match vs @alpha 10-1", channel="CLONDON")
    main = slack.open_home()
    assert "Welcome to the table" in main.text
    london = slack.press(main, "London")
    assert "Rank 1 of 2" in london.text
    assert "Rank 1 of 2" in slack.open_home(last_view=london.payload).text
    slack.submit(slack.press(london, "Report a match"), **FILLED)
    assert "CLONDON" in [slack.next().channel for _ in range(3)]


def test_the_form_starts_with_the_reporter_and_takes_a_guest(bot, slack):
    slack.submit(slack.ask("/match"), guest_b=" Mary  Ann & Co ", goals_a="10", goals_b="3")
    assert bot.log() == [{"a": ["UMMM"], "b": ["guest:Mary Ann & Co"], "score": [10, 3]}]
