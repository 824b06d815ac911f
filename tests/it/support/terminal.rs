//! Runs the binary in a real pseudo-terminal, and reads its screen as a terminal would show it.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

const FRAME_END: &str = "\x1b[?2026l";

struct Output {
    parser: vt100::Parser,
    bytes: Vec<u8>,
    has_ended: bool,
}

impl Output {
    /// Whether the program is between two frames.
    fn is_settled(&self) -> bool {
        self.bytes.ends_with(FRAME_END.as_bytes())
            || !self.parser.screen().alternate_screen()
            || self.has_ended
    }
}

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Arc<(Mutex<Output>, Condvar)>,
    first_modes: String,
}

impl Terminal {
    pub fn start(command: &Command, columns: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        builder.env("TERM", "xterm-256color");
        for (name, value) in command.get_envs() {
            builder.env(name, value.unwrap());
        }
        let first_modes = modes(&*pty.master);
        let child = pty.slave.spawn_command(builder).unwrap();
        let blank = Output {
            parser: vt100::Parser::new(nonzero(rows), nonzero(columns), 0),
            bytes: Vec::new(),
            has_ended: false,
        };
        let output = Arc::new((Mutex::new(blank), Condvar::new()));
        let (mut reader, shared) = (pty.master.try_clone_reader().unwrap(), output.clone());
        std::thread::spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            loop {
                let length = reader.read(&mut chunk).unwrap_or(0);
                let mut output = shared.0.lock().unwrap();
                output.parser.process(&chunk[..length]);
                output.bytes.extend(&chunk[..length]);
                output.has_ended = length == 0;
                shared.1.notify_all();
                if output.has_ended {
                    return;
                }
            }
        });
        Self { keyboard: pty.master.take_writer().unwrap(), master: pty.master, child, output, first_modes }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.output.0.lock().unwrap().parser.screen_mut().set_size(nonzero(rows), nonzero(columns));
        self.master.resize(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
    }

    /// Waits until the output passes `test`, and says whether it ever did.
    fn wait_until(&self, test: impl Fn(&Output) -> bool) -> bool {
        let (output, changed) = &*self.output;
        let is_pending = |output: &mut Output| !output.has_ended && !test(output);
        test(&changed.wait_timeout_while(output.lock().unwrap(), PATIENCE, is_pending).unwrap().0)
    }

    /// Waits for a whole frame whose text passes `test`, and returns that text.
    pub fn sees_that(&self, test: impl Fn(&str) -> bool) -> String {
        let seen = RefCell::new(String::new());
        let has_passed = self.wait_until(|output| {
            seen.replace(text_of(output.parser.screen()));
            output.is_settled() && test(&seen.borrow())
        });
        assert!(has_passed, "the screen stayed like this:\n{}", seen.borrow());
        seen.into_inner()
    }

    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn wait_for_a_frame_after(&self, bytes_sent: usize) {
        assert!(self.wait_until(|output| output.bytes.len() > bytes_sent && output.is_settled()));
    }

    pub fn sees(&self, text: &str) -> String {
        self.sees_that(|screen| screen.contains(text))
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.0.lock().unwrap().parser.screen().clone()
    }

    /// All that the program has sent, escapes included.
    pub fn sent(&self) -> String {
        String::from_utf8_lossy(&self.output.0.lock().unwrap().bytes).into_owned()
    }

    pub fn signal(&self, name: &str) {
        let process = self.child.process_id().unwrap().to_string();
        assert!(Command::new("sh").args(["-c", "kill -s $0 $1", name, &process]).status().unwrap().success());
    }

    /// Waits for the program to end, checks that it left the terminal as it found it, and returns its exit status.
    pub fn ends(&mut self) -> u32 {
        let has_ended = self.wait_until(|output| output.has_ended);
        let screen = self.screen();
        assert!(has_ended, "it is still running:\n{}", text_of(&screen));
        assert_eq!(
            (screen.alternate_screen(), screen.hide_cursor(), screen.bracketed_paste()),
            (false, false, false)
        );
        assert_eq!(modes(&*self.master), self.first_modes);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn nonzero(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).unwrap()
}

fn text_of(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1.get()).collect::<Vec<_>>().join("\n")
}

fn modes(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios().map(|modes| (modes.local_flags, modes.output_flags)))
}
