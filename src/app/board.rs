//! `board`: every open pull request, grouped by who must act.

use super::member::Member;
use super::source::{Reuse, Source, Wanted, by_assessment};
use crate::board::{self, Board, Options};
use crate::model::Fact;
use crate::rules;

pub struct Request {
    pub member: Option<Member>,
    pub options: Options,
    /// Reuse nothing from the cache.
    pub refresh: bool,
}

pub async fn run(source: &Source, request: &Request) -> Board {
    let needs_teams = request.member.is_some();
    let needs_labels = request.options.label.is_some();
    let needs = by_assessment(move |assessment| {
        let mut needs = assessment.to_read();
        needs.extend(needs_labels.then_some(Fact::Labels));
        needs.insert(Fact::Files);
        if needs_teams {
            needs.extend(rules::to_know_teams(&assessment.turn));
        }
        needs
    });
    let follow_up_needs = by_assessment(move |assessment| {
        let mut needs = rules::follow_ups::needs(assessment);
        needs.extend(needs_labels.then_some(Fact::Labels));
        needs
    });
    let wanted = Wanted {
        follow_ups: Some(&follow_up_needs),
        reuse: Reuse::Cache { refresh: request.refresh },
        viewer: request.member == Some(Member::Me),
        ..Wanted::open(&needs)
    };
    let loaded = source.load(wanted).await;
    let mut judged = board::judge(&loaded.snapshot, &request.options);
    loaded.account_in(&mut judged.report);
    let member = request.member.as_ref().map(|member| member.resolve(&loaded, &mut judged.report));
    judged.arrange(&loaded.snapshot, member, request.options.clone())
}
