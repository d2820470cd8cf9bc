//! Tables of data as people save and paste them, turned into a model's data.
//!
//! A `Table` is the text and the user's choices about it. `Sheet` cuts it into cells, `Layout` finds the header and the
//! rows that are not data, and `frame` makes typed columns of the rest. A model takes those whole, or `gather` sums up
//! the ones that `Picks` names. `Reading` is what all that comes to.

mod choices;
mod column;
mod decimal;
mod filter;
mod frame;
mod gather;
mod guess;
mod header;
mod layout;
mod lists;
mod margins;
mod picks;
mod reading;
mod separator;
mod sheet;
mod sift;
mod totals;

pub use choices::{Choices, Source, Table};
pub use filter::{Filter, Relation};
pub use layout::Layout;
pub use margins::Reason;
pub use picks::Picks;
pub use reading::{Loaded, Problem, Reading};
pub use separator::{Separator, is_list};
pub use sheet::{Grid, MOST_COLUMNS, Sheet};
