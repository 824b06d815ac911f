//! A merge commit neither answers a finding nor cancels an approval, yet resolving a conflict can bring in any code.

use super::definition::Definition;
use super::files::every_path;
use crate::analysis::obstacles::search::{Search, Who, some_of};
use crate::analysis::verdicts::GivenVerdict;
use crate::model::{BlockerKind, Commit, Comparison, Conversation, Fact, Hold, Reason, Side};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Changed,
    when: "A merge commit has changed one of the pull request's files since the last approval, as resolving a conflict does.",
    next: "The reviewers who approved it look again, and approve the new head.",
    step: "review the merge",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let context = search.context;
    let is_second_party = |pass: &&GivenVerdict<'_>| {
        context.comments[pass.index].is_by_person_or_member()
            && pass.speaker.is_some_and(|name| !context.judges_own_work(name))
    };
    let passes: Vec<&GivenVerdict<'_>> =
        context.all_verdicts.current_passes().filter(is_second_party).collect();
    let anchors = &conversation.anchors;
    let commits: Vec<&Commit> = [&anchors.authored].into_iter().chain(&anchors.later).collect();
    let Some(seen) = passes.iter().map(|pass| last_commit_seen(search, pass, &commits)).max() else { return };
    let Some(merge) = commits[seen + 1..].iter().find(|commit| !commit.empty) else { return };
    let Some(files) = every_path(search).known() else { return };

    let passed = &commits[seen].oid;
    let mut changed = Vec::new();
    for path in &files.paths {
        search.need(Fact::Comparison(passed.clone(), path.clone()));
        if context.pull.details.comparison(passed, path).is_some_and(|found| found != Comparison::Same) {
            changed.push(path.as_str());
        }
    }
    if !changed.is_empty() {
        let cause = format!("a merge commit has changed {} since it was passed", some_of(&changed));
        let remedy = "A reviewer must look at the new head, and pass it again.";
        let reviewers =
            passes.iter().filter_map(|pass| pass.speaker).map(|name| context.policy.spelled(name));
        search.add(
            BLOCKER
                .found(context, Who::Named(Side::Reviewer, reviewers.collect()), cause, remedy)
                .since(merge.at),
        );
    }
}

/// The index of the newest of `commits` that the reviewer can have seen.
fn last_commit_seen(search: &Search<'_, '_>, pass: &GivenVerdict<'_>, commits: &[&Commit]) -> usize {
    let mut seen = commits.iter().rposition(|commit| commit.at < pass.at).unwrap_or(0);
    // A commit can be made long before it is pushed, and only the head's push is known.
    let suites = search.status.suites.known();
    let was_pushed_later = suites.and_then(|suites| suites.pushed_at).is_some_and(|pushed| pushed > pass.at);
    if was_pushed_later && seen == commits.len() - 1 {
        seen = 0;
    }
    let parsed = &search.context.comments[pass.index];
    let named = parsed.verdict.as_ref().map_or(&parsed.named_commits, |stated| &stated.commits);
    let judged = named.iter().chain(&parsed.comment.commit);
    judged.filter_map(|oid| commits.iter().position(|commit| oid.names(&commit.oid))).fold(seen, usize::min)
}
