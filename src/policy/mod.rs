//! The policy file: the roster, and the settings under `sweep`.

pub mod draft;
mod file;
mod layers;
mod paths;
mod slips;

use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

pub use file::{Level, Merger, PolicyFile, QuietPeriod, Retest, Routing, TaskType};

pub use layers::parent_of;

use crate::model::{
    Actor, Comment, Content, Fact, Failure, Login, Member, Name, Needs, ProblemKind, Repository, RuleId,
    SourceFile, Time,
};
use crate::text::review::Profile;
use crate::text::{phrase, saved, stops};

/// A validated policy, with every default filled in.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Agents' names.
    pub writers: IndexSet<Member>,
    pub reviewers: IndexSet<Name>,
    pub maintainers: IndexSet<Name>,
    pub self_review: IndexSet<Name>,
    /// Writers, reviewers and maintainers.
    pub roster: IndexSet<Name>,
    pub routing: Routing,
    pub escalation: IndexSet<Name>,
    pub disabled: Vec<RuleId>,
    pub ignored_labels: Vec<String>,
    pub ignored_authors: IndexSet<Name>,
    pub ignored_commenters: IndexSet<Name>,
    pub quiet_period: Duration,
    /// The label by which a person signs off.
    pub merge_label: String,
    pub retest: Retest,
    pub update_branch: bool,
    pub follow_up: Option<Duration>,
    pub hold_labels: Vec<String>,
    /// False if the repository is known to have no label that `hold_labels` matches.
    pub may_have_hold_label: bool,
    pub owner_labels: Vec<String>,
    /// False if the repository is known to have no label that `owner_labels` matches.
    pub may_have_owner_label: bool,
    pub review_paths: paths::ReviewPaths,
    pub ignored_checks: Vec<String>,
    pub merger: Option<Merger>,
    pub overdue_after: Option<Duration>,
    pub max_review_rounds: Option<usize>,
    pub bots: IndexSet<Name>,
    pub awaited_bots: IndexSet<Name>,
    pub chatter: Vec<String>,
    pub require_resolution: bool,
    pub any_commit_answers: bool,
    pub pins: IndexMap<Name, IndexMap<TaskType, Level>>,
    pub task_types: IndexMap<TaskType, Vec<String>>,
    pub away: IndexSet<Name>,
    pub capacity: usize,
    /// The file that set each key of the roster, and each value beneath `sweep`, by its dotted path.
    pub origins: IndexMap<String, String>,
    /// Says that owners and reviewers come from GitHub, if that is only because no writers are listed.
    pub routing_note: Option<String>,
    /// Things that look like mistakes, but are not errors.
    pub notes: Vec<String>,
}

/// The settings that a command line can override.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub merge_label: Option<String>,
    pub quiet_period: Option<Duration>,
}

impl Policy {
    /// The policy that judges a repository: the defaults, overridden by its parent's file and then by its own.
    pub fn of(repository: &Repository) -> Result<Self, Failure> {
        let mut policy = Self::read(&repository.policy)?;
        if let Some(labels) = &repository.labels {
            policy.may_have_hold_label = policy.hold_label(labels).is_some();
            policy.may_have_owner_label = policy.owner_label(labels).is_some();
        }
        Ok(policy)
    }

    /// Applies the gate's flags, so that no other code has to choose between a flag and the policy. No rule is off for the gate.
    pub fn for_the_gate(self, flags: Flags) -> Self {
        Self {
            quiet_period: flags.quiet_period.unwrap_or(self.quiet_period),
            merge_label: flags.merge_label.unwrap_or(self.merge_label),
            disabled: Vec::new(),
            ..self
        }
    }

    /// The policy in `source`, or the defaults if there is no such file.
    pub fn read(source: &SourceFile) -> Result<Self, Failure> {
        const NO_FILE: &str = "there is no such file, so owners and reviewers come from GitHub's own \
            assignments; `pr-sweep init` writes one";
        let path = &source.path;
        let failure = |cause: &str| Failure::new(ProblemKind::Policy, format!("{path}: {cause}"));
        let mut policy = match &source.content {
            Content::Unreadable(cause) => return Err(failure(cause)),
            Content::Text(text) => {
                let layers = layers::resolve(text, source).map_err(|cause| failure(&cause))?;
                let merged = Self::from_json(layers.merged).map_err(|cause| failure(&cause))?;
                Self { origins: layers.origins, ..merged }
            }
            Content::Missing => {
                Self { routing_note: Some(NO_FILE.into()), ..Self::from(PolicyFile::default()) }
            }
        };
        policy.routing_note = policy.routing_note.map(|note| format!("{path}: {note}"));
        policy.notes = policy.notes.iter().map(|note| format!("{path}: {note}")).collect();
        Ok(policy)
    }

    #[cfg(any(test, fuzzing))]
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::from_json(saved::object(text)?)
    }

    fn from_json(value: serde_json::Value) -> Result<Self, String> {
        let keys = value.as_object().into_iter().flat_map(|object| object.keys());
        let slips: Vec<String> = keys.filter_map(|key| slips::near_miss(key)).collect();
        let mut policy = Self::from(saved::typed::<PolicyFile>(value)?);
        policy.notes.extend(slips);
        Ok(policy)
    }

    /// `name` as the roster spells it, if it is on the roster.
    pub fn member(&self, name: &Name) -> Option<&Name> {
        self.roster.get(name)
    }

    pub fn spelled(&self, name: &Name) -> Name {
        self.member(name).unwrap_or(name).clone()
    }

    pub fn is_bot(&self, actor: &Actor) -> bool {
        let name = actor.login.name();
        // An awaited name that is a known app's means that app, and not a person of the same name.
        let is_awaited_account = self.awaited_bots.contains(name) && Profile::of_name(name).is_none();
        actor.bot || self.bots.contains(name) || is_awaited_account
    }

    /// An agent may have a login of its own, which is then among the writers and in no list of people.
    pub fn is_agents_login(&self, login: &Login) -> bool {
        let name = login.name();
        self.writers.contains(name) && !self.reviewers.contains(name) && !self.maintainers.contains(name)
    }

    /// The earliest merge that can have a follow-up for its findings.
    pub fn follows_up_since(&self, now: Time) -> Time {
        now - self.follow_up.unwrap_or_default()
    }

    pub fn ignores_check(&self, name: &str) -> bool {
        self.ignored_checks.iter().any(|ignored| ignored.to_lowercase() == name.to_lowercase())
    }

    pub fn is_chatter(&self, comment: &Comment) -> bool {
        let is_by = |marker: &str| marker.starts_with('@') && comment.login() == Some(&Login::new(marker));
        self.chatter
            .iter()
            .any(|marker| is_by(marker) || (!marker.starts_with('@') && comment.body.contains(marker)))
    }

    /// The first of `labels` that contains a hold label as whole words, whatever the case, spaces and punctuation.
    pub fn hold_label<'a>(&self, labels: &'a [String]) -> Option<&'a String> {
        labels.iter().find(|label| self.hold_labels.iter().any(|hold| stops::contains_words(label, hold)))
    }

    /// The first of `labels` that contains an owner label, whatever the case, spaces and punctuation.
    pub fn owner_label<'a>(&self, labels: &'a [String]) -> Option<&'a String> {
        let contains = |label: &str, part: &str| match letters(part) {
            key if key.is_empty() => label.contains(part),
            key => letters(label).contains(&key),
        };
        labels.iter().find(|label| self.owner_labels.iter().any(|part| contains(label, part)))
    }

    /// The facts that no pull request can be judged without.
    pub fn needs(&self) -> Needs {
        let mut needs = Needs::from([Fact::Conversation]);
        if !self.ignored_labels.is_empty() || !self.task_types.is_empty() {
            needs.insert(Fact::Labels);
        }
        if self.routing == Routing::Github {
            needs.extend([Fact::Requests, Fact::ReviewedBy]);
        }
        if self.max_review_rounds.is_some() {
            needs.insert(Fact::EarlierComments);
        }
        if self.require_resolution {
            needs.insert(Fact::History);
        } else if !self.any_commit_answers {
            needs.insert(Fact::OpenThreads);
        }
        needs
    }
}

impl From<PolicyFile> for Policy {
    fn from(file: PolicyFile) -> Self {
        let sweep = file.sweep.unwrap_or_default();
        let (ignore, findings) = (sweep.ignore.unwrap_or_default(), sweep.findings.unwrap_or_default());
        let (writers, reviewers, maintainers) =
            (names(file.writers), names(file.reviewers), names(file.maintainers));
        let roster: IndexSet<Name> = writers.iter().chain(&reviewers).chain(&maintainers).cloned().collect();
        let spelled = |name: Name| roster.get(&name).cloned().unwrap_or(name);

        let mut pins = IndexMap::<Name, IndexMap<TaskType, Level>>::new();
        for (name, levels) in sweep.trust.unwrap_or_default() {
            pins.entry(name).or_default().extend(levels);
        }
        let away = names(sweep.away);
        let usual_owner_labels =
            ["awaiting-author", "waiting-on-author", "waiting-for-author"].map(String::from);
        let owner_labels = words(sweep.owner_labels.or_else(|| Some(usual_owner_labels.into())));
        let hold_labels = words(sweep.hold_labels.or_else(|| Some(vec!["do-not-merge".into()])));
        let mut notes = Vec::new();
        let routing_note = (sweep.routing.is_none() && writers.is_empty()).then(|| {
            "it lists no writers, so owners and reviewers come from GitHub's own assignments".to_owned()
        });
        let is_login =
            |name: &&Name| name.key().chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        for name in reviewers.union(&maintainers).filter(|name| !is_login(name)) {
            notes.push(format!("\"{name}\" cannot be a GitHub login, so their reviews and acknowledgements will not be recognized"));
        }
        let listed = pins.keys().map(|name| ("trust", name)).chain(away.iter().map(|name| ("away", name)));
        for (key, name) in listed.filter(|(_, name)| !roster.contains(*name)) {
            let hint = phrase::suggestion(name.as_str(), roster.iter().map(Name::as_str));
            notes.push(format!("sweep.{key} names {name}, who is not on the roster{hint}"));
        }

        let routing =
            sweep.routing.unwrap_or(if writers.is_empty() { Routing::Github } else { Routing::Body });
        Self {
            routing,
            retest: sweep.retest.unwrap_or(if routing == Routing::Body {
                Retest::Overlap
            } else {
                Retest::Never
            }),
            update_branch: sweep.update_branch.unwrap_or(false),
            follow_up: match sweep.follow_up {
                Some(given) => given.map(|period| period.0),
                None => Some(Duration::from_hours(24)),
            },
            escalation: sweep
                .escalation
                .map_or(roster.get(&Name::new("Chief")).cloned().into_iter().collect(), |listed| {
                    names(Some(listed))
                })
                .into_iter()
                .map(spelled)
                .collect(),
            self_review: names(file.self_review),
            disabled: sweep.disable.unwrap_or_default(),
            ignored_labels: words(ignore.labels),
            ignored_authors: names(ignore.authors),
            ignored_commenters: names(ignore.commenters),
            quiet_period: sweep.quiet_period.map_or(Duration::from_mins(20), |period| period.0),
            routing_note,
            merge_label: words(sweep.merge_label.map(|label| vec![label]))
                .pop()
                .unwrap_or("auto-merge".into()),
            may_have_hold_label: !hold_labels.is_empty(),
            hold_labels,
            may_have_owner_label: !owner_labels.is_empty(),
            owner_labels,
            review_paths: sweep.review_paths.unwrap_or_default(),
            ignored_checks: words(sweep.checks.unwrap_or_default().ignore),
            merger: sweep.merger,
            overdue_after: sweep.overdue_after.map(|period| period.0),
            max_review_rounds: sweep.max_review_rounds.map(|rounds| rounds.get() as usize),
            bots: names(findings.bots),
            awaited_bots: names(findings.awaited),
            chatter: words(findings.chatter.or_else(|| Some(vec!["<!-- pr-classify".into()]))),
            any_commit_answers: findings.any_commit_answers.unwrap_or(false),
            require_resolution: findings.require_resolution.unwrap_or(false),
            task_types: sweep
                .task_types
                .into_iter()
                .flatten()
                .map(|(kind, labels)| (kind, words(labels)))
                .collect(),
            capacity: sweep.capacity.unwrap_or(5) as usize,
            writers: writers.iter().map(|name| Member::new(name.as_str())).collect(),
            reviewers,
            maintainers,
            roster,
            pins,
            away,
            origins: IndexMap::new(),
            notes,
        }
    }
}

/// Whether two names are one label's, whatever their case and kind of space.
pub fn is_same_label(one: &str, other: &str) -> bool {
    let key = |label: &str| label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    key(one) == key(other)
}

pub fn any_label(labels: &[String], wanted: &[String]) -> bool {
    labels.iter().any(|label| wanted.iter().any(|wanted| is_same_label(label, wanted)))
}

fn letters(label: &str) -> String {
    label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn names(list: file::Names) -> IndexSet<Name> {
    list.into_iter().flatten().flatten().map(|entry| entry.0).filter(|name| !name.is_blank()).collect()
}

/// Blanks are dropped, since an empty marker would match every comment.
fn words(list: Option<Vec<String>>) -> Vec<String> {
    list.iter().flatten().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect()
}
