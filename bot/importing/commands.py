from bot.base.command import Command, Topic
from bot.importing import guests, undoing, uploads
from bot.importing.twins import messages as twins

_LINK = {"guest:Sam @a": "a guest's matches to an account", "": "list the guests"}
_SAYINGS = {
    "import": """bring in a spreadsheet | import old results | upload a csv |
        we have scores in an excel sheet | load our old games | importer gamle resultater |
        can I upload last year's scores | add results from a file | migrate our old sheet |
        read in a spreadsheet""",
    "link": "link guests to accounts | merge two players | connect a guest to a slack user",
}
MOVING_IN = Topic(
    "importing",
    "Imports and guests",
    [
        Command("link", guests.link, _LINK, "admin"),
        Command("unlink", guests.unlink, {"guest:Sam": "take a link back"}, "admin"),
        *uploads.COMMANDS,
        Command("imports", undoing.listing, {"": "what has been imported"}, shareable=False),
        Command("undo import", undoing.undo, {"": "all of the latest", "2": "or another"}, "admin"),
        Command("restore import", undoing.restore, {"2": "bring it back"}, "admin"),
        Command("import rename", undoing.rename, {"2 to NAME": "its file's name"}, "admin"),
        Command("link choose", guests.choose, shareable=False),
        Command("undo twins", twins.undo, access="admin"),
        Command("restore twins", twins.restore, access="admin"),
    ],
    _SAYINGS,
)
LIST_GUESTS = Command("link", guests.offer, shareable=False)
