//! The few writes, all for `gate --apply`. One that may have failed is read back before it is repeated.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use graphql_client::GraphQLQuery;

use super::paging::left_out;
use super::wire::{Batcher, Client, Fault, Load, Request};
use crate::model::{Failure, MergeMethod, NodeId, Number, Oid, ProblemKind, RepoName};

operations!("graphql/mutations.graphql": Arm, Merge, Disarm, Dequeue, AddComment, EditComment);
operations!("graphql/gate.graphql": MergeState);

const TRIES: usize = 3;
/// GitHub asks for this much time between mutations.
const SPACING: Duration = Duration::from_secs(1);

pub enum Armed {
    Yes,
    /// GitHub will not arm a pull request that could merge right now.
    Ready(MergeMethod),
}

struct Status {
    id: String,
    head: Oid,
    merged: bool,
    armed: bool,
    queued: bool,
    /// The first that the repository allows, squash before the others.
    method: Option<MergeMethod>,
}

/// Writes to one pull request.
pub struct Writer<'a> {
    client: &'a Client,
    repo: RepoName,
    number: Number,
    /// From any earlier read, so that disarming can be tried even when reads fail.
    id: RefCell<Option<String>>,
    last_write: Cell<Option<Instant>>,
}

impl<'a> Writer<'a> {
    pub fn new(client: &'a Client, repo: RepoName, number: Number) -> Self {
        Self { client, repo, number, id: RefCell::default(), last_write: Cell::default() }
    }

    pub fn remember(&self, id: &NodeId) {
        self.id.replace(Some(id.0.clone()));
    }

    pub async fn arm(&self, head: &Oid, method: Option<MergeMethod>) -> Result<Armed, Failure> {
        let status = self.status().await?;
        if status.queued {
            return Ok(Armed::Yes);
        }
        let none = || {
            Failure::new(
                ProblemKind::Write,
                "the repository allows no merge method; enable one in its settings",
            )
        };
        let method = method.or(status.method).ok_or_else(none)?;
        let variables = || arm::Variables { id: status.id.clone(), head: head.clone(), method };
        let landed = async || {
            self.status().await.map(|now| now.head == *head && (now.armed || now.queued || now.merged))
        };
        let says = |failure: &Failure, words: &str| failure.message.to_lowercase().contains(words);
        match self.write::<Arm>(variables, landed).await {
            Ok(()) => Ok(Armed::Yes),
            Err(refusal) if says(&refusal, "in clean status") || says(&refusal, "in unstable status") => {
                Ok(Armed::Ready(method))
            }
            Err(refusal) if says(&refusal, "not allowed") => Err(failed(
                "arm auto-merge",
                &refusal,
                "; allow auto-merge and that --merge-method in the repository's settings",
            )),
            Err(failure) => Err(failed("arm auto-merge", &failure, "")),
        }
    }

    pub async fn merge(&self, id: &NodeId, head: &Oid, method: MergeMethod) -> Result<(), Failure> {
        let variables = || merge::Variables { id: id.0.clone(), head: head.clone(), method };
        let landed = async || self.status().await.map(|now| now.merged);
        self.write::<Merge>(variables, landed).await.map_err(|failure| failed("merge", &failure, ""))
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
            match outcome {
                Some(_) if status.merged => {
                    return Err(Failure::new(
                        ProblemKind::Write,
                        "it merged before auto-merge could be disarmed; review it, and revert it if need be",
                    ));
                }
                _ if status.merged || !(status.armed || status.queued) => {
                    return Ok(outcome.is_some());
                }
                Some(Err(fault)) if tries >= TRIES || fault.failure().kind == ProblemKind::Forbidden => {
                    return Err(by_hand(&fault.failure()));
                }
                _ if tries >= TRIES => {
                    return Err(by_hand(&Failure::new(ProblemKind::Write, "something keeps arming it")));
                }
                _ if status.queued => {
                    outcome = Some(self.send::<Dequeue>(dequeue::Variables { id: status.id }).await)
                }
                _ => outcome = Some(self.send::<Disarm>(disarm::Variables { id: status.id }).await),
            }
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

    /// Both writes are harmless when there is nothing to undo.
    async fn disarm_blind(&self) -> bool {
        let Some(id) = self.id.borrow().clone() else { return false };
        self.send::<Disarm>(disarm::Variables { id: id.clone() }).await.is_ok()
            || self.send::<Dequeue>(dequeue::Variables { id }).await.is_ok()
    }

    async fn status(&self) -> Result<Status, Failure> {
        let variables = merge_state::Variables {
            owner: self.repo.owner().to_string(),
            name: self.repo.name().to_string(),
            number: self.number.0.into(),
        };
        let batcher = Batcher::all_or_nothing(self.client);
        let repository = batcher
            .run(batcher.ask::<MergeState>(variables, Load::detail(10, 0)))
            .await?
            .whole()?
            .repository
            .ok_or_else(left_out)?;
        let pull = repository.pull_request.ok_or_else(left_out)?;
        self.id.replace(Some(pull.id.clone()));
        let allowed = [
            (repository.squash_merge_allowed, MergeMethod::Squash),
            (repository.merge_commit_allowed, MergeMethod::Merge),
            (repository.rebase_merge_allowed, MergeMethod::Rebase),
        ];
        Ok(Status {
            id: pull.id,
            head: pull.head_ref_oid,
            merged: matches!(pull.state, PullRequestState::Merged),
            armed: pull.auto_merge_request.is_some(),
            queued: pull.merge_queue_entry.is_some(),
            method: allowed.into_iter().find_map(|(allowed, method)| allowed.then_some(method)),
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
                Err(Fault::Passing(_)) if landed().await? => return Ok(()),
                Err(Fault::Passing(_)) if tries < TRIES => tries += 1,
                result => return result.map_err(|fault| fault.failure()),
            }
        }
    }

    async fn send<Q: GraphQLQuery>(&self, variables: Q::Variables) -> Result<(), Fault> {
        if let Some(last) = self.last_write.get() {
            tokio::time::sleep(SPACING.saturating_sub(last.elapsed())).await;
        }
        let body = Q::build_query(variables);
        let request = Request {
            summary: body.operation_name.into(),
            body: serde_json::json!(body),
            points: 1,
            timeout: self.client.limits.timeout,
            budget: None,
        };
        let result = self.client.exchange(&request).await;
        self.last_write.set(Some(Instant::now()));
        let (reply, _) = result?;
        reply.errors.check().map_err(Fault::Refused)?;
        if reply.data.values().any(|payload| payload.get() != "null") {
            Ok(())
        } else {
            Err(Fault::Passing(left_out()))
        }
    }
}

fn failed(what: &str, cause: &Failure, remedy: &str) -> Failure {
    let cause = match cause.kind {
        ProblemKind::Forbidden => "not permitted; the token needs contents: write and pull-requests: write",
        _ => &cause.message,
    };
    Failure::new(ProblemKind::Write, format!("could not {what}: {cause}{remedy}"))
}
