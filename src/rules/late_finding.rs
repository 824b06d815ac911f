//! Review findings that came after the merge, which nothing else would ever show.

use super::rule::{Check, Hit, Rule};
use super::unaddressed_finding;
use crate::analysis::{Context, Mode, ReviewFinding, late};
use crate::model::{RuleId, Time};
use crate::text::phrase;

pub const RULE: Rule = Rule {
    id: RuleId::LateFinding,
    what: "A review finding was raised after the pull request merged, and nobody has resolved its thread, replied to it as an \
           owner, taken it back or acknowledged it. `sweep --merged N --late` reports it, and a P0 to P2 is a follow-up in every sweep.",
    why: "Review bots often post a minute or two after a quick merge, and nobody looks at a merged pull request.",
    fix: "Fix it in a new pull request and say so in its thread, or resolve the thread. If it happens often, let the gate wait \
          for that bot.",
    check: Check::PullRequest(hits),
};

pub fn hits(context: &Context<'_>) -> Vec<Hit> {
    let (Mode::Audit(merged_at), Some(afterwards)) = (context.mode, late::afterwards(context)) else {
        return Vec::new();
    };
    late::unanswered(&afterwards).into_iter().map(|finding| hit(finding, merged_at)).collect()
}

pub fn hit(finding: &ReviewFinding<'_>, merged_at: Time) -> Hit {
    let mut hit = unaddressed_finding::hit(finding);
    hit.message += &format!(" ({} after the merge)", phrase::span(finding.at - merged_at));
    hit
}
