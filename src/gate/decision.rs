//! The gate's answer. The comments on these types are the text of its schema.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::lineup::Place;
use crate::model::{
    Blocker, CheckSummary, Failure, Finding, Link, Name, Number, OUTPUT_VERSION, Obstacle, Oid, Problem,
    Reason, RepoName, Target,
};

/// `--wait` gives up after this many periods, or a chatty bot could hold a runner for ever.
const MOST_PERIODS: u32 = 3;
/// How often `--wait` polls a check or a review bot, whose end cannot be predicted.
const POLL: Duration = Duration::from_secs(30);

/// What `--apply` did, or would do. `ready` is that it could merge right now, so that GitHub would not arm it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Armed,
    Ready,
    Merged,
    Updated,
    Disarmed,
    Commented,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize, JsonSchema)]
struct Held {
    reason: Reason,
    /// Prose.
    message: String,
}

fn by_reason<S: serde::Serializer>(holding: &[Obstacle], serializer: S) -> Result<S::Ok, S::Error> {
    let firsts = holding.chunk_by(|one, other| one.reason() == other.reason()).flat_map(<[Obstacle]>::first);
    serializer.collect_seq(
        firsts.filter_map(|obstacle| Some(Held { reason: obstacle.reason()?, message: obstacle.message() })),
    )
}

/// The output of `pr-sweep gate --format json` for one pull request.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Decision {
    version: u32,
    /// This, `number` and `head` are null if they were never learnt.
    pub repo: Option<RepoName>,
    pub number: Option<Number>,
    pub head: Option<Oid>,
    clear: bool,
    reason: Reason,
    /// Every reason that applies, each with its first cause and what releases that.
    #[serde(rename = "holds", serialize_with = "by_reason")]
    #[schemars(with = "Vec<Held>")]
    pub holding: Vec<Obstacle>,
    pub remaining_seconds: u64,
    pub findings: Vec<Finding>,
    /// The reviewers and bots whose word it waits for.
    pub awaited: Vec<Name>,
    /// What still keeps it from merging, also when the gate is clear.
    pub blockers: Vec<Blocker>,
    /// Null while GitHub has not worked it out.
    pub conflict: Option<bool>,
    pub checks: CheckSummary,
    /// What a dry run would have done with `--apply`.
    pub planned: Vec<Action>,
    pub actions: Vec<Action>,
    problems: Vec<Problem>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub url: Option<Link>,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub period: Duration,
    #[serde(skip)]
    pub is_by_label: bool,
    /// The obstacles that would keep it from merging even if it were armed.
    #[serde(skip)]
    pub left_to_github: Vec<Obstacle>,
    #[serde(skip)]
    pub was_armed: bool,
    /// What GitHub said when it refused to arm or merge it.
    #[serde(skip)]
    pub refusal: Option<String>,
    /// What GitHub said when it refused to update its branch.
    #[serde(skip)]
    pub refused_update: Option<String>,
    #[serde(skip)]
    pub place: Place,
    #[serde(skip)]
    pub edits_a_workflow: bool,
    /// Notes on the token and the repository, which a pass gives once for all.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Decision {
    /// A decision that rests on no facts.
    pub fn bare(target: Option<&Target>, reason: Reason) -> Self {
        let mut decision = Self {
            version: OUTPUT_VERSION,
            repo: target.map(|target| target.repo.clone()),
            number: target.and_then(|target| target.number),
            head: None,
            clear: false,
            reason,
            remaining_seconds: 0,
            findings: Vec::new(),
            awaited: Vec::new(),
            actions: Vec::new(),
            blockers: Vec::new(),
            conflict: None,
            checks: CheckSummary::default(),
            planned: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            url: None,
            title: String::new(),
            period: Duration::ZERO,
            holding: Vec::new(),
            left_to_github: Vec::new(),
            is_by_label: false,
            was_armed: false,
            refusal: None,
            refused_update: None,
            place: Place::Aside,
            edits_a_workflow: false,
            warnings: Vec::new(),
        };
        decision.set_reason(reason);
        decision
    }

    pub fn failed(target: Option<&Target>, failure: Failure) -> Self {
        let mut decision = Self::bare(target, Reason::Error);
        decision.fail(failure);
        decision
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The obstacle that gave the reason, if one did.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.holding.first().filter(|obstacle| obstacle.reason() == Some(self.reason))
    }

    pub fn is_clear(&self) -> bool {
        self.clear
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Any problem makes the whole decision an error.
    pub fn fail(&mut self, failure: Failure) {
        if self.problems.iter().all(|known| known.failure != failure) {
            self.problems.push(Problem { repo: self.repo.clone(), number: self.number, failure });
        }
        self.set_reason(Reason::Error);
        if self.place == Place::DueAnUpdate {
            self.place = Place::Aside;
        }
    }

    /// How long `--wait` sleeps next, having slept for `waited`. `None` if waiting is no use, or has reached its cap.
    pub fn next_wait(&mut self, waited: Duration) -> Option<Duration> {
        self.obstacle().filter(|obstacle| obstacle.clears_by_itself())?;
        let is_for_quiet = self.reason == Reason::NotQuiet;
        let wanted = if is_for_quiet {
            Duration::from_secs(self.remaining_seconds)
        } else {
            POLL.min(self.period / 2)
        };
        let allowance = (self.period * MOST_PERIODS).saturating_sub(waited);
        if allowance.is_zero() && is_for_quiet {
            let remedy = "If a bot keeps posting, list it in `findings.chatter`.";
            self.holding[0] = self.holding[0]
                .clone()
                .because("still not quiet after three periods, most recently because of")
                .holds(Reason::QuietCap, remedy);
            self.set_reason(Reason::QuietCap);
        }
        Some(wanted.min(allowance)).filter(|wait| !wait.is_zero())
    }

    pub(super) fn set_reason(&mut self, reason: Reason) {
        self.reason = reason;
        self.clear = matches!(reason, Reason::QuietAndClean | Reason::Disabled);
    }
}
