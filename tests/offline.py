"""An office without Slack: typed lines go straight to the commands, and come back as Block Kit."""

import re
from contextlib import ExitStack
from dataclasses import replace

from bot.app import dispatch, live, schedule
from bot.app.installation import open_installation
from bot.app.routing import route, route_message
from bot.base.members import Directory, Member
from bot.base.mrkdwn import encode
from bot.cli.common import scratch_installation
from bot.replies import blockkit
from bot.slack.listeners import read_action
from bot.store import outbox
from rating.calendar import from_micros
from rating.store import ladders
from tests.fake_slack import CHANNEL, limits
from tests.fake_slack.web_api import Shown
from tests.harness import Installed

_PEOPLE = "alpha", "bravo", "charlie", "delta", "echo", "mike"


class Office(Installed):
    def __init__(self, database):
        super().__init__(database)
        self.directory = Directory()
        for name in _PEOPLE:
            self.add_user("U" + name[0].upper() * 3, name)
        self.add_user("UADMIN", "boss", is_admin=True)
        self.add_user("UBOT", "foosking", is_bot=True)
        self.posts = {}  # by outbox id, as the channel would show them now
        self.new = []  # the posts that the last command or tick made
        self.not_in_channel = set()  # ids
        self.was_refused = False  # the last command
        self._open = ExitStack()
        self._installation = self._open.enter_context(open_installation(self.settings))
        with self._installation.store.writing() as db:
            ladders.save(db, replace(ladders.every(db)[0], connected_at=self.clock()))

    def close(self):
        self._open.close()

    def add_user(self, id_, name, handle=None, **fields):
        self.directory.add([Member(id_, name, handle or name, name, is_known=True, **fields)])

    def name_of(self, id_):
        return self.directory.member(id_).name

    def ask(self, line, user="UMMM", channel=CHANNEL, under=None):
        """The private answer, or else the message that it posted or changed."""
        invocation = route_message(line, self.settings)
        request = dispatch.Request(invocation, None, channel, thread=under and under.ts)
        shown = self._run(request, user)
        if self.was_refused and (advice := re.search(r"^Try (/.*)", shown.text, re.M | re.S)):
            self._check_advice(advice[1], request, user)
        return shown

    def _check_advice(self, line, request, user):
        """Every refusal in the suite has its advice followed, on a copy of the database."""
        followed = replace(request, invocation=route_message(encode(line), self.settings))
        with scratch_installation(self.settings) as copy:
            member = self.directory.member(user)
            outcome = dispatch.run(copy, followed, member, self.directory, self.clock)
        assert not outcome.failed, f"{line}: {outcome.answer.summary}"

    def press(self, shown, label, user="UMMM"):
        button = read_action(shown.buttons[label])
        invocation, shown_at = route(button["run"]), from_micros(button["at"])
        request = dispatch.Request(
            invocation, None, shown.channel, button["ladder"], shown_at=shown_at, via="button"
        )
        return self._run(request, user)

    def tick(self, when=None):
        if when:
            self.clock.set(when)
        schedule.tick(self._installation, self.clock())
        self._deliver()
        return self.new

    def _run(self, request, user):
        member = self.directory.member(user)
        outcome = dispatch.run(self._installation, request, member, self.directory, self.clock)
        self._deliver()
        self.was_refused = outcome.failed
        if not outcome.answer:
            return self.posts[outcome.announcement.outbox_id]
        pages = blockkit.messages(outcome.answer, blockkit.Stamp.of(outcome.context))
        for page in pages:
            limits.check_message(page, is_sent=False)
        whole = pages[0] | {"blocks": [block for page in pages for block in page["blocks"]]}
        shown = Shown("message", whole, request.channel, user)
        assert "went wrong" not in shown.text
        return shown

    def _deliver(self):
        self.new = []
        with self._installation.store.writing() as db:
            while waiting := outbox.waiting(db) or outbox.to_tidy(db, 1):
                message = waiting[0]
                if message.unless_in and message.channel not in self.not_in_channel:
                    outbox.remove(db, message.id)
                    continue
                channel = "D" + message.channel if message.is_direct else message.channel
                payload, reply = live.content_of(db, self._installation, message, self.clock())
                kind = "file" if reply and reply.file else "message"
                limits.check_message(payload)
                if message.ts and message.id in self.posts:
                    self.posts[message.id].payload = payload
                else:
                    shown = Shown(kind, payload, channel, None, message.thread, str(message.id))
                    self.posts[message.id] = shown
                    self.new.append(shown)
                outbox.mark_shown(db, message, str(message.id))
