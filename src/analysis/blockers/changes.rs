//! Blockers that come from what a pull request changes.

use super::search::{Hidden, Search, Who, some_of};
use crate::analysis::verdicts::{GivenVerdict, Work};
use crate::model::{Blocker, BlockerKind, Commit, Comparison, Fact, Files, Readable};

/// A merge commit neither answers a finding nor cancels an approval, yet resolving a conflict can bring in any code.
pub fn changed_by_a_merge(search: &mut Search<'_, '_>) {
    let context = search.context;
    let is_second_party = |pass: &&GivenVerdict<'_>| {
        context.comments[pass.index].is_by_person_or_member()
            && pass.speaker.is_some_and(|name| !context.judges_own_work(name))
    };
    let passes: Vec<&GivenVerdict<'_>> = current_passes(search).into_iter().filter(is_second_party).collect();
    let anchors = &search.conversation.anchors;
    let commits: Vec<&Commit> = [&anchors.authored].into_iter().chain(&anchors.later).collect();
    let Some(seen) = passes.iter().map(|pass| last_commit_seen(search, pass, &commits)).max() else { return };
    let Some(merge) = commits[seen + 1..].iter().find(|commit| !commit.empty) else { return };
    let Some(Readable::Known(files)) = every_path(search) else { return };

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
            Blocker::new(BlockerKind::Changed, cause, remedy),
            Who::Reviewers(reviewers.collect()),
            Some(merge.at),
        );
    }
}

fn current_passes<'r, 'a>(search: &Search<'r, 'a>) -> Vec<&'r GivenVerdict<'a>> {
    let in_force = search.context.all_verdicts.in_force.iter();
    in_force.filter(|verdict| verdict.pass && verdict.has_standing && verdict.work == Work::Current).collect()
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

/// Most pull requests fit in the first page of files and rename nothing, and then nothing more is read.
fn every_path<'a>(search: &mut Search<'_, 'a>) -> Option<&'a Readable<Files>> {
    let details = &search.context.pull.details;
    search.need(Fact::Files);
    let mut files = &details.files;
    if files.known().is_some_and(|files| !files.is_whole()) {
        search.need(Fact::AllFiles);
        files = &details.all_files;
    }
    if *files == Readable::Forbidden {
        search.blockers.hidden.insert(Hidden::Files);
    }
    Some(files)
}

pub fn guarded_paths(search: &mut Search<'_, '_>) {
    let context = search.context;
    let is_by_a_person = |pass: &&GivenVerdict<'_>| {
        context.people.is_persons(&context.comments[pass.index])
            && pass.login.is_some_and(|login| {
                context.people.is_person_with_standing(login) && context.people.may_resolve(login)
            })
    };
    if current_passes(search).iter().any(is_by_a_person) {
        return;
    }
    let cause = match every_path(search) {
        Some(Readable::Known(files)) => {
            let paths = files.paths.iter().map(String::as_str);
            let guarded: Vec<&str> = paths.filter(|path| context.policy.review_paths.matches(path)).collect();
            if !guarded.is_empty() {
                format!("it changes {}, which a person must review", some_of(&guarded))
            } else if !files.is_whole() {
                "its files cannot all be listed, so a person must review it".to_owned()
            } else {
                return;
            }
        }
        Some(Readable::Forbidden) if search.is_for_the_gate() => {
            "the token may not read its files, so a person must review it".to_owned()
        }
        _ => return,
    };
    let remedy = "A maintainer or collaborator other than its author must approve the current commit.";
    search.add(Blocker::new(BlockerKind::Paths, cause, remedy), Who::Maintainers, None);
}
