import random

import pytest

from bot.cups import queries as cup_queries
from bot.cups import store as cups
from tests import model, offices
from tests.harness import A, B, C, D, E


def start(office, kind="knockout singles", players=f"{A} {B} {C} {D}", name="Jul"):
    """With equal ratings, the seeds are in the order of entry."""
    message = office.ask(f"cup new {name} {kind}")
    office.ask(f"cup add {name} {players}")
    office.press(message, "Start")
    return message


def report(office, text, user="UMMM"):
    office.clock.advance(minutes=11)
    return office.ask(f"/match {text}", user)


def said(office):
    return "\n".join(post.text for post in office.new)


def scores(games):
    typed = " ".join(f"{a}-{b}" for a, b in games)
    return f"{typed} draw" if any(a == b for a, b in games) else typed


def pick(game, score="10-5"):
    return next(label for label in game.buttons if label.endswith(f"won: {score}"))


def test_thirteen_drawn_players_run_to_the_end_across_a_restart(idle_bot, slack):
    crowd = [slack.add_user(f"UP{n:02}", f"p{n:02}")["id"] for n in range(13)]
    idle_bot.start()
    cup = slack.ask("/foos cup new Christmas Cup", "UADMIN")
    for user in crowd:
        slack.click(cup, "Join", user)
    slack.click(cup, "Start", "UADMIN")

    def waiting():
        return [s for s in slack.shown if any("won: " in label for label in s.buttons)]

    for number in range(1, 6):
        game = slack.wait_until(waiting)[0]
        slack.click(game, pick(game), "UADMIN")
        slack.updated(game, f"#{number} · 🏆 Christmas Cup")
        if number == 3:
            idle_bot.restart()
    picture = slack.wait_until(lambda: [s for s in slack.shown if s.kind == "file"])[0]
    slack.updated(cup, "won by")
    idle_bot.stop()

    assert picture.content[:4] == b"\x89PNG"
    assert sum("win Christmas Cup, 10-5 in the final" in s.text for s in slack.shown) == 1
    assert {s.thread for s in slack.shown if "🏆 Christmas Cup · " in s.text and s is not cup} == {
        cup.ts
    }
    (reserve,) = (s for s in slack.shown if s.pings and s.thread)
    assert reserve.pings == {"UP12"}
    assert reserve.thread == cup.ts
    assert sum(s.channel.startswith("D") and "is due" in s.text for s in slack.shown) == 4 * 5
    assert len(idle_bot.log()) == 5


def test_a_league_of_five_pairs_runs_to_the_end_across_a_restart(idle_bot, slack):
    crowd = [slack.add_user(f"UP{n}", f"p{n}")["id"] for n in range(10)]
    idle_bot.start()
    cup = slack.ask("/foos cup new Summer league pairs")
    for captain, partner in zip(crowd[::2], crowd[1::2], strict=True):
        slack.type(f"/foos cup join with <@{partner}>", captain)
        assert set().union(*(shown.pings for shown in slack.take(2))) == {partner}
    slack.click(cup, "Start")
    assert slack.next().pings == set(crowd)
    slack.updated(cup, "0 of 10 played")
    for index, captain in enumerate(crowd[::2]):
        for _ in range(4 - index):
            slack.click(slack.press(cup, "My next games", captain), "Play", captain)
            (game,) = (shown for shown in slack.take(3) if shown.buttons and not shown.only_for)
            slack.click(game, f"p{2 * index} & p{2 * index + 1} won: 10-5", captain)
        if index == 1:
            idle_bot.restart()
    assert "p0 & p1 win Summer, with 4W 0L" in slack.next().text
    assert slack.updated(cup, "won by").text.splitlines()[1:6] == [
        "🥇 4W 0L p0 & p1",
        "🥈 3W 1L p2 & p3",
        "🥉 2W 2L p4 & p5",
        "4. 1W 3L p6 & p7",
        "5. 0W 4L p8 & p9",
    ]


def test_the_sign_up(office):
    cup = office.ask("cup new Doubles Trouble pairs", "UAAA")
    assert "already a cup" in office.ask("cup new doubles trouble").text
    assert "as a pair" in office.ask("cup join", "UBBB").text
    office.ask(f"cup join with {C}", "UBBB")
    assert "already in" in office.ask(f"cup join med {C}", "UDDD").text
    assert "Only its organiser" in office.ask(f"cup add {D} {E}").text
    office.ask(f"cup add {D} guest:Zoë", "UAAA")
    assert "2 pairs: bravo & charlie, delta & Zoë" in cup.text
    question = office.press(cup, "Leave", "UCCC")
    assert "That takes bravo out too" in question.text
    assert "2 pairs" in cup.text
    office.press(question, "Yes, leave", "UCCC")
    assert office.new[0].pings == {"UBBB"}
    assert "takes 2 sides" in office.press(cup, "Start", "UAAA").text
    office.ask("cup remove guest:zoë", "UADMIN")
    office.ask("cup cancel", "UAAA")
    assert cup.text == "🏆 Doubles Trouble was cancelled."
    assert cup.buttons == {}


def test_seeds_are_real_ratings_and_the_top_gets_the_bye(office):
    office.seed(("UCCC", "UAAA", 10, 9, "2026-01-01 12:00"))
    cup = start(office, players=f"{A} {B} {C}")
    assert cup.text.splitlines()[:5] == [
        "🏆 Jul · 0 of 2 played",
        "Semi-finals",
        "G1 bravo vs alpha ⏳",
        "Final",
        "G2 charlie vs winner G1",
    ]
    _, game, *notices = office.new
    assert {notice.channel for notice in notices} == {"DUAAA", "DUBBB"}
    assert game.thread == cup.ts
    office.tick("2026-07-19 12:00")
    assert pick(office.press(office.ask("cup", "UAAA"), "Play", "UAAA")) == pick(game)


def test_only_a_cup_game_counts_for_the_cup(office):
    cup = start(office)
    game = office.new[1]
    assert "No cup game" in report(office, f"{A} vs {B} 10-5 cup").text
    assert "meet once" in report(office, f"{A} vs {D} 10-5 cup; {A} vs {B} 10-6").text
    offer = report(office, f"{A} vs {D} 10-5")
    assert "0 of 3" in cup.text
    assert game.buttons
    office.press(offer, "Count #1 for Jul")
    assert "1 of 3" in cup.text
    assert game.text == "alpha vs delta was recorded as #1."
    assert "counts for a cup already" in office.press(offer, "Count #1 for Jul").text

    office.press(report(office, f"{B} vs {C} 5-5 cup"), "Yes, record it")
    assert "1 of 3" in cup.text
    office.press(report(office, "won 10-2", "UCCC"), "Cup game against bravo", "UCCC")
    assert "alpha vs charlie" in cup.text
    office.press(report(office, "lost 10-9 cup", "UAAA"), "It was another game", "UAAA")
    assert "charlie wins Jul, 10-9 in the final!\n🥈 alpha · 🥉 delta · 🥉 bravo" in said(office)
    for look_up in ("cups", f"stats {C}", "year"):
        assert "Jul" in office.ask(look_up).text.replace("July", "").replace("15 Jul", "")


def test_a_correction_takes_back_what_depended_on_it(office):
    cup = start(office)
    for text in (f"{A} vs {D} 10-1", f"{B} vs {C} 10-2", f"{A} vs {B} 10-3"):
        report(office, f"{text} cup")
    office.ask("undo 1")
    assert "takes back #3" in said(office)
    assert "The title of alpha is taken back" in said(office)
    assert "1 of 3" in cup.text
    assert len(office.log()) == 2
    replay = next(post for post in office.new if post.buttons and "alpha vs delta" in post.text)
    assert "Cups:" not in office.ask(f"stats {A}").text

    office.ask("restore 1")
    assert "Counting again: #1 and #3" in said(office)
    assert replay.buttons == {}
    assert "won by alpha" in cup.text
    office.ask(f"edit 2 {C} vs {B} 10-2")
    assert "alpha vs charlie ⏳" in cup.text


def test_walkovers_substitutes_and_links_keep_the_draw(office):
    cup = start(office, players=f"{A} {B} {C} guest:Zoë")
    first, second = (post for post in office.new if post.thread)
    report(office, f"guest:Zoë vs {A} 10-1 cup")
    office.ask(f"link guest:Zoë {D}", "UADMIN")
    office.ask(f"cup swap {B} {E}")
    assert "10-1 delta – alpha" in cup.text
    assert "echo vs charlie" in second.text
    walkover = office.ask(f"cup walkover {C}")
    assert "delta vs echo" in said(office)
    office.ask("unlink guest:Zoë", "UADMIN")
    assert "Zoë vs echo ⏳" in office.ask("cup").text
    office.press(walkover, "Undo")
    assert "echo vs charlie ⏳" in cup.text
    assert len(office.log()) == 1
    assert "Zoë won 10-1 against alpha" in first.text


def test_the_name_is_needed_only_when_several_fit(office):
    start(office, "league singles", f"{A} {B} {C}", "Summer")
    start(office, "singles", f"{A} {B}", "Quick one")
    assert "Summer or Quick one" in report(office, f"{A} vs {B} 10-1 cup").text
    assert "Summer or Quick one" in office.ask("cup", "UAAA").text
    assert "🏆 Summer" in report(office, f"{A} vs {C} 10-1 cup").text
    assert "🏆 Quick one" in report(office, f"{A} vs {B} 10-1 cup quick").text
    assert "🏆 Summer: led by alpha, 2 games left" in office.tick("2026-07-20 09:00")[-1].text


@pytest.mark.parametrize(
    ("format_", "size"), [("knockout", 2), ("knockout", 6), ("knockout", 11), ("league", 4)]
)
def test_after_any_corrections_the_standing_equals_one_from_scratch(office, format_, size):
    dice = random.Random(size)
    names = [f"g{n:02}" for n in range(size)]
    start(office, f"{format_} singles", " ".join(f"guest:{name}" for name in names))
    log = []
    undone = set()
    for step in range(50):
        standing_games = [game for n, game in enumerate(log) if n not in undone]
        due, champions = getattr(model, format_)(names, standing_games)
        with office.database() as (db, ladder):
            cup = cups.with_id(db, ladder, 1)
            standing = cup_queries.standing(db, ladder, cup)
        assert {frozenset(names[seed] for seed in pair) for pair in standing.due} == set(
            map(frozenset, due)
        )
        assert {names[seed] for seed in cup.winners} == champions
        menus = [post for post in office.posts.values() if any("won: " in b for b in post.buttons)]
        assert len(menus) == (len(due) if format_ == "knockout" else 0)

        games = [dice.sample([10, dice.choice([3, 8, 10])], 2) for _ in range(dice.randint(1, 3))]
        place = dice.randrange(len(log) or 1)
        if due and (not log or dice.random() < 0.5):
            a, b = dice.sample(sorted(dice.choice(due)), 2)
            if report(office, f"guest:{a} vs guest:{b} {scores(games)} cup").only_for:
                office.ask("yes")  # it was another game, although its score has been seen
            log += [(step, a, b, *goals) for goals in games]
        elif place in undone or dice.random() < 0.5:
            shown = office.ask(f"{'restore' if place in undone else 'undo'} {place + 1}")
            if "Yes, restore it" in shown.buttons:
                office.press(shown, "Yes, restore it")
            undone ^= {place}
        else:
            series, b, a, *_ = log[place]
            office.ask(f"edit {place + 1} guest:{a} vs guest:{b} {scores(games[:1])}")
            log[place] = (series, a, b, *games[0])


def test_sixty_four_sides_with_long_names_fit(office):
    players = offices.crowded(office)
    cup = office.ask(f"cup new {'&amp;' * 40}")
    office.ask("cup add " + " ".join(f"<@{player.key}>" for player in players[:129]))
    assert "is full" in office.press(cup, "Join").text
    office.press(cup, "Start")
    assert cup.text.count("⏳") == 32
    for player in players[:40]:
        office.ask(f"cup walkover <@{player.key}>")
    assert "Round of 32" in cup.text


def test_a_short_result_keeps_to_the_cup_that_it_names(office):
    start(office, players=f"{A} {B}")
    start(office, players=f"{A} {C}", name="Nyt")
    assert "Cup game against charlie" in report(office, "won 10-4 cup", "UAAA").buttons
    card = report(office, "won 10-4 cup nyt", "UAAA")
    assert "alpha won 10-4 against charlie" in card.text
    assert "🏆 Nyt" in card.text
    office.ask(f"edit 1 {A} vs {B} 10-4", "UAAA")
    assert "🏆" not in card.text
    office.ask("cup count Jul 1", "UAAA")
    assert "🏆 Jul" in card.text


def test_a_short_result_is_for_the_game_at_the_table_and_not_one_that_is_only_due(office):
    friendly = office.ask(f"play {A} vs {E}")
    start(office, players=f"{A} {B}")
    assert office.ask("/match won 10-4", "UAAA") is friendly
    office.press(office.ask("/match won 10-3", "UAAA"), "Cup game against bravo", "UAAA")
    assert "alpha wins Jul" in said(office)


def test_a_short_result_is_for_the_friendly_that_began_while_a_cup_game_waited(office):
    start(office, players=f"{A} {B}")
    office.ask(f"play {A} vs {E}")
    office.clock.advance(minutes=5)
    assert "alpha won 10-4 against echo" in office.ask("/match won 10-4", "UAAA").text


def test_a_league_is_called_a_league_in_its_name_and_in_a_report(office):
    cup = office.ask("cup new Office League singles")
    office.ask(f"cup add {A} {B}")
    assert "Office League needs 3 players. It has 2." in office.ask("cup start").text
    office.ask(f"cup add {C}")
    office.ask("cup start")
    report(office, f"{A} vs {B} 10-5 league")
    assert "1 of 3 played" in cup.text
    assert "alpha withdrew" in office.ask("cup leave", "UAAA").text
    assert "cup walkover" in office.ask("cup help").text
