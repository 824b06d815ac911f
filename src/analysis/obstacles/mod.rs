//! The one ordered list of what stands between a pull request and its merge.
//!
//! Whose move takes the first obstacle, and the gate drops those that it may leave to GitHub. Each obstacle's
//! function also names the facts that it looks at, so the reader fetches exactly those, and asks again as each
//! answer raises the next question.

mod absent;
pub mod blockers;
mod bots;
mod ci;
mod conflict;
mod escalation;
mod findings;
mod holds;
mod names;
mod parent;
mod question;
pub mod quiet;
mod review;
mod search;
mod unreadable;
mod who;

use self::search::Search;
pub use self::search::{Caller, Found, Hidden};
pub use self::who::Who;
use super::context::Context;
use crate::model::RuleId;

type Step = fn(&mut Search<'_, '_>);

/// In the order of whose move. A later stage costs more to read, so a sweep stops at the first that finds anything.
const STAGES: [&[Step]; 4] = [
    &[
        names::find,
        escalation::find,
        holds::draft,
        conflict::find,
        ci::failing,
        findings::open,
        holds::owner_label,
        unreadable::find,
        question::find,
        findings::contested,
        review::awaited,
        review::no_reviewer,
    ],
    &[holds::hold_label, bots::to_chase, parent::find, review::earlier_failures, review::asked_again],
    &[blockers::find],
    &[ci::running, bots::at_work, conflict::not_worked_out, quiet::find],
];

/// `fired` holds the rules that have reported something.
pub fn find(context: &Context<'_>, fired: &[RuleId], caller: Caller) -> Found {
    let mut search = Search::new(context, fired, caller);
    for stage in STAGES {
        stage.iter().for_each(|step| step(&mut search));
        if caller == Caller::Sweep && !search.found.obstacles.is_empty() {
            break;
        }
    }
    search.found
}
