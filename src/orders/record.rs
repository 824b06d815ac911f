//! Why a pull request merged, worked out from GitHub's facts. These types are JSON output, and their comments its schema's text.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::answered::has_file_changed;
use crate::analysis::{Context, How, Mode, ReviewFinding, Status, Texts, Work, label_added, late};
use crate::model::{Link, Location, Name, Needs, PullRequest, Severity, Time, Verdict};
use crate::policy::Policy;
use crate::rules::Assessment;
use crate::text::inert;

const LONGEST_GIST: usize = 200;

/// Who let a pull request merge, and what became of each review finding.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Record {
    /// Null for a deleted account. Auto-merge and a merge queue act in the name of whoever set them going.
    pub merged_by: Option<Name>,
    pub merged_at: Time,
    /// Each time that a person said "merge this".
    pub sign_offs: Vec<SignOff>,
    /// The verdicts on the work that merged.
    pub verdicts: Vec<Verdict>,
    /// Every review finding that was ever raised, oldest first.
    pub findings: Vec<PastFinding>,
    /// How many findings were left out to fit the budget. The open and the gravest are kept.
    pub omitted: usize,
    #[serde(skip)]
    pub url: Link,
    #[serde(skip)]
    pub title: String,
    /// All that happened other than the findings, in no order.
    #[serde(skip)]
    pub steps: Vec<(Time, Step)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SignOff {
    pub by: Name,
    pub how: How,
    pub at: Time,
    /// False if more work was pushed after it.
    pub on_current_work: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PastFinding {
    pub url: Link,
    pub by: Option<Name>,
    pub at: Time,
    pub severity: Option<Severity>,
    pub location: Option<Location>,
    /// The statement of the defect.
    pub text: String,
    pub outcome: Outcome,
    /// Who acknowledged or settled it.
    pub cleared_by: Option<Name>,
    /// Whether it is a failing verdict or a change request.
    #[serde(skip)]
    pub is_verdict: bool,
    /// Whether an owner had answered one that stayed open, or has dealt with a late one.
    #[serde(skip)]
    pub has_an_answer: bool,
}

/// The first of these that fits. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It was raised after the merge.
    Late,
    /// Its thread was resolved, or an `Ack:` named it.
    Acknowledged,
    /// Whoever raised it took it back, or a person signed off on its answer.
    Settled,
    /// A change to its file answered it.
    Changed,
    /// A reply, a commit or a reviewer's later pass answered it.
    Answered,
    /// It was unaddressed at the merge.
    Open,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Opened {
        by: Option<Name>,
    },
    LastCommit,
    Passed {
        by: Name,
        is_on_earlier_work: bool,
        counts: bool,
    },
    /// With no name, an app did it.
    Labelled {
        by: Option<Name>,
        label: String,
        is_sign_off: bool,
    },
    Merged {
        by: Option<Name>,
        is_sign_off: bool,
        over: usize,
    },
}

pub fn needs(assessment: &Assessment<'_>) -> Needs {
    &assessment.to_read() | &late::whole_history(&assessment.context)
}

impl Record {
    /// `None` if it has not merged, or its whole conversation was not read.
    pub fn of(pull: &PullRequest, policy: &Policy, now: Time) -> Option<Self> {
        let is_whole = pull.details.conversation.known()?.is_whole() && pull.details.failures.is_empty();
        let merged_at = pull.merged_at.filter(|_| is_whole)?;
        let audit = Context::new(Mode::Audit(merged_at), pull, policy, now, &Texts::default());
        let merged_by = pull.merged_by.as_ref().map(|actor| policy.spelled(&actor.login));
        let mut sign_offs: Vec<SignOff> = Vec::new();
        for one in &audit.sign_offs {
            let by = policy.spelled(one.by);
            sign_offs.push(SignOff { by, how: one.how, at: one.at, on_current_work: one.is_on_current_work });
        }
        sign_offs.sort_by_key(|sign_off| sign_off.at);

        let mut steps = steps_before_the_merge(&audit);
        let is_sign_off = sign_offs.iter().any(|sign_off| sign_off.how == How::Merge);
        let over = audit.unaddressed().count();
        steps.push((merged_at, Step::Merged { by: merged_by.clone(), is_sign_off, over }));
        Some(Self {
            merged_by,
            merged_at,
            sign_offs,
            verdicts: audit.verdicts.clone(),
            findings: findings(&audit),
            omitted: 0,
            url: pull.url.clone(),
            title: pull.title.clone(),
            steps,
        })
    }

    /// Keeps this many findings, the open and the gravest first.
    pub(super) fn cut(&self, most: usize) -> Self {
        let mut record = self.clone();
        record.findings.sort_by_key(|finding| {
            let is_closed = !matches!(finding.outcome, Outcome::Open | Outcome::Late);
            (is_closed, finding.severity.unwrap_or(Severity::P2))
        });
        record.findings.truncate(most);
        record.findings.sort_by_key(|finding| finding.at);
        record.omitted = self.findings.len() - record.findings.len();
        record
    }
}

fn steps_before_the_merge(audit: &Context<'_>) -> Vec<(Time, Step)> {
    let (pull, policy) = (audit.pull, audit.policy);
    let by = audit.writer.clone().or(pull.author_login().map(|login| login.name().clone()));
    let mut steps = vec![(pull.created_at, Step::Opened { by })];
    if audit.committed_at() > pull.created_at {
        steps.push((audit.committed_at(), Step::LastCommit));
    }
    // Each speaker's newest pass tells the story. Merging by hand is a pass with no comment, and has a step of its own.
    let mut passes = IndexMap::new();
    for pass in audit.all_verdicts.passes.iter().filter(|pass| pass.index.is_some()) {
        passes.extend(pass.speaker.map(|speaker| ((speaker, pass.login), pass)));
    }
    for ((speaker, _), pass) in passes {
        let (is_on_earlier_work, counts) = (pass.work != Work::Current, pass.has_standing);
        steps.push((pass.at, Step::Passed { by: policy.spelled(speaker), is_on_earlier_work, counts }));
    }
    if let Some(added) = label_added(pull, policy) {
        let by = added.actor.as_ref().map(|login| policy.spelled(login));
        let is_sign_off = audit.sign_offs.iter().any(|sign_off| sign_off.how == How::Label);
        steps.push((added.at, Step::Labelled { by, label: policy.merge_label.clone(), is_sign_off }));
    }
    steps
}

fn findings(audit: &Context<'_>) -> Vec<PastFinding> {
    let mut by_url = IndexMap::<&Link, PastFinding>::new();
    // A thread can hold a point that was answered and one that was not, and then it is the open one that matters.
    for finding in &audit.review_findings.all {
        if finding.is_unaddressed() || !by_url.contains_key(finding.url) {
            let has_an_answer = finding.contested_at().is_some();
            by_url.insert(finding.url, describe(audit, finding, outcome(audit, finding), has_an_answer));
        }
    }
    for parsed in audit.all_verdicts.failures.iter().filter_map(|index| audit.comments.get(*index)) {
        let speaker = parsed.speaker().map(|speaker| audit.policy.spelled(speaker));
        // A failing verdict that is no finding any more was replaced by its speaker's next one.
        let has_passed_since = audit
            .all_verdicts
            .passes
            .iter()
            .any(|pass| pass.speaker == parsed.speaker() && pass.at > parsed.dated());
        by_url.entry(&parsed.comment.url).or_insert_with(|| PastFinding {
            url: parsed.comment.url.clone(),
            by: speaker.clone(),
            at: parsed.dated(),
            severity: None,
            location: None,
            text: inert::excerpt(&parsed.summary, LONGEST_GIST),
            outcome: if has_passed_since { Outcome::Settled } else { Outcome::Answered },
            cleared_by: speaker.filter(|_| has_passed_since),
            is_verdict: true,
            has_an_answer: false,
        });
    }
    let mut all: Vec<PastFinding> = by_url.into_values().collect();
    if let Some(afterwards) = late::afterwards(audit) {
        let open = late::unanswered(&afterwards);
        for finding in late::raised(&afterwards) {
            if all.iter().all(|known| known.url != *finding.url) {
                let is_open = open.iter().any(|other| other.url == finding.url)
                    && !late::has_a_reply(&afterwards, finding);
                all.push(describe(&afterwards, finding, Outcome::Late, !is_open));
            }
        }
    }
    all.sort_by_key(|finding| finding.at);
    all
}

fn outcome(audit: &Context<'_>, finding: &ReviewFinding<'_>) -> Outcome {
    match finding.status {
        Status::Acknowledged => Outcome::Acknowledged,
        Status::Settled => Outcome::Settled,
        Status::Answered if has_file_changed(audit, finding) == Some(true) => Outcome::Changed,
        Status::Answered => Outcome::Answered,
        // A grave finding can be open though its file has changed, and the record must not make that look like a fix.
        Status::Open | Status::Contested(_) => Outcome::Open,
    }
}

fn describe(
    context: &Context<'_>,
    finding: &ReviewFinding<'_>,
    outcome: Outcome,
    has_an_answer: bool,
) -> PastFinding {
    let spelled = |name: &Name| context.policy.spelled(name);
    PastFinding {
        url: finding.url.clone(),
        by: finding.author.map(spelled),
        at: finding.at,
        severity: finding.severity,
        location: finding.thread.map(Location::from),
        text: inert::excerpt(&finding.gist, LONGEST_GIST),
        outcome,
        cleared_by: finding.cleared_by.as_ref().map(spelled),
        is_verdict: finding.kind.is_verdict(),
        has_an_answer,
    }
}
