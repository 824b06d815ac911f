//! Gathers one pull request's order while its text is still parsed.

use std::collections::HashMap;

use super::ask::ask;
use super::order::{Earlier, Order, OrderFinding, Quote};
use crate::analysis::{self, Context, ParsedComment, ReviewFinding};
use crate::model::{
    Fact, Finding, Fingerprint, Link, Location, Name, Needs, PullReport, PullRequest, RuleId, Severity,
    Waiting,
};
use crate::policy::Policy;
use crate::rules;
use crate::text::review::readable;

/// Everything to read for `member`'s order, or for anyone's.
pub fn needs(policy: &Policy, pull: &PullRequest, member: Option<&Name>) -> Needs {
    let mut needs = rules::to_judge(policy, pull);
    let context = Context::new(pull, policy, None, pull.details.read_at);
    let wants_earlier = if context.conversation.is_some() {
        let turn = analysis::whose_move(&context, &[]);
        turn.task.waiting() == Waiting::Review
            && member.is_none_or(|member| turn.next.contains(member))
            && has_earlier_work(&context)
    } else {
        // It is likely to be wanted, and asking now saves reading the conversation twice.
        !pull.draft && member.is_some_and(|member| context.people.reviewers.contains(member))
    };
    if wants_earlier {
        needs.insert(Fact::EarlierComments);
        needs.extend(earlier_failure(&context, member).map(|_| Fact::Commits));
    }
    needs
}

fn has_earlier_work(context: &Context<'_>) -> bool {
    context.conversation.is_some_and(|conversation| conversation.authored_at() > context.pull.created_at)
}

/// `member`'s own, if they have one.
fn earlier_failure<'r, 'a>(context: &'r Context<'a>, member: Option<&Name>) -> Option<&'r ParsedComment<'a>> {
    let awaited = context.awaited();
    let failures: Vec<&ParsedComment<'a>> = context
        .earlier_failures()
        .filter(|said| said.speaker().is_some_and(|speaker| awaited.contains(speaker)))
        .collect();
    failures.iter().rfind(|said| said.speaker() == member).or(failures.last()).copied()
}

pub fn build(context: &Context<'_>, judged: &PullReport, member: Option<&Name>) -> Order {
    let waiting = judged.turn.task.waiting();
    let others = judged.findings.iter().filter(|finding| finding.rule != RuleId::UnaddressedFinding);
    let findings: Vec<OrderFinding> = others.map(rule_finding).chain(review_findings(context)).collect();

    let last_word = context.last_word().filter(|_| matches!(waiting, Waiting::Reply | Waiting::Escalation));
    let earlier = earlier_failure(context, member).filter(|_| waiting == Waiting::Review);
    let mut notes: Vec<String> = context.notes().cloned().collect();
    let lacks_earlier = waiting == Waiting::Review
        && earlier.is_none()
        && has_earlier_work(context)
        && !context.pull.has(&Fact::EarlierComments);
    if lacks_earlier {
        notes.push("comments on earlier commits were not read, so an earlier verdict may be missing".into());
    }
    Order {
        repo: judged.repo.clone(),
        number: judged.number,
        url: judged.url.clone(),
        ask: ask(context, judged, member),
        title: judged.title.clone(),
        head: judged.head.clone(),
        branch: judged.branch.clone(),
        base: judged.base.clone(),
        fork: context.pull.is_fork(),
        complete: judged.complete,
        owners: judged.owners.clone(),
        reviewers: judged.reviewers.clone(),
        waiting,
        side: judged.turn.side,
        next: judged.turn.next.clone(),
        since: judged.turn.since,
        parent: judged.parent,
        conflict: judged.conflict,
        checks: judged.checks.clone(),
        blockers: judged.turn.blockers.clone(),
        findings,
        last_word: last_word.map(|said| quote(context, said)),
        earlier: earlier
            .map(|said| Earlier { commit: context.commit_of(said).cloned(), verdict: quote(context, said) }),
        notes,
        fingerprint: fingerprint(context, judged),
    }
}

/// It goes by ids, which outlast the renaming of a repository.
fn fingerprint(context: &Context<'_>, judged: &PullReport) -> Fingerprint {
    let mut parts = vec![
        context.pull.id.0.clone(),
        judged.head.to_string(),
        judged.turn.task.waiting().to_string(),
        judged.turn.since.timestamp().to_string(),
        judged.complete.to_string(),
    ];
    for finding in judged.findings.iter().filter(|finding| finding.rule != RuleId::UnaddressedFinding) {
        parts.push(format!("{} {}", finding.rule, finding.subject.as_deref().unwrap_or_default()));
    }
    parts.extend(context.findings_to_act_on().map(|finding| finding.comment.id.0.clone()));
    parts.extend(judged.turn.blockers.iter().map(|blocker| blocker.cause.clone()));
    Fingerprint::of(parts)
}

fn rule_finding(finding: &Finding) -> OrderFinding {
    OrderFinding {
        rule: finding.rule,
        url: finding.urls.last().cloned(),
        by: None,
        severity: None,
        contested: false,
        outlived_a_push: false,
        gist: String::new(),
        location: None,
        hunk: None,
        thread: None,
        text: finding.message.clone(),
        cut: false,
        replies: Vec::new(),
    }
}

fn review_findings(context: &Context<'_>) -> Vec<OrderFinding> {
    let by_url: HashMap<&Link, &ParsedComment<'_>> =
        context.comments.iter().map(|said| (&said.comment.url, said)).collect();
    let mut found: Vec<&ReviewFinding<'_>> = context.findings_to_act_on().collect();
    found.sort_by_key(|finding| finding.severity.unwrap_or(Severity::P2));

    let convert = |finding: &ReviewFinding<'_>| {
        let bot =
            by_url.get(&finding.comment.url).and_then(|said| said.bot.filter(|_| said.signed.is_none()));
        let replies: Vec<&ParsedComment<'_>> = match finding.thread {
            Some(thread) => {
                let others = thread.comments.iter().filter(|inline| inline.comment.id != finding.comment.id);
                others.filter_map(|inline| by_url.get(&inline.comment.url).copied()).collect()
            }
            None => owners_answer(context, finding).into_iter().collect(),
        };
        OrderFinding {
            rule: RuleId::UnaddressedFinding,
            url: Some(finding.url.clone()),
            by: finding.author.map(|author| context.policy.spelled(author)),
            severity: finding.severity,
            contested: finding.contested_at().is_some(),
            outlived_a_push: finding.outlived_a_push,
            gist: finding.gist.clone(),
            location: finding.thread.map(Location::from),
            hunk: finding.thread.map(|thread| thread.hunk.clone()).filter(|hunk| !hunk.is_empty()),
            thread: finding.thread.and_then(|thread| thread.id.clone()).map(|id| id.0),
            text: readable(&finding.comment.body, bot, &finding.gist),
            cut: false,
            replies: replies.into_iter().map(|said| quote(context, said)).collect(),
        }
    };
    found.into_iter().map(convert).collect()
}

fn owners_answer<'r, 'a>(
    context: &'r Context<'a>,
    finding: &ReviewFinding<'_>,
) -> Option<&'r ParsedComment<'a>> {
    let at = finding.contested_at()?;
    let mut later = context.comments.iter().rev().take_while(|said| said.comment.at >= at);
    later.find(|said| said.thread().is_none() && !said.is_wrapper() && context.people.is_owner(said))
}

fn quote(context: &Context<'_>, said: &ParsedComment<'_>) -> Quote {
    Quote {
        by: said.speaker().map(|speaker| context.policy.spelled(speaker)),
        url: said.comment.url.clone(),
        text: readable(&said.comment.body, said.bot.filter(|_| said.signed.is_none()), ""),
        cut: false,
    }
}
