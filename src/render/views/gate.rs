//! The gate's decision on one pull request, and the sentences that explain it.

use chrono::TimeDelta;
use serde::Serialize;

use super::parts::blocker;
use crate::gate::{Action, Decision, Obstacle, Reason};
use crate::model::{CheckState, Name, Naming};
use crate::render::page::{Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, terms};
use crate::text::inert;
use crate::text::phrase::{count, span};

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

pub(super) fn explanation(decision: &Decision) -> Vec<Run> {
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
        Obstacle::HoldLabel(label) | Obstacle::OwnerLabel(label) => {
            ("it has the label".into(), label.clone())
        }
        Obstacle::DisarmedBy(login) => (
            "auto-merge was turned off by".into(),
            login.as_ref().map_or("a deleted account", |login| login.as_str()).into(),
        ),
        Obstacle::DisarmedByGitHub(reason) => ("GitHub turned auto-merge off:".into(), reason.clone()),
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
