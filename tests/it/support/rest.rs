//! The few REST resources that the binary reads.

use serde_json::{Value, json};

use super::World;
use super::http::{Request, Response};
use super::pull_graph::hash;

pub fn answer(world: &mut World, request: &Request) -> Response {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let parts: Vec<&str> = path.split('/').skip_while(|part| *part != "repos").skip(1).collect();
    let name = parts[..2].join("/");
    let repo = world.repos.iter().find(|repo| repo.name == name).unwrap();
    match (request.method.as_str(), &parts[2..]) {
        (_, [resource, ..]) if world.forbids(resource) => {
            Response::new(403, json!({ "message": "Resource not accessible by integration" }))
        }
        ("GET", ["collaborators", login, "permission"])
            if repo.pulls.iter().any(|pull| pull.author == format!("{login}[bot]")) =>
        {
            Response::new(404, json!({ "message": "Not Found" }))
        }
        ("GET", ["collaborators", login, "permission"]) => {
            let role = repo.roles.iter().find(|(known, _)| known == login).map_or("read", |(_, role)| role);
            Response::new(200, json!({ "permission": role.replace("triage", "read"), "role_name": role }))
        }
        ("GET", ["pulls", number, "files"]) => {
            let pull = repo.pulls.iter().find(|pull| pull.number.to_string() == *number).unwrap();
            let page: usize = query.rsplit("page=").next().unwrap().parse().unwrap();
            let file = |path: &String| json!({ "filename": path, "previous_filename": pull.old_path(path) });
            Response::new(200, pull.paths().skip(100 * (page - 1)).take(100).map(file).collect::<Value>())
        }
        ("GET", ["compare", range]) => {
            let (_, oid) = range.split_once("...").unwrap();
            let mut commits =
                repo.pulls.iter().flat_map(|pull| pull.rewritten.iter().flatten().chain(&pull.commits));
            let Some(commit) = commits.find(|commit| commit.oid == oid) else {
                return Response::new(404, json!({ "message": "Not Found" }));
            };
            // What the base did to a file moves the patch's line numbers and its context.
            let file = |(path, version): (&String, &String)| {
                let context = commit.from_base.get(path).map_or("", String::as_str);
                let patch = format!("@@ -{0},2 +{0},2 @@\n {context}\n-old\n+{version}", context.len());
                json!({ "filename": path, "status": "modified", "patch": (!path.ends_with(".png")).then_some(patch) })
            };
            let files: Value = commit.files.iter().map(file).collect();
            Response::new(200, json!({ "merge_base_commit": { "sha": hash(&commit.base) }, "files": files }))
        }
        _ => panic!("the fake has no {} {path}", request.method),
    }
}
