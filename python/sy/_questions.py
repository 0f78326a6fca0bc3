"""What can be asked about a game.

Each question takes `time_limit` in seconds, `memory_limit` in bytes or as in `"4G"`, and `threads`.
Reaching a limit is no error: the answer says what is proved so far.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from . import _native
from ._answers import (
    Chance,
    Check,
    Comparison,
    Drawing,
    LeastTeam,
    MixedRound,
    Result,
    Round,
    Satisfiability,
    Scheduled,
    Turn,
)
from ._certificate import Certificate
from ._game import Game, under_cops

Formula = str | os.PathLike[str] | Iterable[Iterable[int]]
Proof = Certificate | Mapping[str, Any] | str | os.PathLike[str]


def _limits(time: float | None, memory: int | str | None, threads: int | None) -> _native.Limits:
    return _native.Limits(time, None if memory is None else str(memory), threads)


def _inside(game: object) -> _native.Game:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, found {type(game).__name__}; sy.Game(graph) makes one")
    return game._native


def _proof(certificate: Proof | None) -> _native.Certificate:
    if certificate is None:
        raise ValueError("there is no certificate: ask for one with certificate=True")
    if isinstance(certificate, Certificate):
        return certificate._native
    if isinstance(certificate, Mapping):
        return _native.Certificate.from_json(json.dumps(dict(certificate)))
    return _native.Certificate.load(certificate)


def solve(
    game: Game,
    *,
    decide: bool = False,
    certificate: bool = False,
    line: bool = False,
    engine: str = "auto",
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Result:
    """Who wins, and the least capture round; with `decide`, only who wins.

    The result has as much of a line of best play as costs next to nothing, or with `line` all of it.
    """
    limits = _limits(time_limit, memory_limit, threads)
    text, proof, play = _native.solve(_inside(game), engine, decide, certificate, line, limits)
    fields, own = json.loads(text), game._vertices
    rounds = [
        Round(number, seen, [own[at] for at in seekers], [own[at] for at in possible])
        for number, seen, seekers, possible in fields.pop("line")
    ]
    return Result(
        **fields,
        start=rounds[0].seekers if rounds else None,
        line=rounds,
        certificate=None if proof is None else Certificate(proof),
        _draw=Drawing(game, play),
    )


def check(
    game: Game,
    certificate: Proof | None,
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Check:
    """Verifies a certificate of either side or of a chance, given as an object, a dict or a path."""
    limits = _limits(time_limit, memory_limit, threads)
    fields = json.loads(_native.check(_inside(game), _proof(certificate), limits))
    return Check(**fields, vertices=len(game._vertices), edges=len(game._board.edges))


def explain(
    game: Game,
    certificate: Proof | None,
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> str:
    """Why the hider wins, or why the seekers cannot win sooner. A limit raises `TimeoutError`."""
    limits = _limits(time_limit, memory_limit, threads)
    return _native.explain(_inside(game), _proof(certificate), limits)


def min_seekers(
    graph: Any,
    *,
    decide: bool = False,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    **game: Any,
) -> LeastTeam:
    """The fewest seekers who win if they choose their start: by default, the cop number.

    `graph` is what `Game` takes, and is played under `cops` unless `rules` are given. A game keeps
    its own hider, rules and schedule unless those are.
    """
    if isinstance(graph, Game):
        played = graph.replace(**game) if game else graph
    else:
        played = under_cops(graph, game)
    limits = _limits(time_limit, memory_limit, threads)
    return LeastTeam(**json.loads(_native.min_seekers(played._native, decide, limits)))


def chance(
    game: Game,
    *,
    against: Literal["best", "random"] = "best",
    gap: float = 0.001,
    certificate: bool = False,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Chance:
    """Bounds the chance of a capture to within `gap`. A gap of 0 asks for an exact fraction."""
    limits = _limits(time_limit, memory_limit, threads)
    text, proof, play = _native.chance(_inside(game), against, gap, certificate, limits)
    fields, own = json.loads(text), game._vertices
    rounds = []
    for number, seen, teams, hider in fields.pop("line"):
        turns = [Turn([own[at] for at in team], probability) for team, probability in teams]
        masses = {own[at]: mass for at, mass in hider}
        rounds.append(MixedRound(number, seen, turns[0].seekers, turns, masses))
    return Chance(
        **fields,
        line=rounds,
        certificate=None if proof is None else Certificate(proof),
        _draw=Drawing(game, play),
    )


def compare(
    game: Game,
    schedules: Iterable[str | Iterable[int]] = (),
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Comparison:
    """Solves a game with no show, its own shows, every show, and each of `schedules`.

    Each of those is letters that repeat, such as `"hhs"`, or a list of rounds.
    """
    listed = [schedules] if isinstance(schedules, str) else schedules
    others = [shows if isinstance(shows, str) else list(shows) for shows in listed]
    limits = _limits(time_limit, memory_limit, threads)
    fields = json.loads(_native.compare(_inside(game), others, limits))
    for key in ("hide_only", "given", "all_show"):
        fields[key] = Scheduled(**fields[key])
    fields["schedules"] = [Scheduled(**row) for row in fields["schedules"]]
    return Comparison(**fields)


@overload
def from_cnf(formula: Formula, *, solve: Literal[False] = False) -> Game: ...
@overload
def from_cnf(
    formula: Formula,
    *,
    solve: Literal[True],
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Satisfiability: ...
def from_cnf(
    formula: Formula,
    *,
    solve: bool = False,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Game | Satisfiability:
    """The game that the seekers win exactly when a formula is satisfiable.

    The formula is a list of clauses, or the path of a DIMACS file. With `solve` the game is played,
    and the assignment is read off the seekers' first move.
    """
    if isinstance(formula, str | os.PathLike):
        native = _native.Game.from_dimacs(formula)
    else:
        native = _native.Game.from_clauses([list(clause) for clause in formula])
    if not solve:
        return Game._adopt(native)
    limits = _limits(time_limit, memory_limit, threads)
    return Satisfiability(**json.loads(_native.satisfy(native, limits)))
