//! The policy as it is written. The comments on these types are the text of its JSON Schema.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use super::paths::ReviewPaths;
use crate::model::{Name, RepoName, RuleId};
use crate::text::duration;

pub type Names = Option<Vec<Option<Listed>>>;

/// The roster and pr-sweep's settings. Other tools may keep other top-level keys here.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(title = "pr-sweep policy")]
pub struct PolicyFile {
    /// Agents' names, as they write them in `Owner:` and `Reviewer:` lines.
    pub writers: Names,
    /// Logins of people who review. They may acknowledge findings.
    pub reviewers: Names,
    /// Logins of people who maintain. They may acknowledge findings, and are trusted.
    pub maintainers: Names,
    /// Those who may review, and acknowledge findings on, their own pull requests.
    #[serde(rename = "selfReview")]
    pub self_review: Names,
    pub sweep: Option<Settings>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object in braces")]
pub struct Settings {
    /// The repository, as "OWNER/REPO", whose policy this one inherits. Objects are merged key by key, and a list or any other value replaces the inherited one.
    #[schemars(with = "Option<String>")]
    pub extends: Option<RepoName>,
    /// Default: "body" if there are writers, else "github".
    pub routing: Option<Routing>,
    /// Who may always be called, and whose move it is when nobody is named. Default: `["Chief"]`, if that is on the roster.
    pub escalation: Names,
    /// Rules that `sweep` leaves out. The gate takes no notice.
    pub disable: Option<Vec<RuleId>>,
    pub ignore: Option<Ignore>,
    /// How long the gate wants the conversation to be still. Default: "20m". 0 skips the wait.
    pub quiet_period: Option<QuietPeriod>,
    /// A person who adds this label signs the work off. Default: "auto-merge".
    pub merge_label: Option<String>,
    /// Which commits on the base make a pull request's checks stale. Default: "overlap" under routing "body", else "never".
    pub retest: Option<Retest>,
    /// Whether a pass of the gate merges the base into labelled pull requests that need it. Default: false.
    pub update_branch: Option<bool>,
    /// For how long after a merge an unanswered finding is still its owners' move. Default: "1d". null turns this off.
    #[serde(default, deserialize_with = "given")]
    #[schemars(with = "Option<String>")]
    pub follow_up: Option<Option<Period>>,
    /// A label that contains one of these, as whole words, holds a merge. Default: `["do-not-merge"]`.
    pub hold_labels: Option<Vec<String>>,
    /// A label that contains one of these gives the move to the owners. Default: `["awaiting-author", "waiting-on-author", "waiting-for-author"]`.
    pub owner_labels: Option<Vec<String>>,
    /// Globs of the files that a person must pass, such as "db/migrations/**". The policy file is always one.
    #[schemars(with = "Option<Vec<String>>")]
    pub review_paths: Option<ReviewPaths>,
    pub findings: Option<Findings>,
    pub checks: Option<CheckSettings>,
    /// Who merges. Default: the owners, or under routing "github" an author who can.
    pub merger: Option<Merger>,
    /// Report a pull request that has waited this long, such as "3d". Default: never.
    #[schemars(with = "Option<String>")]
    pub overdue_after: Option<Period>,
    /// Report a pull request once its reviewers have failed this many commits. Default: never.
    pub max_review_rounds: Option<NonZeroU32>,
    /// Levels that override the ledger, by member and then by task type or "*".
    pub trust: Option<IndexMap<Name, IndexMap<TaskType, Level>>>,
    /// The labels that give a pull request each task type. The first match wins.
    pub task_types: Option<IndexMap<TaskType, Option<Vec<String>>>>,
    /// Members who have no moves for now. The escalation names get them, to reassign.
    pub away: Names,
    /// How many verdicts a member may owe before being offered no more. Default: 5.
    pub capacity: Option<u32>,
}

/// Tells a null from a key that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// What `sweep` and `dispatch` leave out. The gate takes no notice.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object in braces")]
pub struct Ignore {
    /// Pull requests with one of these labels.
    pub labels: Option<Vec<String>>,
    /// Pull requests by these logins.
    pub authors: Names,
    /// Mentions made by these logins.
    pub commenters: Names,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object in braces")]
pub struct Findings {
    /// Ordinary accounts that are review bots.
    pub bots: Names,
    /// Review bots that must have reviewed the current work before the gate clears.
    #[serde(rename = "await")]
    pub awaited: Names,
    /// A comment that holds one of these, or is by an "@login" among them, does not restart the quiet period. Default: `["<!-- pr-classify"]`.
    pub chatter: Option<Vec<String>>,
    /// Whether an inline thread stays open after a new commit, until it is acknowledged. Default: false.
    pub require_resolution: Option<bool>,
    /// Whether any real commit answers an inline finding, even one that leaves its file alone. Default: false.
    pub any_commit_answers: Option<bool>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object in braces")]
pub struct CheckSettings {
    /// Names of checks that never count.
    pub ignore: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Merger {
    Owner,
    Maintainer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Retest {
    Never,
    /// Those that change one of its files.
    Overlap,
    Always,
}

/// A duration with its unit.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Period(pub Duration);

impl TryFrom<serde_json::Value> for Period {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        const LONGEST: Duration = Duration::from_hours(10 * 365 * 24);
        const EXAMPLE: &str = "a period with its unit; write one such as \"3d\" or \"12h\", or null";
        match value.as_str().map(|text| duration::parse(text, LONGEST, EXAMPLE)).transpose()? {
            Some(period) if !period.is_zero() => Ok(Self(period)),
            _ => Err(format!("{value} is not {EXAMPLE}")),
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Listed(pub Name);

impl TryFrom<String> for Listed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.contains([',', '，']) {
            return Err(format!("{text:?} holds a comma; put each name in quotation marks of its own"));
        }
        Ok(Self(Name::new(&text)))
    }
}

/// Where owners and reviewers come from: the body's first block, or GitHub's own assignments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Routing {
    Body,
    Github,
}

/// A stranger speaks when addressed, a regular may also claim, and a trusted member may also open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Stranger,
    Regular,
    Trusted,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A kind of work, such as `fix` or `docs`, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
pub struct TaskType(String);

impl TaskType {
    pub fn new(name: &str) -> Self {
        Self(name.trim().to_lowercase())
    }

    /// Stands for every type that is not named.
    pub fn any() -> Self {
        Self::new("*")
    }
}

impl From<String> for TaskType {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

impl fmt::Display for TaskType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A duration in which a bare number is minutes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct QuietPeriod(pub Duration);

impl FromStr for QuietPeriod {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const LONGEST: Duration = Duration::from_hours(30 * 24);
        const EXAMPLE: &str =
            "a period of up to 30 days; write one such as \"20m\" or \"90s\", or a number of minutes";
        let text = text.trim();
        let Ok(minutes) = text.parse::<f64>() else {
            return duration::parse(text, LONGEST, EXAMPLE).map(Self);
        };
        match Duration::try_from_secs_f64(minutes * 60.0) {
            Ok(period) if period <= LONGEST => Ok(Self(period)),
            _ => Err(format!("{text:?} is not {EXAMPLE}")),
        }
    }
}

impl TryFrom<serde_json::Value> for QuietPeriod {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl JsonSchema for QuietPeriod {
    fn schema_name() -> Cow<'static, str> {
        "QuietPeriod".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number"], "minimum": 0, "examples": ["20m", "90s", 20] })
    }
}
