//! What `doctor` finds out from GitHub, before any of it is judged.

use super::{BaseRules, Failure};

/// Every read query, tried once.
#[derive(Debug, Default)]
pub struct Probes {
    pub sent: usize,
    pub faults: Vec<QueryFault>,
    /// What the recent pull requests had none of, so that the queries about it read nothing.
    pub without_sample: Vec<&'static str>,
}

#[derive(Debug)]
pub struct QueryFault {
    pub query: &'static str,
    /// The path of the field, or nothing if the whole query failed.
    pub field: String,
    pub failure: Failure,
}

/// The settings of a repository that the gate relies on.
#[derive(Debug)]
pub struct GateSetup {
    pub has_label: bool,
    pub allows_auto_merge: bool,
    /// Of the default branch.
    pub base_rules: BaseRules,
    /// Whether the role of the token's user lets them merge. `None` for an app, which has no role.
    pub role_may_merge: Option<bool>,
}
