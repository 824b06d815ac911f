//! The list of members to pick from.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::board::Filter;
use crate::model::Name;
use crate::render::live::{Sheet, without_case};

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// `None` stands for everyone.
    pub member: Option<Name>,
    /// How many of the moves on the board are theirs.
    pub moves: usize,
}

/// It keeps its choices while it is open, so that a read cannot move them under the cursor.
#[derive(Debug, PartialEq)]
pub struct Picker {
    pub all: Vec<Choice>,
    pub typed: String,
    pub cursor: usize,
}

impl Picker {
    /// The busiest members come first, and the cursor is on whoever is picked now.
    pub fn new(sheet: &Sheet, filter: &Filter) -> Self {
        let mut moves: HashMap<&Name, usize> = sheet.members.iter().map(|name| (name, 0)).collect();
        let mut everyones = 0;
        for row in sheet.rows.iter().filter(|row| filter.keeps_for_any_member(&row.place)) {
            everyones += 1;
            row.place.movers.iter().for_each(|name| *moves.entry(name).or_default() += 1);
        }
        let mut all: Vec<Choice> =
            moves.into_iter().map(|(name, moves)| Choice { member: Some(name.clone()), moves }).collect();
        all.sort_by_cached_key(|choice| (Reverse(choice.moves), choice.member.clone()));
        all.insert(0, Choice { member: None, moves: everyones });
        let cursor = all.iter().position(|choice| choice.member == filter.member).unwrap_or(0);
        Self { all, typed: String::new(), cursor }
    }

    /// Those whose name holds what was typed. A name that was typed in full comes first.
    pub fn choices(&self) -> Vec<&Choice> {
        let name = Name::new(&self.typed);
        if name.is_blank() {
            return self.all.iter().collect();
        }
        let typed = without_case(name.as_str());
        let fits = |member: &Name| without_case(member.as_str()).contains(&typed);
        let mut choices: Vec<&Choice> =
            self.all.iter().filter(|choice| choice.member.iter().any(fits)).collect();
        choices.sort_by_key(|choice| choice.member.as_ref() != Some(&name));
        choices
    }

    pub fn step(&mut self, steps: isize) {
        self.cursor = self.cursor.saturating_add_signed(steps).min(self.choices().len().saturating_sub(1));
    }
}
