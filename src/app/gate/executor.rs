//! Brings one pull request in line with the decision on it. Every write of the gate's starts here.

use super::reader::{Reader, Reading};
use crate::gate::{self, Action, Decision, MergePlan, Place, Run, Step};
use crate::github::{Attempt, Writer};
use crate::model::{
    Comment, Failure, MergeMethod, Number, ProblemKind, PullRequest, RepoName, State, Target,
};
use crate::render::terms::WORKFLOWS_PERMISSION;
use crate::render::views::gate_comment;

/// How many reads and attempts the gate makes before it gives up on arming or merging.
const MOST_TRIES: usize = 5;

pub struct Executor<'a> {
    reader: Reader<'a>,
    target: Target,
    pub run: Run,
    pub reading: Reading,
    writer: Writer<'a>,
    taken: Vec<Step>,
    actions: Vec<Action>,
    /// Whether this run may have armed it, and no read since has found it clear.
    is_unconfirmed: bool,
    /// Whether a merge or an update got no answer, and so may yet take effect.
    unanswered: Option<Action>,
}

/// Whether there is anything left to try.
#[derive(PartialEq)]
enum Next {
    Finish,
    TryAgain,
}

impl<'a> Executor<'a> {
    pub fn new(reader: Reader<'a>, repo: RepoName, number: Number, run: Run, reading: Reading) -> Self {
        let writer = Writer::new(reader.client, repo.clone(), number);
        if let Some(pull) = &reading.pull {
            writer.remember(&pull.id);
        }
        let target = Target { repo, number: Some(number) };
        Self {
            reader,
            target,
            run,
            reading,
            writer,
            taken: Vec::new(),
            actions: Vec::new(),
            is_unconfirmed: false,
            unanswered: None,
        }
    }

    pub fn into_decision(self) -> Decision {
        let mut decision = self.reading.decision;
        if self.run.options.apply {
            decision.actions = self.actions;
        } else {
            decision.planned = self.actions;
        }
        decision
    }

    /// Where it stands now that every step has been taken, or planned.
    pub fn place(&self) -> Place {
        let may_have = |action| self.actions.contains(&action) || self.unanswered == Some(action);
        if may_have(Action::Merged)
            || self.reading.pull.as_ref().is_some_and(|pull| pull.state == State::Merged)
        {
            Place::Merged
        } else if may_have(Action::Updated) {
            Place::NextToMerge
        } else {
            self.reading.decision.place
        }
    }

    pub async fn read_again(&mut self) {
        self.reading = self.reader.read_one(&self.target, &mut self.run).await;
        // A dry run has disarmed nothing, so it would plan the same disarm again.
        if self.run.options.apply {
            self.taken.retain(|step| *step != Step::Disarm);
        }
    }

    /// Takes the first step not yet taken, until none is left. Each can change the decision, and so the steps.
    pub async fn execute(&mut self) {
        while let Some(step) = self.next_step() {
            self.take(step).await;
        }
    }

    /// The one step that must not wait for anything.
    pub async fn disarm_if_due(&mut self) {
        if self.next_step() == Some(Step::Disarm) {
            self.take(Step::Disarm).await;
        }
    }

    fn next_step(&mut self) -> Option<Step> {
        let Reading { decision, pull, .. } = &mut self.reading;
        let mut steps = gate::plan(decision, pull.as_ref(), &self.actions, &self.run);
        steps.retain(|step| !self.taken.contains(step));
        // A cancelled run disables only the auto-merge that it enabled itself, since it has no evidence against any other.
        if let Err(failure) = self.reader.request.stop.check()
            && !steps.is_empty()
        {
            if self.is_unconfirmed && !self.taken.contains(&Step::Disarm) {
                decision.fail(failure);
                return Some(Step::Disarm);
            }
            if steps.contains(&Step::Disarm) && decision.was_armed {
                let message = "the run was stopped before it could disarm auto-merge; run again, or turn it off by hand";
                decision.fail(Failure::new(ProblemKind::Interrupted, message));
            }
            decision.fail(failure);
            return None;
        }
        steps.first().copied()
    }

    async fn take(&mut self, step: Step) {
        self.taken.push(step);
        let result = match step {
            Step::Disarm => self.disarm().await,
            Step::ArmOrMerge => self.arm_or_merge().await,
            Step::Comment => self.keep_comment().await,
            Step::DeleteSpareComments => self.delete_spare_comments().await,
        };
        if let Err(failure) = result {
            self.reading.decision.fail(failure);
        }
    }

    async fn disarm(&mut self) -> Result<(), Failure> {
        let was_armed = if self.run.options.apply {
            self.writer.disarm().await?
        } else {
            self.reading.decision.was_armed
        };
        if was_armed {
            self.actions.push(Action::Disarmed);
        }
        Ok(())
    }

    async fn arm_or_merge(&mut self) -> Result<(), Failure> {
        for _ in 0..MOST_TRIES {
            let pull = self.reading.pull.clone();
            let (Some(plan), Some(pull)) =
                (gate::merge_plan(&self.reading.decision, pull.as_ref(), &self.run), pull)
            else {
                return Ok(());
            };
            let writes = matches!(
                plan,
                MergePlan::Arm(_) | MergePlan::Enqueue | MergePlan::Merge(_) | MergePlan::Update
            );
            if !self.run.options.apply {
                self.print_only(plan);
                return Ok(());
            }
            if writes && !self.is_fresh() {
                self.reader.request.stop.allow_during(self.writer.wait_for_turn()).await?;
                self.read_again().await;
                continue;
            }
            let next = match plan {
                MergePlan::Impossible(cause) => {
                    return Err(Failure::new(
                        ProblemKind::Write,
                        format!("could not arm auto-merge: {cause}"),
                    ));
                }
                MergePlan::Ready | MergePlan::Later => {
                    self.print_only(plan);
                    Next::Finish
                }
                MergePlan::Arm(method) => {
                    let attempt = self.writer.arm(&pull, method).await;
                    self.confirm_arm(&pull, attempt).await?
                }
                MergePlan::Enqueue => {
                    let attempt = self.writer.enqueue(&pull).await;
                    self.confirm_arm(&pull, attempt).await?
                }
                MergePlan::Merge(method) => self.merge(&pull, method).await?,
                MergePlan::Update => self.update(&pull).await?,
            };
            if next == Next::Finish {
                return Ok(());
            }
        }
        let message = "GitHub kept failing or pausing between the read and the write, so nothing was armed or merged; run again";
        let decision = &self.reading.decision;
        if decision.is_clear() || decision.place == Place::DueAnUpdate {
            Err(Failure::new(ProblemKind::Write, message))
        } else {
            Ok(())
        }
    }

    /// Reports a plan without writing anything.
    fn print_only(&mut self, plan: MergePlan) {
        self.actions.extend(plan.action());
        match plan {
            MergePlan::Later => {
                self.put_off("GitHub will not merge it yet, and the repository has no auto-merge");
                if self.reading.decision.edits_a_workflow {
                    self.reading.decision.notes.push(WORKFLOWS_PERMISSION.into());
                }
            }
            MergePlan::Impossible(cause) => {
                self.reading.decision.notes.push(format!("--apply could neither arm nor merge it: {cause}"))
            }
            _ => {}
        }
    }

    /// Whether a write now would follow its read with no pause or failure since that read began.
    fn is_fresh(&self) -> bool {
        self.reading.began_after == Some(self.reader.client.interruptions()) && self.writer.can_write_now()
    }

    /// Decides again after an arm, since a finding may have landed meanwhile.
    async fn confirm_arm(&mut self, pull: &PullRequest, attempt: Attempt) -> Result<Next, Failure> {
        self.run.state.head = Some(pull.head.clone());
        match attempt {
            Attempt::InStack => self.run.state.refused_as_stacked = true,
            Attempt::Limited => return Ok(Next::TryAgain),
            Attempt::Done | Attempt::Unanswered(_) => {
                self.is_unconfirmed = true;
                self.run.state.armed = true;
            }
            Attempt::CouldMergeNow => self.run.state.refused_as_ready = true,
            Attempt::BaseMoved(_) | Attempt::Refused { .. } | Attempt::Failed(_) => {}
        }
        self.read_again().await;
        let is_clear = self.reading.decision.is_clear();
        self.is_unconfirmed &= !is_clear;
        let has_landed =
            self.reading.pull.as_ref().is_some_and(|now| now.armed || now.state == State::Merged);
        match attempt {
            Attempt::Done => self.actions.push(Action::Armed),
            Attempt::Unanswered(_) if has_landed => self.actions.push(Action::Armed),
            // A push or a finding explains a refusal better than GitHub's words do.
            Attempt::Refused { failure, words } if is_clear => return Err(self.refused(failure, words)),
            Attempt::BaseMoved(failure) | Attempt::Failed(failure) if is_clear => return Err(failure),
            _ => return Ok(Next::TryAgain),
        }
        Ok(Next::Finish)
    }

    async fn merge(&mut self, pull: &PullRequest, method: MergeMethod) -> Result<Next, Failure> {
        self.run.state.head = Some(pull.head.clone());
        let attempt = self.writer.merge(pull, method).await;
        if matches!(attempt, Attempt::Unanswered(_)) {
            self.unanswered = Some(Action::Merged);
        }
        match attempt {
            Attempt::Limited | Attempt::CouldMergeNow => {
                self.reading.began_after = None;
                return Ok(Next::TryAgain);
            }
            Attempt::BaseMoved(_) if self.run.options.label.is_some() => {
                self.put_off("its base has just moved")
            }
            Attempt::InStack => {
                self.run.state.refused_as_stacked = true;
                self.read_again().await;
            }
            // A merge that got no answer can still take effect later, so it is never sent again.
            Attempt::Unanswered(failure) if !self.writer.has_merged().await? => {
                return Err(Failure::new(
                    failure.kind,
                    format!("{failure}; it may merge even so, so look before you run again"),
                ));
            }
            Attempt::Done | Attempt::Unanswered(_) => self.actions.push(Action::Merged),
            Attempt::Refused { failure, words } => {
                self.read_again().await;
                if self.reading.decision.is_clear() {
                    return Err(self.refused(failure, words));
                }
            }
            Attempt::BaseMoved(failure) | Attempt::Failed(failure) => {
                self.read_again().await;
                if self.reading.decision.is_clear() {
                    return Err(failure);
                }
            }
        }
        Ok(Next::Finish)
    }

    async fn update(&mut self, pull: &PullRequest) -> Result<Next, Failure> {
        match self.writer.update_branch(pull).await {
            Attempt::Done => self.actions.push(Action::Updated),
            Attempt::Limited => {
                self.reading.began_after = None;
                return Ok(Next::TryAgain);
            }
            // GitHub updates a branch in the background, so a read now could not show that it will not.
            Attempt::Unanswered(failure) => {
                self.unanswered = Some(Action::Updated);
                return Err(Failure::new(
                    failure.kind,
                    format!("{failure}; it may be updated even so, which the next pass will see"),
                ));
            }
            Attempt::Failed(failure) => return Err(failure),
            Attempt::Refused { words, .. } => {
                // A push explains a refusal better than GitHub's words do.
                self.run.state.head = Some(pull.head.clone());
                self.read_again().await;
                if self.reading.decision.place == Place::DueAnUpdate {
                    self.put_off(&format!("GitHub refuses to update its branch ({words})"));
                    self.reading.decision.refused_update = Some(words);
                }
            }
            Attempt::BaseMoved(_) | Attempt::CouldMergeNow | Attempt::InStack => {
                self.put_off("GitHub did not update its branch")
            }
        }
        Ok(Next::Finish)
    }

    /// Keeps GitHub's words for the gate's comment, and returns the error for the log.
    fn refused(&mut self, mut failure: Failure, words: String) -> Failure {
        self.reading.decision.refusal = Some(words);
        if self.reading.decision.edits_a_workflow {
            failure.message += &format!(". {WORKFLOWS_PERMISSION}");
        }
        failure
    }

    fn put_off(&mut self, why: &str) {
        self.reading.decision.notes.push(format!("{why}, so it waits for a later pass"));
    }

    async fn delete_spare_comments(&mut self) -> Result<(), Failure> {
        let spares = self.reading.pull.iter().flat_map(|pull| pull.gate_comments().skip(1));
        for spare in spares.filter(|_| self.run.options.apply) {
            self.writer.delete_comment(&spare.id).await?;
        }
        if !self.actions.contains(&Action::Commented) {
            self.actions.push(Action::Commented);
        }
        Ok(())
    }

    async fn keep_comment(&mut self) -> Result<(), Failure> {
        let Some(pull) = &self.reading.pull else { return Ok(()) };
        let body = gate_comment(&self.reading.decision);
        let is_current = |comment: Option<&Comment>| {
            comment.is_some_and(|comment| comment.body.replace('\r', "").trim() == body)
        };
        let existing = pull.gate_comments().next();
        if is_current(existing) {
            return Ok(());
        }
        let landed = async || {
            let again = self.reader.read_one(&self.target, &mut self.run.clone()).await;
            match again.decision.problems().first() {
                Some(problem) => Err(problem.failure.clone()),
                None => Ok(is_current(again.pull.as_ref().and_then(|pull| pull.gate_comments().next()))),
            }
        };
        if self.run.options.apply {
            self.writer.comment(&pull.id, existing.map(|comment| &comment.id), &body, landed).await?;
        }
        self.actions.push(Action::Commented);
        Ok(())
    }
}
