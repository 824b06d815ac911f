//! What an order asks about review findings.

use super::Asker;
use crate::analysis::{ReviewFinding, Status};

const FOR_A_PERSON: &str = "A P0 or P1, or a finding with no thread, cannot be waved through from this login, since a person and their agent share it. \
    Fix it, or leave it to the person who owns the repository: they can merge by hand, or list their login in the policy's `selfReview`.";

impl<'a> Asker<'_, 'a> {
    pub(super) fn open_findings(&self) -> impl Iterator<Item = &ReviewFinding<'a>> {
        self.context.findings_to_act_on().filter(|finding| finding.status == Status::Open)
    }

    pub(super) fn answer_findings(&self) -> String {
        let open = || self.open_findings();
        let mut text = match open().count() {
            1 => "Fix the open review finding and push.".to_owned(),
            several => format!("Fix the {several} open review findings and push."),
        };
        if open().any(|finding| self.context.may_resolve_alone(finding)) {
            text += " If one is wrong, reply to it with the reason, and then resolve its thread if there is a command for that.";
        } else if self.context.people.works_alone() {
            text += " If one is wrong, reply to it with the reason.";
        } else if open().any(|finding| !finding.kind.is_verdict()) {
            text += " If one is wrong, reply to it with the reason, which passes the move on. Do not resolve it yourself.";
        }
        if open().any(|finding| finding.thread.is_some() && finding.is_grave()) {
            text += " A P0 or P1 needs both a change to its file and a reply in its thread that says what you fixed.";
        }
        if open().any(|finding| finding.outlived_a_push && !finding.is_grave()) {
            text += " A finding from before your last push still stands if no commit has changed its file. To clear it, change that file, \
             or reply in its thread with where you fixed it or why no fix is needed. A reviewer's pass clears it too.";
        }
        if open().any(|finding| finding.kind.is_verdict()) {
            text += " Only a real change or its reviewer lifts a failing verdict: a rebase or an empty commit does not.";
        }
        if self.context.policy.require_resolution && open().any(|finding| finding.thread.is_some()) {
            text += " After a fix, say so in its thread, which must then be resolved.";
        }
        text
    }

    pub(super) fn acknowledge(&self) -> String {
        let context = self.context;
        if !context.people.works_alone() {
            return "An owner disputes the review findings. For each that is wrong, resolve its thread or comment `Ack: URL` with its address, \
                from a login that is not the author's or is in the policy's `selfReview`. For each that stands, say so in a reply."
                .into();
        }
        let mut sentences = vec!["You have disputed the review findings."];
        if context.findings_to_act_on().any(|finding| context.may_resolve_alone(finding)) {
            sentences.push("For each that is wrong, run the command that resolves its thread.");
        }
        if context.findings_to_act_on().any(|finding| !context.may_resolve_alone(finding)) {
            sentences.push(if context.people.reviews_own_work() {
                "For one that is wrong and has no thread, comment `Ack: URL` with its address."
            } else {
                FOR_A_PERSON
            });
        }
        sentences.join(" ")
    }

    pub(super) fn follow_up(&self) -> String {
        let (findings, each) = match self.open_findings().count() {
            1 => ("a review finding".to_owned(), "it"),
            several => (format!("{several} review findings"), "each"),
        };
        format!(
            "It has merged, and has {findings} that no owner has replied to since. Do not push to its branch: fix {each} in a new pull request \
             from the base's tip. Then reply to {each} with that pull request's number, or with why no fix is needed, which ends this order."
        )
    }
}
