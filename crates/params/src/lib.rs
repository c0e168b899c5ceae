//! Curves as plain integers: files, families, and the number theory that checks them.

mod description;
mod error;
pub mod integers;
mod montgomery;
pub mod weierstrass;

pub use description::{Description, Generators, Optimal, TwistFrame};
pub use error::{Error, ErrorKind, Result};
