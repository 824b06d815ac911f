//! The gate's decision on one pull request, and the sentences that explain it.

use chrono::TimeDelta;
use serde::Serialize;

use super::parts::{self, cause};
use crate::gate::{Action, Decision};
use crate::model::{Naming, Obstacle, Reason};
use crate::render::page::{Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, terms};
use crate::text::phrase::span;

impl View for Decision {
    fn page(&self) -> Page {
        let word = if self.is_clear() {
            "CLEAR"
        } else if self.reason() == Reason::Error {
            "ERROR"
        } else {
            "DECLINED"
        };
        let head = self.head.as_ref().map(|head| format!("at {}", head.short())).unwrap_or_default();
        let opening = [
            Run::ours(word, tone(self)),
            Run::ours(place(self, Naming::Full), Tone::Label).to(self.url.as_ref()),
            Run::ours(format!("{head} ({}):", self.reason()), Tone::Plain),
        ];
        let headline = Paragraph::new(Flow::Wrap, opening.into_iter().chain(explanation(self)));
        let done = done(self).map(|done| Paragraph::from(Run::ours(done, Tone::Plain)));
        let in_the_way = also_in_the_way(self);

        let mut lines = vec![headline.text()];
        lines.extend(self.findings.iter().map(|finding| finding.line.clone()));
        lines.extend(in_the_way.iter().map(Paragraph::text));
        lines.extend(done.as_ref().map(Paragraph::text));

        let mut footer = vec![headline];
        for finding in &self.findings {
            footer.push(Paragraph::new(Flow::Bullet, [Run::theirs(&finding.message, Tone::Plain)]));
            let address = Run::ours(finding.subject.as_deref().unwrap_or_default(), Tone::Faint);
            footer.push(Paragraph::new(Flow::Verbatim, [address]));
        }
        footer.extend(remedy(self).map(|remedy| Run::ours(remedy, Tone::Plain).into()));
        if !in_the_way.is_empty() {
            let heading = if self.is_clear() { "It cannot merge yet:" } else { "Also in the way:" };
            footer.push(Run::ours(heading, Tone::Strong).into());
            footer.extend(in_the_way);
        }
        footer.extend(done);
        Page { lines, footer, problems: self.problems().to_vec(), ..Page::default() }
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

pub(super) fn place(decision: &Decision, naming: Naming) -> String {
    match (&decision.repo, decision.number) {
        (Some(repo), Some(number)) => naming.label(repo, number),
        _ => String::new(),
    }
}

pub(super) fn tone(decision: &Decision) -> Tone {
    if decision.is_clear() {
        Tone::Good
    } else if decision.reason() == Reason::Error {
        Tone::Danger
    } else {
        Tone::Warning
    }
}

pub(super) fn done(decision: &Decision) -> Option<String> {
    let list = |actions: &[Action]| actions.iter().map(Action::to_string).collect::<Vec<_>>().join(", ");
    if !decision.planned.is_empty() {
        return Some(format!("With --apply: {}.", list(&decision.planned)));
    }
    (!decision.actions.is_empty()).then(|| format!("Done: {}.", list(&decision.actions)))
}

/// What will release the pull request, if the gate declined it.
pub(super) fn remedy(decision: &Decision) -> Option<&'static str> {
    match decision.reason() {
        reason @ (Reason::NotReady | Reason::HeadMoved | Reason::Ineligible) => {
            Some(terms::reason(reason).next)
        }
        _ => decision.obstacle().map(|obstacle| obstacle.remedy),
    }
}

/// Every obstacle apart from the one that the gate declined for.
pub(super) fn others(decision: &Decision) -> Vec<&Obstacle> {
    if decision.reason() == Reason::NotReady || decision.actions.contains(&Action::Merged) {
        return Vec::new();
    }
    let holding = decision.holding.iter().skip(usize::from(decision.obstacle().is_some()));
    holding.chain(&decision.left_to_github).collect()
}

pub(super) fn also_in_the_way(decision: &Decision) -> Vec<Paragraph> {
    others(decision).into_iter().map(parts::obstacle).collect()
}

pub(super) fn explanation(decision: &Decision) -> Vec<Run> {
    let seconds = |seconds: u64| span(TimeDelta::seconds(seconds as i64));
    let period = seconds(decision.period.as_secs());
    let text = match (decision.reason(), decision.obstacle()) {
        (Reason::NotQuiet, Some(obstacle)) => {
            let left =
                format!("{} of the {period} quiet period to go, after", seconds(decision.remaining_seconds));
            return cause(&obstacle.clone().because(left));
        }
        (_, Some(obstacle)) => return cause(obstacle),
        (Reason::NotReady, _) => "it is a draft, closed or merged.".into(),
        (Reason::HeadMoved, _) => "the head is not the one expected.".into(),
        (Reason::Ineligible, _) => "it does not have the label.".into(),
        (Reason::QuietAndClean, _) => format!("quiet for {period}, with no unaddressed finding."),
        (Reason::Disabled, _) => "the quiet period is 0, so the conversation was not checked.".into(),
        _ => "not clear, because something could not be read or done.".into(),
    };
    vec![Run::ours(text, Tone::Plain)]
}
