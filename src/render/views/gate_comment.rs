//! The comment that the gate keeps on a pull request.

use super::gate::cause;
use crate::gate::{Decision, Obstacle};
use crate::model::{Finding, GATE_MARKER, Name};
use crate::render::markdown::{self, code};
use crate::render::page::{Flow, Paragraph};
use crate::render::terms;
use crate::text::inert;

/// The same obstacle always gives the same text, so an unchanged comment is never edited.
pub fn comment(decision: &Decision) -> String {
    let Some(obstacle) = decision.obstacle() else {
        return format!("{GATE_MARKER}\n**pr-sweep:** nothing holds this pull request any more.");
    };
    let cause = markdown::paragraph(&Paragraph::new(Flow::Wrap, cause(obstacle, decision)));
    let findings =
        if *obstacle == Obstacle::Findings { list(&decision.findings) + "\n" } else { String::new() };
    let (who, remedy) = (who(obstacle, decision), terms::remedy(obstacle));
    format!(
        "{GATE_MARKER}\n**pr-sweep:** auto-merge is held: {cause}\n\n{findings}**Whose move:** {who}. {remedy}"
    )
}

fn who(obstacle: &Obstacle, decision: &Decision) -> String {
    let names = match obstacle {
        Obstacle::NotQuiet | Obstacle::ReviewRunning(_) | Obstacle::RunningChecks | Obstacle::Stacked(_) => {
            return "nobody".into();
        }
        Obstacle::Findings
        | Obstacle::FailingChecks(_)
        | Obstacle::CancelledChecks(_)
        | Obstacle::HeadMoved
        | Obstacle::DroppedByQueue => &decision.next[..],
        Obstacle::ChangesRequested(names) | Obstacle::NoVerdict(names) => names,
        _ => &[],
    };
    if names.is_empty() { "a maintainer".into() } else { code(&inert::excerpt(&Name::join(names), 300)) }
}

fn list(findings: &[Finding]) -> String {
    /// GitHub takes 65,536 characters.
    const ROOM: usize = 60_000;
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
