//! Pieces that several views show.

use crate::model::{Blocker, Finding, Naming, Obstacle, PullReport};
use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::render::red_base::Break;
use crate::render::words;
use crate::text::inert;

/// A finding as an item of a list, with a remark on its age in front if there is one.
pub fn bullet(finding: &Finding, age: Option<Run>) -> Paragraph {
    let tone = if finding.rule.is_review_finding() { Tone::Danger } else { Tone::Warning };
    let rule = Run::ours(format!("{}:", finding.rule), tone).to(finding.urls.first());
    Paragraph::new(Flow::Bullet, age.into_iter().chain([rule, Run::theirs(&finding.message, Tone::Plain)]))
}

/// What is in the way, and then what will clear it.
pub fn blocker(blocker: &Blocker) -> Paragraph {
    let cause = Run::theirs(&blocker.cause, Tone::Warning).with_full_stop().to(blocker.url.as_ref());
    Paragraph::new(Flow::Bullet, [cause, Run::ours(blocker.remedy, Tone::Faint)])
}

/// The same for any obstacle.
pub fn obstacle(obstacle: &Obstacle) -> Paragraph {
    let cause = cause(obstacle).into_iter().map(|run| run.to(obstacle.url.as_ref()));
    Paragraph::new(Flow::Bullet, cause.chain([Run::ours(obstacle.remedy, Tone::Faint)]))
}

pub fn cause(obstacle: &Obstacle) -> Vec<Run> {
    let ours = Run::ours(&obstacle.cause, Tone::Plain);
    let theirs = Run::theirs(inert::excerpt(&obstacle.detail, 400), Tone::Warning);
    if obstacle.detail.is_empty() { vec![ours.with_full_stop()] } else { vec![ours, theirs.with_full_stop()] }
}

/// What is red and what that holds up, for the first cell of a row.
pub fn red_base(red: &Break<'_>, naming: Naming) -> Vec<Paragraph> {
    let what = Run::theirs(red.what(naming), Tone::Danger).with_full_stop().to(red.url());
    let holds_up = red.holds_up(naming).map(|text| Run::ours(text, Tone::Plain));
    vec![Paragraph::new(Flow::Wrap, [what].into_iter().chain(holds_up))]
}

/// One faint line for each pull request that changes the same files.
pub fn overlaps(pull: &PullReport) -> impl Iterator<Item = Paragraph> {
    pull.overlaps.iter().flatten().map(|overlap| {
        Paragraph::new(
            Flow::Bullet,
            [Run::theirs(words::overlap(overlap), Tone::Faint).to(Some(&overlap.url))],
        )
    })
}

/// A pull request's name and title. A long name gets a line of its own, so that neither is cut off.
pub fn titled(name: Run, mark: Option<Run>, title: &str) -> Vec<Paragraph> {
    const LONG_NAME: usize = 20;
    let title = mark.into_iter().chain([Run::theirs(title, Tone::Strong)]);
    if name.text.len() > LONG_NAME {
        vec![name.into(), Paragraph::new(Flow::Clip, title)]
    } else {
        vec![Paragraph::new(Flow::Clip, [name].into_iter().chain(title))]
    }
}

/// A line of a footer, or `None` if there are no items.
pub fn listing(title: &str, tone: Tone, mut items: Vec<String>) -> Option<Paragraph> {
    const MOST: usize = 10;
    if items.len() > MOST {
        let more = items.split_off(MOST).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| {
        Paragraph::new(Flow::Wrap, [Run::ours(title, tone), Run::theirs(items.join(", "), Tone::Plain)])
    })
}
