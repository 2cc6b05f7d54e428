"""Questions before recording: about a likely reading, or a probable slip."""

import pytest

from tests.harness import A, B, C, D


@pytest.fixture
def office(office):
    for id_, name in {
        "UFH": "Freja Holm",
        "UTB": "Tom Baker",
        "UTL": "Tom Li",
        "UWC": "Win Chen",
    }.items():
        office.add_user(id_, name, id_.lower())
    return office


def asks(office, text, user="UMMM"):
    return office.ask(f"/match {text}", user).text.startswith("Not recorded yet")


@pytest.mark.parametrize(
    ("text", "a", "b"),
    [
        ("@Freja Hlom vs @bravvo 10-3", ["UFH"], ["UBBB"]),
        ("Win vs @bravo 10-3", ["UWC"], ["UBBB"]),
        ("@alpha bravo vs charlie 10-3 gg", ["UAAA", "UBBB"], ["UCCC"]),
        (f"{A} vs {B} 10-3 and I loved it", ["UAAA"], ["UBBB"]),
    ],
)
def test_a_likely_reading_takes_one_tap(office, text, a, b):
    office.seed(("Zoë", "UEEE", 10, 9, "2026-07-01 12:00"))
    question = office.ask(f"/match {text}")
    assert len(office.log()) == 1
    office.press(question, next(iter(question.buttons)))
    assert office.log()[1:] == [{"a": a, "b": b, "score": [10, 3]}]


@pytest.mark.parametrize(
    "text",
    [
        f"{A} vs {B} 10-3 last week",
        f"{A} vs {B} 10-3 not really",
        "Freja vs Freja Holm 10-3",
    ],
)
def test_nothing_is_offered_where_the_reading_is_unconfirmed(office, text):
    answer = office.ask(f"/match {text}")
    assert answer.text.startswith("Nothing was recorded")
    assert list(answer.buttons) == ["Open the form"]


def test_two_guests_or_one(office):
    question = office.ask(f"/match guest:Ann&amp;Bo vs {A} 10-7")
    office.press(question, "Record the second")
    assert "already confirmed" in office.press(question, "Record the first").text
    assert not asks(office, f"guest:ann&amp;bo vs {B} 10-7")
    assert [match["a"] for match in office.log()] == [["guest:Ann&Bo"]] * 2


@pytest.mark.parametrize(
    ("scores", "games"), [("10-8 (5-3)", [[10, 8]]), ("2-0 (10-3, 10-4)", [[10, 3], [10, 4]])]
)
def test_a_score_beside_brackets_is_probably_no_game(office, scores, games):
    assert asks(office, f"{A} vs {B} {scores}")
    office.ask("yes")
    assert [match["score"] for match in office.log()] == games


def test_a_score_far_from_the_usual(office):
    assert [asks(office, f"{C} vs {D} {score}") for score in ("21-3", "22-3")] == [False, True]
    office.seed(*(("UCCC", "UDDD", 10, n, f"2026-07-0{n} 12:00") for n in range(1, 10)))
    for score in ("70-10", "2-1", "12:30", "24/12", "19-7"):
        assert asks(office, f"{A} vs {B} {score}")
    office.ask("ja")
    for score in ("12-10", "5-3", "17-15", "7-19"):
        assert not asks(office, f"{A} vs {B} {score}")


def test_a_date_long_before_the_latest_match(office):
    assert not asks(office, f"{A} vs {B} 10-7 2020-01-01")
    assert not asks(office, f"{A} vs {B} 10-7")
    assert not asks(office, f"{A} vs {B} 10-7 2025-09-20")
    assert asks(office, f"{A} vs {B} 10-7 2025-09-15")
    assert ": alpha beat bravo 10-8" in office.ask("edit 1 10-8").text


def test_no_cancels_the_question(office):
    question = office.ask(f"/match {A} vs {B} 5-5")
    assert "dropped" in office.ask("no").text
    assert "already said no" in office.ask("yes").text
    assert "already said no" in office.press(question, "Yes, record it").text
    assert office.log() == []


def test_a_surname_that_is_a_month_stays_with_its_name(office):
    office.add_user("UMAY", "Anna May")
    office.seed(("UAAA", "UMAY", 10, 9, "2026-06-01 12:00"))
    assert office.ask("stats Anna May").text.startswith("Anna May\nRank 2")
    assert office.ask("stats Anna May june").text == office.ask("stats <@UMAY> june").text


def test_an_edit_without_a_number_means_my_last_report(office):
    office.ask(f"/match {A} vs {B} 10-7")
    office.ask(f"/match {C} vs {D} 10-7 10-2", "UCCC")
    assert ": alpha beat bravo 10-8" in office.ask("edit 10 - 8").text
    assert "games #2 to #3" in office.ask("edit 10-8", "UCCC").text


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("remove 12", "/foos undo 12"),
        (f"fjern {A}", "/foos retire @alpha"),
        ("remove Freja", "/foos retire Freja"),
        ("stats Freja Holm last month", "Freja Holm has no matches in June"),
        ("h2h alpha Freja june", "alpha and Freja Holm have not met"),
        ("h2h alpha pizza june", "what “pizza” means"),
        ("away Freja from 14/8 until 21 aug", "Freja Holm will be away"),
        ("play 1v1 Freja", "Invited: Freja Holm"),
        ("retire Freja", "Freja Holm was retired"),
        ("rank Freja", "Freja Holm\nRank 2"),
        ("what was the board in june?", "June 2026"),
        ("mute off", "Did you mean this?\n/foos mute"),
        ("history pizza", "Did you mean this?\n/foos history"),
        ("what is the best pizza?", "not sure what you meant"),
    ],
)
def test_advice_fits_the_command(office, line, advice):
    office.seed(*[("UAAA", "UFH", 10, 9, "2026-07-01 12:00")] * 12)
    answer = office.ask(line, "UADMIN").text
    assert advice in answer
    assert "guest:" not in answer


def test_a_rule_change_names_the_later_values_that_it_replaces(office):
    assert "replaces" not in office.ask("rules set k=20 from 2027-01-01", "UADMIN").text
    assert "replaces k = 20 from 1 January 2027" in office.ask("rules set k=24", "UADMIN").text


def test_a_bare_cancel_names_what_it_dropped(office):
    office.ask(f"/match {A} vs {B} 5-5")
    assert "/match @alpha vs @bravo 5-5" in office.ask("cancel").text


@pytest.mark.parametrize(
    ("line", "pointer"),
    [
        ("game", "/foos play"),
        ("join", "/foos game join"),
        (f"/match we beat {A} {B} 10-3", "with @partner"),
    ],
)
def test_a_newcomers_guess_is_pointed_to_the_real_thing(office, line, pointer):
    assert pointer in office.ask(line).text
