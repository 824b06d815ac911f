//! Open pull requests that change mostly the same files. This is advice, so it errs on the side of silence.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::model::{Fact, Number, Overlap, PullReport, PullRequest, Report, Repository, Snapshot};
use crate::text::paths::is_routine;
use crate::text::phrase::count;

const MOST_LISTED: usize = 3;
/// A file that more pull requests change is a registry or an index, and says nothing about any two of them.
const MOST_SHARERS: usize = 5;

/// Gives each pull request of `report` its overlaps.
pub fn add(snapshot: &Snapshot, report: &mut Report) {
    let mut unread = 0;
    for repository in &snapshot.repositories {
        let first = report.pull_requests.partition_point(|pull| pull.repo < repository.name);
        let end = report.pull_requests.partition_point(|pull| pull.repo <= repository.name);
        add_in(repository, &mut report.pull_requests[first..end]);
        let is_unread = |pull: &&PullRequest| !pull.has(&Fact::Files) && pull.details.failures.is_empty();
        unread += repository.pull_requests.iter().filter(is_unread).count();
    }
    if unread > 0 {
        let pulls = count(unread, "pull request");
        report.notes.push(format!("the files of {pulls} were not read, so overlaps may be missing; save the snapshot with --overlaps"));
    }
}

fn add_in(repository: &Repository, judged: &mut [PullReport]) {
    let files = telling_files(repository);
    let mut by_file: HashMap<&str, Vec<Number>> = HashMap::new();
    for (number, paths) in &files {
        paths.iter().for_each(|path| by_file.entry(path).or_default().push(*number));
    }
    let places: HashMap<Number, usize> =
        judged.iter().enumerate().map(|(place, pull)| (pull.number, place)).collect();

    for place in 0..judged.len() {
        let own = files.get(&judged[place].number).map_or(&[][..], Vec::as_slice);
        let mut shared: BTreeMap<Number, Vec<String>> = BTreeMap::new();
        for path in own {
            by_file[path].iter().for_each(|other| shared.entry(*other).or_default().push((*path).to_owned()));
        }
        let mut overlaps = Vec::new();
        for (number, common) in shared {
            let Some(other) =
                places.get(&number).filter(|other| **other != place).map(|other| &judged[*other])
            else {
                continue;
            };
            if other.base == judged[place].base && 2 * common.len() >= own.len().max(files[&number].len()) {
                overlaps.push(Overlap {
                    number,
                    url: other.url.clone(),
                    owners: other.owners.clone(),
                    files: common,
                });
            }
        }
        overlaps.sort_by_key(|overlap| Reverse(overlap.files.len()));
        overlaps.truncate(MOST_LISTED);
        judged[place].overlaps = Some(overlaps);
    }
}

/// Each pull request's files, less the routine ones and those that many change. One with over 100 files has none.
fn telling_files(repository: &Repository) -> BTreeMap<Number, Vec<&str>> {
    let mut files = BTreeMap::new();
    let mut sharers: HashMap<&str, usize> = HashMap::new();
    for pull in &repository.pull_requests {
        let Some(listed) = pull.details.files.known().filter(|files| !files.cut) else {
            continue;
        };
        let mut paths: Vec<&str> =
            listed.paths.iter().map(String::as_str).filter(|path| !is_routine(path)).collect();
        paths.sort_unstable();
        paths.iter().for_each(|path| *sharers.entry(path).or_default() += 1);
        files.insert(pull.number, paths);
    }
    files.values_mut().for_each(|paths: &mut Vec<&str>| paths.retain(|path| sharers[path] <= MOST_SHARERS));
    files
}
