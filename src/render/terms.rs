//! What each `waiting` value and each blocker and each of the gate's reasons means. `explain` and the docs print this text.

use serde::Serialize;

use crate::gate::{Obstacle, Reason};
use crate::model::{BlockerKind, Waiting};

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
            "Under routing by body, `review-loop` fires, or the last word calls an escalation name or a maintainer who is no owner or reviewer.",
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
        Waiting::Labelled => (
            "It has a label that contains one of `owner_labels`, such as `awaiting-author`.",
            "The owners do what was asked, and take the label off.",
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
        Waiting::Triage => ("It has no reviewer, and is not armed.", "The maintainers find one."),
        Waiting::Held => (
            "It has a hold label, or an awaited bot has skipped it or been silent for an hour.",
            "The maintainers take the label off, or ask the bot again or waive it.",
        ),
        Waiting::Parent => ("It is stacked on another open pull request.", "Nobody, until that one merges."),
        Waiting::Blocked => (
            "Its review is over, but it has a blocker. `pr-sweep explain blockers` lists the kinds.",
            "Whoever can clear the first blocker.",
        ),
        Waiting::Running => (
            "A check or a review bot is running or awaited, GitHub is still looking for conflicts, or the quiet period has not passed.",
            "Nobody.",
        ),
        Waiting::Merging => ("It is armed, or in the merge queue.", "Nobody."),
        Waiting::Merge => (
            "Nothing else is open.",
            "Whoever `merger` names merges it: by default the owners, or a maintainer for an outsider's or an app's work.",
        ),
        Waiting::Merged => ("In an audit, it merged with no finding open.", "Nobody."),
    };
    Term { id: value.to_string(), when, next }
}

pub fn blocker(kind: BlockerKind) -> Term {
    let (when, next) = match kind {
        BlockerKind::Base => (
            "Its base is the branch of a pull request that has merged or closed, so the work would go nowhere.",
            "The owners change the base.",
        ),
        BlockerKind::Depends => (
            "Its description says `Depends on` or `Blocked by` a pull request that has not merged or cannot be seen.",
            "Nobody, while that pull request is open. Otherwise the owners correct or remove the line.",
        ),
        BlockerKind::Changed => (
            "A merge commit has changed one of its files since the last pass, as resolving a conflict does.",
            "Those who passed it look again, and pass the new head.",
        ),
        BlockerKind::Remark => (
            "A maintainer, reviewer or collaborator has commented with more than praise or a command for a bot, and no person has approved since.",
            "The owners answer. Then the remark's author comments `LGTM`, or any such person approves, acknowledges the remark or adds the gate's label.",
        ),
        BlockerKind::Duplicate => (
            "It fixes the same issue, on the same base, as an older open pull request or one that has merged since it was opened.",
            "Close it. If both are wanted, name the other in its body, as in `Follows #12`.",
        ),
        BlockerKind::Paths => (
            "It changes the policy file or a file in `review_paths`, or its files cannot all be listed, and no person has passed it.",
            "A maintainer or collaborator other than its author approves the current commit.",
        ),
        BlockerKind::Workflows => {
            ("An Actions run on its head awaits approval.", "The maintainers approve the run.")
        }
        BlockerKind::Queue => (
            "The merge queue dropped it, and it has had no commit and no arming since.",
            "The owners push a fix, or queue it again.",
        ),
        BlockerKind::Check => (
            "A required check was cancelled or asks for action, or has not reported an hour after the push.",
            "The owners run the check again.",
        ),
        BlockerKind::Threads => {
            ("Its base requires resolved threads, and one is open.", "The owners resolve it.")
        }
        BlockerKind::Approvals => (
            "GitHub still requires an approving review. A verdict in a comment is none.",
            "The maintainers approve it, or find someone who can.",
        ),
        BlockerKind::Behind => {
            ("Its base requires an up-to-date branch, and it is behind.", "The owners update the branch.")
        }
        BlockerKind::Stuck => (
            "It has been armed for an hour and GitHub blocks it for no visible reason, or a check has been running for six hours.",
            "The maintainers look at the merge box on its page.",
        ),
    };
    Term { id: kind.to_string(), when, next }
}

pub fn reason(reason: Reason) -> Term {
    let (when, next) = match reason {
        Reason::Error => (
            "Anything was unreadable, undatable or cut short, or a write failed.",
            "Whoever runs the gate. The problem names the cause.",
        ),
        Reason::Disabled => (
            "The quiet period is 0, which is clear with a warning. With `--label`, only the quiet period, findings, change requests and review bots are off.",
            "Nobody.",
        ),
        Reason::NotReady => ("It is a draft, closed or merged.", remedy(&Obstacle::NotReady)),
        Reason::HeadMoved => {
            ("The head differs from `--expect-head`, or from the first read.", remedy(&Obstacle::HeadMoved))
        }
        Reason::Ineligible => {
            ("`--label` was given, and it lacks that label.", remedy(&Obstacle::Unlabelled))
        }
        Reason::Held => (
            "A label begins with one of `hold_labels`, or contains one of `owner_labels`. With `--label`, also: someone else disarmed it, or the merge queue dropped it.",
            "Someone takes that label off. After a disarm, a new commit or adding the label again clears it.",
        ),
        Reason::Findings => ("A review finding is unaddressed.", remedy(&Obstacle::Findings)),
        Reason::ChangesRequested => (
            "A reviewer, maintainer or collaborator failed earlier work, and has not passed it since. Without `--label`, a review that requests changes counts only where GitHub does not block the merge itself.",
            remedy(&Obstacle::ChangesRequested(Vec::new())),
        ),
        Reason::Stacked => (
            "Its base is the branch of another pull request, open or not, or it is in one of GitHub's own stacks.",
            STACKED,
        ),
        Reason::Blocked => (
            "With `--label`, `--merge-if-ready` or `--require-verdict`: it has a blocker that GitHub would not enforce, such as a remark or a dependency.",
            "Whoever can clear that blocker. Its message says how.",
        ),
        Reason::ReviewRunning => (
            "A review bot's check, placeholder or reaction has said for under an hour that it is at work.",
            remedy(&Obstacle::ReviewRunning(Vec::new())),
        ),
        Reason::NotQuiet => (
            "The quiet period has not passed since the last push, inline comment or word from a bot.",
            remedy(&Obstacle::NotQuiet),
        ),
        Reason::QuietCap => (
            "`--wait` has slept for three periods, and it is still not quiet.",
            remedy(&Obstacle::NeverQuiet),
        ),
        Reason::NotReviewed => (
            "A bot in `findings.await` has not reviewed the current work.",
            remedy(&Obstacle::NotReviewed(Vec::new())),
        ),
        Reason::NoVerdict => (
            "With `--require-verdict`, or for a fork with `--label`: no reviewer has passed the current work, or one is still awaited.",
            remedy(&Obstacle::NoVerdict(Vec::new())),
        ),
        Reason::Checks => (
            "With `--merge-if-ready`, it could merge now, but a check is failing, running, cancelled or unreadable, or it is a fork's and none has passed.",
            remedy(&Obstacle::FailingChecks(Vec::new())),
        ),
        Reason::QuietAndClean => ("None of the others applies, so it is clear.", "Nobody."),
    };
    Term { id: reason.to_string(), when, next }
}

const STACKED: &str = "Merge the pull request beneath it first, or change its base.";

/// What will clear it.
pub fn remedy(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NotReady => "Only an open pull request that is ready for review can be armed.",
        Obstacle::HeadMoved => "Run the gate for the new head.",
        Obstacle::Unlabelled => "Add the label if it should merge by itself.",
        Obstacle::HoldLabel(_) => "Take that label off when it may merge.",
        Obstacle::OwnerLabel(_) => "Do what the reviewers asked, and then take that label off.",
        Obstacle::Blocked(blocker, _) => blocker.remedy,
        Obstacle::InGitHubStack => {
            "Merge the stack from its page on GitHub, or take this pull request out of it."
        }
        Obstacle::ShadowedChecks(_) => {
            "Run that job again, or grant the gate's token `actions: read` so that it can tell the workflows apart."
        }
        Obstacle::DisarmedBy(_) | Obstacle::DroppedByQueue => {
            "Push a commit, or take the gate's label off and add it again."
        }
        Obstacle::Findings => {
            "Push a fix, and reply in the thread if the fix is in another file. If a finding is wrong, someone other than the author can resolve its thread, or a \
             reviewer or maintainer can comment `Ack: URL` with its address."
        }
        Obstacle::ChangesRequested(_) => {
            "They approve it or comment `Verdict: PASS`, or a maintainer dismisses their review."
        }
        Obstacle::Stacked(_) => STACKED,
        Obstacle::ReviewRunning(_) => "It clears when the bot has finished, or after an hour.",
        Obstacle::NotQuiet => "It clears by itself once the quiet period has passed.",
        Obstacle::NeverQuiet => "List a chatty bot in `findings.chatter`.",
        Obstacle::NotReviewed(_) => {
            "Ask the bot again, or have a reviewer or maintainer comment `Ack: @LOGIN` to do without it."
        }
        Obstacle::NoVerdict(_) => "A reviewer who is no owner approves it, or comments `Verdict: PASS`.",
        Obstacle::FailingChecks(_) | Obstacle::CancelledChecks(_) => {
            "Push a fix or run the checks again, or list them in `checks.ignore`."
        }
        Obstacle::RunningChecks => "It clears when they have passed.",
        Obstacle::ForkWithoutChecks => "Approve its workflow runs, or merge it by hand.",
        Obstacle::UnreadableChecks => "Grant the gate's token `checks: read` and `statuses: read`.",
    }
}
