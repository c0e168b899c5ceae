"""`group.hash`: Charm's own on PBC's curves, and the library's elsewhere."""

from __future__ import annotations

import hashlib
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from ._constants import G1, GT, NAMES, ZR, DroppedInputWarning, Error
from ._element import pc_element
from ._from_hash import to_integer
from ._pairing import pairing
from ._setting import PbcSetting, Setting, Value

# The first byte of what a digest covers.
ELEMENT, TEXT_TO_ZR, TEXT_TO_POINT, LATER_TEXT = range(4)
DEEPEST = 64


def hash_to(group: pairing, message: object, type: int) -> Value:
    setting = group.setting
    if setting.has_quirks and type == ZR:
        return to_integer(_charm_digest(group, message, type), setting.r)
    if isinstance(setting, PbcSetting):
        return setting.point_from_hash(type, _charm_digest(group, message, type))
    return sound_hash(setting, _message(group, message, DEEPEST), type, "HASH")


def sound_hash(setting: Setting, message: Any, type: int, purpose: str) -> Value:
    """The library's hash, under a tag for each purpose and type."""
    dst = f"PAIRWRIGHT-CHARM-{purpose}-{NAMES[type]}".encode()
    if type == ZR:
        return int(setting.curve.zr.hash(message, dst=dst))
    return (setting.curve.gt if type == GT else setting.points(type)).hash(message, dst=dst)


def _message(group: pairing, item: object, depth: int) -> object:
    """An input as the library takes it. As in Charm, text is the same as its bytes."""
    if isinstance(item, pc_element):
        value = _owned(group, item).value
        return group.curve.zr(value) if isinstance(value, int) else value
    if isinstance(item, list | tuple) and depth > 0:
        return [_message(group, part, depth - 1) for part in item]
    return item.encode() if isinstance(item, str) else item


def _charm_digest(group: pairing, message: object, type: int) -> bytes:
    length = group.setting.r.bit_length() // 8

    def digest(prefix: int, data: bytes) -> bytes:
        blocks = (hashlib.sha256(bytes([i + 1, prefix]) + data).digest() for i in range(length // 32 + 1))
        return b"".join(blocks)[:length]

    if isinstance(message, str | bytes) and type != GT:
        return digest(TEXT_TO_ZR if type == ZR else TEXT_TO_POINT, _cut(message))
    if isinstance(message, pc_element) and type == G1:
        return digest(ELEMENT, _bytes(group, message))
    if not isinstance(message, Sequence) or type not in (ZR, G1):
        raise Error(f"on this group, Charm has no hash from {message.__class__.__name__} to {NAMES[type]}")
    if not message:
        raise Error("an empty list cannot be hashed on this group")

    state = bytes(length)
    for position, item in enumerate(message):
        before = state if position else b""
        if isinstance(item, pc_element):
            state = digest(ELEMENT, before + _bytes(group, item))
        elif isinstance(item, str | bytes):
            state = digest(LATER_TEXT if position else TEXT_TO_ZR, before + _cut(item))
        else:
            _warn(f"the hash skips an item of type {item.__class__.__name__}")
    return state


def _owned(group: pairing, element: pc_element) -> pc_element:
    if not group.owns(element._pairing):
        raise Error(f"the element belongs to another group, {element._pairing.curve}")
    return element


def _bytes(group: pairing, element: pc_element) -> bytes:
    return group.setting.write(_owned(group, element)._value)


def _cut(text: str | bytes) -> bytes:
    kept, zero, _ = (text.encode() if isinstance(text, str) else bytes(text)).partition(b"\0")
    if zero:
        _warn("the hash stops at the first zero byte")
    return kept


def _warn(what: str) -> None:
    """Warns at the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    message = f"{what}, as Charm's does on this group, so different inputs collide"
    warnings.warn(message, DroppedInputWarning, stacklevel=level)
