"""Miller variants, the kinds with parameters, prepared arguments and `compare`."""

import json
from xml.etree import ElementTree

import pytest
from conftest import cases, command, integers

import pairwright as pw


def points(curve, case):
    return curve.g1.point(*integers(case["P"])), curve.g2.point(*map(integers, case["Q"]))


@pytest.mark.parametrize("miller", ["original", "classic", "boxall"])
def test_miller_function_is_exact(miller):
    curve = pw.Curve("toy-k5")
    for case in cases("toy-k5"):
        for entry in case["miller"]:
            value = curve.miller_function(
                int(entry["s"]), *points(curve, case), miller=miller, digits="wnaf3"
            )
            assert value == integers(entry["value"])


def test_miller_function_refuses_inexact_variants(toy):
    with pytest.raises(pw.Error, match="subfield factor"):
        toy.miller_function(5, toy.g1.generator(), toy.g2.generator(), miller="conjugate")


def test_r_ate_takes_and_finds_parameters():
    curve, case = pw.Curve("rate-e2"), cases("rate-e2")[0]
    given = {name: int(case["r_ate"][name]) for name in "abj"}
    e = curve.pairing("r-ate", miller="boxall", **given)
    assert e.parameters == given
    assert e(*points(curve, case)).coefficients() == integers(case["r_ate"]["value"])
    assert curve.pairing("r-ate").cost().loop_bits <= 40


@pytest.mark.parametrize("kind", ["optimal", "tate", "weil"])
def test_prepared_points_serve_as_the_points(toy, kind):
    e, P, Q = toy.pairing(kind), 3 * toy.g1.generator(), 5 * toy.g2.generator()
    X, Y = e.prepare(P), e.prepare(Q)
    assert (X, Y) == (P, Q)
    assert e.many([(X, Q), (P, Y), (X, Y)]) == [e(P, Q)] * 3
    assert e.check([(X, Y), (-P, Y)]) and not e.check([(X, Y)])


def test_compare_lists_every_combination():
    rows = pw.Curve("toy-k5").compare("tate")
    assert len({(row["miller"], row["digits"], row["coordinates"]) for row in rows}) == len(rows) == 3 * 8 * 3
    assert sum(row["planned"] for row in rows) == 1
    assert all(row["cost"].loop_bits == 4 and row["seconds"] > 0 for row in rows)


def test_compare_command(tmp_path):
    chart = tmp_path / "chart.svg"
    done = command(
        "compare", "toy-k12", "--pairing", "optimal,r-ate", "--milliseconds", 0, "--json", "--svg", chart
    )
    rows = json.loads(done.stdout)["rows"]
    assert len(rows) == 2 * 6 * 8 * 3
    assert [row["pairing"] for row in rows if row["default"]] == ["optimal"]
    assert len(ElementTree.parse(chart).findall("{*}rect[@x]")) == 2 * 6
    assert (
        " default\n" in command("compare", "genus2-toy", "--pairing", "optimal", "--milliseconds", 0).stdout
    )
    refused = command("compare", "toy-k5", "--miller", "conjugate")
    assert refused.returncode == 2 and "no combination" in refused.stderr
