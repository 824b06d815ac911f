//! The decision takes time as an argument, so nothing here sleeps.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::model::*;
use crate::testing::samples::{self, ago, comment, oid, seeded};

const POLICY: &str = r#"{"writers": ["Ada", "Bo"], "reviewers": ["rita"]}"#;
const BOT: &str = "critic[bot]";

#[derive(Clone, Copy, Debug)]
enum Form {
    Top,
    Review(ReviewState),
    Inline,
}

type Post = (Form, &'static str, &'static str, i64);

fn talk(pull: &mut PullRequest) -> &mut Conversation {
    pull.details.conversation.known_mut().unwrap()
}

fn with(post: &[Post]) -> PullRequest {
    let mut pull = samples::pull(1, "Owner: Ada\nReviewer: Bo");
    for (id, &(form, login, body, minutes)) in post.iter().enumerate() {
        let (comment, talk) = (comment(id, login, body, minutes), talk(&mut pull));
        match form {
            Form::Top => talk.comments.push(TopLevel { comment, insider: false, own: false }),
            Form::Review(state) => talk.reviews.push(Review { comment, state }),
            Form::Inline => talk.threads.push(Thread {
                id: None,
                url: comment.url.clone(),
                path: "a.rs".into(),
                line: None,
                hunk: String::new(),
                start_line: None,
                state: ThreadState::default(),
                comments: vec![Inline { review: comment.id.clone(), comment }],
            }),
        }
    }
    pull
}

fn decided(pull: PullRequest, options: &Options) -> Decision {
    decided_in(pull, &options.into())
}

fn decided_in(pull: PullRequest, run: &Run) -> Decision {
    decide(
        &samples::snapshot(POLICY, vec![pull]),
        &Target { repo: "acme/app".parse().unwrap(), number: Some(Number(1)) },
        run,
    )
}

fn remaining(pull: PullRequest) -> u64 {
    decided(pull, &Options::default()).remaining_seconds
}

#[test]
fn what_restarts_the_clock() {
    let changes: [fn(&mut PullRequest); 6] = [
        |pull| pull.created_at = ago(5),
        |pull| talk(pull).anchors.authored.at = ago(5),
        |pull| talk(pull).activity.as_mut().unwrap().newest_pushed_at = Some(ago(5)),
        |pull| talk(pull).events = vec![Event { at: ago(5), actor: None, kind: EventKind::Reopened }],
        |pull| talk(pull).comments[0].comment.edited_at = Some(ago(5)),
        |pull| (talk(pull).activity, pull.updated_at) = (None, ago(5)),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut pull = with(&[(Form::Top, BOT, "Deployed.", 300)]);
        change(&mut pull);
        assert_eq!(remaining(pull), 900, "change {index}");
    }
    for post in [
        (Form::Top, BOT, "Deployed.", 5),
        (Form::Review(ReviewState::Approved), BOT, "", 5),
        (Form::Inline, "rita", "nit: typo", 5),
    ] {
        assert_eq!(remaining(with(&[post])), 900, "{post:?}");
    }
}

#[test]
fn what_does_not() {
    let post = [
        (Form::Top, "rita", "Good.", 1),
        (Form::Review(ReviewState::Approved), "rita", "", 1),
        (Form::Top, BOT, "Risk: low <!-- pr-classify v2 -->", 1),
        (Form::Top, BOT, "<!-- pr-sweep:gate -->\nP1: an earlier report", 1),
        (Form::Top, BOT, "Deployed exactly one period ago.", 20),
    ];
    assert_eq!(decided(with(&post), &Options::default()).reason(), Reason::QuietAndClean);
}

#[test]
fn the_first_reason_that_applies_is_given() {
    let mut pull = with(&[(Form::Top, BOT, "P1: a leak", 1)]);
    let mut options = Options {
        period: Some(Duration::ZERO),
        expected_head: Some(oid('b')),
        require_verdict: true,
        ..Options::default()
    };
    (pull.draft, pull.details.failures) = (true, vec![Failure::new(ProblemKind::Server, "down")]);
    type Mend = fn(&mut PullRequest, &mut Options);
    let mends: [(Reason, Mend); 8] = [
        (Reason::Error, |pull, _| pull.details.failures.clear()),
        (Reason::Disabled, |_, options| options.period = None),
        (Reason::NotReady, |pull, _| pull.draft = false),
        (Reason::HeadMoved, |_, options| options.expected_head = "aaaaaaa".parse().ok()),
        (Reason::Findings, |pull, _| talk(pull).comments[0].comment.body = "".into()),
        (Reason::NotQuiet, |pull, _| talk(pull).comments.clear()),
        (Reason::NoVerdict, |_, options| options.require_verdict = false),
        (Reason::QuietAndClean, |_, _| {}),
    ];
    for (reason, mend) in mends {
        let decision = decided(pull.clone(), &options);
        assert_eq!(
            (decision.reason(), decision.is_clear()),
            (reason, matches!(reason, Reason::Disabled | Reason::QuietAndClean))
        );
        mend(&mut pull, &mut options);
    }
}

#[test]
fn a_merged_pull_request_is_ready_only_to_the_run_that_armed_it() {
    let reason = |state, armed| {
        let mut run = Run::default();
        run.state.armed = armed;
        decided_in(PullRequest { state, ..with(&[]) }, &run).reason()
    };
    assert_eq!(
        [reason(State::Merged, false), reason(State::Closed, true), reason(State::Merged, true)],
        [Reason::NotReady, Reason::NotReady, Reason::QuietAndClean]
    );
}

#[test]
fn a_required_verdict_is_a_pass_from_every_reviewer_and_from_a_second_party() {
    let reason = |body: &str, post: &[Post]| {
        decided(
            PullRequest { body: body.into(), ..with(post) },
            &Options { require_verdict: true, ..Options::default() },
        )
        .reason()
    };
    let (ada, bo) = (
        (Form::Top, "agents", "Written-by: Ada\nVerdict: PASS", 30),
        (Form::Top, "agents", "Written-by: Bo\nVerdict: PASS", 30),
    );
    assert_eq!(reason("Owner: Ada\nReviewer: Bo", &[bo]), Reason::QuietAndClean);
    assert_eq!(reason("Owner: Ada\nReviewer: Bo", &[ada]), Reason::NoVerdict);
    assert_eq!(reason("Owner: Ada\nReviewer: Bo, rita", &[bo]), Reason::NoVerdict);
    assert_eq!(reason("Owner: Ada\nReviewer: Ada", &[ada]), Reason::NoVerdict);
    assert_eq!(reason("Owner: Ada", &[bo]), Reason::NoVerdict);
}

#[test]
fn waiting_ends_at_three_periods() {
    let after = |minutes| {
        let mut decision = decided(with(&[(Form::Top, BOT, "Deployed.", 5)]), &Options::default());
        (decision.next_wait(Duration::from_mins(minutes)), decision.reason())
    };
    assert_eq!(after(0), (Some(Duration::from_mins(15)), Reason::NotQuiet));
    assert_eq!(after(58), (Some(Duration::from_mins(2)), Reason::NotQuiet));
    assert_eq!(after(60), (None, Reason::QuietCap));
    assert_eq!(decided(with(&[]), &Options::default()).next_wait(Duration::from_mins(60)), None);
}

#[test]
fn a_bot_or_a_check_at_work_is_polled_until_the_same_cap() {
    for (task, reason) in [(Task::WaitForBot, Reason::ReviewRunning), (Task::WaitForChecks, Reason::Checks)] {
        let next = |period, waited| {
            let options = Options { period: Some(Duration::from_secs(period)), ..Options::default() };
            let mut decision = decided(with(&[(Form::Top, BOT, "Deployed.", 0)]), &options);
            decision.holding[0] = Obstacle { task, ..decision.holding[0].clone().holds(reason, "") };
            decision.set_reason(reason);
            let wait = decision.next_wait(Duration::from_secs(waited));
            assert_eq!(decision.reason(), reason);
            wait.map(|wait| wait.as_secs())
        };
        assert_eq!(
            [next(600, 0), next(10, 0), next(600, 1790), next(600, 1800)],
            [Some(30), Some(5), Some(10), None]
        );
    }
}

#[test]
fn no_facts_is_an_error() {
    let target = Target { repo: "acme/app".parse().unwrap(), number: Some(Number(1)) };
    let decision = decide(&Snapshot::empty(ago(0)), &target, &Run::default());
    assert_eq!((decision.reason(), decision.problems().len()), (Reason::Error, 1));
}

#[test]
fn every_distinct_failure_is_named_once() {
    let mut decision = decided(with(&[]), &Options::default());
    let [read, disarm] = ["no read", "no disarm"].map(|message| Failure::new(ProblemKind::Server, message));
    for failure in [&read, &disarm, &read] {
        decision.fail(failure.clone());
    }
    let named: Vec<_> = decision.problems().iter().map(|problem| &problem.failure).collect();
    assert_eq!((decision.is_clear(), named), (false, vec![&read, &disarm]));
}

#[test]
fn a_pass_skips_the_disarm_only_where_it_knows_that_there_is_no_arm() {
    let disarms = |reason, armed| {
        let mut run = Run::from(&Options { label: Some("auto-merge".into()), ..Options::default() });
        run.state.armed = armed;
        plan(&Decision::bare(None, reason), None, &[], &run).contains(&Step::Disarm)
    };
    assert!(!disarms(Reason::NotQuiet, false));
    assert!(disarms(Reason::NotQuiet, true), "a read may lag behind this run's own arm");
    assert!(disarms(Reason::Error, false), "a failed read says nothing about the arm");
}

fn anything() -> impl Strategy<Value = Post> {
    let states = [
        ReviewState::Approved,
        ReviewState::ChangesRequested,
        ReviewState::Dismissed,
        ReviewState::Commented,
    ];
    let form = select([&[Form::Top, Form::Inline][..], &states.map(Form::Review)].concat());
    let bodies = [
        "",
        "P1: a leak",
        "nit: typo",
        "Verdict: FAIL",
        "Written-by: Bo\nVerdict: PASS",
        "Ack: https://github.example/acme/app/pull/1#issuecomment-0",
    ];
    (form, select(vec!["agents", "rita", "passerby", BOT]), select(bodies.to_vec()), 0..240_i64)
}

fn a_finding() -> impl Strategy<Value = Post> {
    let findings = vec![
        (Form::Top, BOT, "P1: a leak"),
        (Form::Top, "agents", "Written-by: Bo\nVerdict: FAIL"),
        (Form::Inline, "rita", "This leaks."),
        (Form::Review(ReviewState::Commented), BOT, "- [P2] A leak"),
        (Form::Review(ReviewState::ChangesRequested), "rita", ""),
    ];
    (select(findings), 0..240_i64).prop_map(|((form, login, body), minutes)| (form, login, body, minutes))
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn adding_a_finding_never_turns_a_decline_into_a_clear(mut post in prop::collection::vec(anything(), 0..5), finding in a_finding(), require_verdict: bool) {
        let options = Options { require_verdict, ..Options::default() };
        let was_clear = decided(with(&post), &options).is_clear();
        post.push(finding);
        let is_clear = decided(with(&post), &options).is_clear();
        prop_assert!(was_clear || !is_clear);
        // As the last word, after the commit, nothing can have answered it.
        let is_last_word = finding.3 < 120 && post[..post.len() - 1].iter().all(|other| other.3 > finding.3);
        prop_assert!(!(is_last_word && is_clear));
    }
}
