from bot.base.command import Command, Topic
from bot.matches import corrections, recording, reports

_UNDO = {"": "your last report", "12": "any match, by its number"}
_EDIT = {"12 @a vs @b 10-8": "rewrite it", "12 10-8": "only its score", "12 monday": "or its date"}
REPORT = Command("match", reports.report, reports.EXAMPLES, "change", records=True)
REPORTING = Topic(
    "match",
    "Report a match",
    [
        REPORT,
        Command("undo", corrections.undo, _UNDO, "change"),
        Command("restore", corrections.restore, {"12": "bring a match back"}, "change"),
        Command("edit", corrections.edit, _EDIT, "change"),
        Command("form", reports.form, shareable=False),
        Command("game score", reports.score, access="change", records=True),
        Command("game close", recording.close_game, access="change"),
        Command("game form", reports.game_form, shareable=False),
        Command("remove", corrections.remove, shareable=False),
    ],
)
