//! What is peculiar to each bot, read from profiles.toml. To teach pr-sweep another, add an entry there.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::Deserialize;

use crate::model::{Login, Name, Severity};
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub name: String,
    /// Its accounts' logins, which match whole.
    logins: Vec<String>,
    /// What people call it in a policy or a mention. An ordinary account can have such a name.
    short_names: Vec<String>,
    /// Text that gives it away when it posts under another login.
    signs: Vec<String>,
    /// The hidden comment by which it is known when it posts under the pull request author's login, and its name then.
    hidden_mark: Option<String>,
    pub speaks_as: Option<Name>,
    /// False if it reports status or writes code, so that only a P0 to P2 label is a finding.
    pub reviews: bool,
    /// False if its replies in a thread are never a reviewer's.
    pub(super) replies: bool,
    /// It reviews in free prose, so plain words such as "Major:" and "found a crash" count.
    pub(super) prose: bool,
    /// The prose of its review only retells the inline comments.
    pub(super) review_repeats_inline: bool,
    /// Its block in the description sums up the change and its risk, and is no review.
    pub(super) block_only_describes: bool,
    /// Labels that mean something else when this bot writes them.
    pub(super) labels: BTreeMap<String, Severity>,
    /// Symbols that open an inline comment and give its severity.
    pub(super) symbols: BTreeMap<String, Severity>,
    /// Titles of sections that hold findings with no inline comment.
    pub(super) own_sections: Vec<String>,
    /// Beginnings of the titles of sections that hold no findings, whatever labels stand in them.
    pub(super) quiet_sections: Vec<String>,
    /// What it appends to its own comment once a commit has dealt with it.
    pub(super) addressed_notes: Vec<String>,
    /// Hidden comments by which its reply closes the thread.
    pub(super) closing_marks: Vec<String>,
    /// Titles of sections of remarks that it was unsure of, which count only if they name a defect.
    pub(super) unsure_sections: Vec<String>,
    /// Beginnings of the titles of sections that only describe the change or show its working.
    pub(super) summaries: Vec<String>,
    /// Lines that assert a defect. Each is matched with the next line after it.
    pub(super) asserts: Vec<Mark>,
    /// Lines, in code blocks too, that repeat one of the review's inline comments.
    pub(super) repeats: Vec<Mark>,
    /// Names of the checks that run while it reviews.
    checks: Vec<String>,
    /// It reacts with 👀 while it reviews.
    pub reacts: bool,
    /// Lines or hidden comments that say that it is at work, that it did not review, or neither.
    pub(super) working: Vec<LazyPattern>,
    pub(super) skipped: Vec<LazyPattern>,
    pub(super) notices: Vec<LazyPattern>,
    /// Lines that a work order leaves out.
    pub(super) footers: Vec<LazyPattern>,
    /// Beginnings of the titles of folds that a work order leaves out.
    logs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub line: LazyPattern,
    pub severity: Severity,
}

/// Compiled on first use, since a run meets few of the bots.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct LazyPattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl LazyPattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.compiled.get_or_init(|| compile(&self.source)).is_match(text)
    }
}

/// Any other bot, and any person.
impl Default for Profile {
    fn default() -> Self {
        Self {
            name: String::new(),
            logins: Vec::new(),
            short_names: Vec::new(),
            signs: Vec::new(),
            hidden_mark: None,
            speaks_as: None,
            quiet_sections: Vec::new(),
            addressed_notes: Vec::new(),
            closing_marks: Vec::new(),
            reviews: true,
            replies: true,
            prose: false,
            review_repeats_inline: false,
            block_only_describes: false,
            labels: BTreeMap::new(),
            symbols: BTreeMap::new(),
            own_sections: Vec::new(),
            unsure_sections: Vec::new(),
            summaries: Vec::new(),
            asserts: Vec::new(),
            repeats: Vec::new(),
            checks: Vec::new(),
            reacts: false,
            working: Vec::new(),
            skipped: Vec::new(),
            notices: Vec::new(),
            footers: Vec::new(),
            logs: Vec::new(),
        }
    }
}

static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        bot: Vec<Profile>,
    }
    toml::from_str::<File>(include_str!("profiles.toml")).expect("a test reads every profile").bot
});

impl Profile {
    pub fn plain() -> &'static Self {
        static PLAIN: LazyLock<Profile> = LazyLock::new(Profile::default);
        &PLAIN
    }

    pub fn of_login(login: &Login) -> Option<&'static Self> {
        PROFILES.iter().find(|profile| profile.logins.iter().any(|own| own == login.key()))
    }

    pub fn login(&self) -> Option<Login> {
        self.logins.first().map(|login| Login::new(login))
    }

    /// The bot that a policy or a mention means by this name.
    pub fn of_name(name: &Name) -> Option<&'static Self> {
        PROFILES
            .iter()
            .find(|profile| profile.logins.iter().chain(&profile.short_names).any(|own| own == name.key()))
    }

    /// The profile of the bot that wrote `text` under `login`.
    pub fn of(login: &Login, text: &str) -> &'static Self {
        let by_sign = || PROFILES.iter().find(|profile| profile.signs.iter().any(|sign| text.contains(sign)));
        Self::of_login(login).or_else(by_sign).unwrap_or(Self::plain())
    }

    /// The review tool that wrote a comment under the pull request author's own login, if one did.
    pub fn under_authors_login(document: &Document) -> Option<&'static Self> {
        PROFILES
            .iter()
            .find(|profile| profile.hidden_mark.as_ref().is_some_and(|mark| document.hidden.contains(mark)))
    }

    /// Whether a fold with this title, in lower case, only shows the bot's working or repeats the finding as a prompt.
    pub(super) fn is_log(&self, title: &str) -> bool {
        static COMMON_LOGS: Pattern = Pattern::new(|| {
            compile(concat!(
                r"^(prompt (for|to fix)\b.*\b(ai|agents?|llm)\b|agent prompt|fix (all issues|it for me)|reply .fix it for me",
                r"|((debug|build|run|tool) )?logs?\W*$|tips?\W*$)",
            ))
        });
        let words = title.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        COMMON_LOGS.is_match(words) || self.logs.iter().any(|start| words.starts_with(start))
    }

    pub fn of_check(name: &str) -> Option<&'static Self> {
        PROFILES.iter().find(|profile| profile.checks.iter().any(|check| check.eq_ignore_ascii_case(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_none_matches_an_ordinary_line() {
        assert!(PROFILES.len() > 10);
        for profile in PROFILES.iter() {
            let marks = profile.asserts.iter().chain(&profile.repeats).map(|mark| &mark.line);
            let lists = [&profile.working, &profile.skipped, &profile.notices, &profile.footers];
            for pattern in marks.chain(lists.into_iter().flatten()) {
                assert!(!pattern.is_match("the upload is retried once."), "{}", pattern.source);
            }
        }
    }
}
