//! Whose move it is. The first step that gives an answer decides.

use chrono::TimeDelta;
use indexmap::IndexSet;

use super::blockers::{self, Blockers, Caller, Who};
use super::comments::ParsedComment;
use super::context::{Context, Mode};
use super::holds::Holds;
use super::review_findings::{ReviewFinding, Status};
use super::{checks, quiet, review_bots};
use crate::model::{
    BlockerKind, CheckState, EventKind, Fact, Move, Name, Outcome, RuleId, Side, Task, Team, Time,
};
use crate::policy::Merger;

/// `fired` holds the rules that have reported something.
pub fn decide(context: &Context<'_>, fired: &[RuleId]) -> Move {
    let committed =
        context.conversation.map_or(context.pull.created_at, |conversation| conversation.anchors.authored.at);
    let steps = Steps { context, fired, committed };
    let mut found = steps
        .merged()
        .or_else(|| steps.names())
        .or_else(|| steps.escalation())
        .or_else(|| steps.owners_work())
        .or_else(|| steps.labelled())
        .or_else(|| steps.unreadable())
        .or_else(|| steps.question())
        .or_else(|| steps.contested())
        .or_else(|| steps.review())
        .or_else(|| steps.triage())
        .unwrap_or_else(|| steps.once_reviewed());
    // Nobody waits on a pull request before it is opened, or while it is a draft.
    let ready = context
        .conversation
        .and_then(|conversation| conversation.last_event(|kind| *kind == EventKind::MarkedReady));
    found.since = found.since.max(context.pull.created_at).max(ready.map_or(Time::MIN_UTC, |event| event.at));
    found
}

struct Steps<'r, 'a> {
    context: &'r Context<'a>,
    fired: &'r [RuleId],
    /// The last authored commit's date, which stands in where GitHub dates nothing.
    committed: Time,
}

fn falls_to<'n>(side: Side, next: impl IntoIterator<Item = &'n Name>, task: Task, since: Time) -> Move {
    let next: IndexSet<&Name> = next.into_iter().collect();
    Move { task, side, next: next.into_iter().cloned().collect(), since, blockers: Vec::new() }
}

fn nobody(task: Task, since: Time) -> Move {
    Move { task, side: Side::None, next: Vec::new(), since, blockers: Vec::new() }
}

impl Steps<'_, '_> {
    fn owners(&self, task: Task, since: Time) -> Move {
        let people = &self.context.people;
        if people.owners.is_empty() {
            return falls_to(Side::Owner, self.fixers(), task, since);
        }
        falls_to(Side::Owner, people.owners.iter().chain(people.steering_an_app()), task, since)
    }

    fn maintainers(&self, task: Task, since: Time) -> Move {
        falls_to(Side::Maintainer, &self.context.policy.maintainers, task, since)
    }

    /// Who must correct a pull request whose owner or reviewer is missing or wrong.
    fn fixers(&self) -> Vec<&Name> {
        let (context, policy) = (self.context, self.context.policy);
        let owners: Vec<&Name> =
            context.people.owners.iter().filter(|owner| policy.roster.contains(*owner)).collect();
        let last_resort = if context.routes_by_body() { &policy.escalation } else { &policy.maintainers };
        let choices = [owners, context.writer.iter().collect(), last_resort.iter().collect()];
        choices.into_iter().find(|names| !names.is_empty()).unwrap_or_default()
    }

    fn merged(&self) -> Option<Move> {
        let Mode::Audit(at) = self.context.mode else { return None };
        Some(if self.fired.is_empty() { nobody(Task::Merged, at) } else { self.owners(Task::FollowUp, at) })
    }

    fn names(&self) -> Option<Move> {
        let context = self.context;
        if !context.routes_by_body() {
            return None;
        }
        let task = self.fired.iter().find_map(|rule| match rule {
            RuleId::Unassigned if context.people.owners.is_empty() => Some(Task::NameOwner),
            RuleId::Unassigned => Some(Task::NameReviewer),
            RuleId::UnknownName => Some(Task::CorrectName),
            RuleId::SelfReview => Some(Task::NameAnotherReviewer),
            _ => None,
        })?;
        Some(falls_to(Side::Owner, self.fixers(), task, context.pull.created_at))
    }

    fn escalation(&self) -> Option<Move> {
        let (context, escalation) = (self.context, &self.context.policy.escalation);
        if !context.routes_by_body() {
            return None;
        }
        if self.fired.contains(&RuleId::ReviewLoop) {
            let failed = context.all_verdicts.failures.last().map(|index| context.comments[*index].dated());
            return Some(falls_to(
                Side::Maintainer,
                escalation,
                Task::BreakLoop,
                failed.unwrap_or(self.committed),
            ));
        }
        let last = context.last_word()?;
        let is_called = |name: &&Name| {
            last.mentions.contains(name) && last.speaker() != Some(name) && !context.is_named(name)
        };
        let called: Vec<&Name> =
            escalation.iter().chain(&context.policy.maintainers).filter(is_called).collect();
        (!called.is_empty()).then(|| falls_to(Side::Maintainer, called, Task::AnswerCall, last.comment.at))
    }

    fn owners_work(&self) -> Option<Move> {
        let (context, pull) = (self.context, self.context.pull);
        if pull.draft {
            return Some(self.owners(Task::FinishDraft, self.committed));
        }
        if pull.status.conflict == Some(true) {
            return Some(self.owners(Task::ResolveConflict, self.committed));
        }
        if context.checks.state == CheckState::Failing {
            let failed = checks::counted(pull, context.policy)
                .into_iter()
                .filter(|check| check.outcome == Outcome::Failed);
            return Some(self.owners(
                Task::FixChecks,
                failed.filter_map(|check| check.at).min().unwrap_or(self.committed),
            ));
        }
        let since = context
            .findings_to_act_on()
            .filter(|finding| finding.status == Status::Open)
            .map(|finding| finding.at)
            .min()?;
        Some(self.owners(Task::AnswerFindings, since))
    }

    fn labelled(&self) -> Option<Move> {
        let labels = self.context.pull.details.labels.known()?;
        self.context.policy.owner_label(labels)?;
        Some(self.owners(Task::AnswerLabel, self.committed))
    }

    fn unreadable(&self) -> Option<Move> {
        let context = self.context;
        // Whatever was not read could be a red check, a hold label or a parent, so nothing further down is certain.
        let is_whole = context.conversation.is_some()
            && context.knows_reviewers()
            && context.pull.details.failures.is_empty();
        (!is_whole).then(|| nobody(Task::Unreadable, context.pull.created_at))
    }

    fn question(&self) -> Option<Move> {
        let people = &self.context.people;
        let asks_an_owner = |parsed: &&ParsedComment<'_>| {
            !people.is_owner(parsed)
                && !parsed.is_verdict()
                && parsed.mentions.iter().any(|name| people.owners.contains(*name))
        };
        Some(self.owners(Task::AnswerQuestion, self.context.last_word().filter(asks_an_owner)?.comment.at))
    }

    fn contested(&self) -> Option<Move> {
        let (context, policy, people) = (self.context, self.context.policy, &self.context.people);
        let findings: Vec<&ReviewFinding<'_>> = context.findings_to_act_on().collect();
        let times = || findings.iter().filter_map(|finding| finding.contested_at());
        let (first, last) = (times().min()?, times().max()?);
        let passed = context.reviewers_passes().map(|verdict| verdict.at).filter(|at| *at >= last).min();
        if findings.iter().all(|finding| !finding.has_known_author)
            && (passed.is_some() || people.reviewers.is_empty())
        {
            let mut next: Vec<&Name> = policy
                .reviewers
                .union(&policy.maintainers)
                .filter(|login| people.may_resolve(login))
                .collect();
            if next.is_empty() && context.routes_by_body() {
                next.extend(&policy.escalation);
            }
            return Some(falls_to(Side::Maintainer, next, Task::Acknowledge, passed.unwrap_or(last)));
        }
        let mut next = Vec::new();
        for finding in findings {
            match finding.author.filter(|author| finding.has_known_author && !people.owners.contains(*author))
            {
                Some(author) => next.push(policy.member(author).unwrap_or(author)),
                None => next.extend(&people.reviewers),
            }
        }
        Some(falls_to(Side::Reviewer, next, Task::WeighAnswer, first))
    }

    fn review(&self) -> Option<Move> {
        let context = self.context;
        let awaited = context.awaited();
        let asked_at = |name: &Name| {
            let is_theirs = |kind: &EventKind| match kind {
                EventKind::ReviewRequested { reviewer: Some(login) } => login.name() == name,
                // The event does not name a team, so a request with no name may be this team's.
                EventKind::ReviewRequested { reviewer: None } => Team::of(name).is_some(),
                _ => false,
            };
            let request = context.conversation.and_then(|conversation| conversation.last_event(is_theirs));
            request.map_or(self.committed, |request| request.at.max(self.committed))
        };
        let since = awaited.iter().map(asked_at).min()?;
        Some(falls_to(Side::Reviewer, &awaited, Task::Review, since))
    }

    fn triage(&self) -> Option<Move> {
        let context = self.context;
        let wants_a_reviewer = !context.pull.armed && !context.policy.disabled.contains(&RuleId::Unassigned);
        (wants_a_reviewer && context.people.reviewers.is_empty())
            .then(|| self.maintainers(Task::Triage, context.pull.created_at))
    }

    /// Decides the move for a pull request whose review is over.
    fn once_reviewed(&self) -> Move {
        let context = self.context;
        let holds = Holds::of(context);
        if let Some(held) = self.held(&holds) {
            return held;
        }
        if holds.parent.is_some() {
            return nobody(Task::WaitForParent, self.passed_at());
        }
        // The gate declines while anyone with standing has failed earlier work, so "merge it" would not be true.
        let critics = context.earlier_critics();
        if !critics.is_empty() {
            return falls_to(Side::Reviewer, &critics, Task::Review, self.committed);
        }
        let blockers = blockers::find(context, Caller::Sweep);
        self.blocked(&blockers).or_else(|| self.running(&holds, &blockers)).unwrap_or_else(|| self.merge())
    }

    fn held(&self, holds: &Holds<'_>) -> Option<Move> {
        if holds.hold_label.is_some() {
            return Some(self.maintainers(Task::LiftHold, self.committed));
        }
        let (context, bots) = (self.context, &holds.bots);
        let pushed = context.conversation?.last_pushed_at().max(context.pull.created_at);
        let is_overdue = context.now - pushed >= review_bots::PATIENCE && bots.running.is_empty();
        let needs_chasing = bots.missing.iter().any(|bot| is_overdue || bots.has_skipped(bot));
        needs_chasing.then(|| self.maintainers(Task::ChaseBot, self.committed))
    }

    fn blocked(&self, blockers: &Blockers) -> Option<Move> {
        let first = blockers.found.first()?;
        let (kind, since) = (first.blocker.kind, first.since.unwrap_or(self.passed_at()));
        let turn = match &first.who {
            Who::Owners => self.owners(Task::Unblock(kind), since),
            Who::Maintainers => self.maintainers(Task::Unblock(kind), since),
            Who::Reviewers(names) if kind == BlockerKind::Remark => {
                falls_to(Side::Reviewer, names, Task::WeighRemark, since)
            }
            Who::Reviewers(names) => falls_to(Side::Reviewer, names, Task::Unblock(kind), since),
            Who::Nobody => nobody(Task::WaitForDependency, since),
        };
        Some(Move { blockers: blockers.list(), ..turn })
    }

    fn running(&self, holds: &Holds<'_>, blockers: &Blockers) -> Option<Move> {
        let (context, pull) = (self.context, self.context.pull);
        let active = quiet::last_activity(context);
        let is_quiet = TimeDelta::from_std(context.policy.quiet_period)
            .is_ok_and(|period| period.is_zero() || context.now - active >= period);
        if context.checks.state == CheckState::Running || blockers.awaits_a_check {
            Some(nobody(Task::WaitForChecks, self.committed))
        } else if !holds.bots.running.is_empty() || !holds.bots.missing.is_empty() {
            Some(nobody(Task::WaitForBot, self.committed))
        } else if pull.misses(&Fact::Conflict) {
            Some(nobody(Task::WaitForMergeability, self.committed))
        } else if pull.armed {
            Some(nobody(Task::Merging, self.passed_at()))
        } else {
            (!is_quiet).then(|| nobody(Task::WaitForQuiet, active))
        }
    }

    fn merge(&self) -> Move {
        let (context, people, since) = (self.context, &self.context.people, self.passed_at());
        let steering = people.steering_an_app();
        let has_access = context.pull.status.insider || !context.pull.status.fork;
        let author_can_merge = context.pull.author.is_some() && !people.is_apps() && has_access;
        let merger = context.policy.merger;
        if merger == Some(Merger::Maintainer) {
            self.maintainers(Task::Merge, since)
        } else if !steering.is_empty() {
            falls_to(Side::Owner, steering, Task::Merge, since)
        } else if merger.is_none() && !context.routes_by_body() && !author_can_merge {
            self.maintainers(Task::Merge, since)
        } else {
            self.owners(Task::Merge, since)
        }
    }

    fn passed_at(&self) -> Time {
        self.context.reviewers_passes().map(|verdict| verdict.at).max().unwrap_or(self.committed)
    }
}
