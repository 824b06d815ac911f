//! The gate's decisions, for one pull request and for a pass.

use chrono::TimeDelta;
use serde::Serialize;

use indexmap::IndexMap;

use super::parts::{blocker, label, titled};
use crate::gate::{Action, Decision, Obstacle, Pass, Reason};
use crate::model::{CheckState, Name};
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, terms};
use crate::text::inert;
use crate::text::phrase::{count, listing, span};

const COLUMNS: &[Column] =
    &[Column { title: "Pull request", share: None }, Column { title: "Outcome", share: Some(22) }];
/// How many findings a row of a pass lists.
const MOST_FINDINGS: usize = 3;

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
            Run::ours(place(self, true), Tone::Label).to(self.url.as_ref()),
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
        footer.extend(self.obstacle().map(|obstacle| Run::ours(terms::remedy(obstacle), Tone::Plain).into()));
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

impl View for Pass {
    fn page(&self) -> Page {
        let qualified = self.repositories > 1;
        let mut page = Page { columns: COLUMNS.to_vec(), problems: self.problems.clone(), ..Page::default() };
        let mut outcomes = IndexMap::<&str, usize>::new();
        for decision in &self.decisions {
            let (name, outcome) = (place(decision, qualified), outcome(decision));
            *outcomes.entry(outcome).or_default() += 1;
            let why = Paragraph::new(Flow::Wrap, explanation(decision));
            let mut line = vec![format!("{name} {}: {}", decision.reason(), why.text())];
            line.extend(also_in_the_way(decision).iter().map(Paragraph::text));
            line.extend(done(decision).map(|done| format!("[{done}]")));
            page.lines.push(line.join(" "));

            let mut about: Cell =
                titled(Run::ours(name, Tone::Label).to(decision.url.as_ref()), None, &decision.title);
            about.extend(details(decision));
            let mut state: Cell = vec![Run::ours(outcome, tone(decision)).into()];
            state.extend(side_effects(decision).map(|effect| Run::ours(effect, Tone::Faint).into()));
            page.rows.push(vec![about, state]);
        }
        let pulls =
            Run::ours(format!("{} with the label", count(self.decisions.len(), "pull request")), Tone::Plain);
        let counts: Vec<String> =
            outcomes.iter().map(|(outcome, number)| format!("{number} {outcome}")).collect();
        let place = count(self.repositories, "repository");
        let ending = if counts.is_empty() {
            format!("in {place}.")
        } else {
            format!("in {place}: {}.", listing(&counts))
        };
        page.footer.push(Paragraph::new(
            Flow::Wrap,
            [pulls, Run::theirs(&self.label, Tone::Plain), Run::ours(ending, Tone::Plain)],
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
    if decision.is_clear() {
        Tone::Good
    } else if decision.reason() == Reason::Error {
        Tone::Danger
    } else {
        Tone::Warning
    }
}

fn done(decision: &Decision) -> Option<String> {
    let list = |actions: &[Action]| actions.iter().map(Action::to_string).collect::<Vec<_>>().join(", ");
    if !decision.planned.is_empty() {
        return Some(format!("With --apply: {}.", list(&decision.planned)));
    }
    (!decision.actions.is_empty()).then(|| format!("Done: {}.", list(&decision.actions)))
}

/// What became of the pull request. Clear alone only means that the gate does not object.
fn outcome(decision: &Decision) -> &'static str {
    let (did, would) =
        (|action| decision.actions.contains(&action), |action| decision.planned.contains(&action));
    match decision.reason() {
        Reason::Error => "failed",
        Reason::NotQuiet | Reason::ReviewRunning => "waiting",
        Reason::Ineligible => "unlabelled",
        Reason::QuietAndClean | Reason::Disabled => {
            if did(Action::Merged) {
                "merged"
            } else if would(Action::Merged) {
                "would merge"
            } else if did(Action::Ready) || would(Action::Ready) {
                "ready to merge"
            } else if did(Action::Armed) || decision.was_armed {
                "armed"
            } else if would(Action::Armed) {
                "would be armed"
            } else {
                "clear"
            }
        }
        _ => "declined",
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

/// Why a pull request of a pass has not merged. One that has needs no explanation.
fn details(decision: &Decision) -> Vec<Paragraph> {
    let bullet = |runs: Vec<Run>| Paragraph::new(Flow::Bullet, runs);
    let mut details = Vec::new();
    match decision.obstacle() {
        Some(Obstacle::Findings) => {
            let shown = decision.findings.iter().take(MOST_FINDINGS);
            details.extend(shown.map(|finding| {
                bullet(vec![Run::theirs(&finding.message, Tone::Plain).to(finding.urls.first())])
            }));
            if decision.findings.len() > MOST_FINDINGS {
                let more = count(decision.findings.len() - MOST_FINDINGS, "more finding");
                details.push(bullet(vec![Run::ours(format!("and {more}"), Tone::Plain)]));
            }
        }
        Some(Obstacle::NotQuiet) => details.push(bullet(explanation(decision))),
        Some(obstacle) => {
            let remedy = Run::ours(terms::remedy(obstacle), Tone::Faint);
            details.push(bullet([explanation(decision), vec![remedy]].concat()));
        }
        None => details.extend(
            decision
                .problems()
                .iter()
                .map(|problem| bullet(vec![Run::theirs(&problem.failure.message, Tone::Danger)])),
        ),
    }
    details.extend(also_in_the_way(decision));
    if details.is_empty() && matches!(outcome(decision), "armed" | "would be armed") {
        let wait = if decision.checks.state == CheckState::Running {
            "its checks are running."
        } else {
            "GitHub has yet to merge it."
        };
        details.push(bullet(vec![Run::ours(wait, Tone::Plain)]));
    }
    details.extend(decision.notes.iter().map(|note| bullet(vec![Run::theirs(note, Tone::Faint)])));
    details
}

/// The conflict, the failing checks and the blockers, apart from the one that the gate declined for.
pub(super) fn also_in_the_way(decision: &Decision) -> Vec<Paragraph> {
    let mut items = Vec::new();
    if matches!(decision.reason(), Reason::NotReady | Reason::Ineligible)
        || decision.actions.contains(&Action::Merged)
    {
        return items;
    }
    if decision.conflict == Some(true) {
        let runs = [
            Run::ours("it conflicts with its base.", Tone::Warning),
            Run::ours("Resolve the conflict, and push.", Tone::Faint),
        ];
        items.push(Paragraph::new(Flow::Bullet, runs));
    }
    let is_the_reason = matches!(decision.obstacle(), Some(Obstacle::FailingChecks(_)));
    if decision.checks.state == CheckState::Failing && !is_the_reason {
        let failing =
            Obstacle::FailingChecks(decision.checks.failing.iter().map(|check| check.name.clone()).collect());
        let remedy = Run::ours("Push a fix, or run the checks again.", Tone::Faint);
        items.push(Paragraph::new(Flow::Bullet, [cause(&failing, decision), vec![remedy]].concat()));
    }
    let others = decision
        .blockers
        .iter()
        .filter(|other| !matches!(decision.obstacle(), Some(Obstacle::Blocked(own, _)) if own == *other));
    items.extend(others.map(blocker));
    items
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

/// Describes the obstacle. The text holds no time, so that the gate's comment need not change while the obstacle stands.
pub(super) fn cause(obstacle: &Obstacle, decision: &Decision) -> Vec<Run> {
    let (ours, theirs) = match obstacle {
        Obstacle::NotReady => ("it is a draft, closed or merged.".into(), String::new()),
        Obstacle::HeadMoved => ("the head is not the one expected.".into(), String::new()),
        Obstacle::Unlabelled => ("it does not have the label.".into(), String::new()),
        Obstacle::InGitHubStack => {
            ("GitHub refuses to merge it alone, because it is in a stack.".into(), String::new())
        }
        Obstacle::Blocked(blocker, _) => (String::new(), blocker.cause.clone()),
        Obstacle::ShadowedChecks(names) => {
            ("another run's job of this name is red or running:".into(), names.join(", "))
        }
        Obstacle::HoldLabel(label) | Obstacle::OwnerLabel(label) => {
            ("it has the label".into(), label.clone())
        }
        Obstacle::DisarmedBy(login) => (
            "auto-merge was turned off by".into(),
            login.as_ref().map_or("a deleted account", |login| login.as_str()).into(),
        ),
        Obstacle::DroppedByQueue => ("it was taken out of the merge queue.".into(), String::new()),
        Obstacle::Findings => {
            (format!("{}.", count(decision.findings.len(), "unaddressed finding")), String::new())
        }
        Obstacle::ChangesRequested(names) => {
            ("a failing verdict on earlier work still stands from".into(), Name::join(names))
        }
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
        Obstacle::FailingChecks(names) => ("checks fail:".into(), names.join(", ")),
        Obstacle::CancelledChecks(names) => ("these checks were cancelled:".into(), names.join(", ")),
        Obstacle::RunningChecks => ("checks are running.".into(), String::new()),
        Obstacle::ForkWithoutChecks => {
            ("it comes from a fork, and no check has passed.".into(), String::new())
        }
        Obstacle::UnreadableChecks => {
            ("its checks may not be green, and the token cannot read them.".into(), String::new())
        }
    };
    vec![
        Run::ours(ours, Tone::Plain),
        Run::theirs(inert::excerpt(&theirs, 300), Tone::Warning).with_full_stop(),
    ]
}
