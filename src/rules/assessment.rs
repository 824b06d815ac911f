//! All that is known of one pull request. The table, orders, the gate and the reader all start from this.

use super::rule::Hit;
use super::{all, review_loop};
use crate::analysis::obstacles::{self, Caller, Found};
use crate::analysis::{Context, Mode, Texts, late, needs, whose_move};
use crate::model::{CheckState, Fact, Move, Needs, PullRequest, RuleId, State, Task};
use crate::policy::Policy;

pub struct Assessment<'a> {
    pub context: Context<'a>,
    /// What the rules report, in the order in which findings are listed.
    pub hits: Vec<(RuleId, Hit)>,
    pub turn: Move,
    /// The obstacles, and the facts without which all this is incomplete.
    pub found: Found,
}

/// An audit leaves late findings out unless `with_late` is set.
pub fn assess(mut context: Context<'_>, caller: Caller, with_late: bool) -> Assessment<'_> {
    let mut hits = all::before_the_move(&context, with_late);
    let fired: Vec<RuleId> = hits.iter().map(|(rule, _)| *rule).collect();
    let mut found = if context.mode == Mode::Current || caller == Caller::Gate {
        obstacles::find(&context, &fired, caller)
    } else {
        Found { needs: context.policy.needs(), ..Found::default() }
    };
    if context.policy.max_review_rounds.is_some_and(|most| review_loop::failures(&context).len() >= most) {
        found.needs.insert(Fact::Commits);
    }
    // A check that has yet to begin is a running one.
    let awaits_checks = found.obstacles.iter().any(|obstacle| obstacle.task == Task::WaitForChecks);
    if awaits_checks && matches!(context.checks.state, CheckState::Passing | CheckState::None) {
        context.checks.state = CheckState::Running;
    }
    let mut turn = whose_move(&context, &found.obstacles, !fired.is_empty());
    hits.extend(all::about_the_move(&context, &turn));
    if hits.iter().any(|(rule, _)| *rule == RuleId::Overdue) {
        turn.cover.call_in(context.helpers(), &mut turn.next);
    }
    hits.sort_by_cached_key(|(rule, hit)| (*rule, hit.subject.as_deref().map(str::to_lowercase)));
    Assessment { context, hits, turn, found }
}

/// Assesses a pull request that is still being read, to learn what to read next.
pub fn assess_so_far<'a>(
    pull: &'a PullRequest,
    policy: &'a Policy,
    texts: &Texts,
    caller: Caller,
) -> Assessment<'a> {
    let now = pull.status.read_at.unwrap_or(pull.details.read_at);
    assess(Context::new(Mode::of(pull), pull, policy, now, texts), caller, false)
}

impl Assessment<'_> {
    /// What it asked for, and what is worth reading though it can do without.
    pub fn to_read(&self) -> Needs {
        let mut to_read = self.found.needs.clone();
        if self.context.pull.state == State::Open {
            to_read.insert(Fact::Conflict);
        } else {
            to_read.extend(needs::of_findings(&self.context));
            // Who had standing after the merge decides which late comments are findings.
            to_read.extend(late::afterwards(&self.context).iter().flat_map(needs::of_findings));
        }
        to_read
    }
}
