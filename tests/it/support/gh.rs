//! Serves the real gh over a Unix socket, and carries out what it asks for in the fake's world.

use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::graph::split_id;
use super::http::{Request, Response};
use super::{GitHub, Post, Run, World, by};

pub const LOG: &str = "assertion failed: lease.is_closed()";

impl GitHub {
    /// Runs a shell line in an empty folder, as `login`, with `message` on standard input.
    pub fn shell(&self, login: &str, line: &str, message: &str) -> Run {
        let home = tempfile::TempDir::new().unwrap();
        let socket = home.path().join("github.sock");
        std::fs::write(
            home.path().join("config.yml"),
            format!("version: 1\nhttp_unix_socket: {}\n", socket.display()),
        )
        .unwrap();
        std::fs::write(home.path().join("message"), message).unwrap();
        let listener = UnixListener::bind(&socket).unwrap();
        listener.set_nonblocking(true).unwrap();

        let ours = self.command("");
        let binary = std::path::Path::new(ours.get_program()).parent().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", line])
            .current_dir(&home)
            .env_clear()
            .envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("PATH", format!("{}:{}", binary.display(), std::env::var("PATH").unwrap()));
        command
            .env("GH_CONFIG_DIR", home.path())
            .env("GH_ENTERPRISE_TOKEN", "for-gh")
            .env("GH_NO_UPDATE_NOTIFIER", "1")
            .env("GH_TELEMETRY", "0");
        command
            .stdin(std::fs::File::open(home.path().join("message")).unwrap())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        thread::scope(|scope| {
            let running = scope.spawn(|| command.output().unwrap());
            while !running.is_finished() {
                let Ok((mut stream, _)) = listener.accept() else {
                    thread::sleep(Duration::from_millis(5));
                    continue;
                };
                stream.set_nonblocking(false).unwrap();
                if let Some(request) = Request::read(&mut stream) {
                    let kind =
                        if request.path.ends_with("/logs") { "text/plain" } else { "application/json" };
                    self.world(|world| answer(world, login, &request))
                        .header("content-type", kind)
                        .write(&mut stream);
                }
            }
            running.join().unwrap().into()
        })
    }
}

fn answer(world: &mut World, login: &str, request: &Request) -> Response {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let path = request.path.split('?').next().unwrap().trim_start_matches("/api/v3/repos/acme/app/");
    let json = match (request.method.as_str(), &path.split('/').collect::<Vec<_>>()[..]) {
        ("POST", ["", "api", "graphql"]) => json!({ "data": graphql(world, login, &body) }),
        ("POST", ["pulls", number, "comments", first, "replies"]) => {
            let post = Post { at: world.now, ..by(login, body["body"].as_str().unwrap()) };
            world.edit(number.parse().unwrap(), |mut pull| {
                // A reply goes to the last thread.
                let index = pull
                    .threads
                    .iter()
                    .position(|thread| thread.comments[0].id.to_string() == *first)
                    .unwrap();
                pull.threads[index..].rotate_left(1);
                pull.reply(post)
            });
            json!({})
        }
        ("GET", ["pulls", number]) => {
            let body = &world.pull(number.parse().unwrap()).body;
            json!({ "body": (!body.is_empty()).then_some(body) })
        }
        ("PATCH", ["pulls", number]) => {
            world.edit(number.parse().unwrap(), |pull| pull.body(body["body"].as_str().unwrap()));
            json!({})
        }
        ("POST", ["pulls", number, "requested_reviewers"]) => {
            world.edit(number.parse().unwrap(), |pull| {
                pull.requesting(body["reviewers"][0].as_str().unwrap())
            });
            json!({})
        }
        ("GET", ["actions", "jobs", "1", "logs"]) => {
            return Response::new(200, format!("\x1b[31m{LOG}\x1b[0m"));
        }
        _ => {
            return Response::new(
                404,
                json!({ "message": format!("the fake has no {} {path}", request.method) }),
            );
        }
    };
    Response::new(200, json)
}

fn graphql(world: &mut World, login: &str, request: &Value) -> Value {
    let (query, variables) = (request["query"].as_str().unwrap(), &request["variables"]);
    let input = &variables["input"];
    let now = world.now;
    if query.contains("addComment") {
        let post = Post { at: now, ..by(login, input["body"].as_str().unwrap()) };
        world.edit(split_id(input["subjectId"].as_str().unwrap()).2, |pull| pull.comment(post));
        json!({ "addComment": { "commentEdge": { "node": { "url": "" } } } })
    } else if query.contains("resolveReviewThread") {
        let (_, _, number, first) = split_id(variables["id"].as_str().unwrap());
        let thread = world.pull(number).threads.iter_mut().find(|thread| thread.comments[0].id == first);
        thread.unwrap().resolved_by = Some(login.into());
        json!({})
    } else if query.contains("updatePullRequestBranch") {
        let minutes = (super::ago(0) - now).num_minutes();
        world.edit(split_id(input["pullRequestId"].as_str().unwrap()).2, |pull| pull.base_merge(minutes));
        json!({ "updatePullRequestBranch": { "pullRequest": { "id": input["pullRequestId"] } } })
    } else if query.contains("compare") {
        json!({ "repository": { "pullRequest": { "baseRef": { "compare": { "aheadBy": 1, "behindBy": 1, "status": "DIVERGED" } } } } })
    } else {
        let pull = world.pull(variables["pr_number"].as_u64().unwrap_or_else(|| panic!("{query}")) as u32);
        let found = json!({
            "id": format!("pull acme/app {} 0", pull.number), "number": pull.number, "headRefOid": pull.head(),
            "headRefName": pull.branch_name(), "headRepositoryOwner": { "login": "acme" }, "mergeable": "MERGEABLE",
        });
        json!({ "repository": { "pullRequest": found } })
    }
}
