"""BLS signatures as Ethereum uses them, a drand beacon, and signatures that are one x-coordinate."""

import hashlib
from collections.abc import Sequence
from random import SystemRandom

import pairwright as pw

curve = pw.Curve("bls12-381")
e = curve.pairing()
P, Q = curve.g1.generator(), curve.g2.generator()
DST = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"


def sign(secret: pw.Scalar, message: bytes) -> bytes:
    if secret == 0:
        raise ValueError("the secret key is zero")
    return (secret * curve.g2.hash(message, dst=DST)).to_bytes()


def aggregate(group: pw.Group, points: Sequence[bytes]) -> bytes:
    """The sum of signatures, or of keys whose owners have proved that they hold the secrets."""
    if not points:
        raise ValueError("there is nothing to aggregate")
    return sum(map(group.from_bytes, points), group.identity()).to_bytes()


def verify(keys: Sequence[bytes], messages: Sequence[bytes], signature: bytes, dst: str = DST) -> bool:
    """Whether a signature is the sum of each key's signature on its message."""
    try:
        points, S = [curve.g1.from_bytes(key) for key in keys], curve.g2.from_bytes(signature)
    except pw.Error:
        return False
    if not points or any(point.is_identity() for point in points):
        return False
    hashes = [curve.g2.hash(message, dst=dst) for message in messages]
    return e.check([(-P, S), *zip(points, hashes, strict=True)])


def verify_batch(keys: Sequence[bytes], messages: Sequence[bytes], signatures: Sequence[bytes]) -> bool:
    """Whether every signature is valid. Random weights keep the errors of two from cancelling."""
    if {*map(len, keys)} != {48} or {*map(len, signatures)} != {96}:
        return False
    try:
        K, S = curve.g1.vector_from_bytes(b"".join(keys)), curve.g2.vector_from_bytes(b"".join(signatures))
    except pw.Error:
        return False
    weights = curve.zr.vector(1 + SystemRandom().getrandbits(64) for _ in keys)
    pairs = pw.Pairs(K.multiply_vartime(weights), curve.g2.hash_many(messages, dst=DST))
    product = e.miller_loop(pairs) * e.miller_loop([(-P, curve.g2.msm(S, weights))])
    return e.final_exponent(product).is_identity() and not any(key.is_identity() for key in K)


def check_beacon(key: bytes, dst: str, number: int, signature: bytes, previous: bytes = b"") -> bool:
    """Checks a round of drand. Chains with a long key sign in G1."""
    message = hashlib.sha256(previous + number.to_bytes(8, "big")).digest()
    if len(key) == 48:
        return verify([key], [message], signature, dst)
    S, H = curve.g1.from_bytes(signature), curve.g1.hash(message, dst=dst)
    return e.check([(S, -Q), (H, curve.g2.from_bytes(key))])


def sign_x(secret: pw.Scalar, message: bytes) -> bytes:
    return (secret * curve.g1.hash(message, dst="EXAMPLE-BLS-X").x_only()).to_bytes()


def verify_x(key: pw.XOnly, message: bytes, signature: bytes) -> bool:
    """Equal traces mean that the pairings are equal or inverse, so the signs do not matter."""
    S, H = curve.g1.x_only_from_bytes(signature), curve.g1.hash(message, dst="EXAMPLE-BLS-X")
    return not key.is_identity() and e.trace(S, Q) == e.trace(H, key)


if __name__ == "__main__":
    secrets, messages = [curve.zr.random() for _ in range(3)], [b"one", b"two", b"three"]
    keys = [(secret * P).to_bytes() for secret in secrets]
    signatures = list(map(sign, secrets, messages))
    assert verify_batch(keys, messages, signatures) and not verify_batch(keys, messages, signatures[::-1])
    signature = aggregate(curve.g2, signatures)
    assert verify(keys, messages, signature) and not verify(keys, messages[::-1], signature)
    print("three signatures in", len(signature), "bytes")

    quicknet = bytes.fromhex(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
        "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
    )
    beacon = bytes.fromhex(
        "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92"
    )
    assert check_beacon(quicknet, "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", 123, beacon)
    print("round 123 of drand's quicknet:", hashlib.sha256(beacon).hexdigest())

    key, short = secrets[0] * Q.x_only(), sign_x(secrets[0], b"one")
    assert verify_x(key, b"one", short) and not verify_x(key, b"two", short)
    print("an x-only signature:", short.hex())
