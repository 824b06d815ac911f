//! What the fake GitHub holds.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::pull::{POLICY, Pull, Time};
use super::{Forbidden, Rules};

pub struct World {
    pub repos: Vec<Repo>,
    pub now: Time,
    /// The token's login.
    pub viewer: &'static str,
    pub forbidden: Vec<Forbidden>,
    /// How long a write takes by the fake's clock, which runs fast for it. The binary waits only after a quick one.
    pub write_takes: TimeDelta,
    /// Headers to add to every reply.
    pub headers: Vec<(&'static str, String)>,

    pub points_left: i64,
    pub resets_at: Time,
}

impl World {
    /// A pull request of the first repository.
    pub fn pull(&mut self, number: u32) -> &mut Pull {
        self.repos[0].pulls.iter_mut().find(|pull| pull.number == number).unwrap()
    }

    /// Changes a pull request as GitHub would now, moving its `updatedAt`.
    pub fn edit(&mut self, number: u32, change: impl FnOnce(Pull) -> Pull) {
        let now = self.now;
        let pull = self.pull(number);
        *pull = Pull { touched: Some(now), ..change(pull.clone()) };
    }
}

#[derive(Clone, Debug)]
pub struct Repo {
    /// Its first name, which it still answers to.
    pub id: String,
    pub name: String,
    pub files: Vec<(&'static str, String)>,
    pub pulls: Vec<Pull>,
    pub archived: bool,
    pub merge_methods: Vec<&'static str>,
    pub auto_merge_allowed: bool,
    pub merge_queue: bool,
    /// Branches with a protection rule.
    pub protected: Vec<&'static str>,
    /// What main and those branches require.
    pub rules: Rules,
    /// The role of each collaborator whom GitHub shows as an outsider.
    pub roles: Vec<(&'static str, &'static str)>,
    /// Beside those that are in use.
    pub labels: Vec<&'static str>,
    /// Oldest first. Each merge adds one.
    pub main: Vec<super::Landed>,
    /// The others are closed.
    pub open_issues: Vec<u64>,
    /// Each team of its owner, by slug, with its members.
    pub teams: Vec<(&'static str, Vec<&'static str>)>,
}

pub fn policy(sweep: Value) -> Value {
    json!({
        "writers": ["Chief", "Reviewer", "Reviewer2", "Dev2", "Dev3", "Dev4"],
        "reviewers": ["rita"], "maintainers": ["mona"], "selfReview": ["mona"], "sweep": sweep,
    })
}

pub fn repo(name: &str, pulls: impl IntoIterator<Item = Pull>) -> Repo {
    let (pulls, merge_methods) = (pulls.into_iter().collect(), vec!["MERGE", "SQUASH", "REBASE"]);
    Repo {
        id: name.into(),
        name: name.into(),
        files: Vec::new(),
        pulls,
        archived: false,
        merge_methods,
        auto_merge_allowed: true,
        merge_queue: false,
        protected: Vec::new(),
        rules: Rules::default(),
        roles: Vec::new(),
        main: vec![super::Landed::default()],
        open_issues: Vec::new(),
        teams: Vec::new(),
        labels: vec!["auto-merge"],
    }
    .file(POLICY, policy(json!({})))
}

pub fn app(pulls: impl IntoIterator<Item = Pull>) -> Repo {
    repo("acme/app", pulls)
}

impl Repo {
    pub fn file(mut self, path: &'static str, text: impl ToString) -> Self {
        self.files.retain(|(other, _)| *other != path);
        self.files.push((path, text.to_string()));
        self
    }

    pub fn settings(self, sweep: Value) -> Self {
        self.file(POLICY, policy(sweep))
    }

    pub fn without_files(self) -> Self {
        Self { files: Vec::new(), ..self }
    }
}
