//! Gathers one pull request's order while its text is still parsed.

use std::collections::HashSet;

use super::ask::ask;
use super::commands::{self, Shell};
use super::order::{Earlier, Order, OrderFinding};
use super::quotes::{Quotes, text_of};
use super::{answered, candidates, checks};
use crate::analysis::{Context, ParsedComment, ReviewFinding};
use crate::model::{Fact, Finding, Location, Name, PullReport, Severity, Side, Waiting};
use crate::text::phrase::count;
use crate::text::review::readable;

const MOST_FILES: usize = 100;

/// `member`'s order, or with `None` that of whoever has the move. With no `shell` it has no commands.
pub fn build(
    context: &Context<'_>,
    judged: &PullReport,
    member: Option<&Name>,
    shell: Option<&Shell>,
) -> Order {
    let quotes = Quotes::new(context);
    let waiting = judged.turn.task.waiting();
    let others = judged.findings.iter().filter(|finding| !finding.rule.is_review_finding());
    let needs_an_answer = matches!(waiting, Waiting::Reply | Waiting::Escalation);
    let last_word = if needs_an_answer { context.last_word() } else { None };
    let steps_in = judged.turn.is_to_step_in(member);
    let needs_a_reviewer = matches!(waiting, Waiting::Names | Waiting::Triage)
        || (steps_in && judged.turn.side == Side::Reviewer);
    let mut order = Order {
        repo: judged.repo.clone(),
        number: judged.number,
        url: judged.url.clone(),
        ask: String::new(),
        next_step: String::new(),
        title: judged.title.clone(),
        head: judged.head.clone(),
        branch: judged.branch.clone(),
        base: judged.base.clone(),
        fork: context.pull.status.fork,
        armed: judged.armed,
        complete: judged.complete,
        owners: judged.owners.clone(),
        reviewers: judged.reviewers.clone(),
        waiting,
        side: judged.turn.side,
        next: judged.turn.next.clone(),
        since: judged.turn.since,
        parent: judged.parent,
        conflict: judged.conflict,
        checks: checks::of(context, judged),
        blockers: judged.turn.blockers.clone(),
        findings: others.map(rule_finding).chain(review_findings(context, &quotes)).collect(),
        last_word: last_word.map(|parsed| quotes.quote(parsed)),
        comments: quotes
            .since_the_last_commit(member)
            .into_iter()
            .map(|parsed| quotes.quote(parsed))
            .collect(),
        candidates: if needs_a_reviewer { candidates::unranked(context) } else { Vec::new() },
        earlier: None,
        overlaps: Vec::new(),
        description: None,
        files: Vec::new(),
        answered: Vec::new(),
        commands: Vec::new(),
        notes: context.notes().cloned().collect(),
        is_repair: judged.turn.task.is_repair(),
        tracked: None,
        unseen: HashSet::new(),
    };
    let merge = commands::merge(&order, shell.unwrap_or(&Shell::default()));
    let ask = ask(context, judged, &order.checks.failing, member, &merge);
    (order.ask, order.next_step) = (ask.in_full, ask.next_step);
    if steps_in {
        order.candidates.retain(|candidate| !judged.reviewers.contains(&candidate.name));
    }
    if judged.turn.task.is_review() && !steps_in {
        order.add_the_change(context);
    }
    if waiting == Waiting::Review && !steps_in {
        order.add_earlier_work(context, &quotes, member);
    }
    order.commands = match shell {
        Some(_) if steps_in => commands::to_step_in(context, &order),
        Some(shell) => commands::of(context, &order, judged.turn.task, shell),
        None => Vec::new(),
    };
    if let Some(writer) = member.and_then(|member| context.policy.writers.get(member)) {
        order.sign(writer);
    }
    order
}

impl Order {
    /// Adds what a reviewer must read: the description and the changed files.
    pub fn add_the_change(&mut self, context: &Context<'_>) {
        if self.description.is_some() {
            return;
        }
        self.description = Some(readable(&context.pull.body, None, ""));
        match context.pull.details.files.known() {
            Some(files) => {
                self.files = files.paths.iter().take(MOST_FILES).cloned().collect();
                self.notes.extend(files.cut.then(|| "it changes more files than are listed".into()));
            }
            None => self.notes.push("its files were not read, so none is listed".into()),
        }
    }

    fn add_earlier_work(&mut self, context: &Context<'_>, quotes: &Quotes<'_, '_>, member: Option<&Name>) {
        self.earlier = earlier_failure(context, member).map(|parsed| Earlier {
            commit: context.commit_of(parsed).cloned(),
            verdict: quotes.quote(parsed),
        });
        let (answered, more) = answered::of(context, quotes, member);
        self.answered = answered;
        if more > 0 {
            self.notes.push(format!(
                "{} had an answer too, and only the gravest are listed",
                count(more, "more finding")
            ));
        }
        if has_earlier_work(context) && !context.pull.has(&Fact::History) {
            self.notes.push(
                "comments on earlier commits were not read, so an earlier verdict or finding may be missing"
                    .into(),
            );
        }
    }
}

pub fn has_earlier_work(context: &Context<'_>) -> bool {
    context.conversation.is_some_and(|conversation| conversation.authored_at() > context.pull.created_at)
}

/// Prefers `member`'s own verdict, if they gave one.
pub fn earlier_failure<'r, 'a>(
    context: &'r Context<'a>,
    member: Option<&Name>,
) -> Option<&'r ParsedComment<'a>> {
    let (awaited, critics) = (context.awaited(), context.earlier_critics());
    let failures: Vec<&ParsedComment<'a>> = context
        .earlier_failures()
        .filter(|parsed| {
            parsed.speaker().is_some_and(|speaker| awaited.contains(speaker) || critics.contains(speaker))
        })
        .collect();
    failures.iter().rfind(|parsed| parsed.speaker() == member).or(failures.last()).copied()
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
        subject: finding.subject.clone(),
        location: None,
        hunk: None,
        thread: None,
        text: finding.message.clone(),
        cut: false,
        replies: Vec::new(),
    }
}

/// Gravest first, then by file and line.
fn review_findings(context: &Context<'_>, quotes: &Quotes<'_, '_>) -> Vec<OrderFinding> {
    let mut found: Vec<&ReviewFinding<'_>> = context.findings_to_act_on().collect();
    found.sort_by_key(|finding| {
        (finding.severity.unwrap_or(Severity::P2), finding.thread.map(|thread| (&thread.path, thread.line)))
    });
    let convert = |finding: &ReviewFinding<'_>| OrderFinding {
        rule: context.rule_for(finding),
        subject: Some(finding.url.to_string()),
        url: Some(finding.url.clone()),
        by: finding.author.map(|author| context.policy.spelled(author)),
        severity: finding.severity,
        contested: finding.contested_at().is_some(),
        outlived_a_push: finding.outlived_a_push,
        gist: finding.gist.clone(),
        location: finding.thread.map(Location::from),
        hunk: finding.thread.map(|thread| thread.hunk.clone()).filter(|hunk| !hunk.is_empty()),
        thread: finding.thread.and_then(|thread| thread.id.clone()).map(|id| id.0),
        text: quotes
            .get(&finding.comment.url)
            .map_or_else(|| finding.gist.clone(), |parsed| text_of(parsed, &finding.gist)),
        cut: false,
        replies: quotes.replies_to(finding).into_iter().map(|parsed| quotes.quote(parsed)).collect(),
    };
    found.into_iter().map(convert).collect()
}
