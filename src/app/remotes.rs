//! The repositories that the checkout's git remotes point at.

use std::process::{Command, Stdio};

use crate::model::{Address, Name};

/// In the order that gh prefers them, which begins with the one that `gh repo set-default` chose.
pub fn addresses() -> Vec<Address> {
    let listing = output_of("git", &["remote", "-v"]);
    let fetched = listing.lines().filter(|line| !line.ends_with("(push)"));
    let mut remotes: Vec<(&str, &str)> = fetched.filter_map(|line| line.split_once('\t')).collect();
    let rank = |name: &str| ["upstream", "github", "origin"].iter().position(|preferred| *preferred == name);
    remotes.sort_by_key(|(name, _)| rank(name).unwrap_or(usize::MAX));

    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for (name, rest) in remotes {
        let Some(address) = rest.split(' ').next().and_then(address) else { continue };
        chosen.extend(default_through(name, &address));
        others.push(address);
    }
    [chosen, others].concat()
}

/// gh marks a remote with `base` if it is the default itself, or with the name of the default, such as its fork's parent.
fn default_through(remote: &str, address: &Address) -> Option<Address> {
    let mark = git(&["config", &format!("remote.{remote}.gh-resolved")])?;
    if mark == "base" {
        return Some(address.clone());
    }
    match (address, mark.parse().ok()?) {
        (Address::At { host, .. }, Address::At { target, .. }) => {
            Some(Address::At { host: host.clone(), target })
        }
        _ => None,
    }
}

/// The account that owns the repository behind a remote, which is given by its name or its address.
pub fn owner_of(remote: &str) -> Option<Name> {
    let url = git(&["remote", "get-url", "--push", "--", remote]).unwrap_or_else(|| remote.to_owned());
    match Address::from_url(&url)? {
        Address::At { target, .. } => Some(Name::new(&target.repo.owner().to_string())),
        Address::Here(_) | Address::Beside { .. } => None,
    }
}

/// What git answers, or `None` if it has no answer.
pub fn git(arguments: &[&str]) -> Option<String> {
    Some(output_of("git", arguments).trim().to_owned()).filter(|answer| !answer.is_empty())
}

fn address(url: &str) -> Option<Address> {
    let is_ssh = url.split_once("://").is_none_or(|(scheme, _)| scheme.contains("ssh"));
    match Address::from_url(url)? {
        Address::At { host: Some(alias), target } if is_ssh => {
            Some(Address::At { host: Some(real_host(alias)), target })
        }
        address => Some(address),
    }
}

/// `ssh -G` prints the settings for a host, and connects to nothing.
fn real_host(alias: String) -> String {
    let settings = output_of("ssh", &["-G", "--", &alias]);
    settings.lines().find_map(|line| line.strip_prefix("hostname ")).map_or(alias, str::to_lowercase)
}

/// Empty if the program is missing or fails: then there are no remotes, or no aliases.
fn output_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
