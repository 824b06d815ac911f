//! What each `waiting` value and each of the gate's reasons means. `explain` and the docs print this text.

use serde::Serialize;

use crate::model::Waiting;

#[derive(Serialize)]
pub struct Term {
    pub id: String,
    pub when: &'static str,
    /// Who must act, and how.
    pub next: &'static str,
}

pub fn waiting(value: Waiting) -> Term {
    let (when, next) = match value {
        Waiting::Names => (
            "Under routing by body, `unassigned`, `unknown-name` or `self-review` fires.",
            "The owners on the roster, else the `Written-by:` member, else the escalation names, mend the first block.",
        ),
        Waiting::Escalation => (
            "Under routing by body, `review-loop` fires, or the last word calls an escalation name who is no owner or reviewer.",
            "That name, or all of them for a loop, comments with a decision.",
        ),
        Waiting::Draft => ("It is a draft.", "The owners finish it, and mark it ready for review."),
        Waiting::Conflict => ("It conflicts with its base.", "The owners merge or rebase, and push."),
        Waiting::Checks => {
            ("A check that counts is failing.", "The owners push a fix, or run the check again.")
        }
        Waiting::Findings => (
            "A review finding is unaddressed, and no owner has contested it.",
            "The owners push a fix, or answer the finding.",
        ),
        Waiting::Unknown => {
            ("Some of it, or its policy, could not be read.", "Nobody. The problem names the cause.")
        }
        Waiting::Ack => (
            "Only contested findings of bots or unsigned comments are open, and a reviewer has passed since or there is none.",
            "Someone who may acknowledge resolves the thread or comments `Ack: URL`, or upholds the finding.",
        ),
        Waiting::Reply => (
            "The last word is someone else's and calls an owner, or a finding is contested.",
            "The owners reply. For a contested finding, whoever raised it weighs the answer, or the reviewers do if a bot raised it.",
        ),
        Waiting::Review => ("A reviewer is awaited.", "Those awaited give a verdict on the current work."),
        Waiting::Triage => ("It has no reviewer.", "The maintainers find one."),
        Waiting::Held => (
            "It has a hold label, or an awaited bot has skipped it or been silent for an hour.",
            "The maintainers take the label off, or ask the bot again or waive it.",
        ),
        Waiting::Parent => ("It is stacked on another open pull request.", "Nobody, until that one merges."),
        Waiting::Running => {
            ("A check or a review bot is running or awaited, or the quiet period has not passed.", "Nobody.")
        }
        Waiting::Merging => ("It is armed, or in the merge queue.", "Nobody."),
        Waiting::Merge => (
            "Nothing else is open.",
            "Whoever `merger` names merges it: by default the owners, or a maintainer for an outsider's or an app's work.",
        ),
        Waiting::Merged => ("In an audit, it merged with no finding open.", "Nobody."),
    };
    Term { id: value.to_string(), when, next }
}
