//! The shell commands with which to carry an order out.
//!
//! An agent will run them, so they hold only ids, numbers and names from the policy, and each word is quoted.

use strum::IntoEnumIterator;

use super::order::{Command, OnBase, Order, Purpose};
use crate::analysis::Context;
use crate::model::{BlockerKind, Link, Name, Side, Task, Thread, Waiting};
use crate::text::header::Key;

const DEFAULT_HOST: &str = "github.com";
const READ_A_NAME: &str = r#"name=$(cat) && : "${name:?give a name on standard input}""#;
const RESOLVE: &str =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }";

/// What a command needs to know about the run that wrote it.
#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// The flags that make the gate read what this run read, from any folder.
    pub gate_flags: Vec<String>,
}

/// The command that merges it. It goes through the gate, because a finding may land before it is run.
pub fn merge(order: &Order, shell: &Shell) -> String {
    let (target, head) = (format!("{}{}", order.repo, order.number), order.head.to_string());
    let mut words = vec!["pr-sweep", "gate", &target, "--expect-head", &head, "--apply", "--merge-if-ready"];
    words.extend(shell.gate_flags.iter().map(String::as_str));
    let host = Writer::of(order).host.map(|host| format!("GH_HOST={} ", line(&[&host]))).unwrap_or_default();
    host + &line(&words)
}

/// The commands for someone who has the move only to give it to another, or to ask after it.
pub fn to_step_in(context: &Context<'_>, order: &Order) -> Vec<Command> {
    let writer = Writer::of(order);
    let can_request = order.side == Side::Reviewer && !context.routes_by_body();
    let mut commands: Vec<Command> = can_request.then(|| writer.request_review()).into_iter().collect();
    commands.push(command(Purpose::Comment, None, writer.comment()));
    commands
}

/// The commands that `order` needs, unsigned.
pub fn of(context: &Context<'_>, order: &Order, task: Task, shell: &Shell) -> Vec<Command> {
    let writer = Writer::of(order);
    let mut commands = Vec::new();
    for finding in order.findings.iter().filter(|finding| finding.rule.is_review_finding()) {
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
    commands.extend(match task {
        Task::NameOwner => Some(writer.add_line("Owner", context)),
        Task::NameReviewer | Task::NameAnotherReviewer => Some(writer.add_line("Reviewer", context)),
        Task::Triage if !context.routes_by_body() => Some(writer.request_review()),
        _ => None,
    });
    if order.waiting == Waiting::Merge {
        commands.push(command(Purpose::Merge, None, merge(order, shell)));
    }
    commands.push(command(Purpose::Comment, None, writer.comment()));
    commands
}

/// An owner is offered a thread that holds a finding only if they work alone, since otherwise it is not theirs to wave through.
fn threads_to_resolve<'a>(context: &Context<'a>, task: Task) -> Vec<&'a Thread> {
    match task {
        Task::Unblock(BlockerKind::Threads) => {
            let threads = context.conversation.into_iter().flat_map(|conversation| &conversation.threads);
            threads.filter(|thread| !thread.state.is_resolved()).collect()
        }
        _ if context.people.works_alone() && context.pull.merged_at.is_none() => {
            let own = context.findings_to_act_on().filter(|finding| context.may_resolve_alone(finding));
            own.filter_map(|finding| finding.thread).collect()
        }
        Task::Acknowledge | Task::WeighAnswer => {
            context.findings_to_act_on().filter_map(|finding| finding.thread).collect()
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

impl<'a> Writer<'a> {
    fn of(order: &'a Order) -> Self {
        let host = url::Url::parse(order.url.as_str()).ok().and_then(|url| url.host_str().map(str::to_owned));
        Self { order, host: host.filter(|host| host != DEFAULT_HOST) }
    }

    fn path(&self) -> String {
        format!("repos/{}/pulls/{}", self.order.repo, self.order.number.0)
    }

    /// It goes through REST, because a reply through GraphQL can join a pending review that nobody sees.
    fn reply(&self, finding: &Link) -> Command {
        let first_comment =
            finding.as_str().rsplit_once("#discussion_r").and_then(|(_, id)| id.parse::<u64>().ok());
        let run = match first_comment {
            Some(id) => {
                let path = format!("{}/comments/{id}/replies", self.path());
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

    /// Reads the description when it is run, since that may have been edited since the order.
    /// The line goes after any leading blank lines and HTML comments, so that it joins the first block and does not replace it.
    fn add_line(&self, key: &str, context: &Context<'_>) -> Command {
        let has_other_lines = Key::iter().any(|key| context.header.has(key));
        let end = if has_other_lines { r"\n" } else { r"\n\n" };
        let top = r#"match("^(\\s*\\n|\\s*<!--[\\s\\S]*?-->)*").string"#;
        let edit = format!(
            r#".body // "" | ({top}) as $top | {{body: "\($top){key}: \(env.name){end}\(ltrimstr($top))"}}"#
        );
        let get = self.api(&[&self.path(), "--jq", &edit]);
        let put = self.api(&[&self.path(), "--method", "PATCH", "--silent", "--input", "-"]);
        command(
            Purpose::Assign,
            None,
            format!(r#"{READ_A_NAME} && new=$(name=$name {get}) && printf '%s' "$new" | {put}"#),
        )
    }

    fn request_review(&self) -> Command {
        let post = self.api(&[&format!("{}/requested_reviewers", self.path()), "--silent"]);
        command(Purpose::Assign, None, format!(r#"{READ_A_NAME} && {post} -f "reviewers[]=${{name#@}}""#))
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
