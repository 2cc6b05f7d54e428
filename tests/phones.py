"""An offline office as its people see it: messages to read, and forms to fill in."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.app import dispatch
from bot.app.routing import route
from bot.slack.forms import report as form
from bot.slack.listeners import _submitted, read_action
from bot.slack.origin import Origin
from rating.calendar import from_micros
from tests.fake_slack.web_api import Shown
from tests.offline import Office

NAMES = {
    "UANNA": "Anna Berg",
    "UBEN": "Ben Okafor",
    "UCHLOE": "Chloé Martin",
    "UDAVID": "David Kim",
    "UEMMA": "Emma Larsen",
    "UFARID": "Farid Haddad",
    "UGRETA": "Greta Novak",
    "UHUGO": "Hugo Silva",
    "UANNAH": "Anna Holm",
}


def people_in(words):
    return tuple(id_ for id_, name in NAMES.items() if name in words)


class Result(NamedTuple):
    winners: tuple
    losers: tuple
    conceded: int  # games go to 10

    @classmethod
    def quoted_in(cls, line):
        winners, losers, conceded = re.search(r"(.*) beat (.*) 10-(\d)", line).groups()
        return cls(people_in(winners), people_in(losers), int(conceded))

    @property
    def players(self):
        return self.winners + self.losers

    @property
    def sides(self):
        return {self.winners, self.losers}

    @property
    def in_full(self):
        winners, losers = (" ".join(f"<@{id_}>" for id_ in side) for side in self[:2])
        return f"{winners} vs {losers} 10-{self.conceded}"


@dataclass(frozen=True)
class Notice:
    """What an open call or game says. A call has seats, but neither sides nor a status."""

    players: tuple
    sides: tuple = ()
    status: str = ""

    @classmethod
    def on(cls, message):
        buttons = message.buttons
        lines = message.text.splitlines()
        if any(label.endswith("Other score") for label in buttons):
            sides = tuple(map(people_in, lines[0].split(" vs ")))
            return cls(sides[0] + sides[1], sides, lines[1].partition(" · ")[0])
        if "I'm in" in buttons and "Leave" in buttons:
            return cls(people_in(lines[1]))
        return None


class Phones(Office):
    def __init__(self, database):
        super().__init__(database)
        for id_, name in NAMES.items():
            self.add_user(id_, name)
        self._read = {}  # by `ts`: the payload that was last read, and its notice

    def notice(self, message):
        payload, _ = self._read.get(message.ts, (None, None))
        if payload is not message.payload:
            self._read[message.ts] = message.payload, Notice.on(message)
        return self._read[message.ts][1]

    def notices(self):
        """Each open call and game with its message, the oldest first."""
        read = ((message, self.notice(message)) for message in self.posts.values())
        return [(message, notice) for message, notice in read if notice]

    def fill_in(self, message, label, user, result):
        """Open the form behind a button, and submit this result. Or else the refusal."""
        button = read_action(message.buttons[label])
        request = dispatch.Request(
            route(button["run"]),
            channel=message.channel,
            ladder_id=button["ladder"],
            shown_at=from_micros(button["at"]),
            via="button",
        )
        member = self.directory.member(user)
        opened = dispatch.run(self._installation, request, member, self.directory, self.clock)
        if not opened.answer.form:
            return self._run(request, user)
        origin = Origin("button", user, channel=message.channel)
        view = form.view(opened.answer.form, opened.answer, origin, opened.context)
        view |= {"id": self.clock().isoformat(), "state": {"values": _entered(result)}}
        submission = form.read(view, self.directory, self.clock())
        request, _ = _submitted({"user": {"id": user}, "view": view}, submission)
        return self._run(request, user)


def _entered(result):
    fields = {
        "side_a": {"selected_users": result.winners},
        "side_b": {"selected_users": result.losers},
        "goals_a": {"value": "10"},
        "goals_b": {"value": str(result.conceded)},
        "guest_a": {},
        "guest_b": {},
        "date": {},
    }
    return {name: {"value": field} for name, field in fields.items()}


def frozen(message):
    """The message on a phone that has not caught up since."""
    return Shown(message.kind, message.payload, message.channel, ts=message.ts)
