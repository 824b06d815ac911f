//! Every visible comment with its speaker and what it says.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::rc::Rc;

use super::texts::{Texts, Words};
use crate::model::{
    Comment, Conversation, Link, Login, Member, Name, NodeId, PullRequest, ReviewState, Severity, Thread,
    Time, TopLevel,
};
use crate::policy::Policy;
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::text::mentions;
use crate::text::review::{self, Assessment, Profile, Reason};
use crate::text::statements::{self, Command};
use crate::text::stops;
use crate::text::verdict::{self, Word};

#[derive(Clone, Copy)]
pub enum Place<'a> {
    TopLevel(&'a TopLevel),
    Review(ReviewState),
    Inline(&'a Thread),
    /// A bot's block in the pull request's description.
    Description,
}

pub struct ParsedComment<'a> {
    pub comment: &'a Comment,
    pub place: Place<'a>,
    /// When it was posted or last edited. An edit after the merge does not count for a comment from before it.
    pub written_at: Time,
    /// The writer that its `Written-by:` line names.
    pub signed: Option<&'a Member>,
    /// Whether it is only praise, thanks or an order for a bot.
    pub asks_nothing: bool,
    is_from_authors_login: bool,
    words: Rc<Words>,
}

impl Deref for ParsedComment<'_> {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.words
    }
}

impl<'a> ParsedComment<'a> {
    /// `None` is an unsigned comment by a deleted account.
    pub fn speaker(&self) -> Option<&'a Name> {
        self.signed.map(Member::name).or(self.tool).or(self.comment.login().map(Login::name))
    }

    pub fn thread(&self) -> Option<&'a Thread> {
        if let Place::Inline(thread) = self.place { Some(thread) } else { None }
    }

    /// `None` for a top-level comment or a review's body.
    pub fn thread_url(&self) -> Option<&'a Link> {
        self.thread().map(|thread| &thread.url)
    }

    /// Whether it is marked P0, P1 or blocking.
    pub fn is_grave(&self) -> bool {
        matches!(self.assessment.severity, Some(Severity::P0 | Severity::P1))
    }

    /// Whether it approves or says `Verdict: PASS`, whatever that counts for.
    pub fn is_pass(&self) -> bool {
        match &self.verdict {
            Some(stated) => stated.word == Word::Pass,
            None => matches!(self.place, Place::Review(ReviewState::Approved)),
        }
    }

    /// Agents may share an app's login, and then a signature tells them from a bot.
    pub fn is_by_person_or_member(&self) -> bool {
        self.bot.is_none() || self.signed.is_some()
    }

    pub fn is_verdict(&self) -> bool {
        self.verdict.is_some()
            || matches!(self.place, Place::Review(state) if state != ReviewState::Commented)
    }

    /// Whether it is a reply in a thread by a person or a member. A deleted account may have been a bot.
    pub fn is_persons_reply(&self) -> bool {
        let is_reply = self.thread().is_some_and(|thread| thread.url != self.comment.url);
        let is_shared_app = self.bot.is_some() && self.tool.is_none() && self.is_from_authors_login;
        is_reply && self.comment.author.is_some() && (self.bot.is_none() || is_shared_app)
    }

    /// Whether it is a review that only carries inline comments.
    pub fn is_wrapper(&self) -> bool {
        matches!(self.place, Place::Review(ReviewState::Commented)) && self.comment.body.trim().is_empty()
    }

    /// When the comment's current text appeared. Bots rewrite one comment in place, so theirs are dated by the last edit.
    pub fn dated(&self) -> Time {
        if self.bot.is_some() && self.thread().is_none() { self.written_at } else { self.comment.at }
    }
}

/// Oldest first.
pub fn parse_all<'a>(
    conversation: &'a Conversation,
    pull: &'a PullRequest,
    policy: &'a Policy,
    texts: &Texts,
) -> Vec<ParsedComment<'a>> {
    let top_level = conversation.comments.iter().map(|top| &top.comment);
    let all = top_level.chain(conversation.reviews.iter().map(|review| &review.comment));
    let bots =
        all.flat_map(|comment| &comment.author).filter(|author| author.bot).map(|bot| bot.login.name());
    let mut parser =
        Parser { pull, policy, texts: texts.clone(), bots: bots.collect(), carried: HashMap::new() };
    let mut comments = Vec::new();
    for thread in &conversation.threads {
        for inline in &thread.comments {
            parser.carried.entry(&inline.review).or_default().push(&inline.comment.body);
            comments.push(parser.parse(&inline.comment, Place::Inline(thread)));
        }
    }
    for review in &conversation.reviews {
        comments.push(parser.parse(&review.comment, Place::Review(review.state)));
    }
    for top in &conversation.comments {
        let is_gates = top.has_gate_marker() && (top.own || parser.is_by_bot(&top.comment));
        if !is_gates {
            comments.push(parser.parse(&top.comment, Place::TopLevel(top)));
        }
    }
    comments.extend(pull.blocks.iter().map(|block| parser.parse(block, Place::Description)));

    comments.sort_by_key(|parsed| parsed.comment.at);
    comments
}

struct Parser<'a> {
    pull: &'a PullRequest,
    policy: &'a Policy,
    texts: Texts,
    /// The bots that have spoken here.
    bots: HashSet<&'a Name>,
    /// The bodies of each review's inline comments.
    carried: HashMap<&'a NodeId, Vec<&'a str>>,
}

impl<'a> Parser<'a> {
    fn is_by_bot(&self, comment: &Comment) -> bool {
        comment.author.as_ref().is_some_and(|author| self.policy.is_bot(author))
    }

    fn parse(&self, comment: &'a Comment, place: Place<'a>) -> ParsedComment<'a> {
        let carried = self.carried.get(&comment.id).map_or(0, Vec::len);
        let words = self.texts.words(comment, carried, || self.read(comment, place));
        let spans_the_merge = self
            .pull
            .merged_at
            .is_some_and(|merged_at| (comment.at..comment.last_written()).contains(&merged_at));
        ParsedComment {
            comment,
            place,
            written_at: if spans_the_merge { comment.at } else { comment.last_written() },
            signed: words.signature.as_ref().and_then(|name| self.policy.writers.get(name)),
            asks_nothing: words.is_only_praise
                || words.command.as_ref().is_some_and(|command| self.is_for_a_bot(command)),
            is_from_authors_login: self.is_by_author(comment),
            words,
        }
    }

    fn read(&self, comment: &Comment, place: Place<'_>) -> Words {
        let policy = self.policy;
        let document = Document::parse(&comment.body);
        if let Place::Description = place {
            return Words::of_block(&document, comment);
        }
        let tool_profile =
            if self.is_by_author(comment) { Profile::under_authors_login(&document) } else { None };
        let bot = match comment.login() {
            Some(login) if self.is_by_bot(comment) => {
                tool_profile.or(Some(Profile::of(login, &comment.body)))
            }
            _ => tool_profile,
        };
        let signed = Header::read(&document).names(Key::WrittenBy).find_map(|name| policy.writers.get(name));
        let silenced = comment.hidden
            || comment.login().is_some_and(|login| policy.ignored_commenters.contains(login.name()));
        let callable =
            policy.roster.iter().chain(&policy.escalation).chain(self.pull.author_login().map(Login::name));
        let state = if let Place::Review(state) = place { Some(state) } else { None };
        let is_inline = matches!(place, Place::Inline(_));
        // Agents may share an app's login, and their signed comments are then read as a person's.
        let is_signed_by_an_agent = signed.is_some() && self.is_by_author(comment);
        let assessed_as = if is_signed_by_an_agent { None } else { bot };
        let verdict = match assessed_as {
            Some(profile) => review::bots_verdict(&document, profile),
            None => verdict::read(&document),
        };
        let may_fail = verdict.is_some() || state == Some(ReviewState::ChangesRequested);
        let mentions: Vec<Name> = if silenced {
            Vec::new()
        } else {
            mentions::find(&document, callable).into_iter().cloned().collect()
        };
        let may_be_quoted = may_fail || !mentions.is_empty();
        Words {
            mentions,
            named_commits: if state == Some(ReviewState::Approved) {
                verdict::named_commits(&document)
            } else {
                Vec::new()
            },
            acknowledges: statements::acknowledged(&document),
            waives: statements::waived(&document),
            assessment: self.assess(&document, comment, place, assessed_as),
            summary: if may_be_quoted {
                review::summary(&document, bot.unwrap_or(Profile::plain()))
            } else {
                String::new()
            },
            answer: review::answer(&document),
            is_only_praise: !is_inline && review::is_only_praise(&document),
            command: if is_inline { None } else { statements::command(&document) },
            lifts_a_remark: !is_inline
                && (review::is_only_lgtm(&document) || stops::is_only_unhold(&document)),
            is_a_stop: !is_inline && stops::is_a_stop(&document),
            bot_state: if is_inline { None } else { bot.map(|profile| review::state(&document, profile)) },
            bot,
            tool: tool_profile.and_then(|profile| profile.speaks_as.as_ref()),
            signature: signed.cloned(),
            verdict,
        }
    }

    fn is_for_a_bot(&self, command: &Command) -> bool {
        match command {
            Command::Slash => true,
            Command::To(name) if self.policy.roster.contains(name) => false,
            Command::To(name) => {
                Profile::of_name(name).is_some()
                    || name.as_str().ends_with("[bot]")
                    || self.policy.bots.contains(name)
                    || self.policy.awaited_bots.contains(name)
                    || self.bots.contains(name)
            }
        }
    }

    fn is_by_author(&self, comment: &Comment) -> bool {
        self.pull.is_by(comment.login())
    }

    fn assess(
        &self,
        document: &Document,
        comment: &Comment,
        place: Place<'_>,
        bot: Option<&Profile>,
    ) -> Assessment {
        match (place, bot) {
            (Place::Inline(thread), _) if thread.url == comment.url => {
                let assessment = review::first_comment(document, bot);
                // Whoever can push can edit a finding into a nit.
                if !assessment.is_finding() && self.pull.is_by(comment.altered_by.as_ref()) {
                    return Assessment::finding(
                        Reason::EditedByTheAuthor,
                        None,
                        review::summary(document, Profile::plain()),
                    );
                }
                assessment
            }
            (Place::Inline(_), _) if comment.author.is_none() => review::reply(document, Profile::plain()),
            (Place::Inline(_), Some(profile))
                if !self.is_by_author(comment) || profile.speaks_as.is_some() =>
            {
                review::reply(document, profile)
            }
            (Place::Inline(_), _) => review::persons_reply(document),
            (Place::Review(_), Some(profile)) => review::by_bot(
                document,
                profile,
                Some(self.carried.get(&comment.id).map_or(&[], Vec::as_slice)),
            ),
            (Place::TopLevel(_) | Place::Description, Some(profile)) => {
                review::by_bot(document, profile, None)
            }
            (_, None) => review::by_person(document),
        }
    }
}
