"""Symmetric pairings, and the curves of characteristic 2, 3 and 5."""

import json
import pickle

import pytest
from conftest import VECTORS, cases, command, integers

import pairwright as pw


def element(group, value):
    return group.divisor(value["u"], value["v"]) if isinstance(value, dict) else group.point(*value)


@pytest.mark.parametrize("name", ["char2-toy", "char3-toy", "dl5-toy-plus"])
def test_known_answers(name):
    curve, case = pw.Curve(name), cases(name)[0]
    constants = json.loads((VECTORS / f"{name}.json").read_text())["distortion"]
    P, E, Q = element(curve.g1, case["P"]), element(curve.g1, case["E"]), element(curve.g2, case["Q"])
    assert curve.pair(P, Q).coefficients() == integers(case["r_ate"]["value"])
    for given in constants, list(constants.values()):
        e = pickle.loads(pickle.dumps(curve.pairing("tate", distortion=given)))
        assert e.distortion == {key: integers(value) for key, value in constants.items()}
        assert e(P, E).coefficients() == integers(case["tate_distorted"])
        assert e.many([(P, E)]) == [e(P, e.distort(E))]


def test_single_points():
    curve, known = pw.Curve("dl5-toy-minus"), cases("dl5-toy-minus")[0]["r_ate_degenerate"]
    D, E, e = curve.point(*known["D"]), curve.point(*known["E"]), curve.pairing("twisted-r-ate")
    assert e.degenerate(D, E) == integers(known["value"])
    assert e(D, E) == e(D, E.component()) == e(D.component(), E.component()) == e.product([(D, E)])
    assert 0 < e.degenerate_cost().mul < e.cost().mul


def test_constants_are_checked():
    curve = pw.Curve("galbraith-lin-e1")
    P = curve.g1.generator()
    assert curve.pairing(distortion=[0, curve.p - 1])(P, P) == curve.pair(P, P) ** -1
    for given, cause in ({"zeta": [0, 1]}, "are i"), ([[1, 1]], r"i\^2 = -1"):
        with pytest.raises(pw.Error, match=cause):
            curve.pairing(distortion=given)
    with pytest.raises(pw.Error, match="no distortion map"):
        pw.Curve("toy-k6").pairing(distortion={"i": [0, 1]})


def test_inspect_says_that_the_field_is_broken():
    assert "broken for cryptography" in command("inspect", "char3-97").stdout


def test_values_of_pbc_type_i(public):
    curve = pw.Curve.load(public / "pbc-params" / "i.param")
    e = curve.pairing(convention="pbc")
    for case in json.loads((public / "pbc-values" / "pbc" / "i.json").read_text())["cases"]:
        P, Q, nP = (curve.g1.point(*(int(c, 16) for c in case[key])) for key in ("P", "Q", "nP"))
        assert int(case["n"], 16) * P == nP
        # PBC's basis is the file's `gt_basis`, in which the bytes of GT are written.
        data = e(P, Q).to_bytes("pbc")
        size = len(data) // 6
        assert [data[i : i + size].hex().lstrip("0") for i in range(0, len(data), size)] == case["e"]
