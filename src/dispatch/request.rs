//! One pull request as a request: whom it addresses, who may take it up, and whose move it is.

use super::candidates::{Candidate, Pool, Pools};
use super::invitation::{Kind, Mode};
use crate::analysis::Context;
use crate::model::{Link, Name, NodeId, Number, Oid, PullReport, RepoName, RuleId, Time, Waiting};
use crate::orders::{self, Contents, Loads, Order, Purpose, Shell};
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
    /// Whether a ledger or the policy gives anyone a level.
    pub uses_trust: bool,
    pub audience: Audience,
    /// With `--moves`, its work order, and the members whose move it is with the order for each.
    pub order: Option<Order>,
    pub movers: Vec<(Candidate, Order)>,
    /// What tells whether its order is new.
    pub contents: Contents,
    routes_by_body: bool,
}

pub enum Audience {
    /// The named reviewers whose verdict is due, who may be none.
    Addressed(Vec<Candidate>),
    Open {
        mode: Mode,
        pool: Pool,
    },
    /// Nothing says who may claim a request, though this member could.
    Unclaimable(Name),
    /// Why nobody may be invited.
    Nobody(String),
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
        let audience = if judged.draft || context.pull.merged_at.is_some() || context.people.works_alone() {
            Audience::Addressed(Vec::new())
        } else if context.addressees().next().is_some() {
            addressed(context, due, &task_type)
        } else if judged.has(RuleId::UnpromptedRequest) {
            Audience::Nobody("an unprompted request; it stays open until a reviewer is named".into())
        } else {
            let asked = if context.header.asks_for_conspiracy() { Mode::Conspiracy } else { Mode::Solo };
            let pool = pools.of(context, &judged.repo, &task_type);
            match pool.first_stranger() {
                Some(member) if context.trust.is_none() => Audience::Unclaimable(member.clone()),
                _ => Audience::Open { mode: mode.unwrap_or(asked), pool },
            }
        };
        Self {
            repo: judged.repo.clone(),
            number: judged.number,
            id: context.pull.id.clone(),
            url: judged.url.clone(),
            head: judged.head.clone(),
            created_at: context.pull.created_at,
            capacity: context.policy.capacity,
            uses_trust: context.trust.is_some(),
            routes_by_body: context.routes_by_body(),
            order: None,
            contents: Contents::of(context, judged),
            movers: Vec::new(),
            task_type,
            audience,
        }
    }

    pub fn add_orders(
        &mut self,
        context: &Context<'_>,
        judged: &PullReport,
        picked: Option<&Name>,
        shell: Option<&Shell>,
    ) {
        let policy = context.policy;
        let is_review = judged.turn.task.waiting() == Waiting::Review;
        let mut movers: indexmap::IndexSet<&Name> =
            judged.turn.next.iter().chain(&judged.team_members).collect();
        if judged.is_any_maintainers_move() {
            movers.extend(picked);
        }
        for name in movers {
            let on_the_roster = policy.member(name).or_else(|| policy.escalation.get(name));
            let member = if picked == Some(name) { on_the_roster.or(picked) } else { on_the_roster };
            if let Some(member) =
                member.filter(|member| !(is_review && context.writer.as_ref() == Some(member)))
            {
                let order = orders::build(context, judged, Some(member), shell);
                self.movers.push((Candidate::new(context, member, &self.task_type), order));
            }
        }
        if let Audience::Addressed(reviewers) = &mut self.audience {
            // A reviewer who must first weigh an answer is told that, and not just asked for a verdict.
            reviewers.retain(|reviewer| is_review || !judged.turn.next.contains(&reviewer.name));
        }
        let mut order = orders::build(context, judged, None, shell);
        order.add_the_change(context);
        order.commands.retain(|command| command.purpose == Purpose::Comment);
        order.candidates.clear();
        self.order = Some(order);
    }

    pub fn rank_candidates(&mut self, loads: &Loads) {
        self.movers.iter_mut().for_each(|(_, order)| loads.rank(order));
    }

    /// The order for someone who is asked for a verdict while the move is another's.
    pub fn borrowed_order(&self, to: &Candidate, ask: &str) -> Option<Order> {
        let mut order = Order { ask: ask.to_owned(), ..self.order.clone()? };
        if to.is_writer {
            order.sign(&to.name);
        }
        Some(order)
    }

    /// What an invitation of this kind gives `member` now, or `None` if none stands for them.
    pub fn contents_for(&self, member: &Name, kind: Kind) -> Option<Contents> {
        let is_addressed = match &self.audience {
            Audience::Addressed(due) => due.iter().any(|reviewer| reviewer.name == *member),
            _ => false,
        };
        if kind == Kind::Move {
            let has_the_move = self.order_of(member).is_some() && !is_addressed;
            return has_the_move.then(|| self.contents.clone());
        }
        let may_review = is_addressed || matches!(self.audience, Audience::Open { .. });
        may_review.then(|| self.contents.as_a_review())
    }

    /// `member`'s own order, if it is their move.
    pub fn order_of(&self, member: &Name) -> Option<&Order> {
        self.movers.iter().find(|(mover, _)| mover.name == *member).map(|(_, order)| order)
    }

    /// An agent will obey this text, so none of it comes from the pull request's author.
    pub fn prompt(&self, member: &Name, kind: Kind) -> String {
        let (url, head, task) = (&self.url, self.head.short(), &self.task_type);
        let accept = if self.routes_by_body {
            format!("To accept, write `Reviewer: {member}` at the top of its description.")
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
    let away: Vec<Name> = context.awaited().intersection(&context.policy.away).cloned().collect();
    if due.is_empty() && !away.is_empty() {
        return Audience::Nobody(format!(
            "the policy lists {} as away; name another reviewer",
            Name::join(&away)
        ));
    }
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
