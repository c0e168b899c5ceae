"""Times Charm's BSW07 encryption under a policy of 20 attributes, on `pairwright.charm`.

    PYTHONPATH=CHARM_SOURCE python bench/bsw07.py [MICROSECONDS]

It needs `pyparsing`. Given the time of one pairing of blst, it also prints that many units.
"""

import sys
import time
import timeit

import pairwright.charm

pairwright.charm.install()

from charm.schemes.abenc.abenc_bsw07 import CPabe_BSW07  # noqa: E402
from charm.toolbox.pairinggroup import GT, PairingGroup  # noqa: E402

ATTRIBUTES = [f"A{i}" for i in range(20)]
POLICY = " and ".join(ATTRIBUTES)


def best_seconds(name: str) -> float:
    group = PairingGroup(name)
    scheme, message = CPabe_BSW07(group), group.random(GT)
    public, master = scheme.setup()
    key = scheme.keygen(public, master, ATTRIBUTES)
    assert scheme.decrypt(public, key, scheme.encrypt(public, message, POLICY)) == message
    return min(
        timeit.repeat(
            lambda: scheme.encrypt(public, message, POLICY), timer=time.process_time, number=1, repeat=20
        )
    )


for name in "MNT224", "SS512", "bls12-381":
    seconds = best_seconds(name)
    units = "".join(f", {seconds * 1e6 / float(unit):.1f} units" for unit in sys.argv[1:2])
    print(f"{name}: {seconds * 1e3:.1f} ms{units}")
