//! Comments as an order quotes them.

use std::collections::HashMap;

use super::order::Quote;
use crate::analysis::{Context, ParsedComment, ReviewFinding};
use crate::model::{Link, Name};
use crate::text::review::readable;

/// The comments of one pull request, by their addresses.
pub struct Quotes<'r, 'a> {
    context: &'r Context<'a>,
    by_url: HashMap<&'a Link, &'r ParsedComment<'a>>,
}

impl<'r, 'a> Quotes<'r, 'a> {
    pub fn new(context: &'r Context<'a>) -> Self {
        Self {
            context,
            by_url: context.comments.iter().map(|parsed| (&parsed.comment.url, parsed)).collect(),
        }
    }

    pub fn get(&self, url: &Link) -> Option<&'r ParsedComment<'a>> {
        self.by_url.get(url).copied()
    }

    pub fn quote(&self, parsed: &ParsedComment<'_>) -> Quote {
        Quote {
            by: parsed.speaker().map(|speaker| self.context.policy.spelled(speaker)),
            url: parsed.comment.url.clone(),
            text: text_of(parsed, ""),
            cut: false,
        }
    }

    /// The other comments of its thread, or an owner's answer at top level. Oldest first.
    pub fn replies_to(&self, finding: &ReviewFinding<'_>) -> Vec<&'r ParsedComment<'a>> {
        let Some(thread) = finding.thread else { return self.owners_answer(finding).into_iter().collect() };
        let others = thread.comments.iter().filter(|inline| inline.comment.id != finding.comment.id);
        others.filter_map(|inline| self.get(&inline.comment.url)).collect()
    }

    fn owners_answer(&self, finding: &ReviewFinding<'_>) -> Option<&'r ParsedComment<'a>> {
        let at = finding.contested_at()?;
        let mut later = self.context.comments.iter().rev().take_while(|parsed| parsed.comment.at >= at);
        later.find(|parsed| {
            parsed.thread().is_none() && !parsed.is_wrapper() && self.context.people.is_owner(parsed)
        })
    }

    /// What people and other members have said at top level since the last authored commit or the merge, other than findings.
    /// `member`'s own comments are left out only if they are signed, since a person may have written any other.
    pub fn since_the_last_commit(&self, member: Option<&Name>) -> Vec<&'r ParsedComment<'a>> {
        let context = self.context;
        let Some(conversation) = context.conversation else { return Vec::new() };
        let findings: Vec<&Link> = context.findings_to_act_on().map(|finding| &finding.comment.url).collect();
        let is_wanted = |parsed: &&ParsedComment<'a>| {
            parsed.thread().is_none()
                && parsed.comment.at > conversation.authored_at()
                && Some(parsed.comment.at) > context.pull.merged_at
                && parsed.is_by_person_or_member()
                && !parsed.comment.body.trim().is_empty()
                && (parsed.signed.is_none() || parsed.speaker() != member)
                && !findings.contains(&&parsed.comment.url)
        };
        context.comments.iter().filter(is_wanted).collect()
    }
}

/// The whole comment, less what a reader does not need. `gist` is kept whatever else goes.
pub fn text_of(parsed: &ParsedComment<'_>, gist: &str) -> String {
    // A signed comment is an agent's, even if it comes from an app's login.
    let bot = if parsed.signed.is_some() { None } else { parsed.bot };
    readable(&parsed.comment.body, bot, gist)
}
