//! A top-level comment or review body, which is a finding only if it clearly asserts a defect.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::assessment::{Assessment, Claim, Reason, Weight};
use super::claims;
use super::gist;
use super::labels::{self, Label};
use super::profile::Profile;
use super::sections::{Zone, Zones, lower_case};
use crate::model::Severity;
use crate::text::markdown::Document;
use crate::text::verdict::{self, Stated};
use crate::text::{Pattern, compile};

/// Past this many, claims and inline comments are not compared, which keeps the work linear.
const MOST_COMPARED: usize = 100;

/// The worst defect that a bot asserts. For a review, `inline` holds the bodies of its own inline comments.
pub fn by_bot(document: &Document, profile: &Profile, inline: Option<&[&str]>) -> Assessment {
    let claims = claims::find(document, profile);
    if claims.found.is_empty() {
        return Assessment::none(claims.otherwise);
    }
    let retells = claims.linked_threads > 0
        || inline.is_some_and(|inline| !inline.is_empty() || profile.review_repeats_inline);
    let inline = inline.unwrap_or_default();
    let inline_words: Vec<_> = inline.iter().take(MOST_COMPARED).map(|body| words(body)).collect();
    let gist_of = |claim: &Claim| match gist::from_line(document, claim.line, profile) {
        // A verdict may come last, after what it is about.
        nothing if nothing.is_empty() => gist::summary(document, profile),
        gist => gist,
    };
    let repeats = |claim: &Claim| {
        let claim_words = words(&gist_of(claim));
        inline_words.iter().any(|comment| claim_words.intersection(comment).count() * 2 > claim_words.len())
    };
    let stands = |(index, claim): &(usize, &Claim)| match claim.weight {
        Weight::Own => true,
        Weight::Labelled => inline.is_empty() || *index >= MOST_COMPARED || !repeats(claim),
        Weight::Count(count) => count > inline.len().max(claims.linked_threads) + claims.nits,
        Weight::Summary if claim.reason == Reason::Labelled => inline.is_empty(),
        Weight::Summary => !retells,
        Weight::Aside => !retells && !claims.approves,
    };
    let standing = claims.found.iter().enumerate().filter(stands).map(|(_, claim)| claim);
    match standing.min_by_key(|claim| claim.severity.unwrap_or(Severity::P3)) {
        Some(worst) => Assessment::finding(worst.reason, worst.severity, gist_of(worst)),
        None if retells => Assessment::none(Reason::RepeatsInline),
        None => Assessment::none(claims.otherwise),
    }
}

/// A bot's `Verdict:` lines, without those of the earlier rounds that it keeps in a fold.
pub fn bots_verdict(document: &Document, profile: &Profile) -> Option<Stated> {
    let history = LazyCell::new(|| {
        let zones = Zones::new(document, &lower_case(document), profile);
        document.lines.iter().map(|line| zones.of_section(line) == Zone::History).collect::<Vec<bool>>()
    });
    verdict::read_from(document, |line| !history[line])
}

static DO_NOT_MERGE: Pattern = Pattern::new(|| compile(r"^\W*(please,? )?(do not|don.t) merge\b"));

/// People talk about findings all the time, so only a line that opens with a label makes one.
pub fn by_person(document: &Document) -> Assessment {
    let profile = Profile::plain();
    let texts = lower_case(document);
    let mut zones = Zones::new(document, &texts, profile);
    let mut worst: Option<(Severity, usize)> = None;
    for (index, line) in document.lines.iter().enumerate() {
        if zones.of(line, &texts[index]).is_silent() || !line.is_live() {
            continue;
        }
        let holds = |label: &Label| {
            label.opens_line && label.is_blocking() && claims::has_content(label, document, index, profile)
        };
        let labelled = labels::find(line, profile).into_iter().find(holds).map(|label| label.severity);
        let severity = labelled.or_else(|| DO_NOT_MERGE.is_match(&texts[index]).then_some(Severity::P1));
        if let Some(severity) = severity.filter(|severity| worst.is_none_or(|(known, _)| *severity < known)) {
            worst = Some((severity, index));
        }
    }
    match worst {
        Some((severity, line)) => {
            Assessment::finding(Reason::Labelled, Some(severity), gist::from_line(document, line, profile))
        }
        None => Assessment::none(Reason::NoDefect),
    }
}

/// Scripts without spaces are cut into single characters.
fn words(text: &str) -> HashSet<String> {
    let all = unicode_segmentation::UnicodeSegmentation::unicode_words(text);
    all.filter(|word| word.len() > 2).map(str::to_lowercase).collect()
}
