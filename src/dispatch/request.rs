//! One pull request as a request: whom it addresses, who may take it up, and whose move it is.

use super::candidates::{Candidate, Pool, Pools};
use super::invitation::{Kind, Mode};
use crate::analysis::{Context, Status};
use crate::model::{
    CheckState, Link, Name, NodeId, Number, Oid, PullReport, RepoName, RuleId, Time, Waiting,
};
use crate::orders::{self, Order};
use crate::policy::TaskType;

pub struct Request {
    pub repo: RepoName,
    pub number: Number,
    pub id: NodeId,
    pub url: Link,
    pub head: Oid,
    pub created_at: Time,
    pub task_type: TaskType,
    pub capacity: usize,
    pub audience: Audience,
    /// With `--moves`, its work order, and the members whose move it is with the order for each.
    pub order: Option<Order>,
    pub movers: Vec<(Candidate, Order)>,
    routes_by_body: bool,
}

pub enum Audience {
    /// The named reviewers whose verdict is due, who may be none.
    Addressed(Vec<Candidate>),
    Open {
        mode: Mode,
        pool: Pool,
    },
    /// Why nobody may be invited.
    Nobody(String),
}

/// The reviewers who could give a verdict now. With `moves`, the owners are woken to mend a conflict or a check first.
pub fn verdicts_due(context: &Context<'_>, judged: &PullReport, moves: bool) -> Vec<Name> {
    let is_broken = judged.conflict == Some(true) || judged.checks.state == CheckState::Failing;
    let is_withheld = judged.draft
        || matches!(judged.turn.task.waiting(), Waiting::Names | Waiting::Unknown)
        || judged.has(RuleId::ReviewLoop)
        || context.findings_to_act_on().any(|finding| finding.status == Status::Open)
        || (moves && is_broken);
    if is_withheld { Vec::new() } else { context.awaited().into_iter().collect() }
}

impl Request {
    pub fn new(
        context: &Context<'_>,
        judged: &PullReport,
        due: &[Name],
        mode: Option<Mode>,
        pools: &mut Pools,
    ) -> Self {
        let task_type = context.task_type();
        let audience = if judged.draft {
            Audience::Addressed(Vec::new())
        } else if context.addressees().next().is_some() {
            addressed(context, due, &task_type)
        } else if judged.has(RuleId::UnpromptedRequest) {
            Audience::Nobody("an unprompted request; it stays open until a reviewer is named".into())
        } else {
            let asked = if context.header.asks_for_conspiracy() { Mode::Conspiracy } else { Mode::Solo };
            Audience::Open { mode: mode.unwrap_or(asked), pool: pools.of(context, &judged.repo, &task_type) }
        };
        Self {
            repo: judged.repo.clone(),
            number: judged.number,
            id: context.pull.id.clone(),
            url: judged.url.clone(),
            head: judged.head.clone(),
            created_at: context.pull.created_at,
            capacity: context.policy.capacity,
            routes_by_body: context.routes_by_body(),
            order: None,
            movers: Vec::new(),
            task_type,
            audience,
        }
    }

    pub fn add_orders(&mut self, context: &Context<'_>, judged: &PullReport) {
        let policy = context.policy;
        let is_review = judged.turn.task.waiting() == Waiting::Review;
        for name in &judged.turn.next {
            let member = policy.member(name).or_else(|| policy.escalation.get(name));
            if let Some(member) =
                member.filter(|member| !(is_review && context.writer.as_ref() == Some(member)))
            {
                let order = orders::build(context, judged, Some(member)).fitted();
                self.movers.push((Candidate::new(context, member, &self.task_type), order));
            }
        }
        if let Audience::Addressed(reviewers) = &mut self.audience {
            // A reviewer who must first weigh an answer is told that, and not just asked for a verdict.
            reviewers.retain(|reviewer| is_review || !judged.turn.next.contains(&reviewer.name));
        }
        self.order = Some(orders::build(context, judged, None).fitted());
    }

    /// `member`'s own order, if it is their move.
    pub fn order_of(&self, member: &Name) -> Option<&Order> {
        self.movers.iter().find(|(mover, _)| mover.name == *member).map(|(_, order)| order)
    }

    /// An agent will obey this text, so none of it comes from the pull request's author.
    pub fn prompt(&self, member: &Name, kind: Kind) -> String {
        let (url, head, task) = (&self.url, self.head.short(), &self.task_type);
        let accept = if self.routes_by_body {
            format!("To accept, write `Reviewer: {member}` in the first block of its body.")
        } else {
            "To accept, request your own review on it.".into()
        };
        let asked = match kind {
            Kind::Addressed => {
                format!("you are named on {url} (`Reviewer: {member}`), and it awaits your verdict.")
            }
            Kind::Claim => format!("{url} ({task} work) has no reviewer, and you may claim it. {accept}"),
            Kind::Join => {
                format!("{url} ({task} work) is open to several reviewers, and you may join them. {accept}")
            }
            Kind::Move => {
                let ask = self.order_of(member).map_or("", |order| &order.ask);
                return format!("{member}, it is your move on {url} at {head}. {ask}");
            }
        };
        format!(
            "{member}, {asked} Review it, then comment with the lines `Written-by: {member}` and `Verdict: PASS at {head}` or `Verdict: FAIL at {head}`."
        )
    }
}

fn addressed(context: &Context<'_>, due: &[Name], task_type: &TaskType) -> Audience {
    let due = context.addressees().filter(|name| due.contains(name));
    let (writer, others): (Vec<&Name>, Vec<&Name>) =
        due.partition(|name| context.writer.as_ref() == Some(*name));
    match writer.first() {
        Some(writer) if others.is_empty() => {
            Audience::Nobody(format!("{writer} wrote it, and so cannot judge it; name another reviewer"))
        }
        _ => Audience::Addressed(
            others.into_iter().map(|name| Candidate::new(context, name, task_type)).collect(),
        ),
    }
}
