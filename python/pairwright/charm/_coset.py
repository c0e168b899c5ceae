"""PBC's G2 for types d, f and g: the points of the twist, modulo their multiples by r."""

from __future__ import annotations

from functools import cached_property

from .._native import Group, Point, UncheckedPoint


class Coset:
    """A point of the twist that stands for its part in G2.

    Bytes and hashes depend on the representative, so that is kept, and multiplied by plain integers.
    Equality and pairings use the checked `point`.
    """

    def __init__(self, group: Group, representative: UncheckedPoint) -> None:
        self.group = group
        self.representative = representative

    @cached_property
    def point(self) -> Point:
        return self.group.from_bytes(self.to_bytes("pbc"), "pbc")

    def to_bytes(self, format: str) -> bytes:
        return self.representative.to_bytes(format)

    def __add__(self, other: Coset | Point) -> Coset:
        if isinstance(other, Coset):
            return Coset(self.group, self.representative + other.representative)
        return Coset(
            self.group, self.representative + self.group.from_bytes_unchecked(other.to_bytes("pbc"), "pbc")
        )

    __radd__ = __add__

    def __neg__(self) -> Coset:
        return Coset(self.group, -self.representative)

    def __mul__(self, n: int) -> Coset:
        return Coset(self.group, self.representative.multiply_vartime(n))
