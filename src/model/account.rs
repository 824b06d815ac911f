//! The three kinds of name: a GitHub login, a GitHub team, and a member of the roster.
//!
//! A login is proof of who acted. A member's name is only a claim, because agents share a login.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Name, is_default};

/// Defines a kind of name, which can be used wherever any [`Name`] will do.
macro_rules! kind_of_name {
    ($(#[$doc:meta])* $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $kind(Name);

        impl $kind {
            pub fn new(text: &str) -> Self {
                Self(Name::new(text))
            }

            pub fn name(&self) -> &Name {
                &self.0
            }
        }

        impl Deref for $kind {
            type Target = Name;

            fn deref(&self) -> &Name {
                &self.0
            }
        }

        impl Borrow<Name> for $kind {
            fn borrow(&self) -> &Name {
                &self.0
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

kind_of_name! {
    /// An account's login, as GitHub reported it.
    Login
}

kind_of_name! {
    /// An agent on the roster, who signs comments with a `Written-by:` line.
    Member
}

impl Login {
    pub fn is_actions(&self) -> bool {
        self.key() == "github-actions"
    }
}

/// An account: a person or an app.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Actor {
    pub login: Login,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

/// A team whose review was requested.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Team {
    Named {
        organization: String,
        slug: String,
    },
    /// The token may not read its name. It is still a reviewer.
    Hidden,
}

impl Team {
    /// What a hidden team is called in a list of reviewers.
    pub const HIDDEN: &str = "a team";

    /// The team that a reviewer's name stands for, or `None` if it is a person's or a member's.
    pub fn of(reviewer: &Name) -> Option<Self> {
        if reviewer.key() == Self::HIDDEN {
            return Some(Self::Hidden);
        }
        reviewer.key().contains('/').then(|| reviewer.key().to_owned().into())
    }
}

impl From<String> for Team {
    fn from(name: String) -> Self {
        match name.split_once('/') {
            Some((organization, slug)) => {
                Self::Named { organization: organization.to_owned(), slug: slug.to_owned() }
            }
            None => Self::Hidden,
        }
    }
}

impl From<Team> for String {
    fn from(team: Team) -> Self {
        match team {
            Team::Named { organization, slug } => format!("{organization}/{slug}"),
            Team::Hidden => Team::HIDDEN.to_owned(),
        }
    }
}
