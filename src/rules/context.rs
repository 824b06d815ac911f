//! One pull request, read once under its policy, for every rule to share.

use indexmap::IndexSet;

use super::comments::{self, ParsedComment};
use super::review_findings::{self, ReviewFinding};
use super::verdicts::{self, GivenVerdict};
use crate::model::{Conversation, Name, PullRequest, Verdict};
use crate::policy::{Policy, Routing, TaskType};
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::trust::{self, Trust};

pub struct Context<'a> {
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
    pub conversation: Option<&'a Conversation>,
    /// Oldest first.
    pub comments: Vec<ParsedComment<'a>>,
    /// Those that nothing has replaced, oldest first.
    pub given_verdicts: Vec<GivenVerdict<'a>>,
    /// Answered ones too, as far back as the conversation was read.
    pub review_findings: Vec<ReviewFinding<'a>>,
}

impl<'a> Context<'a> {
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
        let mut context = Self {
            pull,
            policy,
            trust,
            body,
            header,
            owners,
            reviewers,
            writer,
            conversation: pull.details.conversation.as_ref(),
            comments: Vec::new(),
            given_verdicts: Vec::new(),
            review_findings: Vec::new(),
        };
        if let Some(conversation) = context.conversation {
            context.comments = comments::parse_all(conversation, pull, policy);
            context.given_verdicts = verdicts::in_force(&context.comments, conversation, pull, policy);
            context.review_findings =
                review_findings::find(&context.comments, &context.given_verdicts, conversation, pull, policy);
        }
        context
    }

    /// The comments made after the head's date.
    pub fn since_head(&self) -> impl Iterator<Item = &ParsedComment<'a>> {
        let head = self.conversation.map(|conversation| conversation.anchors.head().at);
        self.comments.iter().filter(move |said| Some(said.comment.at) > head)
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        verdicts::current(&self.given_verdicts, self.policy)
    }

    pub fn unaddressed(&self) -> impl Iterator<Item = &ReviewFinding<'a>> {
        self.review_findings.iter().filter(|finding| finding.is_unaddressed())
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
