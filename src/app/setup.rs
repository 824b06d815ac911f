//! `init` and `check`: writing a first policy, and reading one as a sweep would.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::connection::Connection;
use crate::model::{Content, Failure, ProblemKind, SourceFile};
use crate::policy::Policy;
use crate::store::files;

/// Strict JSON, since other tools read this file too.
const STARTER: &str = r#"{
  "writers": [],
  "reviewers": [],
  "maintainers": [],
  "selfReview": [],
  "sweep": {
    "escalation": ["Chief"],
    "quiet_period": "20m",
    "hold_labels": ["do-not-merge"],
    "overdue_after": "3d",
    "max_review_rounds": 4,
    "ignore": { "labels": [], "authors": [], "commenters": [] }
  }
}
"#;

pub struct Checked {
    pub path: String,
    pub policy: Policy,
    /// Says what pr-sweep accepts in the file that other tools may not.
    pub warning: Option<&'static str>,
}

pub fn init() -> Result<(), Failure> {
    let path = default_path();
    let failure = |cause: &str| Failure::new(ProblemKind::Policy, format!("{}: {cause}", path.display()));
    if path.symlink_metadata().is_ok() {
        return Err(failure("exists already, and was left as it is; `pr-sweep check` validates it"));
    }
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(&path)?.write_all(STARTER.as_bytes())
    };
    write().map_err(|error| failure(&files::unwritable(&error)))
}

/// GitHub is read only for a parent that the policy extends.
pub async fn check(file: Option<&Path>, connection: &Connection) -> Result<Checked, Failure> {
    let path = file.map_or_else(default_path, Path::to_owned);
    let mut source = files::source_file(&path);
    if file.is_none() && files::is_missing(&path) {
        source.content = Content::Unreadable("no such file; `pr-sweep init` writes one".into());
    }
    connection.add_parent_policy(&mut source).await;
    let policy = Policy::read(&source)?;
    Ok(Checked { path: source.path, policy, warning: portability(&path) })
}

fn portability(path: &Path) -> Option<&'static str> {
    // A pipe cannot be read twice, so it gets no warning.
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    if bytes.contains(&0) {
        Some(
            "it is UTF-16, which GitHub cannot send: it works with --policy, but save it as UTF-8 before you commit it",
        )
    } else if serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_err() {
        Some(
            "it has a byte order mark, comments or other things that JSON does not allow; pr-sweep reads it, but other tools may want strict JSON",
        )
    } else {
        None
    }
}

/// The policy's path: in the current folder if there is a policy there, and otherwise at the top of the checkout.
fn default_path() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let top = here
        .ancestors()
        .find(|folder| folder.join(SourceFile::POLICY).exists() || folder.join(".git").exists());
    top.filter(|top| *top != here).unwrap_or(Path::new("")).join(SourceFile::POLICY)
}
