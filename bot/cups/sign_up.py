"""Who is in a cup: its sign-up, the draw, and latecomers."""

from contextlib import suppress
from dataclasses import replace
from random import SystemRandom

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import (
    Button,
    Done,
    Effect,
    Live,
    Post,
    Reply,
    Response,
    say,
    yes_or_no,
)
from bot.cups import ending, messages, news, steps
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import SIDES, Cup, seeded_sides
from bot.cups.parsing import read_kind, read_name
from bot.cups.which_cup import (
    check_is_organiser,
    check_nothing_follows,
    choose,
    is_organised_by,
    is_played_by,
    organisers_cup,
)
from bot.parsing.arguments import take_new_name
from bot.parsing.markup import readable
from bot.parsing.players import read_players
from bot.play import store as games
from bot.play.parsing import check_asks_for_no_series
from bot.replies.text import code, mention, name
from bot.replies.text import side as side_name
from bot.store import questions
from rating.match import Player, Side, fold
from rating.service import queries
from rating.store.database import vacuum_after_commit


def new(db: Database, context: Context, text: str) -> Response:
    check_asks_for_no_series(text, "cup new", context)
    title, format_, pairing = read_kind(mrkdwn.encode(readable(text, context.directory)))
    title = read_name(title or f"{context.today:%B} Cup")
    cup = Cup(title, format_ or "knockout", pairing or "drawn", context.asker, context.now)
    _check_name_is_free(db, context, cup)
    return Done(_save_and_show(db, context, cup))


def change_kind(db: Database, context: Context, text: str) -> Response:
    was, rest = choose(db, context, text, "open", fits=is_organised_by(context))
    check_is_organiser(context, was)
    _, format_, pairing = read_kind(rest)
    if not (format_ or pairing):
        raise Refusal("Say knockout or league, or singles, pairs or drawn.")
    cup = replace(was, format=format_ or was.format, pairing=pairing or was.pairing)
    told = []
    if cup.entrants and cup.is_entered_in_pairs != was.is_entered_in_pairs:
        if cup.is_entered_in_pairs:
            cup = replace(cup, entrants=())
            effect = "everyone has to join again, with a partner"
        else:
            cup = replace(cup, entrants=tuple((player,) for player in cup.players))
            effect = "the pairs are split up, and everyone stays in"
        if not context.is_confirmed:
            id_ = questions.ask(db, context, "cup kind", f"#{cup.id} {rest}")
            return say(f"Change {messages.title(cup)}? Then {effect}.", yes_or_no("Change it", id_))
        told = news.tell(context, cup, was.players, f"this cup has changed, so {effect}.")
    _check_has_room(cup, cup.sides_entered)
    return Done(_save_and_show(db, context, cup), told)


def rename(db: Database, context: Context, text: str) -> Response:
    old, title = take_new_name(mrkdwn.encode(readable(text, context.directory)))
    cup, rest = choose(db, context, old, *messages.STATES)
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    cup = replace(cup, name=read_name(title))
    _check_name_is_free(db, context, cup)
    vacuum_after_commit(db)  # the old name may be that of someone who was forgotten
    return Done(
        news.step(cup, f"{name(context.asker)} renamed it."), [_save_and_show(db, context, cup)]
    )


def _check_name_is_free(db: Database, context: Context, cup: Cup) -> None:
    alike = fold(cup.name), fold(f"new {cup.name}")  # `cup New Year` is a look-up
    for other in cups.in_state(db, context.ladder, "open", "running"):
        if other.id != cup.id and fold(other.name) in alike:
            raise Refusal(
                f"There is already a cup called {other.name}.", instead=f"cup #{other.id}"
            )


def join(db: Database, context: Context, text: str) -> Response:
    def fits(cup: Cup, rest: str) -> bool:
        is_for_me = context.asker not in cup.players and cup.is_entered_in_pairs == bool(rest)
        return is_for_me and cup.state == "open"

    cup, rest = choose(db, context, text, "open", "running", fits=fits, prefers="open")
    partners = [player for player in read_players(rest, context) if player != context.asker]
    if context.member.is_bot:
        raise Refusal("The console can't play.", instead="cup add @a")
    _check_is_not_in(cup, [context.asker])
    if cup.is_drawn:
        raise Refusal(
            f"{cup.name} has started. Ask its organiser, {cup.organiser.name}, to add you."
        )
    if partners and not cup.is_entered_in_pairs:
        raise Refusal(f"In {cup.name}, everyone enters alone.", instead="cup join")
    if not partners and cup.is_entered_in_pairs:
        return say(
            f"{messages.title(cup)} is entered as a pair. Who is your partner?",
            (messages.partner_picker(cup),),
        )
    entered = _enter(db, context, cup, [context.asker, *partners], "cup join with @partner")
    told = f"{name(context.asker)} entered you two in this cup. You can leave if you'd rather not."
    return Done(entered, news.tell(context, cup, partners, told))


def add(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(
        db, context, text, "open", "running", fits=is_organised_by(context), prefers="open"
    )
    check_is_organiser(context, cup)
    if not (players := read_players(rest, context)):
        raise Refusal("Name who should be added.", instead="cup add @a")
    if cup.is_drawn:
        return _enter_late(db, context, cup, players)
    return Done(_enter(db, context, cup, players, "cup add @a @b"))


def _check_is_not_in(cup: Cup, players: list[Player]) -> None:
    for player in players:
        if player in cup.players:
            raise Refusal(f"{player.name} is already in {cup.name}.")


def _enter_late(db: Database, context: Context, cup: Cup, players: list[Player]) -> Done:
    _check_is_not_in(cup, players)
    reserves = [player for player in cup.reserves if player not in players]
    size = len(cup.sides[0])
    side = tuple(players if len(players) >= size else players + reserves)
    if len(side) != size:
        example = "cup add @a" if size == 1 else "cup add @a @b"
        raise Refusal(f"{cup.name} has started, so add one whole side at a time.", instead=example)
    _check_has_room(cup, len(cup.sides) + 1)
    byes = (_free_bye(db, context, cup),) if cup.is_knockout else ()
    cup = replace(
        cup,
        sides=(*cup.sides, side),
        byes_taken=cup.byes_taken + byes,
        latecomers=cup.latecomers + 1,
    )
    against = side_name(cup.sides[byes[0]]) if byes else "everyone"
    line = f"{name(context.asker)} added {' &amp; '.join(map(mention, side))}, to play {against}."
    undo = messages.command("remove", cup, side)
    return Done(news.step(cup, line, undo), steps.advance(db, context, cup))


def _free_bye(db: Database, context: Context, cup: Cup) -> int:
    """The weakest seed that had a bye, and has not been to the table since."""
    standing = cup_queries.standing(db, context.ladder, cup)
    byes = [f.a for f in standing.rounds[0] if f.is_bye and f.a is not None]
    under_way = (g for g in games.of_cup(db, context.ladder, context.now, cup.id) if g.table_at)
    taken = {cup.seed_of(player) for game in under_way for player in game.players}
    taken |= {*cup.withdrawn, *(s for r in standing.begun if r.id for s in (r.a, r.b))}
    if free := {*byes} - taken:
        return max(free)
    why = "every side that had one has played since" if byes else "its first round is full"
    raise Refusal(f"A latecomer takes over a bye, and {cup.name} has none left: {why}.")


def _check_has_room(cup: Cup, sides: int) -> None:
    if sides > (most := SIDES[cup.format][-1]):
        raise Refusal(f"{cup.name} is full: a {cup.format} has {most} sides at most.")


def leave(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(
        db, context, text, "open", "running", fits=is_played_by(context), prefers="open"
    )
    check_nothing_follows(rest)
    partners = cup.partners_of(context.asker)
    if cup.seed_of(context.asker) is not None:
        # A button may be the sign-up's, and a word in a thread may be about one game.
        may_mean_less = not context.is_typed or context.thread
        if may_mean_less or partners:
            return _ask_to_withdraw(context, cup, partners)
        return ending.withdraw_players(db, context, cup, [context.asker])
    if partners and not context.is_confirmed:
        id_ = questions.ask(db, context, "cup leave", f"#{cup.id}")
        return say(
            f"Leave {messages.title(cup)}? That takes {side_name(partners)} out too.",
            yes_or_no("Yes, leave", id_, "danger"),
        )
    return _take_out(db, context, cup, [context.asker])


def leave_all(db: Database, context: Context) -> list[Effect]:
    """Take the asker out of every sign-up, and withdraw them from every running cup."""
    me = context.asker
    taken = []
    for cup in cups.in_state(db, context.ladder, "open", "running"):
        step = _take_out if cup.seed_of(me) is None else ending.withdraw_players
        with suppress(Refusal):  # they are not in it, or have no games left to give up
            taken.append(step(db, context, cup, [me]))
    return [effect for done in taken for effect in (done.announcement, *done.effects)]


def _ask_to_withdraw(context: Context, cup: Cup, partners: Side) -> Reply:
    question = f"{messages.title(cup)} has started. Leaving gives up all your games in it."
    if partners:
        question += (
            f" That puts {side_name(partners)} out too. {name(cup.organiser)} can bring in a "
            f"substitute instead, with {code(context, 'cup swap @out @in')}."
        )
    return say(question, (Button("Withdraw", f"cup withdraw #{cup.id} me", "danger"),))


def remove(db: Database, context: Context, text: str) -> Response:
    def fits(cup: Cup, rest: str) -> bool:
        return set(read_players(rest, context)) <= set(cup.players)

    cup, rest = choose(db, context, text, "open", "running", fits=fits, prefers="open")
    check_is_organiser(context, cup)
    if not (players := read_players(rest, context)):
        raise Refusal("Name who should be removed.", instead="cup remove @a")
    if not (cup.is_drawn and {*players} & {*cup.players}):
        return _take_out(db, context, cup, players)
    # Only the latest latecomer can go without a trace, as the others' seeds must stay.
    last = len(cup.sides) - 1
    if not cup.is_latest_latecomer(players) or cups.has_results(db, cup, last):
        raise Refusal(f"{cup.name} has started.", instead="cup withdraw @a")
    line = f"{name(context.asker)} took {side_name(cup.sides[last])} out again."
    cup = replace(
        cup,
        sides=cup.sides[:last],
        byes_taken=cup.byes_taken[:-1],
        latecomers=cup.latecomers - 1,
        withdrawn=tuple(seed for seed in cup.withdrawn if seed != last),
    )
    return Done(news.step(cup, line), steps.advance(db, context, cup))


def _enter(db: Database, context: Context, cup: Cup, players: list[Player], example: str) -> Live:
    _check_is_not_in(cup, players)
    if cup.is_entered_in_pairs and len(players) != 2:
        raise Refusal(f"{cup.name} is entered as a pair.", instead=example)
    sides = [tuple(players)] if cup.is_entered_in_pairs else [(player,) for player in players]
    entered = replace(cup, entrants=(*cup.entrants, *sides))
    _check_has_room(cup, entered.sides_entered)
    return _save_and_show(db, context, entered)


def _take_out(db: Database, context: Context, cup: Cup, players: list[Player]) -> Done:
    """Take out entrants who have no side: anyone before the draw, or the reserve after it."""
    for player in players:
        if not any(player in side for side in cup.entrants):
            raise Refusal(f"{player.name} is not in {cup.name}.")
    left = replace(cup, entrants=tuple(side for side in cup.entrants if not {*side} & {*players}))
    partners = [player for player in cup.players if player not in (*left.players, *players)]
    told = "your partner is out of this cup, and so are you until you enter again."
    return Done(_save_and_show(db, context, left), news.tell(context, cup, partners, told))


def start(db: Database, context: Context, text: str) -> Response:
    cup = organisers_cup(db, context, text, "open")
    if cup.sides_entered < (fewest := SIDES[cup.format].start):
        players = fewest * (1 if cup.pairing == "singles" else 2)
        raise Refusal(
            f"A {cup.format} takes {fewest} sides, so {cup.name} needs {players} players. "
            f"It has {len(cup.players)}."
        )
    ratings = queries.real_ratings(db, context.ladder, cup.players, context.now)
    sides = seeded_sides(cup.entrants, cup.pairing, ratings, SystemRandom())
    drawn = replace(cup, sides=tuple(sides), drawn_at=context.now)
    told = news.tell(context, cup, drawn.reserves, "the numbers are odd, so you are the reserve.")
    effects = [Post(news.started(drawn, context)), *told, *steps.advance(db, context, drawn)]
    return Done(Live(cup.subject), effects)


def _save_and_show(db: Database, context: Context, cup: Cup) -> Live:
    return Live(cups.save(db, context.ladder, cup).subject)
