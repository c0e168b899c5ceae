//! Tests through the public interface, in one binary so that they link once.

mod common;
mod distortion;
mod known_answers;
mod scalars;
mod traces;
