//! Review bots that are at work, or that are awaited and have not reviewed.

use super::search::Search;
use super::who::Who;
use crate::analysis::context::Context;
use crate::analysis::review_bots::{self, ReviewBots};
use crate::model::{Fact, Name, Obstacle, Reason, Task};

fn not_reviewed(context: &Context<'_>, bots: &ReviewBots, task: Task, who: Who) -> Obstacle {
    const REMEDY: &str =
        "Ask the bot again, or have a reviewer or maintainer comment `Ack: @LOGIN` to do without it.";
    let obstacle = context.obstacle(task, who).because("no review of the current work from");
    obstacle.naming(Name::join(&bots.missing)).holds(Reason::NotReviewed, REMEDY)
}

pub fn to_chase(search: &mut Search<'_, '_>) {
    let context = search.context;
    let Some(conversation) = context.conversation else { return };
    if context.policy.awaited_bots.is_empty() {
        return;
    }
    search.found.needs.extend([Fact::CheckList, Fact::Reactions]);
    let bots = review_bots::read(context);
    let pushed = conversation.last_pushed_at().max(context.pull.created_at);
    let is_overdue = context.now - pushed >= review_bots::PATIENCE && bots.running.is_empty();
    if bots.missing.iter().any(|bot| is_overdue || bots.has_skipped(bot)) {
        search.add(not_reviewed(context, &bots, Task::ChaseBot, Who::Maintainers));
    }
}

pub fn at_work(search: &mut Search<'_, '_>) {
    let (context, bots) = (search.context, review_bots::read(search.context));
    if !bots.running.is_empty() {
        let names: Vec<&str> = bots.running.iter().map(String::as_str).collect();
        let obstacle = context.obstacle(Task::WaitForBot, Who::Nobody).because("a review is under way by");
        let remedy = "It clears when the bot has finished, or after an hour.";
        search.add(obstacle.naming(names.join(", ")).holds(Reason::ReviewRunning, remedy));
    }
    if !bots.missing.is_empty() && !search.has_found(Task::ChaseBot) {
        search.add(not_reviewed(context, &bots, Task::WaitForBot, Who::Nobody));
    }
}
