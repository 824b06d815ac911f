//! What the live board shows, already in words, so that a key press has nothing left to work out.

mod details;
mod quotation;
mod row;
mod sheet;

pub use row::{Row, without_case};
pub use sheet::Sheet;
