import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.app.routing import route
from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.settings import Settings
from bot.matches.parsing import read_tokens
from bot.parsing.periods import read_period
from bot.parsing.tokens import tokenize
from bot.replies.errors import cause as worded
from rating.errors import Refused
from rating.ladder import Ladder
from rating.rulebook import Rulebook
from tests.harness import OFFICE_ZONE, at

MEMBERS = [Member(f"U{letter * 3}", letter, letter) for letter in "ABCDM"]
MEMBERS += [Member("UANNA", "Anna Berg", "a.berg", "Anna Berg")]
MEMBERS += [Member(f"USAM{n}", "Sam", f"sam{n}", "Sam") for n in (1, 2)]
MEMBERS += [Member("UJENS", "Jens Over", "jo", "Jens Over"), Member("UMOD", "Mod", "mod", "Mod")]
NOW = at("2026-07-15 15:00")  # a Wednesday
LADDER = Ladder(1, "main", OFFICE_ZONE, None, None)
CONTEXT = Context(
    Settings(), LADDER, Rulebook([]), NOW, member=MEMBERS[4], directory=Directory(MEMBERS)
)


def read(text):
    """A capital letter stands for a mention."""
    return read_report(re.sub(r"(?<![\w@])([A-D])\b", r"<@U\1\1\1>", text), NOW)


def read_report(text, now):
    context = replace(CONTEXT, now=now)
    return read_tokens(tokenize(text, context), context, now)


def brief(match):
    a, b = ("+".join(player.name for player in side) for side in (match.side_a, match.side_b))
    return f"{a} {match.goals_a}:{match.goals_b} {b}"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("A versus B 10 to 7", "A 10:7 B"),
        ("A/B x C/D 10x7", "A+B 10:7 C+D"),
        ("A B - C D 10—7.", "A+B 10:7 C+D"),
        ("A :vs: B `10-7` 🎉 :+1::skin-tone-2:", "A 10:7 B"),
        ("A vs B, score: 10 7", "A 10:7 B"),
        ("A 10 vs B 7", "A 10:7 B"),
        ("A 10 - 7 B", "A 10:7 B"),
        ("A vs B <tel:107810|10-7 8-10>", "A 10:7 B, A 8:10 B"),
        ("A vs B 10-7 and 8-10", "A 10:7 B, A 8:10 B"),
        ("A vs B\n10-7\n8-10", "A 10:7 B, A 8:10 B"),
        ("1. A vs B 10-7\r\n2. C vs D 3-10", "A 10:7 B, C 3:10 D"),
        ("• A B 10-7\n- C D 3-10\n/match A C 10-1", "A 10:7 B, C 3:10 D, A 10:1 C"),
        ("won 10-7 against B", "M 10:7 B"),
        ("I lost 7-10 to B", "M 7:10 B"),
        ("A was beaten by B 10-7", "A 7:10 B"),
        ("A defeated by B 7-10", "A 7:10 B"),
        ("A and I beat C and D 10-7", "A+M 10:7 C+D"),
        ("with A vs C D 10-7", "M+A 10:7 C+D"),
        ("won with A against C D 10-7", "M+A 10:7 C+D"),
        ("played with A vs C w/ D 10-7", "M+A 10:7 C+D"),
        ("beat C with A 10-7", "M+A 10:7 C"),
        ("A beat B with 10-7", "A 10:7 B"),
        ("drew with B 5-5", "M 5:5 B"),
        ("A and B drew 5-5", "A 5:5 B"),
        ("draw A B 5-5", "A 5:5 B"),
        ("@anna berg vs B 1-0", "Anna Berg 1:0 B"),
        ("@a&amp;@b vs @a.berg. 1-0", "A+B 1:0 Anna Berg"),
        ("Guest: Zoë vs guest:'O'Neil Jr' 1-0", "Zoë 1:0 O'Neil Jr"),
        ("A og jeg vandt med 10 til 7 over C sammen med D", "A+M 10:7 C+D"),
        ("i går slog jeg B 10-3", "M 10:3 B"),
        ("i går slog jeg og A C D 10-3", "M+A 10:3 C+D"),
        ("i dag vandt A 10-3 over B", "A 10:3 B"),
        ("i mandag tabte jeg til B 3-10", "M 3:10 B"),
        ("slog C og D 10-3", "M 10:3 C+D"),
        ("A i mod B 10-3 den 3. juli", "A 10:3 B"),
        ("A tabte med 3-10 til B", "A 3:10 B"),
        ("A blev slået af B 10-7", "A 7:10 B"),
        ("spillede uafgjort mod Gæst: Ib 5-5", "M 5:5 Ib"),
        ("a draw A B 5-5", "A 5:5 B"),
        ("lost to B 7-10 10-8 5-10", "M 7:10 B, M 10:8 B, M 5:10 B"),
        ("@Jens Over mod @mod 10-7", "Jens Over 10:7 Mod"),
        ("guest:Til guest:og mod guest:vs 10-7", "Til+og 10:7 vs"),
        ("guest:'R&amp;D2' vs guest:&lt;!here&gt; 1-0", "R&D2 1:0 <!here>"),
        ("guest:अर्जुन+guest:李雷 vs me 1-0", "अर्जुन+李雷 1:0 M"),
    ],
)
def test_spellings_that_people_use(text, meaning):
    report = read(text)
    assert ", ".join(map(brief, report.matches)) == meaning
    assert report.ambiguities == []


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("", "2026-07-15 15:00"),
        ("today", "2026-07-15 15:00"),
        ("2026-07-15", "2026-07-15 12:00"),
        ("at 14:30", "2026-07-15 14:30"),
        ("yesterday", "2026-07-14 12:00"),
        ("yesterday at 9.05", "2026-07-14 09:05"),
        ("14:30 yesterday", "2026-07-14 14:30"),
        ("yesterday 2:30pm", "2026-07-14 14:30"),
        ("on Monday 12am", "2026-07-13 00:00"),
        ("last wednesday", "2026-07-08 12:00"),
        ("i går kl. 11.30", "2026-07-14 11:30"),
        ("i mandags klokken 14", "2026-07-13 14:00"),
        ("i onsdags", "2026-07-08 12:00"),
        ("i dag", "2026-07-15 15:00"),
        ("3. maj", "2026-05-03 12:00"),
        ("Dec 20", "2025-12-20 12:00"),
        ("at 2:30", "2026-07-15 14:30"),
        ("at 02:30", "2026-07-15 02:30"),
        ("at 9:30", "2026-07-15 09:30"),
        ("yesterday at 2:30", "2026-07-14 14:30"),
        ("2026-01-02T08:15", "2026-01-02 08:15"),
    ],
)
def test_dates(when, expected):
    (match,) = read(f"A vs B 10-7 {when}").matches
    assert match.played_at == at(expected)


def test_a_bare_date_is_now_if_noon_has_not_come():
    early = at("2026-07-15 00:30")
    assert read_report("vs @a 1-0 2026-07-15", early).matches[0].played_at == early


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A vs B 10-7 C", "who played whom"),
        ("A and B 10-7", "who played whom"),
        ("A and vs C D 10-7", "who played whom"),
        ("A vs C and 10-7", "who played whom"),
        ("A vs B vs C 10-7", "who played whom"),
        ("A vs B 10-7 lost", "who played whom"),
        ("won with A 10-7", "who played whom"),
        ("A vs B 10-7\nand C vs D 10-7", "Line 2"),
        ("A vs B 10-7\nyesterday", "Line 2"),
        ("A vs C with D 10-7", "whose partner"),
        ("A 10 lost to B 7", "score says otherwise"),
        ("A beat B 5-5", "score says otherwise"),
        ("10-7 to B", "only one player"),
        ("A vs B ~10-6~ 10-8", "“~10-6~”"),
        ("guest:Mary V vs B 10-7", "who played whom"),
        ("@sam vs B 10-7", "2 people are called @sam"),
        ("@a bob vs C 10-7", "“bob”"),
        ("A vs guest:Mary Ann 10-7", "needs quotes"),
        ("A vs guest:Tom I 10-7", "needs quotes"),
        ("A vs guest: 10-7", "needs a name"),
        (f"A vs guest:{'x' * 41} 10-7", "40 characters"),
        ("&lt;@UAAA&gt; vs B 10-7", "don't know anyone"),
        ("A vs <!subteam^S1|@devs> 10-7", "@devs is not a player"),
        ("A vs B 10-7 20/12/2025", "2026-12-20"),
        ("A vs B 10-7 July", "Write a date as"),
        ("A vs B 10-7 last week", "Write a date as"),
        ("2v2 A B vs C 10-7", "“2v2”"),
        ("A vs B 10-7 2026-02-30", "not a date"),
        ("A vs B 10-7 0001-01-01", "before 1970"),
        ("A vs B 10-7 at 15:01", "in the future"),
        ("A vs B 10-7 at 3:30", "15:30 is in the future"),
        ("i går slog A B 10-3", "who “slog” is said of"),
        ("vinder: A 10-3", "who “vinder” is said of"),
        ("gæst: mod B 10-3", "needs a name"),
        ("A vs B 10-7 at 25:00", "not a time"),
        ("A vs B yesterday 14:30", "need the score"),
        ("A vs B " + "10-7 " * 21, "20 games"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(Refused) as refused:
        read(text)
    assert cause in worded(refused.value)


@pytest.mark.parametrize(
    ("scores", "odd"),
    [
        ("2-0 (6-3 6-4)", "2-0"),
        ("10-7 8-10 23-12", "23-12"),
        ("14:30 10-7", "14:30"),
        ("10-7 14-07", "14-07"),
        ("10:7 11:05", "11:05"),
    ],
)
def test_a_score_that_may_be_something_else_is_asked_about(scores, odd):
    assert [ambiguity.about for ambiguity in read(f"A vs B {scores}").ambiguities] == [odd]


fragments = st.sampled_from(
    [
        "A",
        "B",
        "C",
        "D",
        "@a",
        "me",
        "vs",
        "beat",
        "lost",
        "to",
        "with",
        "and",
        "draw",
        "played",
        "10-7",
        "5-5",
        "7",
        "14:30",
        "at",
        "yesterday",
        "2026-01-01",
        "guest:",
        "guest:x",
        '"',
        "-",
        ":",
        ",",
        ".",
        "&",
        "<",
        ">",
        "\n",
    ]
)


@settings(max_examples=400)
@given(st.lists(fragments | st.text(max_size=3), max_size=9), st.sampled_from([" ", " ", ""]))
def test_any_text_gives_matches_or_a_refusal(pieces, glue):
    text = glue.join(pieces)
    route(text)
    try:
        assert read(text).matches
    except Refused as refusal:
        assert worded(refusal)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["vs", "beat", "with", "and", ",", "-", "C", "D", "bob"]), max_size=3),
    st.randoms(),
)
def test_no_player_and_no_unknown_word_is_ever_dropped(extras, random):
    words = ["A", "B", "10-7", *extras]
    random.shuffle(words)
    try:
        (match,) = read(" ".join(words)).matches
    except Refused:
        return
    assert "bob" not in words
    assert {player.name for player in match.players} - {"M"} == set(words) & set("ABCD")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("I was beaten by <@UBBB> 10-7", "match I was beaten by <@UBBB> 10-7"),
        ("No.", "decline"),
        ("nej tak", "decline"),
        ("Yes, please!", "confirm"),
        ("stilling alle", "board alle"),
        ("fortryd 12", "undo 12"),
        ("regler sæt k=24", "rules set k=24"),
        ("*Board* all", "board all"),
        ("leaderboard", "board"),
        ("why #12?", "why #12?"),
        ("I’m in!", "game join"),
        ("I beat <@UBBB> 10-7", "match I beat <@UBBB> 10-7"),
        ("", "help"),
    ],
)
def test_words_find_their_command(text, command):
    assert route(text).line == command


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("", "2026-01"),
        ("last", "2025-12"),
        ("june", "2025-06"),
        ("Jan", "2026-01"),
        ("2024-2", "2024-02"),
        ("okt", "2025-10"),
        ("sidste måned", "2025-12"),
        ("may 2016", "2016-05"),
    ],
)
def test_months(text, month):
    period = read_period(text, replace(CONTEXT, now=at("2026-01-15 12:00")), "month")
    assert period.unit == "month"
    assert f"{period.first_day:%Y-%m}" == month
