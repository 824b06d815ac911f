//! Review findings that no commit has answered and nobody has acknowledged.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::analysis::{Kind, ReviewFinding};
use crate::model::{Location, Name, RuleId};
use crate::text::inert;

pub const RULE: Rule = Rule {
    id: RuleId::UnaddressedFinding,
    what: "A reviewer or a bot has pointed out a defect, and nothing has answered it. That covers an inline thread other than a nit, a point reopened in a reply or marked P0 to P2 or blocking, a change request, and `Verdict: FAIL`. \
           A commit answers an inline finding only if it changes that file, and a P0 or P1 needs a reply as well. An \"Update branch\" merge, an empty commit \
           and a rebase answer nothing.",
    why: "Review bots post minutes after the last push, and auto-merge fires before anyone has read them.",
    fix: "Push a fix. If the fix is in another file, or the finding is a P0 or P1, say so in the thread. If the finding is wrong, someone other than the author resolves its thread, or a login in \
          `reviewers` or `maintainers` comments `Ack: URL` with the finding's address. The author may do either only if they are in `selfReview`.",
    check: Check::PullRequest(hits),
};

fn hits(context: &Context<'_>) -> Vec<Hit> {
    let explained = |finding: &ReviewFinding<'_>| {
        let mut hit = hit(finding);
        if finding.outlived_a_push && finding.is_grave() {
            hit.message += " (still open, as a P0 or P1 needs both a change to this file and a reply that says what was fixed)";
        } else if finding.outlived_a_push {
            hit.message += " (still open, as no push has changed this file: change it, or reply with where it was fixed or why not)";
        }
        hit
    };
    context.unaddressed().map(explained).collect()
}

pub fn hit(finding: &ReviewFinding<'_>) -> Hit {
    Hit {
        severity: finding.severity,
        by: finding.author.cloned(),
        location: finding.thread.map(Location::from),
        urls: finding.urls.iter().copied().cloned().collect(),
        ..Hit::about(finding.url, message(finding))
    }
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
