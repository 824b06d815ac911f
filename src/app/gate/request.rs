//! What the gate is asked to do.

use crate::app::stop::Stop;
use crate::gate::Options;
use crate::model::Failure;

#[derive(Default)]
pub struct Request {
    pub options: Options,
    pub wait: bool,
    /// A failure of the front end's own, which must stop the gate before it arms anything.
    pub failure: Option<Failure>,
    pub stop: Stop,
}
