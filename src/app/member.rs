//! The member whose queue is asked for.

use super::load::Loaded;
use crate::model::{Failure, Name, ProblemKind, Report};
use crate::rules;

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// `@me`: the token's login.
    Me,
    Named(Name),
}

impl From<&str> for Member {
    fn from(text: &str) -> Self {
        if text.trim().eq_ignore_ascii_case("@me") { Self::Me } else { Self::Named(Name::new(text)) }
    }
}

impl Member {
    pub fn named(text: &str) -> Result<Self, &'static str> {
        if Name::new(text).is_blank() { Err("expected a member's name") } else { Ok(text.into()) }
    }

    /// gh writes an app's login as `app/dependabot`.
    pub fn author(text: &str) -> Result<Self, &'static str> {
        Self::named(text.trim().trim_start_matches("app/")).map_err(|_| "expected a login")
    }

    pub fn name<'a>(&'a self, viewer: Option<&'a Name>) -> Option<&'a Name> {
        match self {
            Self::Named(name) => Some(name),
            Self::Me => viewer,
        }
    }

    /// A placeholder for when the token's login could not be read. It matches no member.
    pub fn nobody() -> Name {
        Name::new("")
    }

    /// The member's name as the roster or GitHub spells it. If the name is unknown, that is added to `report`.
    pub(super) fn resolve(&self, loaded: &Loaded, report: &mut Report) -> Name {
        match self.name(loaded.viewer.as_deref()) {
            Some(name) => rules::look_up_member(name, &loaded.snapshot, report),
            None => self.login(loaded, report),
        }
    }

    /// The name as it was given. If it stands for a login that was not read, that is added to `report`.
    pub(super) fn login(&self, loaded: &Loaded, report: &mut Report) -> Name {
        if let Some(name) = self.name(loaded.viewer.as_deref()) {
            return name.clone();
        }
        if report.complete {
            let message = "@me is the token's login, which a snapshot does not hold; give the name";
            report.add_problem(Failure::new(ProblemKind::Target, message));
        }
        Self::nobody()
    }
}
