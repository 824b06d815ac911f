//! Files that only a person may pass.

use super::definition::Definition;
use super::files::every_path;
use crate::analysis::obstacles::search::{Search, Who, some_of};
use crate::analysis::verdicts::GivenVerdict;
use crate::model::{BlockerKind, Conversation, Hold, Readable, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Paths,
    when: "No person has approved the pull request, and it changes the policy file or a file in `review_paths`. The same applies if its files cannot all be listed.",
    next: "A maintainer or collaborator other than its author approves the current commit.",
    step: "review its files",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let context = search.context;
    let is_by_a_person = |pass: &GivenVerdict<'_>| {
        context.people.is_persons(&context.comments[pass.index])
            && pass.login.is_some_and(|login| {
                context.people.is_person_with_standing(login) && context.people.may_resolve(login)
            })
    };
    if context.all_verdicts.current_passes().any(is_by_a_person) {
        return;
    }
    let cause = match every_path(search) {
        Readable::Known(files) => {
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
        Readable::Forbidden if search.is_for_the_gate() => {
            "the token may not read its files, so a person must review it".to_owned()
        }
        _ => return,
    };
    let remedy = "A maintainer or collaborator other than its author must approve the current commit.";
    search.add(BLOCKER.found(context, Who::Maintainers, cause, remedy));
}
