//! What the tests of the gate share.

use super::*;

pub const CLEAR: &str = "quiet+clean";
pub const ARM: &str = "enablePullRequestAutoMerge";
pub const DISARM: &str = "disablePullRequestAutoMerge";
pub const MERGE: &str = "mergePullRequest";
pub const PASS: &str = "gate --org acme --label auto-merge --apply --merge-if-ready";
pub const MERGE_ONE: &str = "gate acme/app#1 --apply --merge-if-ready";

pub fn labelled(number: u32) -> Pull {
    pull(number).label("auto-merge")
}

pub fn leak() -> Post {
    by(BOT, "P1: a leak")
}

pub fn fork(pull: Pull) -> Pull {
    Pull { fork: true, ..pull }
}

pub fn passed(pull: Pull) -> Pull {
    pull.comment(signed("Reviewer2", "Verdict: PASS"))
}

pub fn approval(login: &str, minutes: i64) -> Post {
    by(login, "").state("APPROVED").at(minutes)
}

/// Has `login` add the gate's label.
pub fn added(pull: Pull, minutes: i64, login: &str) -> Pull {
    pull.event("LabeledEvent", minutes, login, "auto-merge")
}

pub fn check_reasons(repo: Repo, flags: &str, rows: Vec<(&str, Pull, &str)>) {
    let github = serve_rows(repo, &rows);
    for (number, (name, _, reason)) in (1..).zip(rows) {
        assert_eq!(github.json(&format!("gate acme/app#{number} {flags}"))["reason"], reason, "{name}");
    }
}
