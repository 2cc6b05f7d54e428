"""Nine people and one table, over a long lunch. It knows what was really played.

Each thing that people do is a generator, which yields the seconds until its next step.
They go by what the messages show and by what they did themselves, never by the database.
"""

import heapq
import itertools
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from tests.fake_slack.web_api import Shown
from tests.harness import OFFICE_ZONE
from tests.phones import NAMES, Result, frozen, people_in

MINUTE = 60
LUNCH_LASTS = timedelta(hours=2)
_NEXT_GAMES = "Rematch", "Rotate", "Winners stay"
_HAS_HAD_THE_TABLE = "No score yet", "Playing"
_TYPED = "short", "opponents", "full", "thread"


@dataclass(eq=False)
class Game:
    """One that was really played."""

    result: Result
    message: Shown
    as_it_began: Shown  # the message, on a phone that was put down
    began_at: datetime
    was_its_turn: bool
    has_stand_in: bool
    card: Shown | None = None  # while a report of it stands
    number: int | None = None
    reporter: str | None = None
    reported_at: datetime | None = None
    is_forgotten: bool = False  # nobody has tried to report it


class Lunch:
    def __init__(self, phones, seed):
        self.phones = phones
        self.dice = random.Random(seed)
        self.games = []
        self.at_the_table = ()
        self.waiting = set()
        self.dropped = []  # who lost their seat in silence, and when
        self.needless_questions = []
        self.counts = Counter()
        self.joined_at = {}  # when each person last lined up or joined a game
        self.times_shown = defaultdict(set)  # by `ts`: when it was posted, and when its turn began
        self.story = []  # for whoever has to find out why a seed fails
        self._steps = []
        self._order = itertools.count()
        phones.clock.set("2026-07-15 11:30")
        self.ends_at = self.now + LUNCH_LASTS

    @property
    def now(self):
        return self.phones.clock.now

    @property
    def time(self):
        return f"{self.now.astimezone(OFFICE_ZONE):%H:%M:%S}"

    def run(self):
        self.begin(self.keep_time())
        self.begin(self.use_the_table())
        for person in NAMES:
            self.begin(self.come_and_go(person))
        while self._steps:
            self.phones.clock.now, _, doing = heapq.heappop(self._steps)
            if (seconds := next(doing, None)) is not None:
                self.begin(doing, after=seconds)
        return self

    def begin(self, doing, after=0):
        moment = self.now + timedelta(seconds=after)
        heapq.heappush(self._steps, (moment, next(self._order), doing))

    def chance(self, share):
        return self.dice.random() < share

    def between(self, least, most):
        return self.dice.randint(least, most)

    # Using a phone

    def type(self, person, line, under=None):
        answer = self.phones.ask(line, person, under=under)
        return self.note(person, f"types {line}", answer)

    def press(self, person, message, label):
        answer = self.phones.press(message, label, person)
        return self.note(person, f"presses {label} on [{message.ts}]", answer)

    def fill_in(self, person, message, label, result):
        answer = self.phones.fill_in(message, label, person, result)
        return self.note(person, f"enters {result.in_full} in {label} on [{message.ts}]", answer)

    def note(self, person, action, answer):
        self.tell(f"{person} {action} → [{answer.ts}] {_gist(answer)}")
        notice = not answer.only_for and self.phones.notice(answer)
        if notice and person in notice.players:
            self.joined_at[person] = self.now
        self.look()
        return answer

    def knows_of(self, game, person):
        """Whoever joins a game has seen the cards above it."""
        if not game.card:
            return False
        return person in self.joined_at and self.joined_at[person] >= game.reported_at

    def tell(self, line):
        self.story.append(f"{self.time} {line}")

    # Waiting

    def seats(self):
        """The calls, and the games that are yet to be played."""
        played = {game.message.ts for game in self.games}
        return [seat for seat in self.phones.notices() if seat[0].ts not in played]

    def seated(self):
        return {person for _, notice in self.seats() for person in notice.players}

    def look(self):
        """Read the channel, and see whether anybody has lost their seat without a word."""
        for post in self.phones.new:
            self.times_shown[post.ts].add(self.time[:5])
        for message, notice in self.phones.notices():
            if turn := _time_in(notice.status):
                self.times_shown[message.ts].add(turn)
        told = {who for post in self.phones.new for who in (*post.pings, _addressee(post))}
        seated = self.seated()
        for person in sorted(self.waiting - seated - told):
            self.dropped.append(f"{person} at {self.time}")
        self.waiting = seated

    def is_free(self, person):
        return person not in self.waiting and person not in self.at_the_table

    def keep_time(self):
        """The bot's tick, until the last call has lapsed."""
        while self.now < self.ends_at or self.waiting or self.at_the_table:
            assert self.now < self.ends_at + 2 * LUNCH_LASTS, "somebody waits for ever"
            for post in self.phones.tick():
                self.tell(f"the bot says [{post.thread}] {_gist(post)}")
            self.look()
            yield MINUTE

    def come_and_go(self, person):
        yield self.between(0, 10 * MINUTE)
        while self.now < self.ends_at:
            if self.is_free(person):
                self.join(person)
            elif person not in self.at_the_table and self.chance(0.12):
                self.change_of_mind(person)
            yield self.between(2 * MINUTE, 20 * MINUTE)

    def join(self, person):
        calls = [message for message, notice in self.seats() if not notice.sides]
        if calls and self.chance(0.6):
            self.press(person, calls[0], "I'm in")
        else:
            self.type(person, "play")

    def change_of_mind(self, person):
        message, notice = next(seat for seat in self.seats() if person in seat[1].players)
        others = [p for p in notice.players if p != person and p not in self.at_the_table]
        if notice.sides and others and self.chance(0.25):
            self.counts["no-show"] += 1
            answer = self.type(person, f"leave <@{self.dice.choice(others)}>", under=message)
        else:
            label = "Cancel" if notice.sides and self.chance(0.3) else "Leave"
            self.counts[label] += 1
            self.waiting.discard(person)
            answer = self.press(person, message, label)
        if answer.only_for and (not_played := _label(answer, "did not play|Yes")):
            self.waiting.discard(person)
            self.press(person, answer, not_played)

    # Playing

    def use_the_table(self):
        """Whoever is first in line takes a free table, even if the last game has no score yet."""
        while self.now < self.ends_at or self.waiting:
            yield self.between(20, 90)
            lined_up = [seat for seat in self.seats() if seat[1].sides]
            if lined_up:
                yield from self.play(*min(lined_up, key=lambda seat: _place(seat[1].status)))

    def play(self, message, notice):
        sides = list(notice.sides)
        bystanders = [person for person in NAMES if self.is_free(person)]
        has_stand_in = bool(bystanders) and self.chance(0.2)
        if has_stand_in:  # and nobody tells the bot
            self.counts["stand-in"] += 1
            side = {*sides[0][1:], self.dice.choice(bystanders)}
            sides[0] = tuple(person for person in NAMES if person in side)
        self.dice.shuffle(sides)
        result = Result(*sides, self.between(4, 8))
        was_its_turn = notice.status.startswith("Playing")
        game = Game(result, message, frozen(message), self.now, was_its_turn, has_stand_in)
        self.games.append(game)
        self.waiting = self.seated()
        self.at_the_table = result.players
        self.tell(f"PLAY [{message.ts}] ({notice.status}) {result.in_full}")
        yield self.between(5 * MINUTE, self.dice.choice([10, 20]) * MINUTE)
        self.at_the_table = ()
        self.tell(f"OVER [{message.ts}]")
        self.begin(self.after_the_game(game))

    def after_the_game(self, game):
        reporter, teammate = self.dice.sample(game.result.players, 2)
        is_late = self.chance(0.25)
        is_wrong = self.chance(0.2)
        yield self.between(2 * MINUTE, 40 * MINUTE) if is_late else self.between(3, 40)
        self.counts["late"] += is_late
        if self.chance(0.12):
            self.counts["forgotten"] += 1
            game.is_forgotten = True
        elif is_wrong:
            self.report(game, reporter, self.slip(game.result))
            self.begin(self.correct(game, reporter))
        else:
            self.report(game, reporter, game.result, is_prompt=not is_late)
        if self.chance(0.35):
            self.begin(self.report_again(game, teammate))
        if self.chance(0.5):
            self.begin(self.play_on(game))

    def play_on(self, game):
        yield self.between(2, 30)
        if not game.card or self.now > self.ends_at:
            return
        offered = [label for label in _NEXT_GAMES if label in game.card.buttons]
        if offered and not {*game.result.players} & {*self.at_the_table}:
            label = self.dice.choice(offered)
            self.counts[label] += 1
            self.press(self.dice.choice(game.result.winners), game.card, label)

    # Reporting

    def slip(self, result):
        if self.chance(0.5):
            return Result(result.losers, result.winners, result.conceded)
        return result._replace(conceded=result.conceded - 1)

    def routes(self, game, person):
        """A score without names would be false if somebody stood in."""
        notice = self.phones.notice(game.message)
        if not (notice and person in notice.players):
            return ["full"] if game.has_stand_in else ["short", "opponents", "full"]
        return ["form", "full"] if game.has_stand_in else ["menu", "form", *_TYPED]

    def report(self, game, person, result, *, is_prompt=False):
        route = self.dice.choice(self.routes(game, person))
        is_ordinary = is_prompt and self.is_ordinary(game, person, route)
        answer = self.send(game, person, result, route, game.message)
        self.counts["ordinary"] += is_ordinary
        if is_ordinary and answer.only_for:
            self.needless_questions.append(self.story[-1])
        self.see_it_through(game, person, result, answer)
        self.give_the_names(game, person, result, route)

    def give_the_names(self, game, person, result, route):
        if not game.card and route != "full":
            self.counts["typed again in full"] += 1
            self.see_it_through(game, person, result, self.type(person, result.in_full))

    def report_again(self, game, person):
        """A teammate who has not seen the card."""
        yield self.between(2, self.dice.choice([20, 3 * MINUTE, 45 * MINUTE]))
        if self.knows_of(game, person):
            return
        self.counts["twice"] += 1
        game.is_forgotten = False
        route = self.dice.choice(
            ["form", "full"] if game.has_stand_in else ["menu", "form", *_TYPED]
        )
        message = game.message if self.phones.notice(game.message) else game.as_it_began
        answer = self.send(game, person, game.result, route, message)
        self.see_it_through(game, person, game.result, answer)
        self.give_the_names(game, person, game.result, route)

    def send(self, game, person, result, route, message):
        self.counts[route] += 1
        if route == "full":
            return self.type(person, f"/match {result.in_full}")
        if route in _TYPED:
            has_won = person in result.winners
            line = f"won 10-{result.conceded}" if has_won else f"lost {result.conceded}-10"
            if route == "opponents":
                them = " ".join(f"<@{id_}>" for id_ in result[has_won])
                line = line.replace("won", f"beat {them}").replace("lost", f"lost to {them}")
            return self.type(person, line, under=message if route == "thread" else None)
        if route == "form":
            return self.fill_in(person, message, _label(message, "Other score"), result)
        picks = [label for label in message.buttons if label.endswith(f": 10-{result.conceded}")]
        first_side = people_in(message.text.partition(" vs ")[0])
        return self.press(person, message, picks[0 if result.winners == first_side else 1])

    def correct(self, game, person):
        yield self.between(10, 5 * MINUTE)
        if not game.card or game.reporter != person:
            return
        how = self.dice.choice(["undo", "undo", "edit", "Edit"])
        self.counts[how] += 1
        if how == "edit":
            answer = self.type(person, f"edit {game.number} {game.result.in_full}")
        elif how == "Edit":
            answer = self.fill_in(person, game.card, "Edit", game.result)
        else:
            yield from self.undo_and_report(game, person)
            return
        if answer.only_for:
            self.press(person, answer, _label(answer, "^Yes") or "No")

    def undo_and_report(self, game, person):
        self.press(person, game.card, "Undo")
        game.card = None
        for post in self.phones.new:
            if self.phones.notice(post):  # the game is open again
                self.times_shown[post.ts] |= self.times_shown[game.message.ts]
                game.message = post
        self.waiting = self.seated()
        yield self.between(5, 90)
        if not game.card:
            self.report(game, person, game.result)

    # Questions

    def is_ordinary(self, game, person, route):
        """Played in its turn by its own players, with the reporter's other games all settled."""
        theirs = [seat for seat in self.phones.notices() if person in seat[1].players]
        lined_up = [message.ts for message, notice in theirs if notice.sides]
        recorded = [one for one in self.games if person in one.result.players and one.number]
        is_overtaken = any(not one.card or one.reported_at > game.began_at for one in recorded)
        may_be_a_repeat = route in _TYPED and any(
            one.reporter != person or one.result.conceded == game.result.conceded
            for one in recorded
            if not self.knows_of(one, person)
        )
        is_as_lined_up = game.was_its_turn and not game.has_stand_in
        is_the_only_one = lined_up == [game.message.ts] and not is_overtaken
        return is_as_lined_up and is_the_only_one and not may_be_a_repeat

    def see_it_through(self, game, person, result, answer):
        """Answer the bot's questions, and remember the card if one comes of it."""
        while answer.only_for and re.match("Not recorded|Already recorded", answer.text):
            self.counts["questions"] += 1
            if not (label := self.true_answer(game, result, answer)):
                return
            answer = self.press(person, answer, label)
        if "It was that game" in answer.buttons:
            offer = answer
            answer = next(post for post in self.phones.new if "Undo" in post.buttons)
            self.close_own_game(game, person, offer)
        if "Undo" in answer.buttons and not answer.only_for:
            game.card = answer
            game.number = int(re.search(r"#(\d+)", answer.payload["text"])[1])
            game.reporter = person
            game.reported_at = self.now

    def close_own_game(self, game, person, offer):
        sides = game.as_it_began.text.splitlines()[0].removeprefix("⚽ ")
        for block in offer.payload["blocks"]:
            line = Shown("message", {"blocks": [block]}, offer.channel)
            if line.text.startswith(sides):
                self.press(person, line, "It was that game")
                return

    def true_answer(self, game, result, question):
        """The button that says what happened, if there is one."""
        named = {int(number) for number in re.findall(r"#(\d+)", question.text)}
        if game.card and game.number in named:
            return None
        its_times = self.times_shown[game.message.ts]
        readings = [line for line in question.text.splitlines() if line.startswith(">")]
        times = {
            label: _time_in(label) or _time_in(reading)
            for reading, label in zip(readings, question.buttons, strict=False)
            if Result.quoted_in(reading) == result
        }
        return min(
            times, key=lambda one: (times[one] not in its_times, bool(times[one])), default=None
        )


def _addressee(message):
    """Whom it is for, if it is a direct message."""
    return message.channel.removeprefix("D")


def _label(message, pattern):
    return next((label for label in message.buttons if re.search(pattern, label)), None)


def _place(status):
    """A game whose turn ran out while the table was still taken goes first."""
    openings = *_HAS_HAD_THE_TABLE, "Next"
    return next((n for n, words in enumerate(openings) if status.startswith(words)), len(openings))


def _time_in(words):
    found = re.search(r"\d\d:\d\d", words)
    return found and found[0]


def _gist(message):
    """Its words, without the options of the score menus."""
    lines = message.text.partition("Played? Pick the winners")[0].splitlines()
    return " / ".join(lines)
