//! A first policy, with the agents' names that a team's descriptions already use.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use crate::model::Name;
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;

/// What people write while nobody has been chosen.
const PLACEHOLDERS: [&str; 10] =
    ["tbd", "tba", "todo", "none", "nobody", "n/a", "unassigned", "anyone", "any", "name"];

/// The names on a description's `Owner:`, `Reviewer:` and `Written-by:` lines.
pub fn names_in(description: &str) -> IndexSet<Name> {
    let header = Header::read(&Document::parse(description));
    let named = [Key::Owner, Key::Reviewer, Key::WrittenBy].into_iter().flat_map(|key| header.names(key));
    let is_a_name =
        |name: &&Name| name.key().contains(char::is_alphanumeric) && !PLACEHOLDERS.contains(&name.key());
    named.filter(is_a_name).cloned().collect()
}

/// Each name in its most usual spelling, with the number of descriptions that have it. The most frequent come first.
pub fn writers<'a>(descriptions: impl IntoIterator<Item = &'a str>) -> Vec<(Name, usize)> {
    let mut spellings = IndexMap::<Name, IndexMap<String, usize>>::new();
    for name in descriptions.into_iter().flat_map(names_in) {
        let spelling = name.to_string();
        *spellings.entry(name).or_default().entry(spelling).or_default() += 1;
    }
    let mut writers = Vec::new();
    for counts in spellings.into_values() {
        let usual = counts.iter().min_by_key(|(_, count)| Reverse(**count));
        writers.extend(usual.map(|(spelling, _)| (Name::new(spelling), counts.values().sum())));
    }
    writers.sort_by(|(name, count), (other, other_count)| (other_count, name).cmp(&(count, other)));
    writers
}

/// It is strict JSON, since other tools read this file too.
pub fn starter<'a>(writers: impl IntoIterator<Item = &'a Name>) -> String {
    let quoted: Vec<String> =
        writers.into_iter().map(|name| serde_json::Value::from(name.as_str()).to_string()).collect();
    format!(
        r#"{{
  "writers": [{}],
  "reviewers": [],
  "maintainers": [],
  "selfReview": [],
  "sweep": {{
    "quiet_period": "20m",
    "hold_labels": ["do-not-merge"],
    "overdue_after": "3d",
    "max_review_rounds": 4,
    "ignore": {{ "labels": [], "authors": [], "commenters": [] }}
  }}
}}
"#,
        quoted.join(", ")
    )
}
