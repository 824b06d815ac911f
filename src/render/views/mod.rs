//! One view for each kind of result.

mod diff;
mod dispatch;
mod explanation;
mod gate;
mod levels;
mod roster;
mod sweep;

pub use explanation::Explanation;
pub use gate::comment as gate_comment;
pub use levels::Levels;
pub use roster::Roster;
pub use sweep::SweepView;

use super::page::{Flow, Paragraph, Run, Tone};
use crate::model::{Finding, Number, RepoName, RuleId};

/// `#7`, or `OWNER/REPO#7` where a number alone could be ambiguous.
fn label(repo: &RepoName, number: Number, qualified: bool) -> String {
    if qualified { format!("{repo}{number}") } else { number.to_string() }
}

/// A finding as an item of a list, with a remark on its age in front if there is one.
fn bullet(finding: &Finding, age: Option<Run>) -> Paragraph {
    let tone = if finding.rule == RuleId::UnaddressedFinding { Tone::Danger } else { Tone::Warning };
    let rule = Run::ours(format!("{}:", finding.rule), tone).to(finding.urls.first());
    Paragraph::new(Flow::Bullet, age.into_iter().chain([rule, Run::theirs(&finding.message, Tone::Plain)]))
}
