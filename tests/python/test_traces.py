"""Points up to sign, and traces."""

import pickle

import pytest
from conftest import cases, integers

import pairwright as pw


@pytest.mark.parametrize("name", ["galbraith-lin-e2", "toy-k6", "bn254"])
@pytest.mark.parametrize("kind", ["tate", "weil", "ate"])
def test_every_form_of_argument_gives_the_known_trace(name, kind):
    curve, case = pw.Curve(name), cases(name)[0]
    P, Q = curve.g1.point(*case["P"]), curve.g2.point(*case["Q"])
    e = curve.pairing(kind)
    for a in (P, P.x_only(), int(case["P"][0])):
        for b in (Q, Q.x_only(), integers(case["Q"][0])):
            assert e.trace(a, b).coefficients() == integers(case[f"{kind}_trace"])


def test_three_parties_agree_on_x_alone():
    curve = pw.Curve("galbraith-lin-e1")
    e, P = curve.pairing(), curve.g1.generator().x_only()
    a, b, c = 2**150 + 1, -(3**90), curve.zr.random()
    A, B, C = (curve.g1.x_only_from_bytes((n * P).to_bytes()) for n in (a, b, c))
    assert len({e.trace(B, C) ** a, e.trace(A, C) ** b, e.trace(A, B) ** c}) == 1
    assert e.trace(A, B) ** c == (e(curve.g1.generator(), curve.g1.generator()) ** (a * b * c)).trace()


def test_elements_pickle_and_encode(toy):
    trace = toy.gt.random().trace()
    assert toy.gt.trace_from_bytes(trace.to_bytes()) == trace
    for element in (trace, toy.g1.random().x_only(), toy.g2.random().x_only(), toy.g2.identity().x_only()):
        assert pickle.loads(pickle.dumps(element)) == element
    P = toy.g1.random()
    assert toy.g1.x_only(P.x_only().x()) == (-P).x_only()
    assert toy.pairing().trace_cost("g2").mul < toy.pairing().trace_cost().mul


def test_bad_arguments_are_refused():
    curve = pw.Curve("galbraith-lin-e1")
    e, P, Q = curve.pairing(), curve.g1.random(), curve.g2.random()
    with pytest.raises(pw.ElementError, match="no point"):
        e.trace(Q.coordinates()[0][0], Q)
    with pytest.raises(pw.ElementError, match="no point"):
        e.trace(P, [P.coordinates()[0], 0])
    with pytest.raises(TypeError):
        e.trace(P, 1.5)
    odd = pw.Curve("toy-k5")
    with pytest.raises(pw.ChoiceError, match="even"):
        odd.pairing().trace(odd.g1.random(), odd.g2.random())
