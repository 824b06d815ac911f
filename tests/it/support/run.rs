//! Runs the binary in a scrubbed environment, and checks what must hold for every run.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::server::{GitHub, TOKEN};
use super::{Pull, Repo, app};

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{self}"))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run = Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!run.stderr.contains("panicked") && !run.to_string().contains(TOKEN), "{run}");
        run
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stderr =
            if self.stderr.is_empty() { String::new() } else { format!("[stderr]\n{}", self.stderr) };
        writeln!(f, "{}{stderr}[exit {}]", self.stdout, self.code)
    }
}

impl GitHub {
    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pr-sweep"));
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .env_clear();
        command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command
            .env("HOME", self.folder.path())
            .env("COLUMNS", "80")
            .env("GH_TOKEN", TOKEN)
            .env("GITHUB_GRAPHQL_URL", &self.url);
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.run_with(line, &[])
    }

    pub fn run_with(&self, line: &str, variables: &[(&str, &str)]) -> Run {
        self.command(line).envs(variables.iter().copied()).output().unwrap().into()
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    /// Runs git in the binary's working folder.
    pub fn git(&self, line: &str) {
        assert!(
            Command::new("git").args(line.split(' ')).current_dir(&self.folder).status().unwrap().success()
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

pub fn numbers(report: &Value) -> Vec<u64> {
    items(&report["pull_requests"]).iter().map(|pull| pull["number"].as_u64().unwrap()).collect()
}

/// `waiting`, `side` and `next`.
pub fn turn(pull: &Value) -> String {
    let next = items(&pull["next"]).iter().map(text);
    [text(&pull["waiting"]), text(&pull["side"])].into_iter().chain(next).collect::<Vec<_>>().join(" ")
}

/// Each item's value for this key.
pub fn column(list: &Value, key: &str) -> Value {
    items(list).iter().map(|item| item[key].clone()).collect()
}

/// A pull request's findings as `rule:member`, with a space between each two.
pub fn rules(pull: &Value) -> String {
    let key = |finding: &Value| match finding["subject"].as_str().filter(|subject| !subject.contains("://")) {
        Some(subject) => format!("{}:{subject}", text(&finding["rule"])),
        None => text(&finding["rule"]).to_owned(),
    };
    items(&pull["findings"]).iter().map(key).collect::<Vec<_>>().join(" ")
}

/// Serves the rows' pull requests in `repo`, numbered from 1.
pub fn serve_rows(repo: Repo, rows: &[(&str, Pull, &str)]) -> GitHub {
    let pulls = (1..).zip(rows).map(|(number, (_, pull, _))| pull.clone().renumbered(number)).collect();
    GitHub::serve([Repo { pulls, ..repo }])
}

/// Sweeps the rows together in `repo`, and names each for which `observe` differs from its last column.
pub fn check_rows(repo: Repo, rows: Vec<(&str, Pull, &str)>, observe: impl Fn(&Value) -> String) {
    let report = serve_rows(repo, &rows).json("acme/app");
    assert_eq!((items(&report["problems"]), numbers(&report).len()), (&[][..], rows.len()));
    let found = items(&report["pull_requests"]).iter().map(observe);
    let wrong: Vec<String> = rows
        .iter()
        .zip(found)
        .filter(|((_, _, wanted), found)| wanted != found)
        .map(|((label, _, wanted), found)| format!("{label}: found {found:?}, wanted {wanted:?}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn check_rules(rows: Vec<(&str, Pull, &str)>) {
    check_rows(app([]), rows, rules);
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails unless the project's file holds `fresh`. With `UPDATE=1` it writes the file instead.
pub fn assert_generated(path: &str, fresh: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(project_file(path), fresh).unwrap();
    }
    assert!(
        std::fs::read_to_string(project_file(path)).unwrap() == fresh,
        "{path} is out of date; run UPDATE=1 cargo test"
    );
}

pub fn files_under(folder: &str) -> Vec<PathBuf> {
    let mut pending = vec![project_file(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push(path),
        }
    }
    files
}

pub fn yaml(path: &str) -> Value {
    serde_norway::from_str(&std::fs::read_to_string(project_file(path)).unwrap()).unwrap()
}
