//! Names of members, logins and repositories, which compare loosely and print as written.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A member's name or a login. Case, a leading `@`, surrounding spaces and `[bot]` do not matter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[schemars(inline)]
pub struct Name {
    shown: String,
    key: String,
}

impl Name {
    pub fn new(raw: &str) -> Self {
        let blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
        let shown = raw.trim_start_matches(|c| blank(c) || c == '@').trim_end_matches(blank);
        let lower = shown.to_lowercase();
        let key = lower.strip_suffix("[bot]").unwrap_or(&lower).trim_end().to_owned();
        Self { shown: shown.to_owned(), key }
    }

    /// The login of something that can own repositories.
    pub fn owner(text: &str) -> Result<Self, &'static str> {
        Some(Self::new(text))
            .filter(|login| RepoName::is_part(login.as_str()))
            .ok_or("expected the login of an organization or user")
    }

    pub fn as_str(&self) -> &str {
        &self.shown
    }

    /// The form in which names are compared.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn is_blank(&self) -> bool {
        self.key.is_empty()
    }

    pub fn join<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
        names.into_iter().map(Name::as_str).collect::<Vec<_>>().join(", ")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl From<String> for Name {
    fn from(raw: String) -> Self {
        Self::new(&raw)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.shown
    }
}

/// `OWNER/REPO`, holding only the characters that GitHub allows there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline)]
pub struct RepoName {
    owner: Name,
    name: Name,
}

impl RepoName {
    pub fn owner(&self) -> &Name {
        &self.owner
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Whether `part` could be an owner's or a repository's name.
    pub fn is_part(part: &str) -> bool {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        (1..=100).contains(&part.len()) && part.chars().all(allowed) && !matches!(part, "." | "..")
    }
}

impl FromStr for RepoName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/') {
            Some((owner, name)) if Self::is_part(owner) && Self::is_part(name) => {
                Ok(Self { owner: Name::new(owner), name: Name::new(name) })
            }
            _ => Err(format!("{text:?} is not of the form OWNER/REPO")),
        }
    }
}

impl fmt::Display for RepoName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.owner, self.name)
    }
}

impl TryFrom<String> for RepoName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<RepoName> for String {
    fn from(name: RepoName) -> Self {
        name.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_compare_loosely_and_print_as_written() {
        assert_eq!(Name::new(" @Lint[BOT] "), Name::new("lint"));
        assert_ne!(Name::new("Reviewer"), Name::new("Reviewer2"));
        assert_eq!(Name::new(" @Dev3 ").to_string(), "Dev3");
        assert!(Name::new(" @ ").is_blank());
    }
}
