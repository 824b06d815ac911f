//! Running under gh, SSH aliases and proxies.
#![cfg(unix)]

use std::io::Read;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::*;

fn script(github: &GitHub, name: &str, body: &str) -> String {
    github.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(github.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    github.path(name).display().to_string()
}

#[test]
fn under_gh_the_help_says_so_and_the_token_comes_from_that_gh() {
    let github = GitHub::serve([app([pull(1)]).without_files()]);
    let gh = script(&github, "some-gh", &format!("echo {TOKEN}"));
    let variables = [("GH_EXTENSION", "1"), ("GH_PATH", &gh), ("GH_TOKEN", "")];
    let help = github.run_with("board --help", &variables).stdout;
    assert!(
        help.contains("Usage: gh pr-sweep board") && help.contains("  gh pr-sweep board --demo"),
        "{help}"
    );
    assert!(github.run_with("--help", &variables).stdout.contains("$ gh pr-sweep board"));
    let run = github.run_with("sweep acme/app", &variables);
    assert!(run.code == 0 && run.stderr.contains("`gh pr-sweep init`"), "{run}");
}

#[test]
fn an_ssh_alias_in_a_remote_is_resolved() {
    let github = GitHub::serve([]);
    for line in ["init --quiet", "remote add origin git@work:acme/app.git"] {
        assert!(
            Command::new("git").args(line.split(' ')).current_dir(&github.folder).status().unwrap().success()
        );
    }
    let path = format!("{}:{}", github.folder.path().display(), std::env::var("PATH").unwrap());
    // With no token nothing is sent, and the error shows how far it got.
    let variables =
        [("PATH", &*path), ("GITHUB_GRAPHQL_URL", ""), ("GH_HOST", "git.example"), ("GH_PATH", "false")];
    for (host, words) in
        [("git.example", "no token for git.example"), ("other.example", "the target is on other.example")]
    {
        script(&github, "ssh", &format!("[ \"$*\" = '-G -- work' ] && echo 'hostname {host}'"));
        let run = github.run_with("sweep", &variables);
        assert!(run.stderr.contains(words), "{run}");
    }
}

#[test]
fn a_socks_proxy_is_used() {
    let (github, proxy) = (GitHub::serve([]), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("socks5h://{}", proxy.local_addr().unwrap());
    let greeting = std::thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        version
    });
    let secure = github.url.replace("http:", "https:");
    github.run_with(&format!("acme/app --api-url {secure} --retry-for 0s"), &[("ALL_PROXY", &address)]);
    assert_eq!(greeting.join().unwrap(), [5]);
}
