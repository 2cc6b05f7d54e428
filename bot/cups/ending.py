"""Bringing a cup to its end when people don't play, and taking each such step back."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Effect, Refresh, Response, say, yes_or_no
from bot.cups import news, queries, steps
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.messages import command, title, winners
from bot.cups.which_cup import (
    check_is_organiser,
    check_nothing_follows,
    choose,
    next_fixture,
    organisers_cup,
    running_cup,
)
from bot.parsing.arguments import take_match_number
from bot.parsing.players import read_players
from bot.play import store as games
from bot.replies import text
from bot.replies.text import name
from bot.store import questions
from rating.match import Player


def finish(db: Database, context: Context, words: str) -> Response:
    cup = organisers_cup(db, context, words, "running")
    standing = queries.standing(db, context.ladder, cup)
    left = text.count(len(standing.to_come), "game")
    if cup.is_knockout:
        due = [f"{text.side(cup.sides[a])} vs {text.side(cup.sides[b])}" for a, b in standing.due]
        return say(
            f"{title(cup)} is a knockout, so it ends with its final: {left} to go. "
            f"Due now: {text.listing(due, 4)}.",
            f"{text.code(context, 'cup walkover @a')} gives up one game, and "
            f"{text.code(context, 'cup withdraw @a')} all of a side's.",
        )
    finished = replace(cup, finished_at=context.now)
    leaders = replace(cup, winners=queries.standing(db, context.ladder, finished).winners)
    if not (leaders.winners and any(result.match for result in standing.results)):
        raise Refusal(f"Nothing has been played in {cup.name}.", instead=f"cup cancel #{cup.id}")
    outcome = "winners:" + ",".join(map(str, leaders.winners))
    if outcome not in (context.confirmed or ()):
        asked_now = replace(context, sent_at=None)
        id_ = questions.ask(db, asked_now, "cup finish", f"#{cup.id}", [outcome])
        question = f"*Finish {text.escape(cup.name)} with {left} unplayed?*"
        changed = "The table has changed since I asked." if context.is_confirmed else ""
        return say(
            text.spaced(changed, question, f"{winners(leaders)} would win."),
            yes_or_no("Yes, finish it", id_, "primary"),
        )
    line = f"{name(context.asker)} finished it, with {left} unplayed."
    return Done(
        news.step(cup, line, f"cup reopen #{cup.id} finished"), steps.advance(db, context, finished)
    )


def cancel(db: Database, context: Context, words: str) -> Response:
    cup, rest = choose(db, context, words, "open", "running")
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    cups.save(db, context.ladder, replace(cup, state="cancelled"))
    effects: list[Effect] = [Refresh(cup.subject)]
    for game in games.of_cup(db, context.ladder, context.now, cup.id):
        effects += steps.call_off(db, context, cup, game)
    line = f"cancelled by {name(context.asker)}. Its matches stay on the ladder."
    return Done(news.step(cup, line, f"cup reopen #{cup.id} cancelled"), effects)


def reopen(db: Database, context: Context, words: str) -> Response:
    """Take back a cup's cancellation, or a league's early finish."""
    cup, rest = choose(db, context, words, "cancelled", "finished")
    if rest not in ("", cup.state):  # a button says which of the two it takes back
        raise Refusal(f"That has been taken back already, and {cup.name} was {cup.state} since.")
    check_is_organiser(context, cup)
    if cup.state == "finished" and not cup.finished_at:
        raise Refusal(f"{cup.name} was played to its end. To change that, correct a match.")
    announcement = news.step(cup, f"{name(context.asker)} reopened it.")
    if cup.is_drawn:
        reopened = replace(cup, finished_at=None)
        return Done(announcement, steps.advance(db, context, reopened, is_correction=True))
    cups.save(db, context.ladder, replace(cup, state="open"))
    return Done(announcement, [Refresh(cup.subject)])


def walkover(db: Database, context: Context, words: str) -> Response:
    cup, named = running_cup(db, context, words)
    check_is_organiser(context, cup)
    if not named:
        raise Refusal("Name a player of the side that gives up.", instead="cup walkover @a")
    giver, taker = next_fixture(db, context, cup, named)
    id_ = cups.add_result(db, context.ladder, cup, taker, giver, None, context.now)
    line = f"a walkover from {text.side(cup.sides[giver])} to {text.side(cup.sides[taker])}."
    announcement = news.step(cup, f"{line} It is not rated.", command("reinstate", cup, id_))
    return Done(announcement, steps.advance(db, context, cup))


def withdraw(db: Database, context: Context, words: str) -> Response:
    cup, named = running_cup(db, context, words)
    if not named:
        raise Refusal("Name who withdraws.", instead="cup withdraw @a")
    return withdraw_players(db, context, cup, named)


def withdraw_players(db: Database, context: Context, cup: Cup, players: list[Player]) -> Done:
    seeds = _permitted_seeds(context, cup, players)
    standing = queries.standing(db, context.ladder, cup)
    for seed in seeds:
        if not any(seed in (fixture.a, fixture.b) for fixture in standing.to_come):
            raise Refusal(f"{cup.sides[seed][0].name} has no games left in {cup.name}.")
        if seed in cup.withdrawn:
            raise Refusal(f"{cup.sides[seed][0].name} has withdrawn already.")
    left = replace(cup, withdrawn=(*cup.withdrawn, *seeds))
    after = queries.standing(db, context.ladder, left)
    if after.is_over and not after.winners:
        raise Refusal("That would leave nobody to win it.", instead=f"cup cancel #{cup.id}")
    sides = [cup.sides[seed] for seed in seeds]
    who = text.listing([text.side(side) for side in sides])
    undo = command("reinstate", cup, *sides)
    partners = [player for side in sides for player in side if player not in players]
    told = news.tell(context, cup, partners, "your partner is out of this cup, and so are you.")
    announcement = news.step(cup, f"{who} withdrew. Games that were played stand.", undo)
    return Done(announcement, [*told, *steps.advance(db, context, left)])


def reinstate(db: Database, context: Context, words: str) -> Response:
    """Take back a withdrawal, given a player's name, or a walkover, given its number."""
    cup, rest = choose(db, context, words, "running", "finished")
    number, _ = take_match_number(rest)
    if number is None:
        cup = _without_withdrawal(db, context, cup, read_players(rest, context) or [context.asker])
        line = f"{name(context.asker)} took a withdrawal back."
    else:
        cup = _without_walkover(db, context, cup, number)
        line = f"{name(context.asker)} took a walkover back."
    return Done(news.step(cup, line), steps.advance(db, context, cup, is_correction=True))


def _without_walkover(db: Database, context: Context, cup: Cup, result_id: int) -> Cup:
    check_is_organiser(context, cup)
    if not cups.remove_walkover(db, cup, result_id):
        raise Refusal("That walkover has already been taken back, or there was none.")
    return replace(cup, counted=tuple(id_ for id_ in cup.counted if id_ != result_id))


def _without_withdrawal(db: Database, context: Context, cup: Cup, players: list[Player]) -> Cup:
    seeds = _permitted_seeds(context, cup, players)
    if not {*seeds} <= {*cup.withdrawn}:
        raise Refusal("That side has not withdrawn, or is back already.")
    cup = replace(cup, withdrawn=tuple(seed for seed in cup.withdrawn if seed not in seeds))
    counting = {*queries.standing(db, context.ladder, cup).counted}
    if cup.winners or not counting.issuperset(cup.counted):  # others would lose what they won
        check_is_organiser(context, cup)
    return cup


def _permitted_seeds(context: Context, cup: Cup, players: list[Player]) -> list[int]:
    """The seeds of these players. Only the organiser and admins may name another side."""
    seeds = []
    for player in players:
        if (seed := cup.seed_of(player)) is None:
            raise Refusal(f"{player.name} is not in {cup.name}.")
        if context.asker not in cup.sides[seed]:
            check_is_organiser(context, cup)
        seeds.append(seed)
    return list(dict.fromkeys(seeds))
