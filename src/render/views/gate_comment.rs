//! The comment that the gate keeps on a pull request.

use super::gate::{also_in_the_way, cause};
use crate::analysis::blockers::Who;
use crate::gate::{Decision, Obstacle};
use crate::model::{CheckState, Finding, GATE_MARKER, Name};
use crate::render::markdown::{self, code};
use crate::render::page::{Flow, Paragraph};
use crate::render::terms;
use crate::text::inert;

/// The same obstacle always gives the same text, so an unchanged comment is never edited.
pub fn comment(decision: &Decision) -> String {
    const MOST_ITEMS: usize = 10;
    if let Some(words) = &decision.refusal {
        return format!(
            "{GATE_MARKER}\n**pr-sweep:** the gate does not object, but GitHub refuses to merge this pull request: {}\n\n\
             **Whose move:** a maintainer. The gate tries again on each pass.{}",
            code(words),
            about_workflows(decision)
        );
    }
    let mut others = String::new();
    for item in also_in_the_way(decision).into_iter().take(MOST_ITEMS) {
        others += &format!("- {}\n", markdown::paragraph(&Paragraph { flow: Flow::Wrap, ..item }));
    }
    let Some(obstacle) = decision.obstacle() else {
        if others.is_empty() {
            return format!("{GATE_MARKER}\n**pr-sweep:** nothing holds this pull request any more.");
        }
        let is_broken = decision.conflict == Some(true) || decision.checks.state == CheckState::Failing;
        let who = if is_broken { &Who::Owners } else { decision.blocked_on.as_ref().unwrap_or(&Who::Owners) };
        return format!(
            "{GATE_MARKER}\n**pr-sweep:** the gate does not object, but this pull request cannot merge yet.\n\n{others}\n**Whose move:** {}.",
            names(who, decision)
        );
    };
    let cause = markdown::paragraph(&Paragraph::new(Flow::Wrap, cause(obstacle, decision)));
    let evidence = match obstacle {
        Obstacle::Findings => list(&decision.findings) + "\n",
        Obstacle::Blocked(blocker, _) => {
            blocker.url.as_ref().map(|url| format!("{url}\n\n")).unwrap_or_default()
        }
        _ => String::new(),
    };
    let (who, remedy) = (names(&who(obstacle, decision), decision), terms::remedy(obstacle));
    let mut comment = format!(
        "{GATE_MARKER}\n**pr-sweep:** auto-merge is held: {cause}\n\n{evidence}**Whose move:** {who}. {remedy}"
    );
    if matches!(obstacle, Obstacle::DisarmedByGitHub(_)) {
        comment += &about_workflows(decision);
    }
    if !others.is_empty() {
        comment += &format!("\n\nAlso in the way:\n{}", others.trim_end());
    }
    comment
}

/// GitHub's own words seldom name this cause.
fn about_workflows(decision: &Decision) -> String {
    if decision.edits_a_workflow { format!("\n\n{}", terms::WORKFLOWS_PERMISSION) } else { String::new() }
}

fn who(obstacle: &Obstacle, decision: &Decision) -> Who {
    match obstacle {
        Obstacle::NotQuiet | Obstacle::ReviewRunning(_) | Obstacle::RunningChecks | Obstacle::Stacked(_) => {
            Who::Nobody
        }
        Obstacle::FailingChecks(_)
        | Obstacle::CancelledChecks(_)
        | Obstacle::HeadMoved
        | Obstacle::OwnerLabel(_)
        | Obstacle::DroppedByQueue => Who::Owners,
        Obstacle::Findings => Who::Reviewers(decision.next.clone()),
        Obstacle::ChangesRequested(names) | Obstacle::NoVerdict(names) => Who::Reviewers(names.clone()),
        Obstacle::Blocked(_, who) => who.clone(),
        _ => Who::Maintainers,
    }
}

fn names(who: &Who, decision: &Decision) -> String {
    let names = match who {
        Who::Nobody => return "nobody".into(),
        Who::Owners => &decision.owners[..],
        Who::Reviewers(names) => names,
        Who::Maintainers => &[],
    };
    if names.is_empty() { "a maintainer".into() } else { code(&inert::excerpt(&Name::join(names), 300)) }
}

fn list(findings: &[Finding]) -> String {
    /// GitHub takes 65,536 characters.
    const ROOM: usize = 55_000;
    let mut list = String::new();
    for (index, finding) in findings.iter().enumerate() {
        let item =
            format!("- {} {}\n", code(&finding.message), finding.subject.as_deref().unwrap_or_default());
        if list.len() + item.len() > ROOM {
            list += &format!("- and {} more\n", findings.len() - index);
            break;
        }
        list += &item;
    }
    list
}
