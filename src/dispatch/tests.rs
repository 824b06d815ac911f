//! Who is chosen and why, and what must hold for any team.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::json;

use super::*;
use crate::model::{Number, PullRequest, Snapshot};
use crate::testing::samples::{self, ago, seeded};

const TEAM: [&str; 5] = ["Ada", "Bo", "Cy", "Di", "Ed"];

fn planned(snapshot: &Snapshot, history: &History) -> Dispatch {
    plan(
        snapshot,
        &mut history.clone(),
        &Options {
            mode: None,
            moves: false,
            picked: None,
            shell: None,
            reoffer_after: Duration::from_hours(1),
            now: ago(0),
        },
    )
}

/// Ada owns them all. Bo and Cy are regulars, Di is trusted and Ed a stranger.
fn team(capacity: usize, lines: &[&str]) -> Snapshot {
    let pins = json!({ "Ada": { "*": "trusted" }, "Bo": { "*": "regular" }, "Cy": { "*": "regular" }, "Di": { "*": "trusted" } });
    let policy = json!({ "writers": TEAM, "sweep": { "trust": pins, "capacity": capacity } });
    samples::snapshot(
        &policy.to_string(),
        (1..)
            .zip(lines)
            .map(|(number, line)| samples::pull(number, &format!("Owner: Ada\n{line}")))
            .collect(),
    )
}

fn told(dispatch: &Dispatch) -> Vec<String> {
    let invited = dispatch
        .invitations
        .iter()
        .map(|sent| format!("{} {} {}: {}", sent.number, sent.kind, sent.member, sent.why));
    invited.chain(dispatch.open.iter().map(|open| format!("{} {}", open.number, open.reason))).collect()
}

#[test]
fn claims_go_by_load_then_level_then_alphabet_until_everyone_is_full() {
    assert_eq!(
        told(&planned(&team(2, &["", "", "", "", "Reviewer: Cy", "", ""]), &History::default())),
        [
            "#1 claim Di: least load (0) of 3 candidates, then highest level",
            "#2 claim Bo: least load (0) of 3 candidates",
            "#3 claim Di: least load (1) of 3 candidates, then highest level",
            "#4 claim Bo: least load (1) of 2 candidates, then level and alphabet",
            "#5 addressed Cy: named as reviewer",
            "#6 claim Cy: the only candidate, with a load of 1",
            "#7 no candidate (own work: Ada; strangers: Ed; at capacity: Bo, Cy, Di); it stays open until a reviewer is named",
        ]
    );
}

#[test]
fn the_oldest_request_chooses_first() {
    let mut snapshot = team(1, &["Invite: Bo", "Invite: Bo"]);
    snapshot.repositories[0].pull_requests[1].created_at = ago(9000);
    assert_eq!(planned(&snapshot, &History::default()).invitations[0].number, Number(2));
}

#[test]
fn an_offer_stands_and_counts_as_load_until_it_lapses() {
    let offer = &planned(&team(5, &["Reviewer: Ed", "Invite: Bo, Cy"]), &History::default()).invitations[1];
    let after = |minutes| {
        let mut history = History::default();
        history.record(Delivered::new(offer, ago(minutes)));
        let dispatch = planned(&team(5, &["Invite: Bo, Cy", "Invite: Bo, Cy"]), &history);
        dispatch.invitations.iter().map(|sent| (sent.member.to_string(), sent.delivery)).collect::<Vec<_>>()
    };
    assert_eq!(after(59), [("Cy".into(), Delivery::Pending), ("Bo".into(), Delivery::Earlier)]);
    assert_eq!(after(60), [("Bo".into(), Delivery::Pending), ("Cy".into(), Delivery::Pending)]);
}

#[test]
fn only_pull_requests_known_to_have_closed_are_forgotten() {
    let mut history = History::default();
    for (invitation, minutes) in
        planned(&team(5, &["", "", ""]), &History::default()).invitations.iter().zip([5, 5, 0])
    {
        history.record(Delivered::new(invitation, ago(minutes)));
    }
    let kept = |listed| {
        let (mut snapshot, mut history) = (team(5, &[""]), history.clone());
        snapshot.repositories[0].listed = listed;
        history.update(&snapshot);
        [1, 2, 3].map(|number| {
            history.deliveries(&snapshot.repositories[0].name, Number(number), &samples::oid('a')).len()
        })
    };
    assert_eq!((kept(true), kept(false)), ([1, 0, 1], [1, 1, 1]));
}

#[derive(Clone, Debug)]
struct Asked {
    owners: Vec<&'static str>,
    writer: &'static str,
    author: &'static str,
    reviewers: Vec<&'static str>,
    invited: Vec<&'static str>,
    mode: &'static str,
    age: i64,
}

impl Asked {
    fn pull(&self, number: u32) -> PullRequest {
        let Self { writer, mode, .. } = self;
        let [owners, reviewers, invited] =
            [&self.owners, &self.reviewers, &self.invited].map(|names| names.join(", "));
        let body = format!(
            "Owner: {owners}\nReviewer: {reviewers}\nWritten-by: {writer}\nInvite: {invited}\nMode: {mode}\n\nFixes #1"
        );
        PullRequest {
            created_at: ago(self.age),
            author: samples::actor(self.author),
            ..samples::pull(number, &body)
        }
    }
}

fn asked() -> impl Strategy<Value = Asked> {
    let some = |most| subsequence(TEAM.to_vec(), 0..=most);
    let one = || select([&TEAM[..], &[""; 4]].concat());
    (some(2), one(), one(), some(1), some(3), select(vec!["solo", "conspiracy"]), 600..603_i64).prop_map(
        |(owners, writer, author, reviewers, invited, mode, age)| Asked {
            owners,
            writer,
            author,
            reviewers,
            invited,
            mode,
            age,
        },
    )
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn strangers_and_authors_are_never_offered_work_and_order_does_not_matter(
        requests in prop::collection::vec(asked(), 1..7),
        levels in prop::array::uniform5(select(vec!["stranger", "regular", "trusted"])),
        writers in Just(TEAM.to_vec()).prop_shuffle(),
        order in Just((0..7).collect::<Vec<u32>>()).prop_shuffle(),
    ) {
        let pins: serde_json::Value = TEAM.iter().zip(levels).map(|(name, level)| (*name, json!({ "*": level }))).collect();
        let mut pulls: Vec<PullRequest> = (0..).zip(&requests).map(|(number, asked)| asked.pull(number)).collect();
        let outcome = |writers: &[&str], pulls: &[PullRequest]| {
            let policy = json!({ "writers": writers, "sweep": { "trust": pins, "capacity": 2 } });
            let dispatch = planned(&samples::snapshot(&policy.to_string(), pulls.to_vec()), &History::default());
            (dispatch.invitations, dispatch.open.iter().map(|open| open.number).collect::<Vec<_>>())
        };
        let first = outcome(&TEAM, &pulls);
        for invitation in &first.0 {
            let (asked, member) = (&requests[invitation.number.0 as usize], invitation.member.as_str());
            let is_stranger = pins[member]["*"] == "stranger";
            prop_assert!(asked.reviewers.contains(&member) || !(is_stranger || asked.author == member));
            prop_assert!(!asked.owners.contains(&member) && asked.writer != member);
        }
        pulls.sort_by_key(|pull| order[pull.number.0 as usize]);
        prop_assert_eq!(outcome(&writers, &pulls), first);
    }
}
