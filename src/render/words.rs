//! The words for whose move it is, which several views share.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::TimeDelta;

use crate::analysis::obstacles::blockers;
use crate::board::{Filter, Group, GroupId};
use crate::model::{
    BlockerKind, CheckState, Finding, Move, Name, Overlap, PullReport, RepoName, Resolution, RuleId, Side,
    Task, Time,
};
use crate::text::{inert, phrase};

/// What someone must do, or what it waits for if it is nobody's move.
pub fn why(turn: &Move) -> &'static str {
    if !turn.is_left_to_helpers() {
        step(turn.task)
    } else if turn.cover.away.is_empty() {
        "ask why it waits"
    } else {
        "reassign it"
    }
}

fn step(task: Task) -> &'static str {
    match task {
        Task::NameOwner => "name an owner",
        Task::NameReviewer => "name a reviewer",
        Task::CorrectName => "correct a name",
        Task::NameAnotherReviewer => "add a reviewer",
        Task::BreakLoop => "end the loop",
        Task::AnswerCall => "answer the call",
        Task::FinishDraft => "finish the draft",
        Task::ChangeTitle => "finish it",
        Task::ResolveConflict => "fix the conflict",
        Task::FixChecks => "fix the checks",
        Task::AnswerFindings => "answer the review",
        Task::Unreadable => "could not be read",
        Task::NoPolicy => "no usable policy",
        Task::AnswerQuestion => "reply",
        Task::Acknowledge => "rule on a finding",
        Task::WeighAnswer => "weigh the answer",
        Task::Review => "give a verdict",
        Task::Triage => "find a reviewer",
        Task::LiftHold => "lift the hold",
        Task::ChaseBot => "chase a review bot",
        Task::WaitForParent => "its parent is open",
        Task::AnswerLabel => "act on the label",
        Task::Unblock(kind) => blockers::of_kind(kind).step,
        Task::WaitForBase => "its base is red",
        Task::WaitForRepairChecks => "checks running",
        Task::WaitForUpdate(_) => "the gate's update",
        Task::WaitForTurn => "its turn",
        Task::MendBase => blockers::of_kind(BlockerKind::RedBase).step,
        Task::WaitForDependency => "a dependency",
        Task::WeighRemark => "close the remark",
        Task::WaitForMergeability => "GitHub's merge test",
        Task::WaitForChecks => "checks running",
        Task::WaitForBot => "a bot's review",
        Task::WaitForQuiet => "the quiet period",
        Task::Merging => "merging",
        Task::Merge => "merge it",
        Task::Merged => "merged",
        Task::MergedWithFindings | Task::FollowUp => "follow up",
    }
}

/// [`why`], with who is away, and the first blocker and what will clear it.
pub fn why_in_full(turn: &Move) -> String {
    let mut text = why(turn).to_owned();
    text.extend(absence(turn).map(|absence| format!(", as {absence}")));
    text.extend(turn.blockers.first().map(|blocker| format!(": {}", blocker.message)));
    text
}

/// As in "Dev3 is away".
pub fn absence(turn: &Move) -> Option<String> {
    match &turn.cover.away[..] {
        [] => None,
        [one] => Some(format!("{one} is away")),
        several => Some(format!("{} are away", Name::join(several))),
    }
}

/// `None` if it is nobody's move.
pub fn who(turn: &Move) -> Option<String> {
    if turn.next.is_empty() { side(turn.side).map(str::to_owned) } else { Some(Name::join(&turn.next)) }
}

/// The members whose move it is or, if none is named, words such as "a maintainer".
pub fn names_or_side(turn: &Move) -> Vec<Name> {
    if turn.next.is_empty() {
        side(turn.side).map(Name::new).into_iter().collect()
    } else {
        turn.next.clone()
    }
}

/// Who must act where no member is named.
pub fn side(side: Side) -> Option<&'static str> {
    match side {
        Side::None => None,
        Side::Reviewer => Some("a reviewer"),
        Side::Owner | Side::Maintainer => Some("a maintainer"),
    }
}

pub fn resolution(resolution: Resolution) -> &'static str {
    match resolution {
        Resolution::Answered => "answered",
        Resolution::Acknowledged => "acknowledged",
        Resolution::Withdrawn => "withdrawn",
        Resolution::Deleted => "deleted",
        Resolution::Cleared => "cleared",
        Resolution::Closed => "closed",
        Resolution::MergedOver => "merged over",
    }
}

pub fn wait(turn: &Move, now: Time) -> String {
    time_since(turn.since, now)
}

pub fn time_since(since: Time, now: Time) -> String {
    match (now - since).num_minutes() {
        ..1 => "<1m".into(),
        minutes => phrase::span(TimeDelta::minutes(minutes)),
    }
}

/// The first few of the failing checks' names, or `None` if no check fails.
pub fn failing_checks(pull: &PullReport) -> Option<String> {
    const MOST: usize = 3;
    let failing = &pull.checks.failing;
    let names = failing.iter().take(MOST).map(|check| check.name.as_str()).collect::<Vec<_>>().join(", ");
    let more =
        if failing.len() > MOST { format!(" and {} more", failing.len() - MOST) } else { String::new() };
    (pull.checks.state == CheckState::Failing).then(|| names + &more)
}

pub fn group_title(id: GroupId) -> &'static str {
    match id {
        GroupId::Suspects => "Merged, and the base is red since",
        GroupId::FollowUps => "Merged, with findings to answer",
        GroupId::Merge => "Ready to merge",
        GroupId::Maintainers => "Waiting on maintainers",
        GroupId::Reviewers => "Waiting on reviewers",
        GroupId::Owners => "Waiting on owners",
        GroupId::Machines => "Nobody's move",
        GroupId::Apps => "From apps",
        GroupId::Drafts => "Drafts",
        GroupId::Dormant => "Dormant",
    }
}

/// `dependabot 3, renovate 1`.
pub fn counts_by_author(group: &Group) -> String {
    let mut counts = BTreeMap::<&Name, usize>::new();
    for author in group.entries.iter().filter_map(|entry| entry.place.author.as_ref()) {
        *counts.entry(author).or_default() += 1;
    }
    counts.iter().map(|(author, count)| format!("{author} {count}")).collect::<Vec<_>>().join(", ")
}

/// The findings that a row of the board does not already tell by whose move it is and for how long.
pub fn notable_findings(pull: &PullReport) -> impl Iterator<Item = &Finding> {
    pull.findings
        .iter()
        .filter(|finding| !matches!(finding.rule, RuleId::Unassigned | RuleId::Overdue | RuleId::Duplicate))
}

/// As in "#12 by Dev2 also changes a.rs, b.rs and 3 more files".
pub fn overlap(overlap: &Overlap) -> String {
    const MOST_NAMED: usize = 2;
    let owners = inert::excerpt(&Name::join(&overlap.owners), 60);
    let by = if owners.is_empty() { owners } else { format!(" by {owners}") };
    let named: Vec<String> =
        overlap.files.iter().take(MOST_NAMED).map(|path| inert::excerpt(path, 80)).collect();
    let files = match overlap.files.len().saturating_sub(MOST_NAMED) {
        0 => named.join(" and "),
        more => format!("{} and {}", named.join(", "), phrase::count(more, "more file")),
    };
    format!("{}{by} also changes {files}", overlap.number)
}

/// The findings that name a duplicate, unless a blocker says the same.
pub fn duplicates(pull: &PullReport) -> impl Iterator<Item = &Finding> {
    let is_blocker = pull.turn.blockers.iter().any(|blocker| blocker.kind == BlockerKind::Duplicate);
    pull.findings.iter().filter(move |finding| finding.rule == RuleId::Duplicate && !is_blocker)
}

pub fn title_of(group: &Group) -> &'static str {
    let unread = group.entries.iter().filter(|entry| !entry.pull.complete).count();
    title_with_unread(group.id, unread, group.entries.len())
}

/// Nobody can say whose move a pull request is if it could not be read.
pub fn title_with_unread(id: GroupId, unread: usize, total: usize) -> &'static str {
    if id != GroupId::Machines || unread == 0 {
        group_title(id)
    } else if unread == total {
        "Could not be read"
    } else {
        "Nobody's move, or could not be read"
    }
}

/// As in "17 open pull requests". It never gives a count that a failed read may have made too low as the whole.
pub fn open_count(shown: usize, is_all_listed: bool) -> String {
    let count = phrase::count(shown, "open pull request");
    match (is_all_listed, shown) {
        (true, _) => count,
        (false, 0) => "An unknown number of open pull requests".into(),
        (false, _) => format!("At least {count}"),
    }
}

/// What the filter keeps, as in ["for Dev3", "labelled api"].
pub fn narrowing(filter: &Filter) -> Vec<String> {
    let mut parts = Vec::new();
    parts.extend(filter.member.iter().map(|member| format!("for {member}")));
    parts.extend(filter.author.iter().map(|author| format!("by {author}")));
    if !filter.labels.is_empty() {
        parts.push(format!("labelled {}", phrase::listing(&filter.labels)));
    }
    parts
}

/// `left_out` is how many open pull requests a filter hides.
pub fn empty_board(left_out: usize) -> String {
    match left_out {
        0 => "Nothing is open.".into(),
        others => format!("Nothing matches, out of {}.", phrase::count(others, "open pull request")),
    }
}

pub fn dormancy(active: Duration) -> String {
    let active = TimeDelta::from_std(active).unwrap_or(TimeDelta::MAX);
    format!("with no commit and no comment from a person for {}", phrase::span(active))
}

/// The repository, or how many there are and whose.
pub fn repositories(repositories: &[RepoName]) -> String {
    match repositories {
        [] => "No repository could be read".into(),
        [only] => only.to_string(),
        [first, rest @ ..] if rest.iter().all(|repo| repo.owner() == first.owner()) => {
            format!("{}: {}", first.owner(), phrase::count(repositories.len(), "repository"))
        }
        all => phrase::count(all.len(), "repository"),
    }
}
