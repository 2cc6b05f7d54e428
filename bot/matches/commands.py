from bot.base.command import Command, Topic
from bot.matches import corrections, recording, regret, reports

_UNDO = {"": "your last report", "12": "any match, by its number"}
_EDIT = {"12 @a vs @b 10-8": "rewrite it", "12 10-8": "only its score", "12 monday": "or its date"}
REPORT = Command("match", reports.report, reports.EXAMPLES, "change", records=True)
REGRET = Command("oops", regret.show, shareable=False)
_SAYINGS = {
    "oops [WORDS]": """put your last match right | oops | that was wrong | wrong score |
        I made a mistake | undo that | undo my last match | cancel last game | cancel that |
        delete that | delete the last result | remove my last match | scratch that | nvm |
        don't count it | never mind | ignore that one | take that back | revert | fix the score |
        edit my last game | change it to 10-8 | make that 10-8 | the score should be 10-8 |
        correct the result to 10-8 | it was @a not @b | change @a to @b | that was yesterday |
        change the date to monday | he scored 5 | it should not count | I entered it twice |
        duplicate | we never played that | fortryd den sidste | slet den sidste kamp |
        det var en fejl | ret resultatet til 10-8 | didn't mean to send that |
        that one doesn't count | wrong opponent | wrong way round | I lost that one |
        forget that game | void the last result | discard that | we were only practising |
        swap the winner | it was doubles | update the score | annuller den kamp""",
    "undo NUMBER": """take a match back | remove 12 | delete match 12 | cancel game 12 |
        slet kamp 12""",
    "form [WORDS]": """report a match | I beat @a | @a and I beat @b | we lost to @a |
        add a result | log a game | record a score | enter a match | I want to submit a result |
        how do I report a game | indberet en kamp | registrer et resultat |
        how do I enter a score | how do I log a match | I just won | new result | save a game""",
    "help undo": """how to put a match right | how do I undo a match |
        how can I fix a wrong score | how do I delete a result | hvordan fortryder jeg""",
}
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
        REGRET,
    ],
    _SAYINGS,
)
