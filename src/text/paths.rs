//! What a file's name says about it.

use super::{Pattern, compile};

/// Whether it is a lock file or a changelog, which unrelated changes touch as a matter of course.
pub fn is_routine(path: &str) -> bool {
    static ROUTINE: Pattern = Pattern::new(|| {
        compile(concat!(
            r"(^|/)([^/]*\.lock(b|file)?|[^/]*[.-]lock\.(json|ya?ml|hcl|toml)|go(\.work)?\.sum|npm-shrinkwrap\.json|package\.resolved",
            r"|(change_?log|changes|history|news|release[-_]?notes)(\.(md|mdx|rst|txt|adoc|markdown))?|changelog[^/]*\.(md|rst|txt))$",
        ))
    });
    ROUTINE.is_match(&path.to_lowercase())
}
