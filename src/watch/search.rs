//! Which rows a search keeps. A row must match every word, as on the board's page.

use crate::model::{Address, Name, Number, RepoName};
use crate::render::live::{Row, Sheet, without_case};

pub struct Search {
    terms: Vec<Term>,
}

enum Term {
    /// A pasted address, or a name such as `app#7` or `acme/app`.
    Place {
        repositories: Vec<RepoName>,
        number: Option<Number>,
    },
    /// `@Dev3`, which does not match Dev30.
    Member(Name),
    Text {
        text: String,
        or_repositories: Vec<RepoName>,
    },
}

impl Search {
    pub fn new(typed: &str, sheet: &Sheet) -> Self {
        Self { terms: typed.split_whitespace().map(|word| Term::new(word, sheet)).collect() }
    }

    pub fn matches(&self, row: &Row) -> bool {
        self.terms.iter().all(|term| term.matches(row))
    }
}

impl Term {
    fn new(word: &str, sheet: &Sheet) -> Self {
        let called = |name: &str| -> Vec<RepoName> {
            let name = Name::new(name);
            sheet.repositories.iter().filter(|repo| *repo.name() == name).cloned().collect()
        };
        match word.parse() {
            Ok(Address::At { target, .. }) if sheet.repositories.contains(&target.repo) => {
                return Self::Place { repositories: vec![target.repo], number: target.number };
            }
            Ok(Address::Beside { name, number }) if !called(&name).is_empty() => {
                return Self::Place { repositories: called(&name), number: Some(number) };
            }
            _ => {}
        }
        let name = Name::new(word);
        if word.starts_with('@') && sheet.rows.iter().any(|row| row.names.contains(&name)) {
            return Self::Member(name);
        }
        // A part of a repository's name would match all of its rows, and so would the only repository's whole name.
        let or_repositories = if sheet.repositories.len() > 1 { called(word) } else { Vec::new() };
        Self::Text { text: without_case(word.trim_start_matches('@')), or_repositories }
    }

    fn matches(&self, row: &Row) -> bool {
        match self {
            Self::Place { repositories, number } => {
                repositories.contains(&row.repo) && number.is_none_or(|number| number == row.number)
            }
            Self::Member(name) => row.names.contains(name),
            Self::Text { text, or_repositories } => {
                row.words.contains(text) || or_repositories.contains(&row.repo)
            }
        }
    }
}
