//! Unaddressed review findings, which are the owners' to answer until they have contested them all.

use super::search::Search;
use super::who::Who;
use crate::analysis::context::Context;
use crate::analysis::review_findings::{ReviewFinding, Status};
use crate::model::{Name, Obstacle, Reason, Side, Task, Time};
use crate::text::phrase::count;

const REMEDY: &str = "Push a fix. Reply in the thread too if the fix is in another file, or the finding is a P0 or P1. If a \
    finding is wrong, say why: then someone other than the author can approve, resolve its thread, or comment `Ack: URL` with its address. \
    The author may do so only if the policy lists them in `selfReview`.";
const REMEDY_ALONE: &str = "Push a fix. Reply in the thread too if the fix is in another file, or the finding is a P0 or P1. If a \
    finding is wrong, reply with the reason and resolve its thread. If it is a P0 or P1, or has no thread, merge by hand, or list your login \
    in the policy's `selfReview`.";

fn obstacle(context: &Context<'_>, task: Task, who: Who, since: Time) -> Obstacle {
    let cause = count(context.findings_to_act_on().count(), "unaddressed finding");
    let remedy = if context.people.works_alone() { REMEDY_ALONE } else { REMEDY };
    context.obstacle(task, who).since(since).because(cause).holds(Reason::Findings, remedy)
}

pub fn open(search: &mut Search<'_, '_>) {
    let open = search.context.findings_to_act_on().filter(|finding| finding.status == Status::Open);
    if let Some(since) = open.map(|finding| finding.at).min() {
        search.add(obstacle(search.context, Task::AnswerFindings, Who::Owners, since));
    }
}

pub fn contested(search: &mut Search<'_, '_>) {
    let (context, policy, people) = (search.context, search.context.policy, &search.context.people);
    let findings: Vec<&ReviewFinding<'_>> = context.findings_to_act_on().collect();
    let times = || findings.iter().filter_map(|finding| finding.contested_at());
    let (Some(first), Some(last)) = (times().min(), times().max()) else { return };
    if search.has_found(Task::AnswerFindings) {
        return;
    }
    let passed = context.reviewers_passes().map(|verdict| verdict.at).filter(|at| *at >= last).min();
    if findings.iter().all(|finding| !finding.has_known_author)
        && (passed.is_some() || people.reviewers.is_empty())
    {
        let mut next: Vec<&Name> =
            policy.reviewers.union(&policy.maintainers).filter(|login| people.may_resolve(login)).collect();
        if next.is_empty() && context.routes_by_body() {
            next.extend(&policy.escalation);
        }
        let who = if people.works_alone() { Who::Maintainers } else { Who::named(Side::Maintainer, next) };
        return search.add(obstacle(context, Task::Acknowledge, who, passed.unwrap_or(last)));
    }
    let mut next = Vec::new();
    for finding in findings {
        match finding.author.filter(|author| finding.has_known_author && !people.owners.contains(*author)) {
            Some(author) => next.push(policy.member(author).unwrap_or(author)),
            None => next.extend(&people.reviewers),
        }
    }
    search.add(obstacle(context, Task::WeighAnswer, Who::named(Side::Reviewer, next), first));
}
