"""check.py BINARY

Grades the fruit-catching class with the port of Whisker's tests and with the exercise's own spec.
"""

import csv
import io
import statistics
import subprocess
import sys
from pathlib import Path

CLASS = Path("../shared/classes/fruit-catching")
PORT = Path(".ci/classes/fruit-catching.json")
EXERCISE = Path("specs/fruit-catching/spec.json")


def grade(binary: str, spec: Path) -> dict[str, dict[str, str]]:
    command = [binary, "grade", str(CLASS / "pupils"), str(CLASS / "model.sb3"), "--spec", str(spec), "--format", "csv"]
    table = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.decode("utf-8-sig")
    return {Path(row["path"]).stem: row for row in csv.DictReader(io.StringIO(table, newline=""))}


def has_passed(row: dict[str, str]) -> list[bool]:
    """For each test, in the spec's order."""
    cells = list(row.values())[list(row).index("total") + 1 :]
    return [cell == "pass" for cell in cells[: int(row["total"])]]


def main(binary: str) -> int:
    pupils = list(csv.DictReader((CLASS / "verdicts.csv").read_text(encoding="utf-8").splitlines()))
    ported, marked = grade(binary, PORT), grade(binary, EXERCISE)
    agreement = statistics.fmean(
        ours == (pupil[f"t{number:02}"] == "pass")
        for pupil in pupils
        for number, ours in enumerate(has_passed(ported[pupil["pupil"]]), 1)
        if pupil[f"t{number:02}"]
    )
    correlation = statistics.correlation(
        [float(pupil["teacher_points"]) for pupil in pupils],
        [float(marked[pupil["pupil"]]["points"]) for pupil in pupils],
    )
    checks = {
        f"the port has {PORT.stat().st_size} bytes": PORT.stat().st_size < 25_000,
        f"it agrees with Whisker in {agreement:.1%} of the cells": agreement >= 0.97,
        f"the model passes {ported['model']['passed']} of its 28 tests": ported["model"]["passed"] == "28",
        f"the model gets {marked['model']['points']} of the exercise's 32 points": marked["model"]["points"] == "32",
        f"all pupils' points correlate with the teacher's at {correlation:.3f}": correlation >= 0.95,
    }
    for text, holds in checks.items():
        print("ok  " if holds else "FAIL", text)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
