"""Curves, groups and pairings from Python."""

import copy
import pickle
import subprocess
import sys

import pytest
from conftest import cases, integers

import pairwright as pw


@pytest.mark.parametrize("name", ["bls12-381", "toy-k2", "toy-k5"])
@pytest.mark.parametrize("kind", ["tate", "weil"])
def test_known_answers(name, kind):
    curve = pw.Curve(name)
    e = curve.pairing(kind)
    for case in cases(name):
        P, Q = curve.g1.point(*case["P"]), curve.g2.point(*case["Q"])
        assert P.coordinates() == tuple(integers(case["P"]))
        assert Q.coordinates() == tuple(map(integers, case["Q"]))
        assert e(P, Q).coefficients() == integers(case[kind])
        assert e(P, Q) == curve.gt.element(case[kind])


def test_operators_take_any_integer(bls):
    P, Q, big = bls.g1.random(), bls.g2.random(), -(7**500)
    g = bls.pair(P, Q)
    assert bls.pair(big * P, Q) == bls.pair(P, Q * big) == g**big != g
    assert P + P - 3 * P == -P and (bls.r * Q).is_identity()
    assert g * g / g**3 == g.inverse() == g**-1
    assert bls.pair(bls.g1.identity(), Q) == bls.gt.identity()
    assert bls.g1.identity().coordinates() is None
    assert bls.g2.twist_point(*Q.twist_coordinates()) == Q
    assert len({P, P + P - P, Q, g, g**1, bls, pw.Curve("BLS12_381"), bls.g1, P.group}) == 5
    assert repr(P) == "G1({}, {})".format(*P.coordinates())


@pytest.mark.parametrize("threads", [None, 1, 3])
@pytest.mark.parametrize("count", [0, 1, 2500])
def test_batches(toy, threads, count):
    e, P, Q, g = toy.pairing(), toy.g1.generator(), toy.g2.generator(), toy.gt.generator()
    pairs = [(n * P, Q) for n in range(count)]
    total = sum(range(count))
    assert e.many(iter(pairs), threads=threads) == [g**n for n in range(count)]
    assert e.product(pairs, threads=threads) == g**total
    assert e.check([*pairs, [-total * P, Q]], threads=threads)
    assert not e.check([*pairs, [(1 - total) * P, Q]], threads=threads)


def test_cost_adds_up(bls):
    e = bls.pairing()
    cost = e.cost()
    assert cost.loop_bits == 64
    assert cost.mul == cost.miller.mul + cost.final.mul > 0
    assert cost.miller.mul == sum(step.times * step.mul for step in cost.miller.steps)
    key = ("square", 12, 12)
    assert cost.miller.levels[key] == sum(step.times * step.levels.get(key, 0) for step in cost.miller.steps)
    assert "twist" in e.explain()


def test_define_save_and_load(tmp_path):
    curve = pw.Curve.define("y^2 = x^3 + 2x + 7", p=229, r="23", extension=[2, 0, 1], name="mine")
    assert (curve.name, curve.p, curve.q, curve.r, curve.k, curve.genus) == ("mine", 229, 229, 23, 2, 1)
    assert curve.order % 23 == 0 and curve.extension == [2, 0, 1]
    curve.save(tmp_path / "mine.toml")
    loaded = pw.Curve.load(tmp_path / "mine.toml")
    assert loaded == curve == pw.Curve.parse(curve.to_toml())
    assert loaded.gt.generator() == curve.gt.generator()


def test_pickles(bls):
    values = [bls, bls.g2, bls.gt, bls.g1.random(), bls.g2.random(), bls.g1.identity(), bls.gt.random()]
    assert pickle.loads(pickle.dumps(values)) == values == copy.deepcopy(values)
    e = pickle.loads(pickle.dumps(bls.pairing("tate")))
    assert e(values[3], values[4]) == bls.pairing("tate")(values[3], values[4])
    assert len(pickle.dumps([bls.g1.random() for _ in range(100)])) < 30_000


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda c: pw.Curve("bls12-318"), pw.CurveError, "bls12-381"),
        (lambda c: pw.Curve.load("missing.toml"), FileNotFoundError, "missing.toml"),
        (lambda c: pw.Curve.define("y^2 = x^3 + 1", p=221, r=23), pw.CurveError, "prime"),
        (lambda c: pw.Curve.define("y^2 = x^3 +", p=229, r=23), pw.ParseError, "equation"),
        (lambda c: pw.Curve.define("y^2 = x^3 + 1", p="9^9^9", r=23), pw.LimitError, "p"),
        (lambda c: pw.Curve.define("y^2 = x^3 + 1", p=229.0, r=23), TypeError, "float"),
        (lambda c: c.g1.point(1, 1), pw.ElementError, "curve"),
        (lambda c: c.g1.point(0, 2), pw.ElementError, "subgroup"),
        (lambda c: c.g1.point(-1, 2), pw.ElementError, "negative"),
        (lambda c: c.g1.point(b"1", 2), TypeError, "bytes"),
        (lambda c: c.gt.element([2] * 12), pw.ElementError, "subgroup"),
        (lambda c: c.g1.random() + c.g2.random(), pw.ElementError, "G2"),
        (lambda c: c.g1.random() * 1.5, TypeError, "unsupported"),
        (lambda c: pow(c.gt.identity(), 2, 5), TypeError, "unsupported"),
        (lambda c: c.pair(c.g2.random(), c.g1.random()), pw.ElementError, "G1"),
        (lambda c: c.pair(pw.Curve("toy-k2").g1.random(), c.g2.random()), pw.ElementError, "different"),
        (lambda c: c.pairing("tait"), pw.ChoiceError, "tate"),
        (lambda c: c.pairing(milller="classic"), pw.Error, "milller"),
        (lambda c: c.pairing().many([c.g1.random()]), TypeError, "pair"),
        (lambda c: c.pairing().many([], threads=-1), pw.LimitError, "threads"),
    ],
)
def test_errors_name_their_cause(bls, call, error, cause):
    with pytest.raises(error, match=cause):
        call(bls)


def test_errors_are_value_errors_and_pickle():
    error = pickle.loads(pickle.dumps(pw.CurveError("why")))
    assert isinstance(error, pw.Error) and isinstance(error, ValueError)


def test_backend_can_be_forced(monkeypatch):
    monkeypatch.setenv("PAIRWRIGHT_BACKEND", "portable")
    script = "import pairwright; print(pairwright.backend())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "portable\n"


def test_endless_lists_are_refused_at_once(toy):
    for call in toy.gt.element, lambda x: toy.g1.point(x, 2):
        with pytest.raises(pw.LimitError, match="1024 items"):
            call(range(10**12))


def test_pairings_and_unchecked_points_survive_pickling(toy):
    e, point = toy.pairing("tate", digits="naf"), toy.g2.map_to_curve([1, 2])
    assert pickle.loads(pickle.dumps((e, point))) == (e, point)
    assert (
        len({e, toy.pairing("tate", digits="naf"), toy.pairing("tate"), pw.Curve("toy-k6").pairing("tate")})
        == 3
    )
