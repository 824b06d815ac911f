//! Lists the merged pull requests that are suspected of breaking a base, to learn who owns them.

use std::collections::BTreeMap;

use futures_util::future::join_all;

use super::index;
use super::lister::Fetched;
use crate::github::wire::Batcher;
use crate::model::{Failure, Number, PullRequest, Repository};

pub async fn add(batcher: &Batcher<'_>, fetched: &mut Fetched) {
    let read_at = fetched.at;
    let reads = join_all(fetched.repositories.iter().map(|repository| read(batcher, repository))).await;
    for (repository, suspects) in fetched.repositories.iter_mut().zip(reads) {
        for (number, read) in suspects {
            match read {
                Ok(mut pull) => {
                    pull.details.read_at = read_at;
                    repository.merged.push(pull);
                }
                Err(failure) => fetched.problems.push(failure.in_pull(&repository.name, number)),
            }
        }
        repository.merged.sort_by_key(|pull| pull.number);
    }
}

async fn read(batcher: &Batcher<'_>, repository: &Repository) -> Vec<(Number, Result<PullRequest, Failure>)> {
    let mut histories = BTreeMap::new();
    for history in repository.all_pulls().map(|pull| &pull.status.base_history) {
        let failures = history.known().into_iter().flat_map(|history| &history.failures);
        histories.extend(failures.filter_map(|failure| Some((failure.suspect?, history))));
    }
    histories.retain(|number, _| repository.merged.iter().all(|pull| pull.number != *number));
    let reads = histories.into_iter().map(async |(number, history)| {
        let listed = index::one_pull(batcher, &repository.name, number).await;
        let pull = listed.map(|(_, mut pull)| {
            pull.status.base_history = history.clone();
            pull
        });
        (number, pull)
    });
    join_all(reads).await
}
