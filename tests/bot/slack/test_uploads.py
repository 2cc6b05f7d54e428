"""A sheet that is sent to the bot."""

import threading
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from bot.importing.uploads import Choice
from bot.slack.importing import download
from tests.fake_slack import CHANNEL
from tests.fake_slack.transport import Web
from tests.harness import DATA, A, B, foosking, slack_environment

ADMIN = "UADMIN"
PLAIN = b"Date,Red,Blue,Score\n2026-07-01,Ann,Bo,10-7\n2026-07-02,Bo,Cy,10-2\n"
ODD = (
    b"Kiedy,Gospodarz,Rywal,Strzelone,Stracone\n"
    b"2026-07-01,alpha,bravo,10,7\n"
    b"2026-07-02,bravo,Zofia Nowak,10,2\n"
)


def send(slack, content=PLAIN, name="log.csv", user=ADMIN, text="", **fields):
    slack.write_directly(text, user, files=[slack.add_file(name, content, **fields)])
    return slack.next()


def columns(slack, shown):
    form = slack.press(shown, "Columns", ADMIN)
    slack.wait_until(lambda: form.earlier)
    return form


def choose(slack, shown, **entered):
    slack.submit(columns(slack, shown), **entered)
    return slack.next()


def press_import(slack, preview, label="Import"):
    """Returns the admin's own copy of the announcement."""
    slack.click(preview, label, ADMIN)
    announcement, own = slack.take(2)
    assert announcement.channel == CHANNEL
    return own


def filled(form):
    elements = {block["block_id"]: block["element"] for block in form.payload["blocks"]}
    picks = {
        name: element.get("initial_options") or [element.get("initial_option")]
        for name, element in elements.items()
    }
    return {name: [o["value"] for o in options] for name, options in picks.items() if options[0]}


def scores(bot):
    return [match["score"] for match in bot.log()]


def test_wrong_columns_are_undone_put_right_and_linked_across_restarts(bot, slack):
    refusal = send(slack, ODD)
    assert "under Columns" in refusal.text
    assert "--" not in refusal.text
    sides = {"side_a": ["Gospodarz"], "side_b": ["Rywal"], "date": "Kiedy"}
    wrong = choose(slack, refusal, **sides, score_a=["Stracone"], score_b=["Strzelone"])
    assert bot.log() == []
    imported = press_import(slack, wrong)
    assert scores(bot) == [[7, 10], [2, 10]]

    bot.restart()
    slack.click(imported, "Undo", ADMIN)
    slack.take(2)
    assert bot.log() == []
    right = choose(slack, wrong, score_a=["Strzelone"], score_b=["Stracone"])

    bot.restart()
    imported = press_import(slack, right)
    link = next(label for label in imported.buttons if label.startswith("Link"))
    slack.click(slack.press(imported, link, ADMIN), "Link all", ADMIN)
    slack.take(2)
    assert bot.log() == [
        {"a": ["UAAA"], "b": ["UBBB"], "score": [10, 7]},
        {"a": ["UBBB"], "b": ["guest:Zofia Nowak"], "score": [10, 2]},
    ]


def test_a_mention_is_previewed_in_its_thread_and_only_an_admin_imports(bot, slack):
    mention = slack.mention("here you go", ADMIN, files=[slack.add_file("log.csv", PLAIN)])
    preview = slack.next()
    assert preview.thread == mention.payload["event"]["ts"]
    assert "Only admins" in slack.press(preview, "Import").text
    assert slack.calls["download"] == 1
    assert "Undo" in slack.press(preview, "Import", ADMIN).buttons
    assert scores(bot) == [[10, 7], [10, 2]]


def test_a_second_click_adds_nothing(bot, slack):
    preview = send(slack)
    press_import(slack, preview)
    assert "already has all" in slack.press(preview, "Import", ADMIN).text
    assert len(bot.log()) == 2


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Replace", [[10, 7], [10, 3]]),
        ("Add the new rows", [[10, 7], [10, 2], [10, 3]]),
        ("Add all", [[10, 7], [10, 7], [10, 2], [10, 3]]),
    ],
)
def test_a_mended_file_asks(bot, slack, label, expected):
    mended = PLAIN.replace(b"10-2", b"10-3")
    too_early = send(slack, mended)
    press_import(slack, send(slack))
    preview = slack.press(too_early, "Import", ADMIN)
    assert list(preview.buttons) == ["Replace", "Add the new rows", "Add all", "Columns"]
    assert "primary" not in str(preview.payload)
    press_import(slack, preview, label)
    assert scores(bot) == expected


def test_an_old_replace_removes_no_more_than_it_said(bot, slack):
    press_import(slack, send(slack))
    shorter = send(slack, PLAIN.rpartition(b"2026-07-02")[0])
    assert "remove 1 " in shorter.text
    press_import(slack, send(slack, PLAIN + b"2026-07-03,Ann,Cy,10-1\n"))
    again = slack.press(shorter, "Replace", ADMIN)
    assert "remove 2 " in again.text
    assert len(bot.log()) == 3
    press_import(slack, again, "Replace")
    assert scores(bot) == [[10, 7]]


def test_a_released_button_has_seen_no_plan():
    words = '{"file": "F1", "hints": {}, "skips_bad": false, "replaces": true}'
    assert Choice.read(words) == Choice("F1")


def test_bad_rows_are_named_and_skipped(bot, slack):
    preview = send(slack, PLAIN + b"2026-07-03,<!here>,Cy,ten\n")
    assert "line 4" in preview.text
    press_import(slack, preview, "Import, skipping bad rows")
    assert len(bot.log()) == 2


def test_the_form_is_filled_with_the_guess(bot, slack):
    guess = {"side_a": ["Red"], "side_b": ["Blue"], "score_a": ["Score"], "date": ["Date"]}
    assert filled(columns(slack, send(slack))) == guess


def test_the_form_keeps_every_game_of_a_row(bot, slack):
    preview = send(slack, b"Date,Red,Blue,Score 1,Score 2\n2026-07-01,Ann,Bo,10-7,4-10\n")
    chosen = choose(slack, preview, score_a=["Score 1", "Score 2"])
    press_import(slack, choose(slack, chosen))
    assert scores(bot) == [[10, 7], [4, 10]]


def test_a_column_cannot_be_on_both_sides(bot, slack):
    answer = slack.submit(columns(slack, send(slack)), side_b=["Red"]).answer
    assert list(answer["errors"]) == ["side_b"]


def test_fixed_scores_and_a_fixed_date(bot, slack):
    refusal = send(slack, b"Winner,Loser,Table\nAnn,Bo,left\nCy,Bo,left\n")
    preview = choose(slack, refusal, fixed_a="10", fixed_b="0", fixed_date="2026-06-09")
    assert "2026-06-09" in preview.text
    press_import(slack, choose(slack, preview))
    assert scores(bot) == [[10, 0], [10, 0]]


def test_the_year_and_the_order_of_dates(bot, slack):
    refusal = send(slack, b"Date,Red,Blue,Score\n3/4,Ann,Bo,10-7\n")
    assert "2025-04-03" in choose(slack, refusal, year="2025", dates="dmy").text


def test_the_encoding(bot, slack):
    shown = send(slack, PLAIN.decode().replace("Ann", "Paweł").encode("cp1250"))
    assert "check these names: Pawe³" in shown.text
    assert "another encoding than Windows-1252 under Columns" in shown.text
    assert "Paweł beat Bo" in choose(slack, shown, encoding="cp1250").text


def test_a_workbook(bot, slack):
    preview = send(slack, (DATA / "sheets" / "workbook.xlsx").read_bytes(), "log.xlsx")
    again = choose(slack, preview)
    assert "Import" in again.buttons
    assert again.text.partition("Side A")[2] == preview.text.partition("Side A")[2]


def test_anyone_else_is_told_whom_to_ask(bot, slack):
    assert "Ask boss." in send(slack, user="UMMM").text
    assert slack.calls["files.info"] == 0
    assert slack.calls["download"] == 0


def test_typed_words_fetch_no_file(bot, slack):
    file = slack.add_file("private.csv", PLAIN)
    how = slack.ask(f'/foos import preview {{"file": "{file["id"]}"}}', ADMIN)
    assert "send me the spreadsheet" in how.text
    assert slack.calls["files.info"] == 0


@pytest.mark.parametrize("name", ["table.png", "log.csv"])
def test_a_file_does_not_stop_a_command(bot, slack, name):
    send(slack, name=name, text=f"{A} vs {B} 10-4")
    assert scores(bot) == [[10, 4]]
    assert slack.calls["files.info"] == 0


def test_several_files(bot, slack):
    slack.write_directly("", ADMIN, files=[slack.add_file(n, PLAIN) for n in ("a.csv", "b.csv")])
    assert "one file at a time" in slack.next().text


@pytest.mark.parametrize("way", ["mention", "write_directly"])
def test_a_forwarded_sheet_is_imported(bot, slack, way):
    forwarded = slack.forwarded(slack.add_file("log.csv", PLAIN))
    getattr(slack, way)("", ADMIN, attachments=forwarded)
    slack.press(slack.next(), "Import", ADMIN)
    assert scores(bot) == [[10, 7], [10, 2]]


@pytest.mark.parametrize("text", ["", "import", "our old matches"])
def test_pasted_cells_are_asked_for_as_a_file(bot, slack, text):
    cells = slack.pasted(["Red", "Blue", "Score"], ["Ann Berg", "Bo Lind", "10-7"])
    slack.write_directly(text, ADMIN, attachments=cells)
    assert "file itself in a direct message" in slack.next().text


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("", {"subtype": "file_share"}),
        ("here is our spreadsheet", {}),
        ("results.xlsx", {}),
        ("import this", {}),
    ],
)
def test_a_mention_without_its_file_points_to_a_direct_message(bot, slack, text, fields):
    slack.mention(text, ADMIN, **fields)
    answer = slack.next().text
    assert "direct message" in answer
    assert "file out" in answer


def test_an_attachment_does_not_stop_a_command(bot, slack):
    slack.write_directly(f"{A} vs {B} 10-4", attachments=slack.pasted(["Red"]))
    slack.next()
    assert scores(bot) == [[10, 4]]


def test_a_stub_from_slack_connect(bot, slack):
    stub = {"id": slack.add_file("log.csv", PLAIN)["id"], "file_access": "check_file_info"}
    slack.write_directly("", ADMIN, files=[stub])
    assert "Import" in slack.next().buttons


def test_a_deleted_file(bot, slack):
    preview = send(slack)
    slack.files.clear()
    assert "no longer has that file" in slack.press(preview, "Import", ADMIN).text
    assert "no longer has that file" in columns(slack, preview).text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"is_external": True}, "outside Slack"),
        ({"size": 11_000_000}, "over 10 MB"),
        ({"mimetype": "image/png"}, "can't read pictures"),
    ],
)
def test_files_that_are_not_downloaded(bot, slack, fields, words):
    assert words in send(slack, **fields).text
    assert slack.calls["download"] == 0


def test_the_scope_is_optional(idle_bot, slack):
    slack.scopes.remove("files:read")
    assert foosking("doctor", **slack_environment(slack)).exit_code == 0
    idle_bot.start()
    assert "Add the scope files:read" in send(slack).text


@pytest.mark.parametrize("by_redirect", [False, True])
def test_a_sign_in_page_is_not_read_as_the_file(bot, slack, by_redirect):
    slack.signs_in_by_redirect = by_redirect
    file = slack.add_file("log.csv", PLAIN)
    slack.downloads[file["id"]] = slack.sign_in()
    slack.write_directly("", ADMIN, files=[file])
    assert "Add the scope files:read" in slack.next().text


def test_a_download_that_breaks_off_is_not_half_a_sheet(bot, slack):
    file = slack.add_file("log.csv", PLAIN)
    slack.downloads[file["id"]] = 200, {"Content-Length": len(PLAIN) + 23}, PLAIN
    slack.write_directly("", ADMIN, files=[file])
    assert "did not come through" in slack.next().text


@pytest.mark.parametrize("by_redirect", [False, True])
def test_the_token_goes_to_no_other_host(bot, slack, by_redirect):
    calls = []
    with closing(Web(lambda *call: calls.append(call))) as foreign:
        file = slack.add_file("log.csv", PLAIN)
        if by_redirect:
            slack.downloads[file["id"]] = 302, {"Location": foreign.url}, b""
        else:
            file["url_private_download"] = foreign.url
        slack.write_directly("", ADMIN, files=[file])
        assert "outside Slack" in slack.next().text
    assert calls == []


@pytest.mark.parametrize(
    ("url", "may"),
    [
        ("https://files.slack.com/files-pri/T1-F1/log.csv", True),
        ("https://slack.com/x", True),
        ("https://files.slack-gov.com/x", True),
        ("https://gateway.example/x", True),
        ("http://gateway.example/x", False),
        ("https://gateway.example:8443/x", False),
        ("http://files.slack.com/x", False),
        ("https://notslack.com/x", False),
        ("https://slack.com.example/x", False),
        ("https://slack.com@other.example/x", False),
        ("https://other.example\\.slack.com/x", False),
        ("file:///log.csv", False),
    ],
)
def test_where_the_token_may_go(url, may):
    assert download.may_get_token(url, "https://gateway.example/api/") is may


def test_a_report_does_not_wait_for_a_file(bot, slack, monkeypatch):
    preview = send(slack)
    may_go_on = threading.Event()
    serve = slack._download
    monkeypatch.setattr(slack, "_download", lambda *call: may_go_on.wait() and serve(*call))
    slack.click(preview, "Import", ADMIN, wait=False)
    slack.wait_until(lambda: slack.calls["download"] == 2)
    slack.ask("/match me vs guest:Di 10-4", ADMIN)
    assert scores(bot) == [[10, 4]]
    may_go_on.set()
    slack.wait_until(lambda: len(bot.log()) == 3)


def test_too_many_rows(bot, slack):
    assert "over 50,000 rows" in send(slack, PLAIN + b"2026-07-03,Ann,Bo,10-1\n" * 50_100).text


def test_a_workbook_that_unpacks_to_too_much(bot, slack):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(101_000_000))
    assert "too much time or memory" in send(slack, packed.getvalue(), "log.xlsx").text


def test_reading_has_a_time_limit(idle_bot, slack):
    idle_bot.set_timing(reading=0.001)
    idle_bot.start()
    assert "too much time or memory" in send(slack).text


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"Date,Red,Blue,Score\n03/04/2026,Ann,Bo,10-7", "Say which under Columns."),
        (b"Date,Red,Blue,Score\n14/7,Ann,Bo,10-7", "Give the oldest row's under Columns."),
        (b"Date,Red,Blue,Result\n2026-07-01,Ann,Bo,1", "and the loser's under Columns."),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "name its encoding under Columns."),
    ],
)
def test_advice_names_the_form(bot, slack, content, advice):
    refusal = send(slack, content)
    assert advice in refusal.text
    assert "--" not in refusal.text
    assert list(refusal.buttons) == ["Columns"]


def test_a_table_of_ratings_is_previewed_set_and_undone(bot, slack):
    preview = send(slack, b"Name,Rating\nAnna Berg,1310.5\nBen Okafor,980\n")
    assert "sets 2 ratings" in preview.text
    assert bot.ratings() == {}
    slack.click(preview, "Set ratings", ADMIN)
    announcement = next(shown for shown in slack.take(2) if shown.channel == CHANNEL)
    assert bot.ratings() == {"guest:Anna Berg": 1310.5, "guest:Ben Okafor": 980}
    assert "imported already" in slack.press(preview, "Set ratings", ADMIN).text
    slack.press(announcement, "Undo", ADMIN)
    assert bot.ratings() == {}
