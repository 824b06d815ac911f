//! The shell commands with which to carry an order out.
//!
//! An agent will run them, so they hold only ids, numbers and names from the policy, and each word is quoted.

use super::order::{Command, OnBase, Order, Purpose};
use crate::analysis::Context;
use crate::model::{BlockerKind, Link, Name, RuleId, Task, Thread, Waiting};

const DEFAULT_HOST: &str = "github.com";
const RESOLVE: &str =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }";

/// What a command needs to know about the run that wrote it.
#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// The flags that make the gate read what this run read, from any folder.
    pub gate_flags: Vec<String>,
}

/// The commands that `order` needs, unsigned.
pub fn of(context: &Context<'_>, order: &Order, task: Task, shell: &Shell) -> Vec<Command> {
    let host = url::Url::parse(order.url.as_str()).ok().and_then(|url| url.host_str().map(str::to_owned));
    let writer = Writer { order, host: host.filter(|host| host != DEFAULT_HOST) };
    let mut commands = Vec::new();
    for finding in order.findings.iter().filter(|finding| finding.rule == RuleId::UnaddressedFinding) {
        commands.extend(finding.url.as_ref().map(|url| writer.reply(url)));
    }
    commands
        .extend(threads_to_resolve(context, task).into_iter().filter_map(|thread| writer.resolve(thread)));
    for check in &order.checks.failing {
        commands.extend(check.job.map(|job| writer.logs(job, check.url.as_ref())));
    }
    let is_base_mended = order.checks.failing.iter().any(|check| check.on_base == OnBase::PassesSince);
    let is_behind =
        order.blockers.iter().any(|blocker| matches!(blocker.kind, BlockerKind::Behind | BlockerKind::Stale))
            && !matches!(task, Task::WaitForUpdate(_));
    if (is_base_mended || is_behind) && order.conflict != Some(true) {
        commands.push(writer.update_branch());
    }
    if order.waiting == Waiting::Merge {
        commands.push(writer.merge(shell));
    }
    commands.push(command(Purpose::Comment, None, writer.comment()));
    commands
}

/// An owner is never offered a thread that holds a finding, since that is not theirs to wave through.
fn threads_to_resolve<'a>(context: &Context<'a>, task: Task) -> Vec<&'a Thread> {
    match task {
        Task::Acknowledge | Task::WeighAnswer => {
            context.findings_to_act_on().filter_map(|finding| finding.thread).collect()
        }
        Task::Unblock(BlockerKind::Threads) => {
            let threads = context.conversation.into_iter().flat_map(|conversation| &conversation.threads);
            threads.filter(|thread| !thread.state.is_resolved()).collect()
        }
        _ => Vec::new(),
    }
}

impl Order {
    /// Has each command that posts a message begin it with this writer's `Written-by:` line.
    pub fn sign(&mut self, writer: &Name) {
        let signature = line(&["printf", r"%s\n\n", &format!("Written-by: {writer}")]);
        for command in self.commands.iter_mut().filter(|command| command.purpose.posts_a_message()) {
            command.run = format!("{{ {signature}; cat; }} | {}", command.run);
        }
    }
}

struct Writer<'a> {
    order: &'a Order,
    /// `None` for github.com.
    host: Option<String>,
}

impl Writer<'_> {
    /// It goes through REST, because a reply through GraphQL can join a pending review that nobody sees.
    fn reply(&self, finding: &Link) -> Command {
        let first_comment =
            finding.as_str().rsplit_once("#discussion_r").and_then(|(_, id)| id.parse::<u64>().ok());
        let run = match first_comment {
            Some(id) => {
                let path =
                    format!("repos/{}/pulls/{}/comments/{id}/replies", self.order.repo, self.order.number.0);
                self.api(&[&path, "--silent"]) + " -F body=@-"
            }
            None => self.comment(),
        };
        command(Purpose::Reply, Some(finding), run)
    }

    fn comment(&self) -> String {
        self.in_repository(&["pr", "comment", &self.order.number.0.to_string(), "--body-file", "-"])
    }

    fn resolve(&self, thread: &Thread) -> Option<Command> {
        let id = format!("id={}", thread.id.as_ref()?.0);
        let run = self.api(&["graphql", "--silent", "-f", &format!("query={RESOLVE}"), "-f", &id]);
        Some(command(Purpose::Resolve, Some(&thread.url), run))
    }

    /// It goes through the API, because `gh run view` refuses until every job of the run has finished.
    fn logs(&self, job: u64, check: Option<&Link>) -> Command {
        let get = self.api(&[&format!("repos/{}/actions/jobs/{job}/logs", self.order.repo)]);
        // A newer gh prints a coloured log only with this flag, which an older one does not know.
        let fetch = format!("{get} --allow-escape-sequences 2>/dev/null || {get}");
        command(Purpose::Logs, check, format!(r#"log=$({fetch}) && printf '%s\n' "$log" | tr -d '\033'"#))
    }

    fn update_branch(&self) -> Command {
        command(
            Purpose::UpdateBranch,
            None,
            self.in_repository(&["pr", "update-branch", &self.order.number.0.to_string()]),
        )
    }

    /// It goes through the gate, because a finding may land before it is run.
    fn merge(&self, shell: &Shell) -> Command {
        let (target, head) =
            (format!("{}{}", self.order.repo, self.order.number), self.order.head.to_string());
        let mut words =
            vec!["pr-sweep", "gate", &target, "--expect-head", &head, "--apply", "--merge-if-ready"];
        words.extend(shell.gate_flags.iter().map(String::as_str));
        let host = self.host.as_ref().map(|host| format!("GH_HOST={} ", line(&[host]))).unwrap_or_default();
        command(Purpose::Merge, None, host + &line(&words))
    }

    fn api(&self, arguments: &[&str]) -> String {
        let mut words = [&["gh", "api"], arguments].concat();
        words.extend(self.host.iter().flat_map(|host| ["--hostname", host]));
        line(&words)
    }

    fn in_repository(&self, arguments: &[&str]) -> String {
        let repo = match &self.host {
            Some(host) => format!("{host}/{}", self.order.repo),
            None => self.order.repo.to_string(),
        };
        line(&[&["gh"], arguments, &["--repo", &repo]].concat())
    }
}

fn command(purpose: Purpose, url: Option<&Link>, run: String) -> Command {
    Command { purpose, url: url.cloned(), run }
}

fn line(words: &[&str]) -> String {
    shell_words::join(words)
}
