"""Composite r and k = 1, where the exceptional steps of a loop depend on the points."""

import itertools
import json
import pickle
import re

import pytest

import pairwright as pw

# With factors this small, nearly every loop meets an exceptional step.
COMPOSITE = {
    "k2": dict(equation="y^2 = x^3 + x", p=419, r=105),
    "k2-square": dict(equation="y^2 = x^3 + x", p=179, r=45),
    "k2-j0": dict(equation="y^2 = x^3 + 1", p=419, r=35),
    "k3": dict(equation="y^2 = x^3 + x + 12", p=191, r=91),
    "k4": dict(equation="y^2 = x^3 + x + 36", p=593, r=65),
    "k6-j0": dict(equation="y^2 = x^3 + 1", p=4261, r=91),
}
DEGREE_1 = {
    "k1-r3": dict(equation="y^2 = x^3 + x + 13", p=67, r=3),
    "k1": dict(equation="y^2 = x^3 + 2*x + 19", p=197, r=7),
    "k1-j0": dict(equation="y^2 = x^3 + 4", p=547, r=13),
    "k1-composite": dict(equation="y^2 = x^3 + x + 53", p=8311, r=15, composite=True),
}
CURVES = {**{name: dict(keys, composite=True) for name, keys in COMPOSITE.items()}, **DEGREE_1}


def as_lists(point):
    return [c if isinstance(c, list) else [c] for c in point.coordinates()]


def sample(curve):
    """Pairs of all orders, and for k = 1 with Q in and outside the span of P."""
    P, Q = curve.g1.generator(), curve.g2.generator()
    divisors = [d for d in range(1, curve.r) if curve.r % d == 0]
    pairs = [
        (a * P, b * Q) for a in [*divisors, 2, -1] for b in (1, divisors[-1], divisors[len(divisors) // 2])
    ]
    if curve.k == 1:
        same = curve.g2.point(*P.coordinates())
        pairs += [(P, a * same + b * Q) for a in range(1, min(curve.r, 14)) for b in (0, 1)]
    return pairs


def by_pari(gp, curve, pairs, formula):
    def point(point):
        return "[" + ", ".join(f"subst(Polrev({c}), x, w) + 0*w" for c in as_lists(point)) + "]"

    a, b = curve_coefficients(curve)
    script = f"w = ffgen(Mod(Polrev({curve.extension}), {curve.p}), 'w); E = ellinit([{a}, {b}], w);"
    script += f"r = {curve.r}; e = ({curve.p}^{curve.k} - 1)/r;\n"
    script += "".join(
        f"P = {point(P)}; Q = {point(Q)}; print(Vecrev(({formula}).pol, {curve.k}))\n" for P, Q in pairs
    )
    return [json.loads(line) for line in gp(script).splitlines()]


def curve_coefficients(curve):
    """a and b of y^2 = x^3 + a x + b."""
    linear, a, b = re.fullmatch(r"y\^2 = x\^3( \+ (\d*)\*?x)?(?: \+ (\d+))?", curve.equation).groups()
    return int(a or 1) if linear else 0, int(b or 0)


@pytest.fixture(scope="module", params=CURVES)
def curve(request):
    return pw.Curve.define(**CURVES[request.param])


@pytest.mark.parametrize(
    "kind, formula", [("tate", "elltatepairing(E, P, Q, r)^e"), ("weil", "ellweilpairing(E, P, Q, r)")]
)
def test_every_loop_agrees_with_pari(gp, curve, kind, formula):
    pairs, ran = sample(curve), 0
    expected = by_pari(gp, curve, pairs, formula)
    loops = [None, "original", "classic", "boxall", "boxall-even", "conjugate", "denominator-free"]
    choices = [(None, None), ("binary", "jacobian"), ("wnaf4", "projective"), ("naf", "affine")]
    for miller, (digits, coordinates) in itertools.product(loops, choices):
        try:
            e = curve.pairing(kind, miller, digits, coordinates)
        except pw.ChoiceError:
            continue
        values, ran = e.many(pairs), ran + 1
        assert [value.coefficients() for value in values] == expected, (miller, digits, coordinates)
    assert ran >= 9

    e, product = curve.pairing(kind), curve.gt.identity()
    for (P, Q), value in zip(pairs, values, strict=True):
        product *= value
        assert e(e.prepare(P), e.prepare(Q)) == value
    assert e.product(pairs) == product


def test_miller_functions_add_up(curve):
    """f_{r,P}(Q)^2 = f_{2r,P}(Q) = 1/f_{-2r,P}(Q), whatever the order of P."""
    q, k = curve.q, curve.k

    def times(a, b):
        product = [0] * k
        for c in reversed(b):
            *shifted, top = 0, *product
            product = [
                (s - top * m + c * x) % q for s, m, x in zip(shifted, curve.extension, a, strict=False)
            ]
        return product

    for P, Q in [(P, Q) for P, Q in sample(curve) if as_lists(P) != as_lists(Q)]:
        once, twice, inverse = (curve.miller_function(s * curve.r, P, Q) for s in (1, 2, -2))
        assert times(once, once) == twice and times(twice, inverse) == [1] + [0] * (k - 1)


def test_generators_have_order_r_and_the_groups_obey_their_laws(curve):
    P, Q, g = curve.g1.generator(), curve.g2.generator(), curve.gt.generator()
    assert len({g**n for n in range(curve.r)}) == curve.r
    for X, group in (P, curve.g1), (Q, curve.g2):
        total = group.identity()
        for n in range(min(curve.r, 50)):
            assert n * X == total == group.from_bytes(total.to_bytes())
            total += X
        hashed = group.hash(b"m", dst=b"test")
        assert group.from_bytes(hashed.to_bytes()) == hashed
    assert curve.gt.from_bytes(g.to_bytes()) == g
    assert pickle.loads(pickle.dumps(Q)) == Q
    assert pw.Curve.parse(curve.to_toml()).gt.generator() == g


@pytest.mark.parametrize("name", DEGREE_1)
def test_degree_1_takes_all_of_the_torsion(name):
    curve = pw.Curve.define(**DEGREE_1[name])
    (a, b), p, members = curve_coefficients(curve), curve.p, set()
    roots = {y * y % p: y for y in range(p)}
    for x in range(p):
        for y in {sign * roots[f] % p for f in [(x**3 + a * x + b) % p] if f in roots for sign in (1, -1)}:
            try:
                members.add(curve.g1.point(x, y))
            except pw.ElementError as error:
                assert "not in the subgroup" in str(error)
    assert len(members) == curve.r**2 - 1
    drawn = {curve.g1.random() for _ in range(6 * curve.r)}
    assert drawn <= members and len(drawn) > curve.r
    P = curve.g1.generator()
    assert curve.pair(P, P) == curve.pair(P, curve.g2.point(*P.coordinates()))
    with pytest.raises(pw.ElementError, match="zero or a pole"):
        curve.miller_function(curve.r, P, curve.g2.point(*P.coordinates()))


def test_subgroups_of_a_generated_curve():
    curve = pw.Curve.generate("composite", r_bits=192, primes=3, seed=1)
    P, factors = curve.g1.random(), curve.factors
    parts = [P.component(factor) for factor in factors]
    assert len(factors) == 3 and P.order() == curve.r
    assert [part.order() for part in parts] == factors and parts[0] + parts[1] + parts[2] == P
    for (i, A), (j, B) in itertools.product(enumerate(parts), repeat=2):
        assert curve.pair(A, B).order() == (factors[i] if i == j else 1)
    assert curve.pair(P, P).component(factors[0]) == curve.pair(parts[0], P)

    public = curve.without_factors()
    assert public.factors is None and "factors" not in public.to_toml()
    assert public.g1.generator() == curve.g1.generator()
    assert (public.g1.identity() + P).component(factors[1]) == parts[1]
    with pytest.raises(pw.ChoiceError, match="factors"):
        public.g1.generator().order()
    for order in 0, -factors[0], 7:
        with pytest.raises(pw.ChoiceError, match="divide r"):
            P.component(order)


@pytest.mark.parametrize(
    "keys, cause",
    [
        (dict(equation="y^2 = x^3 + x", p=179, r=15, composite=True), "cofactor of G1 shares a factor"),
        (dict(equation="y^2 = x^3 + x", p=419, r=70, composite=True), "a factor of r is only 1"),
        (dict(equation="y^2 = x^3 + x + 31", p=113, r=7), "not all rational"),
        (dict(equation="y^2 = x^3 + x + 4", p=71, r=7), "embedding degree is 1"),
    ],
)
def test_unsuitable_curves_are_refused(keys, cause):
    with pytest.raises(pw.CurveError, match=cause):
        pw.Curve.define(**keys)


def test_what_needs_a_prime_r_is_refused():
    curve = pw.Curve.define(**CURVES["k2"])
    for options in dict(kind="ate"), dict(coordinates="affine"), dict(miller="endomorphism"):
        with pytest.raises(pw.ChoiceError, match="prime r"):
            curve.pairing(**options)
    with pytest.raises(pw.ChoiceError, match="prime r"):
        curve.g1.generator().x_only()
    with pytest.raises(pw.CurveError, match="no generators"):
        pw.Curve.define(**CURVES["k2"], g1=list((3 * curve.g1.generator()).coordinates()))
