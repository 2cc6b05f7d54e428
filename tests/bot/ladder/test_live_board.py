import pytest

from tests.fake_slack import CHANNEL
from tests.harness import DATA, A, B, C, foosking


def boards(slack):
    return [s for s in slack.shown if s.text.startswith("The board\n") and not s.only_for]


def test_it_follows_every_change_and_only_changes(office):
    assert "Only admins" in office.ask("board post").text
    assert "Pin it" in office.ask("board post", "UADMIN").text
    (board,) = office.new
    office.ask(f"/match {A} vs {B} 10-9")
    office.tick("2026-07-15 15:01")
    assert "1016 🥇 alpha" in board.text
    assert "+16.0 alpha" in board.text
    assert board.pings == set()
    before = board.payload
    office.tick("2026-07-15 15:02")
    assert board.payload is before
    assert "Last changed 15 Jul 15:01" in board.text
    office.tick("2026-07-22 15:03")
    assert "966 🥇 alpha" in board.text
    office.ask("rules set idle-penalty=10", "UADMIN")
    office.tick()
    assert "1006 🥇 alpha" in board.text
    foosking("import", DATA / "sheets/plain.csv", "--yes")
    office.tick()
    assert "Çelik" in board.text
    office.ask("board post", "UADMIN")
    assert board.text == "This board is no longer kept up to date."


def test_it_follows_a_ladder_that_moves_and_ends_with_one_that_closes(office):
    office.ask("ladder new London", "UADMIN", "CLONDON")
    office.ask("board post", "UADMIN", "CLONDON")
    (first,) = office.new
    office.ask("ladder move London", "UADMIN", "CSOHO")
    (second,) = [post for post in office.tick() if post.text.startswith("The board")]
    assert "no longer" in first.text
    assert second.channel == "CSOHO"
    office.ask("ladder close London", "UADMIN")
    assert office.tick() == []
    assert "no longer" in second.text


def test_one_that_could_not_be_posted_is_not_promised_and_leaves_no_trace(idle_bot, slack):
    idle_bot.set_timing(first_retry=60, longest_retry=60)  # or a retry may post the first after all
    idle_bot.start()
    slack.channels[CHANNEL]["is_member"] = False
    assert "once it shows" in slack.ask("/foos board post", "UADMIN").text
    slack.wait_until(lambda: any("can't post it" in shown.text for shown in slack.shown))
    slack.channels[CHANNEL]["is_member"] = True
    slack.type("/foos board post", "UADMIN")
    slack.wait_until(lambda: sum("Pin it" in shown.text for shown in slack.shown) == 2)
    assert len(boards(slack)) == 1
    assert [s for s in slack.shown if "no longer" in s.text] == []


def test_it_has_ten_rows(office):
    office.seed(*((f"a{n}", f"b{n}", 10, n, "2026-07-15 12:00") for n in range(8)))
    office.ask("board post", "UADMIN")
    assert office.new[0].text.count("W ") == 10


@pytest.mark.parametrize(("fate", "posts"), [("deleted", 1), ("frozen", 2)])
def test_deleting_ends_it_and_a_frozen_one_is_posted_anew_once(bot, slack, fate, posts):
    def is_ended():
        with bot.database() as (db, _):
            return not db.table("outbox").count_where("kind = 'board'")

    slack.type("/foos board post", "UADMIN")
    for number, other in zip(range(posts), (B, C), strict=False):
        setattr(slack.wait_until(lambda number=number: boards(slack)[number:])[0], fate, True)
        slack.type(f"/match {A} vs {other} 10-9")
    slack.wait_until(is_ended)
    assert len(boards(slack)) == posts
