"""Pins what users may have stored: default values, generators, encodings and hashes.

A digest here must never change. `python tests/python/test_golden.py` adds those of new curves.
"""

import hashlib
import json
from pathlib import Path

import pytest

import pairwright as pw

GOLDEN = Path(__file__).resolve().parents[1] / "golden.json"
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


if __name__ == "__main__":
    known = json.loads(GOLDEN.read_text()) if GOLDEN.exists() else {}
    known |= {name: digests(name) for name in pw.catalogue() if name not in known}
    GOLDEN.write_text(json.dumps(known, indent=1, sort_keys=True) + "\n")
