//! Who may take up an open request, and why the others may not.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use crate::analysis::Context;
use crate::model::{Login, Member, Name, RepoName};
use crate::policy::{Level, TaskType};
use crate::text::header::Key;

pub struct Candidate {
    pub name: Name,
    pub level: Level,
    /// Whether they sign their comments with a `Written-by:` line.
    pub is_writer: bool,
    /// Why they are offered no open request.
    bar: Option<Bar>,
}

/// Why a member cannot be offered an open request.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
pub enum Bar {
    #[strum(to_string = "own work")]
    OwnWork,
    #[strum(to_string = "escalation")]
    Escalation,
    #[strum(to_string = "away")]
    Away,
    #[strum(to_string = "strangers")]
    Stranger,
    #[strum(to_string = "already asked")]
    AlreadyAsked,
    #[strum(to_string = "at capacity")]
    AtCapacity,
}

impl Candidate {
    pub fn new(context: &Context<'_>, name: &Name, task_type: &TaskType) -> Self {
        let level = context.trust.map_or(Level::Stranger, |trust| trust.level(name, task_type));
        let bars = [
            (context.policy.escalation.contains(name), Bar::Escalation),
            (context.policy.away.contains(name), Bar::Away),
            (level == Level::Stranger, Bar::Stranger),
        ];
        Self {
            name: name.clone(),
            level,
            is_writer: context.policy.writers.contains(name),
            bar: bars.into_iter().find_map(|(is_barred, why)| is_barred.then_some(why)),
        }
    }
}

/// Those who are considered for one request.
pub struct Pool {
    members: Rc<[Candidate]>,
    /// Its owners, its writer and its author.
    own: Vec<Name>,
}

/// The roster's levels are worked out once for each repository and task type.
#[derive(Default)]
pub struct Pools(HashMap<(RepoName, TaskType), Rc<[Candidate]>>);

impl Pools {
    pub fn of(&mut self, context: &Context<'_>, repo: &RepoName, task_type: &TaskType) -> Pool {
        let policy = context.policy;
        let considered = |names: &mut dyn Iterator<Item = &Name>| -> Rc<[Candidate]> {
            let members: IndexSet<&Name> = names.filter_map(|name| policy.member(name)).collect();
            members.into_iter().map(|name| Candidate::new(context, name, task_type)).collect()
        };
        let mut members = considered(&mut context.header.names(Key::Invite));
        if members.is_empty() {
            let everyone = self.0.entry((repo.clone(), task_type.clone()));
            members = everyone
                .or_insert_with(|| {
                    considered(&mut policy.writers.iter().map(Member::name).chain(&policy.reviewers))
                })
                .clone();
        }
        let own = context
            .people
            .owners
            .iter()
            .chain(&context.writer)
            .chain(context.pull.author_login().map(Login::name));
        Pool { members, own: own.cloned().collect() }
    }
}

impl Pool {
    fn bar(&self, member: &Candidate) -> Option<Bar> {
        if self.own.contains(&member.name) { Some(Bar::OwnWork) } else { member.bar }
    }

    /// Someone who is left out only for lack of trust.
    pub fn first_stranger(&self) -> Option<&Name> {
        self.members.iter().find(|member| self.bar(member) == Some(Bar::Stranger)).map(|member| &member.name)
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.members.iter().filter(|member| self.bar(member).is_none())
    }

    /// Why nobody is invited, given why each candidate is not free.
    pub fn why_nobody(&self, busy: impl Fn(&Candidate) -> Option<Bar>) -> String {
        const MOST_NAMES: usize = 10;
        let barred = self.members.iter().filter_map(|member| Some((self.bar(member)?, &member.name)));
        let occupied = self.candidates().filter_map(|member| Some((busy(member)?, &member.name)));
        let mut by_reason = IndexMap::<Bar, Vec<&Name>>::new();
        for (why, name) in barred.chain(occupied) {
            by_reason.entry(why).or_default().push(name);
        }
        let group = |(why, names): (Bar, Vec<&Name>)| match names.split_at_checked(MOST_NAMES) {
            Some((first, [_, ..])) => {
                format!("{why}: {} and {} more", Name::join(first.iter().copied()), names.len() - MOST_NAMES)
            }
            _ => format!("{why}: {}", Name::join(names)),
        };
        let groups: Vec<String> = by_reason.into_iter().map(group).collect();
        let detail = if groups.is_empty() { "the roster has none".into() } else { groups.join("; ") };
        format!("no candidate ({detail}); it stays open until a reviewer is named")
    }
}
