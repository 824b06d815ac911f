//! The items of an order, each of which is news when it first appears.

use super::checks;
use super::news::{Audience, Contents, Item, Mark, Part, turn_mark};
use super::order::OnBase;
use super::quotes::{Quotes, text_of};
use crate::analysis::{Context, ParsedComment};
use crate::model::{EventKind, PullReport};

impl Contents {
    pub fn of(context: &Context<'_>, judged: &PullReport) -> Self {
        let mut contents = Self {
            turn: turn_mark(judged.turn.task.waiting()),
            items: Vec::new(),
            undecided: Vec::new(),
            is_whole: judged.complete,
        };
        contents.add(&["head", &judged.head.to_string()], None);
        if judged.conflict == Some(true) {
            contents.add(&["conflict"], None);
        }
        for blocker in &judged.turn.blockers {
            // A cause can hold a count, which falls as the work gets done. An address ends in an id.
            let about = if blocker.kind.is_about_its_address() { blocker.url.as_ref() } else { None };
            let id = about.and_then(|url| url.as_str().rsplit('/').next()).unwrap_or_default();
            contents.add(
                &["blocker", &blocker.kind.to_string(), id],
                Some(Part::Blocker(blocker.message.clone())),
            );
        }
        for finding in judged.findings.iter().filter(|finding| !finding.rule.is_review_finding()) {
            let (rule, subject) = (finding.rule, finding.subject.as_deref().unwrap_or_default());
            contents.add(
                &["rule", &rule.to_string(), subject],
                Some(Part::Finding(rule, finding.subject.clone())),
            );
        }
        contents.add_words(context);
        contents.add_checks(context, judged);
        contents.add_requests(context);
        contents
    }

    /// For someone who follows one pull request: the same obstacle is news again when it becomes the owners' to clear.
    pub(super) fn mark_as_an_owners_move(&mut self) {
        self.add(&["an owner's move"], None);
    }

    fn add(&mut self, words: &[&str], part: Option<Part>) {
        self.items.push(Item { mark: Mark::of(words), audience: Audience::Everyone, part });
    }

    fn add_comment(&mut self, parsed: &ParsedComment<'_>, version: &str, part: Part) {
        let audience = parsed.speaker().cloned().map_or(Audience::Everyone, Audience::AllBut);
        let mark = Mark::of(&["comment", &parsed.comment.id.0, version]);
        self.items.push(Item { mark, audience, part: Some(part) });
    }

    fn add_words(&mut self, context: &Context<'_>) {
        let quotes = Quotes::new(context);
        let as_a_comment = |parsed: &ParsedComment<'_>| Part::Comment(parsed.comment.url.clone());
        let mut comments = quotes.since_the_last_commit(None);
        for finding in context.findings_to_act_on() {
            let as_a_finding = Part::Finding(context.rule_for(finding), Some(finding.url.to_string()));
            for parsed in finding.urls.iter().filter_map(|url| quotes.get(url)) {
                // Its readable text, so that a change to a hidden comment or a footer is no news.
                let version = format!("{:?} {}", parsed.assessment.severity, text_of(parsed, ""));
                if parsed.comment.id == finding.comment.id {
                    self.add_comment(parsed, &version, as_a_finding.clone());
                    self.add_comment(parsed, "", as_a_finding.clone());
                } else {
                    self.add_comment(parsed, &version, as_a_comment(parsed));
                }
            }
            comments.extend(
                quotes.replies_to(finding).into_iter().filter(|parsed| parsed.is_by_person_or_member()),
            );
        }
        comments.extend(context.last_word().filter(|parsed| !parsed.mentions.is_empty()));
        for parsed in comments {
            self.add_comment(parsed, "", as_a_comment(parsed));
        }
    }

    fn add_checks(&mut self, context: &Context<'_>, judged: &PullReport) {
        for check in checks::failing(context, judged) {
            let at = check.at.map(|at| at.timestamp().to_string()).unwrap_or_default();
            let part = Some(Part::Check(check.name.clone()));
            self.add(&["failure", &check.name, &at], part.clone());
            let mark = |fails: Option<bool>| Mark::of(&["on base", &check.name, &format!("{fails:?}")]);
            match OnBase::of(check, context) {
                OnBase::Unknown => self.undecided.extend([Some(true), Some(false), None].map(mark)),
                known => {
                    self.items.push(Item { mark: mark(known.fails()), audience: Audience::Everyone, part })
                }
            }
        }
    }

    /// Being asked again is news, even on the same head.
    fn add_requests(&mut self, context: &Context<'_>) {
        let Some(conversation) = context.conversation else { return };
        for event in conversation.events().filter(|event| event.at > conversation.authored_at()) {
            if let EventKind::ReviewRequested { reviewer: Some(login) } = &event.kind {
                let mark = Mark::of(&["request", &event.at.timestamp().to_string()]);
                self.items.push(Item { mark, audience: Audience::Only(login.name().clone()), part: None });
            }
        }
    }
}
