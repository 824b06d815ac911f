//! Reviews that GitHub still requires.

use std::collections::HashMap;

use super::definition::Definition;
use crate::analysis::obstacles::search::{Hidden, Search};
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Fact, Hold, Reason, ReviewDecision, ReviewState};
use crate::text::phrase::count;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Approvals,
    when: "GitHub still requires an approving review. A verdict in a comment does not count as one.",
    next: "The maintainers approve it, or find someone who can.",
    step: "approve it",
    hold: Hold::UnlessGitHubWaits(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    const APPROVE: &str =
        "Someone with write access must approve it on GitHub; a verdict in a comment does not count.";
    // It is read whatever the rules say, because a login that may bypass them is shown none of their approvals.
    let decision = search.look_at(Fact::ReviewDecision, &search.status.review_decision, Hidden::Requirements);
    let Some(required) = search.requirements() else { return };
    let lacking = required.approvals.saturating_sub(count_of(ReviewState::Approved, search, conversation));
    // A change request is a finding in its own right, but it also takes the place of "review required". So on a
    // protected base it blocks, if it is one that GitHub counts, even where this token is shown no rule on reviews.
    let may_require_reviews = required.reviews
        || search.status.base_rules.are_partly_hidden()
        || (required.protected && count_of(ReviewState::ChangesRequested, search, conversation) > 0);
    let more_approvals = format!("GitHub needs {}", count(lacking, "more approval"));
    let (cause, remedy) = match decision {
        Some(ReviewDecision::Satisfied) => return,
        Some(ReviewDecision::ChangesRequested) if !may_require_reviews => return,
        Some(ReviewDecision::ChangesRequested) => (
            "GitHub still counts a review that requests changes".to_owned(),
            "That reviewer must approve it, or a maintainer must dismiss the review.",
        ),
        Some(ReviewDecision::ReviewRequired) if lacking == 0 => {
            ("GitHub still needs a review, such as a code owner's".to_owned(), APPROVE)
        }
        Some(ReviewDecision::ReviewRequired) => (more_approvals, APPROVE),
        Some(ReviewDecision::Undecided) | None => {
            if lacking == 0 || search.status.review_decision.is_unread() {
                return;
            }
            // With no word from GitHub the count decides, and an approval of earlier work may be part of it.
            search.need(Fact::EarlierComments);
            (more_approvals, APPROVE)
        }
    };
    search.add(BLOCKER.found(search.context, Who::Maintainers, cause, remedy));
}

/// How many people who can push have this as their last word.
fn count_of(wanted: ReviewState, search: &Search<'_, '_>, conversation: &Conversation) -> usize {
    let opinions = conversation.reviews.iter().filter(|review| review.state != ReviewState::Commented);
    let last_of_each: HashMap<_, _> =
        opinions.filter_map(|review| Some((review.comment.login()?, review.state))).collect();
    let those = last_of_each.into_iter().filter(|(_, state)| *state == wanted);
    those.filter(|(login, _)| search.context.people.is_collaborator(login)).count()
}
