"""A game on the caller's own vertices."""

from __future__ import annotations

import copy
import json
import operator
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex

from . import _native
from ._board import Board, Edge, Vertex

Seekers = SupportsIndex | Iterable[Any] | Mapping[str, Any]
Rules = str | Mapping[str, Any]
Schedule = str | Iterable[str] | Mapping[str, Any]

_BOARD_GAME = {"rounds": 24, "show": [3, 8, 13, 18, 24]}
_USUAL_SCHEDULES: dict[str, Schedule] = {
    "hunters": {"repeat": "h"},
    "board-game": _BOARD_GAME,
    "printed": _BOARD_GAME,
}


class Game:
    """A board, the starts, a schedule and the rules.

    `graph` is a NetworkX graph, a list of edges, or another game whose board is wanted. An edge's
    transport is its third item or its attribute `transport`. The other arguments have the forms
    of an instance file, with the graph's own objects as vertices.

    With a `schedule`, the rules default to `paper`, as in an instance. Without one they default to
    `cops` with every round shown, as for a bare graph; `hunters` then shows no round, and
    `board-game` and `printed` have that game's schedule.
    """

    _board: Board

    def __init__(
        self,
        graph: Any,
        hider: Vertex | Iterable[Vertex] = "any",
        seekers: Seekers = 1,
        rules: Rules | None = None,
        schedule: Schedule | None = None,
        *,
        directed: bool | None = None,
        name: str | None = None,
    ) -> None:
        if isinstance(graph, Game):
            if directed not in (None, graph.directed):
                raise ValueError("directed: the game's board says otherwise")
            board, name = graph._board, name or graph.name
        else:
            board = Board.of(graph, directed)
            if name is None and isinstance(getattr(graph, "name", None), str):
                name = graph.name or None
        if rules is None:
            rules = "cops" if schedule is None else "paper"
        if schedule is None:
            preset = rules.get("preset") if isinstance(rules, Mapping) else rules
            schedule = _USUAL_SCHEDULES.get(str(preset), {"repeat": "s"})
        fields = {
            "hider": _hider(hider, board),
            "seekers": _seekers(seekers, lambda vertex: board.name(vertex, "seekers")),
            "rules": rules,
            "schedule": schedule,
        } | ({} if name is None else {"name": name})
        self._board, self._fields = board, json.loads(json.dumps(fields, default=_plain))
        self._native = _native.Game.from_json(json.dumps(self._fields | board.to_json()))
        self._vertices = list(board.names)

    @classmethod
    def _adopt(cls, native: _native.Game, vertex: Callable[[int], Vertex] | None = None) -> Game:
        """The game that the solver has made. `vertex` gives the object at each place."""
        game, fields = cls.__new__(cls), json.loads(native.to_json())
        vertices = None if vertex is None else map(vertex, range(len(fields["vertices"])))
        game._native, game._board = native, Board.from_json(fields, vertices)
        game._fields = {"rules": "paper"} | {
            key: fields[key]
            for key in ("name", "hider", "seekers", "rules", "schedule")
            if key in fields
        }
        game._vertices = list(game._board.names)
        return game

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Game:
        """Reads an instance file. Its vertices are strings."""
        return cls._adopt(_native.Game.load(path))

    def to_json(self) -> str:
        """The game as an instance that the command reads."""
        return self._native.to_json()

    def replace(self, **changes: Any) -> Game:
        """The same game with another `hider`, `seekers`, `rules`, `schedule` or `name`."""
        kept = {key: getattr(self, key) for key in ("hider", "seekers", "rules", "schedule")}
        return Game(self, **(kept | changes))

    def _by_name(self) -> Callable[[str], Vertex]:
        return {name: vertex for vertex, name in self._board.names.items()}.__getitem__

    @property
    def name(self) -> str | None:
        name: str | None = self._fields.get("name")
        return name

    @property
    def directed(self) -> bool:
        return self._board.directed

    @property
    def vertices(self) -> list[Vertex]:
        return list(self._vertices)

    @property
    def edges(self) -> list[Edge]:
        return list(self._board.edges)

    @property
    def hider(self) -> str | list[Vertex]:
        """`"any"`, or the vertices on which he may start."""
        starts = self._fields["hider"]
        if starts == "any":
            return "any"
        return list(map(self._by_name(), [starts] if isinstance(starts, str) else starts))

    @property
    def seekers(self) -> Any:
        return _seekers(self._fields["seekers"], self._by_name())

    @property
    def rules(self) -> Any:
        return copy.deepcopy(self._fields["rules"])

    @property
    def schedule(self) -> Any:
        return copy.deepcopy(self._fields["schedule"])

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the game. Each may mean that it is not the game meant."""
        return self._native.notes

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_json(), self._vertices)

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{key}={reprlib.repr(getattr(self, key))}"
            for key in ("hider", "seekers", "rules", "schedule")
        )
        return f"<Game on {len(self._vertices)} vertices: {fields}>"

    def to_svg(self) -> str:
        """A picture of the start. It raises `ValueError` past 1,000 vertices or 5,000 edges."""
        return self._native.svg()

    def _repr_svg_(self) -> str | None:
        return drawn(self.to_svg)


def under_cops(graph: Any, keywords: dict[str, Any]) -> Game:
    """A game whose rules default to `cops`, with a schedule or without."""
    return Game(graph, **(keywords | {"rules": keywords.get("rules", "cops")}))


def drawn(to_svg: Callable[[], str]) -> str | None:
    """A picture for a notebook, which falls back on text where the board is too large."""
    try:
        return to_svg()
    except ValueError:
        return None


def _unpickle(text: str, vertices: list[Vertex]) -> Game:
    return Game._adopt(_native.Game.from_json(text), vertices.__getitem__)


def _plain(value: Any) -> Any:
    """What JSON has for NumPy's integers, ranges, sets and other mappings."""
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else operator.index(value)


def _hider(hider: Any, board: Board) -> str | list[str]:
    if isinstance(hider, str) and hider == "any":
        return "any"
    is_one = board.has(hider) or isinstance(hider, str) or not isinstance(hider, Iterable)
    return [board.name(vertex, "hider") for vertex in ([hider] if is_one else hider)]


def _seekers(seekers: Any, convert: Callable[[Any], Any]) -> Any:
    """The same form, with each vertex converted."""
    if isinstance(seekers, Mapping):
        return {
            key: list(map(convert, value)) if key == "among" else value
            for key, value in seekers.items()
        }
    if isinstance(seekers, str) or not isinstance(seekers, Iterable):
        return seekers
    return [
        {key: convert(value) if key == "at" else value for key, value in seeker.items()}
        if isinstance(seeker, dict)
        else convert(seeker)
        for seeker in seekers
    ]
