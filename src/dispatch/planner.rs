//! Chooses whom to invite to each request.

use std::time::Duration;

use super::candidates::{Bar, Candidate, Pools};
use super::history::{Delivered, History};
use super::invitation::{Delivery, Dispatch, Invitation, Kind, Mode, Open};
use super::request::{Audience, Request};
use crate::model::{Name, OUTPUT_VERSION, Report, Snapshot, Time};
use crate::orders::{Loads, Order, Shell, verdicts_due};
use crate::rules;
use crate::text::phrase::count;

pub struct Options<'a> {
    /// Overrides each body's `Mode:` line.
    pub mode: Option<Mode>,
    /// Whether to invite everyone whose move it is, and to send work orders.
    pub moves: bool,
    /// Someone whom a person has picked. They get a move that is theirs or any maintainer's, though they are not on the roster.
    pub picked: Option<&'a Name>,
    /// What the commands of the orders need. Without it they have none.
    pub shell: Option<&'a Shell>,
    pub reoffer_after: Duration,
    pub now: Time,
}

/// With `moves`, `history` forgets the items of orders that have gone, so that they are news if they come back.
pub fn plan(snapshot: &Snapshot, history: &mut History, options: &Options<'_>) -> Dispatch {
    let mut loads = Loads::default();
    let mut requests = Vec::new();
    let mut pools = Pools::default();
    let report = rules::judge_every_move(snapshot, |context, judged| {
        let due = verdicts_due(context, judged, options.moves);
        due.iter().for_each(|member| loads.add(member));
        // Half a conversation could hide the verdict or finding that makes an invitation wrong.
        if judged.complete && (context.pull.merged_at.is_none() || judged.is_follow_up()) {
            let mut request = Request::new(context, judged, &due, options.mode, &mut pools);
            if options.moves {
                request.add_orders(context, judged, options.picked, options.shell);
                forget_what_has_gone(history, &request);
            }
            requests.push(request);
        }
    });
    forget_follow_ups_that_ended(history, snapshot, &report);
    requests.sort_by(|a, b| (a.created_at, &a.repo, a.number).cmp(&(b.created_at, &b.repo, b.number)));
    let mut planner = Planner { options, history, loads };
    for request in &requests {
        planner.standing_claim(request).into_iter().for_each(|holder| planner.loads.add(&holder.name));
    }
    requests.iter_mut().for_each(|request| request.rank_candidates(&planner.loads));

    let (mut invitations, mut open) = (Vec::new(), Vec::new());
    for request in &requests {
        let mut invited = planner.invite(request).unwrap_or_else(|reason| {
            open.push(Open {
                repo: request.repo.clone(),
                number: request.number,
                url: request.url.clone(),
                reason,
            });
            Vec::new()
        });
        for (mover, order) in &request.movers {
            if invited.iter().all(|other| other.member != mover.name) {
                invited.push(planner.invitation(
                    request,
                    mover,
                    Kind::Move,
                    format!("it {}", order.waiting.in_words()),
                ));
            }
        }
        invitations.extend(invited);
    }
    invitations.sort_by(|a, b| (&a.repo, a.number, &a.member).cmp(&(&b.repo, b.number, &b.member)));
    open.sort_by(|a, b| (&a.repo, a.number).cmp(&(&b.repo, b.number)));
    let mut notes = report.all_notes();
    notes.extend(how_to_let_members_claim(&requests));
    Dispatch {
        version: OUTPUT_VERSION,
        complete: report.complete,
        problems: report.problems,
        notes,
        invitations,
        open,
        naming: report.naming,
    }
}

/// For a team whose policy and ledger say nothing of trust, and that has a pull request which someone could have claimed.
fn how_to_let_members_claim(requests: &[Request]) -> Option<String> {
    let mut unclaimed = requests.iter().filter_map(|request| match &request.audience {
        Audience::Unclaimable(member) => Some(member),
        _ => None,
    });
    let member = unclaimed.next()?;
    Some(format!(
        "nobody was invited to {} with no reviewer, because the policy lets nobody claim one; to let {member} do so, add \
         \"trust\": {{{}: {{\"*\": \"regular\"}}}} under \"sweep\"",
        count(1 + unclaimed.count(), "pull request"),
        serde_json::Value::from(member.as_str()),
    ))
}

/// The deliveries are kept while it can have another follow-up, which is then news.
fn forget_follow_ups_that_ended(history: &mut History, snapshot: &Snapshot, report: &Report) {
    for repository in &snapshot.repositories {
        for pull in
            repository.merged.iter().filter(|pull| report.coverage.knows(&repository.name, pull.number))
        {
            if report.follow_ups.iter().all(|follow_up| follow_up.url != pull.url) {
                history
                    .deliveries_mut(&repository.name, pull.number)
                    .for_each(|old| old.items = Default::default());
            }
        }
    }
}

fn forget_what_has_gone(history: &mut History, request: &Request) {
    for delivery in history.deliveries_mut(&request.repo, request.number) {
        match request.contents_for(&delivery.member, delivery.kind) {
            Some(now) => delivery.items.keep_only(&now),
            None => delivery.items = Default::default(),
        }
    }
}

struct Planner<'a> {
    history: &'a History,
    options: &'a Options<'a>,
    /// Verdicts that each member owes, and claims that they hold.
    loads: Loads,
}

impl Planner<'_> {
    fn load(&self, candidate: &Candidate) -> usize {
        self.loads.of(&candidate.name)
    }

    fn deliveries(&self, request: &Request) -> Vec<&Delivered> {
        self.history.deliveries(&request.repo, request.number, &request.head)
    }

    fn has_lapsed(&self, delivery: &Delivered) -> bool {
        (self.options.now - delivery.at).to_std().unwrap_or_default() >= self.options.reoffer_after
    }

    /// The candidate to whom an earlier run offered the claim, while that offer has not lapsed.
    fn standing_claim<'r>(&self, request: &'r Request) -> Option<&'r Candidate> {
        let Audience::Open { mode: Mode::Solo, pool } = &request.audience else { return None };
        let claims = self.deliveries(request).into_iter().filter(|delivery| delivery.kind == Kind::Claim);
        let last = claims.max_by_key(|delivery| delivery.at).filter(|last| !self.has_lapsed(last))?;
        pool.candidates().find(|candidate| candidate.name == last.member)
    }

    /// The invitations to give a verdict, or why there are none.
    fn invite(&mut self, request: &Request) -> Result<Vec<Invitation>, String> {
        let (mode, pool) = match &request.audience {
            Audience::Nobody(reason) => return Err(reason.clone()),
            Audience::Unclaimable(_) => {
                return Err("it names no reviewer, and stays open until one is named".into());
            }
            Audience::Addressed(reviewers) => {
                let invite = |reviewer| {
                    self.invitation(request, reviewer, Kind::Addressed, "named as reviewer".into())
                };
                return Ok(reviewers.iter().map(invite).collect());
            }
            Audience::Open { mode, pool } => (*mode, pool),
        };
        if let Some(holder) = self.standing_claim(request) {
            let why = "offered earlier, and still open to them".into();
            return Ok(vec![self.invitation(request, holder, Kind::Claim, why)]);
        }

        let deliveries = self.deliveries(request);
        let busy = |candidate: &Candidate| {
            let was_asked =
                |delivery: &&Delivered| delivery.kind != Kind::Move && delivery.member == candidate.name;
            if mode == Mode::Solo && deliveries.iter().any(was_asked) {
                Some(Bar::AlreadyAsked)
            } else {
                (self.load(candidate) >= request.capacity).then_some(Bar::AtCapacity)
            }
        };
        let free: Vec<&Candidate> = pool.candidates().filter(|candidate| busy(candidate).is_none()).collect();
        let best = free.iter().min_by_key(|candidate| {
            (self.load(candidate), std::cmp::Reverse(candidate.level), &candidate.name)
        });
        let best = *best.ok_or_else(|| pool.why_nobody(busy))?;
        if mode == Mode::Conspiracy {
            let invite = |candidate| {
                self.invitation(request, candidate, Kind::Join, "every candidate joins a conspiracy".into())
            };
            return Ok(free.into_iter().map(invite).collect());
        }
        let invitation = self.invitation(request, best, Kind::Claim, self.why(best, &free));
        self.loads.add(&best.name);
        Ok(vec![invitation])
    }

    fn last_delivery(&self, request: &Request, member: &Name, kind: Kind) -> Option<&Delivered> {
        let theirs = self.deliveries(request).into_iter().filter(|delivery| delivery.member == *member);
        let same_sort = theirs.filter(|delivery| (delivery.kind == Kind::Move) == (kind == Kind::Move));
        same_sort.max_by_key(|delivery| delivery.at)
    }

    /// Whether an earlier run delivered it, and nothing calls for sending it again.
    fn was_sent(&self, request: &Request, member: &Name, kind: Kind) -> bool {
        let Some(last) = self.last_delivery(request, member, kind) else { return false };
        // Only someone whose move it is gets woken by news.
        let is_theirs = matches!(kind, Kind::Addressed | Kind::Move) && request.order_of(member).is_some();
        let is_new = is_theirs
            && request.contents_for(member, kind).is_some_and(|now| last.items.misses_any_of(&now, member));
        !self.options.moves || !(is_new || self.has_lapsed(last))
    }

    fn why(&self, best: &Candidate, free: &[&Candidate]) -> String {
        let load = self.load(best);
        let rivals: Vec<_> =
            free.iter().filter(|other| other.name != best.name && self.load(other) == load).collect();
        if free.len() == 1 {
            return format!("the only candidate, with a load of {load}");
        }
        let tie_breaker = if rivals.is_empty() {
            ""
        } else if rivals.iter().any(|rival| rival.level == best.level) {
            ", then level and alphabet"
        } else {
            ", then highest level"
        };
        format!("least load ({load}) of {} candidates{tie_breaker}", free.len())
    }

    fn invitation(&self, request: &Request, to: &Candidate, kind: Kind, why: String) -> Invitation {
        let prompt = request.prompt(&to.name, kind);
        let may_have_own_order = matches!(kind, Kind::Addressed | Kind::Move);
        let own = if may_have_own_order { request.order_of(&to.name) } else { None };
        let mut whole = own.cloned().or_else(|| request.borrowed_order(to, &prompt));
        let contents = request.contents_for(&to.name, kind);
        let mut items =
            self.last_delivery(request, &to.name, kind).map(|last| last.items.clone()).unwrap_or_default();
        if let Some((whole, now)) = whole.as_mut().zip(contents.as_ref()) {
            whole.unseen = items.unseen_parts(now, &to.name);
        }
        let order = whole.as_ref().map(Order::fitted);
        let left_out = whole
            .zip(order.as_ref())
            .map(|(whole, shown)| whole.parts_missing_from(shown))
            .unwrap_or_default();
        contents.iter().for_each(|now| items.add(now, &to.name, &left_out));
        Invitation {
            repo: request.repo.clone(),
            number: request.number,
            id: request.id.clone(),
            url: request.url.clone(),
            head: request.head.clone(),
            member: to.name.clone(),
            kind,
            level: to.level,
            task_type: request.task_type.clone(),
            order: order.map(Box::new),
            uses_trust: request.uses_trust,
            items,
            prompt,
            why,
            delivery: if self.was_sent(request, &to.name, kind) {
                Delivery::Earlier
            } else {
                Delivery::Pending
            },
        }
    }
}
