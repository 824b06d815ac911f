//! What the description says must come first.

use super::definition::Definition;
use crate::analysis::obstacles::search::{Search, Who};
use crate::model::{BlockerKind, Conversation, Dependency, Fact, Hold, Obstacle, Reason, State, Task};
use crate::text::references;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Depends,
    when: "The description says `Depends on` or `Blocked by` a pull request that has not merged or cannot be seen.",
    next: "While the other pull request is open, nobody needs to act. Otherwise the owners correct or remove the line.",
    step: "fix a dependency",
    hold: Hold::Always(Reason::Blocked),
    find,
};

/// Each dependency costs a look-up, and anyone who opens a pull request can list them.
const MOST_DEPENDENCIES: usize = 50;

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    const REMOVE: &str = "Correct that line of the description, or remove it.";
    let context = search.context;
    let named = references::dependencies(&context.body);
    if named.len() > MOST_DEPENDENCIES {
        let cause = format!("its description names more than {MOST_DEPENDENCIES} dependencies");
        return search.add(BLOCKER.found(context, Who::Owners, cause, "Remove those that have merged."));
    }
    let mut awaited = Vec::new();
    for reference in named {
        let blocker = |who, fate, remedy| {
            BLOCKER.found(context, who, format!("it depends on {reference}, which {fate}"), remedy)
        };
        match search.status.dependencies.get(&reference.to_string()) {
            Some(Dependency::PullRequest { url, .. }) if *url == context.pull.url => {}
            Some(Dependency::PullRequest { state: State::Open, url }) => {
                let remedy = "This clears when that pull request merges.";
                awaited.push(blocker(Who::Nobody, "is still open", remedy).at(Some(url)));
            }
            Some(Dependency::PullRequest { state: State::Closed, url }) => {
                search.add(blocker(Who::Owners, "was closed without merging", REMOVE).at(Some(url)));
            }
            Some(Dependency::Unseen) => search.add(blocker(Who::Owners, "cannot be seen", REMOVE)),
            Some(Dependency::PullRequest { state: State::Merged, .. } | Dependency::Issue) | None => {}
        }
        search.need(Fact::Dependency(reference));
    }
    // These come last, so that a dependency which the owners must mend decides whose move it is.
    for blocker in awaited {
        search.add(Obstacle { task: Task::WaitForDependency, ..blocker });
    }
}
