"""How a curve's elements are made, written and hashed: by the library's rules, or by PBC's."""

from __future__ import annotations

from functools import cached_property
from typing import TypeAlias

from .._native import Curve, ElementError, Group, Gt, Point
from ._constants import G1, G2, GT, ZR
from ._coset import Coset
from ._from_hash import Subfield

Value: TypeAlias = int | Point | Coset | Gt


class Setting:
    """A curve as Charm sees it. Where the pairing is symmetric, Charm's G2 is the curve's G1 again."""

    compressed = "compressed"
    uncompressed = "uncompressed"

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.r = curve.r
        self.is_symmetric = "distortion map" in curve.facts()
        self.has_quirks = curve.default_format == "pbc"
        self.e = curve.pairing(convention="pbc" if self.has_quirks else None)

    def points(self, type: int) -> Group:
        return self.curve.g1 if type == G1 or self.is_symmetric else self.curve.g2

    def identity(self, type: int) -> Value:
        return 0 if type == ZR else (self.curve.gt if type == GT else self.points(type)).identity()

    def write(self, value: Value, compression: bool = False) -> bytes:
        if isinstance(value, int):
            return self.curve.zr(value).to_bytes()
        return value.to_bytes(
            self.compressed if compression and not isinstance(value, Gt) else self.uncompressed
        )

    def read(self, type: int, data: bytes, compression: bool = False) -> Value:
        if type == ZR:
            return int(self.curve.zr.from_bytes(data))
        if type == GT:
            return self.curve.gt.from_bytes(data, self.uncompressed)
        return self.read_point(type, data, self.compressed if compression else self.uncompressed)

    def read_point(self, type: int, data: bytes, format: str) -> Point | Coset:
        return self.points(type).from_bytes(data, format)

    def numbers(self, value: Point | Coset | Gt) -> object:
        """What `str` shows of an element other than O."""
        if isinstance(value, Gt):
            return value.coefficients()
        return list((value.point if isinstance(value, Coset) else value).coordinates() or ())


class PbcSetting(Setting):
    """A curve of one of PBC's types a to g."""

    compressed = "pbc-compressed"
    uncompressed = "pbc"

    @cached_property
    def subfield(self) -> Subfield:
        """The field of G2's coordinates."""
        return Subfield(self.curve.q, self.curve.extension, self.curve._twist_basis() or [[1]])

    def is_quotient(self, type: int) -> bool:
        return type == G2 and self.curve.k > 2

    def read_point(self, type: int, data: bytes, format: str) -> Point | Coset:
        if self.is_quotient(type):
            return Coset(self.curve.g2, self.curve.g2.from_bytes_unchecked(data, format))
        return super().read_point(type, data, format)

    def numbers(self, value: Point | Coset | Gt) -> object:
        data, size = self.write(value), self._size
        numbers: list[object] = [int.from_bytes(data[i : i + size], "big") for i in range(0, len(data), size)]
        width = self.subfield.degree if isinstance(value, Gt) else len(numbers) // 2
        if width > 1:
            numbers = [numbers[i : i + width] for i in range(0, len(numbers), width)]
        return numbers[0] if len(numbers) == 1 else numbers

    def point_from_hash(self, type: int, digest: bytes) -> Point | Coset:
        """PBC's `element_from_hash`: the first of x, x^2 + 1, ... that belongs to a point, with the odd y."""
        q, group = self.curve.q, self.points(type)
        field = self.subfield if group == self.curve.g2 else Subfield(q, [0, 1], [[1]])
        x, seen = field.from_hash(digest), set()
        while (key := tuple(x)) not in seen:
            seen.add(key)
            data = b"".join(c.to_bytes(self._size, "big") for c in x) + b"\x01"
            try:
                point = group.from_bytes_unchecked(data, self.compressed)
            except ElementError:
                x = field.square_plus_one(x)
            else:
                return Coset(group, point) if self.is_quotient(type) else point.clear_cofactor()
        raise ElementError("PBC's map finds no point for this input")

    @property
    def _size(self) -> int:
        return (self.curve.q.bit_length() + 7) // 8


def setting_of(curve: Curve) -> Setting:
    # PBC has neither bytes nor a hash for the points of type i.
    has_bytes = curve.default_format == "pbc" and curve.q == curve.p
    return PbcSetting(curve) if has_bytes else Setting(curve)
