"""The families of `sy gen`. Each returns a `Game`, and takes its keywords.

All but `fork` and `city` are Cops and Robbers unless the keywords say otherwise, on the vertices
0, 1, 2 and so on. The same seed gives the same graph as the command's.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

from . import _native
from ._game import Game, under_cops


def _made(family: str, sizes: Iterable[int], seed: int = 1) -> _native.Game:
    try:
        return _native.Game.family(family, list(sizes), seed)
    except OverflowError:
        raise ValueError(f"{family}: a size or the seed is negative, or too large") from None


def _bare(family: str, sizes: Iterable[int], game: dict[str, Any], seed: int = 1) -> Game:
    return under_cops(Game._adopt(_made(family, sizes, seed), int), game)


def fork(j: int = 3, k: int | None = None, **game: Any) -> Game:
    """The fork F(j, k), with one show in round j. Its vertices are strings."""
    return Game._adopt(_made("fork", [j, j + 2 if k is None else k])).replace(**game)


def city(n: int = 199, seed: int = 1, **game: Any) -> Game:
    """The board game on a random map. Its vertices are strings."""
    return Game._adopt(_made("city", [n], seed)).replace(**game)


def town(n: int, seed: int = 1, **game: Any) -> Game:
    """A random plane street map."""
    return _bare("town", [n], game, seed)


def cubic(n: int, seed: int = 1, **game: Any) -> Game:
    """A random connected cubic graph."""
    return _bare("cubic", [n], game, seed)


def tree(n: int, seed: int = 1, **game: Any) -> Game:
    """A random tree."""
    return _bare("tree", [n], game, seed)


def complete_tree(branching: int, depth: int, **game: Any) -> Game:
    return _bare("complete_tree", [branching, depth], game)


def spider(legs: Iterable[int], **game: Any) -> Game:
    """Paths of so many edges each, which share the vertex 0."""
    return _bare("spider", legs, game)


def grid(rows: int, columns: int | None = None, **game: Any) -> Game:
    return _bare("grid", [rows, rows if columns is None else columns], game)


def torus(rows: int, columns: int | None = None, **game: Any) -> Game:
    return _bare("torus", [rows, rows if columns is None else columns], game)


def path(n: int, **game: Any) -> Game:
    return _bare("path", [n], game)


def cycle(n: int, **game: Any) -> Game:
    return _bare("cycle", [n], game)


def complete(n: int, **game: Any) -> Game:
    return _bare("complete", [n], game)


def complete_bipartite(m: int, n: int, **game: Any) -> Game:
    return _bare("complete_bipartite", [m, n], game)


def hypercube(dimension: int, **game: Any) -> Game:
    return _bare("hypercube", [dimension], game)


def petersen(n: int = 5, k: int = 2, **game: Any) -> Game:
    """The generalized Petersen graph GP(n, k)."""
    return _bare("petersen", [n, k], game)


def dodecahedron(**game: Any) -> Game:
    return petersen(10, 2, **game)


def heawood(**game: Any) -> Game:
    return _bare("heawood", [], game)


def robertson(**game: Any) -> Game:
    return _bare("robertson", [], game)


def tutte(**game: Any) -> Game:
    return _bare("tutte", [], game)


def product(first: Any, second: Any, **game: Any) -> Game:
    """The Cartesian product of two graphs or games. Its vertices are pairs of theirs."""
    factors = [Game(first), Game(second)]
    pairs = list(itertools.product(*(factor.vertices for factor in factors)))
    board = Game._adopt(factors[0]._native.times(factors[1]._native), pairs.__getitem__)
    return under_cops(board, game)
