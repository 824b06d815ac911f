//! Who is invited to give a verdict, by trust, or to make their move. It decides, and `app` delivers.

mod candidates;
mod credit;
mod history;
mod invitation;
mod planner;
mod request;
#[cfg(test)]
mod tests;

pub use credit::earn;
pub use history::{Delivered, History};
pub use invitation::{Delivery, Dispatch, Invitation, Kind, Mode};
pub use planner::{Options, plan};
