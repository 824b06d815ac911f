//! The labels, parents and review bots that hold a pull request. Whose move and the gate both read this.

use super::context::Context;
use super::review_bots::{self, ReviewBots};
use crate::model::Number;

pub struct Holds<'a> {
    pub hold_label: Option<&'a String>,
    /// A label that gives the move to the owners.
    pub owner_label: Option<&'a String>,
    /// The open pull request that this one is stacked on.
    pub parent: Option<Number>,
    pub bots: ReviewBots,
}

impl<'a> Holds<'a> {
    pub fn of(context: &Context<'a>) -> Self {
        let labels = context.pull.details.labels.items();
        Self {
            hold_label: context.policy.hold_label(labels),
            owner_label: context.policy.owner_label(labels),
            parent: context.pull.parent(),
            bots: review_bots::read(context),
        }
    }
}
