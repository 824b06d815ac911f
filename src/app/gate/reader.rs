//! Reads pull requests for the gate, always afresh, and decides on them.

use chrono::Utc;

use super::request::Request;
use crate::app::source::Source;
use crate::app::wanted::Wanted;
use crate::gate::{self, Decision, Run};
use crate::github::{self, Client, Fetched, Plan, PullNeeds, Select};
use crate::model::{Name, PullRequest, Repository, Snapshot, Target};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub source: &'a Source,
    pub request: &'a Request,
    pub client: &'a Client,
}

/// A decision, and the pull request that it was made on.
pub struct Reading {
    pub decision: Decision,
    pub pull: Option<PullRequest>,
    /// The client's count of interruptions when the read began. `None` if others were read with it.
    pub began_after: Option<u64>,
}

impl Reader<'_> {
    pub async fn fetch(&self, targets: Vec<Target>, organizations: &[Name], select: Select) -> Fetched {
        let options = &self.request.options;
        let needs = |repository: &Repository| -> PullNeeds {
            // A broken policy is reported with the decision.
            let (policy, options) = (options.policy(repository).ok(), options.clone());
            Box::new(move |pull, texts| gate::to_read(policy.as_ref(), pull, texts, &options))
        };
        let wanted = Wanted {
            all_or_nothing: select == Select::Named && targets.len() == 1,
            viewer: options.label.is_some() || (options.apply && !options.no_arm),
            select,
            ..Wanted::open(&needs)
        };
        let plan = Plan { organizations: organizations.to_vec(), ..self.source.plan(targets, &wanted) };
        let mut fetched = github::fetch(self.client, &plan, None).await;
        // The earlier of the two clocks, so that neither running ahead can shorten the period.
        fetched.at = fetched.at.min(Utc::now());
        fetched
    }

    /// Also records the token's login in `run`.
    pub async fn read_one(&self, target: &Target, run: &mut Run) -> Reading {
        let began_after = Some(self.client.interruptions());
        let fetched = match self
            .request
            .stop
            .allow_during(self.fetch(vec![target.clone()], &[], Select::Named))
            .await
        {
            Ok(fetched) => fetched,
            Err(failure) => {
                return Reading {
                    decision: Decision::failed(Some(target), failure),
                    pull: None,
                    began_after,
                };
            }
        };
        run.state.viewer = fetched.viewer.or(run.state.viewer.take());
        let facts = Snapshot {
            repositories: fetched.repositories,
            problems: fetched.problems,
            ..Snapshot::empty(fetched.at)
        };
        self.source.explain(&facts);
        let decision = gate::decide(&facts, target, run);
        self.reading(decision, facts.into_pulls().next(), began_after)
    }

    pub fn reading(
        &self,
        mut decision: Decision,
        pull: Option<PullRequest>,
        began_after: Option<u64>,
    ) -> Reading {
        if let Some(failure) = &self.request.failure {
            decision.fail(failure.clone());
        }
        Reading { decision, pull, began_after }
    }
}
