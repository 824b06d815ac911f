//! The shape of the code: imports run downward, in no circle, and only the top layers touch the world.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

const LAYERS: [&[&str]; 11] = [
    &["model"],
    &["text"],
    &["policy"],
    &["trust"],
    &["analysis"],
    &["rules"],
    &["board", "doctor", "gate", "orders", "rounds", "stats"],
    &["dispatch"],
    &["github", "render", "store"],
    &["app"],
    &["cli", "mcp", "watch"],
];
/// Layers before this one are pure.
const FIRST_IMPURE: usize = 8;
/// The rest of the live board is pure.
const WATCH_IN_THE_WORLD: [&str; 3] = ["session.rs", "terminal.rs", "workers.rs"];

/// Each source file under `src`, without its tests.
fn sources() -> BTreeMap<PathBuf, String> {
    let is_product = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
            && !path.starts_with(project_file("src/testing"))
    };
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        (path.strip_prefix(project_file("src")).unwrap().to_owned(), product)
    };
    files_under("src").into_iter().filter(is_product).map(read).collect()
}

#[test]
fn imports_run_downward_and_only_the_top_layers_touch_the_world() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let imports = Regex::new(r"\bcrate::(\{[^}]*\}|[a-z_]+)").unwrap();
    for (path, source) in sources() {
        let module = path.with_extension("").iter().next().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main"].contains(&module.as_str()) {
            continue;
        }
        let own = layer(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for found in imports.captures_iter(&source) {
            for used in found[1].split(|c: char| !c.is_alphanumeric()).filter(|used| *used != module) {
                // The command line starts the other front ends.
                let allowed = layer(used).is_none_or(|theirs| theirs < own)
                    || (module == "cli" && ["mcp", "watch"].contains(&used));
                assert!(allowed, "{} imports {used}", path.display());
            }
        }
        let mut forbidden = vec!["println!"];
        let is_a_pure_part = module == "watch" && !WATCH_IN_THE_WORLD.iter().any(|file| path.ends_with(file));
        if own < FIRST_IMPURE || module == "render" || is_a_pure_part {
            forbidden.extend(["async ", "::now(", "reqwest", "tokio"]);
        }
        if own < FIRST_IMPURE || module == "render" || module == "github" {
            forbidden.extend(["std::env", "std::fs", "std::process"]);
        }
        if module == "app" {
            forbidden.extend(["clap", "Console"]);
        }
        for word in forbidden {
            assert!(!source.contains(word), "{} uses {word}", path.display());
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = sources();
    let mut imports: BTreeMap<&Path, BTreeSet<&Path>> =
        sources.keys().map(|path| (path.as_path(), imported_by(path, &sources))).collect();
    assert!(imports[Path::new("rules/engine.rs")].contains(Path::new("rules/assessment.rs")));
    // Whatever is left once every file that imports nothing has been taken away is in a circle, or leads to one.
    while let Some(leaf) = imports.iter().find(|(_, used)| used.is_empty()).map(|(path, _)| *path) {
        imports.remove(leaf);
        for used in imports.values_mut() {
            used.remove(leaf);
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

/// The files of its own top-level module that a file names, or whose items it imports.
fn imported_by<'a>(path: &Path, sources: &'a BTreeMap<PathBuf, String>) -> BTreeSet<&'a Path> {
    static PATTERNS: std::sync::LazyLock<[Regex; 2]> = std::sync::LazyLock::new(|| {
        [
            r"(?m)^use (?:super|self|crate::(\w+))::([^;]*);",
            r"(?m)^(?:pub\S* )?(?:async )?(?:struct|enum|fn|const|type|trait) (\w+)",
        ]
        .map(|pattern| Regex::new(pattern).unwrap())
    });
    let [import, definition] = &*PATTERNS;
    let (source, module) = (&sources[path], path.iter().next().unwrap());
    let mut words = BTreeSet::new();
    for found in
        import.captures_iter(source).filter(|found| found.get(1).is_none_or(|top| top.as_str() == module))
    {
        words.extend(found.get(2).unwrap().as_str().split(|c: char| !c.is_alphanumeric() && c != '_'));
    }
    let own_items: BTreeSet<&str> =
        definition.captures_iter(source).map(|found| found.get(1).unwrap().as_str()).collect();
    let body: String = source.lines().filter(|line| !line.starts_with("pub use")).collect();
    let is_imported = |other: &Path, text: &str| {
        let name = other.file_stem().unwrap().to_str().unwrap();
        let is_child = path.ends_with("mod.rs") && other.parent() == path.parent();
        let defines = |word: &str| {
            words.contains(word)
                && !own_items.contains(word)
                && (word.starts_with(char::is_uppercase) || name == "mod")
        };
        (words.contains(name) && path.starts_with(other.parent().unwrap()))
            || (is_child && body.contains(&format!("{name}::")))
            || definition.captures_iter(text).any(|found| found[0].starts_with("pub") && defines(&found[1]))
            || (name == "mod" && definition.captures_iter(text).any(|found| defines(&found[1])))
    };
    let others = sources.iter().filter(|(other, _)| *other != path && other.starts_with(module));
    others.filter(|(other, text)| is_imported(other, text)).map(|(other, _)| other.as_path()).collect()
}
