"""The result card, the question before it, and the announcements of corrections."""

from collections.abc import Iterator, Sequence
from typing import Literal

from bot.replies import text
from bot.replies.model import Button, Note, Reply, say
from bot.replies.text import Voice, name, points
from rating import standings
from rating.ladder import Change
from rating.match import Match, Player
from rating.rounding import tenths
from rating.rulebook import Rulebook
from rating.rules import Breakdown, Rules, idle_penalty
from rating.store.entries import Entry

_MOVERS_SHOWN = 8


def card(change: Change, rulebook: Rulebook, by: Player, voice: Voice) -> Reply:
    entries = change.entries
    first, numbers = entries[0], " ".join(str(entry.number) for entry in entries)

    def details(entry: Entry) -> str:
        backdated = voice.time(entry.match.played_at) != voice.time(voice.now)
        return text.dotted(
            *bonuses(entry.match, entry.breakdown(rulebook)),
            f"played {voice.time(entry.match.played_at)}" if backdated else "",
        )

    if len(entries) == 1:
        headline = f"*{text.result(first.match)}*"
        small_print = text.dotted(f"Match #{first.number}", details(first))
    else:
        headline = text.lines(
            text.dotted(f"#{entry.number} *{text.result(entry.match)}*", details(entry))
            for entry in entries
        )
        small_print = f"{len(entries)} games"

    moved: dict[Player, float] = {}
    for entry in entries:
        for player in entry.match.winners_first().players:
            moved[player] = moved.get(player, 0) + entry.change_for(player)
    ratings = {record.player.key: record.rating for record in change.after}
    rules = rulebook.at(voice.now)
    return Reply(
        "; ".join(_numbered(entry) for entry in entries),
        [
            headline,
            text.lines(_move(player, gain, ratings[player.key]) for player, gain in moved.items()),
            text.lines([*_comebacks(change, rules, voice), *_news(change, rules, voice)]),
            Note(text.dotted(small_print, f"reported by {name(by)}")),
            (
                Button("Undo", f"undo {numbers}"),
                Button("Why?", f"why {numbers}"),
                Button("Rematch", f"form rematch {entries[-1].number}"),
            ),
        ],
    )


def bonuses(match: Match, breakdown: Breakdown) -> list[str]:
    solo = max(breakdown.solo_a, breakdown.solo_b)
    labels = [
        ("🥚 egg", breakdown.egg),
        (f"margin of {abs(match.goals_a - match.goals_b)}", breakdown.margin),
        ("solo", solo),
    ]
    return [f"{label} ×{multiplier:g}" for label, multiplier in labels if multiplier != 1]


def question(
    matches: Sequence[Match], reasons: Sequence[str], question_id: int, label: str
) -> Reply:
    return Reply(
        f"Not recorded yet. {' '.join(reasons)}",
        [
            "*Not recorded yet.* " + text.lines(reasons),
            text.lines(f"> {text.result(match)}" for match in matches),
            (Button(label, f"confirm {question_id}", "primary"),),
        ],
    )


def level_score(score: str) -> str:
    return f"{score} is level. Was it a draw? Add the word `draw` next time, and I won't ask."


def maybe_a_time(score: str) -> str:
    return (
        f"Is {text.escape(score)} another game? If you meant a time or a date, report again with "
        "`at 14:30` or `2026-12-20`."
    )


def maybe_a_repeat(entry: Entry, voice: Voice) -> str:
    reported = f", reported by {name(entry.reporter)}" if entry.reporter else ""
    return (
        f"Match #{entry.number} ({voice.time(entry.match.played_at)}{reported}) has the same "
        "players and score. Was this another game?"
    )


def undone_or_restored(
    action: Literal["undo", "restore"], change: Change, rules: Rules, by: Player, voice: Voice
) -> Reply:
    sign, verb, opposite = (
        ("↩️", "undid", "restore") if action == "undo" else ("↪️", "restored", "undo")
    )
    numbers = [str(entry.number) for entry in change.entries]
    which = ("match #" if len(numbers) == 1 else "matches #") + ", #".join(numbers)
    return say(
        f"{sign} *{name(by)} {verb} {which}*",
        text.lines(f"> {_numbered(entry)}" for entry in change.entries),
        *_consequences(change, rules, voice),
        (Button(opposite.title(), f"{opposite} {' '.join(numbers)}"),),
    )


def edited(was: Match, change: Change, rules: Rules, by: Player, voice: Voice) -> Reply:
    (entry,) = change.entries

    def version(match: Match) -> str:
        moved = was.played_at != entry.match.played_at
        return text.dotted(text.result(match), voice.time(match.played_at) if moved else "")

    return say(
        f"✏️ *{name(by)} edited match #{entry.number}*",
        f"> Was: {version(was)}\n> Now: {version(entry.match)}",
        *_consequences(change, rules, voice),
        (Button("Why?", f"why {entry.number}"),),
    )


def linked(
    guest: Player, account: Player, change: Change, rules: Rules, by: Player, voice: Voice
) -> Reply:
    matches = text.count(sum(not entry.undone for entry in change.entries), "match", "matches")
    return say(
        f"🔗 *{name(by)} linked the guest {name(guest)} to {name(account)}*, with {matches}",
        *_consequences(change, rules, voice, gone=guest),
    )


def _numbered(entry: Entry) -> str:
    return f"#{entry.number} {text.result(entry.match)}"


def _move(player: Player, gain: float, rating: float) -> str:
    return f"{name(player)}  {points(gain)} → *{text.rating(rating)}*"


def _consequences(
    change: Change, rules: Rules, voice: Voice, gone: Player | None = None
) -> list[str]:
    """Whose rating moved: those in the match first, then those it rippled out to."""
    before = {record.player: record.rating for record in change.before if record.player != gone}
    after = {record.player: record.rating for record in change.after}
    involved = {player for entry in change.entries for player in entry.match.players}
    gains = {p: after.get(p, rules.start) - before.get(p, rules.start) for p in before | after}
    movers = sorted(
        (player for player, gain in gains.items() if tenths(gain)),
        key=lambda player: (player not in involved, -abs(tenths(gains[player])), -gains[player]),
    )
    moves = [
        _move(player, gains[player], after[player])
        if player in after
        else f"{name(player)}  {points(gains[player])}, and has no matches now"
        for player in movers[:_MOVERS_SHOWN]
    ]
    if others := movers[_MOVERS_SHOWN:]:
        most = max(abs(tenths(gains[player])) for player in others)
        moves.append(f"…and {text.count(len(others), 'other')}, by up to {most:.1f}")
    return [text.lines(moves) or "No rating moved.", text.lines(_news(change, rules, voice))]


def _comebacks(change: Change, rules: Rules, voice: Voice) -> Iterator[str]:
    back = {
        player.key
        for entry in change.entries
        if not idle_penalty(rules, voice.now - entry.match.played_at)
        for player in entry.match.players
    }
    for record in change.before:
        if record.player.key in back and (
            penalty := idle_penalty(rules, voice.now - record.last_played)
        ):
            yield f"👋 {name(record.player)} is back: the {penalty:g}-point idle penalty is gone."


def _news(change: Change, rules: Rules, voice: Voice) -> Iterator[str]:
    before, after = (
        standings.leaders(records, rules, voice.now) for records in (change.before, change.after)
    )
    if risen := [name(player) for player in after if player not in before]:
        verb = "is" if len(risen) == 1 else "are"
        title = "the new number one" if len(after) == 1 else "now joint number one"
        yield f"🥇 {text.listing(risen)} {verb} {title}!"
    months = list(change.new_kings.items())
    for month, crown in months[:_MOVERS_SHOWN]:
        kings = text.listing([name(gain.player) for gain in crown]) or "nobody"
        yield f"👑 The king of {text.month_name(month)} is now {kings}."
    if others := months[_MOVERS_SHOWN:]:
        yield f"👑 And of {text.count(len(others), 'more month')}: see {voice.code('kings')}."
