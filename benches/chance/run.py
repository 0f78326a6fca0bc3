#!/usr/bin/env python3
"""Times `sy chance` on the games of this folder, and prints the tables of docs/chance.md.

Every answer must meet the bounds of expected.csv. Build `sy` with `cargo build --release` first.
"""

import argparse
import csv
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
Report = dict[str, Any]


def timed(command: list[str], limit: float | None = None) -> tuple[Report, float]:
    """What a command prints as JSON, and the time of its whole process."""
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, timeout=limit, check=False).stdout
    return json.loads(output), time.perf_counter() - start


def require_overlap(game: Path, found: Report, known: tuple[float, float]) -> None:
    if found["at_least"] > known[1] + 1e-8 or found["at_most"] < known[0] - 1e-8:
        sys.exit(f"error: {game.stem}: {found['at_least']} to {found['at_most']} misses {known}")


def bound(sy: str, game: Path, gap: float, *flags: str) -> tuple[Report, float]:
    limits = ["--time-limit", "20", "--threads", "2", "--memory-limit", "4G"]
    return timed([sy, "chance", str(game), "--json", "--gap", str(gap), *limits, *flags])


def reach(sy: str, games: dict[Path, tuple[float, float]], certify: bool) -> None:
    closed = 0
    for game, known in games.items():
        with tempfile.TemporaryDirectory() as scratch:
            proof = Path(scratch, "proof.json")
            found, seconds = bound(
                sy, game, 0.01, *(["--certificate", str(proof)] if certify else [])
            )
            require_overlap(game, found, known)
            row = [
                game.stem,
                found["exact"] or f"{found['at_least']} to {found['at_most']}",
                f"{seconds:.2f} s",
            ]
            if certify:
                checked, seconds = timed([sy, "check", str(game), str(proof), "--json"])
                if (
                    not checked["valid"]
                    or checked["at_least"] < found["at_least"]
                    or checked["at_most"] > found["at_most"]
                ):
                    sys.exit(f"error: {game.stem}: the certificate proves less: {checked}")
                row += [f"{proof.stat().st_size / 1e6:.2f} MB", f"{seconds:.2f} s"]
        closed += found["at_most"] - found["at_least"] <= 0.01
        print("| " + " | ".join(row) + " |", flush=True)
    print(f"{closed} of {len(games)} reach a gap of 0.01.")


def race(sy: str, games: dict[Path, tuple[float, float]], peer: str) -> None:
    ratios = []
    for game, known in games.items():
        try:
            theirs, their_seconds = timed([*shlex.split(peer), str(game)], limit=30)
        except (subprocess.TimeoutExpired, json.JSONDecodeError):
            continue
        if theirs["chance"] is None:
            continue
        found, seconds = bound(sy, game, 1e-4)
        require_overlap(game, found, known)
        require_overlap(game, found, (theirs["chance"], theirs["chance"]))
        if found["at_most"] - found["at_least"] > 1e-4:
            sys.exit(f"error: {game.stem}: the gap of 0.0001 was not reached")
        ratios += [their_seconds / seconds] * (their_seconds > 1)
        print(f"| {game.stem} | {their_seconds:.2f} s | {seconds:.3f} s |", flush=True)
    print(
        f"On the {len(ratios)} that take the peer over a second, sy is {statistics.geometric_mean(ratios):.0f} times as fast."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="picks games by name")
    parser.add_argument("--sy", default="target/release/sy", help="the binary")
    parser.add_argument(
        "--certify", action="store_true", help="also write and check each certificate"
    )
    parser.add_argument(
        "--peer",
        help="race this command to a gap of 0.0001; it gets a game and 30 s, and prints `chance`",
    )
    args = parser.parse_args()
    with (FOLDER / "expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if re.search(args.pattern, row["instance"])]
    games = {
        FOLDER / f"{row['instance']}.json": (float(row["at_least"]), float(row["at_most"]))
        for row in rows
    }
    if args.peer:
        race(args.sy, games, args.peer)
    else:
        reach(args.sy, games, args.certify)


if __name__ == "__main__":
    main()
