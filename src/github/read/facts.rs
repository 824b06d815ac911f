//! Fills in one listed pull request, from an earlier read where that is safe.

use futures_util::future::{OptionFuture, join, join_all};

use super::plan::PullNeeds;
use super::status::Parents;
use super::{anchors, assignments, checks, conversation, reviews, status, threads};
use crate::github::wire::Batcher;
use crate::model::{ActionsRun, Details, Fact, Failure, Needs, PullRequest, RepoName};

/// Puts what was read in its place. Readers run side by side, so none may change the pull request itself.
type Update = Box<dyn FnOnce(&mut PullRequest)>;

pub struct Reader<'a> {
    pub batcher: &'a Batcher<'a>,
    pub actions_run: Option<&'a ActionsRun>,
    pub parents: Parents,
}

impl Reader<'_> {
    pub async fn read(
        &self,
        repo: &RepoName,
        mut pull: PullRequest,
        earlier: Option<&PullRequest>,
        needs: &PullNeeds,
    ) -> PullRequest {
        let mut tried = Needs::new();
        if let Some(earlier) =
            earlier.filter(|earlier| pull.details.failures.is_empty() && earlier.vouches_for(&pull))
        {
            // What is never reused need not wait for the threads.
            let live: Needs = pull.lacks(&needs(&pull)).into_iter().filter(|fact| fact.is_live()).collect();
            let (details, updates) =
                join(self.reuse(&earlier.details), self.read_all(repo, &pull, &live, &live)).await;
            pull.details = details.unwrap_or(pull.details);
            apply(updates, &mut pull);
            tried = live;
        }
        loop {
            let needed = needs(&pull);
            let missing: Needs = &pull.lacks(&needed) - &tried;
            if missing.is_empty() {
                return pull;
            }
            apply(self.read_all(repo, &pull, &missing, &needed).await, &mut pull);
            tried.extend(missing);
        }
    }

    /// `None` if the threads could not be read again, as when one was deleted. Then everything is read afresh.
    async fn reuse(&self, earlier: &Details) -> Option<Details> {
        let mut details = earlier.clone();
        let threads = details
            .conversation
            .as_mut()
            .map(|conversation| threads::refresh(self.batcher, &mut conversation.threads));
        OptionFuture::from(threads).await?.is_ok().then_some(details)
    }

    async fn read_all(
        &self,
        repo: &RepoName,
        pull: &PullRequest,
        missing: &Needs,
        needed: &Needs,
    ) -> Vec<Result<Update, Failure>> {
        let mut readers = missing.clone();
        // Reading a conversation gives several facts.
        if missing.iter().any(|fact| conversation::DEPTHS.contains(fact)) {
            readers.retain(|fact| *fact != Fact::ReviewedBy && !conversation::DEPTHS.contains(fact));
            readers.insert(Fact::Conversation);
        }
        join_all(readers.into_iter().map(|fact| self.read_fact(repo, pull, fact, needed))).await
    }

    async fn read_fact(
        &self,
        repo: &RepoName,
        pull: &PullRequest,
        fact: Fact,
        needs: &Needs,
    ) -> Result<Update, Failure> {
        let (batcher, id) = (self.batcher, &pull.id);
        Ok(match fact {
            Fact::Conversation | Fact::EarlierComments | Fact::History | Fact::Activity => {
                // Boxed, or every reader would take as much memory as this one.
                let read = Box::pin(conversation::Reader { batcher, repo, id, needs }.read()).await?;
                Box::new(|pull| read.store_in(pull))
            }
            Fact::Labels => {
                let labels = assignments::labels(batcher, id).await?;
                Box::new(|pull| pull.details.labels = Some(labels))
            }
            Fact::Requests => {
                let assignments = assignments::requested(batcher, id).await?;
                Box::new(|pull| assignments.store_in(&mut pull.details))
            }
            Fact::ReviewedBy => {
                let authors = Box::pin(reviews::all(batcher, id)).await?.authors;
                Box::new(|pull| pull.details.reviewed_by = Some(authors))
            }
            Fact::Commits => {
                let commits = anchors::commits(batcher, id).await?;
                Box::new(|pull| pull.details.commits = Some(commits))
            }
            Fact::CheckList => {
                let checks = checks::read(batcher, id, self.actions_run).await?;
                Box::new(|pull| pull.status_mut().checks = checks)
            }
            Fact::Conflict => {
                let conflict = status::conflict(batcher, id).await?;
                Box::new(move |pull| pull.status_mut().conflict = conflict)
            }
            Fact::Parent => {
                let base = pull.status.as_ref().map_or("", |status| &status.base);
                let parent = Box::pin(self.parents.of_base(batcher, repo, base)).await?;
                Box::new(move |pull| pull.status_mut().parent = parent)
            }
            Fact::Mergeability => {
                let found = status::mergeability(batcher, repo, pull.number).await?;
                Box::new(|pull| pull.status_mut().mergeability = Some(found))
            }
            Fact::Reactions => {
                let reactions = status::reactions(batcher, id).await?;
                Box::new(|pull| pull.status_mut().reactions = Some(reactions))
            }
        })
    }
}

fn apply(results: Vec<Result<Update, Failure>>, pull: &mut PullRequest) {
    for result in results {
        match result {
            Ok(update) => update(pull),
            Err(failure) => pull.details.add_failure(failure),
        }
    }
}
