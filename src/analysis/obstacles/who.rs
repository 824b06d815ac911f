//! Turns "the owners" or "the maintainers" into names, and finds others where those cannot act.

use indexmap::IndexSet;

use crate::analysis::context::Context;
use crate::model::{Cover, Hold, Name, Obstacle, Side, Task, Waiting};

/// Whose move an obstacle is.
pub enum Who {
    Owners,
    Maintainers,
    Named(Side, Vec<Name>),
    Nobody,
}

impl Who {
    pub fn named<'n>(side: Side, names: impl IntoIterator<Item = &'n Name>) -> Self {
        let names: IndexSet<&Name> = names.into_iter().collect();
        Self::Named(side, names.into_iter().cloned().collect())
    }
}

impl Context<'_> {
    /// An obstacle that only says whose move it is. Where GitHub dates nothing, it dates from the last authored commit.
    pub fn obstacle(&self, task: Task, who: Who) -> Obstacle {
        let (mut side, mut next) = self.names(who);
        let cover = self.replace_those_away(&mut next);
        if next.is_empty() && !cover.away.is_empty() {
            side = Side::Maintainer;
        }
        // A rebase starts checks and review bots afresh, but it does not shorten anyone's wait for a person.
        let since = if task.waiting() == Waiting::Running { self.committed_at() } else { self.written_at() };
        let (cause, detail) = (String::new(), String::new());
        Obstacle { task, side, next, cover, since, hold: Hold::No, cause, detail, remedy: "", url: None }
    }

    fn names(&self, who: Who) -> (Side, Vec<Name>) {
        let people = &self.people;
        match who {
            Who::Owners if people.owners.is_empty() => (Side::Owner, self.name_fixers()),
            Who::Owners => {
                self.names(Who::named(Side::Owner, people.owners.iter().chain(people.steering_an_app())))
            }
            Who::Maintainers => (Side::Maintainer, self.maintainers().iter().cloned().collect()),
            Who::Named(side, names) => (side, names),
            Who::Nobody => (Side::None, Vec::new()),
        }
    }

    /// An owner who works alone is their own maintainer.
    fn maintainers(&self) -> &IndexSet<Name> {
        if self.people.works_alone() { &self.people.owners } else { &self.policy.maintainers }
    }

    /// Who steps in when a move is not made: the escalation names, or else the maintainers, less those who are away.
    pub fn helpers(&self) -> Vec<Name> {
        for names in [&self.policy.escalation, self.maintainers()] {
            let present: Vec<Name> = names.difference(&self.policy.away).cloned().collect();
            if !present.is_empty() {
                return present;
            }
        }
        Vec::new()
    }

    fn replace_those_away(&self, next: &mut Vec<Name>) -> Cover {
        let away = &self.policy.away;
        let absent = next.extract_if(.., |name| away.contains(name));
        let mut cover =
            Cover { away: absent.map(|name| self.policy.spelled(&name)).collect(), ..Cover::default() };
        if !cover.away.is_empty() {
            cover.call_in(self.helpers(), next);
        }
        cover
    }

    /// Who must mend a red base that no one pull request broke.
    pub fn base_keepers(&self) -> Who {
        if self.routes_by_body() { Who::Named(Side::Maintainer, self.helpers()) } else { Who::Maintainers }
    }

    /// Who must correct a pull request whose owner or reviewer is missing or wrong.
    pub(super) fn name_fixers(&self) -> Vec<Name> {
        let policy = self.policy;
        let owners: Vec<&Name> =
            self.people.owners.iter().filter(|owner| policy.roster.contains(*owner)).collect();
        let escalation = policy.escalation.iter().filter(|_| self.routes_by_body()).collect();
        let choices = [owners, self.writer.iter().collect(), escalation, policy.maintainers.iter().collect()];
        choices.into_iter().find(|names| !names.is_empty()).into_iter().flatten().cloned().collect()
    }
}
