//! Fills in one listed pull request, from an earlier read where that is safe.

use futures_util::future::join_all;

use super::plan::PullNeeds;
use super::{assignments, conversation, reviews, threads};
use crate::github::wire::Batcher;
use crate::model::{Fact, Failure, Needs, PullRequest, RepoName};

/// Puts what was read in its place. Readers run side by side, so none may change the pull request itself.
type Update = Box<dyn FnOnce(&mut PullRequest)>;

pub async fn read(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    mut pull: PullRequest,
    earlier: Option<&PullRequest>,
    needs: &PullNeeds,
) -> PullRequest {
    if let Some(earlier) = earlier
        && pull.details.failures.is_empty()
        && earlier.vouches_for(&pull)
    {
        let mut details = earlier.details.clone();
        // It fails if a thread was deleted, and then nothing else can be trusted either.
        if let Some(conversation) = &mut details.conversation
            && threads::refresh(batcher, &mut conversation.threads).await.is_ok()
        {
            pull.details = details;
        }
    }

    let mut tried = Needs::new();
    loop {
        let needed = needs(&pull);
        let missing: Needs = &pull.lacks(&needed) - &tried;
        if missing.is_empty() {
            return pull;
        }
        let readers = readers(&missing);
        let results =
            join_all(readers.into_iter().map(|fact| read_fact(batcher, repo, &pull, fact, &needed))).await;
        for result in results {
            match result {
                Ok(update) => update(&mut pull),
                Err(failure) => pull.details.add_failure(failure),
            }
        }
        tried.extend(missing);
    }
}

/// The facts whose readers must run, since reading a conversation gives several.
fn readers(missing: &Needs) -> Needs {
    let mut readers = missing.clone();
    if missing.iter().any(|fact| conversation::DEPTHS.contains(fact)) {
        readers.retain(|fact| *fact != Fact::ReviewedBy && !conversation::DEPTHS.contains(fact));
        readers.insert(Fact::Conversation);
    }
    readers
}

async fn read_fact(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    pull: &PullRequest,
    fact: Fact,
    needs: &Needs,
) -> Result<Update, Failure> {
    Ok(match fact {
        Fact::Conversation | Fact::History | Fact::Activity => {
            // Boxed, or every reader would take as much memory as this one.
            let read = Box::pin(conversation::Reader { batcher, repo, id: &pull.id, needs }.read()).await?;
            Box::new(|pull| read.store_in(pull))
        }
        Fact::Labels => {
            let labels = assignments::labels(batcher, &pull.id).await?;
            Box::new(|pull| pull.details.labels = Some(labels))
        }
        Fact::Requests => {
            let assignments = assignments::requested(batcher, &pull.id).await?;
            Box::new(|pull| assignments.store_in(&mut pull.details))
        }
        Fact::ReviewedBy => {
            let authors = Box::pin(reviews::all(batcher, &pull.id)).await?.authors;
            Box::new(|pull| pull.details.reviewed_by = Some(authors))
        }
    })
}
