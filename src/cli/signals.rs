//! Turns Ctrl-C and similar signals into a request to stop, for the commands that must tidy up first.

use std::io;

use crate::app::Stop;
use crate::model::{Failure, ProblemKind};

pub fn stop_on_signal() -> Result<Stop, Failure> {
    let stop = Stop::default();
    listen(&stop).map_err(|error| {
        Failure::new(ProblemKind::Interrupted, format!("cannot listen for signals: {error}"))
    })?;
    Ok(stop)
}

#[cfg(unix)]
fn listen(stop: &Stop) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()] {
        let (mut signals, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move {
            signals.recv().await;
            stop.request();
        });
    }
    Ok(())
}

#[cfg(windows)]
fn listen(stop: &Stop) -> io::Result<()> {
    use tokio::signal::windows::{ctrl_break, ctrl_c};
    let (mut interrupts, mut breaks, stop) = (ctrl_c()?, ctrl_break()?, stop.clone());
    tokio::spawn(async move {
        tokio::select! { _ = interrupts.recv() => {}, _ = breaks.recv() => {} }
        stop.request();
    });
    Ok(())
}
