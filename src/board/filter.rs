//! Narrows and sorts the board. The printed board and the live one both go through here.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use strum::IntoEnumIterator;

use super::place::{GroupId, Place};
use crate::model::Name;
use crate::policy::any_label;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Sort {
    /// The longest wait first
    #[default]
    Oldest,
    /// The shortest wait first
    Newest,
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Whose moves to show.
    pub member: Option<Name>,
    pub author: Option<Name>,
    /// A pull request must have all of these.
    pub labels: Vec<String>,
    pub sort: Sort,
}

impl Filter {
    pub fn narrows(&self) -> bool {
        self.member.is_some() || self.author.is_some() || !self.labels.is_empty()
    }

    pub fn keeps(&self, place: &Place) -> bool {
        // The member may be one of the maintainers whom the policy does not name.
        let is_for_the_member = self.member.is_none() || self.is_own_move(place) || place.is_any_maintainers;
        is_for_the_member && self.keeps_for_any_member(place)
    }

    pub fn keeps_for_any_member(&self, place: &Place) -> bool {
        // A red base holds up every pull request, whatever its suspect's author and labels.
        if place.has_made_its_base_red {
            return true;
        }
        if self.author.is_some() && self.author != place.author {
            return false;
        }
        // One whose labels could not be read may have them.
        let Some(labels) = &place.labels else { return true };
        self.labels.iter().all(|wanted| any_label(labels, std::slice::from_ref(wanted)))
    }

    fn is_own_move(&self, place: &Place) -> bool {
        self.member.as_ref().is_some_and(|member| place.movers.contains(member))
    }

    /// Every group in the order in which it is shown, empty ones too, with those of `items` that this keeps.
    pub fn arrange<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        place_of: impl Fn(&T) -> &Place,
    ) -> Vec<(GroupId, Vec<T>)> {
        let mut by_id: BTreeMap<GroupId, Vec<T>> = GroupId::iter().map(|id| (id, Vec::new())).collect();
        for item in items {
            if self.keeps(place_of(&item)) {
                by_id.entry(place_of(&item).group).or_default().push(item);
            }
        }
        let mut groups: Vec<(GroupId, Vec<T>)> = by_id.into_iter().collect();
        for (_, items) in &mut groups {
            items.sort_by_key(|item| place_of(item).since);
            if self.sort == Sort::Newest {
                items.reverse();
            }
        }
        groups.sort_by_cached_key(|(id, items)| {
            let has_own_moves = items.iter().any(|item| self.is_own_move(place_of(item)));
            (id.is_folded(), Reverse(has_own_moves))
        });
        groups
    }
}
