//! Output: lines that scroll, and on a terminal a prompt whose clocks tick.

use std::io::{IsTerminal, Write, stdin, stdout};

pub(super) struct Screen {
    interactive: bool,
}

impl Screen {
    pub(super) fn new() -> Screen {
        let understands_escapes = std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        Screen { interactive: understands_escapes && stdin().is_terminal() && stdout().is_terminal() }
    }

    /// Names and causes come from the server, and must not be able to steer the terminal.
    pub(super) fn say(&self, text: &str) {
        self.control("\r\x1b[K");
        write(&(text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}") + "\n"));
    }

    pub(super) fn prompt(&self, prompt: &str) {
        self.control(&format!("\r\x1b[K{prompt}"));
    }

    /// Overwrites the prompt with one of the same width, and leaves alone what is being typed after it.
    pub(super) fn refresh(&self, prompt: &str) {
        self.control(&format!("\x1b7\r{prompt}\x1b8"));
    }

    fn control(&self, sequence: &str) {
        if self.interactive {
            write(sequence);
        }
    }
}

/// A closed pipe is no reason to leave a game.
fn write(text: &str) {
    let mut out = stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).ok();
}
