//! Blockers that GitHub itself enforces: the base branch's rules, the merge queue and Actions.

use std::collections::HashMap;

use chrono::TimeDelta;

use super::search::{Hidden, Search, Who, some_of};
use crate::analysis::checks;
use crate::model::{
    Blocker, BlockerKind, Check, CheckState, EventKind, Fact, MergeState, Outcome, Overall, ReviewDecision,
    ReviewState,
};
use crate::text::phrase::count;

/// How long a required check may take to report, and an arm to take effect.
const PATIENCE: TimeDelta = TimeDelta::hours(1);
/// Actions stops a job after this long, so a check that still runs has been lost.
const LONGEST_CHECK: TimeDelta = TimeDelta::hours(6);

pub fn unapproved_workflows(search: &mut Search<'_, '_>) {
    let Some(suites) = search.look_at(Fact::Suites, &search.status.suites, Hidden::Checks) else { return };
    // Copilot's reviews start runs that await approval, and those block nothing.
    let reviews = search.conversation.reviews.iter().map(|review| &review.comment);
    let of_the_head = reviews.filter(|review| review.commit.as_ref() == Some(&search.context.pull.head));
    let first_review = of_the_head.map(|review| review.at).filter(|at| Some(*at) >= suites.pushed_at).min();
    let awaiting =
        suites.awaiting_approval.iter().copied().filter(|began| first_review.is_none_or(|at| *began < at));
    if let Some(since) = awaiting.min() {
        let remedy = "A maintainer must approve the workflow runs on the pull request's page.";
        let blocker = Blocker::new(BlockerKind::Workflows, "its workflows await approval".into(), remedy);
        search.add(blocker, Who::Maintainers, Some(since));
    }
}

pub fn dropped_by_the_queue(search: &mut Search<'_, '_>) {
    let last =
        search.conversation.last_event(|kind| matches!(kind, EventKind::Armed | EventKind::Dequeued { .. }));
    let Some(event) = last else { return };
    let EventKind::Dequeued { reason } = &event.kind else { return };
    let is_by_the_queue = match reason.as_deref() {
        Some(reason) => !["manual", "merged", "already_merged"].contains(&reason.to_lowercase().as_str()),
        None => event.actor.as_ref().is_none_or(|actor| actor.key() == "github-merge-queue"),
    };
    if !is_by_the_queue || search.context.pull.armed || event.at <= search.context.pushed_at() {
        return;
    }
    let why = reason.as_ref().map(|reason| format!(" ({})", some_of(&[&reason.replace('_', " ")])));
    let cause = format!("the merge queue dropped it{}", why.unwrap_or_default());
    let remedy =
        "Push a fix, or queue it again. Where a label arms it, take that label off and add it again.";
    search.add(Blocker::new(BlockerKind::Queue, cause, remedy), Who::Owners, Some(event.at));
}

/// An overall success hides a required check that never reported, so the list is read.
pub fn required_checks(search: &mut Search<'_, '_>) {
    let (context, status) = (search.context, search.status);
    let Some(required) = search.requirements() else { return };
    if !required.checks.is_empty()
        && !status.checks.is_overall(Overall::None)
        && !search.need(Fact::CheckList)
    {
        return;
    }
    let counted = checks::counted(context.pull, context.policy);
    let cancelled: Vec<&&Check> =
        counted.iter().filter(|check| check.required && check.outcome == Outcome::Cancelled).collect();
    if let Some(first) = cancelled.first() {
        let names: Vec<&str> = cancelled.iter().map(|check| check.name.as_str()).collect();
        let cause = format!("a required check was cancelled or asks for action: {}", some_of(&names));
        let blocker = Blocker::new(BlockerKind::Check, cause, "Open that check, and run it again.");
        search.add(blocker.at(first.url.as_ref()), Who::Owners, first.at);
    }
    // A check that the token may not see could be the one that seems to be missing.
    if status.checks.are_partly_hidden() {
        return;
    }
    let all: Vec<&Check> = status.checks.visible().collect();
    let is_missing = |name: &&str| {
        let counts = !context.policy.ignores_check(name) && !Check::is_named_for_pr_sweep(name);
        counts && all.iter().all(|check| check.name != *name)
    };
    let missing: Vec<&str> = required.checks.iter().map(String::as_str).filter(is_missing).collect();
    if missing.is_empty() {
        return;
    }
    let is_anything_running = all.iter().any(|check| check.outcome == Outcome::Running && !check.own);
    if is_anything_running || context.now - context.pushed_at() < PATIENCE {
        search.blockers.awaits_a_check = true;
        return;
    }
    let cause = format!("a required check has not reported: {}", some_of(&missing));
    let remedy = "Start that check, for instance by pushing an empty commit. If it never runs for this change, a maintainer must stop requiring it.";
    search.add(Blocker::new(BlockerKind::Check, cause, remedy), Who::Owners, None);
}

pub fn unresolved_threads(search: &mut Search<'_, '_>) {
    let conversation = search.conversation;
    let open = conversation.thread_states().filter(|state| !state.is_resolved()).count();
    if open == 0 || !search.requirements().is_some_and(|required| required.resolved_threads) {
        return;
    }
    let cause = format!("its base requires resolved threads, and it has {}", count(open, "open thread"));
    let remedy = "Resolve each thread. An owner may resolve any that holds no unaddressed finding.";
    let first = conversation.threads.iter().find(|thread| !thread.state.is_resolved());
    search.add(
        Blocker::new(BlockerKind::Threads, cause, remedy).at(first.map(|thread| &thread.url)),
        Who::Owners,
        None,
    );
}

pub fn missing_approvals(search: &mut Search<'_, '_>) {
    const APPROVE: &str =
        "Someone with write access must approve it on GitHub; a verdict in a comment does not count.";
    // It is read whatever the rules say, because a login that may bypass them is shown none of their approvals.
    let decision = search.look_at(Fact::ReviewDecision, &search.status.review_decision, Hidden::Requirements);
    let Some(required) = search.requirements() else { return };
    let lacking = required.approvals.saturating_sub(approvals(search));
    let more_approvals = format!("GitHub needs {}", count(lacking, "more approval"));
    let (cause, remedy) = match decision {
        Some(ReviewDecision::Satisfied) => return,
        // This alone does not show that any review is required, and a change request is a finding in its own right.
        Some(ReviewDecision::ChangesRequested)
            if !required.reviews && !search.status.base_rules.are_partly_hidden() =>
        {
            return;
        }
        Some(ReviewDecision::ChangesRequested) => (
            "GitHub still counts a review that requests changes".to_owned(),
            "That reviewer must approve it, or a maintainer must dismiss the review.",
        ),
        Some(ReviewDecision::ReviewRequired) if lacking == 0 => {
            ("GitHub still needs a review, such as a code owner's".to_owned(), APPROVE)
        }
        Some(ReviewDecision::ReviewRequired) => (more_approvals, APPROVE),
        Some(ReviewDecision::Undecided) | None => {
            if lacking == 0 || search.status.review_decision.is_unread() {
                return;
            }
            // With no word from GitHub the count decides, and an approval of earlier work may be part of it.
            search.need(Fact::EarlierComments);
            (more_approvals, APPROVE)
        }
    };
    search.add(Blocker::new(BlockerKind::Approvals, cause, remedy), Who::Maintainers, None);
}

/// How many people who can push have approved, and not thought better of it.
fn approvals(search: &Search<'_, '_>) -> usize {
    let opinions = search.conversation.reviews.iter().filter(|review| review.state != ReviewState::Commented);
    let last_of_each: HashMap<_, _> =
        opinions.filter_map(|review| Some((review.comment.login()?, review.state))).collect();
    let approvers = last_of_each.into_iter().filter(|(_, state)| *state == ReviewState::Approved);
    approvers.filter(|(login, _)| search.context.people.is_collaborator(login)).count()
}

fn merge_state(search: &mut Search<'_, '_>) -> Option<MergeState> {
    search.look_at(Fact::MergeState, &search.status.merge_state, Hidden::Requirements).copied()
}

pub fn behind(search: &mut Search<'_, '_>) {
    let may_matter = search
        .requirements()
        .is_some_and(|required| required.up_to_date || search.status.base_rules.are_partly_hidden());
    if may_matter && !search.status.queued && merge_state(search) == Some(MergeState::Behind) {
        let cause = "it is behind its base, which requires an up-to-date branch".to_owned();
        search.add(Blocker::new(BlockerKind::Behind, cause, "Update the branch."), Who::Owners, None);
    }
}

pub fn stuck(search: &mut Search<'_, '_>) {
    let (context, status) = (search.context, search.status);
    if !search.blockers.found.is_empty() || status.queued {
        return;
    }
    let started = |check: &Check| check.at.unwrap_or(context.pushed_at());
    let counted = checks::counted(context.pull, context.policy);
    let mut running = counted.iter().filter(|check| check.outcome == Outcome::Running);
    if let Some(lost) = running.find(|check| context.now - started(check) >= LONGEST_CHECK) {
        let cause = format!("the check {} has been running for over six hours", some_of(&[&lost.name]));
        let blocker = Blocker::new(
            BlockerKind::Stuck,
            cause,
            "Cancel that check and run it again, and see whether its runner is up.",
        );
        return search.add(blocker.at(lost.url.as_ref()), Who::Maintainers, Some(started(lost)));
    }

    let is_explained = status.conflict == Some(true)
        || matches!(context.checks.state, CheckState::Failing | CheckState::Running)
        || search.blockers.awaits_a_check;
    let Some(armed_at) = status.armed_at else { return };
    if is_explained {
        return;
    }
    // These are read whatever the time, so that a slow read cannot leave them missing.
    let is_blocked = merge_state(search) == Some(MergeState::Blocked);
    if !status.checks.is_overall(Overall::None) {
        search.need(Fact::CheckList);
    }
    let all = || status.checks.visible().filter(|check| !check.own);
    let still_since = all().map(started).fold(armed_at.max(context.pushed_at()), std::cmp::max);
    let is_still =
        context.now - still_since >= PATIENCE && all().all(|check| check.outcome != Outcome::Running);
    if is_blocked && is_still {
        let cause = "it has been armed for over an hour, and GitHub blocks it without saying why".to_owned();
        let remedy = "A maintainer must look at the merge box on its page, for a rule such as signed commits or a required deployment.";
        search.add(Blocker::new(BlockerKind::Stuck, cause, remedy), Who::Maintainers, Some(still_since));
    }
}
