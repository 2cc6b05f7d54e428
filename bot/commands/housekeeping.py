"""Rules, ladders, guests, muting and the export."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.commands.context import Announcement, Context
from bot.parsing.arguments import read_new_ladder, read_rule_changes
from bot.parsing.markup import typed_guest
from bot.parsing.players import read_players
from bot.replies import corrections, formula, office
from bot.replies.model import File, Reply
from rating import ladder, pools
from rating.errors import Refusal
from rating.sheets.export import as_csv
from rating.store import entries, ladders, log, people, tallies
from rating.store.ladders import Ladder


def set_rules(context: Context, text: str) -> Announcement:
    changes, since = read_rule_changes(text, context.speaker)
    values = pools.set_rules(context.db, context.ladder, changes, since, context.now)
    return Announcement(formula.rules_changed(values, context.asker, context.voice), context.ladder)


def list_ladders(context: Context, text: str) -> Reply:
    if text:
        raise Refusal("To start a ladder, say “new”.", instead="ladder new London Europe/London")
    return office.ladders(ladders.every(context.db), context.voice)


def new_ladder(context: Context, text: str) -> Announcement:
    db, channel = context.db, context.channel
    name, zone = read_new_ladder(text)
    if channel and channel.startswith("D"):
        raise Refusal("A ladder needs a channel. Type this in the one that will be its home.")
    made = pools.named(db, name)
    if not (made and channel and _is_unfinished(context, made, zone)):
        made = pools.create(db, name, zone or context.ladder.zone)
    elif zone:
        made = pools.move_to_zone(db, made, zone)
    if channel:
        made = pools.move_to_channel(db, replace(made, connected_at=context.now), channel)
    return Announcement(office.new_ladder(made, context.asker), made)


def _is_unfinished(context: Context, made: Ladder, zone: ZoneInfo | None) -> bool:
    """Made in the console and waiting for a channel, or just started here in the wrong zone."""
    if not made.channel:
        return True
    is_main = made == ladders.every(context.db)[0]  # whose zone is a setting
    is_new_here = made.channel == context.channel and not log.last_number(context.db, made)
    return is_new_here and not is_main and zone not in (None, made.zone)


def guests(context: Context, _: str) -> Reply:
    records = [r for r in tallies.records(context.db, context.ladder) if r.player.is_guest]
    records.sort(key=lambda record: -record.matches)
    suggestions = context.speaker.directory.suggestions()
    offers: list[office.LinkOffer] = []
    for record in records:
        if len(offers) < office.LINKS_OFFERED and (near := suggestions.nearest(record.player.name)):
            command = f"link {typed_guest(record.player.name)} <@{near.id}>"
            offers.append(office.LinkOffer(record, near.player, command))
    return office.guests(records, offers, context.voice)


def link(context: Context, text: str) -> Announcement:
    as_typed = replace(context.speaker, known_guest=lambda guest: guest)
    pair = sorted(read_players(text, as_typed), key=lambda player: not player.is_guest)
    if [player.is_guest for player in pair] != [True, False]:
        raise Refusal("I need one guest and one account.", instead="link guest:Name @a")
    guest, account = pair
    shown = people.as_known(context.db, context.ladder, guest)
    change = ladder.merge(context.db, context.ladder, guest, account, context.asker, context.now)
    reply = corrections.linked(
        shown, account, change, context.rulebook, context.asker, context.voice
    )
    return Announcement(reply, context.ladder)


def mute(context: Context, text: str, *, muted: bool) -> Reply:
    if context.one_player(text) not in (None, context.asker):
        raise Refusal("You can only mute and unmute yourself.")
    people.set_muted(context.db, people.enrol(context.db, context.ladder, context.asker), muted)
    return office.muted(muted, context.voice)


def export(context: Context, _: str) -> Reply:
    if context.speaker.member.is_outsider:
        raise Refusal("Only members of this workspace can export its matches.")
    content, matches = as_csv(entries.standing(context.db, context.ladder), context.ladder.zone)
    name = f"matches-{context.now.astimezone(context.ladder.zone):%Y-%m-%d}.csv"
    return office.export(matches, File(name, f"Matches of {context.ladder.name}", lambda: content))
