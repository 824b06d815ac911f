//! The operations in graphql/, as types checked against the schema at compile time.

#![allow(clippy::upper_case_acronyms, reason = "the schema names its scalars and enum values")]

use graphql_client::GraphQLQuery;

type DateTime = crate::model::Time;
type GitObjectID = crate::model::Oid;
type URI = crate::model::Link;

// The derive does not tell cargo that it reads the schema.
const _: &str = include_str!("../../graphql/schema.graphql");

macro_rules! operations {
    ($file:tt: $($name:ident),+) => {$(
        #[derive(GraphQLQuery)]
        #[graphql(schema_path = "graphql/schema.graphql", query_path = $file, fragments_other_variant = "true")]
        pub struct $name;
    )+};
}

operations!("graphql/assignments.graphql": Labels, Requests, TeamNames);
operations!("graphql/budget.graphql": Budget);
operations!("graphql/conversation.graphql": Conversation, Comments, Reviews, Commits);
operations!("graphql/gate.graphql": Events, CheckSuites, MergeState);
operations!("graphql/index.graphql": RepositoryPulls, OnePull, RepositorySettings, OwnerPulls);
operations!("graphql/mutations.graphql": Arm, Merge, Disarm, Dequeue, AddComment, EditComment);
operations!("graphql/threads.graphql": InlineComments, Threads, ThreadStates);
