//! Checks that have not begun. No check is not green: just after a push, GitHub calls red code mergeable.

use indexmap::IndexSet;

use super::search::{Hidden, Search};
use crate::analysis::checks;
use crate::model::{Check, Fact, Login, Outcome, Overall, PastCheck, Time};
use crate::text::review::Profile;

#[derive(Default)]
pub struct Absent {
    /// The required checks that have not reported.
    pub required: Vec<String>,
    /// When the oldest Actions run began that still waits for a runner.
    pub queued_since: Option<Time>,
    /// The apps that reported before, and have nothing on the head.
    pub apps: IndexSet<String>,
    /// Those of them whose checks had last failed on this pull request.
    pub red_apps: IndexSet<String>,
    /// Whether it is too early to say that these will never report.
    pub may_still_report: bool,
}

impl Absent {
    pub fn is_awaited(&self) -> bool {
        self.queued_since.is_some()
            || (self.may_still_report && !(self.required.is_empty() && self.apps.is_empty()))
    }
}

pub fn find(search: &mut Search<'_, '_>) -> Absent {
    let (context, status) = (search.context, search.status);
    let is_recent = context.now - context.pushed_at() < checks::PATIENCE;
    let mut absent = Absent { may_still_report: is_recent, ..Absent::default() };
    let has_no_check = status.checks.is_overall(Overall::None);
    let Some(rules) = search.requirements() else { return absent };
    let is_looked_for = search.is_for_the_gate() || has_no_check;
    // An overall success hides a check that never reported, so the list is read.
    let is_listed =
        has_no_check || ((is_looked_for || !rules.checks.is_empty()) && search.need(Fact::CheckList));
    // A check that the token may not see could be the one that seems to be missing.
    if !is_listed || status.checks.are_partly_hidden() {
        return absent;
    }
    if checks::are_any_required(context.pull, context.policy) {
        absent.required = rules.checks;
        absent.required.retain(|name| {
            checks::may_count(name, context.policy)
                && status.checks.visible().all(|check| check.name != *name)
        });
        absent.may_still_report |=
            status.checks.visible().any(|check| check.outcome == Outcome::Running && !check.own);
    }
    if is_looked_for && !context.counted_checks.iter().any(|check| check.required) {
        add_runs_and_apps(search, &mut absent);
    }
    absent
}

fn add_runs_and_apps(search: &mut Search<'_, '_>, absent: &mut Absent) {
    let (context, status) = (search.context, search.status);
    let suites = search.suites_of_the_head();
    if suites.is_some_and(|suites| suites.has_unfinished_run) {
        let queued = search.look_at(Fact::QueuedRuns, &status.queued_runs, Hidden::Checks);
        absent.queued_since = queued.and_then(|began| began.iter().min().copied());
    }
    if checks::are_any_required(context.pull, context.policy) {
        return;
    }
    let Some(earlier) = search.look_at(Fact::EarlierChecks, &status.earlier_checks, Hidden::Checks) else {
        return;
    };
    let actions_has_begun =
        absent.queued_since.is_some() || suites.is_some_and(|suites| !suites.awaiting_approval.is_empty());
    let is_on_the_head = |past: &PastCheck| {
        let is_the_same_app =
            |check: &Check| check.app == past.app && !check.own && !context.policy.ignores_check(&check.name);
        status.checks.visible().any(is_the_same_app)
            || (actions_has_begun && past.app.as_ref().is_some_and(Login::is_actions))
    };
    let is_a_review = |past: &PastCheck| {
        let is_a_review_bot = |app: &Login| Profile::of_login(app).is_some_and(|profile| profile.reviews);
        Profile::of_check(&past.name).is_some()
            || past.app.as_ref().is_some_and(|app| !app.is_actions() && is_a_review_bot(app))
    };
    for past in earlier.checks.iter().filter(|past| checks::may_count(&past.name, context.policy)) {
        if is_on_the_head(past) || is_a_review(past) {
            continue;
        }
        let app = past.app.as_ref().map_or("a private app", |app| app.as_str());
        absent.apps.insert(app.to_owned());
        if past.outcome == Outcome::Failed && !earlier.are_the_bases {
            absent.red_apps.insert(app.to_owned());
        }
    }
}
