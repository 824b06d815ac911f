//! Pages that need nothing else, and so can be mailed or published. The templates escape whatever is put in them.

mod board;
mod chart;
mod frame;
mod rows;
mod stats;

pub use board::render as board;
pub use stats::render as stats;
