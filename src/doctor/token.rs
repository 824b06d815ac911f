//! The token: what kind it is, how long it will last, and whether the clocks agree.

use chrono::{NaiveDate, TimeDelta};

use super::checkup::{Check, Id, Status};
use crate::model::{Login, Time};
use crate::text::phrase;

/// Fewer points than this do not cover the gate's reserve and a sweep of a busy repository.
const FEW_POINTS: u32 = 200;

/// All that is known of the token, except the token itself.
pub struct Token {
    /// The variable or the command that gave it.
    pub origin: &'static str,
    pub kind: &'static str,
    pub login: Login,
    /// Only a classic token has them.
    pub scopes: Option<String>,
    /// As GitHub's header has it.
    pub expiry: Option<String>,
    pub points: Option<u32>,
    /// How far this machine's clock is ahead of GitHub's.
    pub skew: Option<TimeDelta>,
}

impl Token {
    pub fn kind_of(secret: &str) -> &'static str {
        let kinds = [
            ("ghp_", "a classic personal token"),
            ("github_pat_", "a fine-grained personal token"),
            ("gho_", "an OAuth token, as gh's login is"),
            ("ghu_", "an app's token for a user"),
            ("ghs_", "an app's or a workflow's token"),
        ];
        kinds
            .into_iter()
            .find(|(prefix, _)| secret.starts_with(prefix))
            .map_or("of an unknown kind", |(_, kind)| kind)
    }

    /// Whether its scopes let it write to a repository. `None` if it is of a kind that does not say.
    pub(super) fn has_write_scope(&self) -> Option<bool> {
        Some(self.scopes.as_ref()?.split(',').any(|scope| scope.trim() == "repo"))
    }

    pub fn checks(&self, now: Time) -> Vec<Check> {
        let mut facts =
            format!("The token from {} is {}, and acts as {}.", self.origin, self.kind, self.login);
        facts.extend(
            self.scopes.as_ref().map(|scopes| {
                format!(" Its scopes are: {}.", if scopes.is_empty() { "none" } else { scopes })
            }),
        );
        let expiry = self
            .expiry
            .as_ref()
            .and_then(|text| NaiveDate::parse_and_remainder(text, "%Y-%m-%d").ok())
            .map(|(day, _)| day);
        facts.extend(expiry.map(|day| format!(" It expires on {day}.")));
        facts.extend(self.points.map(|points| format!(" It has {points} points left this hour.")));

        let mut warnings = Vec::new();
        if expiry.is_some_and(|day| (day - now.date_naive()).num_days() <= 7) {
            warnings.push("It expires within a week. Make a new one before then.".to_owned());
        }
        if self.points.is_some_and(|points| points < FEW_POINTS) {
            warnings.push(
                "Its hourly rate limit is nearly used up. Wait for the next hour, or give pr-sweep a token of its own."
                    .into(),
            );
        }
        match self.skew.map(|skew| skew.abs()) {
            Some(skew) if skew > TimeDelta::minutes(2) => warnings.push(format!(
                "This machine's clock is {} away from GitHub's, which can make the gate wait too long. Set the clock.",
                phrase::span(skew)
            )),
            Some(_) => facts += " The clock agrees with GitHub's.",
            None => {}
        }
        let warnings = warnings.into_iter().map(|warning| Check::new(Id::Token, None, Status::Warn, warning));
        [Check::new(Id::Token, None, Status::Ok, facts)].into_iter().chain(warnings).collect()
    }
}
