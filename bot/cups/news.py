"""What is announced as a cup goes on."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Note, Post, Reply, in_small_print, one_line, say
from bot.cups import overview, queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.messages import command, title, winners
from bot.cups.standing import Result
from bot.replies import text
from bot.replies.text import escape
from rating.match import Player


def started(cup: Cup, context: Context) -> Reply:
    """The news of a draw. It pings a league's players, as a knockout's hear game by game."""
    mine = f"{text.code(context, 'cup')} shows yours."
    if cup.is_knockout:
        return say(f"{title(cup)} has started. Its games are in its thread, and {mine}")
    everyone = text.ping(cup.players, f"play each other once, in any order. {mine}")
    return say(f"{title(cup)} has started.\n{everyone.summary}")


def champions(db: Database, context: Context, title_id: int) -> Reply:
    """The post that announces a title, as the cup stands now."""
    cup = cups.of_title(db, context.ladder, title_id)
    if not cup.winners or title_id != cups.latest_title(db, cup):
        return in_small_print(f"🏆 {escape(cup.name)}: the title announced here was taken back.")
    standing = queries.standing(db, context.ladder, cup)
    verb = _verb_of_winning(cup)
    names = overview.side_names(cup)
    medals = overview.medals(cup, standing).items()
    podium = (f"{text.medal(at)} {text.isolated(names[seed])}" for seed, at in medals if at > 1)
    how = overview.how_it_was_won(standing)
    return say(f"🏆 *{winners(cup)}* {verb} {escape(cup.name)}, {how}!", Note(text.dotted(*podium)))


def _verb_of_winning(cup: Cup) -> str:
    if len(cup.winners) > 1:
        return "share"
    return "wins" if len(cup.sides[cup.winners[0]]) == 1 else "win"


def corrected(was: Cup, cup: Cup, logged: Sequence[Result]) -> Reply | None:
    """The news of what a correction did to a cup. `logged` are its results that are not undone."""

    def listed(results: Sequence[Result]) -> str:
        return text.listing([f"#{r.match}" if r.match else "a walkover" for r in results])

    games = [game for result in logged for game in result.games]
    drawn = (result for result in logged if result.winner is None and not result.is_open)
    tied = [game for result in drawn for game in result.games]
    lost = [game for game in games if game.id in was.counted and game.id not in cup.counted]
    dropped = [game for game in lost if game not in tied]
    regained = [game for game in games if game.id in cup.counted and game.id not in was.counted]
    is_undone = set(was.counted) - {game.id for game in games}
    sentences = []
    if is_undone:
        sentences.append("That match no longer counts.")
    if any(game in tied for game in lost):
        sentences.append("Those sides are level now, so their game is due again.")
    if dropped:
        sentences.append(
            f"This takes back {listed(dropped)}, which depended on it; "
            "the ladder keeps the matches."
        )
    if regained:
        sentences.append(f"Counting again: {listed(regained)}.")
    if was.winners and was.winners != cup.winners:
        sentences.append(f"The title of {winners(was)} is taken back.")
    return say(text.spaced(f"{title(cup)}:", *sentences)) if sentences else None


def step(cup: Cup, words: str, undo: str = "") -> Post:
    """The announcement of a step in a cup, with an Undo button if a command takes it back."""
    line = f"{title(cup)}: {words}"
    return Post(one_line(line, Button("Undo", undo)) if undo else say(line))


def could_count(offers: Sequence[tuple[Cup, Sequence[int]]], question: str) -> Reply:
    """An offer to count matches for cups. Each pair is a cup, and the matches' numbers."""
    buttons = tuple(
        Button(f"Count {numbered(numbers)} for {cup.name}", command("count", cup, *numbers))
        for cup, numbers in offers
    )
    return say(f"Recorded and rated. {question}", buttons)


def numbered(numbers: Sequence[int]) -> str:
    return text.listing([f"#{number}" for number in numbers])


def tell(context: Context, cup: Cup, players: Sequence[Player], words: str) -> list[Post]:
    """A ping in the cup's thread, for those of the players who are not the asker or guests."""
    others = [player for player in players if player != context.asker and not player.is_guest]
    return [Post(text.ping(others, words), cup.subject)] if others else []
