//! A front end's way to ask a use case to stop, so that it can first leave things safe.

use tokio::sync::watch;

use crate::model::{Failure, ProblemKind};

#[derive(Clone, Default)]
pub struct Stop(watch::Sender<bool>);

impl Stop {
    pub fn request(&self) {
        self.0.send_replace(true);
    }

    pub(super) fn check(&self) -> Result<(), Failure> {
        if *self.0.borrow() { Err(interrupted()) } else { Ok(()) }
    }

    /// Drops `work` if a stop is requested before it ends.
    pub async fn allow_during<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        let mut requests = self.0.subscribe();
        tokio::select! {
            biased;
            _ = requests.wait_for(|is_requested| *is_requested) => Err(interrupted()),
            output = work => Ok(output),
        }
    }
}

fn interrupted() -> Failure {
    Failure::new(ProblemKind::Interrupted, "stopped by a signal before it had finished; run again")
}
