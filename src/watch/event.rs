//! What can happen to the live board, and what it can ask for.

use std::time::Duration;

use crossterm::event::KeyEvent;
use ratatui::layout::Size;

use crate::model::{Link, Name, Target, Time};
use crate::render::live::Sheet;

pub enum Event {
    Key(KeyEvent),
    Paste(String),
    Resize(Size),
    Clock(Time),
    /// What the cache had, before the first read has ended.
    Recalled(Box<Sheet>),
    Activity(Activity),
    Read {
        sheet: Box<Sheet>,
        /// When the read began, by this machine's clock. `None` if it came from a snapshot.
        at: Option<Time>,
        /// The time until the next read, if low points have made that longer than the interval.
        slowed_to: Option<Duration>,
    },
    /// An order has been read, and is ready for the clipboard.
    Order {
        name: String,
        text: String,
    },
    HandedOver(Target, Message),
    Message(Message),
    /// A signal has come, or the terminal has gone.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Idle,
    Reading {
        done: usize,
        listed: usize,
    },
    /// GitHub makes us wait. This says how long, and for what.
    Waiting(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// It goes with the next key.
    Note(String),
    /// It stays until it is dismissed, so that someone who is busy scrolling cannot miss it.
    Failure(String),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Leave, and let the commands that are running end.
    Quit,
    /// Leave, and stop them.
    Abort,
    ReadNow,
    Repaint,
    Open(Link),
    ReadOrder(Chosen),
    Copy(String),
    HandOver(Chosen, Name),
}

/// The pull request that a key was pressed on.
#[derive(Debug, PartialEq)]
pub struct Chosen {
    pub target: Target,
    /// As the list shows it.
    pub name: String,
}
