//! A pull request in the fake GitHub, with builders that let a test read as a story.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};

pub type Time = DateTime<Utc>;

pub const POLICY: &str = ".github/agent/review-policy.json";
pub const LEDGER: &str = ".github/agent/trust-ledger.json";
/// The login that the agents share.
pub const TEAM: &str = "agents";
pub const BOT: &str = "critic[bot]";
/// The login of the token.
pub const VIEWER: &str = "github-actions[bot]";

/// In a comment, this is served as its pull request's address.
pub const OWN_URL: &str = "{own url}";

/// Minutes before the fake's clock starts, which is fixed so that output can be compared whole.
pub fn ago(minutes: i64) -> Time {
    "2026-03-02T12:00:00Z".parse::<Time>().unwrap() - TimeDelta::minutes(minutes)
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub oid: String,
    pub at: Time,
    /// Its author date, if a rebase has kept an earlier one.
    pub written: Option<Time>,
    pub merge: bool,
    pub pushed: Option<Time>,
    /// Each file that the pull request has changed so far, with its version.
    pub files: BTreeMap<String, String>,
    /// Stands for the rest of the tree, which a merge or a rebase changes.
    pub base: String,
    pub checks: Vec<Check>,
    /// When an Actions run began that awaits approval.
    pub unapproved_run: Option<Time>,
    /// An Actions run of this workflow that began then, and still waits for a runner.
    pub queued_run: Option<(&'static str, Time)>,
    /// Each file that merges and rebases have brought in from the base, with its version there.
    pub from_base: BTreeMap<String, String>,
}

/// A check run, or a commit status.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub name: String,
    /// A conclusion, or `IN_PROGRESS`.
    pub state: &'static str,
    pub app: &'static str,
    pub at: Time,
    pub run: u32,
    pub workflow: &'static str,
    /// Whether the token may not see its app.
    pub is_private: bool,
    pub required: bool,
    pub is_status: bool,
    pub title: Option<&'static str>,
    /// The step that failed.
    pub step: Option<&'static str>,
    /// Each is a level, a path, a line and a message.
    pub annotations: Vec<(&'static str, &'static str, u32, &'static str)>,
    /// How often it was run again within its workflow run.
    pub reruns: u32,
}

pub fn check(name: &str, state: &'static str) -> Check {
    Check { name: name.into(), state, app: "github-actions", at: ago(100), run: 1, ..Check::default() }
}

#[derive(Clone, Debug, Default)]
pub struct Event {
    pub kind: &'static str,
    pub at: Time,
    pub actor: String,
    /// A label, a requested reviewer, GitHub's reason for a disarm or a dequeue, or the head before a force push.
    pub subject: String,
}

/// A comment of any kind.
#[derive(Clone, Debug, Default)]
pub struct Post {
    pub id: u32,
    /// Empty for a deleted account. An app's ends in `[bot]`.
    pub author: String,
    pub body: String,
    pub at: Time,
    pub edited: Option<Time>,
    pub editor: Option<String>,
    pub hidden: bool,
    pub insider: bool,
    /// A reviewer who cannot push.
    pub outsider: bool,
    /// The index of the commit it was made on. By default, the last one pushed before it.
    pub on: Option<usize>,
    /// A review's state.
    pub state: &'static str,
    /// The id of an inline comment's review.
    pub review: u32,
}

/// Post an hour ago, which is after a default pull request's commit.
pub fn by(author: &str, body: &str) -> Post {
    Post { author: author.into(), body: body.into(), at: ago(60), state: "COMMENTED", ..Post::default() }
}

pub fn signed(name: &str, text: &str) -> Post {
    by(TEAM, &format!("Written-by: {name}\n\n{text}"))
}

impl Post {
    pub fn at(self, minutes: i64) -> Self {
        Self { at: ago(minutes), ..self }
    }

    pub fn edited(self, minutes: i64) -> Self {
        Self { edited: Some(ago(minutes)), ..self }
    }

    pub fn state(self, state: &'static str) -> Self {
        Self { state, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub path: &'static str,
    pub outdated: bool,
    pub start_line: Option<u32>,
    pub resolved_by: Option<String>,
    pub comments: Vec<Post>,
}

#[derive(Clone, Debug, Default)]
pub struct Pull {
    pub number: u32,
    pub title: String,
    pub body: String,
    pub author: String,
    pub state: &'static str,
    pub draft: bool,
    /// The method that auto-merge is armed with.
    pub armed: Option<String>,
    pub queued: bool,
    /// Whether it could merge right now, which makes GitHub refuse to arm it.
    pub mergeable: bool,
    /// Whether its conversation is refused to the token.
    pub forbidden: bool,
    pub created: Time,
    pub touched: Option<Time>,
    /// Who last edited its description, and when.
    pub edited: Option<(&'static str, Time)>,
    pub merged: Option<Time>,
    /// By default, its author.
    pub merged_by: Option<&'static str>,
    pub labels: Vec<String>,
    pub assignees: Vec<String>,
    /// Logins, or `org/slug` for a team.
    pub requested: Vec<String>,
    pub commits: Vec<Commit>,
    pub comments: Vec<Post>,
    pub reviews: Vec<Post>,
    pub threads: Vec<Thread>,
    pub events: Vec<Event>,
    /// The branch before each force push.
    pub rewritten: Vec<Vec<Commit>>,
    /// The login, the reaction and its time.
    pub reactions: Vec<(&'static str, &'static str, Time)>,
    /// Empty for a branch of its own, and for the default branch.
    pub branch: &'static str,
    pub base: &'static str,
    pub fork: bool,
    /// Whether its branch has had commits since it merged or closed.
    pub branch_has_moved: bool,
    /// `None` while GitHub has not worked it out.
    pub conflict: Option<bool>,
    /// Who armed it, if not the token.
    pub armed_by: Option<&'static str>,
    pub behind: bool,
    /// Whether the token may merge it though it does not meet the base's rules.
    pub bypasses_rules: bool,
    /// Whether it is in one of GitHub's own stacks.
    pub in_stack: bool,
    /// The new and the old path of each renamed file.
    pub renames: Vec<(&'static str, &'static str)>,
    /// What `totalCommentsCount` says in place of the true count.
    pub stale_comment_count: Option<usize>,
    pub last_id: u32,
}

/// A healthy pull request: Dev3's, for Reviewer2, with one commit of two hours ago.
pub fn pull(number: u32) -> Pull {
    let blank = Pull {
        number,
        title: format!("Change {number}"),
        author: TEAM.into(),
        state: "OPEN",
        created: ago(600),
        conflict: Some(false),
        ..Pull::default()
    };
    blank.body("Owner: Dev3\nReviewer: Reviewer2\n\nFixes #OWN_ISSUE").commit(120)
}

impl Pull {
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn title(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn body(self, body: &str) -> Self {
        Self { body: body.into(), ..self }
    }

    pub fn author(self, author: &str) -> Self {
        Self { author: author.into(), ..self }
    }

    pub fn draft(self) -> Self {
        Self { draft: true, ..self }
    }

    pub fn armed(self) -> Self {
        Self { armed: Some("SQUASH".into()), ..self }
    }

    pub fn merged(self, minutes: i64) -> Self {
        Self { state: "MERGED", merged: Some(ago(minutes)), ..self }
    }

    /// Opened that long ago, with one commit ten minutes later.
    pub fn opened(self, minutes: i64) -> Self {
        Self { created: ago(minutes), commits: Vec::new(), ..self }.commit(minutes - 10)
    }

    /// A commit that changes `src/upload.rs`.
    pub fn commit(self, minutes: i64) -> Self {
        self.empty_commit(minutes).changing("src/upload.rs")
    }

    pub fn empty_commit(mut self, minutes: i64) -> Self {
        let count = self.commits.len() + self.rewritten.iter().map(Vec::len).sum::<usize>();
        let seed = u128::from(self.number) << 16 | count as u128;
        let oid = format!(
            "{:032x}{:08x}",
            (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835),
            self.number
        );
        let (files, base, from_base) = self
            .commits
            .last()
            .map(|last| (last.files.clone(), last.base.clone(), last.from_base.clone()))
            .unwrap_or_default();
        self.commits.push(Commit {
            oid,
            at: ago(minutes),
            written: None,
            merge: false,
            pushed: None,
            files,
            base,
            checks: Vec::new(),
            unapproved_run: None,
            queued_run: None,
            from_base,
        });
        self
    }

    /// Has the last commit change this file.
    pub fn changing(mut self, path: &str) -> Self {
        let last = self.commits.last_mut().unwrap();
        last.files.insert(path.into(), last.oid.clone());
        self
    }

    /// Has the last commit, which is a merge or a rebase, bring in the base's own change to this file.
    pub fn bringing(self, path: &str) -> Self {
        self.head_with(|head| drop(head.from_base.insert(path.into(), head.oid.clone())))
    }

    /// Has the last commit undo all that the pull request did to this file.
    pub fn dropping(self, path: &str) -> Self {
        self.head_with(|head| drop(head.files.remove(path)))
    }

    pub fn head_with(self, change: impl FnOnce(&mut Commit)) -> Self {
        self.with(|pull| change(pull.commits.last_mut().unwrap()))
    }

    /// An "Update branch" merge.
    pub fn base_merge(self, minutes: i64) -> Self {
        self.empty_commit(minutes).with(|pull| {
            let last = pull.commits.last_mut().unwrap();
            (last.merge, last.base) = (true, last.oid.clone());
        })
    }

    /// An "Update branch" merge that is pushed at this very time.
    pub fn updated_at(self, now: Time) -> Self {
        let pull = self.base_merge(0).head_with(|head| (head.at, head.pushed) = (now, Some(now)));
        Self { behind: false, touched: Some(now), ..pull }
    }

    /// Force-pushes the same changes as one commit on a newer base.
    pub fn rebased(mut self, minutes: i64) -> Self {
        let old = self.commits.last().unwrap().clone();
        self.rewritten.push(std::mem::take(&mut self.commits));
        self.empty_commit(minutes).event("HeadRefForcePushedEvent", minutes, TEAM, &old.oid).with(|pull| {
            let new = &mut pull.commits[0];
            (new.files, new.base, new.from_base) = (old.files, new.oid.clone(), old.from_base);
            new.written = old.written.or(Some(old.at));
        })
    }

    pub fn event(self, kind: &'static str, minutes: i64, actor: &str, subject: &str) -> Self {
        self.with(|pull| {
            pull.events.push(Event { kind, at: ago(minutes), actor: actor.into(), subject: subject.into() })
        })
    }

    pub fn label(self, label: &str) -> Self {
        self.with(|pull| pull.labels.push(label.into()))
    }

    pub fn requesting(self, reviewer: &str) -> Self {
        self.with(|pull| pull.requested.push(reviewer.into()))
    }

    /// Adds a check to the last commit.
    pub fn check(self, check: Check) -> Self {
        self.with(|pull| pull.commits.last_mut().unwrap().checks.push(check))
    }

    pub fn conflicting(self) -> Self {
        Self { conflict: Some(true), ..self }
    }

    /// GitHub would let it merge now.
    pub fn ready(self) -> Self {
        Self { mergeable: true, ..self }
    }

    /// Dates the last commit's check suite.
    pub fn pushed(self, minutes: i64) -> Self {
        self.with(|pull| pull.commits.last_mut().unwrap().pushed = Some(ago(minutes)))
    }

    pub fn comment(mut self, post: Post) -> Self {
        let post = self.numbered(post);
        self.with(|pull| pull.comments.push(post))
    }

    pub fn review(mut self, post: Post) -> Self {
        let post = self.numbered(post);
        self.with(|pull| pull.reviews.push(post))
    }

    /// Opens a thread, in a review with no body.
    pub fn thread(self, post: Post) -> Self {
        self.review(Post { body: String::new(), edited: None, ..post.clone() }).inline(post)
    }

    /// Opens a thread in the last review.
    pub fn inline(self, post: Post) -> Self {
        self.with(|pull| pull.threads.push(Thread { path: "src/upload.rs", ..Thread::default() }))
            .carried(post)
    }

    /// Answers in the last thread.
    pub fn reply(self, post: Post) -> Self {
        self.review(Post { body: String::new(), edited: None, ..post.clone() }).carried(post)
    }

    /// Resolves the last thread.
    pub fn resolved_by(self, login: &str) -> Self {
        self.with(|pull| pull.threads.last_mut().unwrap().resolved_by = Some(login.into()))
    }

    /// Adds an `Ack:` of one of its own comments, whichever number the pull request ends up with.
    pub fn ack(self, post: Post, fragment: &str) -> Self {
        let body = format!("{}\n\nAck: {OWN_URL}#{fragment}", post.body);
        self.comment(Post { body, ..post })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.commits.last().into_iter().flat_map(|head| head.files.keys())
    }

    pub fn old_path(&self, path: &str) -> Option<&'static str> {
        self.renames.iter().find(|(new, _)| *new == path).map(|(_, old)| *old)
    }

    pub fn branch_name(&self) -> String {
        if self.branch.is_empty() { format!("change-{}", self.number) } else { self.branch.into() }
    }

    /// Gives it another number, and its commits ids of their own.
    pub fn renumbered(mut self, number: u32) -> Self {
        let force_pushes = self
            .events
            .iter_mut()
            .filter(|event| event.kind == "HeadRefForcePushedEvent" && !event.subject.is_empty());
        let commits = self.commits.iter_mut().chain(self.rewritten.iter_mut().flatten());
        for oid in commits.map(|commit| &mut commit.oid).chain(force_pushes.map(|event| &mut event.subject)) {
            oid.replace_range(32.., &format!("{number:08x}"));
        }
        Self { number, ..self }
    }

    pub fn head(&self) -> String {
        self.commits.last().map_or("0".repeat(40), |commit| commit.oid.clone())
    }

    /// Resolving a thread does not move it.
    pub fn updated(&self) -> Time {
        let written = self.comments.iter().chain(&self.reviews).map(|post| post.edited.unwrap_or(post.at));
        let pushes = self.commits.iter().map(|commit| commit.pushed.unwrap_or(commit.at));
        written
            .chain(pushes)
            .chain(self.events.iter().map(|event| event.at))
            .chain(self.touched)
            .chain(self.edited.map(|(_, at)| at))
            .chain(self.merged)
            .fold(self.created, Time::max)
    }

    fn carried(mut self, post: Post) -> Self {
        let post = Post { review: self.reviews.last().unwrap().id, ..self.numbered(post) };
        self.with(|pull| pull.threads.last_mut().unwrap().comments.push(post))
    }

    fn numbered(&mut self, post: Post) -> Post {
        self.last_id += 1;
        Post { id: self.number * 1000 + self.last_id, ..post }
    }
}
