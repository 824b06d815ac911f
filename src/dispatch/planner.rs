//! Chooses whom to invite to each request.

use std::collections::HashMap;
use std::time::Duration;

use super::history::History;
use super::invitation::{Delivery, Dispatch, Invitation, Kind, Mode, Open};
use super::request::{Audience, Candidate, Request, verdicts_due};
use crate::model::{Name, OUTPUT_VERSION, Snapshot, Time};
use crate::rules;

pub struct Options<'a> {
    /// Overrides each body's `Mode:` line.
    pub mode: Option<Mode>,
    pub history: &'a History,
    pub reoffer_after: Duration,
    pub now: Time,
}

pub fn plan(snapshot: &Snapshot, options: &Options<'_>) -> Dispatch {
    let mut planner = Planner { options, loads: HashMap::new() };
    let (mut requests, mut untrusting) = (Vec::new(), false);
    let report = rules::judge_with(snapshot, |context, judged| {
        let due = verdicts_due(context, judged);
        due.iter().for_each(|member| planner.add_load(member));
        // Half a conversation could hide the verdict or finding that makes an invitation wrong.
        if judged.complete && !judged.draft && context.pull.merged_at.is_none() {
            untrusting |= context.trust.is_none();
            requests.push(Request::new(context, judged, &due, options.mode));
        }
    });
    requests.sort_by(|a, b| (a.created_at, &a.repo, a.number).cmp(&(b.created_at, &b.repo, b.number)));
    for request in &requests {
        planner.standing_claim(request).into_iter().for_each(|holder| planner.add_load(&holder.name));
    }

    let (mut invitations, mut open) = (Vec::new(), Vec::new());
    for request in &requests {
        match planner.invite(request) {
            Ok(more) => invitations.extend(more),
            Err(reason) => open.push(Open {
                repo: request.repo.clone(),
                number: request.number,
                url: request.url.clone(),
                reason,
            }),
        }
    }
    invitations.sort_by(|a, b| (&a.repo, a.number, &a.member).cmp(&(&b.repo, b.number, &b.member)));
    open.sort_by(|a, b| (&a.repo, a.number).cmp(&(&b.repo, b.number)));
    let how_to_start = "with no ledger and no pins everyone is a stranger, so only named reviewers are invited; run `pr-sweep ledger build \
                        --output .github/agent/trust-ledger.json` and commit it, or pin levels in sweep.trust";
    let notes = report.all_notes().into_iter().chain(untrusting.then(|| how_to_start.into())).collect();
    Dispatch {
        version: OUTPUT_VERSION,
        complete: report.complete,
        problems: report.problems,
        notes,
        invitations,
        open,
        qualified: report.qualified,
    }
}

struct Planner<'a> {
    options: &'a Options<'a>,
    /// Verdicts that each member owes, and claims that they hold.
    loads: HashMap<Name, usize>,
}

impl Planner<'_> {
    fn add_load(&mut self, member: &Name) {
        *self.loads.entry(member.clone()).or_default() += 1;
    }

    fn load(&self, candidate: &Candidate) -> usize {
        self.loads.get(&candidate.name).copied().unwrap_or(0)
    }

    fn was_invited(&self, request: &Request, candidate: &Candidate) -> bool {
        self.options
            .history
            .deliveries(&request.repo, request.number, &request.head)
            .any(|delivery| delivery.member == candidate.name)
    }

    /// The candidate to whom an earlier run offered the claim, while that offer has not lapsed.
    fn standing_claim<'r>(&self, request: &'r Request) -> Option<&'r Candidate> {
        let Audience::Open { mode: Mode::Solo, candidates, .. } = &request.audience else { return None };
        let claims = self
            .options
            .history
            .deliveries(&request.repo, request.number, &request.head)
            .filter(|delivery| delivery.kind == Kind::Claim);
        let last = claims.max_by_key(|delivery| delivery.at)?;
        let age = (self.options.now - last.at).to_std().unwrap_or_default();
        candidates.iter().find(|candidate| candidate.name == last.member && age < self.options.reoffer_after)
    }

    /// The invitations, or why there are none.
    fn invite(&mut self, request: &Request) -> Result<Vec<Invitation>, String> {
        let (mode, candidates, passed_over) = match &request.audience {
            Audience::Nobody(reason) => return Err(reason.clone()),
            Audience::Addressed(reviewers) => {
                return Ok(reviewers
                    .iter()
                    .map(|reviewer| {
                        self.invitation(request, reviewer, Kind::Addressed, "named as reviewer".into())
                    })
                    .collect());
            }
            Audience::Open { mode, candidates, passed_over } => (*mode, candidates, passed_over),
        };
        if let Some(holder) = self.standing_claim(request) {
            return Ok(vec![self.invitation(
                request,
                holder,
                Kind::Claim,
                "offered earlier, and still open to them".into(),
            )]);
        }
        let mut passed_over = passed_over.clone();
        let mut free: Vec<&Candidate> = Vec::new();
        for candidate in candidates {
            match mode {
                Mode::Solo if self.was_invited(request, candidate) => {
                    passed_over.add("already asked", &candidate.name)
                }
                _ if self.load(candidate) >= request.capacity => {
                    passed_over.add("at capacity", &candidate.name)
                }
                _ => free.push(candidate),
            }
        }
        let best = free.iter().min_by_key(|candidate| {
            (self.load(candidate), std::cmp::Reverse(candidate.level), &candidate.name)
        });
        let best = *best.ok_or_else(|| passed_over.reason())?;
        if mode == Mode::Conspiracy {
            return Ok(free
                .iter()
                .map(|candidate| {
                    self.invitation(
                        request,
                        candidate,
                        Kind::Join,
                        "every candidate joins a conspiracy".into(),
                    )
                })
                .collect());
        }
        let invitation = self.invitation(request, best, Kind::Claim, self.why(best, &free));
        self.add_load(&best.name);
        Ok(vec![invitation])
    }

    fn why(&self, best: &Candidate, free: &[&Candidate]) -> String {
        let load = self.load(best);
        let rivals: Vec<_> =
            free.iter().filter(|other| other.name != best.name && self.load(other) == load).collect();
        let ground = match rivals.iter().any(|rival| rival.level == best.level) {
            _ if free.len() == 1 => return format!("the only candidate, with a load of {load}"),
            _ if rivals.is_empty() => "",
            false => ", then highest level",
            true => ", then level and alphabet",
        };
        format!("least load ({load}) of {} candidates{ground}", free.len())
    }

    fn invitation(&self, request: &Request, to: &Candidate, kind: Kind, why: String) -> Invitation {
        Invitation {
            repo: request.repo.clone(),
            number: request.number,
            url: request.url.clone(),
            head: request.head.clone(),
            member: to.name.clone(),
            kind,
            level: to.level,
            task_type: request.task_type.clone(),
            prompt: request.prompt(&to.name, kind),
            why,
            delivery: if self.was_invited(request, to) { Delivery::Earlier } else { Delivery::Pending },
        }
    }
}
