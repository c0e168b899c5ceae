//! Cryptographic pairings on any pairing-friendly curve.
