//! The file in which `dispatch --state` remembers its deliveries.

use std::path::Path;

use super::files::{self, Lock, Versioned};
use crate::dispatch::History;
use crate::model::{Failure, Observer, ProblemKind};
use crate::text::saved;

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// Locked until it is dropped. With no path it remembers nothing.
#[derive(Default)]
pub struct DeliveryFile<'a> {
    pub history: History,
    file: Option<(&'a Path, Lock)>,
}

impl<'a> DeliveryFile<'a> {
    pub async fn open(path: Option<&'a Path>, observer: &Observer) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self::default()) };
        let lock = files::lock(path, observer).await.map_err(|cause| unusable(path, &cause))?;
        let history = read(path).map_err(|cause| {
            let remedy =
                "It was left as it is and nothing was delivered; moving it away invites everyone again";
            unusable(path, &format!("{cause}. {remedy}"))
        })?;
        Ok(Self { history, file: Some((path, lock)) })
    }

    pub fn save(&self) -> Result<(), Failure> {
        let Some((path, _)) = &self.file else { return Ok(()) };
        files::write_json(path, &Versioned { version: VERSION, value: &self.history })
            .map_err(|cause| unusable(path, &cause))
    }
}

fn read(path: &Path) -> Result<History, String> {
    if files::is_missing(path) {
        return Ok(History::default());
    }
    saved::versioned(&files::read(path, MAX_BYTES)?, VERSION)
}

fn unusable(path: &Path, cause: &str) -> Failure {
    Failure::new(ProblemKind::State, format!("{}: {cause}", path.display()))
}
