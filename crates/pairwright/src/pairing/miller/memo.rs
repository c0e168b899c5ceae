//! The values of a loop that depend on one argument alone.
//!
//! The same loop is recorded twice. One routine outputs what passes through [`Memo::keep`], and the other
//! takes it as input. Each drops the work that its outputs do not need.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::algebra::{Bundle, El};

pub(crate) struct Memo<'a> {
    is_written: bool,
    /// Elements of F_q.
    values: RefCell<VecDeque<El<'a>>>,
}

impl<'a> Memo<'a> {
    /// Returns the values themselves while writing, and their stored twins while reading.
    pub fn keep<B: Bundle<'a>>(&self, values: B) -> B {
        let mut stored = self.values.borrow_mut();
        let keep = |x: El<'a>| match () {
            _ if x.value().is_some() => x,
            _ if self.is_written => {
                stored.extend(x.split(1));
                x
            }
            _ => x.algebra().join(&stored.drain(..x.degree()).collect::<Vec<_>>()),
        };
        B::unpack(&mut values.pack().into_iter().map(keep))
    }
}
