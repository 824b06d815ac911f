//! What a command is pointed at.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Name, Number, RepoName, is_default};

/// A repository, or one pull request in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Target {
    pub repo: RepoName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub number: Option<Number>,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.repo.fmt(f)?;
        self.number.map_or(Ok(()), |number| number.fmt(f))
    }
}

/// An issue or pull request that some text names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reference {
    /// `None` is the repository that the text is in.
    pub repo: Option<RepoName>,
    pub number: Number,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(repo) = &self.repo {
            repo.fmt(f)?;
        }
        self.number.fmt(f)
    }
}

/// A target as it was typed, before the current repository and the endpoint are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Here(Number),
    /// `REPO#N`, as a table of one owner's repositories prints it.
    Beside {
        name: String,
        number: Number,
    },
    At {
        host: Option<String>,
        target: Target,
    },
}

impl Address {
    /// Reads a web, SSH or scp-style address of a repository or pull request.
    pub fn from_url(text: &str) -> Option<Self> {
        let url = match text.contains("://") {
            true => Url::parse(text).ok()?,
            false => Url::parse(&format!("ssh://{}", text.replacen(':', "/", 1))).ok()?,
        };
        let parts: Vec<&str> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
        let (owner, name, number) = match parts[..] {
            [owner, name, "pull", number, ..] => (owner, name, Some(number.parse().ok()?)),
            [owner, name] | [owner, name, "pulls"] => (owner, name, None),
            _ => return None,
        };
        let repo = format!("{owner}/{}", name.strip_suffix(".git").unwrap_or(name)).parse().ok()?;
        Some(Self::At { host: Some(url.host_str()?.to_lowercase()), target: Target { repo, number } })
    }

    /// Gives `REPO#N` its owner, and leaves any other address as it is.
    pub fn under(self, owner: &Name) -> Self {
        match &self {
            Self::Beside { name, number } => {
                Self::from_name(&format!("{owner}/{name}{number}")).unwrap_or(self)
            }
            _ => self,
        }
    }

    fn from_name(text: &str) -> Option<Self> {
        let (repo, number) = match text.split_once('#') {
            Some((repo, number)) => (repo, Some(number.parse().ok()?)),
            None => (text.trim_end_matches('/'), None),
        };
        if let Some(number) = number
            && RepoName::is_part(repo)
        {
            return Some(Self::Beside { name: repo.into(), number });
        }
        Some(Self::At { host: None, target: Target { repo: repo.parse().ok()?, number } })
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let here = text.strip_prefix('#').unwrap_or(text).parse().ok().map(Self::Here);
        here.or_else(|| Self::from_name(text)).or_else(|| Self::from_url(text)).ok_or_else(|| {
            "expected OWNER/REPO, OWNER/REPO#N, REPO#N, a repository or pull request URL, or a number".into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match text.parse() {
            Ok(Address::Here(number)) => number.to_string(),
            Ok(Address::Beside { name, number }) => format!("{name}{number}"),
            Ok(Address::At { host, target }) => format!("{} {target}", host.unwrap_or_default()),
            Err(_) => "refused".into(),
        }
    }

    #[test]
    fn every_spelling_of_a_target() {
        for (text, expected) in [
            ("7", "#7"),
            ("#7", "#7"),
            ("app#7", "app#7"),
            ("acme/app/", " acme/app"),
            ("acme/app#7", " acme/app#7"),
            ("https://github.com/acme/app/pull/7/files#r12", "github.com acme/app#7"),
            ("https://GitHub.com/acme/app.git", "github.com acme/app"),
            ("git@git.example:acme/app.git", "git.example acme/app"),
            ("git.example/acme/app", "git.example acme/app"),
            ("https://github.com/acme/app/issues/7", "refused"),
            ("acme/app#0", "refused"),
            ("acme/app#4000000000", "refused"),
            ("acme", "refused"),
            ("acme/a b", "refused"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
