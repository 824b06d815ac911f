//! A merge commit neither answers a finding nor cancels an approval, yet resolving a conflict can bring in any code.

use std::collections::BTreeSet;

use super::definition::Definition;
use super::files::every_path;
use crate::analysis::context::Context;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::analysis::own_change;
use crate::analysis::sign_offs::How;
use crate::analysis::work::CurrentWork;
use crate::model::{
    BlockerKind, Commit, Comparison, Conversation, Fact, Hold, Name, Oid, Readable, Reason, Side, Time,
};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Changed,
    when: "Since the last pass or sign-off, a merge commit has changed what the pull request does to a file, as resolving a conflict does. The same applies if its files cannot all be listed.",
    next: "Those who passed it or signed it off look again, and do so for the new head.",
    step: "review the merge",
    hold: Hold::Always(Reason::Blocked),
    find,
};

/// A pass or a sign-off on the current work.
struct Look<'r> {
    by: &'r Name,
    at: Time,
    /// The commits that it names or was made on.
    commits: &'r [Oid],
}

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let context = search.context;
    let (Some(work), looks) = (CurrentWork::of(context.pull), looks(context)) else { return };
    // A comment that names no commit is a pass only if it came after the push, so from here on that is looked up.
    if looks.iter().any(|look| look.commits.is_empty()) {
        search.found.needs.extend(work.needs());
    }
    // What follows the newest commit that anyone has seen. A newer version of the work counts for more.
    let mut unseen = None;
    for (index, version) in work.versions().enumerate() {
        let commits = version.commits();
        let rebased_at = conversation.rebased.get(index).filter(|old| old.proven).map(|old| old.replaced_at);
        let in_its_time = looks.iter().filter(|look| rebased_at < Some(look.at));
        let seen = in_its_time.filter_map(|look| last_commit_seen(search, work, look, &commits)).max();
        if let Some(seen) = seen {
            unseen =
                commits[seen + 1..].iter().find(|commit| !commit.empty).map(|merge| (commits[seen], *merge));
            break;
        }
    }
    let Some((seen, merge)) = unseen else { return };
    let Some(cause) = what_changed(search, &seen.oid) else { return };
    let names: Vec<Name> = looks.iter().map(|look| context.policy.spelled(look.by)).collect();
    let remedy = "A reviewer must look at the new head and pass it again, or a maintainer must add the merge label again.";
    search.add(BLOCKER.found(context, Who::named(Side::Reviewer, &names), cause, remedy).since(merge.at));
}

fn looks<'r>(context: &'r Context<'_>) -> Vec<Look<'r>> {
    let mut looks = Vec::new();
    for pass in context.all_verdicts.current_passes().filter(|pass| pass.is_by_person_or_member) {
        let by = pass.speaker.filter(|name| !context.judges_own_work(name));
        looks.extend(by.map(|by| Look { by, at: pass.at, commits: &pass.commits }));
    }
    let labels = context.sign_offs.iter().filter(|one| one.how == How::Label && one.is_on_current_work);
    looks.extend(labels.map(|label| Look { by: label.by, at: label.at, commits: &[] }));
    looks
}

/// The index of the newest of `commits` that was there to be seen. `None` if the look was at another version.
fn last_commit_seen(
    search: &mut Search<'_, '_>,
    work: CurrentWork<'_>,
    look: &Look<'_>,
    commits: &[&Commit],
) -> Option<usize> {
    let positions = look.commits.iter().map(|oid| commits.iter().position(|commit| oid.names(&commit.oid)));
    // GitHub can move an approval's commit forward, so the dates must agree too.
    let named = positions.min().unwrap_or(Some(commits.len() - 1))?;
    for index in (1..=named).rev().filter(|index| commits[*index].at < look.at) {
        // A commit can be made long before it is pushed.
        search.found.needs.extend(work.needs_to_date(&commits[index..]));
        if work.pushed_at(&commits[index..]).is_none_or(|pushed| pushed < look.at) {
            return Some(index);
        }
    }
    Some(0)
}

fn what_changed(search: &mut Search<'_, '_>, seen: &Oid) -> Option<String> {
    let pull = search.context.pull;
    let files = match every_path(search) {
        Readable::Known(files) if !files.cut => files,
        Readable::Unread => return None,
        Readable::Forbidden if !search.is_for_the_gate() => return None,
        _ => {
            return Some(
                "a merge commit came after it was passed, and its files cannot all be listed".into(),
            );
        }
    };
    // Resolving a conflict can take a file out of the pull request, and only the patches list what it changed before.
    search.need(Fact::Patches(seen.clone()));
    let before = own_change::patches_at(pull, seen).into_iter().flat_map(|patches| patches.files.keys());
    let paths: BTreeSet<&String> = files.paths.iter().chain(before).collect();
    let mut changed = Vec::new();
    for path in paths {
        match own_change::compare(pull, seen, path, &mut search.found.needs) {
            Some(Comparison::Same) | None => {}
            Some(Comparison::Changed | Comparison::CommitGone) => changed.push(path),
        }
    }
    (!changed.is_empty())
        .then(|| format!("a merge commit has changed {} since it was passed", some_of(&changed)))
}
