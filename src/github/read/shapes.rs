//! Conversions for shapes that several operations share.
//!
//! They are macros because the derive makes a separate type of each shape for each operation.

/// The object of type `$kind` in a `node` field.
macro_rules! node {
    ($node:expr, $kind:path) => {
        match $node {
            Some($kind(node)) => Ok(node),
            _ => Err($crate::github::read::paging::left_out()),
        }
    };
}

macro_rules! next {
    ($info:expr) => {
        $crate::github::read::paging::Next { more: $info.has_next_page, cursor: $info.end_cursor }
    };
}

macro_rules! previous {
    ($info:expr) => {
        $crate::github::read::paging::Next {
            more: $info.has_previous_page,
            cursor: $info.start_cursor.clone(),
        }
    };
}

macro_rules! page {
    ($connection:expr) => {{
        let connection = $connection;
        let next = next!(connection.page_info);
        $crate::github::read::paging::present(connection.nodes)
            .map(|items| $crate::github::read::paging::Page { items, next })
    }};
}

/// A page that was asked for with `last`, newest item first.
macro_rules! page_back {
    ($connection:expr) => {{
        let connection = $connection;
        let next = previous!(connection.page_info);
        $crate::github::read::paging::present(connection.nodes).map(|items| {
            $crate::github::read::paging::Page { items: items.into_iter().rev().collect(), next }
        })
    }};
}

/// `$kinds` is the generated enum of actor types. One that is new to us counts as a person.
macro_rules! actor {
    ($actor:expr, $kinds:ty) => {
        $actor.map(|actor| {
            type Kinds = $kinds;
            $crate::model::Actor {
                bot: matches!(actor.on, Kinds::Bot),
                login: $crate::model::Name::new(&actor.login),
            }
        })
    };
}
