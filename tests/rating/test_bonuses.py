import os
import subprocess
import sys

from tests.harness import ROOT, foosking

WITH_ONE_MORE_BONUS = """
from rating.bonuses import BONUSES, Bonus, PlayerResult

BONUSES.append(
    Bonus("thriller", (2,), lambda side: side.margin == 1, "For a win by one",
          PlayerResult(10, 9), "😅")
)
from bot.cli import main

main(["console"])
"""


def test_a_new_bonus_is_one_entry_and_is_off_where_it_was_never_stored():
    foosking("console", input="guest:Ann vs guest:Bo 10-9 yesterday\n")
    lines = "formula", "why 1", "rules set thriller=1.5", "guest:Cy vs guest:Di 10-9", "why 2"
    formula, old_why, _, card, why, new_formula = subprocess.run(
        [sys.executable, "-c", WITH_ONE_MORE_BONUS],
        input="\n".join([*lines, "formula"]),
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout.split("\n\n")[:6]
    assert "😅 Thriller (from the start)\nOff." in formula
    assert "32 × (1 − 0.500) = +16.0" in old_why
    assert "+24.0" in card
    assert "😅 thriller ×1.5" in why
    assert "32 × (1 − 0.500) × 1.5 = +24.0" in why
    assert "For a win by one. Between equals, 10-9 gives +24.0." in new_formula
