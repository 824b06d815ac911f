//! One pull request as a request for a verdict: whom it addresses, or who may take it up.

use indexmap::{IndexMap, IndexSet};

use super::invitation::{Kind, Mode};
use crate::model::{Link, Name, Number, Oid, PullReport, RepoName, RuleId, Time, Waiting};
use crate::policy::{Level, TaskType};
use crate::rules::{Context, Status};
use crate::text::header::Key;

pub struct Request {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub head: Oid,
    pub created_at: Time,
    pub task_type: TaskType,
    pub capacity: usize,
    pub audience: Audience,
    routes_by_body: bool,
}

pub enum Audience {
    /// The named reviewers whose move it is, who may be none.
    Addressed(Vec<Candidate>),
    Open {
        mode: Mode,
        candidates: Vec<Candidate>,
        passed_over: PassedOver,
    },
    /// Why nobody may be invited.
    Nobody(String),
}

pub struct Candidate {
    pub name: Name,
    pub level: Level,
}

/// Members who could not be invited, by the reason.
#[derive(Clone, Default)]
pub struct PassedOver(IndexMap<&'static str, Vec<Name>>);

impl PassedOver {
    pub fn add(&mut self, why: &'static str, member: &Name) {
        self.0.entry(why).or_default().push(member.clone());
    }

    pub fn reason(&self) -> String {
        let groups: Vec<String> =
            self.0.iter().map(|(why, members)| format!("{why}: {}", Name::join(members))).collect();
        let detail = if groups.is_empty() { "the roster has none".into() } else { groups.join("; ") };
        format!("no candidate ({detail}); it stays open until a reviewer is named")
    }
}

/// The reviewers who could give a verdict now.
pub fn verdicts_due(context: &Context<'_>, judged: &PullReport) -> Vec<Name> {
    let is_withheld = judged.draft
        || matches!(judged.turn.task.waiting(), Waiting::Names | Waiting::Unknown)
        || judged.has(RuleId::ReviewLoop)
        || context.findings_to_act_on().any(|finding| finding.status == Status::Open);
    if is_withheld { Vec::new() } else { context.awaited().into_iter().collect() }
}

impl Request {
    pub fn new(context: &Context<'_>, judged: &PullReport, due: &[Name], mode: Option<Mode>) -> Self {
        let task_type = context.task_type();
        let candidate = |name: &Name| Candidate {
            name: name.clone(),
            level: context.trust.map_or(Level::Stranger, |trust| trust.level(name, &task_type)),
        };
        let audience = if context.addressees().next().is_some() {
            let due = context.addressees().filter(|name| due.contains(name));
            match due.partition::<Vec<&Name>, _>(|name| context.writer.as_ref() != Some(*name)) {
                (others, writer) if others.is_empty() && !writer.is_empty() => Audience::Nobody(format!(
                    "{} wrote it, and so cannot judge it; name another reviewer",
                    writer[0]
                )),
                (others, _) => Audience::Addressed(others.into_iter().map(candidate).collect()),
            }
        } else if judged.has(RuleId::UnpromptedRequest) {
            Audience::Nobody("an unprompted request; it stays open until a reviewer is named".into())
        } else {
            open(context, mode, candidate)
        };
        Self {
            repo: judged.repo.clone(),
            number: judged.number,
            url: judged.url.clone(),
            head: judged.head.clone(),
            created_at: context.pull.created_at,
            capacity: context.policy.capacity,
            routes_by_body: context.routes_by_body(),
            task_type,
            audience,
        }
    }

    /// An agent will obey this text, so none of it comes from the pull request's author.
    pub fn prompt(&self, member: &Name, kind: Kind) -> String {
        let (url, head, task) = (&self.url, self.head.short(), &self.task_type);
        let accept = match self.routes_by_body {
            true => format!("To accept, write `Reviewer: {member}` in the first block of its body."),
            false => "To accept, request your own review on it.".into(),
        };
        let asked = match kind {
            Kind::Addressed => {
                format!("you are named on {url} (`Reviewer: {member}`), and it awaits your verdict.")
            }
            Kind::Claim => format!("{url} ({task} work) has no reviewer, and you may claim it. {accept}"),
            Kind::Join => {
                format!("{url} ({task} work) is open to several reviewers, and you may join them. {accept}")
            }
        };
        format!(
            "{member}, {asked} Review it, then comment with the lines `Written-by: {member}` and `Verdict: PASS at {head}` or `Verdict: FAIL at {head}`."
        )
    }
}

fn open(context: &Context<'_>, mode: Option<Mode>, candidate: impl Fn(&Name) -> Candidate) -> Audience {
    let policy = context.policy;
    let mut pool: IndexSet<&Name> =
        context.header.names(Key::Invite).filter_map(|name| policy.member(name)).collect();
    if pool.is_empty() {
        pool =
            policy.writers.iter().chain(&policy.reviewers).filter_map(|name| policy.member(name)).collect();
    }
    let (mut candidates, mut passed_over) = (Vec::new(), PassedOver::default());
    for member in pool.into_iter().map(candidate) {
        let name = &member.name;
        let bars = [
            (
                context.people.owners.contains(name)
                    || context.writer.as_ref() == Some(name)
                    || context.pull.author_login() == Some(name),
                "own work",
            ),
            (policy.escalation.contains(name), "escalation"),
            (policy.away.contains(name), "away"),
            (member.level == Level::Stranger, "strangers"),
        ];
        match bars.into_iter().find(|(barred, _)| *barred) {
            Some((_, why)) => passed_over.add(why, name),
            None => candidates.push(member),
        }
    }
    let conspiracy = context.header.asks_for_conspiracy();
    Audience::Open {
        mode: mode.unwrap_or(if conspiracy { Mode::Conspiracy } else { Mode::Solo }),
        candidates,
        passed_over,
    }
}
