"""Scalars, multiples and sums of multiples."""

import copy
import pickle

import pytest

import pairwright as pw


def test_scalars_mix_with_integers(bls):
    a, b, r = bls.zr.random(), bls.zr.random(), bls.r
    x, y = int(a), int(b)
    assert a + b == a + y == x + b == (x + y) % r
    assert a - b == a - y == x - b == (x - y) % r
    assert a * b == a * y == x * b == x * y % r
    assert a / b == a / y == x / b == x * pow(y, -1, r) % r
    assert a**-3 == pow(x, -3, r) and a.inverse() * a == 1 and -a == r - x
    assert sum([a, b]) == a + b and bls.zr(-1) == r - 1 and not bls.zr(r) and a
    assert a != x + r and a != "a" and hash(a) == hash(x) and {x: "found"}[a] == "found"
    assert str(a) == str(x) and pickle.loads(pickle.dumps(a)) == a == copy.deepcopy(a)
    assert a.to_bytes() == x.to_bytes(32, "big") and bls.zr.from_bytes(a.to_bytes()) == a
    assert bls.zr.reduce_bytes(b"\xff" * 99) == (256**99 - 1) % r


def test_bad_scalars_are_refused(bls, toy):
    for attempt, cause in [
        (lambda: 1 / bls.zr(0), "is zero"),
        (lambda: bls.zr.from_bytes(bls.r.to_bytes(32, "big")), "not reduced"),
        (lambda: bls.zr.from_bytes(b"\1"), "wrong length"),
        (lambda: bls.zr(1) + toy.zr(1), "different curves"),
        (lambda: toy.zr(1) * bls.g1.generator(), "different curves"),
        (lambda: bls.g1.msm([bls.g1.generator()], []), "1 elements but 0 scalars"),
        (lambda: bls.g1.msm([bls.g2.generator()], [1]), "element of G2"),
    ]:
        with pytest.raises(pw.Error, match=cause):
            attempt()
    with pytest.raises(TypeError):
        bls.zr(1) * 1.5


@pytest.mark.parametrize("name", ["bls12-381", "bn254", "mnt6-298", "kss16-330", "boxall-k17", "toy-k3"])
def test_multiples_agree_with_pari(name, gp):
    curve = pw.Curve(name)
    n = -int(curve.zr.random()) - curve.r**3
    P, Q, g = curve.g1.random(), curve.g2.random(), curve.gt.random()

    def element(c):
        return f"(subst(Polrev({c}), x, w) + 0*w)"

    def point(X):
        return "[" + ", ".join(map(element, X.coordinates())) + "]"

    script = f"""w = ffgen(Mod(1, {curve.p}) * Polrev({curve.extension}));
        E = ellinit(ellfromeqn({curve.equation.replace("=", "- (")})), w);
        print([ellmul(E, {point(P)}, {n}) == {point(n * P)}, ellmul(E, {point(Q)}, {n}) == {point(n * Q)}, \
               {element(g.coefficients())}^({n}) == {element((g**n).coefficients())}])"""
    assert gp(script) == "[1, 1, 1]"


def test_every_way_to_multiply_agrees(bls):
    n, Q, g = bls.zr.random(), bls.g2.random(), bls.gt.random()
    table = pickle.loads(pickle.dumps(Q.precompute()))
    assert n * Q == Q * int(n) == n * table == table * (int(n) - bls.r) == Q.multiply_vartime(n)
    assert g**n == g ** int(n) == g.precompute() ** n == g.power_vartime(n)
    assert Q.multiply_vartime(-3) == -(Q + Q + Q) and table.base == Q


def test_sums_of_multiples(bls):
    P, g = bls.g1.generator(), bls.gt.generator()
    logarithms, scalars = ([bls.zr.random() for _ in range(300)] for _ in range(2))
    scalars[:3] = 0, -1, bls.r**2 + 5
    total = sum(a * n for a, n in zip(logarithms, scalars, strict=True))
    points = [a * P for a in logarithms]
    assert bls.g1.msm(points, scalars) == bls.g1.msm(iter(points), iter(scalars), threads=1) == total * P
    assert bls.gt.msm([g**a for a in logarithms], scalars, threads=2) == g**total
    assert bls.g2.msm([], []).is_identity()
