//! Fills in one listed pull request: it assesses what is known, reads what that calls for, and repeats.

use std::collections::BTreeMap;

use futures_util::future::{join, join_all};

use super::earlier::Unused;
use super::facts::{Fetched, Reader, Update};
use super::patches::KnownPatches;
use super::plan::PullNeeds;
use super::{conversation, threads};
use crate::analysis::Texts;
use crate::model::{Details, Fact, Failure, Needs, PullRequest, RepoName};

type Answers = BTreeMap<Fact, Result<Update, Failure>>;

struct Reading<'a> {
    reader: &'a Reader<'a>,
    repo: &'a RepoName,
    needs: &'a PullNeeds,
    texts: Texts,
    fetched: Fetched<'a>,
}

/// Takes from the `earlier` read of the same pull request whatever still holds.
///
/// Each answer can raise the next question, and each question costs a round trip. So the live facts that were needed last
/// time are read ahead, all at once. Such an answer is stored only if it is asked for, so a wrong guess changes no result.
pub async fn read(
    reader: &Reader<'_>,
    repo: &RepoName,
    mut pull: PullRequest,
    earlier: Option<&PullRequest>,
    needs: &PullNeeds,
) -> PullRequest {
    let patches = KnownPatches::new(reader.batcher, repo, &pull, earlier);
    let fetched = Fetched { unused: Unused::default(), patches, earlier };
    let reading = Reading { reader, repo, needs, texts: Texts::default(), fetched };
    let mut tried = Needs::new();
    let mut ahead = Answers::new();
    if let Some(earlier) = earlier {
        (tried, ahead) = Box::pin(reading.start_from(earlier, &mut pull)).await;
    }
    loop {
        let needed = needs(&pull, &reading.texts);
        let missing: Needs = &pull.lacks(&needed) - &tried;
        if missing.is_empty() {
            return pull;
        }
        let mut answers: Answers = missing.iter().filter_map(|fact| ahead.remove_entry(fact)).collect();
        // What is in hand may raise more questions, which can then share a request with the rest.
        if answers.is_empty() {
            answers = reading.ask(&pull, &missing, &needed).await;
            tried.extend(missing);
        }
        tried.extend(answers.keys().cloned());
        reading.store(answers, &mut pull);
    }
}

impl Reading<'_> {
    /// The first round of a repeat. Returns the facts that it has tried to read, and the answers that were read ahead.
    async fn start_from(&self, earlier: &PullRequest, pull: &mut PullRequest) -> (Needs, Answers) {
        pull.keep_what_commits_settle(earlier);
        let listed = pull.clone();
        let is_reused = pull.details.failures.is_empty() && earlier.vouches_for(pull);
        if is_reused {
            pull.status.read_at = Some(pull.details.read_at);
            pull.details = earlier.details.clone();
        }
        let mut needed = (self.needs)(pull, &self.texts);
        let mut missing = pull.lacks(&needed);
        missing.retain(|fact| !is_reused || fact.is_live());
        let last_time = self.needed_last_time(earlier, &listed, is_reused);
        let mut likely = &listed.lacks(&last_time) - &missing;
        likely.retain(Fact::is_live);
        // A conversation that is read again goes as far back as it had to before.
        needed.extend(last_time);

        // What is never reused need not wait for the threads, which seldom turn out to have changed.
        let first = async {
            let refresh = async { !is_reused || self.refresh(&mut pull.details).await.is_ok() };
            join(refresh, self.ask(&listed, &missing, &needed)).await
        };
        let ((still_holds, answers), mut ahead) = join(first, self.ask(&listed, &likely, &needed)).await;
        // If a thread could not be read again, as when it was deleted, everything is read afresh.
        if !still_holds {
            pull.details = listed.details;
        }
        self.store(answers, pull);
        if pull.head != listed.head {
            ahead.clear();
        }
        (missing, ahead)
    }

    /// After a push there is no telling what it will need.
    fn needed_last_time(&self, earlier: &PullRequest, listed: &PullRequest, is_reused: bool) -> Needs {
        if !earlier.is_same_change(listed) || earlier.state != listed.state {
            return Needs::new();
        }
        let texts = if is_reused { self.texts.clone() } else { Texts::default() };
        (self.needs)(earlier, &texts)
    }

    async fn refresh(&self, details: &mut Details) -> Result<(), Failure> {
        let Some(conversation) = details.conversation.known_mut() else { return Ok(()) };
        threads::refresh(self.reader.batcher, conversation).await
    }

    async fn ask(&self, pull: &PullRequest, missing: &Needs, needed: &Needs) -> Answers {
        let mut facts = missing.clone();
        // Reading a conversation gives several facts.
        let can_be_added = |fact: &Fact| *fact == Fact::EarlierComments && pull.has(&Fact::Conversation);
        if missing.iter().any(|fact| conversation::DEPTHS.contains(fact) && !can_be_added(fact)) {
            facts.retain(|fact| *fact != Fact::ReviewedBy && !conversation::DEPTHS.contains(fact));
            facts.insert(Fact::Conversation);
        }
        let reads =
            facts.iter().map(|fact| self.reader.read(self.repo, pull, fact.clone(), needed, &self.fetched));
        let answers = join_all(reads).await;
        facts.into_iter().zip(answers).collect()
    }

    fn store(&self, answers: Answers, pull: &mut PullRequest) {
        for answer in answers.into_values() {
            match answer {
                Ok(update) => update(pull),
                Err(failure) => pull.details.add_failure(failure),
            }
        }
        self.fetched.patches.store_in(pull);
    }
}
