"""The rules once more, in the plainest way and sharing no code with the product."""

from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal


def rounded(value, places):
    return Decimal(f"{value:.8f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def replay(matches, rule_at, zone, set_ratings=()):
    """Ratings, monthly sums and last matches. A match is (when, side, side, goals, goals).

    A set rating is (when, player, rating), and comes before any match of its instant.
    """
    ratings, last_played, set_at = {}, {}, {}
    months = defaultdict(lambda: defaultdict(float))
    for when, *entry in sorted([*set_ratings, *matches], key=lambda entry: entry[0]):
        if len(entry) == 2:
            player, rating = entry
            ratings[player] = rating
            set_at[player] = when
            continue
        *sides, goals_a, goals_b = entry
        for player in sides[0] + sides[1]:
            ratings.setdefault(player, rule_at("start", when))
        means = [sum(ratings[player] for player in side) / len(side) for side in sides]
        for own, other, scored, conceded in (0, 1, goals_a, goals_b), (1, 0, goals_b, goals_a):
            expected = 1 / (1 + 10 ** ((means[other] - means[own]) / 400))
            actual = 0.5 if scored == conceded else int(scored > conceded)
            change = rule_at("k", when) * (actual - expected)
            if scored != conceded and 0 in (scored, conceded):
                change *= rule_at("egg", when)
            if abs(scored - conceded) >= 2:
                change *= rule_at("margin", when)[min(abs(scored - conceded), 5) - 2]
            if (len(sides[own]), len(sides[other])) == (1, 2):
                change *= rule_at("solo", when)
            for player in sides[own]:
                ratings[player] += change
                months[when.astimezone(zone).strftime("%Y-%m")][player] += change
                last_played[player] = when
    return ratings, months, set_at | last_played


def with_rule(history, since, value):
    """A rule's (since, value) rows after a change, which replaces any later ones."""
    return [*(row for row in history if row[0] < since), (since, value)]


def default_rule(name, _when):
    """The house rules as they have stood since June 2026."""
    return {"start": 1000, "k": 32, "solo": 1.5, "egg": 1.25, "margin": (1.2, 1.3, 1.4, 1.5)}[name]


def penalty(last_played, now, closed_days, zone):
    """Walks from midnight to midnight, and counts what falls on a day that is not closed."""
    idle = timedelta()
    moment = last_played
    while moment < now:
        day = moment.astimezone(zone).date()
        next_day = datetime.combine(day + timedelta(1), time(), zone).astimezone(UTC)
        if day not in closed_days:
            idle += min(next_day, now) - moment
        moment = next_day
    return 50 * (idle.days // 7) if idle > timedelta(7) else 0


def ranks(ratings, last_played, now, closed_days=(), zone=UTC):
    shown = {}
    for player, rating in ratings.items():
        shown[player] = rounded(rating - penalty(last_played[player], now, closed_days, zone), 0)
    return {
        player: 1 + sum(other > own for other in shown.values()) for player, own in shown.items()
    }


def kings(months):
    return {
        month: {p for p, gain in sums.items() if rounded(gain, 1) == rounded(max(sums.values()), 1)}
        for month, sums in months.items()
    }


def meetings(games):
    """For each report, each side's games won and goals. A game is (report, a, b, goals, goals)."""
    reports = defaultdict(lambda: (defaultdict(int), defaultdict(int)))
    for report, a, b, goals_a, goals_b in games:
        won, goals = reports[report]
        for side, scored, conceded in (a, goals_a, goals_b), (b, goals_b, goals_a):
            won[side] += scored > conceded
            goals[side] += scored
    return list(reports.values())


def knockout(sides, games):
    """Who is due to meet, and the champions. The games are oldest first."""
    size = 2
    while size < len(sides):
        size *= 2

    def winner(seed, width):
        """Of the part of the bracket whose best seed this is, in a field of `width`."""
        if width == size:
            return sides[seed] if seed < len(sides) else "bye"
        pair = {winner(seed, 2 * width), winner(2 * width - 1 - seed, 2 * width)}
        if "bye" in pair or None in pair:
            return None if None in pair else (pair - {"bye"}).pop()
        for won, _ in meetings(games):
            if set(won) == pair and len(set(won.values())) == 2:
                return max(won, key=won.get)
        due.append(pair)
        return None

    due = []
    champion = winner(0, 1)
    return due, {champion} - {None}


def league(sides, games):
    first = {}
    for won, goals in meetings(games):
        first.setdefault(frozenset(won), (won, goals))
    due = [{a, b} for a in sides for b in sides if a < b and frozenset((a, b)) not in first]

    def totals(side, others):
        wins = difference = scored = 0
        for other in others:
            if frozenset((side, other)) in first:
                won, goals = first[frozenset((side, other))]
                wins += 1 if won[side] > won[other] else 0.5 * (won[side] == won[other])
                difference += goals[side] - goals[other]
                scored += goals[side]
        return wins, difference, scored

    merits = {}
    for side in sides:
        wins, *goals = totals(side, sides)
        level = [other for other in sides if totals(other, sides)[0] == wins]
        merits[side] = wins, totals(side, level)[0], *goals
    return due, {side for side in sides if not due and merits[side] == max(merits.values())}
