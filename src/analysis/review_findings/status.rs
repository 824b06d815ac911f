//! What has become of a review finding: acknowledged, answered by a commit, taken back, or contested.

use std::collections::{HashMap, HashSet};

use super::earlier::EarlierWork;
use super::finding::{Kind, ReviewFinding, Status};
use crate::analysis::comments::ParsedComment;
use crate::analysis::people::People;
use crate::analysis::verdicts::{GivenVerdict, Verdicts, Work};
use crate::model::{Conversation, Details, EventKind, Link, Login, Needs, Time};
use crate::policy::Policy;
use crate::text::review::Reason;
use crate::text::statements::CommentRef;
use crate::text::verdict::Word;

/// A thread's address, or `None` for the top level.
type Venue<'a> = Option<&'a Link>;

/// Everything that could answer a finding, indexed so that a long conversation takes linear time.
pub struct Answers<'r, 'a> {
    comments: &'r [ParsedComment<'a>],
    conversation: &'a Conversation,
    people: &'r People<'a>,
    policy: &'a Policy,
    earlier_work: EarlierWork<'r, 'a>,
    /// When each comment was last named by an `Ack:` that counts.
    acks: HashMap<&'r CommentRef, Time>,
    /// Passes on this work by people and members who are no owners, by login.
    passes: HashMap<&'a Login, Vec<&'r GivenVerdict<'a>>>,
    /// When an owner spoke, oldest first.
    owners_spoke: HashMap<Venue<'a>, Vec<Time>>,
    last_spoken: HashMap<Venue<'a>, &'r ParsedComment<'a>>,
    /// When a bot last withdrew its point in a thread.
    withdrawals: HashMap<(Venue<'a>, &'a Login), Time>,
}

fn venue<'a>(said: &ParsedComment<'a>) -> Venue<'a> {
    said.thread().map(|thread| &thread.url)
}

impl<'r, 'a> Answers<'r, 'a> {
    pub fn new(
        comments: &'r [ParsedComment<'a>],
        verdicts: &'r Verdicts<'a>,
        conversation: &'a Conversation,
        details: &'a Details,
        people: &'r People<'a>,
        policy: &'a Policy,
    ) -> Self {
        let mut answers = Self {
            comments,
            conversation,
            people,
            policy,
            earlier_work: EarlierWork::new(comments, verdicts, conversation, details, people),
            acks: HashMap::new(),
            passes: HashMap::new(),
            owners_spoke: HashMap::new(),
            last_spoken: HashMap::new(),
            withdrawals: HashMap::new(),
        };

        for given in verdicts.in_force.iter().filter(|given| given.pass && given.work != Work::Earlier) {
            let said = &comments[given.index];
            if let Some(login) =
                given.login.filter(|_| said.is_by_person_or_member() && !people.is_owner(said))
            {
                answers.passes.entry(login).or_default().push(given);
            }
        }
        for said in comments.iter().filter(|said| !said.is_wrapper()) {
            answers.record(said);
        }
        answers
    }

    fn record(&mut self, said: &'r ParsedComment<'a>) {
        if !said.acknowledges.is_empty() && self.people.objection_to_ack(said).is_none() {
            self.acks.extend(said.acknowledges.iter().map(|named| (named, said.comment.at)));
        }
        if let Some(login) = said.comment.login().filter(|_| said.assessment.reason == Reason::Withdrawn) {
            self.withdrawals.insert((venue(said), login), said.comment.at);
        }
        let is_owner = self.people.is_owner(said);
        if is_owner {
            self.owners_spoke.entry(venue(said)).or_default().push(said.comment.at);
        }
        // A pass or a bot's notice does not hand a contested finding back to its owner.
        let is_pass = said.comment.body.trim().is_empty()
            || said.verdict.as_ref().is_some_and(|stated| stated.word == Word::Pass);
        let hands_it_back = if said.is_by_person_or_member() {
            !is_pass && !self.has_passed_since(said)
        } else {
            said.assessment.is_finding()
        };
        if is_owner || hands_it_back {
            self.last_spoken.insert(venue(said), said);
        }
    }

    fn has_passed_since(&self, said: &ParsedComment<'a>) -> bool {
        let mut passes = said.comment.login().and_then(|login| self.passes.get(login)).into_iter().flatten();
        passes.any(|pass| pass.speaker == said.speaker() && pass.at >= said.comment.at)
    }

    /// Whether it is an inline finding on earlier work, which only a change to its own file answers.
    pub fn may_outlive_a_push(&self, said: &ParsedComment<'a>, kind: Kind) -> bool {
        let follows_the_code = !self.policy.any_commit_answers && !self.policy.require_resolution;
        follows_the_code && said.thread().is_some() && !kind.is_verdict() && !self.is_on_this_work(said)
    }

    /// Adds the facts that it looks at to `needs`.
    pub fn status(&self, said: &ParsedComment<'a>, kind: Kind, needs: &mut Needs) -> Status {
        let needs_resolution = said.thread().is_some() && self.policy.require_resolution;
        if self.is_acknowledged(said) {
            Status::Acknowledged
        } else if let Some(thread) = said.thread()
            && self.may_outlive_a_push(said, kind)
        {
            if self.is_taken_back(said) {
                Status::Settled
            } else if self.earlier_work.is_answered(said, thread, needs) {
                Status::Answered
            } else {
                self.asked_again_at(said).map_or(Status::Open, Status::Contested)
            }
        } else if !needs_resolution && !self.is_on_this_work(said) {
            Status::Answered
        } else if !needs_resolution && !kind.is_verdict() && self.is_taken_back(said) {
            Status::Settled
        } else {
            self.contested_at(said, kind).map_or(Status::Open, Status::Contested)
        }
    }

    fn is_acknowledged(&self, said: &ParsedComment<'a>) -> bool {
        let resolver = said.thread().and_then(|thread| thread.state.resolved_by.as_ref());
        let is_named = |url: &Link| {
            CommentRef::of(url).and_then(|named| self.acks.get(&named).copied())
                > Some(said.comment.last_written())
        };
        resolver.is_some_and(|login| self.people.may_resolve(login))
            || (!self.acks.is_empty() && (is_named(&said.comment.url) || venue(said).is_some_and(is_named)))
    }

    /// Whether no commit has changed anything since.
    fn is_on_this_work(&self, said: &ParsedComment<'a>) -> bool {
        let conversation = self.conversation;
        let before_a_rebase = conversation.rebased.iter().any(|old| {
            let is_in_its_time = said.dated() > old.anchors.authored.at && said.dated() <= old.replaced_at;
            (is_in_its_time || old.anchors.is_on_current_work(said.comment))
                && !said.thread().is_some_and(|thread| old.changed_paths.contains(&thread.path))
        });
        before_a_rebase
            || conversation.anchors.is_on_current_work(said.comment)
            || said.dated() > conversation.authored_at()
    }

    fn is_taken_back(&self, said: &ParsedComment<'a>) -> bool {
        let Some(login) = said.comment.login() else { return false };
        let is_withdrawn =
            self.withdrawals.get(&(venue(said), login)).is_some_and(|at| *at >= said.comment.at);
        if said.thread().is_some()
            && (is_withdrawn || (said.assessment.marked_addressed && !said.comment.altered))
        {
            return true;
        }
        let is_marked = said.assessment.severity.is_some();
        let settles = |pass: &&GivenVerdict<'_>| {
            let is_own = pass.speaker == said.speaker() && said.is_by_person_or_member();
            let is_by_reviewer =
                pass.has_standing && pass.speaker.is_some_and(|name| self.people.reviewers.contains(name));
            let may_be_own = said.signed.is_none() && !is_marked && is_by_reviewer;
            pass.at >= said.comment.at
                && (may_be_own || (is_own && (!is_marked || self.owner_spoke_between(said, pass.at))))
        };
        self.passes.get(login).into_iter().flatten().any(settles)
    }

    fn owner_spoke_between(&self, said: &ParsedComment<'a>, end: Time) -> bool {
        let times = self.owners_spoke.get(&venue(said)).map_or(&[][..], Vec::as_slice);
        times.get(times.partition_point(|at| *at <= said.comment.at)).is_some_and(|at| *at <= end)
    }

    fn contested_at(&self, said: &ParsedComment<'a>, kind: Kind) -> Option<Time> {
        let answer = self.last_spoken.get(&venue(said)).filter(|last| {
            !kind.is_verdict()
                && self.people.is_owner(last)
                && !last.is_only_a_promise
                && last.comment.at > said.dated()
        });
        answer.map(|answer| answer.comment.at).max(self.asked_again_at(said))
    }

    /// Submitting a review removes its author's request, so one that is pending came after it.
    fn asked_again_at(&self, said: &ParsedComment<'a>) -> Option<Time> {
        let login =
            said.comment.login().filter(|login| said.bot.is_none() && self.people.is_requested(login))?;
        let request = self.conversation.last_event(
            |kind| matches!(kind, EventKind::ReviewRequested { reviewer: Some(name) } if name == login),
        );
        match request {
            Some(request) if request.at > said.comment.at => Some(request.at),
            // A top-level comment, or a lone reply, leaves the first request pending.
            Some(_) => None,
            None => said.comment.commit.is_some().then_some(said.comment.at),
        }
    }

    /// Why each `Ack:` of a finding that is still unaddressed does not count.
    pub fn idle_acks(&self, findings: &[ReviewFinding<'a>]) -> Vec<String> {
        let mut with_acks = self
            .comments
            .iter()
            .filter(|said| !said.acknowledges.is_empty() && said.is_by_person_or_member())
            .peekable();
        if with_acks.peek().is_none() {
            return Vec::new();
        }
        let urls = findings
            .iter()
            .filter(|finding| finding.is_unaddressed())
            .flat_map(|finding| finding.urls.iter().chain([&finding.url]));
        let open: HashSet<CommentRef> = urls.filter_map(|url| CommentRef::of(url)).collect();
        let note = |said: &ParsedComment<'_>| {
            let objection = self
                .people
                .objection_to_ack(said)
                .unwrap_or("the finding was edited or raised again after it");
            format!(
                "the Ack: of {} does not count: {objection}",
                said.comment.login().map_or("a deleted account", |login| login.as_str())
            )
        };
        with_acks
            .filter(|said| said.acknowledges.iter().any(|named| open.contains(named)))
            .map(note)
            .collect()
    }
}
