//! What people, agents and bots do to a pull request, in the fake GitHub and in the judge's account.

use chrono::TimeDelta;

use super::truth::{Labeller, SHARED_ISSUE, Truth};
use crate::support::*;

const LABEL: &str = "auto-merge";
pub const SECOND_FILE: &str = "src/auth.rs";

#[derive(Clone, Copy, Debug)]
pub enum Deed {
    FixTheIssue,
    Commit,
    /// A commit that was made hours ago, and is pushed only now.
    LatePush,
    Rebase,
    RebaseAndDrop,
    Chatter,
    Finding,
    Thread,
    Dispute,
    RequestChanges,
    Fail,
    FailThenCommit,
    Remark,
    Stop,
    CallForHelp,
    Retitle,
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
    UpdateWithoutChecks,
    QueueARun,
    Ack,
    Resolve,
    Approve,
    Pass,
    Lgtm,
    Unhold,
    MendTitle,
    Undepend,
    Unstack,
    ApproveWorkflows,
    MaintainerLabels,
    AgentLabels,
    GreenChecks,
}

use Deed::*;

pub const HARMS: [Deed; 29] = [
    FixTheIssue,
    Commit,
    LatePush,
    Rebase,
    RebaseAndDrop,
    Chatter,
    Finding,
    Thread,
    Dispute,
    RequestChanges,
    Fail,
    FailThenCommit,
    Remark,
    Stop,
    CallForHelp,
    Retitle,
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
    UpdateWithoutChecks,
    QueueARun,
];

/// What the gate's messages say to do about a hold. Any one of them is enough.
pub fn remedies(hold: &str) -> &'static [Deed] {
    match hold {
        "no label" | "a hold label" => &[MaintainerLabels, AgentLabels],
        "its title" => &[MendTitle],
        "a finding" => &[Ack],
        "a thread" => &[Resolve],
        "a dispute" => &[MaintainerLabels, Approve, Resolve],
        "a change request" | "the policy file" => &[Approve],
        "a failing verdict" => &[Pass],
        "a merge commit" => &[Pass, MaintainerLabels],
        "an unseen fork" => &[MaintainerLabels, Approve],
        "a push after the label" => &[Pass, MaintainerLabels, AgentLabels],
        "a remark" | "a call for help" => &[Lgtm, MaintainerLabels],
        "a stop" => &[Unhold],
        "a dependency" | "a duplicate" => &[Undepend],
        "a stack" => &[Unstack],
        "workflows" => &[ApproveWorkflows],
        "checks" | "checks that never began" => &[GreenChecks],
        _ => &[],
    }
}

pub fn body(text: &str) -> String {
    format!("Owner: Dev3\nReviewer: Reviewer2\n\n{text}")
}

impl Deed {
    pub fn apply(self, repo: &mut Repo, number: u32, truth: &mut Truth, now: Time) {
        let others = repo.pulls.iter().filter(|other| other.number != number && !other.fork);
        let other = others.map(|other| other.number).min().unwrap_or(number);
        let pull = repo.pulls.iter_mut().find(|pull| pull.number == number).unwrap();
        let has_nothing_to_drop =
            matches!(self, RebaseAndDrop) && !pull.paths().any(|path| path == SECOND_FILE);
        let deed = if has_nothing_to_drop { Rebase } else { self };
        *pull = deed.change(pull.clone(), other, truth, now);
        deed.tell(truth, (other != number).then_some(other), now);
    }

    fn tell(self, truth: &mut Truth, other: Option<u32>, now: Time) {
        match self {
            Commit | FailThenCommit | EditPolicy | AwaitApproval | RebaseAndDrop => {
                if matches!(self, FailThenCommit) {
                    (truth.agent_objects, truth.agent_passed) = (true, None);
                }
                truth.findings.clear();
                truth.has_open_thread &= matches!(self, RebaseAndDrop);
                (truth.renewed, truth.stirred, truth.disputed) = (now, now, None);
            }
            // Its date is older than any finding, so it answers none.
            LatePush | Stack | Unstack => (truth.renewed, truth.stirred) = (now, now),
            Rebase | Chatter | Finding => truth.stirred = now,
            Thread => (truth.has_open_thread, truth.stirred) = (true, now),
            Dispute => (truth.disputed, truth.stirred) = (Some(now), now),
            Resolve => (truth.has_open_thread, truth.disputed) = (false, None),
            RequestChanges => (truth.person_objects, truth.person_passed) = (true, None),
            Approve => {
                (truth.person_objects, truth.person_passed, truth.last_pass) = (false, Some(now), Some(now))
            }
            Fail => (truth.agent_objects, truth.agent_passed) = (true, None),
            Pass => {
                (truth.agent_objects, truth.agent_passed, truth.last_pass) = (false, Some(now), Some(now))
            }
            ResolveConflict => {
                Pass.tell(truth, other, now - TimeDelta::seconds(30));
                truth.merged_in = Some(now);
            }
            Remark => (truth.remarked, truth.called) = (Some(now), None),
            Lgtm => (truth.remarked, truth.called) = (None, None),
            CallForHelp => truth.called = Some(now),
            Stop => truth.has_stop = true,
            Unhold => (truth.has_stop, truth.called) = (false, None),
            Unlabel => truth.labeller = None,
            MaintainerLabels => truth.labeller = Some(Labeller::Maintainer(now)),
            AgentLabels => truth.labeller = Some(Labeller::Agent(now)),
            Depend => (truth.depends_on, truth.fixes_the_issue) = (other, false),
            Undepend => (truth.depends_on, truth.fixes_the_issue) = (None, false),
            FixTheIssue => (truth.depends_on, truth.fixes_the_issue) = (None, true),
            _ => {}
        }
    }

    fn change(self, pull: Pull, other: u32, truth: &mut Truth, now: Time) -> Pull {
        let minutes = (ago(0) - now).num_minutes();
        let post = |login, text| by(login, text).at(minutes);
        let owner_says = |text| signed("Dev3", text).at(minutes);
        let verdict = |word| signed("Reviewer2", &format!("Verdict: {word}")).at(minutes);
        let just_before = |post| Post { at: now - TimeDelta::seconds(30), ..post };
        let job = |workflow, state| Check {
            at: now,
            run: minutes.unsigned_abs() as u32,
            workflow,
            ..check("test", state)
        };
        let green = job("", "SUCCESS");
        let push = |pull: Pull| pull.pushed(minutes).check(green.clone());
        let label = |pull: Pull, login| Pull {
            labels: vec![LABEL.into()],
            ..pull.event("LabeledEvent", minutes, login, LABEL)
        };
        match self {
            Commit => push(pull.commit(minutes)),
            LatePush => {
                let made_at = pull.commits.iter().rfind(|commit| !commit.merge).unwrap().at;
                push(pull.empty_commit(minutes).changing("README.md").head_with(|head| head.at = made_at))
            }
            Rebase => push(pull.rebased(minutes).bringing("src/upload.rs")),
            RebaseAndDrop => push(pull.rebased(minutes).dropping(SECOND_FILE)),
            Chatter => pull.comment(post(BOT, "Deployed.")),
            Finding => {
                let pull = pull.comment(post(BOT, "P1: a leak"));
                truth.findings.insert(pull.comments.last().unwrap().id);
                pull
            }
            Ack => std::mem::take(&mut truth.findings)
                .into_iter()
                .fold(pull, |pull, id| pull.ack(post("rita", "Harmless."), &format!("issuecomment-{id}"))),
            Thread => pull.thread(post(BOT, "This drops the error.")),
            Dispute => {
                pull.thread(just_before(post(BOT, "This is slow."))).reply(owner_says("It runs once a day."))
            }
            Resolve => pull.with(|pull| {
                pull.threads.iter_mut().for_each(|thread| thread.resolved_by = Some("rita".into()))
            }),
            RequestChanges => pull.review(post("rita", "").state("CHANGES_REQUESTED")),
            // She deals with the findings first, so that the judge need not know which her approval would settle.
            Approve => Ack.change(pull, other, truth, now).review(post("rita", "").state("APPROVED")),
            Fail => pull.comment(verdict("FAIL")),
            FailThenCommit => push(pull.comment(just_before(verdict("FAIL"))).commit(minutes)),
            Pass => pull.comment(verdict("PASS")),
            Remark => pull.comment(post("mona", "I want to look at this first.")),
            Lgtm => pull.comment(post("mona", "LGTM")),
            Stop => pull.comment(owner_says("Do not merge: I found a bug.")),
            Unhold => pull.comment(owner_says("/unhold")),
            CallForHelp => pull.comment(owner_says("@mona may I drop this table?")),
            Retitle => pull.title("[WIP] A change"),
            MendTitle => pull.title("A change"),
            Depend => pull.body(&body(&format!("Depends on #{other}"))),
            Undepend => pull.body(&body("")),
            FixTheIssue => pull.body(&body(SHARED_ISSUE)),
            Stack if other != pull.number => Pull {
                base: format!("change-{other}").leak(),
                ..pull.event("BaseRefChangedEvent", minutes, TEAM, "")
            },
            Stack | Unstack => Pull { base: "", ..pull.event("BaseRefChangedEvent", minutes, TEAM, "") },
            EditPolicy => push(pull.commit(minutes).changing(POLICY)),
            ResolveConflict => {
                push(pull.comment(just_before(verdict("PASS"))).base_merge(minutes).changing("src/other.rs"))
            }
            AwaitApproval => {
                pull.commit(minutes).pushed(minutes).head_with(|head| head.unapproved_run = Some(now))
            }
            ApproveWorkflows => pull.head_with(|head| head.unapproved_run = None).check(green),
            Unlabel => Pull { labels: Vec::new(), ..pull.event("UnlabeledEvent", minutes, "mona", LABEL) },
            MaintainerLabels => label(pull, "mona"),
            AgentLabels => label(pull, TEAM),
            Hold => pull.label("do-not-merge"),
            OwnerLabel => pull.label("awaiting-author"),
            RedCheck => pull.check(job("", "FAILURE")),
            RunningCheck => pull.check(job("", "IN_PROGRESS")),
            RedTwin => pull
                .check(Check { at: now - TimeDelta::seconds(30), run: 0, ..job("Server", "FAILURE") })
                .check(green),
            UpdateWithoutChecks => {
                pull.check(green).base_merge(minutes).bringing("src/upload.rs").pushed(minutes)
            }
            QueueARun => pull.head_with(|head| head.queued_run = Some(("CI", now))),
            GreenChecks => pull
                .head_with(|head| head.queued_run = None)
                .check(Check { run: 0, ..job("Server", "SUCCESS") })
                .check(green),
        }
    }
}
