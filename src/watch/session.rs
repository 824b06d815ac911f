//! The loop: wait for events, update the state, carry out what it asks for, and draw.

use std::io;
use std::time::Duration;

use chrono::Utc;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::event::{Effect, Event, Message};
use super::state::State;
use super::terminal::Terminal;
use super::update::update;
use super::view::view;
use super::workers::{Events, Options, Workers};
use crate::model::Problem;

/// How often to see whether the board's age has changed.
const TICK: Duration = Duration::from_secs(10);

/// The board has closed, and the terminal is as it was.
pub struct Ending {
    /// What the board on the screen lacked.
    pub problems: Vec<Problem>,
    /// How many commands are still at work on an order.
    pub running: usize,
    events: UnboundedReceiver<Event>,
}

pub async fn run(options: &Options) -> io::Result<Ending> {
    let mut terminal = Terminal::enter()?;
    let (sender, mut events) = mpsc::unbounded_channel();
    let workers = Workers::start(options, Events(sender))?;
    let mut state = State::new(options.request.clone(), options.command.is_some(), options.unfolds_all);
    let mut next = Some(Event::Resize(terminal.size()?));
    'frames: loop {
        update(&mut state, Event::Clock(Utc::now()));
        // Keys that came together, as when one is held down, share a frame.
        while let Some(event) = next.take().or_else(|| events.try_recv().ok()) {
            match update(&mut state, event) {
                None => {}
                Some(Effect::Quit) => break 'frames,
                Some(Effect::Abort) => {
                    options.stop.request();
                    break 'frames;
                }
                Some(Effect::ReadNow) => workers.read_now(),
                Some(Effect::Repaint) => terminal.forget_the_screen(),
                Some(Effect::Open(url)) => workers.open(url)?,
                Some(Effect::ReadOrder(chosen)) => workers.read_order(chosen)?,
                Some(Effect::Copy(text)) => terminal.copy(&text)?,
                Some(Effect::HandOver(chosen, member)) => {
                    workers.hand_over(chosen, member, state.sheet.loads.clone())?;
                }
            }
        }
        terminal.draw(view(&state, options.has_colour))?;
        next = match options.stop.allow_during(tokio::time::timeout(TICK, events.recv())).await {
            Ok(event) => event.ok().flatten(),
            Err(_) => Some(Event::Interrupted),
        };
    }
    Ok(Ending { problems: state.sheet.problems, running: state.handing_over.len(), events })
}

impl Ending {
    /// Waits for the commands that are still at work, so that no order is lost without a word. Returns why any failed.
    pub async fn finish(&mut self) -> Vec<String> {
        let mut failures = Vec::new();
        while self.running > 0
            && let Some(event) = self.events.recv().await
        {
            if let Event::HandedOver(_, message) = event {
                self.running -= 1;
                if let Message::Failure(failure) = message {
                    failures.push(failure);
                }
            }
        }
        failures
    }
}
