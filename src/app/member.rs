//! The member whose queue is asked for.

use super::source::Loaded;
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

    pub(super) fn name<'a>(&'a self, viewer: Option<&'a Name>) -> Option<&'a Name> {
        match self {
            Self::Named(name) => Some(name),
            Self::Me => viewer,
        }
    }

    /// A placeholder for when the token's login could not be read. It matches no member.
    pub(super) fn nobody() -> Name {
        Name::new("")
    }

    /// The member's name as the roster or GitHub spells it. If the name is unknown, that is added to `report`.
    pub(super) fn resolve(&self, loaded: &Loaded, report: &mut Report) -> Name {
        if let Some(name) = self.name(loaded.viewer.as_deref()) {
            return rules::look_up_member(name, &loaded.snapshot, report);
        }
        if report.complete {
            let message = "@me is the token's login, which a snapshot does not hold; give the name";
            report.add_problem(Failure::new(ProblemKind::Target, message));
        }
        Self::nobody()
    }
}
