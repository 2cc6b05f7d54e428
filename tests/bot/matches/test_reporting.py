import json

import pytest

from tests.fake_slack import BOT, CHANNEL
from tests.harness import DATA, A, B, C, D, M


@pytest.mark.parametrize("file", ["reports.jsonl", "more-reports.jsonl"])
def test_every_listed_spelling(office, file):
    wrong = []
    for case in map(json.loads, (DATA / file).read_text("utf-8").splitlines()):
        office.clock.advance(days=2)
        before = len(office.log())
        shown = office.ask(f"/match {case['text']}")
        if "record" in case:
            looks_right = shown.only_for is None and "Undo" in shown.buttons
        elif "ask" in case:
            looks_right = shown.text.startswith("Not recorded yet") and not office.log()[before:]
        else:
            looks_right = shown.only_for == "UMMM" and "Nothing was recorded" in shown.text
        if "then" in case:
            office.press(shown, next(iter(shown.buttons)))
        if not looks_right or office.log()[before:] != case.get("record", case.get("then", [])):
            wrong.append((case, shown.text))
    assert wrong == []


def test_a_backdated_match_rerates_what_follows(office):
    office.ask(f"/match {A} vs {B} 10-9")
    office.ask(f"/match {B} vs {A} 10-9 yesterday")
    # bravo won first: 1016 against 984. Then the underdog won 32 × (1 − 0.4541).
    assert office.ratings() == pytest.approx({"UAAA": 1001.4695, "UBBB": 998.5305}, abs=1e-4)


def test_a_report_from_elsewhere_goes_to_the_ladders_channel(bot, slack):
    card, receipt = slack.ask("/match beat @bravo 10-7", channel="CRANDOM"), slack.next()
    assert card.channel == CHANNEL
    assert card.only_for is None
    assert receipt.channel == "CRANDOM"
    assert receipt.only_for == "UMMM"
    assert "#1 mike beat bravo 10-7" in receipt.text


def test_a_refusal_teaches_and_invents_nothing(office):
    answer = office.ask(f"/match {A} beat {B} 7-10")
    assert answer.text.startswith("Nothing was recorded. It says “beat”, but the score says")
    assert list(answer.buttons) == ["alpha won", "bravo won", "No"]
    for text in (
        f"{A} lost to {B} 10-7 8-10 10-5",
        f"{A} beat {B} 10-7 8-10",
        f"{A} beat {B} 7-10\n{C} vs {C} 10-1",
        *(f"{A} vs {B} 107", f"{A} {B} {D} 9-3", f"beat {B}", f"beat {B} 5"),
    ):
        answer = office.ask(f"/match {text}").text
        assert answer.startswith("Nothing was recorded")
        assert "Try" not in answer
    assert "is a bot" in office.ask(f"/match {A} vs <@UBOT> 10-7").text
    assert "can't find the account" in office.ask(f"/match {A} vs <@UNOBODY> 10-7").text
    for length in (2000, 200_000):
        assert "2,000 characters" in office.ask(f"/match {A} vs {B} 10-7 {'!' * length}").text
        assert "2,000 characters" in office.ask(f"/foos :{'a' * length}").text
    assert office.log() == []


def test_a_question_is_confirmed_once_and_keeps_its_time(bot, slack):
    question = slack.ask(f"/match {A} vs {B} 10-10")
    assert "draw" in question.text
    bot.clock.advance(days=1)
    bot.restart()
    slack.click(question, "Yes, record it")
    slack.click(question, "Yes, record it")
    shown = slack.take(3)
    (card,) = (message for message in shown if message.only_for is None)
    assert "played 15 Jul 15:00" in card.text
    assert sum("already confirmed" in message.text for message in shown) == 1
    assert len(bot.log()) == 1


def test_two_people_confirming_one_draw_are_asked_about_the_repeat(office):
    mine, theirs = (office.ask(f"/match {A} vs {B} 5-5", user) for user in ("UAAA", "UBBB"))
    office.press(mine, "Yes, record it", "UAAA")
    assert "Already recorded as #1" in office.press(theirs, "Yes, record it", "UBBB").text
    assert len(office.log()) == 1


def test_guests_keep_their_first_spelling(office):
    office.ask("/match vs guest:“Summer  Intern” 10-7")
    assert (
        "Summer Intern won 10-7 against mike"
        in office.ask('/match vs guest:" summer intern" 7-10').text
    )
    assert set(office.ratings()) == {"UMMM", "guest:Summer Intern"}


def test_mentions_and_direct_messages_take_the_same_words(bot, slack):
    slack.mention(f"{M} vs {B} 10-7", thread_ts="1.5")
    card, receipt = slack.next(), slack.next()
    assert card.thread is None
    assert receipt.thread == "1.5"

    asked = slack.mention("board")
    board = slack.next()
    assert board.thread == asked.payload["event"]["ts"]
    assert board.only_for is None
    assert "1. 1021 🥇 mike" in board.text

    for bot_id in (BOT, "USLACKBOT"):
        slack.mention(f"{A} vs <@{bot_id}> 10-7")
        refusal = slack.next()
        assert refusal.only_for == "UMMM"
        assert "is a bot" in refusal.text

    slack.write_directly("how is the rating calculated?")
    formula = slack.next()
    assert formula.channel == "DUMMM"
    assert "expected = 1 / (1 + 10^" in formula.text


def test_edits_and_bots_messages_record_nothing(bot, slack):
    slack.write_directly("", subtype="message_changed", message={"text": f"{A} vs {B} 10-7"})
    slack.write_directly(f"{A} vs {B} 10-7", bot_id="BOTHER")
    assert slack.rest() == []
    slack.mention(f"{A} vs {B} 10-7", edited={"user": "UMMM"})
    assert "edited message" in slack.next().text
    assert bot.log() == []


def test_renamed_commands(idle_bot, slack):
    idle_bot.configure(match_command="/kicker", command="/table")
    idle_bot.start()
    assert slack.ask(f"/kicker {A} vs {B} 10-7").only_for is None
    manual = slack.ask("/table help all").text
    assert "/kicker @a vs @b" in manual
    assert "/table board" in manual
    assert "/match" not in manual
    assert "/foos" not in manual
