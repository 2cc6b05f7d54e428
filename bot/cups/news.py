"""What is announced as a cup goes on."""

from collections.abc import Sequence

from bot.base.context import Context
from bot.base.reply import Button, Heading, Note, Reply, one_line, say
from bot.cups.messages import title, winners
from bot.replies import text
from bot.replies.text import escape, name
from rating.cup_standing import Result, Standing
from rating.cups import Cup
from rating.match import Player, Side


def champions(cup: Cup, standing: Standing) -> Reply:
    is_one = len(cup.winners) == 1 == len(cup.sides[cup.winners[0]])
    verb = "share" if cup.winners[1:] else "wins" if is_one else "win"
    if standing.table:
        best = standing.table[0]
        how = f"with {text.won_lost(best.won, best.lost, best.drawn)}"
        podium = [(row.rank, row.seed) for row in standing.table if 1 < row.rank <= 3]
    else:
        earlier = standing.rounds[:-1]
        (winner,), result = cup.winners, standing.results[-1]
        second = result.b if winner == result.a else result.a
        score = f"{result.goals_of(winner)}-{result.goals_of(second)}"
        how = f"{score} in the final" if result.match else "by a walkover"
        semis = [fixture for fixtures in earlier[-1:] for fixture in fixtures if fixture.result]
        thirds = [s for f in semis for s in (f.a, f.b) if s is not None and s != f.winner]
        podium = [(2, second), *((3, seed) for seed in thirds)]
    line = f"*{winners(cup)}* {verb} {escape(cup.name)}, {how}!"
    rows = (f"{text.medal(rank)} {text.side(cup.sides[seed])}" for rank, seed in podium)
    return Reply(f"🏆 {line}", [Heading(f"🏆 {cup.name}"), line, text.lines(rows)])


def corrected(was: Cup, cup: Cup, logged: Sequence[Result], standing: Standing) -> Reply | None:
    """What a correction did to the cup. `logged` are its results that stand on the ladder."""

    def listed(results: Sequence[Result]) -> str:
        return text.listing([f"#{r.match}" if r.match else "a walkover" for r in results])

    dropped = [r for r in logged if r.id in was.counted and r.id not in cup.counted]
    regained = [r for r in standing.results if r.id not in was.counted]
    is_undone = set(was.counted) - {result.id for result in logged}
    sentences = [
        "That result no longer counts." if is_undone else "",
        f"This takes back {listed(dropped)}, which depended on it; the ladder keeps the matches."
        if dropped
        else "",
        f"Counting again: {listed(regained)}." if regained else "",
        f"The title of {winners(was)} is taken back."
        if was.winners and was.winners != cup.winners
        else "",
    ]
    return say(text.spaced(f"{title(cup)}:", *sentences)) if any(sentences) else None


def walkover(cup: Cup, giver: Side, taker: Side, undo: str) -> Reply:
    line = (
        f"{title(cup)}: a walkover from {text.side(giver)} to {text.side(taker)}. It is not rated."
    )
    return one_line(line, Button("Undo", undo))


def walkover_undone(cup: Cup, context: Context) -> Reply:
    return say(f"{title(cup)}: {name(context.asker)} took a walkover back.")


def swapped(cup: Cup, out: Player, in_: Player) -> Reply:
    return say(f"{title(cup)}: {text.mention(in_)} takes the place of {name(out)}.")


def cancelled(cup: Cup, context: Context) -> Reply:
    return say(
        f"{title(cup)}: cancelled by {name(context.asker)}.",
        Note("Its matches stay on the ladder."),
    )


def could_count(cups: Sequence[tuple[Cup, int]]) -> Reply:
    """Each is a cup in which the sides are due, and the match's number."""
    buttons = tuple(
        Button(f"Count #{number} for {cup.name}", f"cup count #{cup.id} {number}")
        for cup, number in cups
    )
    return say(
        "Recorded and rated. These sides are due to meet in a cup: was this that game?", buttons
    )


def counted(cup: Cup, number: int, context: Context) -> Reply:
    return say(f"{title(cup)}: {name(context.asker)} counted match #{number} for the cup.")
