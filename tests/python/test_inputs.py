"""Inputs as people have them: each gives the right value, or a message that leads to the remedy."""

import itertools
import json
import pickle
import random
import signal
import subprocess
import sys
import time

import pytest
from conftest import command

import pairwright as pw

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

BN = pw.Curve("bn254")
TOY = pw.Curve.define("y^2 = x^3 + x", p=59, r=5, extension="w^2 + 1")
K2 = 'equation = "y^2 = x^3 + 2*x + 7"\np = 229\nr = 23\n'


def paired(curve, records, *options):
    done = command("pair", curve, "-", "--json", *options, stdin=json.dumps(records))
    assert done.returncode == 0, done.stderr
    return [[int(c) for c in json.loads(line)] for line in done.stdout.splitlines()]


def refusal(curve, records):
    done = command("pair", curve, "-", stdin=json.dumps(records))
    assert done.returncode == 2 and not done.stdout
    return done.stderr


def test_a_scalar_of_another_curve_is_refused(bls):
    P = bls.g1.generator()
    unchecked = bls.g1.from_bytes_unchecked(P.to_bytes())
    for call in (P.multiply_vartime, bls.gt.generator().power_vartime, unchecked.multiply_vartime):
        assert call(bls.zr(-1)) == call(bls.r - 1)
        with pytest.raises(pw.ElementError, match="different curves"):
            call(BN.zr(-1))


def test_bytes_of_an_element_are_its_encoding(bls):
    P, g = bls.g1.generator(), bls.gt.generator()
    unchecked = bls.g1.from_bytes_unchecked(P.to_bytes())
    for x in (bls.zr(5), P, g, unchecked, P.x_only(), g.trace(), bls.zr.vector([1, 2]), bls.g1.vector([P])):
        assert bytes(x) == x.to_bytes()


def test_no_point_is_written_like_the_identity(bls):
    # These are (0, 0), of order 2, and (0, 2), of order 3.
    for group, y, format in [(pw.Curve("ss1536").g1, 0, "pbc"), (bls.g1, 2, "mcl")]:
        data = bytearray(len(group.generator().to_bytes("uncompressed")))
        data[-1] = y
        point = group.from_bytes_unchecked(data, "uncompressed")
        with pytest.raises(pw.ElementError, match="like the identity"):
            point.to_bytes(format)


def test_jpbc_files():
    pbc = "type a\nq 227\nh 12\nr 19\nexp2 4\nexp1 1\nsign1 1\nsign0 1\n"
    for separator in ("=", " = ", ": "):
        text = "#Mon Jan 01\n! a comment\n" + pbc.replace(" ", separator)
        assert pw.Curve.parse(text).to_toml() == pw.Curve.parse(pbc).to_toml()
    assert pw.Curve.parse("type a1\np 419\nn 105\nl 4\nn0 3\nn1 5\nn2 7").factors == [3, 5, 7]
    with pytest.raises(pw.CurveError, match="product of `factors`"):
        pw.Curve.parse("type=a1\np=419\nn=105\nl=4\nn0=3\nn1=5")


@pytest.mark.parametrize(
    "lines",
    [
        'equation = "EllipticCurve(GF(229), [2, 7])"',
        "equation = EllipticCurve(GF(p), [0, 0, 0, 2, 7])\np = 229",
        "equation = [0, 0, 0, 2, 7]\np = 229",
        'equation = "[2, -222]"\np = 229',
        "equation = ellinit([2, 7], 229)",
        "E = ellinit([2,7] * Mod(1, 229));",
        "E := EllipticCurve([GF(229) | 2, 7]);",
        "EllipticCurve(F, [2, 7])\np = 229",
    ],
)
def test_equations_as_lists(lines):
    assert pw.Curve.parse(lines + "\nr = 23").equation == "y^2 = x^3 + 2*x + 7"


def test_a_list_of_five_is_the_long_form():
    with pytest.raises(pw.CurveError, match="its field has size 233"):
        pw.Curve.define("ellinit([2, 7], 233)", p=229, r=23)
    by_list = pw.Curve.define([0, 0, 1, 1, 1], p=2, r=41, base="t^5 + t^2 + 1")
    assert by_list.equation == "y^2 + y = x^3 + x + 1"


def spelled(dice, text, is_key=False):
    """Some spelling of a text, which need not be valid TOML."""
    forms = [lambda c: c] * 6 + [lambda c: f"\\u{ord(c):04x}", lambda c: json.dumps(c)[1:-1]]
    escaped = "".join(dice.choice(forms)(c) for c in text)
    choices = [f'"{escaped}"', f"'{text}'", text]
    if not is_key:
        start = dice.choice(["", "\n", "\\\n  \t"])
        choices += [f'"""{start}{escaped}"""', f"'''{text}'''", f"'''\n{text}'''"]
    return dice.choice(choices)


def toml_of(dice, table, path=(), inline=False):
    """Some spelling of a table, with dotted keys, inline tables and headers."""

    def space():
        return dice.choice(["", " ", "\t "])

    def dotted(keys):
        return f"{space()}.{space()}".join(spelled(dice, key, is_key=True) for key in keys)

    def comment():
        return dice.choice(["", "", ' # a = "b', " #]}; r = 5", "\n"])

    def value(x):
        if isinstance(x, dict):
            return "{" + space() + ", ".join(toml_of(dice, x, inline=True)) + space() + "}"
        if isinstance(x, list):
            gap = dice.choice([", ", f",{comment()}\n"])
            return f"[{space()}{gap.join(map(value, x))}{dice.choice(['', gap])}]"
        if isinstance(x, int):
            return dice.choice(
                [str(x), f"+{x}", hex(x), oct(x), bin(x), "_".join(str(x)), spelled(dice, str(x))]
            )
        return spelled(dice, x)

    def entries(keys, x):
        if isinstance(x, dict) and x and dice.random() < 0.5:
            return [line for key, item in x.items() for line in entries([*keys, key], item)]
        return [f"{dotted(keys)}{space()}={space()}{value(x)}{'' if inline else comment()}"]

    lines, later = [], []
    for key, x in dice.sample(list(table.items()), len(table)):
        if isinstance(x, dict) and not inline and dice.random() < 0.4:
            later += [
                f"[{space()}{dotted([*path, key])}{space()}]{comment()}",
                *toml_of(dice, x, (*path, key)),
            ]
        else:
            lines += entries([key], x)
    return lines + later


def test_whatever_a_strict_parser_accepts_is_read_alike():
    dice, compared = random.Random(1), 0
    numbers = {"equation": "y^2 = x^3 + x", "p": 59, "r": 5, "extension": "w^2 + 1", "generators": {}}
    numbers |= {"twist": {"omega": "w", "basis": [1]}, "g1": [25, 30], "sswu": {}}
    plain = pw.Curve.parse(
        "\n".join(f"{key} = {json.dumps(x)}" for key, x in list(numbers.items())[:4])
        + """
        twist.omega = w; twist.basis = [1]; g1 = [25, 30]"""
    )
    expected = tomllib.loads(plain.to_toml())
    pieces = [*"ab'\"\\\b\f\t\n#=:;,[]{} é\u00a0", "''", '""', "//", "\\b", "p = 5", "\ntype a\n", "\\\n"]
    for _ in range(4000):
        name, *aliases = ("".join(dice.choices(pieces, k=dice.randrange(4))) for _ in range(3))
        table = {**numbers, "name": name, "aliases": aliases}
        text = dice.choice(["\n", "\r\n"]).join(toml_of(dice, dice.choice([table, {"curve": table}])))
        try:
            strict = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            continue
        strict = strict.get("curve", strict)
        labels = {"name": strict.get("name"), "aliases": strict.get("aliases")}
        # A stray quotation mark can turn the document into another one.
        if strict.keys() == table.keys() and all(
            isinstance(x, str) for x in [labels["name"], *labels["aliases"]]
        ):
            saved = tomllib.loads(pw.Curve.parse(text).to_toml())
            assert {"aliases": [], **saved} == expected | labels, text
            compared += 1
    assert compared > 300


def test_strings_mean_what_toml_says():
    for spelling, name in [("'''a'''''", "a''"), ('"a\\bc"', "a\bc"), ('"""a""""', 'a"')]:
        assert pw.Curve.parse(f"{K2}name = {spelling}\ntwist = {{}}").name == name


def test_coordinates_as_they_are_printed():
    Q = TOY.g2.point([34, 0], [0, 30])
    for x, y in [([-25, 0], [0, 30]), ("34", "30*w"), ("-25", "-29 w"), ("[34, 0]", ["0", "30"])]:
        assert TOY.g2.point(x, y) == Q
    for x, y in [([93, 0], [0, 30]), ([-84, 0], [0, 30]), ("34", "89*w"), ("34", "30*w^5")]:
        with pytest.raises(pw.ElementError, match=r"out of range|not reduced"):
            TOY.g2.point(x, y)
    assert TOY.gt.element("56*w + 46").coefficients() == [46, 56]
    binary = pw.Curve.define("y^2 + y = x^3 + x + 1", p=2, r=41, base="t^5 + t^2 + 1")
    assert binary.g1.point("t^4 + 1", "t^3").coordinates() == (17, 8)


@pytest.mark.parametrize("name", ["toy-k2", "toy-k5", "bn254", "char2-toy", "char3-toy", "dl5-toy-plus"])
def test_what_is_printed_reads_back(name):
    curve = pw.Curve(name)
    g = curve.gt.generator()
    assert curve.gt.element(command("pair", name).stdout) == curve.gt.element(repr(g)) == g
    assert curve.gt.element(command("pair", name, "--json").stdout) == g
    for group in (curve.g1, curve.g2) if curve.genus == 1 else ():
        assert all(group.point(repr(X)) == X for X in (group.generator(), group.identity()))


def test_point_files_as_other_programs_write_them():
    P, Q = BN.g1.generator(), BN.g2.generator()
    g, one = BN.pair(P, Q).coefficients(), BN.gt.identity().coefficients()
    twist = [[str(c) for c in coordinate] for coordinate in Q.twist_coordinates()]
    records = [
        {"P": ["1", "2", "1"], "Q": [*twist, ["1", "0"]]},
        {"P": ["0", "1", "0"], "Q": twist},
        {"P": P.to_bytes().hex(), "Q": "0x" + Q.to_bytes().hex().upper()},
        {"p": str(BN.p), "P": [1, -2], "Q": (-Q).to_bytes().hex()},
    ]
    assert paired("bn254", records) == [g, one, g, g]
    assert (
        paired("bn254", [{"p": P.to_bytes("eip").hex(), "q": Q.to_bytes("eip").hex()}] * 3, "--format", "eip")
        == [g] * 3
    )
    for document in ({"p": "229", "cases": records[:1]}, {"cases": records[:1], "p": 2290, "q": "0xe5"}):
        assert paired("bn254", document) == [g]
    assert paired("toy-k2", {"P": [174, 163], "Q": ["141", "99*w"]}) == paired(
        "toy-k2", {"P": [174, 163], "Q": [[141, 0], [0, 99]]}
    )
    for P_given, cause in [
        ("null", "bare null"),
        ([None, 2], "a coordinate is null"),
        (["NaN", 2], "expected a number, but found `NaN`"),
        ([1, "n/a"], "expected a number, but found `n/a`"),
        ([1, 2, 5], "projective or Jacobian"),
        (P.to_bytes("eip").hex(), "fit the format eip"),
        ("abc", "whole bytes"),
    ]:
        assert cause in refusal("bn254", {"P": P_given, "Q": twist})


def test_costs_and_estimates_pickle():
    def fields(part):
        return repr(part), part.levels, [(repr(step), step.levels) for step in part.steps]

    cost, security = BN.pairing().cost(), BN.security()
    cost_again, again = pickle.loads(pickle.dumps((cost, security)))
    assert (repr(cost_again), cost_again.loop_bits) == (repr(cost), cost.loop_bits)
    assert (fields(cost_again.miller), fields(cost_again.final)) == (fields(cost.miller), fields(cost.final))
    for name in ("bits", "rho_bits", "field_bits", "broken", "note", "cofactors", "small_factors"):
        assert getattr(again, name) == getattr(security, name)


def test_messages_lead_to_the_remedy(bls):
    x, y = BN.g2.generator().twist_coordinates()
    mixed = (TOY.g1.generator().on_curve() + TOY.g2.generator().on_curve()).coordinates()
    supersingular = "y^2 = x^3 + x"
    for call, remedy in [
        (lambda: BN.g2.twist_point(x[::-1], y[::-1]), "fits with the coefficients reversed"),
        (lambda: BN.g2.point(x, y), "use `twist_point`"),
        (lambda: BN.g2.point(x[::-1], y[::-1]), "use `twist_point`, with the coefficients reversed"),
        (lambda: BN.g1.from_bytes(BN.g1.generator().to_bytes().hex()), r"bytes\.fromhex"),
        (lambda: BN.zr.from_bytes(BN.zr(5).to_bytes().hex().encode()), r"bytes\.fromhex"),
        (lambda: BN.g1.from_bytes(BN.g1.generator().to_bytes("gnark")), "fit the format .*gnark"),
        (lambda: bls.gt.from_bytes(bls.gt.generator().to_bytes("mcl"), "gnark"), "fit the format .*mcl"),
        (lambda: BN.g2.vector_from_bytes(BN.g2.generator().to_bytes("eip") * 2), "fit the format .*eip"),
        (lambda: TOY.g2.point(*(c.coefficients() for c in mixed)), "EllipticCurve"),
        (lambda: TOY.g1.point(*(c.coefficients() for c in mixed)), "EllipticCurve"),
        (lambda: pw.Curve.define(supersingular, p=59, r=4), "EllipticCurve"),
        (lambda: pw.Curve.define(supersingular, p=59, r=4, composite=True), "EllipticCurve"),
        (lambda: pw.Curve.parse(f"{supersingular} over GF(431^2)\nr = 3"), "EllipticCurve"),
        (lambda: pw.Curve.parse(f"{supersingular} over GF(431^2)\np = 431\nr = 3"), "EllipticCurve"),
        (lambda: pw.Curve.define(supersingular, p=59, r=30, factors=[2, 3, 5]), "only 1: the factor 2"),
        (
            lambda: pw.Curve.define(supersingular, p=2**216 * 3**137 - 1, r=3**137, factors=[3]),
            "repeat .* 137 times",
        ),
        (lambda: pw.Curve.parse("# nothing\n"), "is empty"),
        (lambda: BN.g1.point("9" * 10**7, 2), "a number of 10000000 characters"),
        (lambda: BN.point(1, 2), r"elliptic curve.*g1\.point"),
        (lambda: BN.point(x, y), r"elliptic curve.*g2\.point"),
    ]:
        with pytest.raises((pw.Error, TypeError), match=remedy):
            call()


def test_endless_arguments_are_refused_by_their_length(bls):
    P, g = bls.g1.generator(), bls.gt.generator()
    for call in [
        lambda: bls.g1.msm([P], itertools.repeat(1)),
        lambda: bls.g1.msm(itertools.repeat(P), [1]),
        lambda: bls.gt.msm([g], range(10**15)),
        lambda: bls.zr.vector([1]).dot(itertools.count()),
    ]:
        with pytest.raises(pw.ElementError, match="lengths differ"):
            call()
    assert bls.g1.msm(iter([P, P]), iter([1, 2])) == 3 * P


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "call",
    [
        "c.pairing().many(itertools.repeat((P, c.g2.generator())))",
        "c.zr(3) ** (1 << 10**9)",
        "c.g1.from_bytes_unchecked(bytes(P)).multiply_vartime((1 << 10**8) // 3)",
    ],
)
def test_long_calls_answer_ctrl_c(call):
    script = f"""
import itertools, os, signal, pairwright as pw
signal.signal(signal.SIGINT, signal.default_int_handler)
c = pw.Curve("bls12-381")
P = c.g1.generator()
try:
    print("started", flush=True)
    {call}
except KeyboardInterrupt:
    print("stopped", flush=True)
    os._exit(0)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "started\n"
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=15)[0] == "stopped\n"
