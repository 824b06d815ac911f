//! What the description says must come first.

use super::definition::Definition;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{
    BlockerKind, Conversation, Dependency, Fact, Hold, Obstacle, Reason, Reference, State, Task,
};
use crate::text::references;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Depends,
    when: "The description says `Depends on` or `Blocked by` a pull request that has not merged, an open issue that this one does not fix, or something that cannot be seen.",
    next: "While the other one is open, nobody needs to act. Otherwise the owners correct or remove the line.",
    step: "fix a dependency",
    hold: Hold::Always(Reason::Blocked),
    find,
};

/// Each dependency costs a look-up, and anyone who opens a pull request can list them.
const MOST_DEPENDENCIES: usize = 50;

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let context = search.context;
    let named = references::dependencies(&context.body);
    if named.len() > MOST_DEPENDENCIES {
        let cause = format!("its description names more than {MOST_DEPENDENCIES} dependencies");
        return search.add(BLOCKER.found(context, Who::Owners, cause, "Remove those that have merged."));
    }
    let mut found = Vec::new();
    for reference in named {
        let dependency = search.status.dependencies.get(&reference.to_string());
        found.extend(dependency.and_then(|dependency| blocker(search, &reference, dependency)));
        search.need(Fact::Dependency(reference));
    }
    // A dependency that the owners must mend decides whose move it is.
    found.sort_by_key(|blocker| blocker.task == Task::WaitForDependency);
    search.found.obstacles.extend(found);
}

fn blocker(search: &Search<'_, '_>, reference: &Reference, dependency: &Dependency) -> Option<Obstacle> {
    const REMOVE: &str = "Correct that line of the description, or remove it.";
    let (context, here) = (search.context, search.context.pull.repository()?);
    let home = reference.repo.as_ref().unwrap_or(&here);
    let is_fixed_by_it = context
        .fix
        .as_ref()
        .is_some_and(|fix| fix.issues.contains(&format!("{home}{}", reference.number).to_lowercase()));
    let (is_open, fate, remedy, url) = match dependency {
        Dependency::PullRequest { url, .. } if *url == context.pull.url => return None,
        Dependency::PullRequest { state: State::Merged, .. } | Dependency::ClosedIssue => return None,
        Dependency::OpenIssue { .. } | Dependency::Unseen if is_fixed_by_it => return None,
        Dependency::PullRequest { state: State::Open, url } => {
            (true, "is still open", "This clears when that pull request merges.", Some(url))
        }
        Dependency::OpenIssue { url } => {
            (true, "is still open", "This clears when that issue is closed.", Some(url))
        }
        Dependency::PullRequest { state: State::Closed, url } => {
            (false, "was closed without merging", REMOVE, Some(url))
        }
        Dependency::Unseen => (false, "cannot be seen", REMOVE, None),
    };
    // Whoever reads the gate's comment or log may have no access to the other repository.
    if search.is_for_the_gate() && *home != here {
        let remedy = "This clears when it has. If it never will, remove that line of the description.";
        return Some(BLOCKER.found(
            context,
            Who::Owners,
            format!("it depends on {reference}, which has not merged"),
            remedy,
        ));
    }
    let (task, who) = if is_open {
        (Task::WaitForDependency, Who::Nobody)
    } else {
        (Task::Unblock(BLOCKER.kind), Who::Owners)
    };
    let blocker = BLOCKER.found(context, who, format!("it depends on {reference}, which {fate}"), remedy);
    Some(Obstacle { task, ..blocker.at(url) })
}
