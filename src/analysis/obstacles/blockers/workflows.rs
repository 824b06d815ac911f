//! Actions runs that a maintainer must approve.

use super::definition::Definition;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Hold, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Workflows,
    when: "An Actions run on the head commit is waiting for approval.",
    next: "The maintainers approve the run.",
    step: "approve workflows",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let Some(suites) = search.suites_of_the_head() else { return };
    // Copilot's reviews start runs that await approval, and those block nothing.
    let reviews = conversation.reviews.iter().map(|review| &review.comment);
    let of_the_head = reviews.filter(|review| review.commit.as_ref() == Some(&search.context.pull.head));
    let first_review = of_the_head.map(|review| review.at).filter(|at| Some(*at) >= suites.pushed_at).min();
    let awaiting =
        suites.awaiting_approval.iter().copied().filter(|began| first_review.is_none_or(|at| *began < at));
    if let Some(since) = awaiting.min() {
        let remedy = "A maintainer must approve the workflow runs on the pull request's page.";
        search.add(
            BLOCKER
                .found(search.context, Who::Maintainers, "its workflows await approval", remedy)
                .since(since),
        );
    }
}
