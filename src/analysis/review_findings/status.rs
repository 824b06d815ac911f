//! What has become of a review finding: acknowledged, answered by a commit, settled, or contested.

use std::collections::{HashMap, HashSet};

use super::earlier::EarlierWork;
use super::finding::{Kind, ReviewFinding, Status};
use super::record::Record;
use super::signed_off::SignedOff;
use crate::analysis::acks::Acks;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::people::{AckObjection, People};
use crate::analysis::verdicts::{GivenVerdict, Work};
use crate::model::{Conversation, EventKind, Link, Login, Name, Needs, Time};
use crate::policy::Policy;
use crate::text::review::{Answer, Reason};
use crate::text::statements::CommentRef;

/// The address of the thread that a comment is in, or `None` for a top-level comment.
type ThreadUrl<'a> = Option<&'a Link>;

/// Everything that could answer a finding, indexed so that a long conversation takes linear time.
pub struct Answers<'r, 'a> {
    comments: &'r [ParsedComment<'a>],
    conversation: &'a Conversation,
    people: &'r People<'a>,
    policy: &'a Policy,
    earlier_work: EarlierWork<'r, 'a>,
    signed_off: SignedOff<'r, 'a>,
    acks: &'r Acks,
    /// Passes on this work by people and members who are no owners, by login.
    passes: HashMap<&'a Login, Vec<&'r GivenVerdict<'a>>>,
    /// When an owner spoke, oldest first.
    owners_spoke: HashMap<ThreadUrl<'a>, Vec<Time>>,
    last_spoken: HashMap<ThreadUrl<'a>, &'r ParsedComment<'a>>,
    /// When a bot last withdrew its point in a thread.
    withdrawals: HashMap<(ThreadUrl<'a>, &'a Login), Time>,
}

impl<'r, 'a> Answers<'r, 'a> {
    pub fn new(record: Record<'r, 'a>) -> Self {
        let Record { comments, verdicts, conversation, people, policy, acks, .. } = record;
        let mut answers = Self {
            comments,
            conversation,
            people,
            policy,
            earlier_work: EarlierWork::new(record),
            signed_off: SignedOff::new(record),
            acks,
            passes: HashMap::new(),
            owners_spoke: HashMap::new(),
            last_spoken: HashMap::new(),
            withdrawals: HashMap::new(),
        };

        for verdict in
            verdicts.in_force.iter().filter(|verdict| verdict.pass && verdict.work != Work::Earlier)
        {
            if verdict.is_second_party
                && let Some(login) = verdict.login
            {
                answers.passes.entry(login).or_default().push(verdict);
            }
        }
        for parsed in comments.iter().filter(|parsed| !parsed.is_wrapper()) {
            answers.record(parsed);
        }
        answers
    }

    fn record(&mut self, parsed: &'r ParsedComment<'a>) {
        if parsed.assessment.reason == Reason::Withdrawn
            && let Some(login) = parsed.comment.login()
        {
            self.withdrawals.insert((parsed.thread_url(), login), parsed.comment.at);
        }
        let is_owner = self.people.is_owner(parsed);
        if is_owner {
            self.owners_spoke.entry(parsed.thread_url()).or_default().push(parsed.comment.at);
        }
        // A pass or a bot's notice does not hand a contested finding back to its owner.
        let is_pass = parsed.comment.body.trim().is_empty() || parsed.is_pass();
        let hands_it_back = if parsed.is_by_person_or_member() {
            !is_pass && !self.has_passed_since(parsed)
        } else {
            parsed.assessment.is_finding()
        };
        if is_owner || hands_it_back {
            self.last_spoken.insert(parsed.thread_url(), parsed);
        }
    }

    fn has_passed_since(&self, parsed: &ParsedComment<'a>) -> bool {
        let mut passes =
            parsed.comment.login().and_then(|login| self.passes.get(login)).into_iter().flatten();
        passes.any(|pass| pass.speaker == parsed.speaker() && pass.at >= parsed.comment.at)
    }

    /// Whether it is an inline finding on earlier work, which only a change to its own file answers.
    pub fn may_outlive_a_push(&self, parsed: &ParsedComment<'a>, kind: Kind) -> bool {
        let follows_the_code = !self.policy.any_commit_answers && !self.policy.require_resolution;
        follows_the_code && parsed.thread().is_some() && !kind.is_verdict() && !self.is_on_this_work(parsed)
    }

    /// Adds the facts that it looks at to `needs`.
    pub fn status(&self, parsed: &ParsedComment<'a>, kind: Kind, needs: &mut Needs) -> Status {
        let needs_resolution = parsed.thread().is_some() && self.policy.require_resolution;
        let is_settled = || self.settler(parsed, kind).is_some();
        if self.acknowledger(parsed).is_some() {
            Status::Acknowledged
        } else if let Some(thread) = parsed.thread()
            && self.may_outlive_a_push(parsed, kind)
        {
            if is_settled() {
                return Status::Settled;
            }
            match self.earlier_work.status(parsed, thread, needs) {
                Status::Open => self.asked_again_at(parsed).map_or(Status::Open, Status::Contested),
                status => status,
            }
        } else if !needs_resolution && !self.is_on_this_work(parsed) {
            Status::Answered
        } else if !needs_resolution && is_settled() {
            Status::Settled
        } else {
            self.contested_at(parsed, kind).map_or(Status::Open, Status::Contested)
        }
    }

    /// Who acknowledged or settled a finding that has this status.
    pub fn cleared_by(&self, parsed: &ParsedComment<'a>, kind: Kind, status: Status) -> Option<Name> {
        match status {
            Status::Acknowledged => self.acknowledger(parsed).map(|login| login.name().clone()),
            Status::Settled => self.settler(parsed, kind).cloned(),
            Status::Open | Status::Contested(_) | Status::Answered => None,
        }
    }

    fn acknowledger(&self, parsed: &ParsedComment<'a>) -> Option<&Login> {
        let resolver = parsed.thread().and_then(|thread| thread.state.resolved_by.as_ref());
        let counts = |login: &&Login| self.people.may_resolve(login) || self.is_rebutted_alone(parsed, login);
        resolver.filter(counts).or_else(|| self.acks.of(parsed))
    }

    fn settler(&self, parsed: &ParsedComment<'a>, kind: Kind) -> Option<&'a Name> {
        if kind.is_verdict() {
            return None;
        }
        self.taken_back_by(parsed).or_else(|| self.signed_off.settler(parsed, kind))
    }

    /// An owner who works alone may resolve a thread that they have replied in. Their agent has the same login,
    /// so that is not enough for a grave finding.
    fn is_rebutted_alone(&self, parsed: &ParsedComment<'a>, resolver: &Login) -> bool {
        self.people.works_alone()
            && self.people.owners.contains(resolver.name())
            && !parsed.is_grave()
            && self.owner_spoke_between(parsed, Time::MAX_UTC)
    }

    /// Whether no commit has changed anything since.
    fn is_on_this_work(&self, parsed: &ParsedComment<'a>) -> bool {
        let conversation = self.conversation;
        // Any edit of the description renews a block's date, so the commit that it names says more.
        let goes_by_commit = matches!(parsed.place, Place::Description) && parsed.comment.commit.is_some();
        let is_after = |time: Time| !goes_by_commit && parsed.dated() > time;
        let before_a_rebase = conversation.rebased.iter().any(|old| {
            let is_in_its_time = is_after(old.anchors.authored.at) && parsed.dated() <= old.replaced_at;
            let may_be_dropped = !old.proven && parsed.thread().is_some_and(|thread| thread.state.outdated);
            (is_in_its_time || old.anchors.is_on_current_work(parsed.comment)) && !may_be_dropped
        });
        before_a_rebase
            || conversation.anchors.is_on_current_work(parsed.comment)
            || is_after(conversation.authored_at())
    }

    fn taken_back_by(&self, parsed: &ParsedComment<'a>) -> Option<&'a Name> {
        let login = parsed.comment.login()?;
        let is_withdrawn =
            self.withdrawals.get(&(parsed.thread_url(), login)).is_some_and(|at| *at >= parsed.comment.at);
        if parsed.thread().is_some()
            && (is_withdrawn || (parsed.assessment.marked_addressed && !parsed.comment.altered))
        {
            return parsed.speaker();
        }
        let is_marked = parsed.assessment.severity.is_some();
        let settles = |pass: &&&GivenVerdict<'_>| {
            let is_own = pass.speaker == parsed.speaker() && parsed.is_by_person_or_member();
            let is_by_reviewer =
                pass.has_standing && pass.speaker.is_some_and(|name| self.people.reviewers.contains(name));
            let may_be_own = parsed.signed.is_none() && !is_marked && is_by_reviewer;
            pass.at >= parsed.comment.at
                && (may_be_own || (is_own && (!is_marked || self.owner_spoke_between(parsed, pass.at))))
        };
        self.passes.get(login)?.iter().find(settles)?.speaker
    }

    fn owner_spoke_between(&self, parsed: &ParsedComment<'a>, end: Time) -> bool {
        let times = self.owners_spoke.get(&parsed.thread_url()).map_or(&[][..], Vec::as_slice);
        times.get(times.partition_point(|at| *at <= parsed.comment.at)).is_some_and(|at| *at <= end)
    }

    fn contested_at(&self, parsed: &ParsedComment<'a>, kind: Kind) -> Option<Time> {
        let answer = self.last_spoken.get(&parsed.thread_url()).filter(|last| {
            !kind.is_verdict()
                && self.people.is_owner(last)
                && last.answer != Answer::Promise
                && last.comment.at > parsed.dated()
        });
        answer.map(|answer| answer.comment.at).max(self.asked_again_at(parsed))
    }

    /// Submitting a review removes its author's request, so one that is pending came after it.
    fn asked_again_at(&self, parsed: &ParsedComment<'a>) -> Option<Time> {
        let login =
            parsed.comment.login().filter(|login| parsed.bot.is_none() && self.people.is_requested(login))?;
        let request = self.conversation.last_event(
            |kind| matches!(kind, EventKind::ReviewRequested { reviewer: Some(name) } if name == login),
        );
        match request {
            Some(request) if request.at > parsed.comment.at => Some(request.at),
            // A top-level comment, or a lone reply, leaves the first request pending.
            Some(_) => None,
            None => parsed.comment.commit.is_some().then_some(parsed.comment.at),
        }
    }

    /// Why each `Ack:` of a finding that is still unaddressed does not count.
    pub fn idle_acks(&self, findings: &[ReviewFinding<'a>]) -> Vec<String> {
        let mut with_acks = self
            .comments
            .iter()
            .filter(|parsed| !parsed.acknowledges.is_empty() && parsed.is_by_person_or_member())
            .peekable();
        if with_acks.peek().is_none() {
            return Vec::new();
        }
        let urls = findings
            .iter()
            .filter(|finding| finding.is_unaddressed())
            .flat_map(|finding| finding.urls.iter().chain([&finding.url]));
        let open: HashSet<CommentRef> = urls.filter_map(|url| CommentRef::of(url)).collect();
        let note = |parsed: &ParsedComment<'_>| {
            let objection = self.people.objection_to_ack(parsed).unwrap_or(AckObjection::TooEarly);
            format!(
                "the Ack: of {} does not count: {objection}",
                parsed.comment.login().map_or("a deleted account", |login| login.as_str())
            )
        };
        with_acks
            .filter(|parsed| parsed.acknowledges.iter().any(|named| open.contains(named)))
            .map(note)
            .collect()
    }
}
