"""A caller's graph, and the names by which the solver knows its vertices."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

Vertex = Hashable
Edge = tuple[Vertex, Vertex] | tuple[Vertex, Vertex, str]


@dataclass(frozen=True)
class Board:
    #: Each vertex with its name, in the solver's order.
    names: dict[Vertex, str]
    edges: list[Edge]
    directed: bool
    positions: dict[Vertex, tuple[float, float]]

    @classmethod
    def of(cls, graph: Any, directed: bool | None) -> Board:
        """From a NetworkX graph or a list of edges."""
        nodes: Mapping[Vertex, Mapping[str, Any]] = {}
        if hasattr(graph, "is_directed") and hasattr(graph, "nodes"):
            if directed not in (None, graph.is_directed()):
                raise ValueError("directed: the graph says otherwise; convert it with NetworkX")
            nodes, directed, graph = graph.nodes, graph.is_directed(), graph.edges(data=True)
        elif not _is_a_list(graph):
            raise TypeError(
                f"expected a NetworkX graph or a list of edges, found {type(graph).__name__}"
            )
        edges = [_edge(edge) for edge in graph]
        vertices = dict.fromkeys([*nodes, *(end for edge in edges for end in edge[:2])])
        placed = ((vertex, _position(data)) for vertex, data in nodes.items())
        positions = {vertex: position for vertex, position in placed if position}
        return cls(_names(vertices), edges, bool(directed), positions)

    @classmethod
    def from_json(cls, fields: dict[str, Any], vertices: Iterable[Vertex] | None) -> Board:
        """From an instance that the solver wrote. Its names stand for `vertices`, or themselves."""
        listed = [item["id"] if isinstance(item, dict) else item for item in fields["vertices"]]
        named = dict(zip(listed, listed if vertices is None else vertices, strict=True))
        edges = [(named[edge[0]], named[edge[1]], *edge[2:]) for edge in fields["edges"]]
        placed = (item for item in fields["vertices"] if isinstance(item, dict))
        positions = {named[item["id"]]: (item["x"], item["y"]) for item in placed}
        names = {vertex: name for name, vertex in named.items()}
        return cls(names, edges, fields["directed"], positions)

    def to_json(self) -> dict[str, Any]:
        names, positions = self.names, self.positions
        vertices = [
            {"id": name, "x": positions[vertex][0], "y": positions[vertex][1]}
            if vertex in positions
            else name
            for vertex, name in names.items()
        ]
        edges = [(names[edge[0]], names[edge[1]], *edge[2:]) for edge in self.edges]
        return {"directed": self.directed, "vertices": vertices, "edges": edges}

    def has(self, vertex: object) -> bool:
        try:
            return vertex in self.names
        except TypeError:
            return False

    def name(self, vertex: Vertex, field: str) -> str:
        if not self.has(vertex):
            raise ValueError(f"{field}: the graph has no vertex {vertex!r}")
        return self.names[vertex]


def _is_a_list(value: object) -> bool:
    """An array is not, since the rows of an adjacency matrix would pass for edges."""
    is_other = isinstance(value, str | bytes | Mapping) or hasattr(value, "shape")
    return isinstance(value, Iterable) and not is_other


def _edge(edge: Any) -> Edge:
    match tuple(edge) if _is_a_list(edge) else edge:
        case (start, end) | (start, end, None):
            return start, end
        case (start, end, str() as transport):
            return start, end, transport
        case (start, end, Mapping() as data):
            by = data.get("transport")
            return (start, end) if by is None else (start, end, str(by))
    raise ValueError(f"an edge is (from, to) or (from, to, transport), not {edge!r}")


def _position(data: Mapping[str, Any]) -> tuple[float, float] | None:
    point = data.get("pos", (data.get("x"), data.get("y")))
    numbers = list(point) if isinstance(point, Iterable) else []
    if len(numbers) == 2 and all(isinstance(n, Real) and math.isfinite(n) for n in numbers):
        return float(numbers[0]), float(numbers[1])
    return None


def _names(vertices: Iterable[Vertex]) -> dict[Vertex, str]:
    """Each vertex as it prints. Two that print alike, such as 1 and "1", must stay two."""
    names: dict[Vertex, str] = {}
    taken: set[str] = set()
    for vertex in vertices:
        name = str(vertex)
        while name in taken:
            name += f" #{len(names)}"
        names[vertex] = name
        taken.add(name)
    return names
