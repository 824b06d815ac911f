//! Review findings that were raised after the merge. The audit and the statistics both read them from here.

use std::collections::HashSet;

use super::context::{Context, Mode};
use super::review_findings::ReviewFinding;
use crate::model::Link;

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
