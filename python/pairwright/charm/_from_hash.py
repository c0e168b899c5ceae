"""PBC's `element_from_hash` for fields. It only maps bytes, and not uniformly."""

from collections.abc import Sequence


def to_integer(data: bytes, modulus: int) -> int:
    """The start of data, 0, data, 1, ..., halved until it does not exceed the modulus."""
    length = (modulus.bit_length() + 7) // 8
    stream = b"".join(data + bytes([i % 256]) for i in range(length // (len(data) + 1) + 1))
    n = int.from_bytes(stream[:length], "big")
    while n > modulus:
        n >>= 1
    return n % modulus


class Subfield:
    """The field F_q[X], given the powers 1, X, X^2, ... of its basis in F_q[w]/(extension)."""

    def __init__(self, q: int, extension: Sequence[int], basis: Sequence[Sequence[int]]) -> None:
        self.q, self.degree = q, len(basis)
        self.modulus = [0, 1]
        if self.degree > 1:
            top = _coordinates(_product(basis[-1], basis[1], extension, q), basis, q)
            self.modulus = [-c % q for c in top] + [1]

    def from_hash(self, data: bytes) -> list[int]:
        half = len(data) // 2
        parts = [data[:half], data[half:]] if self.degree == 2 else [data] * self.degree
        return [to_integer(part, self.q) for part in parts]

    def square_plus_one(self, x: Sequence[int]) -> list[int]:
        constant, *rest = _product(x, x, self.modulus, self.q)
        return [(constant + 1) % self.q, *rest]


def _product(a: Sequence[int], b: Sequence[int], modulus: Sequence[int], q: int) -> list[int]:
    """a b modulo a monic polynomial over F_q, by Horner's rule."""
    product = [0] * len(a)
    for c in reversed(b):
        *shifted, top = 0, *product
        product = [(s - top * m + c * x) % q for s, m, x in zip(shifted, modulus[:-1], a, strict=True)]
    return product


def _coordinates(x: Sequence[int], basis: Sequence[Sequence[int]], q: int) -> list[int]:
    """The coefficients of x in independent vectors that span it, by Gauss and Jordan's elimination."""
    rows = [list(row) for row in zip(*basis, x, strict=True)]
    for j in range(len(basis)):
        pivot = rows.pop(next(i for i in range(j, len(rows)) if rows[i][j]))
        inverse = pow(pivot[j], -1, q)
        pivot = [c * inverse % q for c in pivot]
        rows = [[(c - row[j] * p) % q for c, p in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(j, pivot)
    return [row[-1] for row in rows[: len(basis)]]
