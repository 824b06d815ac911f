//! `check`: read a policy as a sweep would.

use std::fs;
use std::path::{Path, PathBuf};

use super::connection::Connection;
use crate::model::{Content, Failure, SourceFile};
use crate::policy::Policy;
use crate::store::files;

pub struct Checked {
    pub path: String,
    pub policy: Policy,
    /// Says what pr-sweep accepts in the file that other tools may not.
    pub warning: Option<&'static str>,
}

/// GitHub is read only for a parent that the policy extends.
pub async fn run(file: Option<&Path>, connection: &Connection) -> Result<Checked, Failure> {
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
pub(super) fn default_path() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let top = here
        .ancestors()
        .find(|folder| folder.join(SourceFile::POLICY).exists() || folder.join(".git").exists());
    top.filter(|top| *top != here).unwrap_or(Path::new("")).join(SourceFile::POLICY)
}
