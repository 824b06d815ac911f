//! What the gate is asked to do.

use crate::gate::Options;
use crate::model::{Failure, MergeMethod};

pub struct Request {
    pub options: Options,
    pub wait: bool,
    /// `None` changes nothing on GitHub.
    pub acting: Option<Acting>,
    /// A failure of the front end's own, which must stop the gate before it arms anything.
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy)]
pub struct Acting {
    pub may_arm: bool,
    pub merge_if_ready: bool,
    pub method: Option<MergeMethod>,
}
