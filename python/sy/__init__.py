"""An exact solver for Scotland Yard, Cops and Robbers and their variants that proves its answers.

>>> import sy
>>> game = sy.Game([("a", "b"), ("b", "c")], seekers=["a"], rules="cops", schedule="hh")
>>> result = sy.solve(game, certificate=True)
>>> result.winner, result.capture_round
('seekers', 2)
>>> sy.check(game, result.certificate).valid
True
"""

from . import families
from ._answers import (
    Chance,
    Check,
    Comparison,
    LeastTeam,
    MixedRound,
    Result,
    Round,
    Satisfiability,
    Scheduled,
    Turn,
)
from ._certificate import Certificate
from ._game import Game
from ._questions import chance, check, compare, explain, from_cnf, min_seekers, solve

__all__ = [
    "Certificate",
    "Chance",
    "Check",
    "Comparison",
    "Game",
    "LeastTeam",
    "MixedRound",
    "Result",
    "Round",
    "Satisfiability",
    "Scheduled",
    "Turn",
    "chance",
    "check",
    "compare",
    "explain",
    "families",
    "from_cnf",
    "min_seekers",
    "solve",
]
