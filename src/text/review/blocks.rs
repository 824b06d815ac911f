//! The blocks that bots keep in a pull request's description, between a pair of hidden comments.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::profile::Profile;
use crate::model::{Name, Oid};
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

/// This keeps the work linear, however deeply blocks are nested.
const MOST_MARKERS: usize = 200;

pub struct Block<'a> {
    /// The first word of its marker, in lower case: `greptile` for `<!-- greptile_comment -->`.
    pub name: String,
    pub text: &'a str,
    /// The commit that it says it is about.
    pub commit: Option<Oid>,
}

static MARKER: Pattern = Pattern::new(|| {
    compile(concat!(
        r"(?im)^[ \t]*<!--\s*(?<comment>(?:(?<closes>/|end[ _:-]+)|(?:begin|start)[ _:-]+)?",
        r"(?<marker>[a-z][a-z0-9_.:-]{0,60}?)(?:[ _:-]+(?:(?<ends>end)|begin|start))?)\s*-->",
    ))
});

/// A template has markers too, so a block must name a commit or a known bot.
pub fn blocks(description: &str) -> Vec<Block<'_>> {
    // Markers in a code block or a quotation are only shown.
    let hidden = LazyCell::new(|| Document::parse(description).hidden);
    let mut opened = HashMap::new();
    let mut blocks = Vec::new();
    for found in MARKER.captures_iter(description).take(MOST_MARKERS) {
        let (marker, place) = (found["marker"].to_lowercase(), found.get_match().range());
        if found.name("closes").or(found.name("ends")).is_none() {
            opened.insert(marker, place.end);
            continue;
        }
        let Some(start) = opened.remove(&marker) else { continue };
        let text = &description[start..place.start];
        let name = marker.split(['_', '.', ':', '-']).next().unwrap_or_default().to_owned();
        let commit = named_commit(text);
        let is_a_review = match Profile::of_name(&Name::new(&name)) {
            Some(profile) => profile.reviews && !profile.block_only_describes,
            None => commit.is_some(),
        };
        if is_a_review && hidden.iter().any(|comment| comment == &found["comment"]) {
            // An inner block ends first, and is read as a part of this one.
            blocks.retain(|(inner, _)| *inner < start);
            blocks.push((start, Block { name, text, commit }));
        }
    }
    blocks.into_iter().map(|(_, block)| block).collect()
}

/// The last one, since a footer names it and the text above may speak of others.
fn named_commit(text: &str) -> Option<Oid> {
    static COMMIT: Pattern = Pattern::new(|| {
        compile(r"(?i)(?:/commits?/|\b(?:commit|sha|reviewed(?: at| up to)?)\W{1,8})([0-9a-f]{7,40})\b")
    });
    COMMIT.captures_iter(text).last()?[1].parse().ok()
}
