//! The files that only a person's pass lets through.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::model::SourceFile;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct ReviewPaths {
    /// As they were written.
    pub globs: Vec<String>,
    matcher: GlobSet,
}

impl ReviewPaths {
    /// The policy file always counts, or an agent could rewrite the roster that judges it.
    pub fn matches(&self, path: &str) -> bool {
        path == SourceFile::POLICY || self.matcher.is_match(path)
    }
}

impl TryFrom<Vec<String>> for ReviewPaths {
    type Error = String;

    fn try_from(mut globs: Vec<String>) -> Result<Self, String> {
        globs.retain(|glob| !glob.trim().is_empty());
        let mut matcher = GlobSetBuilder::new();
        for written in &globs {
            // A glob that silently matched nothing would leave its files unguarded, so CODEOWNERS habits work too.
            if written.starts_with('!') || written.contains('\\') {
                return Err(format!(
                    "{written:?} is not supported; list only what to match, with / between folders"
                ));
            }
            let anchored = written.trim().trim_start_matches("./").trim_matches('/');
            let mut forms = vec![anchored.to_owned()];
            if written.trim().ends_with('/') || !anchored.contains(['*', '?']) {
                forms.push(format!("{anchored}/**"));
            }
            for form in forms {
                let glob = GlobBuilder::new(&form).literal_separator(true).build();
                matcher.add(
                    glob.map_err(|error| {
                        format!("{written:?} is not a glob ({}); correct it", error.kind())
                    })?,
                );
            }
        }
        Ok(Self { globs, matcher: matcher.build().map_err(|error| error.to_string())? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_are_anchored_and_only_two_stars_cross_a_folder() {
        for (glob, path, expected) in [
            ("db/**", "db/a/b.sql", true),
            ("db/*", "db/a/b.sql", false),
            ("*.sql", "db/b.sql", false),
            ("**/*.sql", "b.sql", true),
            ("/db/", "db/a/b.sql", true),
            ("./db", "db/b.sql", true),
            ("db", "src/db/b.sql", false),
            ("db", SourceFile::POLICY, true),
        ] {
            let paths = ReviewPaths::try_from(vec![glob.to_owned()]).unwrap();
            assert_eq!(paths.matches(path), expected, "{glob} on {path}");
        }
        assert!(ReviewPaths::try_from(vec!["db/[a".to_owned()]).unwrap_err().contains("is not a glob"));
    }
}
