//! One pull request on the page.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::chart::Members;
use crate::board::{Entry, Place};
use crate::model::{Finding, Name, Naming, PullReport, Report, Severity};
use crate::render::words;
use crate::text::inert;
use crate::text::phrase::count;

const LONGEST_TITLE: usize = 200;

pub struct Rows<'a> {
    pub report: &'a Report,
    pub members: &'a Members,
    /// How many findings a row shows. The rest are counted.
    pub most_findings: usize,
}

impl Rows<'_> {
    pub fn list(&self, entries: &[Entry]) -> Markup {
        html! { ol { @for entry in entries { (self.row(entry)) } } }
    }

    fn row(&self, Entry { pull, place }: &Entry) -> Markup {
        let has_several_repositories = self.report.naming != Naming::Number;
        let minutes_waited = (self.report.swept_at - pull.turn.since).num_minutes().max(0);
        html! {
            li.row
                id=[pull.at_risk().then(|| anchor(pull))]
                data-armed[pull.at_risk()]
                data-who=(self.members.indexes(&pull.turn))
                data-repo=[has_several_repositories.then_some(&pull.repo)]
                data-minutes=(minutes_waited)
                data-names=(names(pull, place))
                data-cut=[cut_text(pull)]
            {
                div {
                    a href=(pull.url) dir="auto" { (title(&pull.title)) }
                    " "
                    p.faint {
                        @match self.report.naming {
                            Naming::Number => {}
                            Naming::Repository => { (pull.repo.name()) }
                            Naming::Full => { (pull.repo) }
                        }
                        span.number { (pull.number) }
                        @if let Some(author) = pull.owners.first().or(place.author.as_ref()) { " by " bdi { (inert::excerpt(author.as_str(), 60)) } }
                        (marks(pull))
                        @for label in place.labels.iter().flatten() { " " bdi.label { (inert::line(label)) } }
                    }
                    @for blocker in &pull.turn.blockers {
                        p.blocker dir="auto" {
                            @match &blocker.url {
                                Some(url) => a.warn href=(url) { "⊘ " (inert::line(&blocker.cause)) "." },
                                None => span.warn { "⊘ " (inert::line(&blocker.cause)) "." },
                            }
                            " " (blocker.remedy)
                        }
                    }
                    (collisions(pull))
                    (self.findings(pull))
                }
                " "
                p.move {
                    @match words::who(&pull.turn) {
                        Some(who) if pull.turn.next.is_empty() => i { (who) },
                        Some(who) => b dir="auto" { (inert::excerpt(&who, 80)) },
                        None => {},
                    }
                    " " span.why { (words::why(&pull.turn)) }
                }
                " "
                p.wait { (words::wait(&pull.turn, self.report.swept_at)) }
            }
        }
    }

    fn findings(&self, pull: &PullReport) -> Markup {
        let mut findings: Vec<&Finding> = words::notable_findings(pull).collect();
        findings.sort_by_key(|finding| finding.severity.unwrap_or(Severity::P2));
        let gravest = findings.iter().filter_map(|finding| finding.severity).min();
        html! {
            @if !findings.is_empty() {
                details {
                    summary.bad[gravest.is_some_and(|severity| severity <= Severity::P1)] {
                        (count(findings.len(), "finding"))
                        @if let Some(severity) = gravest { @if findings.len() > 1 { ", up to " } @else { ", " } (severity) }
                    }
                    ul {
                        @for finding in findings.iter().take(self.most_findings) {
                            li dir="auto" {
                                @match finding.urls.first() {
                                    Some(url) => a href=(url) { (finding.message) },
                                    None => (finding.message),
                                }
                            }
                        }
                        @if findings.len() > self.most_findings {
                            li { (findings.len() - self.most_findings) " left out to keep this page small" }
                        }
                    }
                }
            }
        }
    }
}

/// Everyone who has a part in it, for the search, with a comma between each two.
fn names(pull: &PullReport, place: &Place) -> String {
    let names: Vec<&str> = place.names_on(pull).into_iter().map(Name::as_str).collect();
    inert::line(&names.join(","))
}

/// What the row may have no room for, and the search must still find.
fn cut_text(pull: &PullReport) -> Option<String> {
    let mut texts: Vec<&str> = pull.checks.failing.iter().map(|check| check.name.as_str()).collect();
    if pull.title.width() > LONGEST_TITLE {
        texts.push(&pull.title);
    }
    (!texts.is_empty()).then(|| inert::line(&texts.join(" ")))
}

fn collisions(pull: &PullReport) -> Markup {
    html! {
        @for finding in words::duplicates(pull).take(3) {
            p.blocker dir="auto" { a.warn href=[finding.urls.first()] { "Duplicate: " (finding.message) "." } }
        }
        @for overlap in pull.overlaps.iter().flatten() {
            p.blocker.faint dir="auto" { a.faint href=(overlap.url) { (words::overlap(overlap)) "." } }
        }
    }
}

/// The id of a pull request's row.
pub fn anchor(pull: &PullReport) -> String {
    format!("{}/{}", pull.repo, pull.number.0)
}

fn marks(pull: &PullReport) -> Markup {
    html! {
        @if !pull.complete { " " em.bad { "? not read whole" } }
        @if pull.at_risk() { " " em.bad { "! armed over an open finding" } }
        @if let Some(names) = words::failing_checks(pull) {
            " " em.bad { "✗ checks fail" @if !names.is_empty() { ": " bdi { (inert::excerpt(&names, 50)) } } }
        }
        @if pull.conflict == Some(true) { " " em.warn { "≠ conflict" } }
        @if let Some(parent) = pull.parent { " " em { "↳ on " (parent) } }
    }
}

/// As on GitHub, backticks are a title's only markup.
fn title(text: &str) -> Markup {
    let text = inert::excerpt(text, LONGEST_TITLE);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else {
            (text)
        }
    }
}
