//! Who owns a pull request, who reviews it, and whose word counts on it.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::comments::{ParsedComment, Place};
use crate::model::{EventKind, Login, Name, PullRequest, Readable};
use crate::policy::{Policy, Routing};
use crate::text::header::{Header, Key};

/// Why an `Ack:` does not count.
#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum AckObjection {
    #[strum(to_string = "it must be a top-level comment")]
    NotTopLevel,
    #[strum(to_string = "its account was deleted")]
    DeletedAccount,
    #[strum(to_string = "it comes from the pull request's author, who is not in the policy's selfReview")]
    ByTheAuthor,
    #[strum(to_string = "someone else edited the comment last")]
    Altered,
    #[strum(to_string = "its login is not known to be an owner, member or collaborator of the repository")]
    NoCollaborator,
    #[strum(to_string = "its login is not among the policy's reviewers or maintainers")]
    NotListed,
    #[strum(to_string = "the finding was edited or raised again after it")]
    TooEarly,
}

pub struct People<'a> {
    pull: &'a PullRequest,
    policy: &'a Policy,
    /// Names print as the roster spells them.
    pub owners: IndexSet<Name>,
    pub reviewers: IndexSet<Name>,
    /// Logins with standing, other than by the roster.
    trusted: HashSet<&'a Name>,
}

impl<'a> People<'a> {
    pub fn new(pull: &'a PullRequest, policy: &'a Policy, header: &Header) -> Self {
        let mut people = Self {
            pull,
            policy,
            owners: IndexSet::new(),
            reviewers: IndexSet::new(),
            trusted: trusted(pull),
        };
        let spelled = |name| policy.spelled(name);
        if policy.routing == Routing::Body {
            people.owners = header.names(Key::Owner).map(spelled).collect();
            people.reviewers = header.names(Key::Reviewer).map(spelled).collect();
        } else {
            people.owners = pull.author_login().map(Login::name).into_iter().map(spelled).collect();
            people.reviewers = people.githubs_reviewers().into_iter().map(spelled).collect();
        }
        people
    }

    fn githubs_reviewers(&self) -> Vec<&'a Name> {
        let details = &self.pull.details;
        let people = details.reviewed_by.items().iter().filter(|author| !self.policy.is_bot(&author.actor));
        let reviewed =
            people.map(|author| author.actor.login.name()).filter(|login| self.has_standing(login));
        let all = details.requested.items().iter().chain(reviewed);
        let mut reviewers: Vec<&Name> = all.filter(|name| !self.is_author(name)).collect();
        // Those who steer an app review its work only while nobody else does.
        let steering = self.steering_an_app();
        if reviewers.iter().any(|name| !steering.contains(name)) {
            reviewers.retain(|name| !steering.contains(name) || self.is_requested(name));
        }
        reviewers
    }

    /// The assignees of an app's pull request, who share its moves.
    pub fn steering_an_app(&self) -> Vec<&'a Name> {
        let is_apps = self.policy.routing == Routing::Github && self.is_apps();
        self.pull.details.assignees.iter().filter(|name| is_apps && !self.is_author(name)).collect()
    }

    fn is_author(&self, name: &Name) -> bool {
        self.pull.author_login().is_some_and(|author| author.name() == name)
    }

    pub fn is_apps(&self) -> bool {
        self.pull.author.as_ref().is_some_and(|author| self.policy.is_bot(author))
    }

    /// Whether its author owns the repository, and has no team that could review it.
    pub fn works_alone(&self) -> bool {
        self.pull.status.own_repository
            && self.policy.roster.is_empty()
            && self.policy.routing == Routing::Github
    }

    /// Whether its author is in `selfReview`.
    pub fn reviews_own_work(&self) -> bool {
        self.pull.author_login().is_some_and(|author| self.may_resolve(author))
    }

    /// Whether this login's approval counts.
    pub fn has_standing(&self, login: &Name) -> bool {
        self.policy.roster.contains(login) || self.trusted.contains(login)
    }

    /// Whether a request for their review is pending.
    pub fn is_requested(&self, name: &Name) -> bool {
        self.pull.details.pending.iter().any(|actor| actor.login.name() == name)
    }

    /// Whether a person wrote it: no bot, and no agent with a signature that is believed.
    pub fn is_persons(&self, parsed: &ParsedComment<'_>) -> bool {
        parsed.bot.is_none() && !(parsed.signed.is_some() && self.believes_signature(parsed))
    }

    /// The agents' shared login looks like a person's, so where there are agents, only the roster's people sign off.
    pub fn may_sign_off(&self, login: &Login) -> bool {
        let (policy, name) = (self.policy, login.name());
        let is_a_person =
            policy.writers.is_empty() || policy.reviewers.contains(name) || policy.maintainers.contains(name);
        is_a_person && !policy.bots.contains(name) && !self.is_author(name)
    }

    /// Whether an owner, an agent or the author's login wrote it. They talk all the time, so little of it is a remark.
    pub fn is_on_the_team(&self, parsed: &ParsedComment<'_>) -> bool {
        let login = parsed.comment.login();
        let is_agents = login.is_some_and(|login| self.policy.is_agents_login(login))
            || (parsed.signed.is_some() && self.believes_signature(parsed));
        is_agents || self.pull.is_by(login) || (parsed.signed.is_none() && self.is_owner(parsed))
    }

    pub fn is_owner(&self, parsed: &ParsedComment<'_>) -> bool {
        parsed.speaker().is_some_and(|speaker| self.owners.contains(speaker))
    }

    /// Whether the comment is an owner's. An unsigned comment from the author's login most likely is.
    pub fn speaks_for_the_owners(&self, parsed: &ParsedComment<'_>) -> bool {
        let is_unsigned_author =
            parsed.signed.is_none() && parsed.tool.is_none() && self.pull.is_by(parsed.comment.login());
        self.is_owner(parsed) || is_unsigned_author
    }

    /// Whether the comment comes from the author's login, and that login is shared rather than one member's own.
    pub fn is_shared_login(&self, parsed: &ParsedComment<'_>) -> bool {
        let login = parsed.comment.login();
        self.policy.routing == Routing::Body
            && self.pull.is_by(login)
            && !login.is_some_and(|login| self.policy.roster.contains(login.name()))
    }

    /// Anyone can write a name, so a signature is believed only from the author's login or the roster's.
    pub fn believes_signature(&self, parsed: &ParsedComment<'_>) -> bool {
        let login = parsed.comment.login();
        self.pull.is_by(login) || login.is_some_and(|login| self.policy.roster.contains(login.name()))
    }

    /// Whether its speaker is a reviewer, a member or someone with standing.
    pub fn speaks_with_standing(&self, parsed: &ParsedComment<'_>) -> bool {
        (parsed.signed.is_some() && self.believes_signature(parsed))
            || parsed.comment.login().is_some_and(|login| self.has_standing(login))
    }

    /// Names are only claims, so this goes by login. An agent must not wave its own work through.
    pub fn may_resolve(&self, login: &Name) -> bool {
        !self.is_author(login) || self.policy.self_review.contains(login)
    }

    /// GitHub shows a private member as an outsider, except in their reviews or when it is asked.
    pub fn is_collaborator(&self, login: &Login) -> bool {
        collaborators(self.pull).any(|known| known == login)
    }

    /// Whether an `Ack:` in this comment would count if its author were known to be a collaborator.
    pub fn ack_needs_permission(&self, parsed: &ParsedComment<'_>) -> bool {
        parsed.bot.is_none() && self.objection_to_ack(parsed) == Some(AckObjection::NoCollaborator)
    }

    /// Why an `Ack:` in this comment does not count, if it does not.
    pub fn objection_to_ack(&self, parsed: &ParsedComment<'_>) -> Option<AckObjection> {
        let Place::TopLevel(top) = parsed.place else { return Some(AckObjection::NotTopLevel) };
        let Some(login) = parsed.comment.login() else { return Some(AckObjection::DeletedAccount) };
        let (reviewers, maintainers) = (&self.policy.reviewers, &self.policy.maintainers);
        if !self.may_resolve(login) {
            Some(AckObjection::ByTheAuthor)
        } else if parsed.comment.altered {
            Some(AckObjection::Altered)
        } else if reviewers.is_empty() && maintainers.is_empty() {
            (!top.insider && !self.is_collaborator(login)).then_some(AckObjection::NoCollaborator)
        } else {
            (!reviewers.contains(login.name()) && !maintainers.contains(login.name()))
                .then_some(AckObjection::NotListed)
        }
    }
}

fn collaborators(pull: &PullRequest) -> impl Iterator<Item = &Login> {
    let reviewers = pull.details.reviewed_by.items().iter().filter(|author| !author.outsider);
    let asked = pull.status.collaborators.iter();
    let confirmed = asked.filter(|(_, answer)| **answer == Readable::Known(true));
    reviewers.map(|author| &author.actor.login).chain(confirmed.map(|(login, _)| login))
}

fn trusted(pull: &PullRequest) -> HashSet<&Name> {
    let details = &pull.details;
    let mut trusted: HashSet<&Name> = details.requested.items().iter().collect();
    trusted.extend(collaborators(pull).map(Login::name));
    if let Some(conversation) = details.conversation.known() {
        trusted.extend(
            conversation
                .comments
                .iter()
                .filter(|top| top.insider)
                .filter_map(|top| top.comment.login().map(Login::name)),
        );
        for event in conversation.events() {
            if let EventKind::ReviewRequested { reviewer: Some(reviewer) } = &event.kind {
                trusted.insert(reviewer);
            }
        }
    }
    trusted
}
