//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, BufWriter, Stdout};

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::{Hide, Show};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

pub struct Terminal {
    backend: CrosstermBackend<BufWriter<Stdout>>,
    /// What is on the screen, if that is known.
    shown: Option<Buffer>,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // With the lock held to the end, no other thread can draw over the message.
            let _stdout = io::stdout().lock();
            restore();
            report(panic);
            // Otherwise a panic in a reader would leave a board that never changes.
            std::process::exit(101);
        }));
        terminal::enable_raw_mode()?;
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let entered = Self { backend, shown: None };
        // A terminal may give some character more columns than we do, which must not scroll the screen.
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        // Windows' old console cannot tell a paste from typing, and the board works without that.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(entered)
    }

    pub fn size(&self) -> io::Result<Size> {
        self.backend.size()
    }

    /// Sends only what differs from the screen, and nothing at all if nothing does.
    pub fn draw(&mut self, next: Buffer) -> io::Result<()> {
        if self.shown.as_ref() == Some(&next) {
            return Ok(());
        }
        // This keeps a terminal from showing half a frame.
        queue!(self.backend, BeginSynchronizedUpdate)?;
        let shown = match self.shown.take() {
            Some(shown) if shown.area == next.area => shown,
            _ => {
                queue!(self.backend, Clear(ClearType::All))?;
                Buffer::empty(next.area)
            }
        };
        self.backend.draw(shown.diff_iter(&next))?;
        self.shown = Some(next);
        execute!(self.backend, EndSynchronizedUpdate)
    }

    /// Makes the next draw a whole one.
    pub fn forget_the_screen(&mut self) {
        self.shown = None;
    }

    /// It asks the terminal to do it, which works over SSH too.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.backend, CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal has gone, there is nothing to restore and nowhere to say so.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), EnableLineWrap, LeaveAlternateScreen, Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IN_A_TERMINAL: &str = "PANIC_IN_A_TERMINAL";

    /// It runs itself again in a terminal of its own, where it panics.
    #[test]
    fn a_panic_in_any_thread_restores_the_terminal_and_ends_the_program() {
        if std::env::var_os(IN_A_TERMINAL).is_some() {
            let _terminal = Terminal::enter().unwrap();
            let _ = std::thread::spawn(|| panic!("on purpose")).join();
            std::process::exit(0);
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios().unwrap().local_flags;
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_in_any_thread_restores", "--nocapture"]);
        command.env(IN_A_TERMINAL, "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        let mut terminal = vt100::Parser::default();
        terminal.process(&output);
        let screen = terminal.screen();
        assert!(screen.contents().contains("on purpose"), "{}", screen.contents());
        assert_eq!((screen.alternate_screen(), screen.hide_cursor()), (false, false));
        assert_eq!(
            (child.wait().unwrap().exit_code(), pty.master.get_termios().unwrap().local_flags),
            (101, modes)
        );
    }
}
