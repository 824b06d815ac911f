//! Who reviewed one pull request, and how long each review took to come.

use std::collections::HashSet;

use crate::analysis::{Context, ParsedComment, Place};
use crate::model::{EventKind, Name, Oid, Time};
use crate::text::review::{self, BotState, Profile};

/// Someone's first review of one commit.
pub struct Review<'a> {
    pub by: &'a Name,
    pub is_bots: bool,
    /// `None` for a review of a draft.
    pub seconds: Option<u64>,
}

pub fn first_of_each_commit<'a>(context: &Context<'a>) -> Vec<Review<'a>> {
    let mut parsed: Vec<&ParsedComment<'a>> =
        context.comments.iter().filter(|parsed| is_review(context, parsed)).collect();
    parsed.sort_by_key(|parsed| parsed.dated());
    let mut seen = HashSet::new();
    let mut reviews = Vec::new();
    for parsed in parsed {
        let Some(by) = parsed.speaker() else { continue };
        let commit = context.commit_of(parsed);
        if seen.insert((by, commit)) {
            let at = given_at(parsed);
            let start = clock_start(context, parsed, commit, at);
            let seconds = start.map(|start| (at - start).num_seconds().max(0).unsigned_abs());
            reviews.push(Review { by, is_bots: !parsed.is_by_person_or_member(), seconds });
        }
    }
    reviews
}

/// A bot fills a top-level placeholder in when it is done, but submits a review only once.
fn given_at(parsed: &ParsedComment<'_>) -> Time {
    if matches!(parsed.place, Place::TopLevel(_) | Place::Description) {
        parsed.dated()
    } else {
        parsed.comment.at
    }
}

fn is_review(context: &Context<'_>, parsed: &ParsedComment<'_>) -> bool {
    if parsed.is_wrapper() || context.people.is_owner(parsed) {
        return false;
    }
    if let Place::Inline(thread) = parsed.place {
        return thread.url == parsed.comment.url && parsed.bot.is_none_or(|profile| profile.reviews);
    }
    if parsed.is_by_person_or_member() {
        return parsed.is_verdict() || matches!(parsed.place, Place::Review(_));
    }
    if parsed.bot_state != Some(BotState::Spoke) || !parsed.bot.is_some_and(|profile| profile.reviews) {
        return false;
    }
    // Any app can comment. One that pr-sweep does not know is a reviewer only if it says what it found.
    let is_known = parsed.comment.login().is_some_and(|login| Profile::of_login(login).is_some());
    let is_summary_or_verdict = is_known && !context.policy.is_chatter(parsed.comment);
    matches!(parsed.place, Place::Review(_))
        || parsed.assessment.is_finding()
        || is_summary_or_verdict
        || review::says_it_found_nothing(&parsed.comment.body)
}

/// The latest of the commit, the pull request's being ready and a request to the reviewer. `None` while it was a draft.
fn clock_start(
    context: &Context<'_>,
    parsed: &ParsedComment<'_>,
    commit: Option<&Oid>,
    at: Time,
) -> Option<Time> {
    let conversation = context.conversation?;
    let anchors = &conversation.anchors;
    let commits = context.pull.details.own_commits().chain([&anchors.authored]).chain(&anchors.later);
    let listed = commits.clone().find(|known| commit.is_some_and(|oid| oid.names(&known.oid)));
    let own_commit =
        listed.map(|known| known.at).or_else(|| *context.pull.details.commit_dates.get(commit?)?);
    let mut starts = vec![context.pull.created_at];
    match own_commit {
        Some(committed_at) => starts.push(committed_at),
        // Its commit is gone, so the newest that is left stands in.
        None => starts.extend(commits.map(|commit| commit.at)),
    }
    for event in conversation.events() {
        match &event.kind {
            EventKind::MarkedReady if event.at > at => return None,
            EventKind::MarkedReady => starts.push(event.at),
            EventKind::ForcePushed { after, .. } if own_commit.is_none() || after.as_ref() == commit => {
                starts.push(event.at)
            }
            EventKind::ReviewRequested { reviewer: Some(login) } if Some(login) == parsed.comment.login() => {
                starts.push(event.at)
            }
            _ => {}
        }
    }
    starts.extend(
        context
            .comments
            .iter()
            .filter(|other| asks_for_a_review(other, parsed))
            .map(|other| other.comment.at),
    );
    starts.into_iter().filter(|start| *start <= at).max()
}

/// Bots are often asked by a comment such as "@critic review".
fn asks_for_a_review(asking: &ParsedComment<'_>, review: &ParsedComment<'_>) -> bool {
    const LONGEST_COMMAND: usize = 200;
    let Some(profile) = review.bot else { return false };
    if !asking.is_by_person_or_member() || asking.comment.body.len() > LONGEST_COMMAND {
        return false;
    }
    let text = asking.comment.body.to_lowercase();
    let names =
        [Some(profile.name.to_lowercase()), review.comment.login().map(|login| login.key().to_owned())];
    text.contains("review") && names.iter().flatten().any(|name| text.contains(&format!("@{name}")))
}
