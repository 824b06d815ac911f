//! Runs the user's command for one invitation: no shell, the invitation on stdin, and a time limit.

use std::io;
use std::process::Stdio;
use std::str::FromStr;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::dispatch::Invitation;
use crate::model::{Failure, ProblemKind};
use crate::render::json;

#[derive(Clone, Debug)]
pub struct Courier {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for Courier {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(line).ok_or("a quotation mark is not closed")?.into_iter();
        Ok(Self { program: words.next().ok_or("the command is empty")?, arguments: words.collect() })
    }
}

impl Courier {
    pub async fn deliver(&self, invitation: &Invitation, limit: Duration) -> Result<(), Failure> {
        let failed = |cause: String| {
            Failure::new(
                ProblemKind::Delivery,
                format!("{} was not invited: `{}` {cause}", invitation.member, self.program),
            )
        };
        let mut child =
            self.spawn().map_err(|error| failed(format!("could not be started ({error}); check --exec")))?;
        let stdin = child.stdin.take();
        let feed = async {
            // A command need not read its input.
            if let Some(mut stdin) = stdin {
                let _ = stdin.write_all(json::render(invitation).as_bytes()).await;
            }
        };
        match tokio::time::timeout(limit, async { tokio::join!(feed, child.wait()).1 }).await {
            Ok(Ok(status)) if status.success() => Ok(()),
            Ok(Ok(status)) => Err(failed(format!("failed ({status}); see its output above"))),
            Ok(Err(error)) => Err(failed(format!("was lost ({error})"))),
            Err(_) => {
                stop(&mut child).await;
                Err(failed(format!(
                    "was stopped after {}; have it hand the work off, or raise --exec-timeout",
                    humantime::format_duration(limit)
                )))
            }
        }
    }

    fn spawn(&self) -> io::Result<Child> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(io::stderr());
        #[cfg(unix)]
        command.process_group(0);
        command.spawn()
    }
}

/// On Unix this stops what the command started too, which would otherwise hold our stderr open.
async fn stop(child: &mut Child) {
    #[cfg(unix)]
    if let Some(group) = child.id().and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    let _ = child.kill().await;
}
