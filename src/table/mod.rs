//! Tables of data as people save and paste them, turned into a model's data.
//!
//! A `Table` is the text and the user's choices about it. `Sheet` cuts it into cells, `Layout` finds the header and the
//! rows that are not data, `Picks` says which column is what, and `Reading` is what all that comes to.

mod choices;
mod column;
mod filter;
mod frame;
mod layout;
mod margins;
mod picks;
mod reading;
mod rows;
mod separator;
mod sheet;

pub use choices::{Choices, Source, Table};
pub use filter::{Filter, Relation};
pub use layout::Layout;
pub use margins::Reason;
pub use picks::Picks;
pub use reading::{Loaded, Problem, Reading};
pub use separator::{Separator, is_list};
pub use sheet::{Grid, MOST_COLUMNS, Sheet};
