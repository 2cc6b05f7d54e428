"""Invented offices, for the tests of every surface and for the benchmark."""

import itertools
import random
from datetime import timedelta

from bot.importing import steps as imports
from bot.importing.model import Changes, ImportedFile
from rating.match import Match, Player, guest

ORDINARY_NAMES = [
    "Amara",
    "Bastian",
    "Chiyo",
    "Dagny",
    "Emeka",
    "Farah",
    "Gustavo",
    "Hanne",
    "Ismail",
    "Jonna",
]
FIRST_NAMES = """Michael Christina Alexander Priyanka Sebastian Mohammed Katarzyna Frederik Olivia
    Jean-Baptiste Magdalena Thomas Oluwaseun Charlotte Benjamin Søren Isabella Nikolaj Yuki
    Maximilian"""
SURNAMES = """Vestergaard Okonkwo Papadopoulos Nguyen Lindqvist Fernández Whitaker Christoffersen
    Kowalczyk Ramaswamy Müller"""
NOT_FIRST_NAME_FIRST = ["Big Dave", "The Wall", "J. Smith", "Aal, Ann", "Mr Spin"]
AWKWARD_NAMES = [
    "<!channel> <@UADMIN> & <https://example.com|click>",
    "@here @everyone *bold* _slant_ ~gone~ `code` :smile:",
    "Wolfeschlegelsteinhausenbergerdorff Maximiliana von und zu Hohenlohe-Langenburg",
    "山田太郎左衛門",
    "عبد الرحمن بن خالد",
    "Αλέξανδρος Παπαδόπουλος",
    "> $x^2$ &amp; <<<&&&>>> <<<&&&>>> <<<&&&>>>",
    "👩‍👩‍👧‍👦" * 8,
]


def ordinary(slack):
    return _enrol(slack, ORDINARY_NAMES)


def with_full_names(slack, count):
    """Up to 220. Two are called Michael, and from the twenty-first on all share a first name."""
    firsts = itertools.chain(["Michael"], itertools.cycle(FIRST_NAMES.split()))
    names = map(" ".join, zip(firsts, itertools.cycle(SURNAMES.split()), strict=False))
    return _enrol(slack, itertools.islice(names, count))


def crowded(slack):
    """240 players: long, non-Latin and markup-laden names, a sixth of them guests."""
    names = [f"{AWKWARD_NAMES[n % len(AWKWARD_NAMES)][:75]} {n}" for n in range(240)]
    return _enrol(slack, names[:200]) + [
        guest(f"{name[:35]} {n}") for n, name in enumerate(names[200:])
    ]


def _enrol(slack, names):
    players = [Player(f"UP{number:04}", name) for number, name in enumerate(names)]
    for player in players:
        slack.add_user(player.key, player.name, handle=player.key.lower())
    return players


def invented_matches(players, count, end, days, seed=1):
    """Evenly spread up to `end`: two thirds 2v2, and earlier players a little stronger."""
    dice = random.Random(seed)
    for number in range(count):
        size_a, size_b = dice.choice([(2, 2)] * 6 + [(1, 1)] * 2 + [(1, 2)])
        seats = dice.sample(range(len(players)), size_a + size_b)
        a, b = seats[:size_a], seats[size_a:]
        edge = (sum(b) / size_b - sum(a) / size_a) / len(players) / 2
        goals = (10, dice.randrange(10))[:: 1 if dice.random() < 0.5 + edge else -1]
        when = end - timedelta(days=days * (1 - number / count))
        yield Match(tuple(players[n] for n in a), tuple(players[n] for n in b), *goals, when)


def fill(bot, matches):
    with bot.database() as (db, ladder):
        imports.add(
            db,
            ladder,
            ImportedFile("log.csv"),
            Changes(list(matches)),
            guest("importer"),
            bot.clock(),
        )
