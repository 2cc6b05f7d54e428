"""The commands for time off and for running a ladder, with their help."""

from functools import partial

from bot.admin import closures, export, ladders, preferences, ratings, rules, settings
from bot.admin.forgetting import forget
from bot.admin.ladder_settings import LADDER_SETTINGS
from bot.admin.tv import tv
from bot.backups import sending as backup
from bot.base.command import Command, Topic
from bot.ladder import live_board


def _setting(name: str, examples: dict[str, str]) -> Command:
    change = partial(settings.change_one, name.removeprefix("settings "))
    return Command(name, change, examples, "admin")


_RULES_SET = {"k=24": "from now on", "k=24 from start": "for past matches too"}
_RATING_SET = {"@a 1240": "without a match", "all 1000": "a new season"}
_SET_TABLES = partial(settings.change_one, "tables")
_AWAY = {"until friday": "no mentions meanwhile", "all from 1 jul until 31 jul": "close the office"}
PREFERENCE_SAYINGS = {
    "away [WHO] [WHEN]": """no idle warnings during a holiday | I'm on holiday for 2 weeks |
        I'm away next week | on vacation until friday | I'm off tomorrow | out of office | ooo |
        I'm sick | I'll be travelling | on leave | gone till monday | not in this week |
        back on monday | @a is on holiday | mark me as away | pause my rating |
        don't penalise me while I'm away | freeze my elo | jeg er på ferie |
        jeg holder ferie i næste uge | jeg er væk | I won't be in | I won't be around in august |
        I'm out the rest of the week | away for a few days | going on vacation |
        off to spain tomorrow | working from home this week | parental leave |
        no penalty while I'm gone | don't dock my points | at a conference until monday |
        jeg er bortrejst | jeg er ikke på kontoret""",
    "back [WHO]": """end a holiday | I'm back | back from holiday | I came back early |
        I have returned | cancel my vacation | @a is back | unpause me |
        put me back on the board | jeg er tilbage | home early from vacation | set me active |
        holiday is over | back in the office | bring @a back | restore @a | end my leave""",
    "retire": """leave the board yourself | take me off the leaderboard | I quit |
        I don't want to play any more | hide me""",
    "retire WHO": """take a leaver off the board | @a left the company | @a has quit |
        remove @a | remove @a from the leaderboard | delete @a | @a doesn't work here any more |
        deactivate @a | kick @a | archive @a | @a is leaving | @a er stoppet |
        fjern @a fra listen | @a no longer works here | @a resigned | take @a off the board |
        @a got a new job | hide @a | offboard @a | @a har sagt op""",
    "mute": """no mentions in the weekly post | stop pinging me | stop reminding me |
        turn off my reminders | no more notifications | ikke flere påmindelser | don't tag me |
        stop nagging | unsubscribe | leave me alone | stop the messages | slå påmindelser fra |
        mute the weekly messages for me | don't remind me | opt out | quit bugging me |
        stop med at minde mig om det""",
    "unmute": """mentions in the weekly post | turn my reminders back on | remind me to play |
        notify me again | warn me before I get a penalty | slå påmindelser til |
        I want the nudges again | opt back in | ping me again""",
    "away all [DAYS]": """close the office | the office is closed next week |
        we're closed for the summer | office shut from 20 july to 31 july |
        everyone is on holiday | we're all out next week | pause everything |
        pause the penalty for everyone | company shutdown | no penalties over christmas |
        kontoret er lukket | luk kontoret | close the office on friday | nobody is in next week |
        public holiday on monday | summer break for the whole office | freeze the ladder |
        vi holder lukket""",
    "back all": "everyone is back | the office is open again | reopen the office",
    "closed": "the office's closed days | when is the office closed",
}
PREFERENCES = [
    Command("away", preferences.away, _AWAY, "change"),
    Command("retire", preferences.retire, {"": "leave the board until you play"}, "change"),
    Command("back", preferences.back, {"": "after `away` or `retire`"}, "change"),
    Command("closed", closures.listing, {"": "the office's closed days"}, shareable=False),
    Command("mute", partial(preferences.mute, muted=True), {"": "no idle mentions"}, "change"),
    Command("unmute", partial(preferences.mute, muted=False), {"": "mention me"}, "change"),
]
_ADMINS_SAYINGS = {
    "export": """every match as a spreadsheet | export the results | download all matches |
        give me a csv | send me the data in excel | eksporter resultater | dump all the games |
        get the results as a file | send me a spreadsheet | hent alle kampe""",
    "tv": """the link for a screen | show the board on the tv | tv link |
        put the leaderboard on the big screen | dashboard url | display page | vis på skærmen |
        where's the tv page | url for the monitor | how do I get it on the screen |
        cast the scoreboard | wall display""",
    "board post": """a board in the channel that stays true | pin the leaderboard |
        post a live board""",
    "rules set idle-penalty=0": """turn off the inactivity penalty | disable the idle penalty |
        no more decay | remove the penalty | stop taking points for not playing |
        slå straffen fra""",
    "rules set idle-penalty=NUMBER": """change the inactivity penalty |
        set the penalty to 25 points | lower the decay to 10 | sæt straffen til 25""",
    "rules set idle-days=NUMBER": """change the days before a penalty |
        inactivity after 14 days | start the penalty after 14 days |
        give people 14 days before they lose points | grace period of 10 days""",
    "rules set k=NUMBER": "change the k factor | set k to 24 | sæt k til 24",
    "rules set start=NUMBER": "change the starting rating | new players start at 1200",
    "rules set egg=1": "turn off the egg bonus | no bonus for 10-0",
    "rules set margin=1": "turn off the margin bonus | ignore goal difference",
    "help rules set": """change a rule | change the rules | games go to 10 |
        make the penalty less harsh | only penalise people after 3 weeks |
        ratings move too fast | new rule | how do I change the settings for points""",
    "rating set all 1000": """start a new season | reset the leaderboard | reset all ratings |
        wipe the scores and start over | nulstil stillingen | new season | start from scratch |
        everyone back to 1000 | fresh start | ny sæson""",
    "rating set WHO NUMBER": "set someone's rating | set @a's elo to 1200 | reset @a to 1000",
    "help ladder": """several ladders, or another channel | post in another channel |
        create a second ladder | a ladder for another office""",
}
ADMIN = Topic(
    "admin",
    "Admin",
    [
        Command("export", export.export, {"": "every match as CSV"}, shareable=False),
        Command("tv", tv, {"": "the link for a screen"}, "change"),
        Command("tv reset", partial(tv, reset=True), {"": "a new link"}, "admin"),
        Command("board post", live_board.post, {"": "a board that stays true"}, "admin"),
        Command("rules set", rules.set_rules, _RULES_SET, "admin"),
        Command("undo rules", rules.undo, access="admin"),
        Command("rating set", ratings.set_rating, _RATING_SET, "admin"),
        Command("set rating", ratings.set_rating, access="admin"),
        Command("undo rating", partial(ratings.set_undone, undone=True), access="admin"),
        Command("restore rating", partial(ratings.set_undone, undone=False), access="admin"),
        Command("ladder", ladders.list_ladders, {"": "the ladders"}),
        Command("ladder new", ladders.new, {"NAME": "in this channel"}, "admin"),
        Command("ladder move", ladders.move, {"NAME": "to this channel"}, "admin"),
        Command("ladder rename", ladders.rename, {"OLD NEW": "rename it"}, "admin"),
        Command("ladder tables", _SET_TABLES, {"2": "games at a time"}, "admin"),
        Command("ladder close", ladders.close, {"NAME": "stop its posts"}, "admin"),
    ],
    _ADMINS_SAYINGS,
)
_OWNERS_SAYINGS = {
    "settings": """the settings and the admins | show the settings | config | options |
        who is admin | who are the admins | indstillinger""",
    "settings weekly WHEN": """move the weekly post | send the weekly reminder on friday |
        change the weekly summary to monday 9:00 | flyt ugens påmindelse til fredag |
        weekly post on friday at 2pm | post the recap on thursday instead""",
    "settings weekly off": """turn off the weekly post | disable weekly reminders for everyone |
        stop posting the weekly summary""",
    "settings king off": "turn off the king's post | no monthly king",
    "settings zone ZONE": """change the time zone | set the timezone to |
        we are in the time zone | sæt tidszone til | we're on london time |
        we are in copenhagen | timezone""",
    "settings tables NUMBER": "say how many tables there are | we have 2 tables now",
    "admin add WHO": """let someone run the ladder | make @a an admin | add @a as admin |
        give @a admin rights | promote @a | gør @a til admin | can @a be admin too |
        let @a manage the bot | @a should be an admin""",
    "admin remove WHO": """take someone off the admins | remove @a as admin |
        revoke @a's admin rights | @a should not be admin | demote @a""",
    "backup": "a copy of the database | make a backup | back up everything",
    "forget me": "have your name erased | delete my data | gdpr | erase my account",
    "forget WHO": "have someone's name erased | delete all of @a's data",
}
_POSTS_FIRST = sorted(LADDER_SETTINGS, key=lambda name: name not in ("weekly", "king"))
OWNING = Topic(
    "owning",
    "Owning the ladder",
    [
        Command("settings", settings.show, {"": "see and change them"}),
        *(_setting(f"settings {name}", LADDER_SETTINGS[name].examples) for name in _POSTS_FIRST),
        Command("settings form", settings.form, shareable=False),
        Command("settings set", settings.change_several, access="admin"),
        _setting("admin add", {"@a": "let someone run the ladder"}),
        _setting("admin remove", {"@a": "take that back"}),
        Command(
            "backup", backup.backup, {"": "a copy of the database, for admins"}, shareable=False
        ),
        Command("forget", forget, {"me": "for good; admins can name others"}, "change"),
    ],
    _OWNERS_SAYINGS,
)
