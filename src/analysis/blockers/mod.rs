//! The one list of what stands between a reviewed pull request and its merge.
//!
//! Whose move, work orders and the gate all read it. Each blocker's function also names the facts that it
//! looks at, so the reader fetches exactly those, and asks again as each answer raises the next question.

mod base_rules;
mod changes;
mod related;
mod remarks;
mod search;

use self::search::Search;
pub use self::search::{Blockers, Caller, Hidden, Who};
use super::context::Context;
use crate::model::State;

pub fn find(context: &Context<'_>, caller: Caller<'_>) -> Blockers {
    let (Some(conversation), status, State::Open) =
        (context.conversation, &context.pull.status, context.pull.state)
    else {
        return Blockers::default();
    };
    let mut search = Search { context, conversation, status, caller, blockers: Blockers::default() };
    related::dead_base(&mut search);
    related::dependencies(&mut search);
    changes::changed_by_a_merge(&mut search);
    remarks::open_remarks(&mut search);
    changes::guarded_paths(&mut search);
    related::duplicates(&mut search);
    base_rules::unapproved_workflows(&mut search);
    base_rules::dropped_by_the_queue(&mut search);
    base_rules::required_checks(&mut search);
    base_rules::unresolved_threads(&mut search);
    base_rules::missing_approvals(&mut search);
    base_rules::behind(&mut search);
    base_rules::stuck(&mut search);
    search.blockers
}
