//! The rules, and the engine that runs them over a snapshot.
//!
//! The audience rules have two limits. Names are text and not logins, so a name is a claim and never
//! proof of identity. And nothing here can see chat, or whether anyone read a mention, so no rule
//! reports silence.

mod all;
mod assessment;
mod duplicate;
mod engine;
pub mod follow_ups;
mod member;
pub mod overlaps;
mod pull_report;
mod red_bases;
mod rule;

mod late_finding;
mod misaddressed;
mod overdue;
mod review_loop;
mod self_review;
mod stranger_unprompted;
mod teams;
mod unaddressed_finding;
mod unassigned;
mod unknown_name;
mod unprompted_request;

pub use all::RULES;
pub use assessment::{Assessment, assess, assess_so_far};
pub use engine::{explain, judge, judge_every_move, judge_with};
pub use member::{all as members, look_up as look_up_member};
pub use rule::Rule;
pub use teams::needs as to_know_teams;
