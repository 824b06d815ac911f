//! Top-level keys that were probably meant for pr-sweep. Other tools may keep keys of their own there.

use serde_json::Value;

use crate::text::phrase;

const TOP_LEVEL: [&str; 5] = ["writers", "reviewers", "maintainers", "selfReview", "sweep"];
/// To ignore one of these would let a pull request merge that its owner meant to hold.
const PROTECTIONS: [&str; 3] = ["review_paths", "hold_labels", "quiet_period"];
const UNDER_SWEEP: [&str; 11] = [
    "merge_label",
    "extends",
    "routing",
    "escalation",
    "owner_labels",
    "findings",
    "merger",
    "overdue_after",
    "max_review_rounds",
    "trust",
    "task_types",
];
const UNDER_FINDINGS: [&str; 4] = ["require_resolution", "any_commit_answers", "await", "chatter"];

pub fn refuse_misplaced(file: &Value) -> Result<(), String> {
    match PROTECTIONS.iter().find(|key| file.get(key).is_some()) {
        Some(key) => Err(format!(
            "`{key}` is at the top level, where it protects nothing; move it under `sweep`, as in {{\"sweep\": {{\"{key}\": …}}}}"
        )),
        None => Ok(()),
    }
}

/// A note on a key that is ignored, if it looks like one of ours.
pub fn near_miss(key: &str) -> Option<String> {
    let bare = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
    let is_spelt_like = |ours: &&&str| bare(ours) == bare(key);
    let in_sweep = PROTECTIONS.iter().chain(&UNDER_SWEEP).find(is_spelt_like).map(|ours| (ours, "sweep"));
    let in_findings = UNDER_FINDINGS.iter().find(is_spelt_like).map(|ours| (ours, "sweep.findings"));
    if let Some((ours, home)) = in_sweep.or(in_findings) {
        let what = if *ours == key { "it".to_owned() } else { format!("`{ours}`") };
        return Some(format!(
            "the top-level key `{key}` is ignored (did you mean to put {what} under `{home}`?)"
        ));
    }
    let near = phrase::nearest(key.trim(), TOP_LEVEL).filter(|near| *near != key)?;
    Some(format!("the key `{key}` is ignored (did you mean `{near}`?)"))
}
