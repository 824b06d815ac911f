//! How much of a pull request's name is needed to tell it from the others in a result.

use super::{Number, RepoName};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Naming {
    /// `#7`, when there is one repository.
    #[default]
    Number,
    /// `app#7`, when all the repositories have one owner.
    Repository,
    /// `acme/app#7`.
    Full,
}

impl Naming {
    pub fn among<'a>(repos: impl IntoIterator<Item = &'a RepoName>) -> Self {
        let mut repos = repos.into_iter();
        let Some(first) = repos.next() else { return Self::Number };
        let mut naming = Self::Number;
        for repo in repos {
            if repo.owner() != first.owner() {
                return Self::Full;
            }
            if repo != first {
                naming = Self::Repository;
            }
        }
        naming
    }

    /// For text that is read a line at a time, where a name must be usable as a target.
    pub fn for_lines(self) -> Self {
        if self == Self::Number { Self::Number } else { Self::Full }
    }

    pub fn label(self, repo: &RepoName, number: Number) -> String {
        match self {
            Self::Number => number.to_string(),
            Self::Repository => format!("{}{number}", repo.name()),
            Self::Full => format!("{repo}{number}"),
        }
    }
}
