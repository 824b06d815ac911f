//! One pull request, read once under its policy, for every rule to share.

use std::collections::HashMap;
use std::rc::Rc;

use super::acks::Acks;
use super::checks;
use super::comments::{self, ParsedComment};
use super::fixes::OpenFixes;
use super::people::People;
use super::retest::Merges;
use super::review_findings::{self, Record, ReviewFinding, ReviewFindings};
use super::sign_offs::{self, SignOff};
use super::texts::Texts;
use super::verdicts::{self, Verdicts};
use super::work::CurrentWork;
use crate::model::{
    Check, CheckSummary, Conversation, EventKind, Fact, Fix, Name, Oid, PullRequest, RuleId, Team, Time,
    Verdict,
};
use crate::policy::{Policy, Routing, TaskType};
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::text::references;
use crate::trust::{self, Trust};

/// Which moment of a pull request's life is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The pull request as it stands, with everything that was read.
    Current,
    /// The pull request as it stood when it merged, at this time.
    Audit(Time),
}

impl Mode {
    /// A merged pull request is judged as it stood at the merge, and any other as it stands.
    pub fn of(pull: &PullRequest) -> Self {
        pull.merged_at.map_or(Self::Current, Self::Audit)
    }
}

pub struct Context<'a> {
    pub mode: Mode,
    pub pull: &'a PullRequest,
    pub policy: &'a Policy,
    /// `None` while there is no ledger and no pin, which turns the trust rules off.
    pub trust: Option<Trust<'a>>,
    pub texts: Texts,
    pub body: Rc<Document>,
    pub header: Header,
    /// `None` if its body fixes no issue.
    pub fix: Option<Fix>,
    /// The open pull requests that fix one of its issues, and are older or supersede it.
    pub open_fixes: Vec<Fix>,
    /// What the gate has just merged into its base, or would have, which its facts may not show.
    pub merged_in_this_pass: Option<&'a Merges>,
    pub people: People<'a>,
    /// The member that the `Written-by:` line names.
    pub writer: Option<Name>,
    /// `None` if the conversation could not be read.
    pub conversation: Option<&'a Conversation>,
    /// Oldest first.
    pub comments: Vec<ParsedComment<'a>>,
    /// The verdicts on any version of the work, including those that were replaced.
    pub all_verdicts: Verdicts<'a>,
    /// Each speaker's verdict on the current work.
    pub verdicts: Vec<Verdict>,
    pub review_findings: ReviewFindings<'a>,
    pub sign_offs: Vec<SignOff<'a>>,
    pub acks: Acks,
    pub counted_checks: Vec<&'a Check>,
    pub checks: CheckSummary,
    /// The time at which it is judged.
    pub now: Time,
}

impl<'a> Context<'a> {
    pub fn new(mode: Mode, pull: &'a PullRequest, policy: &'a Policy, now: Time, texts: &Texts) -> Self {
        let body = texts.description(&pull.body);
        let header = Header::read(&body);
        let writer = header.names(Key::WrittenBy).find_map(|name| policy.member(name)).cloned();
        let counted_checks = checks::counted(pull, policy, now);
        let mut context = Self {
            mode,
            pull,
            policy,
            trust: None,
            merged_in_this_pass: None,
            texts: texts.clone(),
            people: People::new(pull, policy, &header),
            fix: references::as_fix(pull, &body),
            open_fixes: pull.status.open_fixes.items().to_vec(),
            body,
            header,
            writer,
            conversation: pull.details.conversation.known(),
            comments: Vec::new(),
            all_verdicts: Verdicts::default(),
            verdicts: Vec::new(),
            sign_offs: Vec::new(),
            acks: Acks::default(),
            checks: checks::summarize(&pull.status.checks, &counted_checks),
            counted_checks,
            now,
            review_findings: ReviewFindings::default(),
        };
        if let Some((conversation, work)) = context.conversation.zip(CurrentWork::of(pull)) {
            context.comments = comments::parse_all(conversation, pull, policy, texts);
            let (people, mut merge) = (&context.people, None);
            if let Mode::Audit(merged_at) = mode {
                context.comments.retain(|parsed| parsed.dated() <= merged_at);
                merge = sign_offs::merged_by(pull, people).map(|login| (login, merged_at));
            }
            context.all_verdicts =
                verdicts::read(&context.comments, conversation, work, merge, people, policy);
            context.verdicts = context.all_verdicts.current(policy);
            context.sign_offs = sign_offs::find(pull, policy, people, &context.all_verdicts);
            context.acks = Acks::among(&context.comments, people);
            context.review_findings = review_findings::find(Record {
                pull,
                policy,
                conversation,
                people,
                comments: &context.comments,
                verdicts: &context.all_verdicts,
                sign_offs: &context.sign_offs,
                acks: &context.acks,
            });
        }
        context
    }

    /// Adds the repository's other pull requests, which the duplicate rule compares this one with.
    pub fn with_other_pulls(mut self, others: &OpenFixes) -> Self {
        self.open_fixes.extend(self.fix.iter().flat_map(|own| others.before(own)));
        self
    }

    /// Why a verdict or an `Ack:` that someone meant does not count.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.all_verdicts.notes.iter().chain(&self.review_findings.notes)
    }

    /// For each comment, its address and why it is or is not a review finding.
    pub fn explanations(&self) -> Vec<String> {
        let findings = self.review_findings.all.iter();
        let by_url: HashMap<_, _> =
            findings.flat_map(|finding| finding.urls.iter().map(move |url| (*url, finding))).collect();
        let explain = |parsed: &ParsedComment<'_>| {
            let url = &parsed.comment.url;
            format!("{url} is {}", review_findings::why(parsed, by_url.get(url).copied(), &self.people))
        };
        self.comments.iter().filter(|parsed| !parsed.is_wrapper()).map(explain).collect()
    }

    /// The comments made after the head's date.
    pub fn since_head(&self) -> impl Iterator<Item = &ParsedComment<'a>> {
        let head = self.conversation.map(|conversation| conversation.anchors.head().at);
        self.comments.iter().filter(move |parsed| Some(parsed.comment.at) > head)
    }

    /// The newest comment by a person or member, if it came after the last authored commit.
    pub fn last_word(&self) -> Option<&ParsedComment<'a>> {
        let last =
            self.comments.iter().rfind(|parsed| parsed.is_by_person_or_member() && !parsed.is_wrapper())?;
        (last.comment.at > self.conversation?.authored_at()).then_some(last)
    }

    /// The escalation names and maintainers whom a comment calls, other than the pull request's owners and reviewers.
    pub fn called_for_help(&self, parsed: &ParsedComment<'_>) -> Vec<&'a Name> {
        let helpers = self.policy.escalation.iter().chain(&self.policy.maintainers);
        let is_called = |name: &&Name| {
            parsed.mentions.contains(name) && parsed.speaker() != Some(name) && !self.is_named(name)
        };
        if self.routes_by_body() { helpers.filter(is_called).collect() } else { Vec::new() }
    }

    pub fn last_event_at(&self, is_wanted: impl Fn(&EventKind) -> bool) -> Option<Time> {
        Some(self.conversation?.last_event(is_wanted)?.at)
    }

    /// When a review was last requested of this person or team.
    pub fn requested_at(&self, name: &Name) -> Option<Time> {
        self.last_event_at(|kind| match kind {
            EventKind::ReviewRequested { reviewer: Some(login) } => login.name() == name,
            // The event does not name a team, so a request with no name may be this team's.
            EventKind::ReviewRequested { reviewer: None } => Team::of(name).is_some(),
            _ => false,
        })
    }

    /// The last authored commit's date.
    pub fn committed_at(&self) -> Time {
        self.conversation.map_or(self.pull.created_at, |conversation| conversation.anchors.authored.at)
    }

    /// The last authored commit's author date, which a rebase keeps.
    pub fn written_at(&self) -> Time {
        let written_at = self.conversation.and_then(|conversation| conversation.anchors.authored.written_at);
        written_at.unwrap_or(self.committed_at())
    }

    /// When a reviewer last passed the current work, or else when that was written.
    pub fn passed_at(&self) -> Time {
        self.reviewers_passes().map(|verdict| verdict.at).max().unwrap_or(self.written_at())
    }

    pub fn is_signed_off(&self) -> bool {
        self.sign_offs.iter().any(|sign_off| sign_off.is_on_current_work)
    }

    /// When the head arrived, as well as can be told.
    pub fn pushed_at(&self) -> Time {
        let suites = self.pull.status.suites.get(&self.pull.head).and_then(|suites| suites.known());
        let commits = self.conversation.map(|talk| talk.last_pushed_at().max(talk.anchors.head().at));
        commits
            .into_iter()
            .chain(suites.and_then(|suites| suites.pushed_at))
            .fold(self.pull.created_at, Time::max)
    }

    /// The comments that gave [`Verdicts::earlier_failures`], less those that were acknowledged.
    pub fn earlier_failures(&self) -> impl Iterator<Item = &ParsedComment<'a>> {
        let all =
            self.all_verdicts.earlier_failures().filter_map(|verdict| self.comments.get(verdict.index?));
        all.filter(|parsed| !self.acks.cover(parsed))
    }

    /// With the rule turned off, a failing verdict still leaves work to do.
    pub fn findings_to_act_on(&self) -> impl Iterator<Item = &ReviewFinding<'a>> {
        let is_off = self.policy.disabled.contains(&RuleId::UnaddressedFinding);
        self.unaddressed().filter(move |finding| !is_off || finding.kind.is_verdict())
    }

    /// Whether its owner works alone, and can acknowledge this finding by replying and resolving its thread.
    pub fn may_resolve_alone(&self, finding: &ReviewFinding<'_>) -> bool {
        let people = &self.people;
        people.works_alone() && finding.thread.is_some() && (!finding.is_grave() || people.reviews_own_work())
    }

    /// The commit that a comment was made on, as far as the facts tell.
    pub fn commit_of<'s>(&'s self, parsed: &'s ParsedComment<'a>) -> Option<&'s Oid> {
        let (conversation, at) = (self.conversation?, parsed.dated());
        if let Some(oid) = parsed
            .verdict
            .as_ref()
            .and_then(|stated| stated.commits.first())
            .or(parsed.comment.commit.as_ref())
        {
            let mut known =
                self.pull.details.own_commits().map(|commit| &commit.oid).chain(conversation.old_heads());
            return Some(known.find(|known| oid.names(known)).unwrap_or(oid));
        }
        let next_force_push = conversation.events().find_map(|event| match &event.kind {
            EventKind::ForcePushed { before, .. } if event.at > at => Some(before.as_ref()),
            _ => None,
        });
        let listed =
            || self.pull.details.own_commits().rfind(|commit| commit.at < at).map(|commit| &commit.oid);
        next_force_push.unwrap_or_else(listed)
    }

    pub fn unaddressed(&self) -> impl Iterator<Item = &ReviewFinding<'a>> {
        self.review_findings.all.iter().filter(|finding| finding.is_unaddressed())
    }

    pub fn routes_by_body(&self) -> bool {
        self.policy.routing == Routing::Body
    }

    /// Whether `reviewers` is whole, so that its being empty means something.
    pub fn knows_reviewers(&self) -> bool {
        self.routes_by_body() || (self.pull.has(&Fact::Requests) && self.pull.has(&Fact::ReviewedBy))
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
