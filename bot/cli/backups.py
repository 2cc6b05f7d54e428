"""`backup` and `restore`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.admin.forgetting import forget_again
from bot.app import store as engine_store
from bot.backups import contents
from bot.backups import folder as backups
from bot.backups.contents import Summary
from bot.backups.keeper import describe_surplus, fuller_backup_key
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import check_destination, check_has_database, confirm, yes_option
from bot.replies import text
from bot.store import alerts, screens
from rating.errors import StoreError
from rating.store import files, forgetting
from rating.store.database import side_files
from rating.store.lock import DatabaseLock

_UNSOUND = "damaged", "foreign"


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write a consistent copy of the database to FILE."""
    database = settings.load().database
    check_has_database(database)
    check_destination(file, database)
    files.inspect(database)  # a damaged database must not replace a good backup
    if files.exists(file):
        _check_is_an_earlier_state(file, database)
    files.back_up(database, file)
    held = describe(contents.summary(file))
    click.echo(f"Copied {database.absolute()} to {file}. It holds {held}.")


def _check_is_an_earlier_state(file: Path, database: Path) -> None:
    if not _is_sound(file):
        raise Refusal(f"{file} exists and is not an earlier backup: choose another name.")
    lost = contents.surplus(file, over=database)
    if not lost.is_nothing:
        raise Refusal(
            f"{file} has {describe_surplus(lost)} that {database.absolute()} lacks, so I won't "
            "write over it. Check the working folder and FOOSKING_DB, or choose another name."
        )


@click.command()
@click.argument("file", required=False, type=click.Path(readable=False, path_type=Path))
@yes_option
def restore(file: Path | None, yes: bool) -> None:
    """Put the latest backup, or FILE, in the database's place."""
    given = settings.load()
    database = given.database
    with closing(DatabaseLock(database)):
        source = file or _latest_sound_backup(database)
        with _checked_copy(source, database) as draft:
            has_current = _is_sound(database)
            click.echo(f"{source} holds {describe(contents.summary(draft))}.")
            click.echo(_consequence(database, draft, has_current))
            if not yes:
                confirm("Restore it?")
            has_lost_screen_link = _prepare(draft, database, has_current)
            kept = _put_in_place(draft, database)
    click.echo(f"Restored {database.absolute()}. Start the bot with `foosking`.")
    if kept:
        click.echo(f"What it replaced is kept as {kept}")
    if has_lost_screen_link:
        command = given.command
        click.echo(f"The screen's link may have been reset since, so get a new one: {command} tv")


def _latest_sound_backup(database: Path) -> Path:
    today = datetime.now(UTC).date()
    for candidate in backups.newest_first(database):
        if candidate.is_ahead_of(today):
            click.echo(f"{candidate.path} is dated after today: check this machine's clock.")
    for candidate in backups.newest_first(database, today):
        if _is_sound(candidate.path):
            return candidate.path
        click.echo(f"{candidate.path} is damaged, so I am passing over it.")
    folder = backups.folder_of(database)
    sound = [path for path in folder.glob("*") if files.is_database(path) and _is_sound(path)]
    if sound:
        newest = max(sound, key=lambda path: path.stat().st_mtime)
        raise Refusal(
            f"There is no automatic backup in {folder}, so name a file. The newest there is "
            f"{newest}"
        )
    raise Refusal(
        f"There is no backup in {folder}. Check the working folder and "
        "FOOSKING_DB, or name a file: foosking restore FILE"
    )


def _is_sound(path: Path) -> bool:
    try:
        return files.inspect(path, thoroughly=True).version > 0
    except StoreError as error:
        if error.problem in _UNSOUND:
            return False
        raise


@contextmanager
def _checked_copy(source: Path, database: Path) -> Iterator[Path]:
    """A sound copy of the source, which may be another user's, or on a read-only disk."""
    _check_is_readable(source)
    if source.resolve() == database.resolve():
        raise Refusal(f"{source} is the database itself. Without FILE, I take the latest backup.")
    with files.draft_beside(database.resolve()) as draft:
        files.create(draft)
        shutil.copyfile(source, draft)
        for original, copy in zip(side_files(source), side_files(draft), strict=True):
            if original.exists():
                shutil.copyfile(original, copy)
        try:
            is_sound = _is_sound(draft)
        except StoreError as error:
            raise replace(error, path=source) from error
        if not is_sound:
            raise Refusal(f"{source} is damaged, or is not a backup. Nothing was changed.")
        yield draft


def _check_is_readable(source: Path) -> None:
    if not source.is_file():
        raise Refusal(f"There is no file {source}. Without FILE, I take the latest backup.")
    if not os.access(source, os.R_OK):
        raise Refusal(
            f"I may not read {source}. Restore it as root, with sudo or, in a container, with "
            "`--user root`: the database still goes to the bot's own user."
        )


def _consequence(database: Path, draft: Path, has_current: bool) -> str:
    place = database.absolute()
    if not files.exists(database):
        return f"There is no database at {place}, so nothing is replaced."
    if not has_current:
        return f"{place} is damaged, so I can't tell what is newer in it. I will keep it."
    lost = contents.surplus(database, over=draft)
    if lost.is_nothing:
        return f"It has every match that {place} has. Settings and games go back to what it says."
    return f"{describe_surplus(lost)} in {place} would be lost. I will keep that file."


def _prepare(draft: Path, database: Path, has_current: bool) -> bool:
    """Upgrade the copy, and give it the current screen links, settled posts and forgotten players.

    Returns whether a screen link that it had is gone, with none in its place.
    """
    secrets: dict[int, str] = {}
    settled_posts = []
    traces = _traces_in_latest_backup(database)
    if has_current:
        with files.opened(database) as db:
            secrets = screens.every_secret(db)
            settled_posts = engine_store.settled_posts(db)
            traces += forgetting.traces(db)
    declined = set(map(fuller_backup_key, backups.holding_more(database, than=draft)))
    with closing(files.open_store(draft)) as store, store.writing() as db:
        dropped = screens.every_secret(db).keys() - secrets.keys()
        screens.replace_secrets(db, secrets)
        engine_store.add_settled_posts(db, settled_posts)
        alerts.set_told(db, alerts.told(db) | declined)  # whoever restores has chosen
        forget_again(db, traces, datetime.now(UTC))
    return bool(dropped)


def _traces_in_latest_backup(database: Path) -> list[forgetting.Trace]:
    for latest in backups.newest_first(database, datetime.now(UTC).date()):
        with suppress(StoreError), files.opened(latest.path) as db:
            return forgetting.traces(db)
    return []


def _put_in_place(draft: Path, database: Path) -> Path | None:
    """Make the draft the database. Returns where the file that was there is kept."""
    real = database.resolve()
    has_ordinary_owner = real.exists() and real.stat().st_uid != 0  # that is, not root
    files.hand_over(draft, real if has_ordinary_owner else real.parent)
    kept = None
    if files.exists(database):
        kept = backups.set_aside(database, datetime.now(UTC).astimezone())
    for leftover in side_files(real):  # SQLite would apply it to the restored file
        leftover.unlink(missing_ok=True)
    draft.replace(real)
    return kept


def describe(summary: Summary) -> str:
    if not summary.last_reported:
        return "no matches"
    last = f"{text.long_date(summary.last_reported.date())} at {summary.last_reported:%H:%M}"
    return f"{text.matches(summary.matches)}, the last entered on {last}"
