//! Nobody is named.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::RuleId;
use crate::text::header::Key;

pub const RULE: Rule = Rule {
    id: RuleId::Unassigned,
    what: "The top of the description has no `Owner:` line or no `Reviewer:` line. Under routing \"github\", it means that a pull request which is not a draft has no requested reviewer, assignee or review, other than its author. An owner who works alone needs none.",
    why: "Agents that share a login learn whose pull request it is only from its description. If that names nobody, nobody picks it up.",
    fix: "Put `Owner: NAME` and `Reviewer: NAME` at the top of the description, before the first blank line. Under routing \
          \"github\", request a reviewer.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let message = if context.routes_by_body() { by_body(context) } else { by_github(context) };
    message.map(|message| Hit { message, ..Hit::default() }).into_iter().collect()
}

fn by_body(context: &Context<'_>) -> Option<String> {
    let header = &context.header;
    let mut message = match (header.has(Key::Owner), header.has(Key::Reviewer)) {
        (true, true) => return None,
        (false, true) => "no Owner: line, so no owner named",
        (true, false) => "no Reviewer: line, so no reviewer named",
        (false, false) => "no Owner:/Reviewer: line, so no owner and no reviewer named",
    }
    .to_owned();
    let keys = [(Key::Owner, "Owner:"), (Key::Reviewer, "Reviewer:")]
        .into_iter()
        .filter(|(key, _)| !header.has(*key));
    let late: Vec<String> = keys
        .filter_map(|(key, label)| Some(format!("{label} on line {}", header.misplaced_at(key)?)))
        .collect();
    if !late.is_empty() {
        message += &format!("; move {} up into the first block", late.join(" and "));
    }
    Some(message)
}

fn by_github(context: &Context<'_>) -> Option<String> {
    let needs_one = !context.pull.draft && !context.people.works_alone();
    (needs_one && context.knows_reviewers() && context.people.reviewers.is_empty())
        .then(|| "no reviewer named".into())
}
