//! Looks up the member whose queue is asked for. A misspelt name would get an empty one, which reads as nothing to do.

use indexmap::IndexSet;

use crate::model::{Failure, Name, ProblemKind, Report, Snapshot};
use crate::policy::{Policy, Routing};
use crate::text::phrase;

/// `name` as the roster or GitHub spells it. If it is seen nowhere, `report` gets a problem or a note.
pub fn look_up(name: &Name, snapshot: &Snapshot, report: &mut Report) -> Name {
    let hidden =
        report.pull_requests.iter().filter(|pull| pull.has_unknown_team && !pull.is_move_of(name)).count();
    if hidden > 0 {
        report.notes.push(format!(
            "a team is asked to review {}, and its members could not be read, so {name} may be one; a live read with a token that has read:org shows them",
            phrase::count(hidden, "pull request")
        ));
    }
    let policies = policies(snapshot);
    let known = names_in(&policies, report);
    if let Some(spelled) = known.iter().find(|other| **other == name) {
        return (*spelled).clone();
    }
    let hint = phrase::suggestion(name.as_str(), known.iter().map(|name| name.as_str()));
    if needs_a_member(&policies) {
        let message = format!(
            "{name} is not on the roster of any of these repositories{hint}; `pr-sweep check` lists the members"
        );
        report.add_problem(Failure::new(ProblemKind::Target, message));
    } else if !policies.is_empty() {
        report.notes.push(format!("{name} is not an owner or a reviewer of any of these pull requests{hint}; if {name} is an agent that shares a login, list it under `writers` in the policy"));
    }
    name.clone()
}

/// Everyone whose queue can be asked for, each of them once.
pub fn all(snapshot: &Snapshot, report: &Report) -> Vec<Name> {
    names_in(&policies(snapshot), report).into_iter().cloned().collect()
}

/// A policy that cannot be read is a problem already.
fn policies(snapshot: &Snapshot) -> Vec<Policy> {
    snapshot.repositories.iter().filter_map(|repository| Policy::of(repository).ok()).collect()
}

fn needs_a_member(policies: &[Policy]) -> bool {
    !policies.is_empty() && policies.iter().all(|policy| policy.routing == Routing::Body)
}

fn names_in<'a>(policies: &'a [Policy], report: &'a Report) -> IndexSet<&'a Name> {
    let mut names: IndexSet<&Name> =
        policies.iter().flat_map(|policy| policy.roster.iter().chain(&policy.escalation)).collect();
    let pulls = report.pull_requests.iter().chain(&report.follow_ups);
    names.extend(pulls.clone().flat_map(|pull| pull.turn.next.iter().chain(&pull.team_members)));
    if !needs_a_member(policies) {
        names.extend(pulls.flat_map(|pull| pull.owners.iter().chain(&pull.reviewers)));
    }
    names
}
