"""Who is asking, where and when: all that reading their words and wording a reply depend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from bot.base.members import Directory, Member
from bot.base.reply import Subject
from bot.base.settings import Settings
from rating.calendar import Month
from rating.ladder import Ladder
from rating.match import Player
from rating.period import Period, Span, Unit
from rating.rulebook import Rulebook
from rating.rules import Rules

_NOBODY = Member("nobody", "nobody", active=False, is_bot=True)


Via = Literal["typed", "button", "form", "file", "pipe"]  # a pipe can't answer a question


class About(NamedTuple):
    """What a form or a question was about, beyond what its words say."""

    game_id: int | None = None
    version: int | None = None  # of that game's line-up
    cup_id: int | None = None
    is_no_game: bool = False  # it is none of the games that wait
    last_match: int | None = None  # the latest match's number when the question was asked


@dataclass(frozen=True)
class Context:
    settings: Settings
    ladder: Ladder
    rulebook: Rulebook
    now: datetime
    named_admins: Sequence[Player] = ()
    # The rest is left out for what the bot says unasked.
    member: Member = _NOBODY
    directory: Directory = field(default_factory=Directory)
    known_guest: Callable[[Player], Player | None] = lambda _: None
    guests_starting: Callable[[str], list[Player]] = (
        lambda _: []
    )  # whose names start with this text
    on_the_board: Callable[[], list[Player]] = list
    channel: str | None = None  # where it was typed
    sent_at: datetime | None = None  # which is long before `now` if Slack delivered it late
    via: Via = "typed"
    shown_at: datetime | None = None  # when the button or the form was rendered
    thread: Subject | None = None  # of the live message in whose thread it was typed
    about: About = field(default_factory=About)
    confirmed: frozenset[str] | None = None  # if this is a yes: the reasons to ask that it settled

    def thread_of(self, kind: str) -> int | None:
        """The number of the subject in whose thread the command was typed, if of this kind."""
        return self.thread.number if self.thread and self.thread.kind == kind else None

    def every_admin(self) -> list[Player]:
        """List the named admins, and then the workspace's own."""
        named = [
            self.directory.member(player.key) or Member(player.key, player.name)
            for player in self.named_admins
        ]
        by_role = [member for member in self.directory.members() if member.is_admin]
        members = [*named, *sorted(by_role, key=lambda member: member.name)]
        return list(dict.fromkeys(member.player for member in members if member.may_be_admin))

    @property
    def is_typed(self) -> bool:
        """Whether the asker wrote the command, rather than a button or a form."""
        return self.via in ("typed", "pipe")

    @property
    def is_confirmed(self) -> bool:
        return self.confirmed is not None

    @property
    def asker(self) -> Player:
        return self.member.player

    @property
    def rules(self) -> Rules:
        return self.rulebook.at(self.now)

    @cached_property
    def today(self) -> date:
        return self.now.astimezone(self.ladder.zone).date()

    @property
    def month(self) -> Month:
        return Month.of(self.now, self.ladder.zone)

    def this(self, unit: Unit) -> Period:
        """The current period of this unit: today, this week, this month and so on."""
        return Period.around(unit, self.today)

    def day_of(self, moment: datetime) -> Span:
        """The day that contains `moment`, in the ladder's zone."""
        return Period("day", moment.astimezone(self.ladder.zone).date()).span(self.ladder.zone)

    def span_of(self, period: Period | None) -> Span | None:
        """A period starts and ends in the ladder's zone. None is all time, which has no span."""
        return period.span(self.ladder.zone) if period else None

    @property
    def typed_at(self) -> datetime:
        return min(self.sent_at or self.now, self.now)
