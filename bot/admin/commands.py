from functools import partial

from bot.admin import admins, export, guests, imports, ladders, preferences, rules, twins, uploads
from bot.admin.forgetting import forget
from bot.admin.tv import tv
from bot.base.command import Command, Topic
from bot.ladder import live_board

_LINK = {"guest:Sam @a": "a guest's matches to an account", "": "list the guests"}
PREFERENCES = [
    Command("away", preferences.away, {"until friday": "no mentions meanwhile"}, "change"),
    Command("retire", preferences.retire, {"": "leave the board until you play"}, "change"),
    Command("back", preferences.back, {"": "after `away` or `retire`"}, "change"),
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
        Command("rules set", rules.set_rules, {"k=24": "from now on"}, "admin"),
        Command("ladder", ladders.list_ladders, {"": "the ladders"}),
        Command("ladder new", ladders.new, {"NAME": "in this channel"}, "admin"),
        Command("ladder move", ladders.move, {"NAME": "to this channel"}, "admin"),
        Command("ladder rename", ladders.rename, {"OLD NEW": "rename it"}, "admin"),
        Command("ladder tables", ladders.set_tables, {"2": "games at a time"}, "admin"),
        Command("ladder close", ladders.close, {"NAME": "stop its posts"}, "admin"),
    ],
)
OWNING = Topic(
    "owning",
    "Owning the ladder",
    [
        Command("admin add", admins.add, {"@a": "let someone run the ladder"}, "admin"),
        Command("admin remove", admins.remove, {"@a": "take that back"}, "admin"),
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
        Command("link choose", guests.choose, shareable=False),
        Command("undo twins", twins.undo, access="admin"),
        Command("restore twins", twins.restore, access="admin"),
    ],
)
LIST_GUESTS = Command("link", guests.offer, shareable=False)
