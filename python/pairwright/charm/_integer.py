"""The plain integers of `charm.core.math.integer`, which Charm's toolbox imports beside the pairing.

It serves where that C extension is not compiled. It has no modular arithmetic and no primes.
"""

from __future__ import annotations

import operator
import secrets
from typing import SupportsIndex

from ._constants import Error

__all__ = ["bitsize", "int2Bytes", "integer", "randomBits"]


class integer:
    """An integer, or big-endian bytes or text read as one. Its only operation is `^`."""

    def __init__(self, value: SupportsIndex | bytes | str, modulus: object = None) -> None:
        if modulus is not None:
            raise Error("modular integers need Charm's own compiled charm.core.math.integer")
        data = value.encode() if isinstance(value, str) else value
        self._value = int.from_bytes(data, "big") if isinstance(data, bytes) else operator.index(data)

    def __index__(self) -> int:
        return self._value

    def __xor__(self, other: SupportsIndex) -> integer:
        return integer(self._value ^ operator.index(other))

    __rxor__ = __xor__

    def __eq__(self, other: object) -> bool:
        return self._value == int(other) if isinstance(other, integer | int) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return str(self._value)


def bitsize(n: SupportsIndex) -> int:
    """The length in bits."""
    return operator.index(n).bit_length()


def int2Bytes(n: SupportsIndex) -> bytes:
    """The big-endian bytes of the absolute value, with no leading zero."""
    return abs(operator.index(n)).to_bytes((bitsize(n) + 7) // 8, "big")


def randomBits(bits: int) -> int:
    """A uniform integer below 2^bits."""
    return secrets.randbits(bits)
