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
    /// Their name as it is spelled there. If it cannot be told or is unknown, `report` says so.
    pub(super) fn resolve(&self, loaded: &Loaded, report: &mut Report) -> Name {
        let name = match (self, &loaded.viewer) {
            (Self::Named(name), _) | (Self::Me, Some(name)) => name,
            (Self::Me, None) => {
                if report.complete {
                    let message = "@me is the token's login, which a snapshot does not hold; give the name";
                    report.add_problem(Failure::new(ProblemKind::Target, message));
                }
                return Name::new("");
            }
        };
        rules::look_up_member(name, &loaded.snapshot, report)
    }
}
