//! A review finding: something wrong that a reviewer or a bot has pointed out.

use crate::model::{Comment, Link, Name, Severity, Thread, Time};

/// A thread is one, however many of its comments say so.
#[derive(Clone)]
pub struct ReviewFinding<'a> {
    /// A thread's is its first comment's.
    pub url: &'a Link,
    pub kind: Kind,
    /// `None` is a deleted account.
    pub author: Option<&'a Name>,
    /// False for a bot's, a deleted account's, and an unsigned one from the author's login.
    pub has_known_author: bool,
    pub thread: Option<&'a Thread>,
    /// The comment that speaks for it, with its text and commit: the first of the gravest.
    pub comment: &'a Comment,
    pub severity: Option<Severity>,
    /// The line that best says what is wrong.
    pub gist: String,
    /// When the first of its comments appeared.
    pub at: Time,
    pub urls: Vec<&'a Link>,
    pub status: Status,
    /// Who acknowledged or settled it.
    pub cleared_by: Option<Name>,
    /// Whether it was raised on earlier work, and a commit elsewhere does not answer it.
    pub outlived_a_push: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    ThreadOpening,
    Reply,
    TopLevel,
    ChangeRequest,
    FailingVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Status {
    #[strum(to_string = "open")]
    Open,
    /// At this time an owner answered, or asked for another review. It is still unaddressed.
    #[strum(to_string = "contested")]
    Contested(Time),
    #[strum(to_string = "answered")]
    Answered,
    #[strum(to_string = "settled")]
    Settled,
    #[strum(to_string = "acknowledged")]
    Acknowledged,
}

impl Kind {
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::ChangeRequest | Self::FailingVerdict)
    }
}

impl ReviewFinding<'_> {
    pub fn is_unaddressed(&self) -> bool {
        matches!(self.status, Status::Open | Status::Contested(_))
    }

    pub fn is_grave(&self) -> bool {
        matches!(self.severity, Some(Severity::P0 | Severity::P1))
    }

    pub fn contested_at(&self) -> Option<Time> {
        if let Status::Contested(at) = self.status { Some(at) } else { None }
    }

    /// Takes in a later comment of the same thread.
    pub(super) fn absorb(&mut self, mut later: Self) {
        self.urls.append(&mut later.urls);
        self.status = later.status;
        self.cleared_by.clone_from(&later.cleared_by);
        self.outlived_a_push &= later.outlived_a_push;
        if later.severity.unwrap_or(Severity::P3) < self.severity.unwrap_or(Severity::P3) {
            *self = Self {
                at: self.at,
                outlived_a_push: self.outlived_a_push,
                urls: std::mem::take(&mut self.urls),
                ..later
            };
        }
    }
}
