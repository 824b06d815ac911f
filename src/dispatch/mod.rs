//! Who is invited to give a verdict, by trust. It decides, and `app` delivers.

mod credit;
mod history;
mod invitation;
mod planner;
mod request;
#[cfg(test)]
mod tests;

pub use credit::earn;
pub use history::History;
pub use invitation::{Delivery, Dispatch, Invitation, Mode};
pub use planner::{Options, plan};
