//! Works out why a finding of the previous round has gone.

use std::collections::{HashMap, HashSet};

use super::memory::Memory;
use crate::analysis::{Context, Status};
use crate::model::{Number, Oid, PullReport, RepoName, Report, Resolution, RuleId, Snapshot, StoredFinding};
use crate::rules;

/// The part of a comment's address that stays the same when its repository is renamed.
pub fn comment_key(url: &str) -> &str {
    url.rsplit('#').next().unwrap_or(url)
}

/// What has become of the comments on each pull request that was judged.
#[derive(Default)]
pub struct Resolutions(HashMap<(RepoName, Number), Comments>);

struct Comments {
    head: Oid,
    /// The review findings, by their comment keys.
    statuses: HashMap<String, Status>,
    /// The keys of all the comments that were read, findings or not.
    all: HashSet<String>,
}

impl Resolutions {
    /// Judges `snapshot`, and keeps what is needed to explain the findings that it no longer has.
    pub fn judge(&mut self, snapshot: &Snapshot) -> Report {
        rules::judge_with(snapshot, |context, judged| self.record(context, judged))
    }

    fn record(&mut self, context: &Context<'_>, judged: &PullReport) {
        let key = |url: &str| comment_key(url).to_owned();
        let findings = context.review_findings.all.iter();
        let comments = Comments {
            head: judged.head.clone(),
            statuses: findings.map(|finding| (key(finding.url.as_str()), finding.status)).collect(),
            all: context.comments.iter().map(|parsed| key(parsed.comment.url.as_str())).collect(),
        };
        self.0.insert((judged.repo.clone(), judged.number), comments);
    }

    /// Gives each of the findings that have `gone` its resolution, where that can be told.
    pub fn explain(&self, gone: &mut [StoredFinding], memory: &Memory<'_>) {
        let earlier_heads: HashMap<_, _> =
            memory.moves().into_iter().map(|item| ((item.repo, item.number), item.head)).collect();
        for stored in gone {
            let pull = (stored.repo.clone(), stored.number);
            let is_open = memory.is_reached(&stored.repo, stored.number);
            let is_review_finding = stored.finding.rule.parse().is_ok_and(RuleId::is_review_finding);
            let resolution = match self.0.get(&pull) {
                Some(comments) if is_review_finding => {
                    let key = comment_key(stored.finding.subject.as_deref().unwrap_or_default());
                    comments.resolution_of(key, earlier_heads.get(&pull))
                }
                Some(_) if is_open => Some(Resolution::Cleared),
                // It is open but was not judged, so the policy now ignores it.
                None if is_open => None,
                Some(_) | None => Some(Resolution::Closed),
            };
            stored.resolution = resolution.map(|resolution| resolution.to_string());
        }
    }
}

impl Comments {
    fn resolution_of(&self, key: &str, earlier_head: Option<&Oid>) -> Option<Resolution> {
        match self.statuses.get(key) {
            Some(Status::Answered) => Some(Resolution::Answered),
            Some(Status::Acknowledged) => Some(Resolution::Acknowledged),
            Some(Status::Settled) => Some(Resolution::Withdrawn),
            // It still stands, so the policy has turned its rule off.
            Some(Status::Open | Status::Contested(_)) => None,
            None if self.all.contains(key) => Some(Resolution::Withdrawn),
            // A comment that a push has answered is no longer read.
            None if *earlier_head? != self.head => Some(Resolution::Answered),
            None => Some(Resolution::Deleted),
        }
    }
}
