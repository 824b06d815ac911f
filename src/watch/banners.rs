//! The lines above the list: what nobody may miss, whatever is selected or searched for.

use super::state::{Freshness, State};
use crate::model::Name;
use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::render::problems;
use crate::text::phrase::{self, count};

const MOST_RED_BASES: usize = 2;

pub fn of(state: &State) -> Vec<Paragraph> {
    let sheet = &state.sheet;
    let mut banners = Vec::new();
    let mut add = |sign: &str, tone, text: String| {
        banners.push(Paragraph::new(Flow::Clip, [Run::ours(sign, tone), Run::theirs(text, Tone::Plain)]));
    };
    // With no rows, the problems have the whole screen.
    if !sheet.rows.is_empty()
        && let Some(first) = problems::by_cause(&sheet.problems).into_iter().next()
    {
        add("? Press i for all:", Tone::Danger, first);
    }
    if let Some(pause) = state.slowed_to {
        let pause = phrase::pause(pause);
        add(
            "!",
            Tone::Warning,
            format!("The token's rate limit is running low, so the next read waits {pause}."),
        );
    }
    for sentence in sheet.red_bases.iter().take(MOST_RED_BASES) {
        add("✗", Tone::Danger, sentence.clone());
    }
    if sheet.red_bases.len() > MOST_RED_BASES {
        add("✗", Tone::Danger, "More bases are red. Press i for all of them.".into());
    }

    let filter = state.filter();
    let at_risk = sheet.rows.iter().filter(|row| row.at_risk && filter.keeps(&row.place));
    let at_risk: Vec<&str> = at_risk.map(|row| row.name.as_str()).collect();
    if !at_risk.is_empty() {
        add("!", Tone::Danger, format!("Armed to merge over an open finding: {}", at_risk.join(", ")));
    }
    if let Some(warning) = filter.member.as_ref().and_then(|member| about_the_member(state, member)) {
        add("!", Tone::Warning, warning);
    }
    banners
}

/// Why a member's list may be shorter than their work.
fn about_the_member(state: &State, member: &Name) -> Option<String> {
    let sheet = &state.sheet;
    let is_read = matches!(state.freshness, Freshness::Read(_) | Freshness::Replayed);
    if !is_read || sheet.is_blank() || member.is_blank() {
        return None;
    }
    let hidden =
        sheet.rows.iter().filter(|row| row.has_unknown_team && !row.place.movers.contains(member)).count();
    if hidden > 0 {
        return Some(format!(
            "{member} may be in a team that is asked to review {}.",
            count(hidden, "more pull request")
        ));
    }
    let hint = phrase::suggestion(member.as_str(), sheet.members.iter().map(Name::as_str));
    (!sheet.members.contains(member)).then(|| format!("Nobody on this board is called {member}{hint}."))
}
