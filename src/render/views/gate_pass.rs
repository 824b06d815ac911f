//! The gate's decisions on every labelled pull request, as a table.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::gate::{also_in_the_way, done, explanation, place, remedy, tone};
use super::parts::titled;
use crate::analysis::obstacles::quiet::ABOUT_CHATTER;
use crate::gate::{Action, Decision, Pass};
use crate::model::{CheckState, Obstacle, Reason};
use crate::render::View;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::text::phrase::{count, listing};

const COLUMNS: &[Column] =
    &[Column { title: "Pull request", share: None }, Column { title: "Outcome", share: Some(22) }];

/// How many findings a row lists.
const MOST_FINDINGS: usize = 3;

/// What became of a pull request.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Outcome {
    Failed,
    Waiting,
    Unlabelled,
    Declined,
    Merged,
    #[strum(to_string = "would merge")]
    WouldMerge,
    #[strum(to_string = "ready to merge")]
    Ready,
    Armed,
    #[strum(to_string = "would be armed")]
    WouldBeArmed,
    Updated,
    #[strum(to_string = "would be updated")]
    WouldBeUpdated,
    /// The gate does not object, and did nothing.
    Clear,
}

impl View for Pass {
    fn page(&self) -> Page {
        let mut page = Page { columns: COLUMNS.to_vec(), problems: self.problems.clone(), ..Page::default() };
        let shared_notes = shared_notes(self);
        let mut remedies_shown = HashSet::new();
        for decision in &self.decisions {
            let name = Run::ours(place(decision, self.naming), Tone::Label).to(decision.url.as_ref());
            let mut about: Cell = titled(name, None, &decision.title);
            for mut detail in details(decision) {
                // A remedy is the only faint text here. Many pull requests share one, so it is given once.
                detail.runs.retain(|run| run.tone != Tone::Faint || remedies_shown.insert(run.text.clone()));
                about.push(detail);
            }
            let own_notes = decision.notes.iter().filter(|note| !shared_notes.contains_key(note));
            about.extend(own_notes.map(|note| bullet(vec![Run::theirs(note, Tone::Faint)])));

            let mut state: Cell = vec![Run::ours(outcome(decision).to_string(), tone(decision)).into()];
            state.extend(side_effects(decision).map(|effect| Run::ours(effect, Tone::Faint).into()));
            page.rows.push(vec![about, state]);
            page.lines.push(line(decision, self));
        }
        for (note, places) in shared_notes {
            page.footer.push(Run::theirs(format!("{}: {note}", places.join(", ")), Tone::Faint).into());
        }
        page.footer.push(total(self));
        page
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

/// The notes that several pull requests have, each with the names of those pull requests.
fn shared_notes(pass: &Pass) -> IndexMap<&String, Vec<String>> {
    let mut places = IndexMap::<&String, Vec<String>>::new();
    for decision in &pass.decisions {
        for note in &decision.notes {
            places.entry(note).or_default().push(place(decision, pass.naming));
        }
    }
    places.retain(|_, places| places.len() > 1);
    places
}

fn line(decision: &Decision, pass: &Pass) -> String {
    let name = place(decision, pass.naming.for_lines());
    let why = Paragraph::new(Flow::Wrap, explanation(decision));
    let mut parts = vec![format!("{name} {}: {}", decision.reason(), why.text())];
    parts.extend(also_in_the_way(decision).iter().map(Paragraph::text));
    parts.extend(done(decision).map(|done| format!("[{done}]")));
    parts.join(" ")
}

fn total(pass: &Pass) -> Paragraph {
    let mut outcomes = IndexMap::<Outcome, usize>::new();
    for decision in &pass.decisions {
        *outcomes.entry(outcome(decision)).or_default() += 1;
    }
    let counts: Vec<String> =
        outcomes.iter().map(|(outcome, number)| format!("{number} {outcome}")).collect();
    let place = count(pass.repositories, "repository");
    let ending =
        if counts.is_empty() { format!("in {place}.") } else { format!("in {place}: {}.", listing(&counts)) };
    let pulls = format!("{} with the label", count(pass.decisions.len(), "pull request"));
    Paragraph::new(
        Flow::Wrap,
        [
            Run::ours(pulls, Tone::Plain),
            Run::theirs(&pass.label, Tone::Plain),
            Run::ours(ending, Tone::Plain),
        ],
    )
}

fn outcome(decision: &Decision) -> Outcome {
    match decision.reason() {
        Reason::Error => Outcome::Failed,
        Reason::Ineligible => Outcome::Unlabelled,
        _ if decision.actions.contains(&Action::Updated) => Outcome::Updated,
        _ if decision.planned.contains(&Action::Updated) => Outcome::WouldBeUpdated,
        _ if decision.refused_update.is_some() => Outcome::Declined,
        Reason::QuietAndClean | Reason::Disabled => outcome_when_clear(decision),
        _ if decision.obstacle().is_some_and(Obstacle::clears_by_itself) => Outcome::Waiting,
        _ if decision.holding.iter().all(|held| held.clears_by_itself() || held.is_left_to_an_update())
            && decision.obstacle().is_some() =>
        {
            Outcome::Waiting
        }
        _ => Outcome::Declined,
    }
}

fn outcome_when_clear(decision: &Decision) -> Outcome {
    let did = |action| decision.actions.contains(&action);
    let would = |action| decision.planned.contains(&action);
    if did(Action::Merged) {
        Outcome::Merged
    } else if would(Action::Merged) {
        Outcome::WouldMerge
    } else if did(Action::Ready) || would(Action::Ready) {
        Outcome::Ready
    } else if did(Action::Armed) || decision.was_armed {
        Outcome::Armed
    } else if would(Action::Armed) {
        Outcome::WouldBeArmed
    } else {
        Outcome::Clear
    }
}

fn side_effects(decision: &Decision) -> impl Iterator<Item = &'static str> {
    let effects = [
        (decision.actions.contains(&Action::Disarmed), "disarmed"),
        (decision.planned.contains(&Action::Disarmed), "would disarm"),
        (decision.actions.contains(&Action::Commented), "commented"),
        (decision.planned.contains(&Action::Commented), "would comment"),
    ];
    effects.into_iter().filter_map(|(happens, effect)| happens.then_some(effect))
}

fn bullet(runs: Vec<Run>) -> Paragraph {
    Paragraph::new(Flow::Bullet, runs)
}

/// Why the pull request has not merged.
fn details(decision: &Decision) -> Vec<Paragraph> {
    let mut details = Vec::new();
    match remedy(decision) {
        Some(_) if matches!(outcome(decision), Outcome::Updated | Outcome::WouldBeUpdated) => {
            details.push(bullet(explanation(decision)))
        }
        // The findings speak for themselves, and so does the end of a quiet period.
        Some(_) if decision.reason() == Reason::Findings => {}
        Some(remedy) if decision.reason() == Reason::NotQuiet && remedy != ABOUT_CHATTER => {
            details.push(bullet(explanation(decision)))
        }
        Some(remedy) => {
            details.push(bullet([explanation(decision), vec![Run::ours(remedy, Tone::Faint)]].concat()))
        }
        None => {
            for problem in decision.problems() {
                details.push(bullet(vec![Run::theirs(&problem.failure.message, Tone::Danger)]));
            }
        }
    }
    for finding in decision.findings.iter().take(MOST_FINDINGS) {
        details.push(bullet(vec![Run::theirs(&finding.message, Tone::Plain).to(finding.urls.first())]));
    }
    if decision.findings.len() > MOST_FINDINGS {
        let more = count(decision.findings.len() - MOST_FINDINGS, "more finding");
        details.push(bullet(vec![Run::ours(format!("and {more}"), Tone::Plain)]));
    }
    details.extend(also_in_the_way(decision));
    if details.is_empty() && matches!(outcome(decision), Outcome::Armed | Outcome::WouldBeArmed) {
        let is_running = decision.checks.state == CheckState::Running;
        let wait = if is_running { "its checks are running." } else { "GitHub has yet to merge it." };
        details.push(bullet(vec![Run::ours(wait, Tone::Plain)]));
    }
    details
}
