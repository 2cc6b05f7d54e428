from functools import partial

from bot.admin import (
    backup,
    closures,
    export,
    guests,
    imports,
    ladders,
    preferences,
    ratings,
    rules,
    settings,
    twins,
    uploads,
)
from bot.admin.forgetting import forget
from bot.admin.tv import tv
from bot.base.command import Command, Topic
from bot.ladder import live_board


def _setting(name: str, examples: dict[str, str]) -> Command:
    change = partial(settings.change_one, name.removeprefix("settings "))
    return Command(name, change, examples, "admin")


_LINK = {"guest:Sam @a": "a guest's matches to an account", "": "list the guests"}
_RULES_SET = {"k=24": "from now on", "k=24 from start": "for past matches too"}
_RATING_SET = {"@a 1240": "without a match", "all 1000": "a new season"}
_SET_TABLES = partial(settings.change_one, "tables")
_AWAY = {"until friday": "no mentions meanwhile", "all from 1 jul until 31 jul": "close the office"}
PREFERENCES = [
    Command("away", preferences.away, _AWAY, "change"),
    Command("retire", preferences.retire, {"": "leave the board until you play"}, "change"),
    Command("back", preferences.back, {"": "after `away` or `retire`"}, "change"),
    Command("closed", closures.listing, {"": "the office's closed days"}, shareable=False),
    Command("mute", partial(preferences.mute, muted=True), {"": "no idle mentions"}, "change"),
    Command("unmute", partial(preferences.mute, muted=False), {"": "mention me"}, "change"),
]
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
)
OWNING = Topic(
    "owning",
    "Owning the ladder",
    [
        Command("settings", settings.show, {"": "see and change them"}),
        _setting("settings weekly", {"fri 12:00": "move the weekly post", "off": "stop it"}),
        _setting("settings king", {"09:00": "when the king is crowned", "off": "never"}),
        _setting("settings zone", {"Europe/Copenhagen": "the ladder's time zone"}),
        _setting("settings tables", {"2": "games at a time"}),
        Command("settings form", settings.form, shareable=False),
        Command("settings set", settings.change_several, access="admin"),
        _setting("admin add", {"@a": "let someone run the ladder"}),
        _setting("admin remove", {"@a": "take that back"}),
        Command(
            "backup", backup.backup, {"": "a copy of the database, for admins"}, shareable=False
        ),
        Command("forget", forget, {"me": "for good; admins can name others"}, "change"),
    ],
)
MOVING_IN = Topic(
    "importing",
    "Imports and guests",
    [
        Command("link", guests.link, _LINK, "admin"),
        Command("unlink", guests.unlink, {"guest:Sam": "take a link back"}, "admin"),
        *uploads.COMMANDS,
        Command("imports", imports.listing, {"": "what has been imported"}, shareable=False),
        Command("undo import", imports.undo, {"": "all of the latest", "2": "or another"}, "admin"),
        Command("restore import", imports.restore, {"2": "bring it back"}, "admin"),
        Command("import rename", imports.rename, {"2 to NAME": "its file's name"}, "admin"),
        Command("link choose", guests.choose, shareable=False),
        Command("undo twins", twins.undo, access="admin"),
        Command("restore twins", twins.restore, access="admin"),
    ],
)
LIST_GUESTS = Command("link", guests.offer, shareable=False)
