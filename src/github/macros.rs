//! Declaring operations, and reading the shapes that they share.
//!
//! These are macros because the derive makes a separate type of each shape for each operation.

/// Makes a type for each named operation of a file in graphql/, checked against the schema.
macro_rules! operations {
    ($file:tt: $($name:ident),+) => {
        #[allow(unused_imports, reason = "not every operation has a scalar or an enum")]
        use $crate::github::schema::*;
        $(
            #[derive(graphql_client::GraphQLQuery)]
            #[graphql(
                schema_path = "graphql/schema.graphql",
                query_path = $file,
                fragments_other_variant = "true",
                extern_enums(
                    "CheckConclusionState",
                    "CommentAuthorAssociation",
                    "IssueOrderField",
                    "OrderDirection",
                    "PullRequestMergeMethod",
                    "PullRequestState",
                    "MergeableState",
                    "StatusState"
                )
            )]
            pub struct $name;

            inventory::submit!($crate::github::wire::Declared {
                name: stringify!($name),
                file: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $file)),
                decode: |data| serde_json::from_str::<<$name as graphql_client::GraphQLQuery>::ResponseData>(data).map(drop),
            });
        )+
    };
}

/// The object of type `$kind` in a `node` field.
macro_rules! node {
    ($node:expr, $kind:path) => {
        match $node {
            Some($kind(node)) => Ok(node),
            _ => Err($crate::github::paging::left_out()),
        }
    };
}

/// A connection as a page. With `backward` it was asked for with `last`, and the newest item comes first.
macro_rules! page {
    ($connection:expr) => {{
        let connection = $connection;
        let info = connection.page_info;
        $crate::github::paging::Page::new(connection.nodes, info.has_next_page, info.end_cursor)
    }};
    (backward $connection:expr) => {{
        let connection = $connection;
        let info = connection.page_info;
        $crate::github::paging::Page::new(connection.nodes, info.has_previous_page, info.start_cursor)
            .map($crate::github::paging::Page::reversed)
    }};
}

/// `$kinds` is the generated enum of actor types. One that is new to us counts as a person.
macro_rules! actor {
    ($actor:expr, $kinds:ty) => {
        $actor.map(|actor| {
            type Kinds = $kinds;
            $crate::model::Actor {
                bot: matches!(actor.on, Kinds::Bot),
                login: $crate::model::Login::new(&actor.login),
            }
        })
    };
}
