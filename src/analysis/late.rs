//! What has become of review findings since the merge. The audit, the statistics and follow-ups all read that from here.

use std::collections::HashSet;

use super::context::{Context, Mode};
use super::review_findings::{ReviewFinding, Status};
use crate::model::{CheckSummary, Fact, Link, Needs, RuleId, Severity};

/// What it takes to know every finding that was ever raised, and whether its file changed.
pub fn whole_history(context: &Context<'_>) -> Needs {
    let mut needs = Needs::from([Fact::History, Fact::EarlierComments, Fact::Commits]);
    for finding in &context.review_findings.all {
        let earlier_commit = finding.comment.commit.as_ref().filter(|commit| **commit != context.pull.head);
        if let Some((commit, thread)) = earlier_commit.zip(finding.thread) {
            needs.insert(Fact::Comparison(commit.clone(), thread.path.clone()));
        }
    }
    needs
}

/// The same pull request with what was said after its merge too. `None` if nothing was.
pub fn afterwards<'a>(audit: &Context<'a>) -> Option<Context<'a>> {
    let Mode::Audit(merged_at) = audit.mode else { return None };
    let conversation = audit.conversation?;
    let top_level = conversation.comments.iter().map(|top| &top.comment);
    let mut all = top_level
        .chain(conversation.reviews.iter().map(|review| &review.comment))
        .chain(conversation.threads.iter().flat_map(|thread| &thread.comments).map(|inline| &inline.comment));
    let is_anything_later = all.any(|comment| comment.at > merged_at);
    is_anything_later.then(|| Context::new(Mode::Current, audit.pull, audit.policy, audit.now, &audit.texts))
}

/// The findings that were first raised after the merge, answered or not. `afterwards` is from [`afterwards`].
pub fn raised<'r, 'a>(afterwards: &'r Context<'a>) -> Vec<&'r ReviewFinding<'a>> {
    let Some(merged_at) = afterwards.pull.merged_at else { return Vec::new() };
    let (later, earlier): (Vec<_>, Vec<_>) =
        afterwards.review_findings.all.iter().partition(|finding| finding.at > merged_at);
    let raised_before: HashSet<&Link> = earlier.into_iter().map(|finding| finding.url).collect();
    later.into_iter().filter(|finding| !raised_before.contains(finding.url)).collect()
}

/// The late findings that nobody has dealt with. No commit can answer one, so an owner's reply or any resolution does.
pub fn unanswered<'r, 'a>(afterwards: &'r Context<'a>) -> Vec<&'r ReviewFinding<'a>> {
    let replied_in = threads_with_an_owners_reply(afterwards);
    let mut found = raised(afterwards);
    found.retain(|finding| {
        let is_resolved = finding.thread.is_some_and(|thread| thread.state.is_resolved());
        finding.is_unaddressed() && !is_resolved && !replied_in.contains(finding.url)
    });
    found
}

pub fn threads_with_an_owners_reply<'a>(context: &Context<'a>) -> HashSet<&'a Link> {
    let mut threads = HashSet::new();
    for parsed in context.comments.iter().filter(|parsed| context.people.speaks_for_the_owners(parsed)) {
        let Some(thread) = parsed.thread() else { continue };
        let is_reply = thread.url != parsed.comment.url;
        if is_reply {
            threads.insert(&thread.url);
        }
    }
    threads
}

/// The merged pull request as it is now, with only those findings that its owners must still answer.
/// Those are the P0 to P2 that it merged over, or that came later.
pub fn follow_up<'a>(audit: &Context<'a>) -> Context<'a> {
    let mut now = Context::new(Mode::Current, audit.pull, audit.policy, audit.now, &audit.texts);
    let is_lifted = |finding: &ReviewFinding<'a>| {
        let mut same = now.review_findings.all.iter().filter(|later| later.comment.id == finding.comment.id);
        same.any(|later| matches!(later.status, Status::Acknowledged | Status::Settled))
    };
    let mut open: Vec<&ReviewFinding<'a>> =
        audit.unaddressed().filter(|finding| !is_lifted(finding)).collect();
    if !audit.policy.disabled.contains(&RuleId::LateFinding) {
        open.extend(unanswered(&now));
    }
    open.retain(|finding| {
        finding.severity.is_some_and(|severity| severity <= Severity::P2) && !has_a_reply(&now, finding)
    });
    let reopened = |finding: &ReviewFinding<'a>| ReviewFinding {
        status: Status::Open,
        outlived_a_push: false,
        ..finding.clone()
    };
    now.review_findings.all = open.into_iter().map(reopened).collect();
    // Its own checks no longer matter, and nobody can change them.
    now.counted_checks.clear();
    now.checks = CheckSummary::default();
    now
}

/// Whether an owner has replied since the merge, in the finding's thread or, if it has none, at top level.
pub fn has_a_reply(now: &Context<'_>, finding: &ReviewFinding<'_>) -> bool {
    let later = now.comments.iter().rev().take_while(|parsed| parsed.comment.at >= finding.at);
    later.filter(|parsed| Some(parsed.comment.at) > now.pull.merged_at).any(|parsed| {
        parsed.thread_url() == finding.thread.map(|thread| &thread.url)
            && !parsed.is_wrapper()
            && !finding.urls.contains(&&parsed.comment.url)
            && now.people.speaks_for_the_owners(parsed)
    })
}

impl Context<'_> {
    /// The rule that reports this finding while it is unaddressed.
    pub fn rule_for(&self, finding: &ReviewFinding<'_>) -> RuleId {
        let is_late = self.pull.merged_at.is_some_and(|merged_at| finding.at > merged_at);
        if is_late { RuleId::LateFinding } else { RuleId::UnaddressedFinding }
    }
}
