//! The comment that the gate keeps on a pull request.

use super::gate::others;
use super::parts::{self, cause};
use crate::gate::Decision;
use crate::model::{Finding, GATE_MARKER, Name, Obstacle, Reason, Side};
use crate::render::markdown::{self, code};
use crate::render::page::{Flow, Paragraph};
use crate::render::terms;
use crate::text::inert;

/// The same obstacles always give the same text, so an unchanged comment is never edited.
pub fn comment(decision: &Decision) -> String {
    const MOST_ITEMS: usize = 10;
    if let Some(words) = &decision.refusal {
        // GitHub's own words seldom name this cause.
        let about_workflows = if decision.edits_a_workflow {
            format!("\n\n{}", terms::WORKFLOWS_PERMISSION)
        } else {
            String::new()
        };
        return format!(
            "{GATE_MARKER}\n**pr-sweep:** the gate does not object, but GitHub refuses to merge this pull request: {}\n\n\
             **Whose move:** a maintainer. The gate tries again on each pass.{about_workflows}",
            code(words),
        );
    }
    if let Some(words) = &decision.refused_update {
        return format!(
            "{GATE_MARKER}\n**pr-sweep:** this pull request needs its base merged in, but GitHub refuses to update its branch: {}\n\n\
             **Whose move:** its owners. Update the branch by hand. The gate also tries again on each pass.",
            code(words),
        );
    }
    let mut others = others(decision);
    // These would have the comment edited again and again.
    others.retain(|other| !other.clears_by_itself());
    let mut items = String::new();
    for other in others.iter().take(MOST_ITEMS) {
        items += &format!(
            "- {}\n",
            markdown::paragraph(&Paragraph { flow: Flow::Wrap, ..parts::obstacle(other) })
        );
    }
    let Some(obstacle) = decision.obstacle() else {
        let Some(first) = others.first() else {
            return format!("{GATE_MARKER}\n**pr-sweep:** nothing holds this pull request any more.");
        };
        return format!(
            "{GATE_MARKER}\n**pr-sweep:** the gate does not object, but this pull request cannot merge yet.\n\n{items}\n**Whose move:** {}.",
            who(first)
        );
    };
    let cause = markdown::paragraph(&Paragraph::new(Flow::Wrap, cause(obstacle)));
    let findings = list(&decision.findings) + "\n";
    let evidence = match &obstacle.url {
        _ if decision.reason() == Reason::Findings => findings.clone(),
        Some(url) => format!("{url}\n\n"),
        None => String::new(),
    };
    let mut comment = format!(
        "{GATE_MARKER}\n**pr-sweep:** auto-merge is held: {cause}\n\n{evidence}**Whose move:** {}. {}",
        who(obstacle),
        obstacle.remedy
    );
    if !decision.is_by_label {
        comment += " Then run the gate again.";
    }
    if !items.is_empty() {
        comment += &format!("\n\nAlso in the way:\n{}", items.trim_end());
    }
    if !decision.findings.is_empty() && decision.reason() != Reason::Findings {
        comment += &format!("\n\nThe findings:\n{}", findings.trim_end());
    }
    comment
}

fn who(obstacle: &Obstacle) -> String {
    match obstacle.side {
        Side::None => "nobody".into(),
        _ if obstacle.next.is_empty() => "a maintainer".into(),
        _ => code(&inert::excerpt(&Name::join(&obstacle.next), 300)),
    }
}

fn list(findings: &[Finding]) -> String {
    /// GitHub takes 65,536 characters.
    const ROOM: usize = 45_000;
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
