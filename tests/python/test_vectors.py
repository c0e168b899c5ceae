"""Vectors as Python sees them. The Rust tests compare their arithmetic at many more lengths."""

import array
import copy
import operator
import pickle

import pytest

import pairwright as pw

CURVES = {
    **{name: lambda name=name: pw.Curve(name) for name in ["toy-k2", "bls12-381", "char3-toy", "genus2-toy"]},
    "composite": lambda: pw.Curve.define(
        "y^2 = x^3 + x", p=4 * 1009 * 1013 * 3 - 1, r=1009 * 1013, composite=True
    ),
    "k = 1": lambda: pw.Curve.define("y^2 = x^3 + 30x + 34", p=631, r=5),
}


@pytest.fixture(scope="module", params=CURVES)
def curve(request):
    return CURVES[request.param]()


def groups(curve):
    return [curve.zr, curve.g1, curve.g2, curve.gt]


def test_a_vector_is_a_sequence(curve):
    for group in groups(curve):
        items = [group.random() for _ in range(7)]
        V = group.vector(iter(items))
        assert (len(V), list(V), list(reversed(V)), V.group, V.curve) == (7, items, items[::-1], group, curve)
        assert (V[0], V[-1], items[3] in V) == (items[0], items[-1], True)
        for part in slice(2, 5), slice(None, None, -3), slice(5, 2), slice(-99, 99):
            assert V[part] == group.vector(items[part])
        for index in 7, -8, 10**30:
            with pytest.raises(IndexError):
                V[index]
        assert V != items and V != V[1:] and not V[:0]
        assert {V: 1}[pickle.loads(pickle.dumps(V))] == 1 and copy.deepcopy(V) == V == group.vector(V)

        data = V.to_bytes()
        assert data == b"".join(item.to_bytes() for item in items)
        for buffer in data, bytearray(data), memoryview(data), array.array("B", data):
            assert group.vector_from_bytes(buffer) == group.vector_from_trusted_bytes(buffer, threads=1) == V
        assert group.from_trusted_bytes(items[0].to_bytes()) == items[0]


def test_operators_are_those_of_single_elements(curve):
    lists = [[group.random() for _ in range(9)] for group in groups(curve)]
    lists[0] = [curve.zr(2) ** int(n) for n in lists[0]]  # These have inverses, whatever r is.
    vectors = [group.vector(items) for group, items in zip(groups(curve), lists, strict=True)]
    operands = [
        *zip(vectors, lists, strict=True),
        *((x, [x] * 9) for x in [-3, *(items[4] for items in lists)]),
    ]
    checked = 0
    for operation in operator.add, operator.sub, operator.mul, operator.truediv, operator.pow:
        for left, lefts in operands:
            for right, rights in operands:
                is_scalar_power = operation is operator.pow and not isinstance(lefts[0], pw.Gt)
                if is_scalar_power or not any(isinstance(x, pw.Vector) for x in (left, right)):
                    continue
                try:
                    expected = list(map(operation, lefts, rights))
                except (TypeError, pw.ElementError) as error:
                    with pytest.raises(type(error)):
                        operation(left, right)
                else:
                    assert list(operation(left, right)) == expected
                    checked += 1
    assert checked >= 50

    n, A, _, G = vectors
    assert list(-A) == [-P for P in A] and list(-n) == [-x for x in n]
    assert n.sum() == sum(n) and n.dot(n) == n.dot(list(n)) == sum(x * x for x in n)
    assert list(n.inverse()) == [1 / x for x in n] and list(G.inverse()) == [g**-1 for g in G]
    assert n * A[0].precompute() == A[0] * n and G[0].precompute() ** n == G[0] ** n
    total = sum(map(operator.mul, n, A), curve.g1.identity())
    assert (n * A).sum() == curve.g1.msm(A, n) == curve.g1.msm(list(A), n) == total
    assert (
        curve.g1.msm(A.precompute(), n)
        == curve.g1.msm(pickle.loads(pickle.dumps(A.precompute())), list(n))
        == total
    )
    assert (G**n).product() == curve.gt.msm(G, n)
    assert A.multiply_vartime(n) == n * A
    assert list(A.multiply_vartime(range(-1, 8))) == [(i - 1) * P for i, P in enumerate(A)]
    assert list(A.multiply_vartime(range(9))) == [i * P for i, P in enumerate(A)]


def test_pairs_and_miller_values(curve):
    e = curve.pairing()
    A, B = (
        group.vector([group.identity(), *(group.random() for _ in range(5))])
        for group in (curve.g1, curve.g2)
    )
    pairs, values = pw.Pairs(A, B[::-1]), [e(P, Q) for P, Q in zip(A, B[::-1], strict=True)]
    assert e.many(pairs) == curve.gt.vector(values) and e.many(list(pairs)) == values
    assert len(pairs) == 6 and pickle.loads(pickle.dumps(pairs)) == pairs
    product = curve.gt.vector(values).product()
    assert e.product(pairs, threads=2) == product and e.check(pairs) == product.is_identity()

    m = e.miller_loop(pairs)
    assert e.final_exponent(m * pickle.loads(pickle.dumps(m)) * e.miller_loop([])) == product**2
    with pytest.raises(TypeError, match="do not compare"):
        _ = m == m
    with pytest.raises(pw.ElementError, match="another pairing"):
        m * curve.pairing("weil").miller_loop([])


def test_hashes_and_transforms(bls):
    messages = [b"", "text", 7, [b"a", bls.zr(1)]]
    assert list(bls.g2.hash_many(iter(messages), dst="T")) == [bls.g2.hash(m, dst="T") for m in messages]
    V, root = bls.zr.vector(range(8)), bls.zr.root_of_unity(8)
    assert list(V.fft(root)) == [sum(V[j] * root ** (i * j) for j in range(8)) for i in range(8)]
    assert (V * bls.g1.generator()).ifft(root) == V.ifft(root) * bls.g1.generator()
    assert bls.zr(9).sqrt() == 3


def test_trusted_bytes_skip_the_subgroup_test_alone(bls):
    outside, good = (
        bls.g1.map_to_curve(5).to_bytes("uncompressed"),
        bls.g1.generator().to_bytes("uncompressed"),
    )
    with pytest.raises(pw.ElementError, match="index 300: .* not in the subgroup"):
        bls.g1.vector_from_bytes(good * 300 + outside * 2, "uncompressed")
    assert (
        bls.g1.vector_from_trusted_bytes(good + outside, "uncompressed").to_bytes("uncompressed")
        == good + outside
    )
    with pytest.raises(pw.ElementError, match="index 1: .*not on the curve"):
        bls.g1.vector_from_trusted_bytes(good + good[:48] + outside[48:], "uncompressed")


def test_refusals(bls, toy):
    n, A, composite = bls.zr.vector([1, 0, 2]), bls.g1.vector([bls.g1.generator()] * 3), CURVES["composite"]()
    for call, error, cause in [
        (lambda: n * n[:1], pw.ElementError, "different lengths, 3 and 1"),
        (lambda: A * toy.zr.vector([1, 2, 3]), pw.ElementError, "two different curves"),
        (lambda: toy.g1.vector(A), pw.ElementError, "index 0: .*two different curves"),
        (lambda: bls.g2.msm(A.precompute(), n), pw.ElementError, "G2 cannot take"),
        (lambda: bls.g1.msm(A.precompute(), n[1:]), pw.ElementError, "3 elements but 2 scalars"),
        (lambda: n.inverse(), pw.ElementError, "index 1: .* is zero"),
        (lambda: composite.zr.vector([2, 1009]).inverse(), pw.ElementError, "index 1: .* shares a factor"),
        (lambda: composite.zr.root_of_unity(2), pw.ChoiceError, "needs a prime r"),
        (lambda: composite.zr(4).sqrt(), pw.ChoiceError, "needs a prime r"),
        (
            lambda: bls.zr.vector_from_bytes(bytes(32) + b"\xff" * 32),
            pw.ElementError,
            "index 1: .*out of range",
        ),
        (lambda: bls.zr.vector_from_bytes(bytes(33)), pw.ElementError, "index 1: wrong length"),
        (lambda: bls.g1.vector_from_bytes(b"", "sm9"), pw.ChoiceError, "sm9"),
        (lambda: n.sum(threads=0), pw.LimitError, "threads"),
        (lambda: bls.zr.vector(b"123"), TypeError, "not bytes"),
        (lambda: bls.g1.hash_many("one message", dst="T"), TypeError, "not str"),
        (lambda: bls.g1.vector([1]), TypeError, "Point"),
        (lambda: bls.zr.vector(1 // x for x in [1, 0]), ZeroDivisionError, "zero"),
        (lambda: pw.Pairs(A, n), TypeError, "two vectors of points"),
        (lambda: A.dot(n), TypeError, "msm"),
        (lambda: n.precompute(), TypeError, "precompute"),
        (lambda: n.multiply_vartime(n), TypeError, "vector of points"),
        (lambda: A.multiply_vartime(n[1:]), pw.ElementError, "different lengths"),
    ]:
        with pytest.raises(error, match=cause):
            call()
