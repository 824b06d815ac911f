//! Keeps the docs true. `UPDATE=1 cargo test` rewrites the parts that are generated.

use regex::{Captures, Regex};

use crate::support::*;

/// Each page's path in the project, and its text.
fn pages() -> Vec<(String, String)> {
    let paths = files_under("docs")
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let page = |path: std::path::PathBuf| {
        (
            path.strip_prefix(project_file("")).unwrap().display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    paths.chain(["README.md", "CHANGELOG.md"].map(project_file)).map(page).collect()
}

/// A `console` block shows one command and its output. A pair of `<!-- -->` marks holds a command's Markdown.
#[test]
fn shown_output_is_what_the_commands_print() {
    let github = GitHub::serve([]);
    let shown = Regex::new(
        r"(?s)(`{5}console\n\$ pr-sweep ([^\n]*)\n).*?(`{5})|(```console\n\$ pr-sweep ([^\n]*)\n).*?(```)|(<!-- pr-sweep ([^\n]*) -->\n).*?(<!-- end -->)",
    )
    .unwrap();
    let mut checked = 0;
    for (path, page) in pages() {
        // A block that the pattern missed would go unchecked.
        let blocks = page.matches("```console").count() + page.matches("<!-- end -->").count();
        assert_eq!(shown.find_iter(&page).count(), blocks, "{path}");
        checked += blocks;
        let fresh = shown.replace_all(&page, |found: &Captures<'_>| {
            let [opening, line, closing] = found.extract().1;
            let run = Run::from(github.command(line).current_dir(project_file("")).output().unwrap());
            assert!(!run.stdout.is_empty(), "{path}: {run}");
            format!("{opening}{}{closing}", run.stdout)
        });
        assert_generated(&path, &fresh);
    }
    assert!(checked >= 5, "{checked}");
}

#[test]
fn every_command_line_in_the_docs_and_the_help_is_accepted() {
    let github = GitHub::serve([app([pull(7)])]);
    let command = Regex::new(r"(?m)^ *(?:pr-sweep|cargo run --) ([a-z-].*?)(?: {2,}.*| [|>].*)?$").unwrap();
    let help = [
        "",
        "board",
        "inbox",
        "show",
        "mcp",
        "diff",
        "gate",
        "dispatch",
        "ledger",
        "stats",
        "doctor",
        "init",
        "check",
        "explain",
        "completions",
        "man",
        "schema",
    ]
    .map(|name| github.run(&format!("{name} --help")).stdout);
    let examples = help.iter().filter_map(|help| help.split("Examples:").nth(1)).map(str::to_owned);
    let blocks = pages().into_iter().flat_map(|(_, page)| {
        page.split("```sh\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    });
    let lines: Vec<String> = blocks
        .chain(examples)
        .flat_map(|text| command.captures_iter(&text).map(|found| found[1].to_owned()).collect::<Vec<_>>())
        .collect();
    assert!(lines.len() > 30);
    for line in lines {
        // Without a token, one that would wait stops at once.
        let run =
            github.run_with(&line.replace("$cursor", "").replace("CURSOR", "''"), &[("GH_TOKEN", "wrong")]);
        assert!(!run.stderr.contains("try '--help'"), "{line}: {run}");
    }
    github.take_writes();
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let readme = std::fs::read_to_string(project_file("README.md")).unwrap();
    for (path, page) in pages() {
        assert!(
            path == "README.md"
                || path.contains("examples")
                || readme.contains(&format!("({})", path.replace('\\', "/"))),
            "{path}"
        );
        for found in link.captures_iter(&page) {
            let file = if found[1].is_empty() {
                project_file(&path)
            } else {
                project_file(&path).with_file_name(&found[1])
            };
            assert!(file.exists(), "{path}: {}", &found[0]);
            let has_heading = |anchor: &str| {
                std::fs::read_to_string(&file)
                    .unwrap()
                    .to_lowercase()
                    .replace([',', '\''], "")
                    .replace(' ', "-")
                    .contains(&format!("#-{anchor}\n"))
            };
            assert!(found.get(2).is_none_or(|anchor| has_heading(anchor.as_str())), "{path}: {}", &found[0]);
        }
    }
}

#[test]
fn the_policy_in_the_docs_is_valid() {
    let (github, page) =
        (GitHub::serve([]), std::fs::read_to_string(project_file("docs/reference/policy.md")).unwrap());
    github.write("policy.json", page.split("```json\n").nth(1).unwrap().split("```").next().unwrap());
    let run = github.run("check policy.json");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn the_defaults_in_the_docs_are_those_of_an_empty_policy() {
    let (github, page) =
        (GitHub::serve([]), std::fs::read_to_string(project_file("docs/reference/policy.md")).unwrap());
    github.write("policy.json", "{}");
    let understood = github.json("check policy.json")["policy"].take();
    let roster = ["writers", "reviewers", "maintainers", "selfReview", "routing", "escalation", "retest"];
    for (key, value) in
        understood.as_object().unwrap().iter().filter(|(key, _)| !roster.contains(&key.as_str()))
    {
        assert!(page.contains(&format!("| `{key}` | `{value}` |")), "{key} is {value}");
    }
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for name in ["policy", "report", "board", "stats", "doctor", "orders", "dispatch", "decision", "pass"] {
        assert_generated(
            &format!("docs/schemas/{name}.schema.json"),
            &GitHub::serve([]).run(&format!("schema {name}")).stdout,
        );
    }
}

#[test]
fn the_picture_is_the_demos_output() {
    let table = GitHub::serve([]).run_with("--demo", &[("CLICOLOR_FORCE", "1"), ("COLUMNS", "110")]).stdout;
    let picture = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).render_svg(&table);
    // Its faint text and its red are too dark to read on a page.
    assert_generated(
        "docs/images/demo.svg",
        &picture.replace("opacity: 0.4", "opacity: 0.7").replace("#C50F1F", "#F2606A"),
    );
}

#[test]
fn the_manual_is_short_and_so_is_each_users_path() {
    let mut pages = pages();
    pages.retain(|(path, _)| path != "CHANGELOG.md");
    let words = |page: &str| page.split_whitespace().count();
    let total: usize = pages.iter().map(|(_, page)| words(page)).sum();
    assert!(total < 20_000, "the manual has {total} words");
    let readme = words(&std::fs::read_to_string(project_file("README.md")).unwrap());
    for (path, page) in pages.iter().filter(|(path, _)| path.contains("guide")) {
        assert!(readme + words(page) < 1500, "the README and {path} have {} words", readme + words(page));
    }
}
