//! Open threads, where the base requires them to be resolved.

use super::definition::Definition;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Hold, Reason};
use crate::text::phrase::count;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Threads,
    when: "The base branch requires conversations to be resolved, and a thread is still open.",
    next: "The owners resolve the thread.",
    step: "resolve threads",
    hold: Hold::UnlessGitHubWaits(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let open = conversation.thread_states().filter(|state| !state.is_resolved()).count();
    if open == 0 || !search.requirements().is_some_and(|required| required.resolved_threads) {
        return;
    }
    let cause = format!("its base requires resolved threads, and it has {}", count(open, "open thread"));
    let remedy = "Resolve each thread. An owner may resolve any that holds no unaddressed finding.";
    let first = conversation.threads.iter().find(|thread| !thread.state.is_resolved());
    search.add(BLOCKER.found(search.context, Who::Owners, cause, remedy).at(first.map(|thread| &thread.url)));
}
