//! What each `waiting` value and each blocker and each of the gate's reasons means. `explain` and the docs print this text.

use serde::Serialize;

use crate::analysis::obstacles::blockers::Definition;
use crate::model::{Reason, Waiting};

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
            "The description does not name a valid owner and reviewer, so `unassigned`, `unknown-name` or `self-review` is reported. This needs routing by body.",
            "The owners correct the names. If no owner is on the roster, the `Written-by:` member does, or failing that the escalation names.",
        ),
        Waiting::Escalation => (
            "The latest comment mentions an escalation name or a maintainer who is not an owner or reviewer, or `review-loop` is reported. This needs routing by body.",
            "Whoever was mentioned comments with a decision. A review loop goes to all the escalation names.",
        ),
        Waiting::Draft => {
            ("The pull request is a draft.", "The owners finish it, and mark it ready for review.")
        }
        Waiting::Conflict => {
            ("The pull request has merge conflicts.", "The owners merge or rebase, and push.")
        }
        Waiting::Checks => {
            ("A check that counts is failing.", "The owners push a fix, or run the check again.")
        }
        Waiting::Findings => (
            "A review finding is unaddressed, and no owner has contested it.",
            "The owners push a fix, or answer the finding.",
        ),
        Waiting::Labelled => (
            "The pull request has a label that contains one of `owner_labels`, such as `awaiting-author`.",
            "The owners do what was asked, and take the label off.",
        ),
        Waiting::Unknown => (
            "Part of the pull request, or its policy, could not be read.",
            "Nobody has the move. The error message gives the cause.",
        ),
        Waiting::Ack => (
            "An owner has contested every open finding, and all of them came from bots or unsigned comments. A reviewer has approved since then, or there is no reviewer.",
            "Someone who may acknowledge resolves the thread or comments `Ack: URL`, or upholds the finding.",
        ),
        Waiting::Reply => (
            "The latest comment is someone else's and mentions an owner, or an owner has contested a finding.",
            "The owners reply. For a contested finding, whoever raised it weighs the answer, or the reviewers do if a bot raised it.",
        ),
        Waiting::Review => (
            "A reviewer has not approved the current work, or has been asked again.",
            "Those reviewers approve it or request changes.",
        ),
        Waiting::Triage => {
            ("The pull request has no reviewer, and auto-merge is off.", "The maintainers find a reviewer.")
        }
        Waiting::Held => (
            "The pull request has a hold label, or a bot in `findings.await` has skipped it or been silent for an hour.",
            "The maintainers remove the label. For a bot, they ask it again or comment `Ack: @LOGIN`.",
        ),
        Waiting::Parent => (
            "The pull request is stacked on another open one.",
            "Nobody has the move until the other one merges.",
        ),
        Waiting::Blocked => (
            "The review is over, but the pull request has a blocker. `pr-sweep explain blockers` lists the kinds.",
            "The move goes to whoever can clear the first blocker.",
        ),
        Waiting::Running => (
            "A check or a review bot is running or awaited, GitHub is still looking for conflicts, or the quiet period has not passed.",
            "Nobody needs to act.",
        ),
        Waiting::Merging => {
            ("Auto-merge is enabled, or the pull request is in the merge queue.", "Nobody needs to act.")
        }
        Waiting::Merge => (
            "Nothing else is open.",
            "The owners merge it, or a maintainer does if it is an outsider's or an app's work. The policy's `merger` changes that.",
        ),
        Waiting::Merged => (
            "The pull request merged with no finding open. Only `--merged` reports this.",
            "Nobody needs to act.",
        ),
    };
    Term { id: value.to_string(), when, next }
}

pub fn blocker(definition: &Definition) -> Term {
    Term { id: definition.kind.to_string(), when: definition.when, next: definition.next }
}

pub fn reason(reason: Reason) -> Term {
    let (when, next) = match reason {
        Reason::Error => (
            "Something could not be read or dated, the run was interrupted, or a write failed.",
            "Whoever runs the gate follows the error message, which gives the cause.",
        ),
        Reason::Disabled => (
            "The quiet period is 0, which turns the gate off: the answer is clear, with a warning. With `--label`, it turns off only the quiet period and the checks for findings, change requests and review bots.",
            "Nobody needs to act.",
        ),
        Reason::NotReady => (
            "The pull request is a draft, or is closed or merged.",
            "Only an open pull request that is ready for review can be armed.",
        ),
        Reason::HeadMoved => (
            "The head commit is not the one given with `--expect-head`, or it changed while the gate was running.",
            "Run the gate for the new head.",
        ),
        Reason::Ineligible => (
            "`--label` was given, and the pull request does not have that label.",
            "Add the label if it should merge by itself.",
        ),
        Reason::Held => (
            "A label begins with one of `hold_labels`, or contains one of `owner_labels`. With `--label`, a pull request is also held if someone else or GitHub itself disabled its auto-merge, or the merge queue removed it.",
            "Remove that label. If auto-merge was disabled, push a commit, or remove the gate's label and add it again.",
        ),
        Reason::Findings => (
            "A review finding is unaddressed.",
            "Push a fix, and reply in the thread if the fix is in another file. If a finding is wrong, someone other than the author can resolve its thread, or a \
             reviewer or maintainer can comment `Ack: URL` with its address.",
        ),
        Reason::ChangesRequested => (
            "A reviewer, maintainer or collaborator requested changes to an earlier commit or gave it `Verdict: FAIL`, and has not approved since. Without `--label`, a review that requests changes counts only where GitHub does not block the merge itself.",
            "That reviewer must approve it or comment `Verdict: PASS`, or a maintainer must dismiss their review.",
        ),
        Reason::Stacked => (
            "The base branch belongs to another pull request, open or not, or the pull request is in one of GitHub's own stacks.",
            "Merge the pull request beneath it first, or change its base.",
        ),
        Reason::Blocked => (
            "The pull request has a blocker that GitHub would not enforce, such as a remark or a dependency. This applies with `--label`, `--merge-if-ready` or `--require-verdict`. With any flags, it is also blocked if it lacks an approval or a resolved thread that its base requires, and GitHub would let this token merge it even so.",
            "Do what the blocker's message says.",
        ),
        Reason::ReviewRunning => (
            "A review bot has shown within the last hour that it is still working, by a check, a placeholder comment or a reaction.",
            "It clears when the bot has finished, or after an hour.",
        ),
        Reason::NotQuiet => (
            "The quiet period has not passed since the last push, inline comment or comment by a bot.",
            "It clears by itself once the quiet period has passed.",
        ),
        Reason::QuietCap => (
            "`--wait` has waited for three quiet periods, and there is still new activity.",
            "If a bot keeps posting, list it in `findings.chatter`.",
        ),
        Reason::NotReviewed => (
            "A bot in `findings.await` has not reviewed the current work.",
            "Ask the bot again, or have a reviewer or maintainer comment `Ack: @LOGIN` to do without it.",
        ),
        Reason::NoVerdict => (
            "No reviewer has approved the current work, or one of them has yet to. This applies with `--require-verdict`, and to forks with `--label`.",
            "A reviewer other than its owners must approve it, or comment `Verdict: PASS`.",
        ),
        Reason::Checks => (
            "`--merge-if-ready` would merge the pull request now, but a check is failing, running, cancelled or unreadable. A fork's pull request also needs at least one check to have passed.",
            "Push a fix or run the checks again, or list them in `checks.ignore`.",
        ),
        Reason::QuietAndClean => {
            ("None of the other reasons applies, so the pull request is clear.", "Nobody needs to act.")
        }
    };
    Term { id: reason.to_string(), when, next }
}

pub const WORKFLOWS_PERMISSION: &str = "It edits a workflow, and GitHub merges that only for a token with the `workflows` permission, \
     which a workflow's own token cannot have. Give the gate an app's token that has it, or merge it by hand.";
