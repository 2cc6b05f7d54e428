"""People who have not read the manual get what they mean, at once or with one tap."""

import csv

import pytest

from bot.app.registry import SAYINGS, UNKNOWN
from bot.app.routing import route
from bot.slack.listeners import read_action
from tests.harness import DATA, sql

NAMES = "Maria Lopez", "Anna Berg", "Ben Okafor", "Carl Jensen", "Dora Nagy", "Erik Holm"
IDS = {name.split()[0]: "U" + name.split()[0].upper() for name in NAMES}
MARIA = IDS["Maria"]
with (DATA / "phrases.tsv").open(encoding="utf-8") as file:
    PHRASES = [(row["said"], row["means"]) for row in csv.DictReader(file, delimiter="\t")]


@pytest.fixture
def office(office):
    for name in NAMES:
        handle = name.lower().replace(" ", ".")
        office.add_user(IDS[name.split()[0]], name, handle, is_admin=name == "Maria Lopez")
    office.seed(
        ("UMARIA UANNA", "UBEN UCARL", 10, 6, "2026-06-20 12:00"),
        ("UDORA", "UERIK", 10, 8, "2026-07-13 12:00"),
        ("UMARIA", "UANNA", 10, 2, "2026-07-14 12:00"),
    )
    return office


def say(office, words):
    return office.ask(words, MARIA)


def commands_of(shown):
    return [read_action(button)["run"] for button in shown.buttons.values()]


def everything():
    tables = "matches", "absences", "cups", "rules", "closures", "games"
    return [sql(f"SELECT * FROM {table}") for table in tables]


def result(match):
    a, b = match["score"]
    return {(frozenset(match["a"]), a), (frozenset(match["b"]), b)}


def check_is_recorded(office, said, means):
    *sides, score = means.removeprefix("match ").replace(" vs ", "|").rsplit(" ", 1)
    a, b = ([IDS[name] for name in side.split()] for side in sides[0].split("|"))
    shown = say(office, said)
    if shown.only_for:
        assert len(office.log()) == 3
        office.press(shown, next(iter(shown.buttons)), MARIA)
    expected = {"a": a, "b": b, "score": list(map(int, score.split("-")))}
    assert [result(match) for match in office.log()[3:]] == [result(expected)]


@pytest.mark.parametrize(("said", "means"), PHRASES)
def test_every_listed_phrase(office, said, means):
    if means.startswith("match "):
        check_is_recorded(office, said, means)
        return
    if means == "correct":
        say(office, "beat ben 10-4")
    if means == "back":
        say(office, "away")
    name = " ".join(word for word in means.split() if word not in IDS)
    people = [word for word in means.split() if word in IDS]
    before = everything()
    shown = say(office, said)
    if means == "correct":
        assert {"Edit", "Undo"} <= shown.buttons.keys()
        assert "#4 Maria Lopez beat Ben Okafor 10-4" in shown.text
        assert everything() == before
    elif route(said).command.name == name:
        assert not office.was_refused
        assert all(person in shown.text for person in people)
    elif not route(name).command.writes:
        assert f"I took that to mean /foos {name}" in shown.text
        assert all(person in shown.text for person in people)
    else:
        assert everything() == before
        first = commands_of(shown)[0]
        assert first.startswith(name)
        assert all(person.lower() in first for person in people)
        office.press(shown, next(iter(shown.buttons)), MARIA)
        assert everything() != before


@pytest.mark.parametrize(
    ("said", "means"),
    [
        ("ANNA BERG vs ben.okafor 10-3", "match Anna vs Ben 10-3"),
        ("@anna vs @ben 10-3", "match Anna vs Ben 10-3"),
        ("anna vs ben, ben won 10-4", "match Ben vs Anna 10-4"),
        ("anna vs ben 10-4 to ben", "match Ben vs Anna 10-4"),
        ("played ben at lunch, he won 10-8", "match Ben vs Maria 10-8"),
        ("got beaten by carl 10 7", "match Carl vs Maria 10-7"),
        ("we lost 7-10, me and erik against dora and carl", "match Maria Erik vs Dora Carl 7-10"),
        ("hi! just played dora and won 10-7, thanks", "match Maria vs Dora 10-7"),
        ("log a win for me vs @anna 10-2", "match Maria vs Anna 10-2"),
        ("played ben, lost 10-4", "match Ben vs Maria 10-4"),
        ("ben and I vs anna and carl, we won 10-8", "match Maria Ben vs Anna Carl 10-8"),
        ("absolutely pulverised ben 10-1", "match Maria vs Ben 10-1"),
        ("ben 10-4", "match Maria vs Ben 10-4"),
        ("slog ben 10-4", "match Maria vs Ben 10-4"),
    ],
)
def test_more_ways_to_report(office, said, means):
    check_is_recorded(office, said, means)


def test_a_guest_goes_by_a_plain_name_too(office):
    say(office, 'beat guest:"Tove Lund" 10-1')
    assert "Tove Lund won 10-3" in say(office, "tove beat anna 10-3").text


def test_with_two_bens_a_change_asks_and_a_look_up_takes_the_ladders_own(office):
    office.add_user("UABEN", "Ben Adams")
    question = say(office, "beat ben 10-4")
    assert question.text.index("beat Ben Okafor") < question.text.index("beat Ben Adams")
    assert list(say(office, "retire ben").buttons) == ["Ben Okafor", "Ben Adams"]
    assert len(office.log()) == 3
    assert "I took “ben” for Ben Okafor" in say(office, "stats ben").text
    assert "beat Ben Okafor" in say(office, "beat ben o 10-4").payload["text"]


def test_a_look_up_mends_several_slips(office):
    answer = say(office, "h2h bne crl").text
    assert "I took “bne” for Ben Okafor" in answer
    assert "I took “crl” for Carl Jensen" in answer


def test_two_names_that_are_also_one_persons_are_asked_about(office):
    office.add_user("UDORAERIK", "Dora Erik Madsen")
    assert say(office, "dora erik vs anna ben 10-4").only_for
    assert len(office.log()) == 3


def test_we_borrows_the_partner_from_the_game_and_never_plays_alone(office):
    assert "with @partner" in say(office, "we beat anna and ben 10-4").text
    game = say(office, "play me carl vs anna ben")
    assert say(office, "we beat anna and ben 10-4") is game


@pytest.mark.parametrize(
    ("said", "becomes"),
    [
        ("wrong score, it was 10-8", "Maria Lopez beat Ben Okafor 10-8"),
        ("10-6*", "Maria Lopez beat Ben Okafor 10-6"),
        ("10-8 not 10-4", "Maria Lopez beat Ben Okafor 10-8"),
        ("make that 10-7", "Maria Lopez beat Ben Okafor 10-7"),
        ("sorry it was carl not ben", "Maria Lopez beat Carl Jensen 10-4"),
        ("oops other way round", "Ben Okafor beat Maria Lopez 10-4"),
        ("actually ben won", "Ben Okafor beat Maria Lopez 10-4"),
        ("/match oops ben beat me 10-9", "Ben Okafor beat Maria Lopez 10-9"),
        ("that was yesterday", "Maria Lopez beat Ben Okafor 10-4 · 14 Jul"),
        ("wasnt me who played it was dora", "Dora Nagy beat Ben Okafor 10-4"),
        ("nej det blev 10-7", "Maria Lopez beat Ben Okafor 10-7"),
        ("wrong way round and it was 10-8", "Ben Okafor beat Maria Lopez 10-8"),
        ("ups det var 10-5", "Maria Lopez beat Ben Okafor 10-5"),
    ],
)
def test_a_plain_correction_is_the_first_button(office, said, becomes):
    say(office, "beat ben 10-4")
    before = everything()
    offer = say(office, said)
    assert everything() == before
    assert next(iter(offer.buttons)) == "Yes, change it"
    assert f"edited match #4: {becomes}" in office.press(offer, "Yes, change it", MARIA).text


def test_a_bold_score_is_no_regret(office):
    say(office, "beat ben 10-4")
    assert "#5" in say(office, "beat carl *10-6*").text


def test_what_has_a_score_and_cannot_be_read_opens_a_filled_form(bot, slack):
    refusal = slack.ask("/match alpha bravo delta vs charlie 10-7")
    form = slack.press(refusal, "Open the form")
    fields = {block["block_id"]: block["element"] for block in form.payload["blocks"]}
    assert fields["side_a"]["initial_users"] == ["UAAA", "UBBB"]
    assert fields["side_b"]["initial_users"] == ["UCCC"]
    assert [fields[f"goals_{side}"]["initial_value"] for side in "ab"] == ["10", "7"]


def test_an_answer_on_a_guess_is_shared_as_the_command_that_gave_it(bot, slack):
    slack.ask("/match alpha vs bravo 10-7")
    shared = slack.press(slack.ask("/foos how is bravo doing"), "Share")
    assert shared.only_for is None
    assert "Rank 2" in shared.text


@pytest.mark.parametrize(
    ("said", "command"),
    [
        ("how is the rating calculated?", "formula"),
        ("what’s an egg?", "formula"),
        ("who is king?", "king"),
        ("who was king in June?", "king in June"),
        ("why did I lose points?", "why"),
        ("why is there a penalty", "formula"),
        ("who's on top?", "board"),
        ("how am I doing", "stats"),
        ("how do I undo a match?", "help undo"),
        ("what are the odds of <@UANNA> vs <@UBEN>?", "odds <@UANNA> vs <@UBEN>"),
        ("what is <@UANNA>’s rating?", "stats <@UANNA>"),
        ("anna's stats", "stats anna"),
        ("explain match 1", "why 1"),
        ("who won last month?", "king last month"),
        ("who is inactive?", "week"),
        ("make teams with me, anna and ben", "teams me anna ben"),
        ("top 3", "board top 3"),
        ("baord", "board"),
        ("leaderboard pls", "board"),
        ("leaderbord", "board"),
        ("rank anna", "stats anna"),
        ("hvem fører lige nu?", "board"),
        ("hvordan beregnes rating?", "formula"),
        ("hvem vandt i juni?", "king juni"),
        ("hvad er min rating?", "stats"),
        ("hvorfor mistede jeg point?", "why"),
    ],
)
def test_a_look_up_that_is_clearly_meant_is_answered(office, said, command):
    assert say(office, said).text.startswith(say(office, command).text)


@pytest.mark.parametrize(
    "said", ["undo 1?", "rematch?", "remove erik", "reset the leaderboard", "away all next week"]
)
def test_no_guess_changes_anything(office, said):
    before = everything()
    assert 1 <= len(say(office, said).buttons) <= 4
    assert everything() == before


@pytest.mark.parametrize("said", ["what is the best pizza?", "lunch", "🙂"])
def test_nothing_is_a_dead_end(office, said):
    assert 1 <= len(say(office, said).buttons) <= 4


def test_every_saying_leads_to_a_command():
    assert [line for line in SAYINGS if route(line).command is UNKNOWN] == []


@pytest.mark.parametrize(
    ("said", "command"),
    [
        ("office is closed 20-31 july", "away all 20-31 july"),
        ("close the office until friday", "away all from today until 2026-07-17"),
        ("close the office on friday", "away all from 2026-07-17 until 2026-07-17"),
        ("were on copenhagen time", "settings zone copenhagen"),
        ("game at 15:30 anyone", "play at 15:30"),
    ],
)
def test_an_offer_is_filled_with_the_days_that_were_said(office, said, command):
    assert commands_of(say(office, said))[0] == command
