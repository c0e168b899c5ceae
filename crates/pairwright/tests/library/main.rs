//! Tests through the public interface, in one binary so that they link once.

mod common;
mod distortion;
mod encodings;
mod genus2;
mod hashing;
mod known_answers;
mod precompiles;
mod scalars;
mod traces;
mod variants;
mod products;
mod refusals;
mod scalars;
mod unseen_curves;
