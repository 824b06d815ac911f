//! Review findings that no commit has answered and nobody has acknowledged.
//!
//! The gate calls [`hits`] itself, so the two always agree and `disable` cannot reach the gate.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::analysis::{Kind, ReviewFinding};
use crate::model::{Location, Name, RuleId};
use crate::text::inert;

pub const RULE: Rule = Rule {
    id: RuleId::UnaddressedFinding,
    what: "Since the last real change, a reviewer has opened an inline thread that is no nit, marked a point P0 to P2 or \
           blocking, requested changes or written `Verdict: FAIL`, or a bot has asserted a defect, and it was neither \
           taken back nor acknowledged. An \"Update branch\" merge, an empty commit and a rebase answer nothing.",
    why: "Review bots post minutes after the last push, and auto-merge fires before anyone has read them.",
    fix: "Push a fix. If the finding is wrong, someone other than the author resolves its thread, or a login in \
          `reviewers` or `maintainers` comments `Ack: URL` with the finding's address.",
    check: Check::PullRequest(hits),
};

pub fn hits(context: &Context<'_>) -> Vec<Hit> {
    let hit = |finding: &ReviewFinding<'_>| Hit {
        severity: finding.severity,
        by: finding.author.cloned(),
        location: finding.thread.map(Location::from),
        urls: finding.urls.iter().copied().cloned().collect(),
        ..Hit::about(finding.url, message(finding))
    };
    context.unaddressed().map(hit).collect()
}

fn message(finding: &ReviewFinding<'_>) -> String {
    let what = match (finding.severity, finding.kind) {
        (Some(severity), _) => &severity.to_string(),
        (None, Kind::ThreadOpening) => "comment",
        (None, Kind::Reply) => "reply",
        (None, Kind::TopLevel) => "finding",
        (None, Kind::ChangeRequest) => "change request",
        (None, Kind::FailingVerdict) => "Verdict: FAIL",
    };
    let mut message = format!("{what} from {}", finding.author.map_or("a deleted account", Name::as_str));
    if let Some(thread) = finding.thread {
        message += &format!(" on {}", thread.path);
    }
    if !finding.gist.is_empty() {
        message += &format!(": {}", inert::excerpt(&finding.gist, 90));
    }
    message
}
