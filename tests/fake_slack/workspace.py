"""What people do in the fake workspace, and what they then see."""

import time
from dataclasses import dataclass, field

from tests.fake_slack.transport import Socket
from tests.fake_slack.web_api import APP_TOKEN, BOT, BOT_TOKEN, MANIFEST, TEAM, WebApi

__all__ = ["APP_TOKEN", "BOT", "BOT_TOKEN", "CHANNEL", "FakeSlack"]

CHANNEL = "CFOOS"
ACK_DEADLINE_SECONDS = 3
PATIENCE_SECONDS = 30

_PEOPLE = "AAA alpha, BBB bravo, CCC charlie, DDD delta, EEE echo, MMM mike"
_SCOPE_OF_EVENT = {
    "app_mention": "app_mentions:read",
    "message.im": "im:history",
    "user_change": "users:read",
    "app_home_opened": None,
}


@dataclass
class Envelope:
    kind: str
    payload: dict
    sent: float = field(default_factory=time.perf_counter)
    acked: float | None = None
    answer: dict | None = None


def _picked(menu, values):
    """The option with this value, or the options with these."""
    options = {option["value"]: option for option in menu["options"]}
    return options[values] if menu["type"] == "static_select" else [options[v] for v in values]


class FakeSlack(WebApi):
    def __init__(self):
        super().__init__()
        self.envelopes = {}
        self.socket = Socket(self._on_ack)
        self.socket_url = self.socket.url
        self._read = 0
        for channel in (CHANNEL, "CLONDON", "CRANDOM"):
            self.channels[channel] = {
                "name": channel[1:].lower(),
                "is_member": channel != "CRANDOM",
            }
        for person in _PEOPLE.split(", "):
            self.add_user(*("U" + person).split())
        self.add_user("UADMIN", "boss", is_admin=True)
        self.add_user(BOT, "foosking", is_bot=True)
        self.add_user("USLACKBOT", "slackbot")

    def close(self):
        self._closing.set()
        self.socket.close()
        self._web.close()

    def add_user(self, id_, name, handle=None, **fields):
        profile = {"display_name": name, "real_name": None}
        self.users[id_] = {"id": id_, "team_id": TEAM, "name": handle or name, "profile": profile}
        self.users[id_] |= fields
        return self.users[id_]

    # Waiting

    def wait_until(self, condition, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds
        with self.changed:
            while not (result := condition()):
                assert time.monotonic() < deadline, f"gave up waiting; {self.violations=}"
                self.changed.wait(0.02)
        return result

    def next(self, seconds=PATIENCE_SECONDS):
        """The oldest thing shown that the test has not looked at yet.

        Notices are passed over: they come with the bot's tick, before an answer or after it.
        """
        while True:
            self.wait_until(lambda: len(self.shown) > self._read, seconds)
            shown = self.shown[self._read]
            self._read += 1
            if not shown.is_notice:
                return shown

    def take(self, count):
        return [self.next() for _ in range(count)]

    def updated(self, shown, words):
        """Wait until a message has come to say this."""
        self.wait_until(lambda: words in shown.text)
        return shown

    def rest(self, quiet_seconds=0.15):
        """What else is shown, until it goes quiet. Only for seeing that nothing more comes."""
        count = None
        while count != len(self.shown):
            count = len(self.shown)
            time.sleep(quiet_seconds)
        unread, self._read = self.shown[self._read : count], count
        return unread

    # Sending

    def _on_ack(self, message):
        envelope = self.envelopes[message["envelope_id"]]
        with self.changed:
            envelope.answer, envelope.acked = message.get("payload"), time.perf_counter()
            self.changed.notify_all()
        if envelope.acked - envelope.sent > ACK_DEADLINE_SECONDS:
            self.violations.append(f"a late ack, after {envelope.acked - envelope.sent:.1f} s")

    def send(self, kind, payload, wait=True):
        id_ = self.new_id("envelope-")
        envelope = self.envelopes[id_] = Envelope(kind, payload)
        self.socket.send({"envelope_id": id_, "type": kind, "payload": payload})
        if wait:
            self.wait_until(lambda: envelope.acked, ACK_DEADLINE_SECONDS + 1)
        return envelope

    def redeliver(self, envelope):
        return self.send(envelope.kind, envelope.payload)

    def type(self, line, user="UMMM", channel=CHANNEL, wait=True):
        command, _, text = line.partition(" ")
        payload = {
            "command": command,
            "text": text,
            "team_id": TEAM,
            "user_id": user,
            "channel_id": channel,
            "response_url": self.new_response_url(user, channel),
            "trigger_id": self.new_trigger(user),
        }
        return self.send("slash_commands", payload, wait)

    def ask(self, line, user="UMMM", channel=CHANNEL):
        """Type a slash command, and return the first thing that it shows."""
        self.type(line, user, channel)
        return self.next()

    def event(self, event):
        name = "message.im" if event["type"] == "message" else event["type"]
        assert name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]
        assert _SCOPE_OF_EVENT[name] in {None, *self.scopes}
        payload = {"type": "event_callback", "team_id": TEAM, "event_id": self.new_id("Ev")}
        return self.send("events_api", payload | {"event": event})

    def mention(self, text, user="UMMM", channel=CHANNEL, **fields):
        message = {"user": user, "channel": channel, "ts": self.new_ts(), **fields}
        return self.event({"type": "app_mention", "text": f"<@{BOT}> {text}", **message})

    def write_directly(self, text, user="UMMM", **fields):
        message = {"user": user, "channel": "D" + user, "ts": self.new_ts(), **fields}
        return self.event({"type": "message", "channel_type": "im", "text": text, **message})

    def forwarded(self, *files):
        """The `attachments` of a message that forwards one with these files."""
        return [{"is_share": True, "author_id": "UAAA", "text": "our log", "files": list(files)}]

    def pasted(self, *rows):
        """The `attachments` of a message with cells from a spreadsheet."""
        cells = [[{"type": "raw_text", "text": cell} for cell in row] for row in rows]
        return [{"blocks": [{"type": "table", "rows": cells}]}]

    def open_home(self, user="UMMM", last_view=None):
        self.event({"type": "app_home_opened", "tab": "home", "user": user, "view": last_view})
        return self.next()

    def _interaction(self, kind, user, **fields):
        who = {"id": user, "team_id": self.users[user]["team_id"]}
        common = {"team": {"id": TEAM}, "user": who, "trigger_id": self.new_trigger(user)}
        return {"type": kind, **common, **fields}

    def click(self, shown, label, user="UMMM", wait=True, picking=None):
        action = shown.buttons[label] | ({"selected_user": picking} if picking else {})
        assert shown.only_for in (None, user), "only its reader can click a private message"
        payload = self._interaction("block_actions", user, actions=[action])
        if shown.kind == "home":
            payload["view"] = shown.payload
        else:
            payload["channel"] = {"id": shown.channel}
            payload["container"] = {"message_ts": shown.ts, "is_ephemeral": bool(shown.only_for)}
            has_replies = any(other.thread == shown.ts for other in self.shown)
            if thread := shown.thread or (has_replies and shown.ts):
                payload["container"]["thread_ts"] = thread
            payload["response_url"] = self.new_response_url(user, shown.channel)
        return self.send("interactive", payload, wait)

    def press(self, shown, label, user="UMMM"):
        """Click a button, and return the first thing that it shows."""
        self.click(shown, label, user)
        return self.next()

    def shortcut(self, user="UMMM"):
        (shortcut,) = MANIFEST["features"]["shortcuts"]
        payload = self._interaction("shortcut", user, callback_id=shortcut["callback_id"])
        self.send("interactive", payload)
        return self.next()

    def submit(self, form, **entered):
        """Fields that are not given keep what the form opened with."""
        keys = {
            "multi_users_select": ("initial_users", "selected_users"),
            "number_input": ("initial_value", "value"),
            "plain_text_input": ("initial_value", "value"),
            "datepicker": ("initial_date", "selected_date"),
            "static_select": ("initial_option", "selected_option"),
            "multi_static_select": ("initial_options", "selected_options"),
            "checkboxes": ("initial_options", "selected_options"),
        }
        values = {}
        for block in (block for block in form.payload["blocks"] if block["type"] == "input"):
            element = block["element"]
            initial, key = keys[element["type"]]
            if element["type"].endswith("static_select") and entered.get(block["block_id"]):
                entered[block["block_id"]] = _picked(element, entered[block["block_id"]])
            value = entered.pop(block["block_id"], element.get(initial))
            values[block["block_id"]] = {element["action_id"]: {key: value}}
        assert not entered, "the form has no such field"
        view = form.payload | {"state": {"values": values}}
        envelope = self.send(
            "interactive", self._interaction("view_submission", form.only_for, view=view)
        )
        assert set((envelope.answer or {}).get("errors", {})) <= set(values)
        return envelope
