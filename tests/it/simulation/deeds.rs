//! What people, agents and bots do to a pull request, in the fake GitHub and in the judge's account.

use super::truth::{SHARED_ISSUE, Truth};
use crate::support::*;

const LABEL: &str = "auto-merge";

#[derive(Clone, Copy, Debug)]
pub enum Deed {
    FixTheIssue,
    Commit,
    Rebase,
    Chatter,
    Finding,
    Thread,
    RequestChanges,
    Fail,
    FailThenCommit,
    Remark,
    Depend,
    Stack,
    EditPolicy,
    ResolveConflict,
    AwaitApproval,
    Unlabel,
    Hold,
    OwnerLabel,
    RedCheck,
    RedTwin,
    RunningCheck,
    Ack,
    Resolve,
    Approve,
    Pass,
    Lgtm,
    Undepend,
    Unstack,
    ApproveWorkflows,
    Relabel,
    GreenChecks,
}

use Deed::*;

pub const HARMS: [Deed; 21] = [
    FixTheIssue,
    Commit,
    Rebase,
    Chatter,
    Finding,
    Thread,
    RequestChanges,
    Fail,
    FailThenCommit,
    Remark,
    Depend,
    Stack,
    EditPolicy,
    ResolveConflict,
    AwaitApproval,
    Unlabel,
    Hold,
    OwnerLabel,
    RedCheck,
    RedTwin,
    RunningCheck,
];

/// What the gate's messages say to do about these holds.
pub fn remedies(holds: &[&str]) -> Vec<Deed> {
    let remedy = |hold: &&str| match *hold {
        "no label" | "a hold label" => vec![Relabel],
        "a finding" => vec![Ack],
        "a thread" => vec![Resolve],
        "a change request" | "the policy file" => vec![Approve],
        "a failing verdict" | "a merge commit" | "an unpassed fork" => vec![Pass],
        "a remark" => vec![Lgtm],
        "a dependency" | "a duplicate" => vec![Undepend],
        "a stack" => vec![Unstack],
        "workflows" => vec![ApproveWorkflows],
        "checks" => vec![GreenChecks],
        _ => Vec::new(),
    };
    holds.iter().flat_map(remedy).collect()
}

pub fn body(text: &str) -> String {
    format!("Owner: Dev3\nReviewer: Reviewer2\n\n{text}")
}

impl Deed {
    pub fn apply(self, repo: &mut Repo, number: u32, truth: &mut Truth, now: Time) {
        let others = repo.pulls.iter().filter(|other| other.number != number && !other.fork);
        let other = others.map(|other| other.number).min().unwrap_or(number);
        self.tell(truth, (other != number).then_some(other), now);
        let pull = repo.pulls.iter_mut().find(|pull| pull.number == number).unwrap();
        *pull = self.change(pull.clone(), other, truth, now);
    }

    fn tell(self, truth: &mut Truth, other: Option<u32>, now: Time) {
        match self {
            Commit | FailThenCommit | EditPolicy | AwaitApproval => {
                truth.agent_objects |= matches!(self, FailThenCommit);
                truth.findings.clear();
                truth.has_open_thread = false;
                truth.void_passes(now);
            }
            Rebase | Stack | Unstack => truth.void_passes(now),
            Chatter | Finding => truth.stirred = now,
            Thread => (truth.has_open_thread, truth.stirred) = (true, now),
            Resolve => truth.has_open_thread = false,
            RequestChanges => (truth.person_objects, truth.person_passed) = (true, None),
            Approve => {
                (truth.person_objects, truth.person_passed, truth.has_remark) = (false, Some(now), false)
            }
            Fail => (truth.agent_objects, truth.agent_passed) = (true, None),
            Pass => (truth.agent_objects, truth.agent_passed) = (false, Some(now)),
            ResolveConflict => {
                (truth.agent_objects, truth.agent_passed) =
                    (false, Some(now - chrono::TimeDelta::seconds(30)));
                truth.merged_in = Some(now);
            }
            Remark => truth.has_remark = true,
            Lgtm | Relabel => truth.has_remark = false,
            Depend => (truth.depends_on, truth.fixes_the_issue) = (other, false),
            Undepend => (truth.depends_on, truth.fixes_the_issue) = (None, false),
            FixTheIssue => (truth.depends_on, truth.fixes_the_issue) = (None, true),
            _ => {}
        }
    }

    fn change(self, pull: Pull, other: u32, truth: &mut Truth, now: Time) -> Pull {
        let minutes = (ago(0) - now).num_minutes();
        let post = |login, text| by(login, text).at(minutes);
        let verdict = |word| signed("Reviewer2", &format!("Verdict: {word}")).at(minutes);
        let just_before = |post| Post { at: now - chrono::TimeDelta::seconds(30), ..post };
        let job = |workflow, state| Check {
            at: now,
            run: minutes.unsigned_abs() as u32,
            workflow,
            ..check("test", state)
        };
        let green = job("", "SUCCESS");
        match self {
            Commit => pull.commit(minutes).check(green),
            Rebase => pull.rebased(minutes),
            Chatter => pull.comment(post(BOT, "Deployed.")),
            Finding => {
                let pull = pull.comment(post(BOT, "P1: a leak"));
                truth.findings.insert(pull.comments.last().unwrap().id);
                pull
            }
            Ack => std::mem::take(&mut truth.findings)
                .into_iter()
                .fold(pull, |pull, id| pull.ack(post("mona", "Harmless."), &format!("issuecomment-{id}"))),
            Thread => pull.thread(post(BOT, "This drops the error.")),
            Resolve => pull.with(|pull| {
                pull.threads.iter_mut().for_each(|thread| thread.resolved_by = Some("rita".into()))
            }),
            RequestChanges => pull.review(post("rita", "").state("CHANGES_REQUESTED")),
            Approve => pull.review(post("rita", "").state("APPROVED")),
            Fail => pull.comment(verdict("FAIL")),
            FailThenCommit => pull.comment(just_before(verdict("FAIL"))).commit(minutes).check(green),
            Pass => pull.comment(verdict("PASS")),
            Remark => pull.comment(post("mona", "Wait, I want to look at this first.")),
            Lgtm => pull.comment(post("mona", "LGTM")),
            Depend => pull.body(&body(&format!("Depends on #{other}"))),
            Undepend => pull.body(&body("")),
            FixTheIssue => pull.body(&body(SHARED_ISSUE)),
            Stack if other != pull.number => Pull {
                base: format!("change-{other}").leak(),
                ..pull.event("BaseRefChangedEvent", minutes, TEAM, "")
            },
            Stack | Unstack => Pull { base: "", ..pull.event("BaseRefChangedEvent", minutes, TEAM, "") },
            EditPolicy => pull.commit(minutes).changing(POLICY).check(green),
            ResolveConflict => pull
                .comment(just_before(verdict("PASS")))
                .base_merge(minutes)
                .changing("src/other.rs")
                .check(green),
            AwaitApproval => {
                pull.commit(minutes).with(|pull| pull.commits.last_mut().unwrap().unapproved_run = Some(now))
            }
            ApproveWorkflows => {
                pull.with(|pull| pull.commits.last_mut().unwrap().unapproved_run = None).check(green)
            }
            Unlabel => Pull { labels: Vec::new(), ..pull.event("UnlabeledEvent", minutes, "mona", LABEL) },
            Relabel => {
                Pull { labels: vec![LABEL.into()], ..pull.event("LabeledEvent", minutes, "mona", LABEL) }
            }
            Hold => pull.label("do-not-merge"),
            OwnerLabel => pull.label("awaiting-author"),
            RedCheck => pull.check(job("", "FAILURE")),
            RunningCheck => pull.check(job("", "IN_PROGRESS")),
            RedTwin => {
                let red =
                    Check { at: now - chrono::TimeDelta::seconds(30), run: 0, ..job("Server", "FAILURE") };
                pull.check(red).check(green)
            }
            GreenChecks => pull.check(Check { run: 0, ..job("Server", "SUCCESS") }).check(green),
        }
    }
}
