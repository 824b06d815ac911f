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
        Waiting::Draft => (
            "The pull request is a draft, or its title opens with \"WIP\" or \"Do not merge\".",
            "The owners finish it, and mark it ready for review or change the title.",
        ),
        Waiting::Conflict => {
            ("The pull request has merge conflicts.", "The owners merge or rebase, and push.")
        }
        Waiting::Checks => (
            "A check that counts is failing, and the base is not red in it.",
            "The owners push a fix, or run the check again.",
        ),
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
            "The latest comment is someone else's, and mentions an owner with more than thanks. Or an owner has contested a finding.",
            "The owners reply. For a contested finding, whoever raised it weighs the answer, or the reviewers do if a bot raised it.",
        ),
        Waiting::Review => (
            "A reviewer has not approved the current work, or has been asked again.",
            "Those reviewers approve it or request changes.",
        ),
        Waiting::Triage => (
            "The pull request has no reviewer, nobody has signed it off, and auto-merge is off.",
            "The maintainers find a reviewer.",
        ),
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
        Waiting::FollowUp => (
            "The pull request merged within `follow_up`, and has a P0 to P2 finding that no owner has replied to since. Or its base has been red since it merged.",
            "The owners mend it in a new pull request, and reply to the finding.",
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
            "`--quiet-period 0` was given without `--label`, which turns the whole gate off. The answer is clear, with a warning.",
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
            "It has a label in `hold_labels` or `owner_labels`, or its title opens with \"WIP\" or \"Do not merge\". With `--label`, also: someone else or GitHub disabled auto-merge, or the merge queue dropped it.",
            "Remove that label, or change the title. After a disarm, add the gate's label again.",
        ),
        Reason::Findings => ("A review finding is unaddressed.", "The owners push a fix or answer it."),
        Reason::ChangesRequested => (
            "A reviewer or collaborator failed an earlier commit, and has not passed it since.",
            "They pass it, or a maintainer dismisses or acknowledges their review.",
        ),
        Reason::Stacked => (
            "Its base is another pull request's branch, or it is in one of GitHub's own stacks.",
            "Merge the pull request beneath it first, or change its base.",
        ),
        Reason::Blocked => (
            "It has a blocker that GitHub would not hold this token to, such as a remark, a dependency or a red base.",
            "Do what the blocker's message says.",
        ),
        Reason::ReviewRunning => (
            "A review bot has shown within the last hour that it is still working.",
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
            "Someone who passed it has been asked again. With `--require-verdict`, a reviewer has yet to pass it. With `--label`, the label no longer stands for this work.",
            "A reviewer passes the current work, or a maintainer adds the label again.",
        ),
        Reason::Checks => (
            "A check is failing, running, cancelled or has not begun, and GitHub would not wait for it. A direct merge also needs checks that can be read, and a fork needs one that passed.",
            "The owners push a fix, or run the checks again.",
        ),
        Reason::Turn => (
            "In a pass over a repository, an older pull request waits only for its checks, and its merge would make this one stale or leave it behind.",
            "It clears once that one has merged, or is held.",
        ),
        Reason::QuietAndClean => {
            ("None of the other reasons applies, so the pull request is clear.", "Nobody needs to act.")
        }
    };
    Term { id: reason.to_string(), when, next }
}

pub const WORKFLOWS_PERMISSION: &str = "It edits a workflow, and GitHub merges that only for a token with the `workflows` permission, \
     which a workflow's own token cannot have. Give the gate an app's token that has it, or merge it by hand.";
