"""The answers. Their attributes are the fields of the command's JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._board import Vertex
from ._certificate import Certificate
from ._game import Game, drawn

Winner = Literal["seekers", "hider", "unknown"]


@dataclass(frozen=True)
class Drawing:
    """Draws a line of play on demand. One that has been pickled draws only the start."""

    game: Game
    play: _native.Play | None

    def __call__(self) -> str:
        return self.play.svg(self.game._native) if self.play else self.game.to_svg()

    def __reduce__(self) -> tuple[Any, ...]:
        return Drawing, (self.game, None)


@dataclass(frozen=True, kw_only=True)
class _Drawn:
    _draw: Drawing = field(repr=False, compare=False)

    def to_svg(self) -> str:
        """A picture of the line. It raises `ValueError` past 1,000 vertices or 5,000 edges."""
        return self._draw()

    def _repr_svg_(self) -> str | None:
        return drawn(self._draw)


@dataclass(frozen=True, kw_only=True)
class _Verdict:
    #: `"unknown"` if a limit was reached. The hider wins when no capture is certain.
    winner: Winner
    #: The least round by which a capture is certain, if it is proved to be the least.
    capture_round: int | None
    capture_by: int | None
    safe_through: int | None
    #: The limit that left something open.
    stopped: str | None


@dataclass(frozen=True)
class Round:
    """A position after the seekers' move."""

    round: int
    #: What they saw of the hider's turn, in words.
    seen: str | None
    seekers: list[Vertex]
    possible: list[Vertex]


@dataclass(frozen=True, kw_only=True)
class Result(_Verdict, _Drawn):
    """Who wins, and by which round."""

    engine: str
    seconds: float
    #: Where the seekers start.
    start: list[Vertex] | None
    line: list[Round] = field(repr=False)
    certificate: Certificate | None = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Check:
    """What a certificate proves. It is true exactly when it is valid."""

    #: `None` if a limit ended the check.
    valid: bool | None
    reason: str | None = None
    winner: Winner | None = None
    capture_round: int | None = None
    capture_by: int | None = None
    safe_through: int | None = None
    at_least: float | None = None
    at_most: float | None = None
    exact: str | None = None
    against: str | None = None
    vertices: int
    edges: int

    def __bool__(self) -> bool:
        return self.valid is True


@dataclass(frozen=True, kw_only=True)
class LeastTeam(_Verdict):
    """The fewest seekers who win, and their capture round."""

    seekers: int | None
    at_least: int | None
    at_most: int | None


@dataclass(frozen=True)
class Turn:
    seekers: list[Vertex]
    probability: float


@dataclass(frozen=True)
class MixedRound:
    """A round of mixed play. The line goes on with `seekers`, the likeliest of `turns`."""

    round: int
    seen: str | None
    seekers: list[Vertex]
    turns: list[Turn]
    #: Where he is before their turn, if he keeps to his own strategy.
    hider: dict[Vertex, float]


@dataclass(frozen=True, kw_only=True)
class Chance(_Drawn):
    """Proved bounds on the chance of a capture."""

    at_least: float
    at_most: float
    #: A fraction such as `"19/27"`, which `fractions.Fraction` reads, if one is proved.
    exact: str | None
    against: str
    seconds: float
    stopped: str | None
    line: list[MixedRound] = field(repr=False)
    certificate: Certificate | None = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Scheduled(_Verdict):
    """The result under one schedule."""

    shows: list[int]
    engine: str
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """One game under many schedules."""

    rounds: int
    hide_only: Scheduled
    given: Scheduled
    all_show: Scheduled
    schedules: list[Scheduled]
    #: The rounds in which one show alone is enough.
    single_shows: list[int]
    #: A smallest list of shows that wins; `None` if none does, or a limit left it open.
    fewest_shows: list[int] | None
    complete: bool

    def _repr_html_(self) -> str:
        named = [("hide-only", self.hide_only), ("given", self.given)]
        named += [(f"schedule {n}", row) for n, row in enumerate(self.schedules, 1)]
        rows: list[tuple[Any, ...]] = [
            (name, row.shows, row.winner, row.capture_round)
            for name, row in [*named, ("all-show", self.all_show)]
        ]
        if self.fewest_shows is not None:
            rows.append(("fewest shows", self.fewest_shows, "seekers", None))
        if self.single_shows:
            rows.append(("any one of", self.single_shows, "seekers", None))
        body = "".join(
            "<tr>" + "".join(f"<td>{'' if cell is None else cell}</td>" for cell in row) + "</tr>"
            for row in rows
        )
        head = "".join(f"<th>{t}</th>" for t in ("schedule", "shows", "winner", "capture round"))
        return f"<table><tr>{head}</tr>{body}</table>"


@dataclass(frozen=True, kw_only=True)
class Satisfiability:
    """What the game on a formula's board says of the formula."""

    #: `None` if a limit was reached.
    satisfiable: bool | None
    #: A literal for each variable.
    assignment: list[int] | None
