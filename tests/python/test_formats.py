"""What NetworkX and SciPy write, sy reads as the same graph, and the other way round.

Run it with the path of the command: python tests/python/test_formats.py target/release/sy
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import scipy.io
import scipy.sparse

SEEDS = range(48)
WORDS = ["Bank", "Zürich", "東京", "King's", "a&b", "graph", "node", "7", "-2", "x.y", "*a", "[b]"]
PHRASES = [*WORDS, "Kew Bridge", "a, b", "# 1"]

# Whether it is directed, its vertices, and each edge's ends and transport.
Outline = tuple[bool, list[str], list[tuple[str, ...]]]


def outline(directed: bool, vertices: list[str], edges: list[list[str]]) -> Outline:
    ordered = [edge if directed else sorted(edge[:2]) + edge[2:] for edge in edges]
    return directed, sorted(vertices), sorted(map(tuple, ordered))


def outline_of(graph: nx.Graph[Hashable]) -> Outline:
    edges = [
        [str(a), str(b), *([data["transport"]] if "transport" in data else [])]
        for a, b, data in graph.edges(data=True)
    ]
    return outline(graph.is_directed(), [str(vertex) for vertex in graph], edges)


def convert(path: Path, *flags: str) -> str:
    command = [SY, "convert", str(path), *flags]
    run = subprocess.run(command, check=False, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, f"{run.stderr}in\n{path.read_text(encoding='utf-8')}"
    return run.stdout


def read_by_sy(path: Path, *flags: str) -> Outline:
    board = json.loads(convert(path, *flags))
    names = [vertex if isinstance(vertex, str) else vertex["id"] for vertex in board["vertices"]]
    return outline(board["directed"], names, board["edges"])


def graphs(words: list[str], transports: list[str]) -> Iterator[nx.Graph[Hashable]]:
    """Graphs of NetworkX's four classes, with loops and with vertices that have no edge."""
    for seed in SEEDS:
        rng = random.Random(seed)
        classes: list[Callable[[], nx.Graph[Hashable]]] = [
            nx.Graph,
            nx.DiGraph,
            nx.MultiGraph,
            nx.MultiDiGraph,
        ]
        graph = classes[seed % 4]()
        count = rng.randint(1, len(words))
        names: list[Hashable] = [*rng.sample(words, count)] if seed % 3 else [*range(count)]
        graph.add_nodes_from(names)
        for _ in range(rng.randint(0, 2 * count)):
            ends = rng.choices(names, k=2)
            if transports and seed % 5:
                graph.add_edge(ends[0], ends[1], transport=rng.choice(transports))
            else:
                graph.add_edge(ends[0], ends[1])
        yield graph


class Formats(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_gml(self) -> None:
        path, back = self.folder / "graph.gml", self.folder / "back.gml"
        for graph in graphs([*PHRASES, 'say "x"'], ["taxi", "night bus"]):
            nx.write_gml(graph, path)
            self.assertEqual(read_by_sy(path, "--strict"), outline_of(graph))
            convert(path, "-o", str(back))
            self.assertEqual(outline_of(nx.read_gml(back)), outline_of(graph))

    def test_pajek(self) -> None:
        path, back = self.folder / "graph.net", self.folder / "back.net"
        for graph in graphs(PHRASES, ["taxi", "night bus"]):
            nx.write_pajek(graph, path)
            self.assertEqual(read_by_sy(path, "--strict"), outline_of(graph))
            convert(path, "-o", str(back))
            self.assertEqual(outline_of(nx.read_pajek(back)), outline_of(graph))

    def test_adjacency_list(self) -> None:
        path = self.folder / "graph.adjlist"
        for graph in graphs(WORDS, []):
            nx.write_adjlist(graph, path)
            flags = ["--directed"] if graph.is_directed() else []
            self.assertEqual(read_by_sy(path, "--strict", *flags), outline_of(graph))

    def test_tuples_keep_their_names(self) -> None:
        graph: nx.Graph[Hashable] = nx.Graph()
        nx.add_cycle(graph, [("a", 1), ("b c", (0, 1)), ("it's", "x)"), (0, 1)])
        listed, linked = self.folder / "graph.edgelist", self.folder / "graph.json"
        nx.write_edgelist(graph, listed)
        linked.write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
        for path in (listed, linked):
            self.assertEqual(read_by_sy(path, "--strict"), outline_of(graph))

    def test_matrix_market(self) -> None:
        path, back = self.folder / "graph.mtx", self.folder / "back.mtx"
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            size = int(rng.integers(1, 13))
            matrix = (rng.random((size, size)) < 0.3) * rng.integers(1, 4, (size, size))
            matrix = matrix + matrix.T if seed % 2 else matrix
            stored = matrix / 2 if seed % 3 else matrix
            if seed % 8 < 2:
                scipy.io.mmwrite(path, stored)
            elif seed % 8 < 4:
                scipy.io.mmwrite(path, scipy.sparse.coo_array(stored), field="pattern")
            else:
                scipy.io.mmwrite(path, scipy.sparse.coo_array(stored))
            directed = bool(((matrix != 0) != (matrix.T != 0)).any())
            ends = [(a, b) for a, b in np.argwhere(matrix) if directed or a <= b]
            edges = [[str(a + 1), str(b + 1)] for a, b in ends]
            vertices = [str(vertex + 1) for vertex in range(size)]
            self.assertEqual(read_by_sy(path), outline(directed, vertices, edges))
            convert(path, "-o", str(back))
            again = scipy.sparse.coo_array(scipy.io.mmread(back)).toarray()
            self.assertTrue(((again != 0) == (matrix != 0)).all())


if __name__ == "__main__":
    SY = sys.argv.pop(1)
    unittest.main()
