"""The result card, and the question that may come before it."""

from collections.abc import Iterator, Sequence

from bot.replies import text
from bot.replies.model import Button, Note, Reply, say
from bot.replies.text import Voice, name, points
from rating import standings
from rating.match import Match, Player
from rating.rulebook import Rulebook
from rating.rules import Breakdown, Rules, idle_penalty
from rating.service.match_log import Change
from rating.store.matches import Entry

_MONTHS_SHOWN = 8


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
        "; ".join(numbered(entry) for entry in entries),
        [
            headline,
            text.lines(move(player, gain, ratings[player.key]) for player, gain in moved.items()),
            text.lines([*_comebacks(change, rules, voice), *news(change, rules, voice)]),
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


def declined() -> Reply:
    return say("All right. A report that I ask about counts only if you say yes.")


def level_score(score: str) -> str:
    return f"{score} is level. Was it a draw? Add the word `draw` next time, and I won't ask."


def maybe_a_time(score: str) -> str:
    return (
        f"Is {text.escape(score)} a game's score? If you meant a time or a date, try again with "
        "`at 14:30` or `2026-12-20`."
    )


def maybe_a_repeat(entry: Entry, voice: Voice) -> str:
    reported = f", reported by {name(entry.reporter)}" if entry.reporter else ""
    return (
        f"Match #{entry.number} ({voice.time(entry.match.played_at)}{reported}) has the same "
        "players and score. Was this another game?"
    )


def numbered(entry: Entry) -> str:
    return f"#{entry.number} {text.result(entry.match)}"


def move(player: Player, gain: float, rating: float) -> str:
    return f"{name(player)}  {points(gain)} → *{text.rating(rating)}*"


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


def news(change: Change, rules: Rules, voice: Voice) -> Iterator[str]:
    """A new number one, and any past month whose crown has moved."""
    before, after = (
        standings.leaders(records, rules, voice.now) for records in (change.before, change.after)
    )
    if risen := [name(player) for player in after if player not in before]:
        verb = "is" if len(risen) == 1 else "are"
        title = "the new number one" if len(after) == 1 else "now joint number one"
        yield f"🥇 {text.listing(risen)} {verb} {title}!"
    months = list(change.new_kings.items())
    for month, crown in months[:_MONTHS_SHOWN]:
        kings = text.listing([name(gain.player) for gain in crown]) or "nobody"
        yield f"👑 The king of {text.month_name(month)} is now {kings}."
    if others := months[_MONTHS_SHOWN:]:
        yield f"👑 And of {text.count(len(others), 'more month')}: see {voice.code('kings')}."
