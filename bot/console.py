"""The Slack commands in a terminal, as an admin."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from bot.app import dispatch, schedule
from bot.app.installation import Installation
from bot.app.practice import member_called
from bot.app.routing import route_message
from bot.base.members import Directory, Member
from bot.base.reply import File, Reply
from bot.base.settings import Settings
from bot.parsing.markup import MENTION
from bot.replies import terminal
from bot.replies.errors import cause
from rating.errors import StoreError
from rating.ladder import Ladder
from rating.match import ACCOUNT_ID, tidy
from rating.store import people

# The console can report and correct, but it is nobody's account, so "me" cannot play.
THE_CONSOLE = Member("console", "the console", active=False, is_bot=True)

PRACTICE_NAME = "newcomer"
_AS_SOMEONE = re.compile(r"as +@(\S+) +(.*)", re.IGNORECASE)


class PracticeDirectory(Directory):
    """Any @name is a player."""

    def called(self, name: str) -> list[Member]:
        known = super().called(name)
        if known or " " in name:
            return known
        member = member_called(tidy(name), tidy(name))
        self.add([member])
        return [member]


def run_line(
    installation: Installation, ladder: Ladder, line: str, *, practice: bool, is_piped: bool
) -> str:
    """Run a typed line, and return what Slack would show for it."""
    directory = PracticeDirectory() if practice else Directory()
    # With no Slack to ask, a mention of a new account is taken at its word.
    directory.add(
        Member(id_, tidy(label) or id_, display_name=tidy(label))
        for id_, label in MENTION.findall(line)
    )
    with suppress(StoreError), installation.store.reading() as db:  # the command will report it
        directory.add(map(Member.remembered, people.accounts(db)))

    if not practice:
        asker = replace(THE_CONSOLE, is_admin=True)
    elif as_someone := _AS_SOMEONE.fullmatch(line):
        name, line = as_someone.groups()
        asker = replace(directory.called(name)[0], is_admin=False)
    else:
        asker = replace(directory.called(PRACTICE_NAME)[0], is_admin=True)
    announcements = []
    with suppress(StoreError):  # the bot may be off, so the queue is moved on here
        announcements += schedule.catch_up(installation, datetime.now(UTC))

    invocation = route_message(line, installation.settings)
    request = dispatch.Request(invocation, ladder_id=ladder.id, via="pipe" if is_piped else "typed")
    member = replace(asker, is_known=True)
    outcome = dispatch.run(installation, request, member, directory, lambda: datetime.now(UTC))
    assert outcome, "None means a repeat, and only Slack delivers a request twice"

    replies = [*(one.reply for one in announcements), *outcome.replies]
    return "\n".join(_show(reply, installation.settings, directory) for reply in replies)


def _show(reply: Reply, settings: Settings, directory: Directory) -> str:
    def at_name(mention: re.Match[str]) -> str:
        member = directory.member(mention[1])
        return member.at_name if member else mention[0]

    shown = re.sub(f"@({ACCOUNT_ID})", at_name, terminal.render(reply, settings))
    if reply.file:
        try:
            shown += f"\nSaved as {_save(reply.file)}"
        except OSError as error:
            shown += f"\nI couldn't save it in this folder: {error.strerror}."
        except StoreError as error:
            shown += f"\nI couldn't make it. {cause(error)}"
    return shown


def _save(file: File) -> Path:
    wanted = Path(f"foosking-{file.name}").absolute()
    path = wanted
    number = 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    content = file.content()
    path.touch(0o600 if file.is_private else 0o666, exist_ok=False)
    path.write_bytes(content)
    return path
