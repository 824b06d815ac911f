//! Fills in one listed pull request, from an earlier read where that is safe.

use futures_util::future::{OptionFuture, join4};

use super::conversation::{self, Depth};
use super::{Purpose, assignments, reviews, threads};
use crate::github::wire::Batcher;
use crate::model::{Failure, Needs, PullRequest};

pub async fn read(
    batcher: &Batcher<'_>,
    mut pull: PullRequest,
    earlier: Option<PullRequest>,
    needs: Needs,
    purpose: Purpose,
) -> PullRequest {
    if let Some(PullRequest { mut details, .. }) = earlier.filter(|earlier| pull.details.failures.is_empty() && earlier.vouches_for(&pull, needs))
        && let Some(conversation) = &mut details.conversation
        // It fails if a thread was deleted, and then nothing else can be trusted either.
        && threads::refresh(batcher, &mut conversation.threads).await.is_ok()
    {
        return PullRequest { details, ..pull };
    }

    let id = &pull.id;
    let credits_only = matches!(purpose, Purpose::Ledger { .. });
    let depth = Depth { history: needs.history, gate: matches!(purpose, Purpose::Gate { .. }) };
    let (read, reviewed_by, labels, requested) = join4(
        OptionFuture::from((!credits_only).then(|| Box::pin(conversation::read(batcher, id, depth)))),
        OptionFuture::from(
            (credits_only && needs.requests).then(|| Box::pin(reviews::reviewed_by(batcher, id))),
        ),
        OptionFuture::from(needs.labels.then(|| Box::pin(assignments::labels(batcher, id)))),
        OptionFuture::from(needs.requests.then(|| Box::pin(assignments::requested(batcher, id)))),
    )
    .await;

    let details = &mut pull.details;
    details.labels = keep(labels, &mut details.failures);
    details.requested = keep(requested, &mut details.failures);
    details.reviewed_by = keep(reviewed_by, &mut details.failures);
    if let Some(read) = keep(read, &mut details.failures) {
        pull.head = read.head;
        details.reviewed_by = Some(read.reviewed_by);
        details.conversation = keep(Some(read.conversation), &mut details.failures);
    }
    pull
}

/// The value if it was asked for and read. A failure is recorded, once.
fn keep<T>(result: Option<Result<T, Failure>>, failures: &mut Vec<Failure>) -> Option<T> {
    result?.map_err(|failure| failures.extend((!failures.contains(&failure)).then_some(failure))).ok()
}
