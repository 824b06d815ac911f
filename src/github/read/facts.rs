//! Reads one fact of a pull request, and says where the answer goes.

use futures_util::future::try_join;

use super::earlier::{EarlierComments, Unused};
use super::patches::KnownPatches;
use super::shared::Shared;
use super::{
    anchors, assignments, base, checks, conversation, failures, files, fixes, past_checks, permissions,
    related, requirements, reviews, status, suites,
};
use crate::github::paging::unless_forbidden;
use crate::github::wire::Batcher;
use crate::model::{
    ActionsRun, BaseRules, Check, EarlierChecks, Fact, Failure, FormerParent, Login, MergeSettings, Needs,
    Number, Overall, PastCheck, PullRequest, Readable, RepoName, Team,
};
use crate::text::markdown::Document;
use crate::text::references;

/// Puts what was read in its place. Readers run side by side, so none may change the pull request itself.
pub type Update = Box<dyn FnOnce(&mut PullRequest)>;

/// What was fetched for one pull request, and must not be fetched twice.
pub struct Fetched<'a> {
    pub unused: Unused,
    pub patches: KnownPatches<'a>,
    pub earlier: Option<&'a PullRequest>,
}

pub struct Reader<'a> {
    pub batcher: &'a Batcher<'a>,
    actions_run: Option<&'a ActionsRun>,
    fixes: fixes::Reader<'a>,
    pub bases: base::Reader<'a>,
    /// By base branch.
    parents: Shared<String, (Option<Number>, Vec<FormerParent>)>,
    requirements: Shared<String, BaseRules>,
    merge_settings: Shared<String, MergeSettings>,
    collaborators: Shared<Login, Readable<bool>>,
    teams: Shared<Team, Readable<Vec<Login>>>,
}

impl<'a> Reader<'a> {
    pub fn new(batcher: &'a Batcher<'a>, actions_run: Option<&'a ActionsRun>) -> Self {
        Self {
            batcher,
            actions_run,
            fixes: fixes::Reader::new(batcher),
            parents: Shared::default(),
            requirements: Shared::default(),
            merge_settings: Shared::default(),
            bases: base::Reader::new(batcher, actions_run),
            collaborators: Shared::default(),
            teams: Shared::default(),
        }
    }

    async fn requirements_of(&self, repo: &RepoName, base: &str) -> Result<BaseRules, Failure> {
        self.requirements.get(repo, base.to_owned(), requirements::of_branch(self.batcher, repo, base)).await
    }

    async fn earlier_checks(
        &self,
        repo: &RepoName,
        pull: &PullRequest,
    ) -> Result<Readable<EarlierChecks>, Failure> {
        let Readable::Known(checks) =
            unless_forbidden(past_checks::before_the_head(self.batcher, pull, self.actions_run).await)?
        else {
            return Ok(Readable::Forbidden);
        };
        if !checks.is_empty() {
            return Ok(Readable::Known(EarlierChecks { checks, are_the_bases: false }));
        }
        let Readable::Known(on_base) =
            unless_forbidden(self.bases.checks_of_the_tip(repo, &pull.status.base).await)?
        else {
            return Ok(Readable::Forbidden);
        };
        let on_base = on_base
            .into_iter()
            .map(|Check { name, app, outcome, at, .. }| PastCheck { name, app, outcome, at })
            .collect();
        let checks = past_checks::newest_by_app(on_base, self.actions_run).into_values().flatten().collect();
        Ok(Readable::Known(EarlierChecks { checks, are_the_bases: true }))
    }

    /// `needs` says how far a conversation is read.
    pub async fn read(
        &self,
        repo: &RepoName,
        pull: &PullRequest,
        fact: Fact,
        needs: &Needs,
        fetched: &Fetched<'_>,
    ) -> Result<Update, Failure> {
        let (batcher, id) = (self.batcher, &pull.id);
        let base = pull.status.base.as_str();
        Ok(match fact {
            Fact::EarlierComments => {
                let earlier = Box::pin(EarlierComments::read(batcher, id, &fetched.unused)).await?;
                Box::new(|pull| {
                    if let Some(conversation) = pull.details.conversation.known_mut() {
                        earlier.store_in(conversation);
                    }
                })
            }
            Fact::Conversation | Fact::OpenThreads | Fact::History | Fact::Activity => {
                let comment_count = pull.status.comment_count;
                let reader = conversation::Reader {
                    blocks: &pull.blocks,
                    batcher,
                    repo,
                    id,
                    state: pull.state,
                    needs,
                    comment_count,
                    unused: &fetched.unused,
                    patches: &fetched.patches,
                    author: pull.author_login(),
                };
                // Boxed, or every reader would take as much memory as this one.
                let read = Box::pin(reader.read()).await?;
                Box::new(|pull| read.store_in(pull))
            }
            Fact::Labels => {
                let labels = assignments::labels(batcher, id).await?;
                Box::new(|pull| pull.details.labels = Readable::Known(labels))
            }
            Fact::Requests => {
                let assignments = assignments::requested(batcher, id).await?;
                Box::new(|pull| assignments.store_in(&mut pull.details))
            }
            Fact::ReviewedBy => {
                let authors = Box::pin(reviews::all(batcher, id, None)).await?.authors;
                Box::new(|pull| pull.details.reviewed_by = Readable::Known(authors))
            }
            Fact::Commits => {
                let commits = anchors::commits(batcher, id).await?;
                Box::new(|pull| pull.details.commits = Readable::Known(commits))
            }
            Fact::CommitDate(oid) => {
                let at = anchors::date_of(batcher, repo, &oid).await?;
                Box::new(move |pull| {
                    pull.details.commit_dates.insert(oid, at);
                })
            }
            Fact::CheckList => {
                let checks = Box::pin(checks::read(batcher, id, self.actions_run)).await?;
                Box::new(|pull| pull.status.checks = checks)
            }
            Fact::Conflict => {
                let conflict = status::conflict(batcher, id).await?;
                Box::new(move |pull| pull.status.conflict = conflict)
            }
            Fact::Parent => {
                let parents = self.parents.get(repo, base.to_owned(), related::parents(batcher, repo, base));
                let (found, required) = Box::pin(try_join(parents, self.requirements_of(repo, base))).await?;
                // A protected branch is long-lived. One that is not known to be may be a parent, which is the safe side.
                let (parent, former) = if required.required().protected { (None, Vec::new()) } else { found };
                Box::new(move |pull| {
                    pull.status.parent = Readable::Known(parent);
                    pull.status.former_parents = former;
                })
            }
            Fact::Requirements => {
                let required = Box::pin(self.requirements_of(repo, base)).await?;
                Box::new(|pull| pull.status.base_rules = required)
            }
            Fact::ReviewDecision => {
                let decision = unless_forbidden(requirements::review_decision(batcher, id).await)?;
                Box::new(move |pull| pull.status.review_decision = decision)
            }
            Fact::MergeState => {
                let state = unless_forbidden(requirements::merge_state(batcher, id).await)?;
                Box::new(move |pull| pull.status.merge_state = state)
            }
            Fact::MergeSettings => {
                let read = requirements::merge_settings(batcher, repo, pull.number);
                let settings =
                    unless_forbidden(Box::pin(self.merge_settings.get(repo, base.to_owned(), read)).await)?;
                Box::new(|pull| pull.status.merge_settings = settings)
            }
            Fact::Suites(commit) => {
                let may_have_checks = commit != pull.head || !pull.status.checks.is_overall(Overall::None);
                let suites = Box::pin(suites::read(batcher, repo, &commit, may_have_checks)).await?;
                Box::new(|pull| {
                    pull.status.suites.insert(commit, suites);
                })
            }
            Fact::QueuedRuns => {
                let queued = unless_forbidden(
                    Box::pin(suites::queued_runs(batcher, repo, &pull.head, self.actions_run)).await,
                )?;
                Box::new(|pull| pull.status.queued_runs = queued)
            }
            Fact::EarlierChecks => {
                let found = Box::pin(self.earlier_checks(repo, pull)).await?;
                Box::new(|pull| pull.status.earlier_checks = found)
            }
            Fact::Patches(commit) => {
                Box::pin(fetched.patches.at(&commit)).await?;
                Box::new(|_| ())
            }
            Fact::Files => {
                let files = unless_forbidden(files::first(batcher, id).await)?;
                Box::new(|pull| pull.details.files = files)
            }
            Fact::AllFiles => {
                let files = unless_forbidden(Box::pin(files::all(batcher, repo, id, pull.number)).await)?;
                Box::new(|pull| pull.details.all_files = files)
            }
            Fact::Comparison(commit, path) => {
                let found = files::compare(batcher, repo, &path, &commit, &pull.head).await?;
                Box::new(move |pull| {
                    pull.details.comparisons.entry(commit).or_default().insert(path, found);
                })
            }
            Fact::Dependency(named) => {
                let found = related::dependency(batcher, repo, &named).await?;
                Box::new(move |pull| {
                    pull.status.dependencies.insert(named.to_string(), found);
                })
            }
            Fact::Permission(login) => {
                let read = permissions::is_collaborator(batcher, repo, &login);
                let found = Box::pin(self.collaborators.get(repo, login.clone(), read)).await?;
                Box::new(move |pull| {
                    pull.status.collaborators.insert(login, found);
                })
            }
            Fact::OpenFixes | Fact::MergedFixes => {
                let is_open = fact == Fact::OpenFixes;
                let found = match references::as_fix(pull, &Document::parse(&pull.body)) {
                    Some(own) if is_open => Box::pin(self.fixes.open_before(repo, &own)).await?,
                    Some(own) => Box::pin(self.fixes.merged_since(repo, &own)).await?,
                    None => Vec::new(),
                };
                Box::new(move |pull| {
                    let status = &mut pull.status;
                    *(if is_open { &mut status.open_fixes } else { &mut status.merged_fixes }) =
                        Readable::Known(found);
                })
            }
            Fact::Base => {
                let found = unless_forbidden(Box::pin(self.bases.history(repo, base)).await)?;
                Box::new(|pull| pull.status.base_history = found)
            }
            Fact::BaseChanges(since, paths) => {
                let key =
                    unless_forbidden(Box::pin(self.bases.key_of_changes(repo, base, since, &paths)).await)?;
                let key = key.known().copied();
                let earlier = fetched
                    .earlier
                    .filter(|earlier| earlier.is_same_change(pull))
                    .map(|earlier| &earlier.status);
                let found = match earlier.filter(|earlier| key.is_some() && earlier.base_changes_key == key) {
                    Some(earlier) => earlier.base_changes.clone(),
                    None => unless_forbidden(Box::pin(self.bases.changes(repo, base, since, paths)).await)?,
                };
                Box::new(move |pull| {
                    pull.status.base_changes_key = key.filter(|_| !found.is_forbidden());
                    pull.status.base_changes = found;
                })
            }
            Fact::BaseResults => {
                let found = unless_forbidden(Box::pin(self.bases.results(repo, base)).await)?;
                Box::new(|pull| pull.status.base_results = found)
            }
            Fact::CheckFailure(check, name) => {
                let found = unless_forbidden(failures::of_check(batcher, &check, &name).await)?;
                Box::new(move |pull| {
                    pull.status.check_failures.insert(check, found);
                })
            }
            Fact::TeamMembers(team) => {
                let read = assignments::team_members(batcher, &team);
                let found = Box::pin(self.teams.get(repo, team.clone(), read)).await?;
                Box::new(move |pull| {
                    pull.status.teams.insert(team, found);
                })
            }
            Fact::Reactions => {
                let reactions = status::reactions(batcher, id).await?;
                Box::new(|pull| pull.status.reactions = Readable::Known(reactions))
            }
        })
    }
}
