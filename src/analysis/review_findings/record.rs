//! All that decides what has become of a finding.

use crate::analysis::acks::Acks;
use crate::analysis::comments::ParsedComment;
use crate::analysis::people::People;
use crate::analysis::sign_offs::SignOff;
use crate::analysis::verdicts::Verdicts;
use crate::model::{Conversation, PullRequest};
use crate::policy::Policy;

#[derive(Clone, Copy)]
pub struct Record<'r, 'a> {
    pub pull: &'a PullRequest,
    pub policy: &'a Policy,
    pub conversation: &'a Conversation,
    pub people: &'r People<'a>,
    pub comments: &'r [ParsedComment<'a>],
    pub verdicts: &'r Verdicts<'a>,
    pub sign_offs: &'r [SignOff<'a>],
    pub acks: &'r Acks,
}
