//! The world as GitHub's schema shows it.

use std::collections::BTreeSet;

use apollo_compiler::resolvers::{FieldError, ObjectValue, ResolveInfo, ResolvedValue};
use serde::Serialize;
use serde_json::{Value, json};

use super::pull_graph::{At, hash};
use super::{Pull, Repo, Rules, World, main_branch};

/// An error is GitHub's `type`, a bar, and the message.
pub type Resolved<'a> = Result<ResolvedValue<'a>, String>;

pub const FORBIDDEN: &str = "FORBIDDEN|Resource not accessible by integration";

/// Any number from here on that is no pull request's is an issue's.
const FIRST_ISSUE: u64 = 800;

type Fields<'w> = Box<dyn Fn(&str, &Value) -> Resolved<'w> + 'w>;

pub struct Object<'w> {
    kind: String,
    fields: Fields<'w>,
}

impl<'w> Object<'w> {
    pub fn new(kind: &str, fields: impl Fn(&str, &Value) -> Resolved<'w> + 'w) -> Self {
        Self { kind: kind.into(), fields: Box::new(fields) }
    }
}

impl ObjectValue for Object<'_> {
    fn type_name(&self) -> &str {
        &self.kind
    }

    fn resolve_field<'a>(&'a self, info: &'a ResolveInfo<'a>) -> Result<ResolvedValue<'a>, FieldError> {
        let mut arguments = serde_json::to_value(info.arguments()).unwrap();
        // So that one function can serve every type of connection.
        arguments["returns"] = info.field_definition().ty.inner_named_type().as_str().into();
        let value = (self.fields)(info.field_name(), &arguments).map_err(|message| FieldError { message })?;
        Ok(shorten(value))
    }
}

/// Lists are invariant in their lifetime, so they are rebuilt to shorten it.
fn shorten<'a, 'w: 'a>(value: ResolvedValue<'w>) -> ResolvedValue<'a> {
    match value {
        ResolvedValue::Object(object) => ResolvedValue::Object(object),
        ResolvedValue::List(items) => {
            ResolvedValue::List(Box::new(items.map(|item| item.map(shorten)).collect::<Vec<_>>().into_iter()))
        }
        ResolvedValue::Leaf(leaf) => ResolvedValue::Leaf(leaf),
        _ => unreachable!(),
    }
}

pub fn object<'a>(kind: &str, fields: impl Fn(&str, &Value) -> Resolved<'a> + 'a) -> Resolved<'a> {
    Ok(ResolvedValue::object(Object::new(kind, fields)))
}

/// An object with only scalar fields.
pub fn record<'a>(kind: &str, values: Value) -> Resolved<'a> {
    object(kind, move |field, _| {
        leaf(values.get(field).unwrap_or_else(|| panic!("the fake has no {field} in {values}")))
    })
}

/// An answer to a field that the fake does not model would let a test pass on nothing.
pub fn unmodelled(kind: &str, field: &str) -> ! {
    panic!("the fake has no {kind}.{field}")
}

/// An object with one field.
pub fn holding<'a>(
    kind: &'static str,
    name: &'static str,
    value: impl Fn(&Value) -> Resolved<'a> + 'a,
) -> Resolved<'a> {
    object(kind, move |field, args| if field == name { value(args) } else { unmodelled(kind, field) })
}

pub fn leaf<'a>(value: impl Serialize) -> Resolved<'a> {
    Ok(ResolvedValue::Leaf(serde_json::from_value(json!(value)).unwrap()))
}

pub fn maybe<'a, T>(item: Option<T>, view: impl FnOnce(T) -> Resolved<'a>) -> Resolved<'a> {
    item.map_or(Ok(ResolvedValue::null()), view)
}

pub fn list<'a>(items: impl Iterator<Item = Resolved<'a>>) -> Resolved<'a> {
    let items: Vec<_> = items.map(|item| item.map_err(|message| FieldError { message })).collect();
    Ok(ResolvedValue::List(Box::new(items.into_iter())))
}

/// A cursor is an item's sort key, so it keeps its place while the list changes.
pub fn sorted<'a, T: Copy + 'a>(
    mut items: Vec<(i64, T)>,
    args: &Value,
    view: impl Fn(T) -> Resolved<'a> + 'a,
) -> Resolved<'a> {
    items.sort_by_key(|(key, _)| *key);
    let cursor = |name: &str| args[name].as_str().map(|cursor| cursor.parse::<i64>().unwrap());
    let mut from = cursor("after").map_or(0, |after| items.partition_point(|(key, _)| *key <= after));
    let mut to =
        cursor("before").map_or(items.len(), |before| items.partition_point(|(key, _)| *key < before));
    match (args["first"].as_u64(), args["last"].as_u64()) {
        (Some(first), _) => to = to.min(from + first as usize),
        (_, last) => from = from.max(to.saturating_sub(last.unwrap_or(0) as usize)),
    }
    let keys = || items[from..to].iter().map(|(key, _)| key.to_string());
    let info = json!({ "hasPreviousPage": from > 0, "hasNextPage": to < items.len(), "startCursor": keys().next(), "endCursor": keys().next_back() });
    object(args["returns"].as_str().unwrap(), move |field, _| match field {
        "totalCount" => leaf(items.len()),
        "pageInfo" => record("PageInfo", info.clone()),
        "nodes" => list(items[from..to].iter().map(|(_, item)| view(*item))),
        _ => unmodelled("Connection", field),
    })
}

pub fn listed<'a, T: Copy + 'a>(
    items: impl IntoIterator<Item = T>,
    args: &Value,
    view: impl Fn(T) -> Resolved<'a> + 'a,
) -> Resolved<'a> {
    sorted((0..).zip(items).collect(), args, view)
}

pub fn actor<'a>(login: &str) -> Resolved<'a> {
    match login.strip_suffix("[bot]") {
        _ if login.is_empty() => Ok(ResolvedValue::null()),
        Some(app) => record("Bot", json!({ "login": app })),
        None => record("User", json!({ "login": login })),
    }
}

pub fn query(world: &World, cost: i64) -> Object<'_> {
    let fields = move |field: &str, args: &Value| {
        let text = |name: &str| args[name].as_str().unwrap();
        match field {
            "rateLimit" => record(
                "RateLimit",
                json!({ "cost": cost, "remaining": world.points_left, "resetAt": world.resets_at }),
            ),
            "node" => by_id(world, text("id")),
            "nodes" => {
                list(args["ids"].as_array().unwrap().iter().map(|id| by_id(world, id.as_str().unwrap())))
            }
            "viewer" => record("User", json!({ "login": world.viewer })),
            "organization" if world.forbids(field) => Err(FORBIDDEN.into()),
            "organization" => holding("Organization", "team", move |args| {
                let mut teams = world.repos.iter().flat_map(|repo| &repo.teams);
                maybe(teams.find(|(slug, _)| args["slug"] == *slug), |(_, members)| {
                    holding("Team", "members", move |args| listed(members, args, |login| actor(login)))
                })
            }),
            "repositoryOwner" => owner(world, text("login")),
            "repository" => {
                let name = format!("{}/{}", text("owner"), text("name"));
                let found =
                    world.repos.iter().find(|repo| repo.name.eq_ignore_ascii_case(&name) || repo.id == name);
                repository(
                    world,
                    found.ok_or(format!(
                        "NOT_FOUND|Could not resolve to a Repository with the name '{name}'."
                    ))?,
                )
            }
            _ => unmodelled("Query", field),
        }
    };
    Object::new("Query", fields)
}

fn owner<'a>(world: &'a World, login: &str) -> Resolved<'a> {
    let owned: Vec<&Repo> =
        world.repos.iter().filter(|repo| repo.name.split('/').next() == Some(login)).collect();
    maybe(Some(owned).filter(|owned| !owned.is_empty()), |owned| {
        holding("Organization", "repositories", move |args| {
            listed(
                owned.iter().copied().filter(|repo| args["isArchived"] != !repo.archived),
                args,
                move |repo| repository(world, repo),
            )
        })
    })
}

fn repository<'a>(world: &'a World, repo: &'a Repo) -> Resolved<'a> {
    object("Repository", move |field, args| match field {
        _ if world.forbids(field) => Err(FORBIDDEN.into()),
        "id" => leaf(&repo.id),
        "nameWithOwner" => leaf(&repo.name),
        "mergeCommitAllowed" => leaf(repo.merge_methods.contains(&"MERGE")),
        "squashMergeAllowed" => leaf(repo.merge_methods.contains(&"SQUASH")),
        "rebaseMergeAllowed" => leaf(repo.merge_methods.contains(&"REBASE")),
        "viewerPermission" => leaf("WRITE"),
        "label" => maybe(repo.labels.iter().find(|label| args["name"] == **label), |name| {
            record("Label", json!({ "name": name }))
        }),
        "autoMergeAllowed" => leaf(repo.auto_merge_allowed),
        "defaultBranchRef" => record("Ref", json!({ "name": "main" })),
        "ref" => {
            branch(world, repo, args["qualifiedName"].as_str().unwrap().trim_start_matches("refs/heads/"))
        }
        "labels" => {
            let in_use = repo.pulls.iter().flat_map(|pull| &pull.labels).map(String::as_str);
            let names: BTreeSet<&str> = in_use.chain(repo.labels.iter().copied()).collect();
            listed(names, args, |name| record("Label", json!({ "name": name })))
        }
        "issueOrPullRequest" => match repo.pulls.iter().find(|pull| args["number"] == pull.number) {
            Some(pull) => At { world, repo, pull }.pull(),
            None if args["number"].as_u64() >= Some(FIRST_ISSUE) => {
                issue(world, repo, args["number"].as_u64().unwrap())
            }
            None => Err("NOT_FOUND|Could not resolve to an issue or pull request".into()),
        },
        "object" => git_object(world, repo, args["expression"].as_str().or(args["oid"].as_str()).unwrap()),
        "pullRequest" => {
            let found = repo.pulls.iter().find(|pull| args["number"] == pull.number);
            let missing = format!(
                "NOT_FOUND|Could not resolve to a PullRequest with the number of {}.",
                args["number"]
            );
            At { world, repo, pull: found.ok_or(missing)? }.pull()
        }
        "pullRequests" => {
            let key = |pull: &Pull| {
                let time =
                    if args["orderBy"]["field"] == "UPDATED_AT" { pull.updated() } else { pull.created };
                order(time.timestamp(), pull.number, args)
            };
            let pulls = repo.pulls.iter().filter(|pull| {
                let has_label = |wanted: &Value| {
                    pull.labels.iter().any(|label| label.eq_ignore_ascii_case(wanted.as_str().unwrap()))
                };
                args["states"][0].as_str().is_none_or(|state| state == pull.state)
                    && args["baseRefName"]
                        .as_str()
                        .is_none_or(|base| base == pull.base || (base == "main" && pull.base.is_empty()))
                    && args["headRefName"].as_str().is_none_or(|branch| branch == pull.branch_name())
                    && args["labels"].as_array().is_none_or(|wanted| wanted.iter().any(has_label))
            });
            sorted(pulls.map(|pull| (key(pull), pull)).collect(), args, move |pull| {
                At { world, repo, pull }.pull()
            })
        }
        _ => unmodelled("Repository", field),
    })
}

/// GitHub links a pull request to its issue only if its base is the default branch.
fn issue<'a>(world: &'a World, repo: &'a Repo, number: u64) -> Resolved<'a> {
    object("Issue", move |field, args| match field {
        _ if world.forbids(field) => Err(FORBIDDEN.into()),
        "number" => leaf(number),
        "state" => leaf(if repo.open_issues.contains(&number) { "OPEN" } else { "CLOSED" }),
        "url" => leaf(format!("https://github.example/{}/issues/{number}", repo.name)),
        "closedByPullRequestsReferences" => {
            let all = repo.pulls.iter().map(|pull| At { world, repo, pull });
            listed(
                all.filter(|at| at.pull.base.is_empty() && at.body().contains(&format!("Fixes #{number}"))),
                args,
                At::pull,
            )
        }
        _ => unmodelled("Issue", field),
    })
}

fn branch<'a>(world: &'a World, repo: &'a Repo, name: &str) -> Resolved<'a> {
    let rules = (name == "main" || repo.protected.contains(&name)).then_some(&repo.rules);
    let is_main = name == "main";
    let tip = repo.pulls.iter().find(|pull| pull.branch_name() == name).map(|pull| At { world, repo, pull });
    object("Ref", move |field, args| match field {
        _ if world.forbids(field) => Err(FORBIDDEN.into()),
        "refUpdateRule" => maybe(rules, Rules::protection),
        "rules" => maybe(rules, |rules| rules.ruleset(args)),
        "target" if is_main => main_branch::commit(world, repo, repo.main.len() - 1),
        "target" if tip.is_some_and(|at| at.pull.branch_has_moved) => {
            object("Commit", |field, args| match field {
                "oid" => leaf("e".repeat(40)),
                "history" => listed([(); 0], args, |()| unreachable!()),
                _ => unmodelled("a moved branch's Commit", field),
            })
        }
        "target" => maybe(tip, |at| at.commit(at.pull.commits.last().unwrap())),
        _ => unmodelled("Ref", field),
    })
}

/// A file on the default branch, a commit, or a file in a commit.
fn git_object<'a>(world: &'a World, repo: &'a Repo, expression: &str) -> Resolved<'a> {
    let (revision, path) =
        expression.split_once(':').map_or((expression, None), |(revision, path)| (revision, Some(path)));
    if revision == "HEAD" {
        return maybe(repo.files.iter().find(|(other, _)| Some(*other) == path), |(_, text)| {
            record("Blob", json!({ "text": text, "isTruncated": false, "byteSize": text.len() }))
        });
    }
    if let Some(index) = (0..repo.main.len()).find(|index| repo.main_oid(*index) == revision) {
        return match path {
            Some(path) => record("Blob", json!({ "oid": repo.blob_on_main(index, path) })),
            None => main_branch::commit(world, repo, index),
        };
    }
    let found = repo.pulls.iter().find_map(|pull| {
        let commit =
            pull.rewritten.iter().flatten().chain(&pull.commits).find(|commit| commit.oid == revision)?;
        Some((At { world, repo, pull }, commit))
    });
    maybe(found, |(at, commit)| match path {
        Some(path) => {
            record("Blob", json!({ "oid": hash((path, commit.files.get(path), commit.from_base.get(path))) }))
        }
        None => at.commit(commit),
    })
}

pub fn order(seconds: i64, tie: u32, args: &Value) -> i64 {
    (seconds * 10_000_000 + i64::from(tie)) * if args["orderBy"]["direction"] == "DESC" { -1 } else { 1 }
}

/// An id is `KIND REPO NUMBER ITEM`.
pub fn split_id(id: &str) -> (&str, &str, u32, u32) {
    let parts: Vec<&str> = id.split(' ').collect();
    (parts[0], parts[1], parts[2].parse().unwrap(), parts[3].parse().unwrap())
}

fn by_id<'a>(world: &'a World, id: &str) -> Resolved<'a> {
    let (kind, repo, number, item) = split_id(id);
    let find = || {
        let repo = world.repos.iter().find(|candidate| candidate.id == repo)?;
        if kind == "check-on-main" {
            let check = repo.checks_on_main().nth(item as usize)?;
            return Some(At { world, repo, pull: &repo.pulls[0] }.check(check));
        }
        let at = At { world, repo, pull: repo.pulls.iter().find(|pull| pull.number == number)? };
        Some(match kind {
            "pull" => at.pull(),
            "check" => at.check(at.pull.commits.last()?.checks.get(item as usize)?),
            "review" => at.review(at.pull.reviews.iter().find(|review| review.id == item)?),
            "thread" => at.thread(at.pull.threads.iter().find(|thread| thread.comments[0].id == item)?),
            _ => unmodelled("node", kind),
        })
    };
    // An object whose fields fail, since an error in a list would null the whole list and not the item.
    let gone = format!("NOT_FOUND|Could not resolve to a node with the global id of '{id}'");
    find().unwrap_or_else(|| {
        let kinds = [("pull", "PullRequest"), ("review", "PullRequestReview")];
        let kind = kinds
            .iter()
            .find(|(short, _)| *short == kind)
            .map_or("PullRequestReviewThread", |(_, kind)| kind);
        object(kind, move |_, _| Err(gone.clone()))
    })
}
