//! The few writes, all for `gate --apply`.
//!
//! Arming, merging and updating a branch are sent once, and the caller reads again before another try. Any other write
//! that may have failed is read back before it is repeated.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use chrono::TimeDelta;
use graphql_client::GraphQLQuery;

use super::paging::left_out;
use super::wire::{Batcher, Blame, Call, Client, Fault, Load, PERMISSIONS, Reply, Request, mutation};
use crate::model::{Failure, MergeMethod, NodeId, Number, ProblemKind, PullRequest, RepoName};

operations!("graphql/mutations.graphql": Arm, Enqueue, Merge, UpdateBranch, Disarm, Dequeue, AddComment, EditComment, DeleteComment);
operations!("graphql/gate.graphql": ArmState);

const TRIES: usize = 3;
/// GitHub asks for this much time between mutations.
const SPACING: Duration = Duration::from_secs(1);
/// Well over that, since GitHub's clock gives only whole seconds.
const SLOW: TimeDelta = TimeDelta::seconds(3);

/// What came of one try to arm, merge or update.
pub enum Attempt {
    Done,
    /// GitHub will not arm a pull request that could merge right now.
    CouldMergeNow,
    /// It is in one of GitHub's own stacks, which this API cannot arm or merge.
    InStack,
    BaseMoved(Failure),
    /// A rate limit stopped it, so nothing was done.
    Limited,
    /// No answer came, so the write may or may not have taken effect.
    Unanswered(Failure),
    Refused {
        failure: Failure,
        /// What GitHub said of this pull request.
        words: String,
    },
    /// No request works, as with a token that has been revoked.
    Failed(Failure),
}

struct Status {
    id: String,
    merged: bool,
    armed: bool,
    queued: bool,
}

/// Writes to one pull request.
pub struct Writer<'a> {
    client: &'a Client,
    repo: RepoName,
    number: Number,
    /// From any earlier read, so that disarming can be tried even when reads fail.
    id: RefCell<Option<String>>,
}

impl<'a> Writer<'a> {
    pub fn new(client: &'a Client, repo: RepoName, number: Number) -> Self {
        Self { client, repo, number, id: RefCell::default() }
    }

    pub fn remember(&self, id: &NodeId) {
        self.id.replace(Some(id.0.clone()));
    }

    pub fn can_write_now(&self) -> bool {
        self.spacing_left().is_zero()
    }

    /// Does all the waiting that could otherwise come between a read and the write that follows it.
    pub async fn wait_for_turn(&self) {
        self.client.wait_out_pause().await;
        self.client.make_room().await;
        tokio::time::sleep(self.spacing_left()).await;
    }

    pub async fn arm(&self, pull: &PullRequest, method: MergeMethod) -> Attempt {
        let variables = arm::Variables { id: pull.id.0.clone(), head: pull.head.clone(), method };
        self.send_once::<Arm>("arm auto-merge", variables).await
    }

    pub async fn enqueue(&self, pull: &PullRequest) -> Attempt {
        let variables = enqueue::Variables { id: pull.id.0.clone(), head: pull.head.clone() };
        self.send_once::<Enqueue>("add it to the merge queue", variables).await
    }

    pub async fn merge(&self, pull: &PullRequest, method: MergeMethod) -> Attempt {
        let variables = merge::Variables { id: pull.id.0.clone(), head: pull.head.clone(), method };
        self.send_once::<Merge>("merge", variables).await
    }

    pub async fn update_branch(&self, pull: &PullRequest) -> Attempt {
        let variables = update_branch::Variables { id: pull.id.0.clone(), head: pull.head.clone() };
        self.send_once::<UpdateBranch>("update the branch", variables).await
    }

    pub async fn has_merged(&self) -> Result<bool, Failure> {
        self.status().await.map(|status| status.merged)
    }

    /// Turns auto-merge off and leaves any merge queue. Returns whether there was anything to undo.
    pub async fn disarm(&self) -> Result<bool, Failure> {
        let by_hand = |failure: &Failure| {
            failed("disarm auto-merge", failure, "; it may still be armed, so turn it off by hand")
        };
        let mut outcome: Option<Result<(), Fault>> = None;
        // GitHub gives one refusal for "was off" and "has merged", so only reading again tells which.
        for tries in 0.. {
            let status = match self.status().await {
                Ok(status) => status,
                Err(_) if matches!(outcome, Some(Ok(()))) => break,
                Err(failure) => {
                    return self.disarm_blind().await.then_some(true).ok_or_else(|| by_hand(&failure));
                }
            };
            let has_tried = outcome.is_some();
            if status.merged && has_tried {
                let message =
                    "it merged before auto-merge could be disarmed; review it, and revert it if need be";
                return Err(Failure::new(ProblemKind::Write, message));
            }
            let is_armed = !status.merged && (status.armed || status.queued);
            if !is_armed {
                return Ok(has_tried);
            }
            if let Some(Err(fault)) = outcome
                && (tries >= TRIES || fault.failure().kind == ProblemKind::Forbidden)
            {
                return Err(by_hand(&fault.failure()));
            }
            if tries >= TRIES {
                return Err(by_hand(&Failure::new(ProblemKind::Write, "something keeps arming it")));
            }
            outcome = Some(if status.queued {
                self.send::<Dequeue>(dequeue::Variables { id: status.id }).await
            } else {
                self.send::<Disarm>(disarm::Variables { id: status.id }).await
            });
        }
        Ok(true)
    }

    /// Posts `body`, or puts it in the `existing` comment. `landed` reads whether it is there.
    pub async fn comment(
        &self,
        pull: &NodeId,
        existing: Option<&NodeId>,
        body: &str,
        landed: impl AsyncFn() -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let written = match existing {
            Some(comment) => {
                self.write::<EditComment>(
                    || edit_comment::Variables { id: comment.0.clone(), body: body.into() },
                    landed,
                )
                .await
            }
            None => {
                self.write::<AddComment>(
                    || add_comment::Variables { id: pull.0.clone(), body: body.into() },
                    landed,
                )
                .await
            }
        };
        written.map_err(|failure| failed("write the gate's comment", &failure, ""))
    }

    /// Another run may be deleting the same comment, so one that has gone is no error.
    pub async fn delete_comment(&self, comment: &NodeId) -> Result<(), Failure> {
        let variables = || delete_comment::Variables { id: comment.0.clone() };
        match self.write::<DeleteComment>(variables, async || Ok(false)).await {
            Err(failure) if failure.kind != ProblemKind::NotFound => {
                Err(failed("delete a spare comment", &failure, ""))
            }
            _ => Ok(()),
        }
    }

    /// Both writes are harmless when there is nothing to undo.
    async fn disarm_blind(&self) -> bool {
        let Some(id) = self.id.borrow().clone() else { return false };
        let disabled = self.send::<Disarm>(disarm::Variables { id: id.clone() }).await;
        let dequeued = self.send::<Dequeue>(dequeue::Variables { id }).await;
        disabled.is_ok() || dequeued.is_ok()
    }

    async fn status(&self) -> Result<Status, Failure> {
        let variables = arm_state::Variables {
            owner: self.repo.owner().to_string(),
            name: self.repo.name().to_string(),
            number: self.number.0.into(),
        };
        let batcher = Batcher::all_or_nothing(self.client);
        let repository = batcher
            .run(batcher.ask::<ArmState>(variables, Load::detail(10, 0)))
            .await?
            .whole()?
            .repository
            .ok_or_else(left_out)?;
        let pull = repository.pull_request.ok_or_else(left_out)?;
        self.id.replace(Some(pull.id.clone()));
        Ok(Status {
            id: pull.id,
            merged: matches!(pull.state, PullRequestState::Merged),
            armed: pull.auto_merge_request.is_some(),
            queued: pull.merge_queue_entry.is_some(),
        })
    }

    async fn write<Q: GraphQLQuery>(
        &self,
        variables: impl Fn() -> Q::Variables,
        landed: impl AsyncFn() -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let mut tries = 1;
        loop {
            match self.send::<Q>(variables()).await {
                Err(Fault::Passing(..)) if landed().await? => return Ok(()),
                Err(Fault::Passing(..)) if tries < TRIES => tries += 1,
                result => return result.map_err(|fault| fault.failure()),
            }
        }
    }

    async fn send<Q: GraphQLQuery>(&self, variables: Q::Variables) -> Result<(), Fault> {
        tokio::time::sleep(self.spacing_left()).await;
        self.check(self.client.exchange(&self.request::<Q>(variables))).await
    }

    async fn send_once<Q: GraphQLQuery>(&self, what: &str, variables: Q::Variables) -> Attempt {
        let refusal = match self.check(self.client.exchange_at_once(&self.request::<Q>(variables))).await {
            Ok(()) => return Attempt::Done,
            Err(Fault::Limited { .. }) => return Attempt::Limited,
            Err(Fault::Passing(cause, _)) => return Attempt::Unanswered(failed(what, &cause, "")),
            Err(Fault::Fatal(cause)) => return Attempt::Failed(failed(what, &cause, "")),
            Err(Fault::Refused(refusal)) => refusal,
        };
        // GitHub tells its refusals apart only by their words.
        let says = |words: &str| refusal.words.to_lowercase().contains(words);
        if says("in clean status") || says("in unstable status") {
            return Attempt::CouldMergeNow;
        }
        if says("part of a stack") || says("stacked pull request") {
            return Attempt::InStack;
        }
        if says("base branch was modified") {
            return Attempt::BaseMoved(failed(what, &refusal.failure, "; run again"));
        }
        let remedy = if says("not allowed") {
            "; allow auto-merge and that --merge-method in the repository's settings"
        } else {
            ""
        };
        Attempt::Refused { failure: failed(what, &refusal.failure, remedy), words: refusal.words }
    }

    fn request<Q: GraphQLQuery>(&self, variables: Q::Variables) -> Request {
        let (name, body) = mutation::<Q>(variables);
        Request {
            summary: name.into(),
            call: Call::GraphQl(body),
            points: 1,
            timeout: self.client.limits.timeout,
            budget: None,
        }
    }

    async fn check(
        &self,
        exchange: impl Future<Output = Result<(Reply, Duration), Fault>>,
    ) -> Result<(), Fault> {
        let (sent_at, interruptions) = (self.client.now(), self.client.interruptions());
        let result = exchange.await;
        // A write that GitHub took seconds to answer is far enough from the next one already.
        let was_slow =
            self.client.interruptions() == interruptions && self.client.answered_at() - sent_at >= SLOW;
        self.client.last_write.set((!was_slow).then(Instant::now));
        let (reply, _) = result?;
        if let Some(refusal) = reply.errors.refusal() {
            return Err(Fault::Refused(refusal));
        }
        if reply.data.values().any(|payload| payload.get() != "null") {
            Ok(())
        } else {
            Err(Fault::Passing(left_out(), Blame::Unclear))
        }
    }

    fn spacing_left(&self) -> Duration {
        self.client.last_write.get().map_or(Duration::ZERO, |last| SPACING.saturating_sub(last.elapsed()))
    }
}

fn failed(what: &str, cause: &Failure, remedy: &str) -> Failure {
    let cause =
        cause.message.replace(PERMISSIONS, "the token needs contents: write and pull-requests: write");
    Failure::new(ProblemKind::Write, format!("could not {what}: {cause}{remedy}"))
}
