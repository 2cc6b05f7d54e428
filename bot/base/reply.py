"""What a reply is made of, and whom it is for. Its text is Slack's markup, already escaped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from rating.calendar import Month
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player, Side

Style = Literal["primary", "danger"]


@dataclass(frozen=True)
class Button:
    """A click runs `command` as if the clicker had typed it, so permissions are the same."""

    label: str
    command: str
    style: Style | None = None
    shares: bool = False  # shows the answer to the whole channel
    ladder_id: int | None = None  # if not the reply's own
    picks_a_person: bool = False  # it is a menu of people, and the one picked follows `command`


@dataclass(frozen=True)
class Menu:
    """Buttons folded away: behind ⋮, or behind a label."""

    options: Sequence[Button]
    label: str = ""


@dataclass(frozen=True)
class Heading:
    text: str  # plain


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class LineWithButton:
    """A line with a button of its own."""

    text: str
    button: Button
    is_personal: bool = False  # it says "you", so it is not shared


Part = str | Heading | Note | LineWithButton | tuple[Button | Menu, ...]


@dataclass(frozen=True)
class File:
    name: str
    title: str
    content: Callable[[], bytes]  # painting is slow, so it waits until the transaction is over
    is_private: bool = False  # it is for the asker alone, however it was asked for


@dataclass(frozen=True)
class Form:
    """The report form: with these sides filled in, or editing an entry."""

    side_a: Side = ()
    side_b: Side = ()
    goals: tuple[int, int] | None = None
    editing: Entry | None = None
    game: tuple[int, int] | None = None  # the id and version of the game that it scores


@dataclass(frozen=True)
class Checklist:
    """A form of ticks. It runs `command` with the arguments of those that are left ticked."""

    title: str
    command: str
    arguments: dict[str, str]  # each with its label, as plain text


@dataclass(frozen=True)
class Outline:
    """A sheet's columns, and the guess at which of them hold each part of a match."""

    columns: Mapping[str, str] = field(default_factory=dict)  # name, and label as plain text
    side_a: Sequence[str] = ()
    side_b: Sequence[str] = ()
    score_a: Sequence[str] = ()
    score_b: Sequence[str] = ()
    date: Sequence[str] = ()  # and perhaps a time
    sheets: Sequence[str] = ()  # all of a workbook's
    sheet: str = ""  # the one that these columns are of


@dataclass(frozen=True)
class ColumnsForm:
    """The form that asks how to read a file."""

    file: str  # Slack's id
    hints: Mapping[str, Any]  # what has been chosen so far
    outline: Outline


@dataclass(frozen=True)
class SettingsForm:
    values: Mapping[str, str]  # of the settings that can be changed from Slack
    admins: Sequence[Player]


@dataclass(frozen=True)
class Reply:
    summary: str  # makes sense alone: it is all that a notification shows
    parts: Sequence[Part | None]  # empty ones are skipped
    file: File | None = None
    form: Form | Checklist | ColumnsForm | SettingsForm | None = None  # only Slack can open it
    receipt: str = "Done"  # what to tell someone who can't see it in the channel
    is_open: bool = False  # people still act on this live message, so it must not stay unseen
    is_home: bool = False  # it is the Home tab
    shared_as: str = ""  # the command that gives this answer later too, if the typed one won't
    # What follows from a command that has no announcement, by the id of each ladder.
    effects: Mapping[int, Sequence["Effect"]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A notification can't show bold, so a summary may reuse a headline as it is.
        object.__setattr__(self, "summary", self.summary.replace("*", ""))

    def plus(self, *parts: Part) -> "Reply":
        return replace(self, parts=[*self.parts, *parts])

    def without_buttons(self) -> "Reply":
        return replace(self, parts=[part for part in self.parts if not isinstance(part, tuple)])

    def for_everyone(self) -> "Reply":
        parts = [p for p in self.parts if not (isinstance(p, LineWithButton) and p.is_personal)]
        return replace(self, parts=parts).without_buttons()


def say(text: str, *more: Part | None) -> Reply:
    return Reply(text, [text, *more])


def in_small_print(text: str) -> Reply:
    return Reply(text, [Note(text)])


def yes_or_no(label: str, question_id: int, style: Style | None = None) -> tuple[Button, Button]:
    """Make the two buttons that answer a held question."""
    return Button(label, f"confirm {question_id}", style), Button("No", f"decline {question_id}")


def one_line(text: str, button: Button) -> Reply:
    return Reply(text, [LineWithButton(text, button)])


class Subject(NamedTuple):
    """What a live message is about."""

    kind: Literal["report", "game", "king", "race", "year", "cup", "title", "bracket", "board"]
    number: int

    @classmethod
    def of_month(cls, kind: Literal["king", "race"], month: Month) -> "Subject":
        return cls(kind, month.year * 100 + month.number)

    @property
    def month(self) -> Month:
        return Month(*divmod(self.number, 100))


@dataclass(frozen=True)
class Post:
    """A message for the ladder's channel, which is never updated."""

    reply: Reply
    thread: Subject | None = None
    ladder: Ladder | None = None  # if not the one that was asked
    must_reach: Side = ()  # any of these who is not in the channel gets it as a direct message


@dataclass(frozen=True)
class Direct:
    """A direct message, which is never updated. A guest has no account, and gets none."""

    player: Player
    reply: Reply


@dataclass(frozen=True)
class Live:
    """A message for the channel, which is rendered from the database, and kept up to date."""

    subject: Subject
    news: str = ""  # what the database will not be able to tell later
    replaces: Subject | None = None  # whose message it takes over
    thread: Subject | None = None


@dataclass(frozen=True)
class Refresh:
    """The subject has changed, so its live message is rendered again, if it has one."""

    subject: Subject
    can_wait: bool = False  # it is only tidying, which nobody is waiting to see


Effect = Post | Direct | Live | Refresh


@dataclass(frozen=True)
class Done:
    """What a command has to say when it changed something that the channel should see."""

    announcement: Post | Live  # an asker who can't see it there gets a receipt
    effects: Sequence[Effect] = ()
    answer: Reply | None = None  # for the asker alone, instead of the receipt


Response = Reply | Done  # a plain reply is for the asker alone
