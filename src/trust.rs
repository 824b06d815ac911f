//! The ledger of merged work, and the level that it earns a member for a task type.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::model::{Content, Failure, Name, ProblemKind, PullRequest, SourceFile};
use crate::policy::{Level, Policy, TaskType, any_label};
use crate::text::{saved, statements};

/// The ledger's format. It is here and not in `store`, since a ledger is also read from GitHub.
const VERSION: u32 = 1;
const REVERT_COST: i64 = 3;
/// Work of other types counts one part in this many.
const BLEND: i64 = 4;
const THRESHOLDS: [(Level, i64); 2] = [(Level::Regular, 3), (Level::Trusted, 10)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with merged and reverted")]
pub struct Record {
    pub merged: u32,
    pub reverted: u32,
}

/// How levels are earned, in the numbers that are in force.
pub fn legend() -> String {
    let [(_, regular), (_, trusted)] = THRESHOLDS;
    format!(
        "Score: merged − {REVERT_COST} × reverted, plus 1/{BLEND} of that for other work. Regular from {regular}, trusted from {trusted}."
    )
}

impl Record {
    fn score(self) -> i64 {
        i64::from(self.merged) - REVERT_COST * i64::from(self.reverted)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ledger {
    version: u32,
    members: BTreeMap<Name, BTreeMap<TaskType, Record>>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { version: VERSION, members: BTreeMap::new() }
    }
}

impl Ledger {
    /// The ledger in `source`, if there is such a file.
    pub fn read(source: &SourceFile) -> Result<Option<Self>, Failure> {
        let ledger = match &source.content {
            Content::Missing => Ok(None),
            Content::Unreadable(cause) => Err(cause.clone()),
            Content::Text(text) => Self::parse(text).map(Some).map_err(|cause| {
                format!("{cause}. To start again, remove the file and run `pr-sweep ledger build`")
            }),
        };
        ledger.map_err(|cause| Failure::new(ProblemKind::Ledger, format!("{}: {cause}", source.path)))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        /// Keyed by plain strings, so that two spellings of a name add up.
        #[derive(Deserialize)]
        struct Written {
            members: IndexMap<String, IndexMap<String, Record>>,
        }
        // People edit ledgers, so a repeated key is looked for even in strict JSON.
        saved::object(text)?;
        let mut ledger = Self::default();
        for (member, records) in saved::versioned::<Written>(text, VERSION)?.members {
            for (task, record) in records {
                ledger.add(&Name::new(&member), &TaskType::new(&task), record);
            }
        }
        Ok(ledger)
    }

    pub fn add(&mut self, member: &Name, task: &TaskType, more: Record) {
        let record = self.members.entry(member.clone()).or_default().entry(task.clone()).or_default();
        record.merged = record.merged.saturating_add(more.merged);
        record.reverted = record.reverted.saturating_add(more.reverted);
    }

    pub fn members(&self) -> impl Iterator<Item = &Name> {
        self.members.keys()
    }
}

/// Why a member has a level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Earned,
    Pinned,
    /// An unpinned maintainer or escalation name.
    Role,
    /// There is no ledger and no pin.
    Unrecorded,
    OffRoster,
}

/// One member's level for one task type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub member: Name,
    pub task_type: TaskType,
    pub level: Level,
    pub basis: Basis,
    #[serde(flatten)]
    pub record: Record,
    pub score: f64,
    pub next: Option<Promotion>,
}

/// The next level, and how many more merges of this type earn it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Promotion {
    pub level: Level,
    pub merges: u64,
}

/// A policy with the ledger that goes with it.
#[derive(Clone, Copy)]
pub struct Trust<'a> {
    pub policy: &'a Policy,
    pub ledger: Option<&'a Ledger>,
}

impl Trust<'_> {
    /// Whether there is anything to tell members apart by.
    pub fn is_on(&self) -> bool {
        self.ledger.is_some() || !self.policy.pins.is_empty()
    }

    pub fn level(&self, member: &Name, task: &TaskType) -> Level {
        self.standing(member, task).level
    }

    pub fn standing(&self, member: &Name, task: &TaskType) -> Standing {
        let records = self.ledger.and_then(|ledger| ledger.members.get(member));
        let record = records.and_then(|records| records.get(task)).copied().unwrap_or_default();
        let total: i64 = records.into_iter().flatten().map(|(_, record)| record.score()).sum();
        // Kept in whole parts, so that no threshold depends on rounding.
        let parts = BLEND * record.score() + (total - record.score());
        let reached = |&(_, from): &(Level, i64)| parts >= from * BLEND;
        let earned = THRESHOLDS.into_iter().rfind(reached).map_or(Level::Stranger, |(level, _)| level);
        let (level, basis) = self.decreed(member, task).unwrap_or((earned, Basis::Earned));
        let next = THRESHOLDS.into_iter().find(|threshold| basis == Basis::Earned && !reached(threshold));
        Standing {
            member: self.policy.spelled(member),
            task_type: task.clone(),
            level,
            basis,
            record,
            score: parts as f64 / BLEND as f64,
            next: next.map(|(level, from)| Promotion {
                level,
                merges: (from * BLEND - parts).unsigned_abs().div_ceil(BLEND as u64),
            }),
        }
    }

    /// Each member's standing in each type that they have a record or a pin for, then in any other.
    pub fn standings(&self) -> Vec<Standing> {
        let members: BTreeSet<&Name> =
            self.policy.roster.iter().chain(self.ledger.into_iter().flat_map(Ledger::members)).collect();
        let any = TaskType::any();
        let of_member = |member: &Name| {
            let recorded = self
                .ledger
                .and_then(|ledger| ledger.members.get(member))
                .into_iter()
                .flat_map(BTreeMap::keys);
            let pinned = self.policy.pins.get(member).into_iter().flat_map(IndexMap::keys);
            let named: BTreeSet<&TaskType> = recorded.chain(pinned).filter(|task| **task != any).collect();
            named.into_iter().chain([&any]).map(|task| self.standing(member, task)).collect::<Vec<_>>()
        };
        members.into_iter().flat_map(of_member).collect()
    }

    /// The level that the policy gives, whatever the ledger says.
    fn decreed(&self, member: &Name, task: &TaskType) -> Option<(Level, Basis)> {
        let policy = self.policy;
        let pin =
            policy.pins.get(member).and_then(|pins| pins.get(task).or_else(|| pins.get(&TaskType::any())));
        if !policy.roster.contains(member) && !policy.escalation.contains(member) {
            Some((Level::Stranger, Basis::OffRoster))
        } else if !self.is_on() {
            Some((Level::Stranger, Basis::Unrecorded))
        } else if let Some(level) = pin {
            Some((*level, Basis::Pinned))
        } else {
            (policy.maintainers.contains(member) || policy.escalation.contains(member))
                .then_some((Level::Trusted, Basis::Role))
        }
    }
}

pub fn task_type(pull: &PullRequest, policy: &Policy) -> TaskType {
    let labels = pull.details.labels.items();
    match policy.task_types.iter().find(|(_, wanted)| any_label(labels, wanted)) {
        Some((task, _)) => task.clone(),
        None => TaskType::new(statements::commit_type(&pull.title).as_deref().unwrap_or("other")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(policy: &str, records: &str, member: &str) -> (Level, Basis, Option<u64>) {
        let policy = Policy::parse(policy).unwrap();
        let ledger =
            Ledger::parse(&format!(r#"{{"version": 1, "members": {{"{member}": {{{records}}}}}}}"#)).unwrap();
        let found = Trust { policy: &policy, ledger: Some(&ledger) }
            .standing(&Name::new(member), &TaskType::new("fix"));
        (found.level, found.basis, found.next.map(|next| next.merges))
    }

    #[test]
    fn levels_blend_types_and_pay_for_reverts() {
        for (records, level, merges) in [
            (r#""fix": {"merged": 2}"#, Level::Stranger, Some(1)),
            (r#""fix": {"merged": 3}"#, Level::Regular, Some(7)),
            (r#""fix": {"merged": 2}, "docs": {"merged": 3}"#, Level::Stranger, Some(1)),
            (r#""fix": {"merged": 2}, "docs": {"merged": 4}"#, Level::Regular, Some(7)),
            (r#""fix": {"merged": 12, "reverted": 1}"#, Level::Regular, Some(1)),
            (r#""fix": {"merged": 10}, "docs": {"reverted": 1}"#, Level::Regular, Some(1)),
            (r#""fix": {"merged": 6}, "FIX": {"merged": 4}"#, Level::Trusted, None),
        ] {
            assert_eq!(
                standing(r#"{"writers": ["Ada"]}"#, records, "@ada"),
                (level, Basis::Earned, merges),
                "{records}"
            );
        }
    }

    #[test]
    fn the_policy_outranks_the_ledger() {
        let policy = r#"{"writers": ["Ada", "Bo", "Chief"], "maintainers": ["mona", "max"],
            "sweep": {"trust": {"Ada": {"*": "trusted", "fix": "stranger"}, "max": {"*": "regular"}}}}"#;
        let many = r#""fix": {"merged": 50}"#;
        assert_eq!(standing(policy, many, "Ada"), (Level::Stranger, Basis::Pinned, None));
        assert_eq!(standing(policy, many, "max"), (Level::Regular, Basis::Pinned, None));
        assert_eq!(standing(policy, "", "mona"), (Level::Trusted, Basis::Role, None));
        assert_eq!(standing(policy, "", "Chief"), (Level::Trusted, Basis::Role, None));
        assert_eq!(standing(policy, many, "Loki"), (Level::Stranger, Basis::OffRoster, None));
    }
}
