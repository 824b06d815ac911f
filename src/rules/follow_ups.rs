//! Work that outlives a merge: a finding that nobody has answered, and a base that has been red since.

use super::assessment::Assessment;
use super::rule::Hit;
use super::{late_finding, unaddressed_finding};
use crate::analysis::obstacles::Who;
use crate::analysis::{Context, base};
use crate::model::{Fact, Move, Needs, RuleId, Task};

/// Whether it merged within the policy's `follow_up`.
pub fn is_recent(context: &Context<'_>) -> bool {
    context.policy.follow_up.is_some()
        && context.pull.merged_at >= Some(context.policy.follows_up_since(context.now))
}

/// What to read of a merged pull request to tell whether it needs a follow-up.
pub fn needs(assessment: &Assessment<'_>) -> Needs {
    let context = &assessment.context;
    let mut needs = Needs::from([Fact::Base]);
    if !is_recent(context) {
        return needs;
    }
    needs.extend(assessment.to_read());
    let red = base::red(context.pull, context.policy, context.now);
    if red.iter().any(|failure| failure.suspect == Some(context.pull.number)) {
        // They say whether that check is one that counts for pull requests.
        needs.extend([Fact::CheckList, Fact::Requirements]);
    }
    needs
}

/// The findings that are still to answer. This and [`turn`] take the context that `late::follow_up` gives.
pub(super) fn hits(context: &Context<'_>) -> Vec<(RuleId, Hit)> {
    let mut hits = Vec::new();
    for finding in context.findings_to_act_on() {
        let hit = match context.pull.merged_at {
            Some(merged_at) if finding.at > merged_at => late_finding::hit(finding, merged_at),
            _ => unaddressed_finding::hit(finding),
        };
        hits.push((context.rule_for(finding), hit));
    }
    hits.sort_by(|(rule, hit), (other_rule, other)| (rule, &hit.subject).cmp(&(other_rule, &other.subject)));
    hits
}

pub(super) fn turn(context: &Context<'_>) -> Option<Move> {
    let first = context.findings_to_act_on().map(|finding| finding.at).min()?;
    Some(context.obstacle(Task::FollowUp, Who::Owners).since(context.pull.merged_at.max(Some(first))).into())
}
