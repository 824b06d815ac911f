//! The gate's decisions, for one pull request and for a pass.

use chrono::TimeDelta;
use serde::Serialize;

use super::parts::{label, titled};
use crate::gate::{Action, Decision, Obstacle, Pass, Reason};
use crate::model::Name;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, terms};
use crate::text::inert;
use crate::text::phrase::{count, span};

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: None },
    Column { title: "Answer", share: Some(22) },
    Column { title: "Done", share: Some(13) },
];

impl View for Decision {
    fn page(&self) -> Page {
        let word = match self.reason() {
            Reason::Error => "ERROR",
            _ if self.is_clear() => "CLEAR",
            _ => "DECLINED",
        };
        let head = self.head.as_ref().map(|head| format!("at {}", head.short())).unwrap_or_default();
        let opening = [
            Run::ours(word, tone(self)),
            Run::ours(place(self, true), Tone::Label).to(self.url.as_ref()),
            Run::ours(format!("{head} ({}):", self.reason()), Tone::Plain),
        ];
        let headline = Paragraph::new(Flow::Wrap, opening.into_iter().chain(explanation(self)));
        let done = (!self.actions.is_empty())
            .then(|| Paragraph::from(Run::ours(format!("Done: {}.", done(self)), Tone::Plain)));

        let mut lines = vec![headline.text()];
        lines.extend(self.findings.iter().map(|finding| finding.line.clone()));
        lines.extend(done.as_ref().map(Paragraph::text));

        let mut footer = vec![headline];
        for finding in &self.findings {
            footer.push(Paragraph::new(Flow::Bullet, [Run::theirs(&finding.message, Tone::Plain)]));
            let address = Run::ours(finding.subject.as_deref().unwrap_or_default(), Tone::Faint);
            footer.push(Paragraph::new(Flow::Verbatim, [address]));
        }
        footer.extend(self.obstacle().map(|obstacle| Run::ours(terms::remedy(obstacle), Tone::Plain).into()));
        footer.extend(done);
        Page { lines, footer, problems: self.problems().to_vec(), ..Page::default() }
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

impl View for Pass {
    fn page(&self) -> Page {
        let qualified = self.repositories > 1;
        let mut page = Page { columns: COLUMNS, problems: self.problems.clone(), ..Page::default() };
        for decision in &self.decisions {
            let why = Paragraph::new(Flow::Wrap, explanation(decision));
            let suffix =
                if decision.actions.is_empty() { String::new() } else { format!(" [{}]", done(decision)) };
            page.lines.push(format!(
                "{} {}: {}{suffix}",
                place(decision, qualified),
                decision.reason(),
                why.text()
            ));

            let name = Run::ours(place(decision, qualified), Tone::Label).to(decision.url.as_ref());
            let mut about: Cell = titled(name, None, &decision.title);
            about.push(why);
            about.extend(
                decision
                    .notes
                    .iter()
                    .map(|note| Paragraph::new(Flow::Bullet, [Run::theirs(note, Tone::Faint)])),
            );
            let state = match decision.actions[..] {
                [] if decision.was_armed && decision.is_clear() => Run::ours("stays armed", Tone::Faint),
                _ => Run::ours(done(decision), Tone::Strong),
            };
            page.rows.push(vec![
                about,
                vec![Run::ours(decision.reason().to_string(), tone(decision)).into()],
                vec![state.into()],
            ]);
        }
        // Without --apply nothing is ever done.
        if page.rows.iter().all(|row| row[2].iter().all(|done| done.runs.is_empty())) {
            page.columns = &COLUMNS[..2];
            page.rows.iter_mut().for_each(|row| row.truncate(2));
        }
        let clear = self.decisions.iter().filter(|decision| decision.is_clear()).count();
        let total = format!(
            "{clear} clear of {} in {}, by the label",
            count(self.decisions.len(), "pull request"),
            count(self.repositories, "repository")
        );
        page.footer.push(Paragraph::new(
            Flow::Wrap,
            [Run::ours(total, Tone::Plain), Run::theirs(&self.label, Tone::Plain)],
        ));
        page
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

fn place(decision: &Decision, qualified: bool) -> String {
    decision
        .repo
        .as_ref()
        .zip(decision.number)
        .map(|(repo, number)| label(repo, number, qualified))
        .unwrap_or_default()
}

fn tone(decision: &Decision) -> Tone {
    match decision.reason() {
        Reason::Error => Tone::Danger,
        _ if decision.is_clear() => Tone::Good,
        _ => Tone::Warning,
    }
}

fn done(decision: &Decision) -> String {
    decision.actions.iter().map(Action::to_string).collect::<Vec<_>>().join(", ")
}

fn explanation(decision: &Decision) -> Vec<Run> {
    let seconds = |seconds: u64| span(TimeDelta::seconds(seconds as i64));
    let period = seconds(decision.period.as_secs());
    let text = match (decision.obstacle(), decision.reason()) {
        (Some(Obstacle::NotQuiet), _) => {
            format!("{} of the {period} quiet period to go.", seconds(decision.remaining_seconds))
        }
        (Some(obstacle), _) => return cause(obstacle, decision),
        (None, Reason::QuietAndClean) => format!("quiet for {period}, with no unaddressed finding."),
        (None, Reason::Disabled) => "the quiet period is 0, so the conversation was not checked.".into(),
        (None, _) => "not clear, because something could not be read or done.".into(),
    };
    vec![Run::ours(text, Tone::Plain)]
}

/// It holds no time, so that it reads the same for as long as the obstacle stands.
pub(super) fn cause(obstacle: &Obstacle, decision: &Decision) -> Vec<Run> {
    let (ours, theirs) = match obstacle {
        Obstacle::NotReady => ("it is a draft, closed or merged.".into(), String::new()),
        Obstacle::HeadMoved => ("the head is not the one expected.".into(), String::new()),
        Obstacle::Unlabelled => ("it does not have the label.".into(), String::new()),
        Obstacle::HoldLabel(label) => ("it has the label".into(), label.clone()),
        Obstacle::DisarmedBy(login) => (
            "auto-merge was turned off by".into(),
            login.as_ref().map_or("a deleted account", |login| login.as_str()).into(),
        ),
        Obstacle::DroppedByQueue => ("it was taken out of the merge queue.".into(), String::new()),
        Obstacle::Findings => {
            (format!("{}.", count(decision.findings.len(), "unaddressed finding")), String::new())
        }
        Obstacle::ChangesRequested(names) => ("a change request still stands from".into(), Name::join(names)),
        Obstacle::Stacked(parent) => (format!("it is stacked on {parent}."), String::new()),
        Obstacle::ReviewRunning(bots) => ("a review is under way by".into(), bots.join(", ")),
        Obstacle::NotQuiet => ("the quiet period has started again.".into(), String::new()),
        Obstacle::NeverQuiet => ("still not quiet after three periods.".into(), String::new()),
        Obstacle::NotReviewed(bots) => ("no review of the current work from".into(), Name::join(bots)),
        Obstacle::NoVerdict(names) if names.is_empty() => {
            ("it has no reviewer other than its owners.".into(), String::new())
        }
        Obstacle::NoVerdict(names) => ("no pass on the current work from".into(), Name::join(names)),
        Obstacle::FailingChecks(names) if names.is_empty() => ("a check is failing.".into(), String::new()),
        Obstacle::FailingChecks(names) => ("these checks fail:".into(), names.join(", ")),
        Obstacle::CancelledChecks(names) => ("these checks were cancelled:".into(), names.join(", ")),
        Obstacle::RunningChecks => ("checks are running.".into(), String::new()),
        Obstacle::ForkWithoutChecks => {
            ("it comes from a fork, and no check has passed.".into(), String::new())
        }
        Obstacle::UnreadableChecks => {
            ("its checks may not be green, and the token cannot read them.".into(), String::new())
        }
    };
    vec![Run::ours(ours, Tone::Plain), Run::theirs(inert::excerpt(&theirs, 300), Tone::Strong)]
}
