//! What an order asks. An agent will obey it, so no word of it comes from GitHub.

mod findings;
mod helpers;

use super::checks::Advice;
use super::order::{OnBase, OrderCheck};
use crate::analysis::Context;
use crate::model::{BlockerKind, CheckState, Name, PullReport, RuleId, Side, Task};

const REPAIR: &str = "Read why the base's checks failed. If the failure is only flaky, run that job again on the base, and a pass ends this. \
    Otherwise fix it in a new pull request from the base's tip, which the gate lets through once it passes those checks.";

const ARMED: &str =
    "It is armed for auto-merge, and can merge over an open finding at any moment, so take this one first.";

pub struct Ask {
    /// For an agent.
    pub in_full: String,
    /// Only the next step, without how an agent signs its comments or calls for help.
    pub next_step: String,
}

/// With no `member`, it speaks to whoever has the move. `merge` is the command that merges it.
pub fn ask(
    context: &Context<'_>,
    judged: &PullReport,
    failing: &[OrderCheck],
    member: Option<&Name>,
    merge: &str,
) -> Ask {
    let movers: Vec<&Name> =
        judged.turn.next.iter().filter(|name| !judged.turn.is_to_step_in(Some(name))).collect();
    let only = if let [only] = movers[..] { Some(only) } else { None };
    let asker = Asker { context, judged, failing, merge, member: member.or(only) };
    let task = judged.turn.task;
    let mut sentences = Vec::new();
    if !judged.complete && task != Task::Unreadable {
        sentences.push("Some of it could not be read, so more may be open.".into());
    }
    sentences.extend(judged.at_risk().then(|| ARMED.into()));
    let steps_in = judged.turn.is_to_step_in(member);
    let next_step = if steps_in { asker.step_in() } else { asker.task(task) };
    sentences.push(next_step.clone());
    if steps_in {
        return Ask { in_full: sentences.join(" "), next_step };
    }
    let also = asker.owners_work().into_iter().filter(|other| *other != task);
    sentences.extend(also.map(|other| format!("Also: {}", asker.task(other))));
    if judged.has(RuleId::Misaddressed) {
        sentences.push("A comment calls a member whom the body does not name: call the named reviewer, or change the `Reviewer:` line.".into());
    }
    if judged.has(RuleId::Duplicate) && task != Task::Unblock(BlockerKind::Duplicate) {
        sentences.push("An older pull request fixes the same issue, so look at that one first. If both are wanted, this one's body must name it.".into());
    }
    sentences.extend(asker.call_for_help());
    if asker.is_answered_in_words(task)
        && let Some(signature) = asker.signature()
    {
        sentences.push(format!(
            "Begin each comment with the line {signature}{}.",
            if member.is_some() { ", as the commands here do" } else { "" }
        ));
    }
    Ask { in_full: sentences.join(" "), next_step }
}

struct Asker<'r, 'a> {
    context: &'r Context<'a>,
    judged: &'r PullReport,
    failing: &'r [OrderCheck],
    merge: &'r str,
    member: Option<&'r Name>,
}

impl Asker<'_, '_> {
    fn task(&self, task: Task) -> String {
        let text = match task {
            Task::NameOwner => {
                "Put the lines `Owner: NAME` and `Reviewer: NAME`, with names from the roster, at the top of the body, before any blank line."
            }
            Task::NameReviewer => {
                "Put the line `Reviewer: NAME`, with a name from the roster, at the top of the body, before any blank line."
            }
            Task::CorrectName => {
                "The body's `Owner:` or `Reviewer:` line has a name that is not on the roster. Correct it."
            }
            Task::NameAnotherReviewer => {
                "Its only reviewers are its owners. Put another member on the body's `Reviewer:` line."
            }
            Task::BreakLoop => {
                "Its reviewers have failed one commit after another. Read the disagreement, and comment with a decision."
            }
            Task::AnswerCall => "The latest comment asks for a decision. Answer it in a comment.",
            Task::FinishDraft => "Finish the draft, and mark it ready for review.",
            Task::ChangeTitle => {
                "Its title says that it is not ready. Finish it, and take \"WIP\" or \"Do not merge\" out of the title."
            }
            Task::ResolveConflict => {
                "Merge or rebase its base into its branch, resolve the conflict, and push."
            }
            Task::FixChecks => return self.fix_checks(),
            Task::AnswerFindings => return self.answer_findings(),
            Task::MergedWithFindings | Task::FollowUp => return self.follow_up(),
            Task::Unreadable | Task::NoPolicy => {
                "Do nothing yet: it could not be fully read. Look again later."
            }
            Task::AnswerQuestion => "Reply to the latest comment.",
            Task::Acknowledge => return self.acknowledge(),
            Task::WeighAnswer => {
                return format!(
                    "An owner has answered the review findings. For each that stands, say why in a reply. If none does, {}.",
                    self.verdict("PASS", "approve it")
                );
            }
            Task::Review => {
                return format!(
                    "Review commit {}. If it is good, {}. If not, {}, and list what is wrong.",
                    self.judged.head.short(),
                    self.verdict("PASS", "approve it"),
                    self.verdict("FAIL", "request changes")
                );
            }
            Task::Triage => "It has no reviewer. Find one, or review it.",
            Task::LiftHold => "It is ready but for a hold label. Take the label off if it may merge.",
            Task::ChaseBot => {
                "An awaited review bot has not reviewed it. Ask the bot again, or comment `Ack: @LOGIN` to do without it."
            }
            Task::AnswerLabel => {
                "A label says that it waits for its author. Do what the reviewers asked, and then take that label off."
            }
            Task::Unblock(BlockerKind::Changed) => {
                return format!(
                    "A merge commit has changed its files since it was passed. {}",
                    self.task(Task::Review)
                );
            }
            Task::MendBase => {
                return format!(
                    "Its base has been red since it merged, which holds up the others. {REPAIR} You may also revert this one that way."
                );
            }
            Task::Unblock(BlockerKind::RedBase) => {
                return format!(
                    "Its base is red, and no one pull request is to blame. Leave this one alone. {REPAIR}"
                );
            }
            Task::Unblock(_) => return self.unblock(),
            Task::WeighRemark => {
                "An owner has answered your remark. If it may merge, approve it or comment `LGTM`. If not, say what is missing."
            }
            Task::WaitForBase => {
                "Do nothing: its base is red, and the owners of the pull request that broke it are to mend it."
            }
            Task::WaitForRepairChecks => {
                "Do nothing: its base is red, and it may merge if it passes that check itself."
            }
            Task::WaitForUpdate(_) | Task::WaitForTurn => {
                "Do nothing, and do not update its branch: the gate does that when its turn comes."
            }
            Task::WaitForDependency => "Do nothing: it waits for something that it depends on.",
            Task::WaitForMergeability => "Do nothing: GitHub is working out whether it conflicts.",
            Task::WaitForParent => "Do nothing: it waits for the pull request that it is stacked on.",
            Task::WaitForChecks => "Do nothing: its checks are running.",
            Task::WaitForBot => "Do nothing: it waits for a review bot.",
            Task::WaitForQuiet => "Do nothing: its quiet period has not passed.",
            Task::Merging => "Do nothing: it will merge by itself.",
            Task::Merged => "Do nothing: it has merged.",
            Task::Merge => {
                return format!(
                    "Merge it through the gate, which looks once more: `{}`. If the gate declines, do not merge it any other way.",
                    self.merge
                );
            }
        };
        text.to_owned()
    }

    /// A blocker's cause can hold text from GitHub, so only its kind and its remedy are said here.
    fn unblock(&self) -> String {
        let mut remedies: Vec<String> = Vec::new();
        for blocker in &self.judged.turn.blockers {
            remedies.push(format!("For `{}`: {}", blocker.kind, blocker.remedy));
        }
        remedies.dedup();
        format!("It cannot merge until its blockers are cleared. {}", remedies.join(" "))
    }

    fn fix_checks(&self) -> String {
        let is_any = |advice| self.failing.iter().any(|check| check.advice() == advice);
        let mut sentences = Vec::new();
        if is_any(Advice::Mend) || self.failing.is_empty() {
            sentences.push("Make the failing checks pass: push a fix, or run them again if the failure is not this change's.");
        }
        if is_any(Advice::StopRerunning) {
            sentences.push(
                "Do not rerun a check that has had three attempts: stop, find the cause and push a fix.",
            );
        }
        if is_any(Advice::LeaveIt) {
            sentences.push("Leave alone a check that fails on the base too: the base is broken, and this order comes again once it is mended.");
        }
        if self.failing.iter().any(|check| check.on_base == OnBase::PassesSince) {
            sentences.push("The base has passed a check since it failed here. If the failure came from the base, update the branch, as a rerun tests the old base.");
        }
        sentences.join(" ")
    }

    /// A call to any other member who is not named would be reported as misaddressed.
    fn call_for_help(&self) -> Option<String> {
        let escalation = &self.context.policy.escalation;
        // Nobody would hear a call on a pull request that has merged.
        let may_need_help = self.judged.turn.side != Side::None
            && self.judged.turn.task != Task::Merge
            && self.context.pull.merged_at.is_none();
        let is_a_helper = self.member.is_some_and(|member| escalation.contains(member));
        if !self.context.routes_by_body() || !may_need_help || is_a_helper {
            return None;
        }
        let helper = escalation.iter().find(|name| !self.context.is_named(name))?;
        Some(format!(
            "If you need help or a decision, ask in a comment that mentions `@{helper}`, and the answer will come in a later order."
        ))
    }

    /// All that the owners have to do, of which the move names only the first.
    fn owners_work(&self) -> Vec<Task> {
        let is_owner = self.member.is_none_or(|member| self.judged.owners.contains(member));
        let work = [
            (self.judged.conflict == Some(true), Task::ResolveConflict),
            (
                self.judged.checks.state == CheckState::Failing && !self.judged.turn.task.is_repair(),
                Task::FixChecks,
            ),
            (self.open_findings().next().is_some(), self.task_for_findings()),
        ];
        let is_theirs =
            is_owner || self.context.people.steering_an_app().iter().any(|name| Some(*name) == self.member);
        work.into_iter().filter(|(is_open, _)| *is_open && is_theirs).map(|(_, task)| task).collect()
    }

    fn task_for_findings(&self) -> Task {
        if self.context.pull.merged_at.is_some() { Task::FollowUp } else { Task::AnswerFindings }
    }

    fn is_answered_in_words(&self, task: Task) -> bool {
        let is_talk = matches!(
            task,
            Task::BreakLoop
                | Task::AnswerCall
                | Task::AnswerQuestion
                | Task::WeighAnswer
                | Task::WeighRemark
                | Task::Unblock(BlockerKind::Remark)
        );
        is_talk || self.owners_work().contains(&self.task_for_findings())
    }

    /// Only a writer signs, and the name is the policy's.
    fn signature(&self) -> Option<String> {
        let writers = &self.context.policy.writers;
        match self.member {
            Some(member) => writers.get(member).map(|writer| format!("`Written-by: {writer}`")),
            None => self
                .judged
                .turn
                .next
                .iter()
                .any(|name| writers.contains(name))
                .then(|| "`Written-by: YOUR NAME`".into()),
        }
    }

    fn verdict(&self, word: &str, on_github: &str) -> String {
        let line = format!("`Verdict: {word} at {}`", self.judged.head.short());
        match self.signature() {
            Some(signature) => format!("comment with the lines {signature} and {line}"),
            None => format!("{on_github} or comment {line}"),
        }
    }
}
