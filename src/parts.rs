//! The core is built twice: whole, and without the feature `rest` for the hosted page's first download.
//!
//! That first core has the models of one unknown, their views and lessons on them. Where it is asked for more, it refuses
//! and changes nothing. The shell then hands its state to the whole core, and asks again there.

use crate::error::Error;
use std::cell::Cell;

/// Code behind a test of this is left out of the first core.
pub const HAS_REST: bool = cfg!(feature = "rest");

pub const LACKING: &str = "This needs the rest of Bayes Lens.";

thread_local! {
    static HAS_LACKED: Cell<bool> = const { Cell::new(false) };
}

/// The refusal of the first core. It holds nothing, so that the compiler can see that it always comes.
pub struct Lack;

impl From<Lack> for Error {
    fn from(_: Lack) -> Self {
        Self::new("rest", LACKING)
    }
}

pub fn lack() -> Lack {
    HAS_LACKED.set(true);
    Lack
}

/// Code after this is left out of the first core.
#[inline(always)]
pub fn need_rest() -> Result<(), Lack> {
    if HAS_REST { Ok(()) } else { Err(lack()) }
}

/// Whether anything has been refused since this was last asked.
#[cfg(target_arch = "wasm32")]
pub fn has_lacked() -> bool {
    HAS_LACKED.take()
}
