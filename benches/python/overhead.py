#!/usr/bin/env python3
"""Times calls of the installed package on small games, and prints the table of docs/python.md.

The solver reports its own time, so the rest of a call is what Python and the binding add.
"""

import statistics
import time
from collections.abc import Callable

import networkx as nx
import sy

CALLS = 500


def row(name: str, build: Callable[[], sy.Game], capture_round: int) -> None:
    building, calls, solving = [], [], []
    for _ in range(CALLS):
        start = time.perf_counter()
        game = build()
        built = time.perf_counter()
        result = sy.solve(game)
        calls.append(time.perf_counter() - built)
        assert result.capture_round == capture_round, result
        building.append(built - start)
        solving.append(result.seconds)
    added = [call - own for call, own in zip(calls, solving, strict=True)]
    cells = [f"{1e3 * statistics.median(times):.2f} ms" for times in (building, solving, added)]
    print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    petersen, grid = nx.petersen_graph(), nx.grid_2d_graph(4, 4)
    row("Petersen, three cops", lambda: sy.Game(petersen, seekers=3), 1)
    row("the 4 × 4 grid, two cops", lambda: sy.Game(grid, seekers=2), 3)


if __name__ == "__main__":
    main()
