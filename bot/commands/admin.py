"""Rules, ladders, guests and the export."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import read_new_ladder, read_rule_changes
from bot.parsing.markup import typed_guest
from bot.parsing.players import read_players
from bot.refusal import Refusal
from bot.replies import admin, corrections, formula
from bot.replies.model import File, Post, Reply, Result
from bot.sheets.export import as_csv
from rating.ladder import Ladder
from rating.service import ladder_admin, match_log
from rating.store import ladders, matches, people, ratings


def set_rules(db: Database, context: Context, text: str) -> Result:
    changes, since = read_rule_changes(text, context)
    values = ladder_admin.set_rules(db, context.ladder, changes, since, context.now)
    return Post(formula.rules_changed(values, context.asker, context))


def list_ladders(db: Database, context: Context, text: str) -> Reply:
    if text:
        raise Refusal("To start a ladder, say “new”.", instead="ladder new London Europe/London")
    return admin.ladders(ladders.every(db), context)


def new_ladder(db: Database, context: Context, text: str) -> Result:
    channel = context.channel
    name, zone = read_new_ladder(text)
    if channel and channel.startswith("D"):
        raise Refusal("A ladder needs a channel. Type this in the one that will be its home.")
    made = ladder_admin.named(db, name)
    if not (made and channel and _is_unfinished(db, context, made, zone)):
        made = ladder_admin.create(db, name, zone or context.ladder.zone)
    elif zone:
        made = ladder_admin.move_to_zone(db, made, zone)
    if channel:
        made = ladder_admin.move_to_channel(db, replace(made, connected_at=context.now), channel)
    return Post(admin.new_ladder(made, context.asker), ladder=made)


def _is_unfinished(db: Database, context: Context, made: Ladder, zone: ZoneInfo | None) -> bool:
    """Made in the console and waiting for a channel, or just started here in the wrong zone."""
    if not made.channel:
        return True
    is_main = made == ladders.every(db)[0]  # whose zone is a setting
    is_new_here = made.channel == context.channel and not matches.last_number(db, made)
    return is_new_here and not is_main and zone not in (None, made.zone)


def guests(db: Database, context: Context, _: str) -> Reply:
    records = [r for r in ratings.records(db, context.ladder) if r.player.is_guest]
    records.sort(key=lambda record: -record.matches)
    suggestions = context.directory.suggestions()
    offers: list[admin.LinkOffer] = []
    for record in records:
        if len(offers) < admin.LINKS_OFFERED and (near := suggestions.nearest(record.player.name)):
            command = f"link {typed_guest(record.player.name)} <@{near.id}>"
            offers.append(admin.LinkOffer(record, near.player, command))
    return admin.guests(records, offers, context)


def link(db: Database, context: Context, text: str) -> Result:
    as_typed = replace(context, known_guest=lambda guest: guest)
    pair = sorted(read_players(text, as_typed), key=lambda player: not player.is_guest)
    if [player.is_guest for player in pair] != [True, False]:
        raise Refusal("I need one guest and one account.", instead="link guest:Name @a")
    guest, account = pair
    shown = people.as_known(db, context.ladder, guest)
    change = match_log.merge(db, context.ladder, guest, account, context.asker, context.now)
    reply = corrections.linked(shown, account, change, context)
    return Post(reply)


def export(db: Database, context: Context, _: str) -> Reply:
    if not context.member.is_known:
        raise Refusal(
            "Slack has not told me yet whether you are of this workspace. Please try again."
        )
    if context.member.is_outsider:
        raise Refusal("Only members of this workspace can export its matches.")
    content, count = as_csv(matches.standing(db, context.ladder), context.ladder.zone)
    name = f"matches-{context.now.astimezone(context.ladder.zone):%Y-%m-%d}.csv"
    return admin.export(count, File(name, f"Matches of {context.ladder.name}", lambda: content))
