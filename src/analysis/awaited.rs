//! Whose verdict a pull request has, and whose it is still waiting for.

use indexmap::IndexSet;

use super::comments::{ParsedComment, Place};
use super::context::Context;
use super::verdicts::Work;
use crate::model::{Name, ReviewState, Verdict};

impl<'a> Context<'a> {
    pub fn reviewers_passes(&self) -> impl Iterator<Item = &Verdict> {
        let stand_ins = self.stand_ins();
        self.verdicts.iter().filter(move |verdict| {
            verdict.pass && (self.people.reviewers.contains(&verdict.by) || stand_ins.contains(&&verdict.by))
        })
    }

    /// The reviewers who have passed an app's work to no effect, because they signed from a login that is not its author's.
    fn unheard_reviewers(&self) -> Vec<&'a Name> {
        if !self.people.is_apps() {
            return Vec::new();
        }
        let mut unheard = Vec::new();
        for pass in self.all_verdicts.passes.iter().filter(|pass| pass.work == Work::Current) {
            let Some(parsed) = pass.index.and_then(|index| self.comments.get(index)) else { continue };
            if parsed.signed.is_some() && !self.people.believes_signature(parsed) {
                unheard.extend(pass.speaker.filter(|name| self.people.reviewers.contains(*name)));
            }
        }
        unheard.retain(|name| self.verdicts.iter().all(|verdict| verdict.by != **name));
        unheard
    }

    /// The maintainers, if they review in place of someone whose verdict can never count.
    fn stand_ins(&self) -> Vec<&'a Name> {
        if self.unheard_reviewers().is_empty() {
            Vec::new()
        } else {
            self.policy.maintainers.iter().collect()
        }
    }

    /// Whether it waits for a maintainer in place of such a reviewer. The policy need not name any.
    pub fn awaits_a_stand_in(&self) -> bool {
        !self.unheard_reviewers().is_empty() && !self.is_signed_off()
    }

    /// The reviewers whose verdict the pull request is waiting for.
    pub fn awaited(&self) -> IndexSet<Name> {
        let has_passed = |name: &Name| self.reviewers_passes().any(|verdict| verdict.by == *name);
        // GitHub's reviewers are whoever has looked in, so one pass is enough.
        let one_is_enough = !self.routes_by_body() && self.reviewers_passes().next().is_some();
        let unheard = self.unheard_reviewers();
        let reviewers = self.people.reviewers.iter().filter(|name| !unheard.contains(name));
        let awaited =
            reviewers.filter(|name| self.people.is_requested(name) || !(one_is_enough || has_passed(name)));
        let stand_ins = if self.awaits_a_stand_in() { self.stand_ins() } else { Vec::new() };
        awaited.chain(stand_ins).cloned().chain(self.objectors()).collect()
    }

    /// People with standing who requested changes on earlier work, and have not replaced that.
    fn objectors(&self) -> Vec<Name> {
        let mut objectors = Vec::new();
        for parsed in self.earlier_failures() {
            // A failing comment replaces a change request as their verdict, but GitHub's request still stands.
            let has_requested_changes = || {
                let theirs = self.comments.iter().filter(|other| {
                    other.speaker() == parsed.speaker() && other.comment.login() == parsed.comment.login()
                });
                let mut states = theirs.filter_map(|other| {
                    if let Place::Review(state) = other.place { Some(state) } else { None }
                });
                states.rfind(|state| *state != ReviewState::Commented) == Some(ReviewState::ChangesRequested)
            };
            if parsed.is_by_person_or_member()
                && self.people.speaks_with_standing(parsed)
                && has_requested_changes()
            {
                objectors.extend(parsed.speaker().map(|name| self.policy.spelled(name)));
            }
        }
        objectors
    }

    /// Its reviewers, and people with standing, who failed earlier work and have not replaced that.
    pub fn earlier_critics(&self) -> Vec<Name> {
        let counts = |parsed: &&ParsedComment<'a>| {
            let is_reviewer = parsed.speaker().is_some_and(|speaker| self.people.reviewers.contains(speaker));
            let has_standing = parsed.comment.login().is_some_and(|login| self.people.has_standing(login));
            is_reviewer
                || (self.people.is_persons(parsed) && has_standing && !self.people.is_shared_login(parsed))
        };
        let speakers = self.earlier_failures().filter(counts).filter_map(|parsed| parsed.speaker());
        speakers.map(|name| self.policy.spelled(name)).collect()
    }

    /// The reviewers on the roster who are not owners. With none, the request is open.
    pub fn addressees(&self) -> impl Iterator<Item = &Name> {
        let stand_ins = self.stand_ins().into_iter().filter(|name| !self.is_named(name));
        let named = self.people.reviewers.difference(&self.people.owners);
        named.filter(|name| self.policy.roster.contains(*name)).chain(stand_ins)
    }
}
