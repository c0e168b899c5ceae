"""Pins what users may have stored: default values, generators, encodings, hashes and pickles.

A digest here must never change. `python tests/python/test_golden.py` adds those of new curves.
"""

import hashlib
import json
import pickle
from pathlib import Path

import pytest

import pairwright as pw

GOLDEN = Path(__file__).resolve().parents[1] / "golden.json"
PICKLE = GOLDEN.with_suffix(".pickle")
DST = b"PAIRWRIGHT-GOLDEN"


def digests(name):
    curve = pw.Curve(name)
    P, Q = curve.g1.generator(), curve.g2.generator()
    value = curve.pair(P, Q)
    elements = [P, Q, value, curve.g1.identity(), curve.g2.identity(), curve.gt.identity()]
    facts = {
        "generators": [P.coordinates(), Q.coordinates()],
        "pairing": value.coefficients(),
        "encodings": [
            x.to_bytes(form).hex() for x in elements for form in (None, "compressed", "uncompressed")
        ],
        "hashes": [
            group.hash(b"abc", dst=DST).to_bytes().hex() for group in (curve.g1, curve.g2, curve.gt, curve.zr)
        ],
        "key": value.derive_key(dst=DST, length=32).hex(),
    }
    return {key: hashlib.sha256(json.dumps(fact).encode()).hexdigest()[:24] for key, fact in facts.items()}


@pytest.mark.parametrize("name", pw.catalogue())
def test_stored_values_have_not_changed(name):
    assert digests(name) == json.loads(GOLDEN.read_text())[name]


def pickled_objects():
    """One of each kind, on curves that travel by name and as a file."""
    own, jacobian = pw.Curve.define("y^2 = x^3 + 2x + 7", p=229, r=23), pw.Curve("genus2-toy")
    objects = [jacobian.g2.hash(b"abc", dst=DST), jacobian.hash_to_point(b"abc", dst=DST)]
    for curve in pw.Curve("bls12-381"), own:
        P, Q, e = 5 * curve.g1.generator(), 7 * curve.g2.generator(), curve.pairing("tate", digits="naf")
        objects += [curve, curve.g2, curve.gt, e, P, Q, curve.g1.identity(), e(P, Q), curve.zr(-2)]
        objects += [P.x_only(), e.trace(P, Q), curve.g1.from_bytes_unchecked(P.to_bytes())]
    return objects


def test_stored_pickles_mean_the_same():
    assert pickle.loads(PICKLE.read_bytes()) == pickled_objects()


if __name__ == "__main__":
    if not PICKLE.exists():
        PICKLE.write_bytes(pickle.dumps(pickled_objects(), protocol=4))
    known = json.loads(GOLDEN.read_text()) if GOLDEN.exists() else {}
    known |= {name: digests(name) for name in pw.catalogue() if name not in known}
    GOLDEN.write_text(json.dumps(known, indent=1, sort_keys=True) + "\n")
