"""Every value that was recorded from PBC and from Charm, byte for byte."""

import base64
import json
import warnings

import pytest

import pairwright as pw
from pairwright import charm
from pairwright.charm import G1, G2, GT, ZR, PairingGroup, pair
from pairwright.charm._from_hash import to_integer

FILES = "a a1 d159 d201 d224 d105171-196-185 d277699-175-167 d278027-190-181 e f g149 BN254".split()
GROUPS = ["SS512", "SS1024", "MNT159", "MNT201", "MNT224", "BN254"]
TYPES = {"ZR": ZR, "G1": G1, "G2": G2, "GT": GT}


def recorded(public, name):
    record = json.loads((public / "pbc-values" / f"{name}.json").read_text())
    return record, public / record["param_file"]


def read(group, type, digits, compression=False):
    return group.deserialize(b"%d:%s" % (type, base64.b64encode(bytes.fromhex(digits))), compression)


def written(group, element, compression=False):
    return base64.b64decode(group.serialize(element, compression)[2:]).hex()


@pytest.mark.parametrize("name", FILES)
def test_the_library_gives_pbcs_values(public, name):
    record, path = recorded(public, f"pbc/{name}")
    curve = pw.Curve.load(path)
    for case in record["cases"]:
        n, data = int(case["n"], 16), {key: bytes.fromhex(v) for key, v in case.items() if isinstance(v, str)}
        P, Q = curve.g1.from_bytes(data["P"], "pbc"), curve.g2.from_bytes(data["Q"], "pbc")
        assert curve.pairing(convention="pbc")(P, Q).to_bytes("pbc") == data["e"]
        assert (n * P).to_bytes("pbc") == data["nP"] and P.to_bytes("pbc-compressed") == data["P_compressed"]
        assert n * Q == curve.g2.from_bytes(data["nQ"], "pbc")
        assert (Q.to_bytes("pbc") == data["Q"]) == case["rQ_is_infinity"]


@pytest.mark.parametrize("name", FILES)
def test_the_module_keeps_pbcs_representatives(public, name):
    record, path = recorded(public, f"pbc/{name}")
    group = PairingGroup(path, param_file=True)
    for case in record["cases"]:
        n, P, Q = read(group, ZR, case["n"]), read(group, G1, case["P"]), read(group, G2, case["Q"])
        for key, point in ("P", P), ("Q", Q):
            assert written(group, point) == case[key] and written(group, point**n) == case[f"n{key}"]
            assert written(group, point, True) == case[f"{key}_compressed"]
            assert written(group, read(group, point.type, case[f"{key}_compressed"], True)) == case[key]
        assert written(group, pair(P, Q)) == written(group, group.pair_prod([Q], [P])) == case["e"]
        rQ = Q ** group.order()
        assert (str(rQ) == "O") == case["rQ_is_infinity"]
        assert rQ == group.init(G2) and pair(P, rQ) == group.init(GT)
        if not case["rQ_is_infinity"]:
            assert written(group, Q * rQ) == case["Q_plus_rQ"]
            assert Q * rQ == Q and hash(Q * rQ) == hash(Q)
    for case in record["from_hash"]:
        data, setting = bytes.fromhex(case["input"]), group.Pairing.setting
        assert to_integer(data, group.order()) == int(case["Zr"], 16)
        for key in "G1", "G2":
            assert setting.point_from_hash(TYPES[key], data).to_bytes("pbc").hex() == case[key]


def test_type_i(public):
    record, path = recorded(public, "pbc/i")
    curve = pw.Curve.load(path)
    for case in record["cases"]:
        P, Q, nP = (curve.g1.point(*(int(c, 16) for c in case[key])) for key in ("P", "Q", "nP"))
        data = curve.pairing(convention="pbc")(P, Q).to_bytes("pbc")
        size = len(data) // 6
        coefficients = [int.from_bytes(data[i : i + size], "big") for i in range(0, len(data), size)]
        assert coefficients == [int(c, 16) for c in case["e"]]
        assert int(case["n"], 16) * P == nP
    for case in record["from_hash"]:
        assert to_integer(bytes.fromhex(case["input"]), curve.r) == int(case["Zr"], 16)
    group = PairingGroup(path, param_file=True)
    g = group.deserialize(group.serialize(group.hash("g", G1)))
    assert pair(g**3, g) == pair(g, g) ** 3 != group.init(GT)


def message(tagged, elements):
    [(tag, value)] = tagged.items()
    if tag in ("list", "tuple"):
        return {"list": list, "tuple": tuple}[tag](message(item, elements) for item in value)
    return {"str": str, "int": int, "bytes": bytes.fromhex, "element": elements.get}[tag](value)


@pytest.mark.parametrize("name", GROUPS)
def test_charms_groups(public, name):
    record, path = recorded(public, f"charm/{name}")
    group, elements = PairingGroup(name), {}
    assert group.Pairing.curve == pw.Curve.load(path) and group.order() == int(record["order"], 16)
    for key, fields in record["elements"].items():
        x = elements[key] = group.deserialize(fields["serialized"].encode())
        assert x == group.deserialize(fields["serialized_uncompressed"].encode(), compression=False)
        assert group.serialize(x).decode() == fields["serialized"]
        assert group.serialize(x, compression=False).decode() == fields["serialized_uncompressed"]
        assert (x.type, written(group, x), str(x)) == (fields["type"], fields["bytes"], fields["str"])
        assert group.ismember(x)
    assert pair(elements["G1"], elements["G2"]) == elements["GT"]
    assert charm.hashPair(elements["GT"]).decode() == record["hashPair_GT"]
    assert charm.extract_key(elements["GT"]).hex() == record["extract_key_GT"]

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", charm.DroppedInputWarning)
        for case in record["hash"]:
            for key in "ZR", "G1", "G2":
                if case[key] is None:
                    with pytest.raises(charm.Error):
                        group.hash(message(case["input"], elements), TYPES[key])
                else:
                    hashed = group.hash(message(case["input"], elements), TYPES[key])
                    assert group.serialize(hashed).decode() == case[key], case["input"]


@pytest.mark.parametrize("name", ["a", "a1", "d159", "e", "f", "g149", "i"])
def test_every_truncated_file_is_refused(public, name):
    lines = (public / "pbc-params" / f"{name}.param").read_text().strip().splitlines()
    for count in range(1, len(lines)):
        with pytest.raises(pw.Error, match="is missing"):
            charm.pairing(string="\n".join(lines[:count]))
