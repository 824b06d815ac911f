//! Everything that can take time. Each job has a thread of its own, and answers with an [`Event`].

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::layout::Size;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedSender;

use super::event::{Activity, Chosen, Event, Message};
use crate::app::watch::{Reading, Watcher};
use crate::app::{self, Patience, Source, Stop, UserCommand, hand_over};
use crate::model::{Link, Name, Observer, Progress};
use crate::orders::{Budget, Cursor, DEFAULT_BUDGET, Loads};
use crate::render;
use crate::text::phrase;

pub struct Options {
    pub source: Source,
    pub request: app::board::Request,
    pub interval: Duration,
    pub unfolds_all: bool,
    pub has_colour: bool,
    /// What `x` hands an order to.
    pub command: Option<UserCommand>,
    pub command_timeout: Duration,
    pub stop: Stop,
}

#[derive(Clone)]
pub struct Events(pub UnboundedSender<Event>);

impl Events {
    /// Once the board has closed, nobody is left to tell, and the threads end with the program.
    fn send(&self, event: Event) {
        let _ = self.0.send(event);
    }
}

pub struct Workers<'a> {
    options: &'a Options,
    events: Events,
    read_now: Arc<Notify>,
}

impl<'a> Workers<'a> {
    /// Starts to read GitHub and the keyboard.
    pub fn start(options: &'a Options, events: Events) -> io::Result<Self> {
        let workers = Self { options, events, read_now: Arc::default() };
        workers.keep_reading()?;
        let events = workers.events.clone();
        std::thread::Builder::new().spawn(move || read_the_keyboard(&events))?;
        Ok(workers)
    }

    /// If a read is under way, another follows it, since that one may have missed the news.
    pub fn read_now(&self) {
        self.read_now.notify_one();
    }

    fn keep_reading(&self) -> io::Result<()> {
        let (interval, read_now) = (self.options.interval, self.read_now.clone());
        let source = self.source(progress_to(self.events.clone()));
        let is_live = source.is_live();
        let mut watcher = Watcher::new(source, self.options.request.clone(), interval);
        self.in_the_background(async move |events| {
            watcher.recall(|sheet| events.send(Event::Recalled(Box::new(sheet))));
            let mut last_read = None;
            loop {
                let Reading { sheet, began, next } = watcher.read(last_read).await;
                let at = is_live.then_some(began);
                events.send(Event::Read { sheet: Box::new(sheet), at, slowed_to: next.slowed_to });
                last_read = tokio::select! {
                    () = read_now.notified() => None,
                    () = tokio::time::sleep(next.pause), if is_live => Some(began),
                };
            }
        })
    }

    pub fn open(&self, url: Link) -> io::Result<()> {
        self.in_the_background(async move |events| {
            if let Err(cause) = app::browser::open(&url).await {
                events.send(Event::Message(Message::Failure(cause)));
            }
        })
    }

    /// The order is the one that `show` prints.
    pub fn read_order(&self, Chosen { target, name }: Chosen) -> io::Result<()> {
        let source = self.source(Arc::new(|_| {})).pointed_at(&target);
        self.in_the_background(async move |events| {
            let measure = |orders: &_| render::orders::render(orders).len();
            let budget = Budget { bytes: DEFAULT_BUDGET, bytes_of_an_error: None, measure };
            let request =
                app::show::Request { budget, after: Cursor::default(), patience: Patience::default() };
            let shown = app::show::run(&source, &request).await.orders;
            events.send(match shown.problems.first() {
                Some(problem) => Event::Message(Message::Failure(format!("Nothing was copied: {problem}"))),
                None => Event::Order { name, text: render::orders::render(&shown) },
            });
        })
    }

    pub fn hand_over(&self, Chosen { target, name }: Chosen, member: Name, loads: Loads) -> io::Result<()> {
        let Options { command: Some(command), command_timeout, stop, .. } = self.options else {
            return Ok(());
        };
        let source = self.source(Arc::new(|_| {}));
        let request = hand_over::Request {
            pull_request: target,
            member,
            loads,
            command: command.clone(),
            command_timeout: *command_timeout,
            stop: stop.clone(),
        };
        self.in_the_background(async move |events| {
            let message = match hand_over::run(&source, &request).await {
                Ok(()) => Message::Note(format!("{name} was handed to {}.", request.member)),
                Err(failure) => Message::Failure(format!("{name}: {failure}")),
            };
            events.send(Event::HandedOver(request.pull_request, message));
        })
    }

    /// The command line's own observer writes to the terminal, which would wreck the screen.
    fn source(&self, observer: Observer) -> Source {
        let mut source = self.options.source.clone();
        source.connection.observer = observer;
        source
    }

    /// Judging thousands of pull requests never yields, so a task on the screen's thread would not do.
    fn in_the_background(&self, job: impl AsyncFnOnce(Events) + Send + 'static) -> io::Result<()> {
        // Reads were written for the main thread, which has this much.
        const STACK_BYTES: usize = 8 << 20;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let events = self.events.clone();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || runtime.block_on(job(events)))?;
        Ok(())
    }
}

fn read_the_keyboard(events: &Events) {
    while let Ok(input) = event::read() {
        match input {
            event::Event::Key(key) if key.kind == KeyEventKind::Release => {}
            // A key that comes straight after Esc arrives as that key with Alt, which the board has no use for.
            event::Event::Key(key)
                if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT
                    && key.code.as_char().is_some() =>
            {
                events.send(Event::Key(KeyCode::Esc.into()));
                events.send(Event::Key(key.code.into()));
            }
            event::Event::Key(key) => events.send(Event::Key(key)),
            event::Event::Paste(text) => events.send(Event::Paste(text)),
            event::Event::Resize(width, height) => events.send(Event::Resize(Size::new(width, height))),
            _ => {}
        }
    }
    events.send(Event::Interrupted);
}

/// The counts are sent with each reply, and not for each pull request, which would be thousands of frames.
fn progress_to(events: Events) -> Observer {
    let (done, listed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    Arc::new(move |progress| match progress {
        Progress::Listed => _ = listed.fetch_add(1, Ordering::Relaxed),
        Progress::Read => _ = done.fetch_add(1, Ordering::Relaxed),
        Progress::ReadStarted => {
            done.store(0, Ordering::Relaxed);
            listed.store(0, Ordering::Relaxed);
            events.send(Event::Activity(Activity::Reading { done: 0, listed: 0 }));
        }
        Progress::Request { .. } => {
            let (done, listed) = (done.load(Ordering::Relaxed), listed.load(Ordering::Relaxed));
            events.send(Event::Activity(Activity::Reading { done, listed }));
        }
        Progress::Waiting { why, wait } => {
            events.send(Event::Activity(Activity::Waiting(phrase::waiting(why, wait))))
        }
        Progress::Warning(warning) => events.send(Event::Message(Message::Note(warning.into()))),
        _ => {}
    })
}
