"""Fast cryptographic pairings on any pairing-friendly curve.

>>> curve = Curve("bls12-381")
>>> P, Q = curve.g1.random(), curve.g2.random()
>>> curve.pair(3 * P, Q) == curve.pair(P, Q) ** 3
True
"""

from ._native import *  # noqa: F403
from ._native import __version__ as __version__
