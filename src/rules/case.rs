//! One pull request, read once under its policy, for every rule to share.

use indexmap::IndexSet;

use super::talk::Talk;
use crate::model::{Name, PullRequest};
use crate::policy::{Policy, Routing, TaskType};
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::trust::{self, Trust};

pub struct Case<'a> {
    pub pull: &'a PullRequest,
    pub policy: &'a Policy,
    /// `None` while there is no ledger and no pin, which turns the trust rules off.
    pub trust: Option<Trust<'a>>,
    pub body: Document,
    pub header: Header,
    /// Names print as the roster spells them.
    pub owners: IndexSet<Name>,
    pub reviewers: IndexSet<Name>,
    /// The member that the `Written-by:` line names.
    pub writer: Option<Name>,
    /// `None` if the conversation could not be read.
    pub talk: Option<Talk<'a>>,
}

impl<'a> Case<'a> {
    pub fn new(pull: &'a PullRequest, policy: &'a Policy, trust: Option<Trust<'a>>) -> Self {
        let body = Document::parse(&pull.body);
        let header = Header::read(&body);
        let spelled = |name| policy.spelled(name);
        let (owners, reviewers) = match policy.routing {
            Routing::Body => (
                header.names(Key::Owner).map(spelled).collect(),
                header.names(Key::Reviewer).map(spelled).collect(),
            ),
            Routing::Github => {
                let author = pull.author_login();
                let reviewed =
                    pull.details.reviewed_by.iter().flatten().filter(|actor| !policy.is_bot(actor));
                let involved =
                    pull.details.requested.iter().flatten().chain(reviewed.map(|actor| &actor.login));
                (
                    author.into_iter().map(spelled).collect(),
                    involved.filter(|name| Some(*name) != author).map(spelled).collect(),
                )
            }
        };
        let writer = header.names(Key::WrittenBy).find_map(|name| policy.member(name)).cloned();
        let talk =
            pull.details.conversation.as_ref().map(|conversation| Talk::new(conversation, pull, policy));
        Self { pull, policy, trust, body, header, owners, reviewers, writer, talk }
    }

    pub fn routes_by_body(&self) -> bool {
        self.policy.routing == Routing::Body
    }

    /// Whether `reviewers` is whole, so that its being empty means something.
    pub fn knows_reviewers(&self) -> bool {
        self.routes_by_body()
            || (self.pull.details.requested.is_some() && self.pull.details.reviewed_by.is_some())
    }

    /// The reviewers on the roster who are not owners. With none, the request is open.
    pub fn addressees(&self) -> impl Iterator<Item = &Name> {
        self.reviewers.difference(&self.owners).filter(|name| self.policy.roster.contains(*name))
    }

    pub fn task_type(&self) -> TaskType {
        trust::task_type(self.pull, self.policy)
    }

    pub fn is_named(&self, name: &Name) -> bool {
        self.owners.contains(name) || self.reviewers.contains(name)
    }

    /// Whether `name`, as a reviewer, would be judging their own work without leave.
    pub fn judges_own_work(&self, name: &Name) -> bool {
        self.owners.contains(name) && !self.policy.self_review.contains(name)
    }
}
