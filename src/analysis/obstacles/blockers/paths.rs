//! Files that only a person may pass.

use super::definition::Definition;
use super::files::every_path;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::analysis::sign_offs::How;
use crate::model::{BlockerKind, Conversation, Hold, Readable, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Paths,
    when: "The pull request changes the policy file or a file in `review_paths`, or its files cannot all be listed, and no person has passed the current work.",
    next: "A person who may sign off approves the current commit. The merge label is not enough.",
    step: "review its files",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let context = search.context;
    if context.sign_offs.iter().any(|sign_off| sign_off.how != How::Label && sign_off.is_on_current_work) {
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
    let remedy = "A maintainer or reviewer other than its author, or anyone in `selfReview`, must approve the current commit. The merge label is not enough.";
    search.add(BLOCKER.found(context, Who::Maintainers, cause, remedy));
}
