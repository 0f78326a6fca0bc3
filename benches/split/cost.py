#!/usr/bin/env python3
"""Times one solve of a game on one thread, and then every process of its split in waves.

    benches/split/cost.py GAME SHARE WINNER [--parts 16] [--engine auto]

It checks both winners and the merged certificate, and prints the figures of docs/many-machines.md.
The chain is what a machine for each part would take: the split, the slowest job of each wave, and
every merge.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Ran:
    output: str
    processor: float
    wall: float
    megabytes: float


def run(*command: str | Path, allowed: tuple[int, ...] = (0,)) -> Ran:
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        sys.exit(f"error: {' '.join(map(str, command))} ended with status {process.returncode}")
    processor = usage.ru_utime + usage.ru_stime
    return Ran(output, processor, time.monotonic() - started, usage.ru_maxrss / 1024)


def expect(options: argparse.Namespace, answer: Ran) -> None:
    if json.loads(answer.output)["winner"] != options.winner:
        sys.exit(f"error: expected a win for the {options.winner}: {answer.output}")


def solve(options: argparse.Namespace, folder: Path) -> float:
    proof = folder / "whole.json.gz"
    flags = ["--decide", "--engine", options.engine, "--threads", "1", "--json"]
    answer = run(options.sy, "solve", options.game, *flags, "--certificate", proof)
    expect(options, answer)
    return answer.processor


def cost(serial: list[Ran], waves: list[list[Ran]]) -> tuple[float, float]:
    """The processor time of everything, and the length of the chain."""
    steps = [[ran] for ran in serial] + waves
    total = sum(ran.processor for step in steps for ran in step)
    return total, sum(max(ran.wall for ran in step) for step in steps)


def split(options: argparse.Namespace, folder: Path) -> str:
    sy, jobs, proof = options.sy, folder / "jobs", folder / "merged.json.gz"
    flags = ["--share", options.share, "--parts", str(options.parts), "--out", str(jobs)]
    serial = [run(sy, "split", options.game, *flags)]
    waves: list[list[Ran]] = []
    while True:
        serial.append(run(sy, "merge", jobs, "--list", "--threads", "1", allowed=(0, 3)))
        todo = serial[-1].output.splitlines()
        if not todo:
            break
        total, chain = cost(serial, waves)
        if total > options.give_up:
            return f"over {total:.0f} | over {chain:.0f}"
        with ThreadPoolExecutor(options.at_once) as pool:
            wave = list(pool.map(lambda job: run(sy, "run-part", job, "--threads", "1"), todo))
        waves.append(wave)
        busy, slowest = sum(job.processor for job in wave), max(job.wall for job in wave)
        print(
            f"wave {len(waves)}: {len(wave)} parts, {busy:.2f} s, slowest {slowest:.2f} s",
            file=sys.stderr,
        )
    serial.append(run(sy, "merge", jobs, "--threads", "1", "--json", "--certificate", proof))
    parts = [job for wave in waves for job in wave]
    total, chain = cost(serial, waves)
    merges = sum(ran.wall for ran in serial)
    disk = sum(file.stat().st_size for file in jobs.iterdir()) / 1e6
    expect(options, serial[-1])
    figures = [
        *(f"{seconds:.1f}" for seconds in (total, chain, merges)),
        len(waves),
        *(
            f"{size:.0f}"
            for size in (max(job.megabytes for job in parts), serial[-1].megabytes, disk)
        ),
    ]
    print(*figures, file=sys.stderr)
    check = run(sy, "check", options.game, proof, "--json", "--threads", "1")
    expect(options, check)
    return " | ".join(map(str, [*figures, f"{check.processor:.1f}"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path)
    parser.add_argument("share", choices=["replies", "table"])
    parser.add_argument("winner", choices=["seekers", "hider"])
    parser.add_argument("--parts", type=int, default=16)
    parser.add_argument("--engine", default="auto", help="that of the one solve, or none")
    parser.add_argument("--at-once", type=int, default=1, help="the jobs that run at a time")
    parser.add_argument(
        "--give-up", type=float, default=math.inf, help="the most processor seconds of the split"
    )
    parser.add_argument("--sy", default="target/release/sy")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        whole = "" if options.engine == "none" else f"{solve(options, Path(folder)):.1f}"
        print(
            f"| `{options.game.stem}` | {options.share} | {whole} | {split(options, Path(folder))} |"
        )


if __name__ == "__main__":
    main()
