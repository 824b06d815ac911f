//! What the pane beside or under the list holds.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::keys;
use super::list::Line;
use super::state::{Freshness, Mode, Page, State};
use crate::board::GroupId;
use crate::render::live::Row;
use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::render::{problems, words, wrap};
use crate::text::phrase::count;

pub struct Pane<'a> {
    pub title: Paragraph,
    opening: Vec<Paragraph>,
    body: Cow<'a, [Paragraph]>,
}

impl<'a> Pane<'a> {
    pub fn of(state: &'a State) -> Self {
        match (&state.mode, state.list.selected()) {
            (Mode::Reading(Page::Keys), _) => Self::titled("Keys", keys::page()),
            (Mode::Reading(Page::Problems), _) => {
                Self::titled("Problems and notes", problems_and_notes(state))
            }
            (_, Some(Line::Pull { row, .. })) => Self::of_row(&state.sheet.rows[row]),
            (_, Some(Line::Heading { group, .. })) => {
                Self::titled(words::group_title(group), summary(state, group))
            }
            (_, Some(Line::Gap) | None) => Self::titled("", why_the_list_is_empty(state)),
        }
    }

    fn titled(title: &str, body: Vec<Paragraph>) -> Self {
        let title = Paragraph::new(Flow::Clip, [Run::ours(title, Tone::Strong)]);
        Self { title, opening: Vec::new(), body: body.into() }
    }

    fn of_row(row: &'a Row) -> Self {
        let title = Paragraph::new(
            Flow::Clip,
            [Run::ours(&row.name, Tone::Label), Run::theirs(&row.title, Tone::Strong)],
        );
        let mut opening = Vec::new();
        if row.is_outdated {
            opening.push(
                Run::ours("The last read did not reach it, so this is how it was before.", Tone::Danger)
                    .into(),
            );
        }
        if row.details.is_empty() {
            opening.push(Run::ours("Its details are still being read.", Tone::Faint).into());
        }
        Self { title, opening, body: Cow::Borrowed(&row.details) }
    }

    pub fn lines(&self, width: u16) -> Vec<wrap::Line<'_>> {
        let paragraphs = self.opening.iter().chain(self.body.iter());
        paragraphs.flat_map(|paragraph| wrap::lines(paragraph, width.into())).collect()
    }
}

fn sentence(text: impl AsRef<str>) -> Paragraph {
    Run::theirs(text, Tone::Plain).into()
}

fn bullets(texts: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = Paragraph> {
    texts.into_iter().map(|text| Paragraph::new(Flow::Bullet, [Run::theirs(text, Tone::Plain)]))
}

/// Stands for a folded group.
fn summary(state: &State, group: GroupId) -> Vec<Paragraph> {
    const MOST_NAMED: usize = 20;
    let what = count(state.list.rows_of(group).len(), "pull request");
    let why = if group == GroupId::Dormant { words::dormancy(state.request.active) } else { String::new() };
    let mut by_author = BTreeMap::<&str, usize>::new();
    for row in state.rows_of(group) {
        *by_author.entry(row.owner.as_str()).or_default() += 1;
    }
    let mut by_author: Vec<(&str, usize)> = by_author.into_iter().collect();
    by_author.sort_by_key(|(_, number)| Reverse(*number));
    let mut page =
        vec![sentence(format!("{}. Press Space to unfold the group.", format!("{what} {why}").trim()))];
    page.extend(bullets(
        by_author.iter().take(MOST_NAMED).map(|(name, number)| format!("{number} by {name}")),
    ));
    if by_author.len() > MOST_NAMED {
        page.extend(bullets([format!("and some by {} more", by_author.len() - MOST_NAMED)]));
    }
    page
}

fn incomplete(state: &State) -> Vec<Paragraph> {
    let all = &state.sheet.problems;
    crate::render::page::incomplete(all).into_iter().chain(bullets(problems::by_cause(all))).collect()
}

fn problems_and_notes(state: &State) -> Vec<Paragraph> {
    let mut page = incomplete(state);
    if page.is_empty() {
        let has_read = state.freshness != Freshness::NothingYet;
        page.push(sentence(if has_read { "Everything was read." } else { "The first read has not ended." }));
    }
    for (title, texts) in [("Red bases", &state.sheet.red_bases), ("Notes", &state.sheet.notes)] {
        if !texts.is_empty() {
            page.extend([Paragraph::blank(), Run::ours(title, Tone::Label).into()]);
            page.extend(bullets(texts));
        }
    }
    page
}

/// Only a whole read may say that nothing is open.
fn why_the_list_is_empty(state: &State) -> Vec<Paragraph> {
    if !state.sheet.problems.is_empty() {
        return incomplete(state);
    }
    if state.freshness == Freshness::NothingYet || state.lacks_the_viewer() {
        return vec![sentence("Reading the pull requests…")];
    }
    let open = state.sheet.rows.iter().filter(|row| !row.place.group.is_of_merged_ones()).count();
    vec![sentence(words::empty_board(open))]
}
