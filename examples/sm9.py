"""Identity-based signatures by the SM9 standard. It needs a `hashlib` that has SM3."""

import hashlib

import pairwright as pw

curve = pw.Curve("sm9")
P1, P2 = curve.g1.generator(), curve.g2.generator()
SIGNING = b"\x01"  # The standard's hid.


def kdf(data: bytes, length: int) -> bytes:
    counters = range(1, length // 32 + 2)
    return b"".join(hashlib.new("sm3", data + n.to_bytes(4, "big")).digest() for n in counters)[:length]


def H(number: int, data: bytes) -> int:
    """The standard's H1 and H2."""
    return int.from_bytes(kdf(bytes([number]) + data, 40), "big") % (curve.r - 1) + 1


def private_key(master_secret: pw.Scalar, identity: bytes) -> pw.Point:
    return master_secret / (master_secret + H(1, identity + SIGNING)) * P1


def sign(master_public: pw.Point, key: pw.Point, message: bytes, nonce: pw.Scalar) -> tuple[int, bytes]:
    """The nonce must be fresh, random and secret."""
    w = curve.pair(P1, master_public) ** nonce
    h = H(2, message + w.to_bytes("sm9"))
    return h, ((nonce - h) * key).to_bytes("sm9")


def verify(master_public: pw.Point, identity: bytes, message: bytes, signature: tuple[int, bytes]) -> bool:
    h, S = signature[0], curve.g1.from_bytes(signature[1], "sm9")
    public = H(1, identity + SIGNING) * P2 + master_public
    w = curve.pairing().product([(S, public), (h * P1, master_public)])
    return h == H(2, message + w.to_bytes("sm9"))


if __name__ == "__main__":
    master_secret = curve.zr.random()
    master_public = master_secret * P2
    signature = sign(master_public, private_key(master_secret, b"Alice"), b"Hello", curve.zr.random())
    assert verify(master_public, b"Alice", b"Hello", signature)
    assert not verify(master_public, b"Mallory", b"Hello", signature)
    print("Alice's signature:", hex(signature[0]), signature[1].hex())
