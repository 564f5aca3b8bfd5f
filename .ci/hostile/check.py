"""Gives each hostile case to each command, and checks its answer and its memory.

Usage: check.py BINARY [CASE]...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import CASES, CLASSES, Case

ADDRESS_SPACE_KIB = 1 << 20
RESIDENT_KIB = 512 << 10
SECONDS = 20
# A child's peak memory starts at its parent's, so a small process in between does the measuring.
MEASURE = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({ADDRESS_SPACE_KIB} << 10,) * 2)
code = subprocess.run(sys.argv[1:], stdout=sys.stderr, timeout={SECONDS}).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""


def run(command: list[str], folder: Path, codes: list[int]) -> str:
    """What the command printed, if it kept within the limits."""
    ran = subprocess.run(
        [sys.executable, "-c", MEASURE, *command], cwd=folder, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 0, ran.stderr[-500:]
    code, kib, seconds = ran.stdout.split()
    print(f" {command[1]} {float(seconds):5.2f} s {int(kib) >> 10:3} MiB", end="", flush=True)
    assert int(code) in codes, f"exit code {code}: {ran.stderr[:500]}"
    assert int(kib) < RESIDENT_KIB, "too much memory"
    assert "panicked" not in ran.stderr, ran.stderr[:500]
    return ran.stderr


def check(binary: str, case: Case, folder: Path) -> None:
    (folder / "upload.sb3").write_bytes(case.project)
    (folder / "spec.json").write_text(case.spec)

    run([binary, "test", "hostile", ".", "out"], folder, [0])
    results = json.loads((folder / "out/results.json").read_text())
    assert results["status"] != "pass", "it passed"
    message = results.get("message") or results["tests"][0]["message"]
    assert case.cause in message, message

    run([binary, "analyze", "hostile", ".", "out"], folder, [0])
    assert isinstance(json.loads((folder / "out/analysis.json").read_text())["comments"], list)
    assert isinstance(json.loads((folder / "out/tags.json").read_text())["tags"], list)

    printed = run([binary, "grade", "upload.sb3", "--spec", "spec.json"], folder, [1, 2])
    assert case.cause in printed, printed[:500]


def check_class(binary: str, case: Case, folder: Path) -> None:
    (folder / "class.zip").write_bytes(case.project)
    (folder / "spec.json").write_text(case.spec)
    printed = run([binary, "grade", "class.zip", "--spec", "spec.json"], folder, [1, 2])
    assert case.cause in printed, printed[:500]


def main(binary: str, names: list[str]) -> int:
    faults = 0
    for name in names or CASES | CLASSES:
        print(f"{name:28}", end="")
        with tempfile.TemporaryDirectory() as folder:
            try:
                checker = check if name in CASES else check_class
                checker(str(Path(binary).resolve()), (CASES | CLASSES)[name](), Path(folder))
                print()
            except AssertionError as fault:
                print(f" FAILED: {fault}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
