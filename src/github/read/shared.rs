//! Facts that many pull requests share, such as a base branch's rules, are read once in a run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use tokio::sync::OnceCell;

use crate::model::{Failure, RepoName};

type Answer<V> = Rc<OnceCell<Result<V, Failure>>>;

pub struct Shared<K, V>(RefCell<HashMap<(RepoName, K), Answer<V>>>);

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Shared<K, V> {
    /// Runs `read` for the first caller with this key. Later callers wait for that answer.
    pub async fn get(
        &self,
        repo: &RepoName,
        key: K,
        read: impl Future<Output = Result<V, Failure>>,
    ) -> Result<V, Failure> {
        let answer = self.0.borrow_mut().entry((repo.clone(), key)).or_default().clone();
        answer.get_or_init(|| read).await.clone()
    }
}
