//! Which comments are review findings, and what has become of each.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::comments::{ParsedComment, Place};
use super::verdicts::GivenVerdict;
use crate::model::{
    Comment, Conversation, Link, Name, NodeId, PullRequest, ReviewState, Severity, Thread, Time,
};
use crate::policy::Policy;
use crate::text::review::{self, Defect};
use crate::text::statements::{self, CommentRef};

/// Something wrong that a reviewer or a bot has pointed out. A thread is one, however many of its comments say so.
pub struct ReviewFinding<'a> {
    /// A thread's is its first comment's.
    pub url: &'a Link,
    pub kind: Kind,
    /// `None` is a deleted account.
    pub author: Option<&'a Name>,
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    ThreadOpening,
    Reply,
    TopLevel,
    ChangeRequest,
    FailingVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Open,
    /// By a commit.
    Answered,
    Acknowledged,
}

impl ReviewFinding<'_> {
    pub fn is_unaddressed(&self) -> bool {
        self.status == Status::Open
    }
}

pub fn find<'a>(
    comments: &[ParsedComment<'a>],
    verdicts: &[GivenVerdict<'a>],
    conversation: &'a Conversation,
    pull: &'a PullRequest,
    policy: &'a Policy,
) -> Vec<ReviewFinding<'a>> {
    let detector = Detector::new(comments, verdicts, conversation, pull, policy);
    let mut found = IndexMap::<(&Link, Status), ReviewFinding<'a>>::new();
    for (index, said) in comments.iter().enumerate() {
        let Some((kind, defect)) = detector.finding(index, said) else { continue };
        let finding = ReviewFinding {
            url: subject(said),
            kind,
            author: said.speaker(),
            thread: if let Place::Inline { thread, .. } = said.place { Some(thread) } else { None },
            comment: said.comment,
            severity: defect.severity,
            gist: defect.gist,
            at: said.dated(),
            urls: vec![&said.comment.url],
            status: detector.status(said),
        };
        match found.get_mut(&(finding.url, finding.status)) {
            Some(known) => known.absorb(finding),
            None => drop(found.insert((finding.url, finding.status), finding)),
        }
    }
    found.into_values().collect()
}

impl ReviewFinding<'_> {
    /// Takes in a later comment of the same thread.
    fn absorb(&mut self, mut later: Self) {
        self.urls.append(&mut later.urls);
        if later.severity.unwrap_or(Severity::P3) < self.severity.unwrap_or(Severity::P3) {
            *self = Self { at: self.at, urls: std::mem::take(&mut self.urls), ..later };
        }
    }
}

fn subject<'a>(said: &ParsedComment<'a>) -> &'a Link {
    match said.place {
        Place::Inline { thread, .. } => &thread.url,
        _ => &said.comment.url,
    }
}

struct Detector<'a> {
    verdicts: &'a [GivenVerdict<'a>],
    conversation: &'a Conversation,
    pull: &'a PullRequest,
    policy: &'a Policy,
    /// When each comment was last named by an `Ack:` that counts.
    acks: HashMap<CommentRef, Time>,
    /// The bodies of each review's inline comments.
    carried: HashMap<&'a NodeId, Vec<&'a str>>,
}

impl<'a> Detector<'a> {
    fn new(
        comments: &[ParsedComment<'a>],
        verdicts: &'a [GivenVerdict<'a>],
        conversation: &'a Conversation,
        pull: &'a PullRequest,
        policy: &'a Policy,
    ) -> Self {
        let mut detector =
            Self { verdicts, conversation, pull, policy, acks: HashMap::new(), carried: HashMap::new() };
        for said in comments {
            if let Place::Inline { review, .. } = said.place {
                detector.carried.entry(review).or_default().push(&said.comment.body);
            } else if detector.may_ack(said) {
                detector.acks.extend(
                    statements::acknowledged(&said.document)
                        .into_iter()
                        .map(|named| (named, said.comment.at)),
                );
            }
        }
        detector
    }

    /// Names are only claims, so this goes by login. An agent must not wave its own work through.
    fn may_acknowledge(&self, login: &Name) -> bool {
        Some(login) != self.pull.author_login() || self.policy.self_review.contains(login)
    }

    fn may_ack(&self, said: &ParsedComment<'_>) -> bool {
        let (Place::TopLevel(top), Some(login)) = (said.place, said.comment.login()) else {
            return false;
        };
        let (reviewers, maintainers) = (&self.policy.reviewers, &self.policy.maintainers);
        let entitled = if reviewers.is_empty() && maintainers.is_empty() {
            top.insider
        } else {
            reviewers.contains(login) || maintainers.contains(login)
        };
        entitled && !top.altered && self.may_acknowledge(login)
    }

    fn status(&self, said: &ParsedComment<'_>) -> Status {
        let conversation = self.conversation;
        let thread = if let Place::Inline { thread, .. } = said.place { Some(thread) } else { None };
        let outlasts_commits = thread.is_some() && self.policy.require_resolution;
        let on_current_work = conversation.anchors.is_on_current_work(said.comment);
        let resolved = thread
            .and_then(|thread| thread.resolved_by.as_ref())
            .is_some_and(|login| self.may_acknowledge(login));
        let acked = |url: &Link| {
            CommentRef::of(url)
                .and_then(|named| self.acks.get(&named))
                .is_some_and(|at| *at > said.comment.last_written())
        };
        if resolved || acked(subject(said)) || acked(&said.comment.url) {
            Status::Acknowledged
        } else if outlasts_commits || on_current_work || said.dated() > conversation.authored_at() {
            Status::Open
        } else {
            Status::Answered
        }
    }

    /// What to call the said if it is a finding, and what it says.
    fn finding(&self, index: usize, said: &ParsedComment<'_>) -> Option<(Kind, Defect)> {
        let (document, comment) = (&said.document, said.comment);
        let bot = comment.login().filter(|_| said.bot);
        let asserted = match said.place {
            Place::Inline { thread, .. } if thread.url == comment.url => {
                let answered =
                    said.bot && !self.policy.require_resolution && review::is_marked_addressed(document);
                review::first_comment(document, bot)
                    .filter(|_| !answered)
                    .map(|defect| (Kind::ThreadOpening, defect))
            }
            Place::Inline { .. } if said.bot || comment.author.is_none() => {
                review::reply(document, bot).map(|defect| (Kind::Reply, defect))
            }
            Place::TopLevel(_) | Place::Review(_) if said.bot => {
                let inline = self.carried.get(&comment.id).map_or(&[][..], Vec::as_slice);
                review::top_level(document, bot, inline).map(|defect| (Kind::TopLevel, defect))
            }
            _ => None,
        };
        asserted.or_else(|| {
            let what = if matches!(said.place, Place::Review(ReviewState::ChangesRequested)) {
                Kind::ChangeRequest
            } else {
                Kind::FailingVerdict
            };
            self.verdicts
                .iter()
                .any(|given| given.index == index && !given.pass)
                .then(|| (what, Defect { severity: None, gist: review::summary(document) }))
        })
    }
}
