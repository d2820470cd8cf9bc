//! A scenario as one line of text: `v=3&model=binomial&prior=beta(2,2)&successes=7&trials=10&view=update&end`.

mod columns;
mod read;
mod write;

pub(super) use columns::TICKED;
pub(super) use read::{model_named, read_part};
pub use write::MOST_LINK;
pub(super) use write::written_part;

/// Each column of data is a key of its own, as `column.NAME`.
const COLUMN: &str = "column";

/// The key that holds long data, as the packed text of their own keys.
const PACKED: &str = "packed";
