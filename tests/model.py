"""The rules once more, in the plainest way and sharing no code with the product."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal


def rounded(value, places):
    return Decimal(f"{value:.8f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def replay(matches, rule_at, zone):
    """Ratings, monthly sums and last matches. A match is (when, side, side, goals, goals)."""
    ratings, last_played = {}, {}
    months = defaultdict(lambda: defaultdict(float))
    for when, *sides, goals_a, goals_b in sorted(matches, key=lambda match: match[0]):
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
    return ratings, months, last_played


def default_rule(name, _when):
    """The house rules as they have stood since June 2026."""
    return {"start": 1000, "k": 32, "solo": 1.5, "egg": 1.25, "margin": (1.2, 1.3, 1.4, 1.5)}[name]


def ranks(ratings, last_played, now):
    shown = {}
    for player, rating in ratings.items():
        idle_days = (now - last_played[player]).total_seconds() / 86400
        shown[player] = rounded(rating - (50 * int(idle_days / 7) if idle_days > 7 else 0), 0)
    return {
        player: 1 + sum(other > own for other in shown.values()) for player, own in shown.items()
    }


def kings(months):
    return {
        month: {p for p, gain in sums.items() if rounded(gain, 1) == rounded(max(sums.values()), 1)}
        for month, sums in months.items()
    }


def knockout(sides, games):
    """Who is due to meet, and the champions. A game is (name, name, goals, goals), oldest first."""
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
        for a, b, goals_a, goals_b in games:
            if {a, b} == pair and goals_a != goals_b:
                return a if goals_a > goals_b else b
        due.append(pair)
        return None

    due = []
    champion = winner(0, 1)
    return due, {champion} - {None}


def league(sides, games):
    first = {}
    for a, b, goals_a, goals_b in games:
        first.setdefault(frozenset((a, b)), {a: goals_a, b: goals_b})
    due = [{a, b} for a in sides for b in sides if a < b and frozenset((a, b)) not in first]

    def totals(side, others):
        scores = [
            (g[side], g[o]) for o in others if o != side and (g := first.get(frozenset((side, o))))
        ]
        wins = sum(1 if own > other else 0.5 * (own == other) for own, other in scores)
        return wins, sum(own - other for own, other in scores), sum(own for own, _ in scores)

    merits = {}
    for side in sides:
        wins, *goals = totals(side, sides)
        level = [other for other in sides if totals(other, sides)[0] == wins]
        merits[side] = wins, totals(side, level)[0], *goals
    return due, {side for side in sides if not due and merits[side] == max(merits.values())}
