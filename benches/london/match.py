#!/usr/bin/env python3
"""Plays one build of sy as Mr X against another as the detectives, from dealt cards.

Each side follows its own `sy track`, so the detectives see only what the rules show them.
"""

import argparse
import json
import random
import subprocess
from typing import Any

DETECTIVES_CARDS = [13, 26, 29, 34, 50, 53, 91, 94, 103, 112, 117, 123, 138, 141, 155, 174]
MR_X_CARDS = [35, 45, 51, 71, 78, 104, 106, 127, 132, 146, 166, 170, 172]
SHOWN_ROUNDS = {3, 8, 13, 18, 24}
# The referee counts the turns, since commit 6fbbc2d has no rule for them.
TURNS = 22


class Player:
    """A running `sy track`, and the state that it last printed."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.state = self.read(advice=False)

    def read(self, *, advice: bool) -> dict[str, Any]:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            state: dict[str, Any] = json.loads(line)
            if (state["advice"] is not None) == advice:
                return state
        raise SystemExit("error: sy track ended in the middle of a game")

    def tell(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)
        self.state = self.read(advice=False)

    def advice(self) -> list[str]:
        lines: list[str] = self.read(advice=True)["advice"]["lines"]
        return lines

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def capture_turn(hider: Player, seekers: Player, start: int) -> int | None:
    """Plays a game to its end. `None` means that he got away."""
    hider.tell(f"start {start}")
    for turn in range(1, TURNS + 1):
        if hider.state["ending"]:
            return turn
        moves = hider.advice()
        for move in moves:
            hider.tell(move)
            seekers.tell(
                move if hider.state["round"] in SHOWN_ROUNDS else move.partition(" at ")[0]
            )
        [answer] = seekers.advice()
        seekers.tell(answer)
        if moves[-1].split()[-1] in [seeker["at"] for seeker in seekers.state["seekers"]]:
            return turn
        hider.tell(answer)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", help="a graph file of London")
    parser.add_argument("hider", help="the sy that plays Mr X")
    parser.add_argument("seekers", help="the sy that plays the detectives")
    parser.add_argument("--detectives", type=int, default=5)
    parser.add_argument("--seconds", default="1", help="the time for a move")
    parser.add_argument(
        "--first-seed", type=int, default=0, help="each game has the next seed for its deal"
    )
    parser.add_argument("--games", type=int, default=40)
    args = parser.parse_args()
    captures = 0
    for seed in range(args.first_seed, args.first_seed + args.games):
        dice = random.Random(seed)
        team, start = dice.sample(DETECTIVES_CARDS, args.detectives), dice.choice(MR_X_CARDS)
        track = ["track", args.map, "--rules", "board-game", "--json", "--threads", "1"]
        track += ["--time-limit", args.seconds, "--seekers-at", ",".join(map(str, team))]
        track += ["--hider", ",".join(map(str, MR_X_CARDS))]
        hider, seekers = (
            Player([args.hider, *track, "--side", "hider"]),
            Player([args.seekers, *track]),
        )
        try:
            turn = capture_turn(hider, seekers, start)
        finally:
            hider.stop()
            seekers.stop()
        captures += turn is not None
        print(
            f"deal {seed}:",
            "Mr X got away" if turn is None else f"caught in turn {turn}",
            flush=True,
        )
    print(f"The detectives won {captures} of {args.games}, and Mr X {args.games - captures}.")


if __name__ == "__main__":
    main()
