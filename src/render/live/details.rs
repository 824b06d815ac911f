//! All that is open on one pull request, in a person's words.

use super::quotation;
use crate::board::Place;
use crate::model::{CheckState, Name, PullReport, Severity, Task, Time, Waiting};
use crate::orders::{Order, OrderCheck, OrderFinding, Quote};
use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::render::views::parts;
use crate::render::words;
use crate::text::inert;
use crate::text::phrase::count;

/// The pane is wrapped again for every key, so all of its quotations together keep to about this many bytes.
const MOST_QUOTED: usize = 60_000;
const MOST_COMMENTS: usize = 3;

/// With no `order`, the pull request could not be judged.
pub fn of(pull: &PullReport, place: &Place, order: Option<&Order>, now: Time) -> Vec<Paragraph> {
    let mut pane = why_it_waits(pull, now);
    let mut section = |title: &str, paragraphs: Vec<Paragraph>| {
        if !paragraphs.is_empty() {
            pane.push(Paragraph::blank());
            pane.push(Paragraph::new(Flow::Heading, [Run::ours(title, Tone::Label)]));
            pane.extend(paragraphs);
        }
    };
    if let Some(order) = order {
        section("Findings", findings(order));
        section(
            "Failing checks",
            order.checks.failing.iter().flat_map(|check| failing(check, order)).collect(),
        );
        section("Blockers", pull.turn.blockers.iter().map(parts::blocker).collect());
        section("What to do next", next_step(pull, order));
        section("Latest comments", comments(order));
    }
    section("About it", about(pull, place));
    pane
}

fn why_it_waits(pull: &PullReport, now: Time) -> Vec<Paragraph> {
    let turn = &pull.turn;
    let (step, wait) = (words::why(turn), words::wait(turn, now));
    let state = Run::ours(format!("It {}.", turn.task.waiting().in_words()), Tone::Plain);
    let whose = match words::who(turn) {
        Some(who) => format!("It has waited {wait} for {who} to {step}."),
        None => format!("It has been nobody's move for {wait}."),
    };
    let mut pane = vec![Paragraph::new(Flow::Wrap, [state, Run::theirs(whose, Tone::Plain)])];
    let mut bullet = |text: &str, tone| {
        let mut letters = text.chars();
        let sentence: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        pane.push(Paragraph::new(
            Flow::Bullet,
            [Run::theirs(inert::excerpt(&sentence, 400), tone).with_full_stop()],
        ));
    };
    if !pull.complete {
        bullet("some of it could not be read, so more may be open", Tone::Danger);
    }
    if pull.at_risk() {
        bullet("it is armed to merge over an open finding", Tone::Danger);
    }
    // The other causes are told by the sentence above, or by a section below.
    let is_told = matches!(turn.task.waiting(), Waiting::Findings | Waiting::Checks | Waiting::Conflict);
    if !turn.cause.is_empty() && !is_told {
        bullet(&turn.cause, Tone::Plain);
    }
    if pull.conflict == Some(true) && turn.task != Task::ResolveConflict {
        bullet("it also has merge conflicts", Tone::Plain);
    }
    if pull.checks.state == CheckState::Failing && pull.checks.failing.is_empty() {
        bullet("a check is failing, which the token may not see", Tone::Plain);
    }
    if let Some(absence) = words::absence(turn) {
        bullet(&format!("the policy says that {absence}"), Tone::Plain);
    }
    pane
}

fn findings(order: &Order) -> Vec<Paragraph> {
    let (of_reviews, of_rules): (Vec<&OrderFinding>, Vec<&OrderFinding>) =
        order.findings.iter().partition(|finding| finding.rule.is_review_finding());
    let most_bytes = (MOST_QUOTED / of_reviews.len().max(1)).clamp(200, 6000);
    let mut paragraphs = Vec::new();
    for finding in of_rules {
        paragraphs.push(Paragraph::new(Flow::Bullet, [Run::theirs(&finding.text, Tone::Plain)]));
    }
    for finding in of_reviews {
        if !paragraphs.is_empty() {
            paragraphs.push(Paragraph::blank());
        }
        paragraphs.push(place_of(finding));
        paragraphs.extend(quotation::of(&finding.text, most_bytes));
        if let Some(hunk) = &finding.hunk {
            paragraphs.push(Paragraph::new(Flow::Quote, []));
            paragraphs.extend(quotation::of_diff(hunk));
        }
        if let Some(last) = finding.replies.last() {
            let earlier = finding.replies.len() - 1;
            let after = if earlier == 0 {
                String::new()
            } else {
                format!(", after {}", count(earlier, "other reply"))
            };
            paragraphs.extend(quoted(last, &format!("replied{after}"), most_bytes / 2));
        }
    }
    paragraphs
}

/// As in "P1 src/upload.rs:40 from critic".
fn place_of(finding: &OrderFinding) -> Paragraph {
    let mut runs = Vec::new();
    if let Some(severity) = finding.severity {
        runs.push(Run::ours(
            severity.to_string(),
            if severity <= Severity::P1 { Tone::Danger } else { Tone::Warning },
        ));
    }
    let place = finding.location.as_ref().map_or("In the conversation".into(), ToString::to_string);
    runs.push(Run::theirs(place, Tone::Strong));
    runs.push(Run::theirs(format!("from {}", speaker(finding.by.as_ref())), Tone::Faint));
    if finding.contested {
        runs.push(Run::ours("(an owner disputes it)", Tone::Faint));
    } else if finding.outlived_a_push {
        runs.push(Run::ours("(the last push did not answer it)", Tone::Faint));
    }
    Paragraph::new(Flow::Wrap, runs)
}

fn speaker(name: Option<&Name>) -> &str {
    name.map_or("a deleted account", Name::as_str)
}

fn quoted(comment: &Quote, verb: &str, most_bytes: usize) -> Vec<Paragraph> {
    let who = Run::theirs(format!("{} {verb}:", speaker(comment.by.as_ref())), Tone::Faint);
    [vec![who.into()], quotation::of(&comment.text, most_bytes)].concat()
}

fn failing(check: &OrderCheck, order: &Order) -> Vec<Paragraph> {
    let mut runs = vec![Run::ours("✗", Tone::Danger), Run::theirs(&check.name, Tone::Strong)];
    if order.is_repair {
        runs.push(Run::ours("on the base", Tone::Faint));
    } else if check.fails_on_base == Some(true) {
        runs.push(Run::ours("fails on the base too", Tone::Faint));
    }
    if check.attempts > 1 {
        runs.push(Run::ours(format!("({})", count(check.attempts, "attempt")), Tone::Faint));
    }
    let reported = check.text.lines().map(|line| Run::theirs(inert::excerpt(line, 400), Tone::Plain));
    let mut paragraphs = vec![Paragraph::new(Flow::Wrap, runs)];
    paragraphs.extend(reported.take(10).map(|run| Paragraph::new(Flow::Quote, [run])));
    paragraphs
}

fn next_step(pull: &PullReport, order: &Order) -> Vec<Paragraph> {
    // An order repeats each blocker's remedy, which stands just above.
    let step = match pull.turn.blockers.first() {
        Some(blocker) if matches!(pull.turn.task, Task::Unblock(_)) && !order.is_repair => blocker.remedy,
        _ => &order.next_step,
    };
    let mut paragraphs = vec![Run::ours(step, Tone::Plain).into()];
    if !order.candidates.is_empty() {
        let names = Name::join(order.candidates.iter().take(5).map(|candidate| &candidate.name));
        paragraphs.push(
            Run::theirs(format!("Who could review it, the least busy first: {names}."), Tone::Plain).into(),
        );
    }
    paragraphs
}

fn comments(order: &Order) -> Vec<Paragraph> {
    let mut all: Vec<&Quote> = order.comments.iter().collect();
    all.extend(order.last_word.iter().filter(|word| !order.comments.contains(word)));
    // The last word can be a finding, or a reply to one.
    let is_shown = |comment: &Quote, finding: &OrderFinding| {
        let is_the_finding = finding.rule.is_review_finding() && finding.url.as_ref() == Some(&comment.url);
        is_the_finding || finding.replies.last() == Some(comment)
    };
    all.retain(|comment| !order.findings.iter().any(|finding| is_shown(comment, finding)));
    let earlier = all.len().saturating_sub(MOST_COMMENTS);
    let mut paragraphs = Vec::new();
    if earlier > 0 {
        paragraphs
            .push(Run::ours(format!("After {}:", count(earlier, "earlier comment")), Tone::Faint).into());
    }
    paragraphs.extend(all[earlier..].iter().flat_map(|comment| quoted(comment, "wrote", 1500)));
    paragraphs
}

fn about(pull: &PullReport, place: &Place) -> Vec<Paragraph> {
    let mut reviewers = Vec::new();
    for name in &pull.reviewers {
        reviewers.push(match pull.verdicts.iter().rfind(|verdict| verdict.by == *name) {
            Some(verdict) if verdict.pass => format!("{name} (approved)"),
            Some(_) => format!("{name} (asked for changes)"),
            None => name.to_string(),
        });
    }
    let branches = pull.branch.as_ref().zip(pull.base.as_ref());
    let checks = match pull.checks.state {
        CheckState::Passing => "passing",
        CheckState::Failing => "failing",
        CheckState::Running => "running",
        CheckState::None => "none",
        CheckState::Unknown => "",
    };
    let facts = [
        ("Owners", Name::join(&pull.owners)),
        ("Reviewers", reviewers.join(", ")),
        ("Author", Name::join(place.author.iter().filter(|author| !pull.owners.contains(author)))),
        ("Labels", place.labels.as_deref().unwrap_or_default().join(", ")),
        ("Branch", branches.map(|(branch, base)| format!("{branch} into {base}")).unwrap_or_default()),
        ("Checks", checks.into()),
        ("Auto-merge", if pull.armed { "armed".into() } else { String::new() }),
        ("Address", pull.url.to_string()),
    ];
    let mut paragraphs = Vec::new();
    for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        let runs = [Run::spaced(&format!("{name:<11}"), Tone::Faint), Run::theirs(value, Tone::Plain)];
        paragraphs.push(Paragraph::new(Flow::Wrap, runs));
    }
    paragraphs.extend(parts::overlaps(pull));
    paragraphs
}
