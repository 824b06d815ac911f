//! The gate's decision, and the comment that it keeps on a pull request.

use chrono::TimeDelta;
use serde::Serialize;

use crate::gate::{Decision, Reason};
use crate::model::{Finding, GATE_MARKER, Name};
use crate::render::View;
use crate::render::markdown::code;
use crate::render::page::{Flow, Page, Paragraph, Run, Tone};
use crate::text::phrase::{count, span};

impl View for Decision {
    fn page(&self) -> Page {
        let (word, tone) = match self.reason() {
            Reason::Error => ("ERROR", Tone::Danger),
            _ if self.is_clear() => ("CLEAR", Tone::Good),
            _ => ("DECLINED", Tone::Warning),
        };
        let place = self
            .repo
            .as_ref()
            .zip(self.number)
            .map(|(repo, number)| format!("{repo}{number}"))
            .unwrap_or_default();
        let head = self.head.as_ref().map(|head| format!("at {}", head.short())).unwrap_or_default();
        let headline = Paragraph::new(
            Flow::Wrap,
            [
                Run::ours(word, tone),
                Run::ours(place, Tone::Label).to(self.url.as_ref()),
                Run::ours(format!("{head} ({}): {}", self.reason(), explanation(self)), Tone::Plain),
                Run::theirs(
                    if self.reason() == Reason::NoVerdict {
                        Name::join(&self.awaited)
                    } else {
                        String::new()
                    },
                    Tone::Strong,
                ),
            ],
        );
        let done: Vec<String> = self.actions.iter().map(ToString::to_string).collect();
        let done = (!done.is_empty())
            .then(|| Paragraph::from(Run::ours(format!("Done: {}.", done.join(", ")), Tone::Plain)));

        let mut lines = vec![headline.text()];
        lines.extend(
            self.findings
                .iter()
                .map(|finding| finding.line.clone())
                .chain(done.as_ref().map(Paragraph::text)),
        );
        let mut footer = vec![headline];
        for finding in &self.findings {
            footer.push(Paragraph::new(Flow::Bullet, [Run::theirs(&finding.message, Tone::Plain)]));
            footer.push(Paragraph::new(
                Flow::Verbatim,
                [Run::ours(finding.subject.as_deref().unwrap_or_default(), Tone::Faint)],
            ));
        }
        if self.reason() == Reason::Findings {
            footer.push(Run::ours(HOW_TO_ANSWER, Tone::Plain).into());
        }
        footer.extend(done);
        Page { lines, footer, problems: self.problems().to_vec(), ..Page::default() }
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

const HOW_TO_ANSWER: &str = "Push a fix. If a finding is wrong, someone other than the author can resolve its thread, or a \
                             reviewer or maintainer can comment `Ack: URL` with its address.";

fn explanation(decision: &Decision) -> String {
    let seconds = |seconds: u64| span(TimeDelta::seconds(seconds as i64));
    let period = seconds(decision.period.as_secs());
    match decision.reason() {
        Reason::QuietAndClean => format!("quiet for {period}, with no unaddressed finding."),
        Reason::Disabled => "the quiet period is 0, so nothing was checked.".into(),
        Reason::Findings => format!("{}.", count(decision.findings.len(), "unaddressed finding")),
        Reason::NotQuiet => format!(
            "{} of the {period} quiet period to go; --wait sleeps it out.",
            seconds(decision.remaining_seconds)
        ),
        Reason::QuietCap => format!(
            "still not quiet after three periods of {period}. List a chatty bot's marker in findings.chatter."
        ),
        Reason::NoVerdict if decision.awaited.is_empty() => {
            "no reviewer other than its owners is named.".into()
        }
        Reason::NoVerdict => "no pass on the current work from".into(),
        Reason::HeadMoved => "the head is not the one expected; run the gate for the new one.".into(),
        Reason::NotReady => "it is a draft, closed or merged.".into(),
        Reason::Error => "not clear, because something could not be read or done.".into(),
    }
}

/// The same findings always give the same text, so an unchanged comment is never edited.
pub fn comment(findings: &[Finding]) -> String {
    /// GitHub takes 65,536 characters.
    const ROOM: usize = 60_000;
    if findings.is_empty() {
        return format!("{GATE_MARKER}\n**pr-sweep:** every review finding has been addressed.");
    }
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
    format!(
        "{GATE_MARKER}\n**pr-sweep:** auto-merge is held by {}.\n\n{list}\n{HOW_TO_ANSWER}",
        count(findings.len(), "unaddressed review finding")
    )
}
