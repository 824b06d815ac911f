//! Facts for the unit tests of the pure layers.

use chrono::TimeDelta;
use proptest::test_runner::{Config, RngSeed};
use strum::IntoEnumIterator;

use crate::model::*;

/// Property tests are seeded, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

pub fn ago(minutes: i64) -> Time {
    Time::UNIX_EPOCH + TimeDelta::days(20_000) - TimeDelta::minutes(minutes)
}

pub fn oid(digit: char) -> Oid {
    String::from_iter([digit; 40]).parse().unwrap()
}

pub fn actor(login: &str) -> Option<Actor> {
    Some(Actor { login: Login::new(login), bot: login.ends_with("[bot]") })
}

pub fn comment(id: usize, login: &str, body: &str, minutes: i64) -> Comment {
    Comment {
        id: NodeId(id.to_string()),
        url: format!("https://github.example/acme/app/pull/1#issuecomment-{id}").try_into().unwrap(),
        author: actor(login),
        at: ago(minutes),
        edited_at: None,
        commit: None,
        hidden: false,
        altered: false,
        altered_by: None,
        body: body.into(),
    }
}

/// Open, with one commit of two hours ago and nothing said. No other fact of it is known.
pub fn pull(number: u32, body: &str) -> PullRequest {
    let conversation = Conversation {
        anchors: Anchors {
            authored: Commit { oid: oid('a'), at: ago(120), written_at: None, empty: false, merge: false },
            later: Vec::new(),
        },
        history: true,
        earlier_comments: true,
        open_threads: true,
        activity: Some(Activity::default()),
        reviewed_at: None,
        events: Vec::new(),
        rebased: Vec::new(),
        comments: Vec::new(),
        reviews: Vec::new(),
        threads: Vec::new(),
        unread_threads: Vec::new(),
    };
    PullRequest {
        number: Number(number),
        id: NodeId(number.to_string()),
        url: format!("https://github.example/acme/app/pull/{number}").try_into().unwrap(),
        title: String::new(),
        author: actor("agents"),
        state: State::Open,
        draft: false,
        armed: false,
        head: oid('a'),
        created_at: ago(600),
        updated_at: ago(120),
        merged_at: None,
        merged_by: None,
        body: body.into(),
        blocks: Vec::new(),
        status: Status::default(),
        details: Details {
            unsaved: FactKind::iter().collect(),
            conversation: Readable::Known(conversation),
            ..Details::unread(ago(0))
        },
    }
}

pub fn snapshot(policy: &str, pull_requests: Vec<PullRequest>) -> Snapshot {
    let file = |content| SourceFile { parent: None, path: "file".into(), local: false, content };
    let repository = Repository {
        merged: Vec::new(),
        merged_since: None,
        name: "acme/app".parse().unwrap(),
        id: NodeId("app".into()),
        policy: file(Content::Text(policy.into())),
        ledger: file(Content::Missing),
        labels: None,
        listed: true,
        closed: Vec::new(),
        page_starts: Vec::new(),
        pull_requests,
    };
    Snapshot { repositories: vec![repository], ..Snapshot::empty(ago(0)) }
}
