//! What the cache has of a board, for the live board to paint before GitHub has answered.
//!
//! Nothing here has been listed by today's token, so only what that same token wrote is given out.

use std::time::Duration;

use super::connection::token;
use super::load::Loaded;
use super::source::Source;
use crate::github::Client;
use crate::model::{Content, Failure, Fingerprint, Scope, Snapshot, SourceFile};
use crate::render::live::Sheet;
use crate::store::{Cache, Kept};

pub(super) struct LastBoard<'a> {
    source: &'a Source,
    endpoint: String,
    scope: Scope,
    token: Fingerprint,
    active: Duration,
}

impl<'a> LastBoard<'a> {
    /// `None` if there is no token or no target. The read that follows reports that.
    pub fn find(source: &'a Source, active: Duration) -> Option<Self> {
        let endpoint = source.connection.endpoint().ok()?;
        let (targets, _) = source.targets.resolve(Some(&endpoint), None);
        let scope =
            Scope { targets, organizations: source.targets.organizations.clone(), ..Scope::default() };
        let token = Client::fingerprint_of(&token(&endpoint).ok()?.0);
        Some(Self { source, endpoint: endpoint.url.to_string(), scope, token, active })
    }

    /// `None` if this read gave nothing to keep.
    pub fn after(loaded: &Loaded, source: &'a Source, active: Duration) -> Option<Self> {
        let token = loaded.snapshot.read_with.filter(|_| source.is_live())?;
        let endpoint = source.connection.endpoint().ok()?.url.to_string();
        Some(Self { source, endpoint, scope: loaded.snapshot.scope.clone(), token, active })
    }

    pub fn save(&self, sheet: &Sheet) -> Result<(), Failure> {
        self.cache(Kept::Rows)?.write_stamped(self.stamp(), sheet)
    }

    /// The rows of the last board, without their details.
    pub fn rows(&self) -> Option<Sheet> {
        self.cache(Kept::Rows).ok()?.read_stamped(self.stamp())
    }

    /// The newest facts, which an inbox may have read.
    pub fn facts(&self) -> Option<Snapshot> {
        let facts = self.cache(Kept::Open).ok()?.read(self.token)?;
        let (policy, ledger) = (self.source.policy_file(), self.source.ledger_file());
        let is_same = |given: &Option<SourceFile>, cached: &SourceFile| match given {
            Some(given) => given.content == cached.content,
            None => !cached.local,
        };
        let has_same_files = facts
            .repositories
            .iter()
            .all(|repo| is_same(&policy, &repo.policy) && is_same(&ledger, &repo.ledger));
        (facts.read_with == Some(self.token) && has_same_files).then_some(facts)
    }

    fn cache(&self, kept: Kept) -> Result<Cache, Failure> {
        Cache::open(&self.endpoint, &self.scope, kept)
    }

    /// Stands for everything but GitHub's facts that the rows depend on.
    fn stamp(&self) -> Fingerprint {
        let mut parts = vec![self.token.to_string(), self.active.as_secs().to_string()];
        for file in [self.source.policy_file(), self.source.ledger_file()] {
            parts.push(match file.map(|file| file.content) {
                Some(Content::Text(text) | Content::Unreadable(text)) => text,
                Some(Content::Missing) | None => String::new(),
            });
        }
        Fingerprint::of(parts)
    }
}
