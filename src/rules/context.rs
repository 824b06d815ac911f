//! One pull request, read once under its policy, for every rule to share.

use super::comments::{self, ParsedComment};
use super::people::People;
use super::review_findings::{self, ReviewFinding, ReviewFindings};
use super::verdicts::{self, Verdicts};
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
    pub people: People<'a>,
    /// The member that the `Written-by:` line names.
    pub writer: Option<Name>,
    /// `None` if the conversation could not be read.
    pub conversation: Option<&'a Conversation>,
    /// Oldest first.
    pub comments: Vec<ParsedComment<'a>>,
    pub given: Verdicts<'a>,
    pub review_findings: ReviewFindings<'a>,
}

impl<'a> Context<'a> {
    pub fn new(pull: &'a PullRequest, policy: &'a Policy, trust: Option<Trust<'a>>) -> Self {
        let body = Document::parse(&pull.body);
        let header = Header::read(&body);
        let writer = header.names(Key::WrittenBy).find_map(|name| policy.member(name)).cloned();
        let mut context = Self {
            pull,
            policy,
            trust,
            people: People::new(pull, policy, &header),
            body,
            header,
            writer,
            conversation: pull.details.conversation.as_ref(),
            comments: Vec::new(),
            given: Verdicts::default(),
            review_findings: ReviewFindings::default(),
        };
        if let Some(conversation) = context.conversation {
            context.comments = comments::parse_all(conversation, pull, policy);
            context.given = verdicts::read(&context.comments, conversation, &context.people, policy);
            context.review_findings = review_findings::find(
                &context.comments,
                &context.given,
                conversation,
                &context.people,
                policy,
            );
        }
        context
    }

    /// Why a verdict or an `Ack:` that someone meant does not count.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.given.notes.iter().chain(&self.review_findings.notes)
    }

    /// For each comment, its address and why it is a review finding or is none.
    pub fn explanations(&self) -> Vec<String> {
        let findings = self.review_findings.all.iter();
        let by_url: std::collections::HashMap<_, _> =
            findings.flat_map(|finding| finding.urls.iter().map(move |url| (*url, finding))).collect();
        let explain = |said: &ParsedComment<'_>| {
            let url = &said.comment.url;
            format!("{url} is {}", review_findings::why(said, by_url.get(url).copied(), &self.people))
        };
        self.comments.iter().filter(|said| !said.is_wrapper()).map(explain).collect()
    }

    /// The comments made after the head's date.
    pub fn since_head(&self) -> impl Iterator<Item = &ParsedComment<'a>> {
        let head = self.conversation.map(|conversation| conversation.anchors.head().at);
        self.comments.iter().filter(move |said| Some(said.comment.at) > head)
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        self.given.current(self.policy)
    }

    pub fn unaddressed(&self) -> impl Iterator<Item = &ReviewFinding<'a>> {
        self.review_findings.all.iter().filter(|finding| finding.is_unaddressed())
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
        self.people
            .reviewers
            .difference(&self.people.owners)
            .filter(|name| self.policy.roster.contains(*name))
    }

    pub fn task_type(&self) -> TaskType {
        trust::task_type(self.pull, self.policy)
    }

    pub fn is_named(&self, name: &Name) -> bool {
        self.people.owners.contains(name) || self.people.reviewers.contains(name)
    }

    /// Whether `name`, as a reviewer, would be judging their own work without leave.
    pub fn judges_own_work(&self, name: &Name) -> bool {
        self.people.owners.contains(name) && !self.policy.self_review.contains(name)
    }
}
