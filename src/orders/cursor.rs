//! The orders that a chain of calls has delivered, as one word that needs no file.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;

use crate::model::Fingerprint;

const PREFIX: &str = "c1";
/// How many to remember of those that may or may not still stand.
const MOST_DOUBTFUL: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Cursor {
    /// Stands for the targets of every call in the chain.
    scope: Fingerprint,
    /// Oldest first.
    delivered: Vec<Fingerprint>,
}

impl Cursor {
    pub fn delivered(&self) -> HashSet<Fingerprint> {
        self.delivered.iter().copied().collect()
    }

    pub fn adding(&self, orders: impl IntoIterator<Item = Fingerprint>) -> Self {
        Self { scope: self.scope, delivered: self.delivered.iter().copied().chain(orders).collect() }
    }

    /// Forgets the orders that have gone, so that it stays short and one that comes back is new.
    /// That is known only after a `sure` read of the same targets.
    pub fn keeping(&self, standing: &HashSet<Fingerprint>, scope: Fingerprint, sure: bool) -> Self {
        let is_same_scope = scope == self.scope || self.delivered.is_empty();
        let most = if sure && is_same_scope { 0 } else { MOST_DOUBTFUL };
        let absent = self.delivered.iter().filter(|order| !standing.contains(order)).count();
        // A read that failed outright says nothing of any of them.
        let mut excess = if standing.is_empty() && !sure { 0 } else { absent.saturating_sub(most) };
        let mut delivered = self.delivered.clone();
        delivered.retain(|order| {
            let is_dropped = excess > 0 && !standing.contains(order);
            excess -= usize::from(is_dropped);
            !is_dropped
        });
        Self { scope: if is_same_scope { scope } else { Fingerprint::default() }, delivered }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.scope.to_bytes();
        bytes.extend(self.delivered.iter().flat_map(|order| order.to_bytes()));
        bytes.extend(Fingerprint::of([&bytes]).to_bytes());
        write!(f, "{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl From<Cursor> for String {
    fn from(cursor: Cursor) -> Self {
        cursor.to_string()
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    /// An empty word starts a chain, so that a loop needs no special first call.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const WRONG: &str = "this is no cursor, or only part of one; pass the whole `cursor` of an earlier inbox, or none to start again";
        let text = text.trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let bytes = URL_SAFE_NO_PAD.decode(text.strip_prefix(PREFIX).ok_or(WRONG)?).map_err(|_| WRONG)?;
        let (body, sum) = bytes.split_last_chunk::<{ Fingerprint::BYTES }>().ok_or(WRONG)?;
        if Fingerprint::of([body]) != Fingerprint::from_bytes(sum) {
            return Err(WRONG);
        }
        let mut parts = body.chunks(Fingerprint::BYTES).map(Fingerprint::from_bytes);
        Ok(Self { scope: parts.next().ok_or(WRONG)?, delivered: parts.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Fingerprint = Fingerprint(7);

    fn holding(orders: &[u64]) -> Cursor {
        Cursor { scope: HERE, delivered: orders.iter().copied().map(Fingerprint).collect() }
    }

    #[test]
    fn it_reads_back_and_no_part_of_it_does() {
        let word = holding(&[1, 2, 3]).to_string();
        assert_eq!(word.parse(), Ok(holding(&[1, 2, 3])));
        assert!((1..word.len()).all(|length| word[..length].parse::<Cursor>().is_err()));
    }

    #[test]
    fn it_forgets_only_what_is_known_to_have_gone() {
        let standing = HashSet::from([Fingerprint(2)]);
        assert_eq!(holding(&[1, 2]).keeping(&standing, HERE, true), holding(&[2]));
        assert_eq!(holding(&[1, 2]).keeping(&standing, HERE, false), holding(&[1, 2]));
        let elsewhere = holding(&[1, 2]).keeping(&standing, Fingerprint(8), true);
        assert_eq!(elsewhere.keeping(&standing, Fingerprint(8), true).delivered().len(), 2);
    }
}
