//! What a pull request's texts say, kept so that each is parsed once however many rounds of reads it takes.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::model::{Comment, Member, Name, NodeId, Oid, Time};
use crate::text::markdown::Document;
use crate::text::review::{self, Answer, Assessment, BotState, Profile};
use crate::text::statements::{Command, CommentRef};
use crate::text::verdict::Stated;

/// All that is kept of a comment's text. Its lines are dropped, so that memory does not grow with their number.
pub struct Words {
    /// Its author's profile, if that is a bot.
    pub bot: Option<&'static Profile>,
    /// The review tool that posted it under the author's login.
    pub tool: Option<&'static Name>,
    pub(super) signature: Option<Member>,
    /// The members, escalation names and author that it calls.
    pub mentions: Vec<Name>,
    pub verdict: Option<Stated>,
    /// Commits that an approving review names with no verdict line.
    pub named_commits: Vec<Oid>,
    pub acknowledges: Vec<CommentRef>,
    /// Bots whose review it waives.
    pub waives: Vec<Name>,
    /// Whether its text reads as a finding, regardless of who wrote it.
    pub assessment: Assessment,
    /// The line that best says what a failing verdict or a call for help is about.
    pub summary: String,
    /// What it comes to as a reply to a finding.
    pub answer: Answer,
    pub is_only_praise: bool,
    /// Whether it says only "LGTM" or `/unhold`.
    pub lifts_a_remark: bool,
    pub is_a_stop: bool,
    pub(super) command: Option<Command>,
    pub bot_state: Option<BotState>,
}

impl Words {
    /// The pull request's author can write a block too, so it can raise a finding, but never pass or acknowledge anything.
    pub(super) fn of_block(document: &Document, block: &Comment) -> Self {
        let profile = block.login().map_or(Profile::plain(), |login| Profile::of(login, &block.body));
        Self {
            bot: Some(profile),
            tool: None,
            signature: None,
            mentions: Vec::new(),
            verdict: None,
            named_commits: Vec::new(),
            acknowledges: Vec::new(),
            waives: Vec::new(),
            assessment: review::by_bot(document, profile, None),
            summary: String::new(),
            answer: review::answer(document),
            is_only_praise: false,
            lifts_a_remark: false,
            is_a_stop: false,
            command: None,
            bot_state: (!block.altered).then(|| review::state(document, profile)),
        }
    }
}

/// A comment, its last edit, and how many inline comments it carries, which a review's body may only repeat.
type Version = (NodeId, Option<Time>, usize);

/// For one pull request under one policy. A clone shares what it holds.
#[derive(Clone, Default)]
pub struct Texts {
    description: Rc<OnceCell<Rc<Document>>>,
    comments: Rc<RefCell<HashMap<Version, Rc<Words>>>>,
}

impl Texts {
    pub(super) fn description(&self, body: &str) -> Rc<Document> {
        self.description.get_or_init(|| Rc::new(Document::parse(body))).clone()
    }

    pub(super) fn words(
        &self,
        comment: &Comment,
        carried: usize,
        parse: impl FnOnce() -> Words,
    ) -> Rc<Words> {
        let version = (comment.id.clone(), comment.edited_at, carried);
        self.comments.borrow_mut().entry(version).or_insert_with(|| Rc::new(parse())).clone()
    }
}
