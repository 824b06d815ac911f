//! A request to a team is a request to each of its members.

use crate::analysis::Context;
use crate::model::{Fact, Move, Name, Team};

/// What to read to tell whose queue a pull request is in.
pub fn needs(turn: &Move) -> impl Iterator<Item = Fact> {
    turn.next.iter().filter_map(Team::of).map(Fact::TeamMembers)
}

/// The members of the teams whose move it is, less the owners, and whether any team's members are unknown.
pub fn members(context: &Context<'_>, turn: &Move) -> (Vec<Name>, bool) {
    let (mut members, mut is_any_unknown) = (Vec::new(), false);
    for team in turn.next.iter().filter_map(Team::of) {
        match context.pull.status.teams.get(&team).and_then(|members| members.known()) {
            Some(logins) => members.extend(logins.iter().map(|login| login.name().clone())),
            None => is_any_unknown = true,
        }
    }
    members.retain(|member| !context.people.owners.contains(member));
    (members, is_any_unknown)
}
