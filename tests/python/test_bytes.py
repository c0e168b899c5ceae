"""Encodings and hashes, against the rules of their reference pages written out in plain Python."""

import contextlib
import hashlib
import itertools
import pickle
import subprocess
import sys

import pytest

import pairwright as pw

DST = b"PAIRWRIGHT-TESTS"


def expand(message, dst, length):
    def digest(data):
        return hashlib.sha256(data + dst + bytes([len(dst)])).digest()

    first, blocks = digest(bytes(64) + message + length.to_bytes(2, "big") + b"\0"), [bytes(32)]
    for i in range(1, length // 32 + 2):
        blocks.append(digest(bytes(a ^ b for a, b in zip(first, blocks[-1], strict=True)) + bytes([i])))
    return b"".join(blocks[1:])[:length]


def frame(kind, content):
    return kind + len(content).to_bytes(8, "big") + content


@pytest.mark.parametrize(
    "name", ["bls12-381", "toy-k3", "genus2-toy", "char2-toy", "char3-toy", "dl5-toy-plus"]
)
def test_round_trips(name):
    curve = pw.Curve(name)
    for group, format in itertools.product(
        [curve.g1, curve.g2, curve.gt], [None, "compressed", "uncompressed"]
    ):
        for element in group.identity(), group.random(), group.hash("abc", dst=DST):
            data = element.to_bytes(format)
            assert group.from_bytes(data, format) == group.from_bytes(memoryview(data), format) == element
            with pytest.raises(pw.ElementError, match="length"):
                group.from_bytes(data + b"\0", format)


@pytest.mark.parametrize("name", ["bls12-381", "char2-toy", "char3-toy", "genus2-toy", "dl5-toy-plus"])
def test_no_flag_is_ignored(name):
    P = pw.Curve(name).g1.generator()
    for format, bit in itertools.product(["compressed", "uncompressed"], range(8)):
        data = bytearray(P.to_bytes(format))
        data[0] ^= 1 << bit
        with contextlib.suppress(pw.ElementError):
            assert P.group.from_bytes(data, format).to_bytes(format) == data


@pytest.mark.parametrize(("b", "p", "r"), [(5, 103, 97), (2, 19, 13)])
def test_every_x_of_a_twist(b, p, r):
    """The sextic twist of a BN curve has r (2p - r) points, of which O has no x."""
    group, count = pw.Curve.define(f"y^2 = x^3 + {b}", p=p, r=r).g2, 0
    for x in itertools.product(range(p), repeat=2):
        with contextlib.suppress(pw.ElementError):
            group.from_bytes_unchecked(bytes([0x80, *x] if p > 32 else [0x80 | x[0], x[1]]))
            count += 2
    assert count == r * (2 * p - r) - 1


def test_bad_arguments(bls):
    with pytest.raises(pw.ChoiceError, match="zcash"):
        bls.g1.generator().to_bytes("sm9")
    with pytest.raises(pw.ChoiceError, match="dst"):
        bls.g1.hash(b"", dst="")
    with pytest.raises(pw.LimitError):
        bls.gt.identity().derive_key(DST, 8161)
    loop = []
    loop.append(loop)
    with pytest.raises(pw.LimitError):
        bls.zr.hash(loop, dst=DST)
    for call in (
        lambda: bls.g1.from_bytes("c0"),
        lambda: bls.g1.from_bytes(48),
        lambda: bls.g1.hash(0.5, dst=DST),
    ):
        with pytest.raises(TypeError):
            call()


def test_no_pairing_takes_an_unchecked_point(bls):
    outside = bls.g1.from_bytes_unchecked(b"\x80" + bytes(47))
    assert (outside + outside + outside).coordinates() is None
    with pytest.raises(pw.ElementError, match="subgroup"):
        outside.check()
    with pytest.raises(TypeError):
        bls.pair(outside, bls.g2.generator())


def test_flags_take_a_byte_where_there_is_no_room():
    P = pw.Curve("bn254").g1.generator()
    one, two = (n.to_bytes(32, "big") for n in (1, 2))
    assert [P.to_bytes(), (-P).to_bytes(), (0 * P).to_bytes()] == [
        b"\x80" + one,
        b"\xa0" + one,
        b"\xc0" + bytes(32),
    ]
    assert P.to_bytes("uncompressed") == b"\0" + one + two


def test_torus_form(bls):
    g = bls.gt.generator()
    data, p = g.to_bytes("compressed"), bls.p
    # g (1 - c w) = 1 + c w, in F_p[w]/(w^12 - 2 w^6 + 2).
    product = g.coefficients() + [0] * 12
    right = [1] + [0] * 11
    for i in range(6):
        right[2 * i + 1] = int.from_bytes(data[48 * i : 48 * i + 48], "big")
        for j, coefficient in enumerate(g.coefficients()):
            product[2 * i + 1 + j] -= right[2 * i + 1] * coefficient
    for i in range(23, 11, -1):
        product[i - 6], product[i - 12] = product[i - 6] + 2 * product[i], product[i - 12] - 2 * product[i]
    assert len(data) == 288 and [c % p for c in product[:12]] == right


def test_framing_and_keys(bls):
    P, g = bls.g1.generator(), bls.gt.generator()
    items = [frame(b"b", b"a"), frame(b"s", "é".encode()), frame(b"i", b"\0\xff"), frame(b"l", b"")]
    items += [frame(b"1", P.to_bytes("uncompressed")), frame(b"t", g.to_bytes("uncompressed"))]
    uniform = expand(frame(b"l", b"".join(items)), b"PAIRWRIGHT-ITEMS-" + DST, 48)
    assert bls.zr.hash([b"a", "é", 255, (), P, g], dst=DST) == int.from_bytes(uniform, "big") % bls.r
    assert g.derive_key(DST) == expand(b"".join(c.to_bytes(48, "big") for c in g.coefficients()), DST, 32)
    assert pw.expand_message_xmd("abc", DST, 70) == expand(b"abc", DST, 70)


def test_shallue_van_de_woestijne_on_every_element():
    curve, p, a, b = pw.Curve("toy-k2"), 229, 2, 7
    roots = {y * y % p: y for y in range(p)}

    def g(x):
        return (x**3 + a * x + b) % p

    def over(x, y):
        return x * pow(y, p - 2, p) % p

    def root(square, sign):
        return roots[square % p] if roots[square % p] % 2 == sign else -roots[square % p] % p

    def serves(z):
        h = -g(z) * (3 * z * z + 4 * a) % p
        return h != 0 and h in roots and (g(z) in roots or g(over(-z, 2)) in roots)

    z = next(z for n in range(1, p) for z in (n, -n) if serves(z))
    for u in range(p):
        plus, minus = 1 + u * u * g(z), 1 - u * u * g(z)
        shift = over(u * minus * root(-g(z) * (3 * z * z + 4 * a), 0), plus * minus)
        third = z + over(-4 * g(z), 3 * z * z + 4 * a) * over(plus * plus, plus * minus) ** 2
        x = next(x % p for x in (over(-z, 2) - shift, over(-z, 2) + shift, third) if g(x) in roots)
        assert curve.g1.map_to_curve(u).coordinates() == ([x], [root(g(x), u % 2)])


def test_pickles_cross_processes(bls):
    elements = [bls.g1.random(), bls.g2.random(), bls.zr.random()]
    script = (
        "import pickle, sys; P, Q, n = pickle.load(sys.stdin.buffer);"
        "pickle.dump(P.curve.pair(n * P, Q), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(elements), capture_output=True, check=True
    )
    assert pickle.loads(done.stdout) == bls.pair(*elements[:2]) ** elements[2]
