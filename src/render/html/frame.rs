//! What every page has: its head, its styles, when it was read, and what could not be.

use base64::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::model::{Problem, RepoName, Time};
use crate::render::{problems, words};
use crate::text::inert;
use crate::text::phrase::count;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub struct Frame<'a> {
    /// What kind of page it is, for its title.
    pub subject: &'a str,
    pub repositories: &'a [RepoName],
    /// `None` for the demo, which never grows old.
    pub read_at: Option<Time>,
    pub problems: &'a [Problem],
    pub notes: &'a [String],
    /// The page's own, beside those that all pages share.
    pub style: &'a str,
    pub script: &'a str,
}

impl Frame<'_> {
    /// `byline` says what was read, and `lead` ends the header.
    pub fn around(&self, byline: Markup, lead: Markup, body: Markup) -> String {
        let (style, script) = ([STYLE, self.style].concat(), [SCRIPT, self.script].concat());
        let policy = format!(
            "default-src 'none'; img-src data:; style-src '{}'; script-src '{}'; base-uri 'none'; form-action 'none'",
            hash(&style),
            hash(&script)
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="referrer" content="no-referrer";
                    // Without an icon, the browser would ask the network for one.
                    link rel="icon" href="data:,";
                    title { @if !self.problems.is_empty() { "INCOMPLETE: " } (self.subject) ": " (words::repositories(self.repositories)) }
                    style { (PreEscaped(&style)) }
                }
                body {
                    header {
                        h1 { (words::repositories(self.repositories)) }
                        p.faint {
                            (byline)
                            @match self.read_at {
                                Some(at) => { ", read " time datetime=(at.to_rfc3339()) { (at.format("%-d %B %Y at %H:%M UTC")) } }
                                None => ", in the built-in demo",
                            }
                        }
                        p #stale .warn hidden {}
                        (self.incomplete())
                        (lead)
                    }
                    (body)
                    footer {
                        @for note in self.notes { p { "Note: " (inert::line(note)) } }
                        p { "Made by pr-sweep " (env!("CARGO_PKG_VERSION")) "." }
                    }
                    script { (PreEscaped(&script)) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn incomplete(&self) -> Markup {
        const MOST: usize = 10;
        let causes = problems::by_cause(self.problems);
        html! {
            @if !causes.is_empty() {
                section.incomplete role="alert" {
                    p { strong { "INCOMPLETE: " } (count(self.problems.len(), "problem")) ", so this is not the whole picture." }
                    ul {
                        @for cause in causes.iter().take(MOST) { li { (inert::line(cause)) } }
                        @if causes.len() > MOST { li { "and " (count(causes.len() - MOST, "more cause")) } }
                    }
                }
            }
        }
    }
}

fn hash(text: &str) -> String {
    format!("sha256-{}", base64::prelude::BASE64_STANDARD.encode(Sha256::digest(text)))
}
