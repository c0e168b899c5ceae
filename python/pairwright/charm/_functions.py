"""The functions of `charm.core.math.pairing`."""

from __future__ import annotations

import base64
import binascii
import hashlib
from collections.abc import Sequence
from typing import Any, SupportsIndex

from .._native import ElementError, Point
from ._constants import G1, G2, GT, NAMES, ZR, Error, checked_type
from ._element import pc_element
from ._hashing import hash_to, sound_hash
from ._pairing import pairing


def order(group: pairing) -> int:
    """r."""
    return group.setting.r


def init(group: pairing, type: int, value: pc_element | SupportsIndex | None = None) -> pc_element:
    """The residue of an integer in ZR, and the identity in the other groups."""
    element = pc_element(group, type, group.setting.identity(checked_type(type)))
    if value is not None:
        element.set(value)
    return element


def random(group: pairing, type: int, seed: Any = None) -> pc_element:
    """A uniform element. A seed determines this element, and has no effect on later ones."""
    setting, type = group.setting, checked_type(type)
    if seed is not None:
        return pc_element(group, type, sound_hash(setting, seed, type, "SEED"))
    if type == ZR:
        return pc_element(group, ZR, int(setting.curve.zr.random()))
    return pc_element(group, type, (setting.curve.gt if type == GT else setting.points(type)).random())


def H(group: pairing, message: object, type: int = ZR) -> pc_element:
    """The hash of text, bytes, an element, or a list of those."""
    return pc_element(group, type, hash_to(group, message, checked_type(type)))


def pair(
    lhs: pc_element | Sequence[pc_element],
    rhs: pc_element | Sequence[pc_element],
    group: pairing | None = None,
) -> pc_element:
    """The pairing of two points in either order, or the product of the pairings of two lists."""
    if not (isinstance(lhs, Sequence) and isinstance(rhs, Sequence)):
        lhs = _element(lhs)
        group = lhs._pairing
        value = group.setting.e(*_arguments(group, lhs, rhs))
        group.counters.count("Pair", GT)
        return pc_element(group, GT, value)
    if len(lhs) != len(rhs):
        raise Error(f"the lists to pair have different lengths, {len(lhs)} and {len(rhs)}")
    if group is None:
        if not lhs:
            raise Error("the pairing of two empty lists needs the group as its third argument")
        group = _element(lhs[0])._pairing
    value = group.setting.e.product([_arguments(group, a, b) for a, b in zip(lhs, rhs, strict=True)])
    group.counters.count("Pair", GT, len(lhs))
    return pc_element(group, GT, value)


def serialize(element: pc_element, compression: bool = True) -> bytes:
    """The digit of the type, a colon, and the bytes in base64."""
    data = _element(element)._pairing.setting.write(element._value, compression)
    return b"%d:%s" % (element.type, base64.b64encode(data))


def deserialize(group: pairing, data: bytes | str, compression: bool = True) -> pc_element:
    """The inverse of `serialize`. It checks the length, the range, the curve and the subgroup."""
    text = data.encode() if isinstance(data, str) else bytes(memoryview(data))
    digit, colon, body = text.strip().partition(b":")
    if not colon or digit not in (b"0", b"1", b"2", b"3"):
        raise Error("a serialised element starts with a type from 0 to 3 and a colon")
    type = int(digit)
    try:
        return pc_element(
            group, type, group.setting.read(type, base64.b64decode(body, validate=True), compression)
        )
    except binascii.Error as cause:
        raise Error(f"a serialised element must be padded base64: {cause}") from None
    except ElementError as cause:
        raise Error(f"cannot read an element of {NAMES[type]}: {cause}") from None


def ismember(group: pairing, element: pc_element) -> bool:
    """Whether an element is one of this curve. Each was checked when it was made."""
    return group.owns(_element(element)._pairing)


def extract_key(element: pc_element) -> bytes:
    """A key of 32 bytes: SHA-256 of the bytes 1 and 0 and of the element's."""
    return hashlib.sha256(b"\x01\x00" + _element(element)._pairing.setting.write(element._value)).digest()


def hashPair(element: pc_element) -> bytes:
    """`extract_key` as 64 hexadecimal digits."""
    return extract_key(element).hex().encode()


def _element(value: object) -> pc_element:
    if not isinstance(value, pc_element):
        raise Error(f"expected an element of ZR, G1, G2 or GT, not {type(value).__name__}")
    return value


def _arguments(group: pairing, lhs: object, rhs: object) -> tuple[Point, Point]:
    a, b = sorted([_element(lhs), _element(rhs)], key=lambda element: element.type)
    if not (ismember(group, a) and ismember(group, b)):
        raise Error("the elements to pair belong to two different groups")
    if (a.type, b.type) == (G1, G2) or group.setting.is_symmetric:
        p, q = a.value, b.value
        if isinstance(p, Point) and isinstance(q, Point):
            return p, q
    raise Error(f"a pairing takes an element of G1 and one of G2, not {NAMES[a.type]} and {NAMES[b.type]}")
