"""What a command is given, and what it gives back."""

from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from bot.parsing.players import Speaker, read_players
from bot.replies.model import Reply
from bot.replies.text import Voice
from rating.errors import Refusal
from rating.match import Player
from rating.rulebook import Rulebook
from rating.rules import Rules
from rating.store import ladders
from rating.store.ladders import Ladder


@dataclass(frozen=True)
class Context:
    db: Database  # inside one transaction, which a refusal rolls back
    speaker: Speaker
    voice: Voice
    is_admin: bool
    channel: str | None  # where it was typed
    settled_doubts: frozenset[str] = frozenset()  # those that the asker has said "go ahead" to

    @property
    def ladder(self) -> Ladder:
        return self.voice.ladder

    @property
    def now(self) -> datetime:
        return self.voice.now

    @property
    def asker(self) -> Player:
        return self.speaker.member.player

    @property
    def rulebook(self) -> Rulebook:
        return ladders.rulebook(self.db, self.ladder)

    @property
    def rules(self) -> Rules:
        return self.rulebook.at(self.now)

    def one_player(self, text: str) -> Player | None:
        players = read_players(text, self.speaker)
        if len(players) > 1:
            raise Refusal("I can look up one player at a time.")
        return players[0] if players else None


@dataclass(frozen=True)
class Announcement:
    """A reply for a ladder's channel, rather than for the asker alone."""

    reply: Reply
    ladder: Ladder
