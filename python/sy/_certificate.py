"""A proof that `sy.check` and the command verify."""

from __future__ import annotations

import os
from typing import Any

from . import _native


class Certificate:
    """It knows each vertex by the way that it prints, as `Game.to_json` does."""

    def __init__(self, native: _native.Certificate) -> None:
        self._native = native

    @classmethod
    def from_json(cls, text: str) -> Certificate:
        return cls(_native.Certificate.from_json(text))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Certificate:
        """Reads a file, which may be compressed with gzip or xz."""
        return cls(_native.Certificate.load(path))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file whole or not at all; compressed, if its name ends in .gz or .xz."""
        self._native.save(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Certificate.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return "<Certificate>"
