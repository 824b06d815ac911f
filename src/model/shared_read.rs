//! What a read leaves in the cache, so that other processes can take it as their own.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, Login, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedRead {
    /// Stands for the token, the policy and all else that two processes must have in common.
    pub key: Fingerprint,
    pub pace: Pace,
    pub viewer: Option<Login>,
}

/// What the next poll is timed by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// By this machine's clock, before the first request.
    pub began: Time,
    pub points_spent: u64,
    pub points_left: Option<PointsLeft>,
}

/// What is left of the token's hourly points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointsLeft {
    pub remaining: u32,
    pub until_reset: Duration,
}
