"""Every surface on three ladders. The fake itself fails any that breaks Block Kit's limits."""

import re

import pytest

from bot.app.registry import COMMANDS, UNKNOWN
from bot.app.routing import route
from tests import offices
from tests.fake_slack import limits

ME = "UP0000"
P = [f"<@UP{number:04}>" for number in range(8)]
COMMAND_LINES = [
    *("help", "board", "board all", "king", "king last", "kings", "week", "history", "formula"),
    *(
        "year",
        "pairs",
        "records",
        "closed",
        "away",
        "back",
        "help all",
        "help join",
        "thanks",
        f"h2h {P[0]} {P[1]} vs {P[2]} {P[3]}",
    ),
    *("rules", "ladder", "link", "stats", "mute", "unmute", "export", "chart", "chart king"),
    *(f"history {P[1]}", f"h2h {P[1]}", f"elo {P[0]} {P[1]}", f"teams {' '.join(P)}"),
    f"odds {P[0]} {P[1]} vs {P[2]} {P[6]}",
    f"chart {' '.join(P[:6])}",
    "match "
    + "\n".join(f"{P[0]} {P[6]} vs {P[1]} {P[2]} {10 + n // 10}-{n % 10}" for n in range(20)),
    f"match {P[0]} vs guest:&lt;!here&gt; 5-5",
    "confirm",
    f"match {P[0]} {P[1]} vs <!channel> &lt;@UADMIN&gt; {'&amp;' * 1500}",
    "why " + " ".join(map(str, range(1, 21))),
    *("undo 1 2 3", "restore 1", f"edit 1 {P[0]} vs {P[6]} 10-1", "rules set k=20"),
    f"link guest:&lt;!here&gt; {P[7]}",
    *(
        "unlink guest:&lt;!here&gt;",
        "link choose",
        "undo twins",
        "restore twins",
        "oops",
        "match me vs guest:x 3-3",
        "decline",
        "retire",
        "back",
    ),
    *("import", "import preview", "import columns", "import sheet"),
    *("rivals", "board 2026", "board last week", f"stats {P[1]} july", "chart king q3", "year q3"),
    "imports",
    "import rename 1 to &lt;!here&gt;",
    f"forget {P[6]}",
    "decline",
    *("settings", "settings form", "settings weekly mon 8:00", "settings king 8:00"),
    *("settings zone Europe/Oslo", "settings tables 3", "settings set tables 1"),
    *(f"admin add {P[1]} {P[6]}", f"admin remove {P[1]}"),
    "undo import",
    "restore import",
    "ladder new &lt;!everyone&gt;",
    *("ladder rename &lt;!everyone&gt; *&amp;*", "ladder close &amp;", "ladder move &amp;"),
    "&lt;!here&gt; @channel",
    *(
        f"play {P[1]} {P[6]} guest:&lt;!here&gt;",
        "leave",
        f"as {P[1]} play guest:*a*",
        "game join 2",
        "start",
    ),
    *(
        "game form 2",
        "game close 2 v0 1",
        "game score 2 v0 10-3",
        "stay",
        "leave",
        f"play {P[0]} {P[6]} vs {P[2]} {P[7]}",
    ),
    *(
        "queue",
        "game shuffle",
        "won 10-1",
        "today",
        "rotate",
        "game cancel",
        "rematch",
        "ladder tables 2",
        "tv",
        "tv reset",
        "backup",
        "board post",
        f"challenge {P[4]}",
        f"as {P[4]} game decline",
        "leave",
    ),
    *("cups", "cup new x&lt;!here&gt; league singles", "cup join", "cup leave"),
    "cup kind league",
    *(
        f"cup add {' '.join(P)}",
        f"cup remove {P[7]}",
        "cup start",
        "cup",
        "cup chart",
        f"cup play {P[3]} {P[4]}",
    ),
    *(
        f"cup walkover {P[3]}",
        "cup reinstate 1",
        f"cup swap {P[1]} {P[7]}",
        f"match {P[2]} vs {P[5]} 10-2",
        "cup count {latest}",
        "cup extend {latest}",
        "cup shorten {latest}",
        "cup uncount {latest}",
        "cup count {latest}",
    ),
    *(
        "cup help",
        "cup remind",
        "cup rename #1 to y&lt;!here&gt;",
        f"cup withdraw {P[6]}",
        "cup finish",
        "confirm",
        "cup reopen",
        "cup cancel",
    ),
    *("form", "form edit 1", "home"),
    *("rules set k=10 start=1200 from start", "confirm", "undo rules 1"),
    *("rating set all 1000", "confirm", "undo rating", "restore rating", "set rating me 900"),
    f"rating set {P[1]} {P[6]} 1240 guest:&lt;!channel&gt; 900",
]
MAY_PING = "takes the place|has started|games to play"
REFUSED = [line for line in COMMAND_LINES if line.startswith(f"match {P[0]} {P[1]} vs")]
REFUSED += ["settings zone Europe/Oslo"]  # the environment has one
REFUSED += ["undo twins", "restore twins"]  # these ladders have none
REFUSED += ["&lt;!here&gt; @channel"]
REFUSED += ["game close 2 v0 1"]  # that match has other players


def test_the_lines_cover_every_command():
    routed = {route(re.sub(r"^as \S+ ", "", line)).command.name for line in COMMAND_LINES}
    assert COMMANDS.keys() - routed == set()


@pytest.mark.parametrize(
    ("kind", "matches"), [("ordinary", 0), ("ordinary", 150), ("crowded", 1500)]
)
def test_every_surface(office, kind, matches):
    players = getattr(offices, kind)(office)
    office.add_user(ME, players[0].name, is_admin=True)
    office.clock.set("2026-07-31 15:00")
    offices.fill(office, offices.invented_matches(players, matches, office.clock(), days=90))

    shown = []
    surprises = []
    for index, line in enumerate(COMMAND_LINES):
        channel = "CLONDON" if line.startswith("ladder ") else "CFOOS"
        if line.startswith("won"):
            office.clock.advance(minutes=5)  # for the game to be played
        user = line[5:11] if line.startswith("as ") else ME
        line = line.format(latest=len(office.log()) + 2).removeprefix(f"as <@{user}> ")
        shown += [office.ask(f"/foos {line}", user, channel), *office.new]
        needs_history = (
            not matches and line in ("away", "back") and "retire" not in COMMAND_LINES[:index]
        )
        if office.was_refused != (line in REFUSED or needs_history):
            surprises.append(f"{line}: {shown[-1].text}")
        assert (route(line).command is UNKNOWN) == line.endswith("@channel"), line
        if line == "board all":
            rows = [row for row in shown[-1].text.splitlines() if re.match(r"\d+\. ", row)]
            assert len(rows) == (len(players) if matches else 0)
    assert (
        set().union(*(m.pings for m in shown if not (m.thread or re.search(MAY_PING, m.text))))
        == set()
    )
    assert not surprises, "\n".join(surprises)
    assert not any("@here" in m.markup or "@channel" in m.markup for m in shown)

    posts = office.tick("2026-08-03 09:00")
    _welcome, king, _chart, weekly, *_ = (post for post in posts if not post.thread)
    assert "of July 2026" in king.text
    assert king.pings == set()
    assert weekly.pings <= {player.key for player in players}


def test_views_and_charts_of_a_crowded_office(idle_bot, slack):
    players = offices.crowded(slack)
    offices.fill(idle_bot, offices.invented_matches(players, 1500, idle_bot.clock(), days=90))
    idle_bot.start()
    slack.ask(f"/match {P[0]} guest:&lt;!here&gt; vs {P[6]} {P[2]} 10-1", ME)
    assert [slack.open_home(ME).kind, slack.open_home("UEEE").kind] == ["home"] * 2
    assert slack.ask("/foos form edit 1501", ME).kind == "modal"
    slack.type(f"/foos chart {' '.join(P[:6])}", ME)
    slack.wait_until(lambda: any(shown.kind == "file" for shown in slack.shown))


@pytest.mark.parametrize(
    "blocks",
    [
        [{"type": "section", "text": {"type": "plain_text", "text": "x" * 3001}}],
        [{"type": "section", "text": {"type": "plain_text", "text": ""}}],
        [{"type": "section", "text": {"type": "mrkdwn", "text": "<!here>", "verbatim": True}}],
        [{"type": "header", "text": {"type": "plain_text", "text": "x"}}] * 51,
        [{"type": "actions", "elements": []}],
    ],
)
def test_the_fake_rejects_what_slack_would(blocks):
    with pytest.raises(limits.Invalid):
        limits.check_message({"text": "fallback", "blocks": blocks})
