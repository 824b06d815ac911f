//! One pull request in the live board's list.

use serde::{Deserialize, Serialize};

use crate::board::Place;
use crate::model::{Fingerprint, Link, Name, Naming, Number, Oid, PullReport, RepoName, Target};
use crate::render::marks::{self, Mark};
use crate::render::page::Paragraph;
use crate::render::words;
use crate::text::inert;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub head: Oid,
    /// As in `#7` or `app#7`.
    pub name: String,
    pub title: String,
    /// Its first owner, or else its author.
    pub owner: String,
    /// Whose move it is. It is empty if that is nobody's.
    pub who: String,
    pub step: String,
    pub marks: Vec<Mark>,
    pub place: Place,
    pub complete: bool,
    /// Whether it is armed to merge over an open finding.
    pub at_risk: bool,
    /// Whether the move is a team's whose members are not known.
    pub has_unknown_team: bool,
    /// Everyone who has a part in it.
    pub names: Vec<Name>,
    /// All that a search looks through, [`without_case`].
    pub words: String,
    /// It differs whenever there is something new to look at, and not because time has passed.
    pub version: Fingerprint,
    /// Empty in a row that was saved, since they are most of a board's bytes.
    #[serde(skip)]
    pub details: Vec<Paragraph>,
    /// Whether the last read failed to reach it, so that this is how it was before.
    #[serde(skip)]
    pub is_outdated: bool,
}

impl Row {
    pub(super) fn new(pull: &PullReport, place: &Place, naming: Naming) -> Self {
        let who = inert::excerpt(&words::who(&pull.turn).unwrap_or_default(), 80);
        let step = words::why(&pull.turn).to_owned();
        let marks = marks::of(pull);
        let names: Vec<Name> = place.names_on(pull).into_iter().cloned().collect();

        let mut words = vec![pull.number.to_string(), pull.title.clone(), who.clone(), step.clone()];
        words.extend(names.iter().map(Name::to_string));
        words.extend(place.labels.iter().flatten().cloned());
        words.extend(pull.checks.failing.iter().map(|check| check.name.clone()));
        words.extend(pull.turn.blockers.iter().map(|blocker| blocker.cause.clone()));
        words.extend(pull.findings.iter().map(|finding| finding.message.clone()));

        let mut version = vec![pull.head.to_string(), pull.title.clone(), who.clone(), step.clone()];
        version.push(pull.armed.to_string());
        version.extend(marks.iter().map(|mark| mark.text.clone()));
        version.extend(pull.checks.failing.iter().map(|check| check.name.clone()));
        version.extend(pull.turn.blockers.iter().map(|blocker| blocker.kind.to_string()));
        version.extend(pull.findings.iter().flat_map(|finding| &finding.urls).map(Link::to_string));

        Self {
            repo: pull.repo.clone(),
            number: pull.number,
            url: pull.url.clone(),
            head: pull.head.clone(),
            name: naming.label(&pull.repo, pull.number),
            title: inert::excerpt(&pull.title, 300),
            owner: pull
                .owners
                .first()
                .or(place.author.as_ref())
                .map_or("a deleted account", Name::as_str)
                .into(),
            who,
            step,
            marks,
            place: place.clone(),
            complete: pull.complete,
            at_risk: pull.at_risk(),
            has_unknown_team: pull.has_unknown_team,
            names,
            words: without_case(&words.join("\n")),
            version: Fingerprint::of(version),
            details: Vec::new(),
            is_outdated: false,
        }
    }

    pub fn target(&self) -> Target {
        Target { repo: self.repo.clone(), number: Some(self.number) }
    }
}

/// The form in which a search compares text. By way of capitals, `ß` matches `ss`, and the two Greek sigmas match.
pub fn without_case(text: &str) -> String {
    // The Turkish capital I leaves its dot behind.
    const DOT_ABOVE: char = '\u{307}';
    let letters = text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    letters.filter(|c| !matches!(*c, DOT_ABOVE | '`')).collect()
}
