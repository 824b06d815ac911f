//! Review findings that no commit has answered and nobody has acknowledged.
//!
//! The gate calls [`detect`] itself, so the two always agree and `disable` cannot reach the gate.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::talk::{Place, Remark, Talk};
use super::{Case, Hit, Rule};
use crate::model::{Link, Name, NodeId, ReviewState, RuleId, Severity, Time};
use crate::text::inert;
use crate::text::review::{self, Defect};
use crate::text::statements::{self, CommentRef};

pub const RULE: Rule = Rule {
    id: RuleId::UnaddressedFinding,
    what: "Since the last authored commit, a reviewer has opened an inline thread that is no nit, requested changes or \
           written `Verdict: FAIL`, or a bot has asserted a defect of severity P0 to P2, and nobody has acknowledged it. \
           An \"Update branch\" merge answers nothing.",
    why: "Review bots post minutes after the last push, and auto-merge fires before anyone has read them.",
    fix: "Push a fix. If the finding is wrong, someone other than the author resolves its thread, or a login in \
          `reviewers` or `maintainers` comments `Ack: URL` with the finding's address.",
    check: detect,
};

pub fn detect(case: &Case<'_>) -> Vec<Hit> {
    let Some(talk) = &case.talk else { return Vec::new() };
    let detector = Detector::new(case, talk);
    let mut hits = IndexMap::<&Link, Hit>::new();
    for (index, remark) in
        talk.remarks.iter().enumerate().filter(|(_, remark)| detector.is_unanswered(remark))
    {
        let Some((what, defect)) = detector.finding(index, remark) else { continue };
        let hit = hits.entry(subject(remark)).or_insert_with(|| Hit {
            at: Some(remark.dated()),
            ..Hit::about(subject(remark), String::new())
        });
        // The gravest comment speaks for its thread.
        let rank = |severity: Option<Severity>| severity.unwrap_or(Severity::P3);
        if hit.urls.is_empty() || rank(defect.severity) < rank(hit.severity) {
            (hit.severity, hit.message) = (defect.severity, message(remark, what, &defect));
        }
        hit.urls.push(remark.comment.url.clone());
    }
    hits.into_values().collect()
}

/// A thread is one finding, however many of its comments say so.
fn subject<'a>(remark: &Remark<'a>) -> &'a Link {
    match remark.place {
        Place::Inline { thread, .. } => &thread.url,
        _ => &remark.comment.url,
    }
}

fn message(remark: &Remark<'_>, what: &str, defect: &Defect) -> String {
    let who = remark.speaker().map_or("a deleted account", Name::as_str);
    let what = defect.severity.map_or_else(|| what.to_owned(), |severity| severity.to_string());
    let place = if let Place::Inline { thread, .. } = remark.place {
        format!(" on {}", thread.path)
    } else {
        String::new()
    };
    let excerpt = if defect.gist.is_empty() {
        String::new()
    } else {
        format!(": {}", inert::excerpt(&defect.gist, 90))
    };
    format!("{what} from {who}{place}{excerpt}")
}

struct Detector<'a> {
    case: &'a Case<'a>,
    talk: &'a Talk<'a>,
    /// When each comment was last named by an `Ack:` that counts.
    acks: HashMap<CommentRef, Time>,
    /// The bodies of each review's inline comments.
    carried: HashMap<&'a NodeId, Vec<&'a str>>,
}

impl<'a> Detector<'a> {
    fn new(case: &'a Case<'a>, talk: &'a Talk<'a>) -> Self {
        let mut detector = Self { case, talk, acks: HashMap::new(), carried: HashMap::new() };
        for remark in &talk.remarks {
            if let Place::Inline { review, .. } = remark.place {
                detector.carried.entry(review).or_default().push(&remark.comment.body);
            } else if detector.may_ack(remark) {
                detector.acks.extend(
                    statements::acknowledged(&remark.document)
                        .into_iter()
                        .map(|named| (named, remark.comment.at)),
                );
            }
        }
        detector
    }

    /// Names are only claims, so this goes by login. An agent must not wave its own work through.
    fn may_acknowledge(&self, login: &Name) -> bool {
        Some(login) != self.case.pull.author_login() || self.case.policy.self_review.contains(login)
    }

    fn may_ack(&self, remark: &Remark<'_>) -> bool {
        let (Place::TopLevel(top), Some(login)) = (remark.place, remark.comment.login()) else {
            return false;
        };
        let (reviewers, maintainers) = (&self.case.policy.reviewers, &self.case.policy.maintainers);
        let entitled = if reviewers.is_empty() && maintainers.is_empty() {
            top.insider
        } else {
            reviewers.contains(login) || maintainers.contains(login)
        };
        entitled && !top.altered && self.may_acknowledge(login)
    }

    fn is_unanswered(&self, remark: &Remark<'_>) -> bool {
        let conversation = self.talk.conversation;
        let thread = if let Place::Inline { thread, .. } = remark.place { Some(thread) } else { None };
        let outlasts_commits = thread.is_some() && self.case.policy.require_resolution;
        let on_current_work = conversation.anchors.is_on_current_work(remark.comment);
        let resolved = thread
            .and_then(|thread| thread.resolved_by.as_ref())
            .is_some_and(|login| self.may_acknowledge(login));
        let acked = |url: &Link| {
            CommentRef::of(url)
                .and_then(|named| self.acks.get(&named))
                .is_some_and(|at| *at > remark.comment.last_written())
        };
        (outlasts_commits || on_current_work || remark.dated() > conversation.authored_at())
            && !resolved
            && (self.acks.is_empty() || !(acked(subject(remark)) || acked(&remark.comment.url)))
    }

    /// What to call the remark if it is a finding, and what it says.
    fn finding(&self, index: usize, remark: &Remark<'_>) -> Option<(&'static str, Defect)> {
        let (document, comment) = (&remark.document, remark.comment);
        let bot = comment.login().filter(|_| remark.bot);
        let asserted = match remark.place {
            Place::Inline { thread, .. } if thread.url == comment.url => {
                let answered = remark.bot
                    && !self.case.policy.require_resolution
                    && review::is_marked_addressed(document);
                review::first_comment(document, bot).filter(|_| !answered).map(|defect| ("comment", defect))
            }
            Place::Inline { .. } if remark.bot || comment.author.is_none() => {
                review::reply(document, bot).map(|defect| ("reply", defect))
            }
            Place::TopLevel(_) | Place::Review(_) if remark.bot => {
                let inline = self.carried.get(&comment.id).map_or(&[][..], Vec::as_slice);
                review::top_level(document, bot, inline).map(|defect| ("finding", defect))
            }
            _ => None,
        };
        asserted.or_else(|| {
            let what = if matches!(remark.place, Place::Review(ReviewState::ChangesRequested)) {
                "change request"
            } else {
                "Verdict: FAIL"
            };
            self.talk.fails(index).then(|| (what, Defect { severity: None, gist: review::summary(document) }))
        })
    }
}
