#!/usr/bin/env python3
"""The textbook baseline: the chance as one linear program over the seekers' histories, solved by HiGHS.

It plays the `cops` rules from a given start, with the hider anywhere, and prints `chance` as JSON.
"""

import itertools
import json
import sys
from collections import defaultdict
from pathlib import Path

from scipy.optimize import linprog
from scipy.sparse import csr_array

Team = tuple[int, ...]


class Rows:
    """The left sides of constraints whose right sides are 0."""

    def __init__(self) -> None:
        self.starts = [0]
        self.columns: list[int] = []
        self.values: list[float] = []

    def add(self, plus: int, minus: list[int]) -> None:
        self.columns += [plus, *minus]
        self.values += [1.0] + [-1.0] * len(minus)
        self.starts.append(len(self.columns))

    def __len__(self) -> int:
        return len(self.starts) - 1


def chance(path: Path) -> float:
    game = json.loads(path.read_text())
    if (game["rules"], game["hider"]) != ("cops", "any"):
        sys.exit(f"{path}: only the `cops` rules and a hider on `any` are played")
    steps: dict[int, set[int]] = defaultdict(set)
    for a, b in game["edges"]:
        steps[a] |= {a, b}
        steps[b] |= {a, b}
    pattern, rounds = game["schedule"]["repeat"], game["schedule"]["rounds"]
    variables, at_most, equal = itertools.count(), Rows(), Rows()

    def caught(history: int, played: int, team: Team, belief: set[int]) -> dict[int, int]:
        """For each vertex, the variable for the history's weight times the chance of a capture from there."""
        worth = dict.fromkeys(team, history)
        free = belief.difference(team) if played < rounds else set()
        ends = {end for vertex in free for end in steps[vertex]}.difference(team)
        worth.update((vertex, next(variables)) for vertex in free)
        turns = (
            {tuple(sorted(turn)) for turn in itertools.product(*(steps[at] for at in team))}
            if ends
            else set()
        )
        for seen in (
            [{end} for end in ends]
            if pattern[played % len(pattern)] == "s"
            else [ends] * bool(ends)
        ):
            weights = [next(variables) for _ in turns]
            equal.add(history, weights)
            later = [
                caught(weight, played + 1, turn, seen)
                for weight, turn in zip(weights, turns, strict=True)
            ]
            for vertex in free:
                for end in steps[vertex] & seen:
                    at_most.add(worth[vertex], [after[end] for after in later if end in after])
        for vertex in free:
            at_most.add(worth[vertex], [history])
        return worth

    value, start = next(variables), next(variables)
    for variable in caught(start, 0, tuple(game["seekers"]), set(steps)).values():
        at_most.add(value, [variable])
    count = next(variables)
    upper, exact = (
        csr_array((r.values, r.columns, r.starts), shape=(len(r), count)) for r in (at_most, equal)
    )
    costs = [-1.0] + [0.0] * (count - 1)
    bounds = [(0.0, 1.0), (1.0, 1.0)] + [(0.0, float("inf"))] * (count - 2)
    # SciPy takes sparse matrices here, which its stubs do not say.
    answer = linprog(costs, upper, [0.0] * len(at_most), exact, [0.0] * len(equal), bounds)  # type: ignore[call-overload]
    if answer.fun is None:
        sys.exit(f"{path}: {answer.message}")
    return -float(answer.fun)


if __name__ == "__main__":
    print(json.dumps({"chance": chance(Path(sys.argv[1]))}))
