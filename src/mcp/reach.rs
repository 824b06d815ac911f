//! Keeps the tools to the repositories that the server was started on.
//!
//! A model chooses each call's targets, and the text of any pull request that it has read can sway that choice.

use crate::app::{Source, Targets};

/// Refuses `asked` if it goes beyond the targets of `started`. A pull request there stands for its repository.
pub fn check(started: &Source, asked: &Targets) -> Result<(), String> {
    // With no target on either side, it is the current repository, and git need not be asked which that is.
    if asked.is_empty() {
        return Ok(());
    }
    // A snapshot holds nothing but what the operator put in it.
    if !started.is_live() && started.targets.is_empty() {
        return Ok(());
    }
    // What cannot be resolved is never read, and the tool says why.
    let endpoint = started.connection.endpoint().ok();
    let (own, _) = started.targets.resolve(endpoint.as_ref(), None);
    let (wanted, _) = asked.resolve(endpoint.as_ref(), None);
    let organizations = &started.targets.organizations;

    let mut beyond = Vec::new();
    for target in wanted {
        if !own.iter().any(|own| own.repo == target.repo) && !organizations.contains(target.repo.owner()) {
            beyond.push(target.repo.to_string());
        }
    }
    beyond.extend(
        asked.organizations.iter().filter(|name| !organizations.contains(name)).map(ToString::to_string),
    );
    match beyond.first() {
        None => Ok(()),
        Some(name) => Err(format!(
            "{name} is not among the repositories and organizations that this server was started on, so nothing was read; \
             whoever runs it can name it on the server's command line, or pass --any-repository"
        )),
    }
}
