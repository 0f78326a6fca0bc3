"""The installed package. With `SY` set to the command, it is also held to that."""

import dataclasses
import doctest
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nbformat
import networkx as nx
import numpy as np
import pytest
import sy
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def hard_game() -> sy.Game:
    return sy.families.hypercube(7, seekers=9, schedule={"repeat": "h"})


@pytest.mark.parametrize("name", ["variants", "plain", "board-game"])
def test_known_cases_hold_on_vertices_that_are_tuples(name: str) -> None:
    def seeker(one: Any) -> Any:
        return one | {"at": (str(one["at"]),)} if isinstance(one, dict) else (str(one),)

    for line in (ROOT / f"tests/data/{name}.jsonl").read_text().splitlines()[:60]:
        case = json.loads(line)
        fields = case["instance"]
        graph = nx.MultiDiGraph() if fields.get("directed") else nx.MultiGraph()
        graph.add_nodes_from(map(seeker, fields.get("vertices", [])))
        for start, end, *by in fields["edges"]:
            graph.add_edge(seeker(start), seeker(end), transport=by[0] if by else None)
        hider, seekers = fields["hider"], fields["seekers"]
        if hider != "any":
            hider = list(map(seeker, hider)) if isinstance(hider, list) else seeker(hider)
        if isinstance(seekers, dict):
            seekers = seekers | {"among": list(map(seeker, seekers["among"]))}
        elif isinstance(seekers, list):
            seekers = list(map(seeker, seekers))
        game = sy.Game(graph, hider, seekers, fields.get("rules"), fields["schedule"])
        result = sy.solve(game, certificate=True)
        assert (result.winner, result.capture_round) == (case["winner"], case["capture_round"])
        assert sy.check(game, result.certificate).winner == case["winner"]
        assert all(set(played.seekers + played.possible) <= set(graph) for played in result.line)


def test_vertices_that_print_alike_stay_apart() -> None:
    game = sy.Game([(1, "1"), ("1", "any")], hider=["any"], seekers=[1])
    result = sy.solve(game)
    assert [played.seekers for played in result.line] == [[1], ["1"], ["any"]]
    assert (game.hider, game.replace(seekers=["1"]).seekers) == (["any"], ["1"])


def test_numpy_numbers_and_ranges_are_taken() -> None:
    schedule = {"rounds": np.int64(4), "show": range(1, 5)}
    game = sy.Game(nx.cycle_graph(5), seekers=np.int64(2), rules="cops", schedule=schedule)
    assert sy.solve(game).winner == "seekers"


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"hider": 9}, ValueError, "hider: the graph has no vertex 9"),
        ({"seekers": ["0"]}, ValueError, "seekers: the graph has no vertex '0'"),
        ({"seekers": -1}, ValueError, "^seekers: expected a whole number"),
        ({"rules": {"visibility": 1}}, ValueError, "the rule `sight`"),
        ({"schedule": "hx"}, ValueError, "^schedule: "),
        ({"graph": [(1, 2, 3.5)]}, ValueError, "an edge is"),
        ({"graph": np.eye(2)}, TypeError, "a list of edges"),
        ({"graph": "graph.txt"}, TypeError, "a list of edges"),
        ({"graph": nx.Graph()}, ValueError, "no vertex"),
    ],
)
def test_bad_input_is_named(arguments: dict[str, Any], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        sy.Game(**({"graph": nx.path_graph(3)} | arguments))


@pytest.mark.parametrize(
    ("command", "ask"),
    [
        ("solve", lambda game: sy.solve(game, threads=1)),
        ("min-seekers", sy.min_seekers),
        ("chance", lambda game: sy.chance(game, threads=1)),
        ("compare", lambda game: sy.compare(game, threads=1)),
    ],
)
def test_attributes_are_the_fields_of_the_command(command: str, ask: Any) -> None:
    if "SY" not in os.environ:
        pytest.skip("needs SY, the path of the command")

    def agree(ours: Any, theirs: Any) -> None:
        if dataclasses.is_dataclass(ours):
            names = {field.name for field in dataclasses.fields(ours)}
            for name in names - {"_draw", "certificate", "stopped", "seconds", "engine"}:
                agree(getattr(ours, name), theirs[name])
        elif isinstance(ours, list):
            for own, other in zip(ours, theirs, strict=True):
                agree(own, other)
        else:
            assert ours == theirs

    path = ROOT / "instances/fork.json"
    words = [os.environ["SY"], command, str(path), "--json", "--threads", "1"]
    printed = subprocess.run(words, capture_output=True, check=True).stdout
    agree(ask(sy.Game.load(path)), json.loads(printed))


def test_a_certificate_survives_a_file_and_fails_on_another_game(tmp_path: Path) -> None:
    game = sy.families.fork()
    proof = sy.solve(game, certificate=True).certificate
    assert proof is not None
    proof.save(tmp_path / "proof.json.gz")
    for form in (
        tmp_path / "proof.json.gz",
        json.loads(proof.to_json()),
        pickle.loads(pickle.dumps(proof)),
    ):
        assert sy.check(pickle.loads(pickle.dumps(game)), form).capture_round == 5
    refusal = sy.check(game.replace(schedule="hhhhh"), proof)
    assert not refusal and "no reply" in str(refusal.reason)


def test_a_result_can_come_back_from_another_process() -> None:
    result = sy.solve(sy.families.grid(2, seekers=2), certificate=True)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and "<svg" in copy.to_svg()


def test_a_chance_has_its_fraction_and_its_proof() -> None:
    game = sy.families.complete(4, seekers=[0], schedule="hhh")
    found = sy.chance(game, gap=0, certificate=True)
    assert found.exact == sy.check(game, found.certificate).exact == "19/27"
    assert set(found.line[1].hider) <= {1, 2, 3}


def test_formulas_families_and_reasons() -> None:
    assert sy.from_cnf([[1, 2], [-1]], solve=True).assignment == [-1, 2]
    assert sy.solve(sy.from_cnf([[1], [-1]]), decide=True).winner == "hider"
    lazy = {"preset": "cops", "seekers_moving": 1}
    rooks = sy.families.product(nx.complete_graph("abc"), sy.families.complete(3), rules=lazy)
    assert (rooks.vertices[5], sy.min_seekers(rooks).seekers) == (("b", 2), 3)
    ring = sy.families.cycle(4)
    assert "cannot guard" in sy.explain(ring, sy.solve(ring, certificate=True).certificate)


def test_pictures_keep_names_as_text_and_give_way_on_a_large_board() -> None:
    game = sy.Game(
        [("<b>", "&"), ("&", "c")], seekers=["c"], rules="cops", schedule="h", name="<i>"
    )
    for drawn in game, sy.solve(game), sy.chance(game):
        assert {"<b>", "<i>"} <= set(ElementTree.fromstring(drawn._repr_svg_()).itertext())
    assert sy.families.path(1001)._repr_svg_() is None


def test_a_limit_gives_unknown_and_other_threads_run_meanwhile() -> None:
    game, ticks, results = hard_game(), 0, []
    solver = threading.Thread(target=lambda: results.append(sy.solve(game, time_limit=1)))
    solver.start()
    while solver.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 10 and (results[0].winner, results[0].stopped) == (
        "unknown",
        "the time limit was reached",
    )


def test_ctrl_c_raises() -> None:
    program = """
import sy
game = sy.families.hypercube(7, seekers=9, schedule={"repeat": "h"})
try:
    print(flush=True)
    sy.solve(game, memory_limit="2G")
except KeyboardInterrupt:
    print(sy.solve(sy.families.fork()).capture_round)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        child.stdout.readline()
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=60)[0] == b"5\n"
        finally:
            child.kill()


def test_the_memory_limit_leaves_out_the_callers_data() -> None:
    held = b"x" * (400 << 20)
    assert sy.solve(sy.families.torus(6, seekers=3), memory_limit="200M").winner == "seekers"
    starved = sy.solve(hard_game(), memory_limit="1M", engine="plain", time_limit=60)
    assert starved.stopped == "the memory limit was reached"
    del held


def test_the_manual_and_the_docstring_quote_real_output() -> None:
    page = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert page.attempted and not page.failed and not doctest.testmod(sy).failed


def test_the_notebook_runs_and_draws(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "python/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) >= 3
