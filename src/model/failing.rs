//! What is known about a red check beyond its name. Only work orders read it, and it is never stored.

#[derive(Clone, Debug, PartialEq)]
pub struct CheckFailure {
    pub summary: Option<String>,
    /// The name of the first step that failed.
    pub step: Option<String>,
    /// The annotations that are failures, without the warnings.
    pub annotations: Vec<Annotation>,
    /// How often it has run in its workflow run, this time included.
    pub attempts: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub path: String,
    pub line: i64,
    pub message: String,
}

/// How many failed runs a check has replaced in the head's list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EarlierFailures {
    pub in_this_run: usize,
    pub in_other_runs: usize,
}
