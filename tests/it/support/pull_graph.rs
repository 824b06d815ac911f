//! A pull request as GitHub's schema shows it.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::graph::*;
use super::{Check, Commit, Event, OWN_URL, Post, Pull, Repo, Thread, World};

pub fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:040x}", hasher.finish())
}

/// One pull request, and the way to everything in it.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub world: &'a World,
    pub repo: &'a Repo,
    pub pull: &'a Pull,
}

impl<'a> At<'a> {
    fn id(self, kind: &str, item: u32) -> Resolved<'a> {
        leaf(format!("{kind} {} {} {item}", self.repo.id, self.pull.number))
    }

    /// By default each pull request fixes an issue of its own.
    pub fn body(self) -> String {
        let body = self.pull.body.replace("OWN_ISSUE", &(10_000 + self.pull.number).to_string());
        match self.pull.commits.first().filter(|_| body.contains("FIRST_COMMIT")) {
            Some(first) => body.replace("FIRST_COMMIT", &first.oid),
            None => body,
        }
    }

    fn address(self) -> String {
        format!("https://github.example/{}/pull/{}", self.repo.name, self.pull.number)
    }

    fn url(self, fragment: &str) -> Resolved<'a> {
        leaf(self.address() + fragment)
    }

    pub fn pull(self) -> Resolved<'a> {
        let pull = self.pull;
        object("PullRequest", move |field, args| match field {
            _ if self.world.forbids(field) => Err(FORBIDDEN.into()),
            "comments" | "reviews" | "reviewThreads" | "commits" if pull.forbidden => Err(FORBIDDEN.into()),
            "id" => self.id("pull", 0),
            "url" => self.url(""),
            "number" => leaf(pull.number),
            "title" => leaf(&pull.title),
            "body" => leaf(self.body()),
            "editor" => maybe(pull.edited, |(login, _)| actor(login)),
            "lastEditedAt" => leaf(pull.edited.map(|(_, at)| at)),
            "repository" => record("Repository", json!({ "nameWithOwner": self.repo.name })),
            "state" => leaf(pull.state),
            "isDraft" => leaf(pull.draft),
            "author" => actor(&pull.author),
            "createdAt" => leaf(pull.created),
            "updatedAt" => leaf(pull.updated()),
            "mergedAt" => leaf(pull.merged),
            "mergedBy" => maybe(pull.merged, |_| actor(pull.merged_by.unwrap_or(&pull.author))),
            "headRefOid" => leaf(pull.head()),
            "headRef" => {
                maybe(pull.commits.last(), |tip| holding("Ref", "target", move |_| self.commit(tip)))
            }
            "headRefName" => leaf(pull.branch_name()),
            "closedAt" => leaf((pull.state != "OPEN").then(|| pull.merged.unwrap_or(pull.updated()))),
            "reviewDecision" => {
                leaf(self.repo.rules.review_decision(pull).filter(|_| !self.repo.rules.gives_no_decision))
            }
            "changedFiles" => leaf(pull.paths().count()),
            "baseRefName" => leaf(if pull.base.is_empty() { "main" } else { pull.base }),
            "headRepositoryOwner" => {
                actor(if pull.fork { &pull.author } else { self.repo.name.split('/').next().unwrap() })
            }
            "isCrossRepository" => leaf(pull.fork),
            "authorAssociation" => {
                let is_owner = self.repo.name.split('/').next() == Some(&pull.author);
                leaf(if is_owner { "OWNER" } else { "CONTRIBUTOR" })
            }
            "mergeable" => leaf(
                pull.conflict
                    .map_or("UNKNOWN", |conflict| if conflict { "CONFLICTING" } else { "MERGEABLE" }),
            ),
            "mergeStateStatus" => leaf(match (pull.conflict, self.repo.rules.let_merge(pull)) {
                (None, _) => "UNKNOWN",
                (Some(true), _) => "DIRTY",
                (_, false) if pull.behind => "BEHIND",
                (_, false) => "BLOCKED",
                _ if overall_state(self.checks()) == "SUCCESS" => "CLEAN",
                _ => "UNSTABLE",
            }),
            "isMergeQueueEnabled" => leaf(self.repo.merge_queue),
            "statusCheckRollup" => {
                maybe(Some(self.checks()).filter(|checks| !checks.is_empty()), |checks| self.rollup(checks))
            }
            "totalCommentsCount" => {
                let inline: usize = pull.threads.iter().map(|thread| thread.comments.len()).sum();
                leaf(pull.stale_comment_count.unwrap_or(pull.comments.len() + inline))
            }
            "autoMergeRequest" => maybe(pull.armed.as_ref(), |_| self.arm("AutoMergeRequest")),
            "mergeQueueEntry" => maybe(pull.queued.then_some(()), |()| self.arm("MergeQueueEntry")),
            "reactions" => listed(
                pull.reactions.iter().filter(|(_, content, _)| args["content"] == *content),
                args,
                |(login, _, at)| {
                    object("Reaction", move |field, _| match field {
                        "createdAt" => leaf(at),
                        "user" => record("User", json!({ "login": login })),
                        _ => unmodelled("Reaction", field),
                    })
                },
            ),
            "files" => listed(pull.paths().take(3000), args, |path| {
                let change = if pull.old_path(path).is_some() { "RENAMED" } else { "MODIFIED" };
                record("PullRequestChangedFile", json!({ "path": path, "changeType": change }))
            }),
            "labels" => listed(&pull.labels, args, |name| record("Label", json!({ "name": name }))),
            "assignees" => listed(&pull.assignees, args, |login| actor(login)),
            "reviewRequests" => listed(&pull.requested, args, move |name| self.request(name)),
            "commits" => listed(&pull.commits, args, move |commit| {
                holding("PullRequestCommit", "commit", move |_| self.commit(commit))
            }),
            "reviews" => listed(&pull.reviews, args, move |review| self.review(review)),
            "reviewThreads" => listed(&pull.threads, args, move |thread| self.thread(thread)),
            "timelineItems" => {
                let wanted = |event: &&Event| {
                    let is_it = |kind: &Value| {
                        kind.as_str().unwrap().replace('_', "").eq_ignore_ascii_case(event.kind)
                    };
                    args["itemTypes"].as_array().unwrap().iter().any(is_it)
                };
                listed(pull.events.iter().filter(wanted), args, move |event| self.event(event))
            }
            "comments" => {
                let keyed = pull
                    .comments
                    .iter()
                    .map(|post| (order(post.edited.unwrap_or(post.at).timestamp(), post.id, args), post));
                sorted(keyed.collect(), args, move |post| {
                    object("IssueComment", move |field, _| self.post(post, field, "issuecomment-"))
                })
            }
            _ => unmodelled("PullRequest", field),
        })
    }

    fn request(self, name: &'a str) -> Resolved<'a> {
        holding("ReviewRequest", "requestedReviewer", move |_| match name.contains('/') {
            true if self.world.forbidden.contains(&super::Forbidden::Teams) => Err(FORBIDDEN.into()),
            true => record("Team", json!({ "combinedSlug": name })),
            false => actor(name),
        })
    }

    fn arm(self, kind: &'static str) -> Resolved<'a> {
        object(kind, move |field, _| match field {
            "id" => leaf("entry"),
            "enabledAt" | "enqueuedAt" => {
                let armed = self.pull.events.iter().rfind(|event| event.kind == "AutoMergeEnabledEvent");
                leaf(armed.map_or(super::ago(30), |event| event.at))
            }
            "enabledBy" | "enqueuer" => actor(self.pull.armed_by.unwrap_or(self.world.viewer)),
            _ => unmodelled(kind, field),
        })
    }

    fn checks(self) -> &'a [Check] {
        self.pull.commits.last().map_or(&[], |head| &head.checks)
    }

    pub fn rollup(self, checks: &'a [Check]) -> Resolved<'a> {
        object("StatusCheckRollup", move |field, args| match field {
            "state" => leaf(overall_state(checks)),
            "contexts" => listed(checks, args, move |check| self.check(check)),
            _ => unmodelled("StatusCheckRollup", field),
        })
    }

    pub fn check(self, check: &'a Check) -> Resolved<'a> {
        let running = check.state == "IN_PROGRESS";
        let kind = if check.is_status { "StatusContext" } else { "CheckRun" };
        object(kind, move |field, args| match field {
            _ if self.world.forbids(kind) => Err(FORBIDDEN.into()),
            "id" => {
                let is_it = |other: &Check| std::ptr::eq(other, check);
                match self.repo.checks_on_main().position(is_it) {
                    Some(index) => self.id("check-on-main", index as u32),
                    None => self.id("check", self.checks().iter().position(is_it).unwrap() as u32),
                }
            }
            "name" | "context" => leaf(&check.name),
            "state" => leaf(if running { "PENDING" } else { check.state }),
            "status" => leaf(if running { check.state } else { "COMPLETED" }),
            "conclusion" => leaf((!running).then_some(check.state)),
            "title" | "description" => leaf(check.title),
            "detailsUrl" | "targetUrl" => {
                leaf(format!("https://github.example/{}/actions/runs/{}/job/1", self.repo.name, check.run))
            }
            "databaseId" => leaf(check.at.timestamp()),
            "createdAt" | "startedAt" => leaf(check.at),
            "completedAt" => leaf((!running).then_some(check.at)),
            "isRequired" => leaf(check.required),
            "summary" => leaf(None::<&str>),
            "steps" => listed(check.step, args, |name| {
                record("CheckStep", json!({ "name": name, "conclusion": check.state }))
            }),
            "annotations" => listed(&check.annotations, args, |(level, path, line, message)| {
                object("CheckAnnotation", move |field, _| match field {
                    "annotationLevel" => leaf(level),
                    "path" => leaf(path),
                    "message" => leaf(message),
                    "location" => holding("CheckAnnotationSpan", "start", move |_| {
                        record("CheckAnnotationPosition", json!({ "line": line }))
                    }),
                    _ => unmodelled("CheckAnnotation", field),
                })
            }),
            "creator" => actor(&format!("{}[bot]", check.app)),
            "checkSuite" => object("CheckSuite", move |field, _| match field {
                _ if self.world.forbids(field) => Err(FORBIDDEN.into()),
                "app" if check.is_private => Err(FORBIDDEN.into()),
                "app" => record("App", json!({ "slug": check.app })),
                "checkRuns" => record("CheckRunConnection", json!({ "totalCount": check.reruns + 1 })),
                "workflowRun" => holding("WorkflowRun", "workflow", |_| {
                    record("Workflow", json!({ "id": check.workflow }))
                }),
                _ => unmodelled("CheckSuite", field),
            }),
            _ => unmodelled(kind, field),
        })
    }

    fn event(self, event: &'a Event) -> Resolved<'a> {
        object(event.kind, move |field, _| match field {
            "createdAt" => leaf(event.at),
            "actor" => actor(&event.actor),
            "reason" => leaf(Some(&event.subject).filter(|reason| !reason.is_empty())),
            "reasonCode" if event.subject.is_empty() => leaf("manually_disabled"),
            "reasonCode" => leaf("workflow_policy_update_error"),
            "label" => record("Label", json!({ "name": event.subject })),
            "requestedReviewer" => actor(&event.subject),
            "beforeCommit" => maybe(Some(&event.subject).filter(|oid| !oid.is_empty()), |oid| {
                record("Commit", json!({ "oid": oid }))
            }),
            "afterCommit" => maybe(self.head_at(event.at), |commit| self.commit(commit)),
            _ => unmodelled(event.kind, field),
        })
    }

    fn head_at(self, time: super::Time) -> Option<&'a Commit> {
        self.pull
            .rewritten
            .iter()
            .flatten()
            .chain(&self.pull.commits)
            .rfind(|commit| commit.pushed.unwrap_or(commit.at) <= time)
    }

    pub fn commit(self, commit: &'a Commit) -> Resolved<'a> {
        object("Commit", move |field, args| match field {
            _ if self.world.forbids(field) => Err(FORBIDDEN.into()),
            "oid" => leaf(&commit.oid),
            "statusCheckRollup" => {
                maybe(Some(&commit.checks).filter(|checks| !checks.is_empty()), |checks| self.rollup(checks))
            }
            "committedDate" => leaf(commit.at),
            "authoredDate" => leaf(commit.written.unwrap_or(commit.at)),
            "history" => listed([commit], args, move |commit| self.commit(commit)),
            "associatedPullRequests" => listed([self], args, At::pull),
            "tree" => record("Tree", json!({ "oid": hash((&commit.files, &commit.base)) })),
            "parents" => {
                let mut pairs = self
                    .pull
                    .rewritten
                    .iter()
                    .chain([&self.pull.commits])
                    .flat_map(|branch| branch.windows(2));
                let parent = pairs.find(|pair| pair[1].oid == commit.oid).map(|pair| &pair[0]);
                listed([parent].into_iter().chain(commit.merge.then_some(None)), args, move |parent| {
                    match parent {
                        Some(parent) => self.commit(parent),
                        None => object("Commit", |field, _| match field {
                            "oid" => leaf(hash(&commit.base)),
                            "tree" => record(
                                "Tree",
                                json!({ "oid": hash((std::collections::BTreeMap::<(), ()>::new(), &commit.base)) }),
                            ),
                            _ => unmodelled("the base's Commit", field),
                        }),
                    }
                })
            }
            "checkSuites" => {
                // Every check run belongs to a suite.
                let has_a_run = commit.checks.iter().any(|check| !check.is_status);
                let suites = [
                    commit.pushed.or(has_a_run.then_some(commit.at)).map(|at| (at, Some("SUCCESS"), "CI")),
                    commit.unapproved_run.map(|at| (at, Some("ACTION_REQUIRED"), "CI")),
                    commit.queued_run.map(|(workflow, at)| (at, None, workflow)),
                ];
                listed(suites.into_iter().flatten(), args, move |(at, conclusion, workflow)| {
                    object("CheckSuite", move |field, args| match field {
                        _ if self.world.forbids(field) => Err(FORBIDDEN.into()),
                        "checkRuns" if args["filterBy"].is_object() => {
                            listed([(); 0], args, |()| unreachable!())
                        }
                        "createdAt" => leaf(at),
                        "conclusion" => leaf(conclusion),
                        "app" => record("App", json!({ "slug": "github-actions" })),
                        "checkRuns" => record(
                            "CheckRunConnection",
                            json!({ "totalCount": u8::from(conclusion.is_some()) }),
                        ),
                        "workflowRun" => holding("WorkflowRun", "workflow", move |_| {
                            record("Workflow", json!({ "name": workflow }))
                        }),
                        _ => unmodelled("CheckSuite", field),
                    })
                })
            }
            _ => unmodelled("Commit", field),
        })
    }

    pub fn review(self, review: &'a Post) -> Resolved<'a> {
        object("PullRequestReview", move |field, args| match field {
            "id" => self.id("review", review.id),
            "comments" => {
                let all = self
                    .pull
                    .threads
                    .iter()
                    .flat_map(|thread| thread.comments.iter().map(move |post| (thread, post)));
                listed(all.filter(|(_, post)| post.review == review.id), args, move |(thread, post)| {
                    self.inline(thread, post)
                })
            }
            _ => self.post(review, field, "pullrequestreview-"),
        })
    }

    pub fn thread(self, thread: &'a Thread) -> Resolved<'a> {
        object("PullRequestReviewThread", move |field, args| match field {
            "id" => self.id("thread", thread.comments[0].id),
            "isOutdated" => leaf(thread.outdated),
            "isResolved" => leaf(thread.resolved_by.is_some()),
            // Always a user, with any `[bot]` left on.
            "resolvedBy" => maybe(thread.resolved_by.as_ref().filter(|login| !login.is_empty()), |login| {
                record("User", json!({ "login": login }))
            }),
            "comments" => listed(&thread.comments, args, move |post| self.inline(thread, post)),
            _ => unmodelled("PullRequestReviewThread", field),
        })
    }

    fn inline(self, thread: &'a Thread, post: &'a Post) -> Resolved<'a> {
        object("PullRequestReviewComment", move |field, _| match field {
            "path" => leaf(thread.path),
            "startLine" | "originalStartLine" => leaf(thread.start_line),
            "line" | "originalLine" => leaf(40),
            "diffHunk" => leaf("@@ -39,1 +39,2 @@\n let old = open(path)?;\n+remove(old)?;"),
            "pullRequestReview" => {
                let review = self.pull.reviews.iter().find(|review| review.id == post.review);
                maybe(review, |review| self.review(review))
            }
            "replyTo" => maybe(Some(&thread.comments[0]).filter(|first| first.id != post.id), |first| {
                self.inline(thread, first)
            }),
            _ => self.post(post, field, "discussion_r"),
        })
    }

    fn post(self, post: &'a Post, field: &str, fragment: &str) -> Resolved<'a> {
        let commits = &self.pull.commits;
        match field {
            "id" => self.id("comment", post.id),
            "url" => self.url(&format!("#{fragment}{}", post.id)),
            "body" => leaf(post.body.replace(OWN_URL, &self.address())),
            "state" => leaf(post.state),
            "author" => actor(&post.author),
            "editor" => maybe(post.edited, |_| actor(post.editor.as_ref().unwrap_or(&post.author))),
            "authorAssociation" => leaf(if post.insider { "MEMBER" } else { "NONE" }),
            "authorCanPushToRepository" => leaf(!post.outsider && !post.author.ends_with("[bot]")),
            "viewerDidAuthor" => leaf(post.author == self.world.viewer),
            "isMinimized" => leaf(post.hidden),
            "createdAt" => leaf(post.at),
            "publishedAt" | "submittedAt" => leaf((post.state != "PENDING").then_some(post.at)),
            "lastEditedAt" => leaf(post.edited),
            "updatedAt" => leaf(post.edited.unwrap_or(post.at)),
            "commit" | "originalCommit" => {
                maybe(post.on.map_or(self.head_at(post.at), |index| commits.get(index)), |commit| {
                    self.commit(commit)
                })
            }
            _ => unmodelled("Comment", field),
        }
    }
}

/// As on GitHub, it includes superseded and cancelled runs.
pub fn overall_state(checks: &[Check]) -> &'static str {
    let any = |states: &[&str]| checks.iter().any(|check| states.contains(&check.state));
    if any(&["FAILURE", "ERROR", "TIMED_OUT", "CANCELLED"]) {
        "FAILURE"
    } else if any(&["IN_PROGRESS"]) {
        "PENDING"
    } else {
        "SUCCESS"
    }
}
