//! Connections: one page, and reading on to as many as are needed.

use std::collections::HashSet;

use crate::model::{Failure, ProblemKind, Readable};

/// Far more than any real list needs. It bounds a server whose cursors never end.
const MAX_PAGES: usize = 2000;

pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Next,
}

pub struct Next {
    pub more: bool,
    pub cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn new(nodes: Option<Vec<Option<T>>>, more: bool, cursor: Option<String>) -> Result<Self, Failure> {
        Ok(Self { items: present(nodes)?, next: Next { more, cursor } })
    }

    pub fn reversed(mut self) -> Self {
        self.items.reverse();
        self
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), next: self.next }
    }

    /// The items of a list that GitHub caps at one page.
    pub fn only(self) -> Result<Vec<T>, Failure> {
        if self.next.more { Err(bad_reply("a list is longer than GitHub allows")) } else { Ok(self.items) }
    }
}

/// The cursors followed so far.
#[derive(Default)]
pub struct Cursors(HashSet<String>);

impl Cursors {
    /// The cursor of the next page, if there is one.
    pub fn follow(&mut self, next: Next) -> Result<Option<String>, Failure> {
        if !next.more {
            return Ok(None);
        }
        match next.cursor {
            Some(cursor) if self.0.len() < MAX_PAGES && self.0.insert(cursor.clone()) => Ok(Some(cursor)),
            _ => Err(bad_reply(
                "GitHub's page cursor does not advance, so a list could not be read to its end",
            )),
        }
    }
}

/// Collects the items of `first` and of the pages after it, and stops early once `enough` returns true.
pub async fn read_on<T>(
    first: Page<T>,
    enough: impl Fn(&[T]) -> bool,
    fetch: impl AsyncFn(Option<String>) -> Result<Page<T>, Failure>,
) -> Result<Vec<T>, Failure> {
    let Page { mut items, mut next } = first;
    let mut cursors = Cursors::default();
    while !enough(&items) {
        let Some(cursor) = cursors.follow(next)? else { break };
        let page = fetch(Some(cursor)).await?;
        items.extend(page.items);
        next = page.next;
    }
    Ok(items)
}

/// Treats a null list or item as a failure, never as an empty one.
pub fn present<T>(nodes: Option<Vec<Option<T>>>) -> Result<Vec<T>, Failure> {
    nodes.and_then(|nodes| nodes.into_iter().collect()).ok_or_else(left_out)
}

/// Turns a refusal into a value, for a fact that pr-sweep can do without.
pub fn unless_forbidden<T>(result: Result<T, Failure>) -> Result<Readable<T>, Failure> {
    match result {
        Err(failure) if failure.kind == ProblemKind::Forbidden => Ok(Readable::Forbidden),
        other => other.map(Readable::Known),
    }
}

pub fn left_out() -> Failure {
    bad_reply("GitHub left part of its reply out")
}

pub fn bad_reply(cause: &str) -> Failure {
    Failure::new(ProblemKind::BadReply, format!("{cause}; run again"))
}
