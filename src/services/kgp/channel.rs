//! Lines over either transport, with the server's ids.

use super::line::{LONGEST_LINE, quoted};

/// A connection to an agent. None means that it is gone.
pub(crate) trait Transport {
    /// Adds what arrives next. Safe to cancel.
    async fn read_more(&mut self, unread: &mut Vec<u8>) -> Option<()>;
    async fn send(&mut self, line: String) -> Option<()>;
    /// Keeps a quiet connection open, with nothing that the agent's own code would see.
    async fn keep_alive(&mut self) -> Option<()>;
}

/// Why a session ends.
pub(super) enum SessionEnd {
    Gone,
    /// The agent is told why.
    Refused(String),
    /// The same, but by the host's settings, so the agent loses no game by it.
    ShutOut(String),
}

/// All that is said to a connection that gets no session.
pub(crate) fn refusal(cause: &str) -> String {
    format!("error {}\r\ngoodbye\r\n", quoted(cause))
}

pub(super) struct Channel<'a, L> {
    pub transport: &'a mut L,
    unread: Vec<u8>,
    /// How much of `unread` has been read, and how much of it is known to hold no further line's end.
    start: usize,
    searched: usize,
    last_id: u64,
}

impl<'a, L: Transport> Channel<'a, L> {
    pub fn new(transport: &'a mut L) -> Self {
        Channel { transport, unread: Vec::new(), start: 0, searched: 0, last_id: 0 }
    }

    /// The next line that isn't blank. Safe to cancel.
    pub async fn read_line(&mut self) -> Result<String, SessionEnd> {
        let too_long = || SessionEnd::Refused(format!("a line has at most {LONGEST_LINE} characters"));
        loop {
            while let Some(offset) = self.unread[self.searched..].iter().position(|&byte| byte == b'\n') {
                let end = self.searched + offset + 1;
                let line = String::from_utf8_lossy(&self.unread[self.start..end]).trim().to_owned();
                self.start = end;
                self.searched = end;
                match line.chars().count() {
                    0 => {}
                    1..=LONGEST_LINE => return Ok(line),
                    _ => return Err(too_long()),
                }
            }
            self.unread.drain(..self.start);
            self.start = 0;
            self.searched = self.unread.len();
            if self.unread.len() > LONGEST_LINE * char::MAX_LEN_UTF8 {
                return Err(too_long());
            }
            self.transport.read_more(&mut self.unread).await.ok_or(SessionEnd::Gone)?;
        }
    }

    /// Sends a command under a new id, and gives that id.
    pub async fn send(&mut self, answers: Option<u64>, command: &str) -> Result<u64, SessionEnd> {
        self.last_id += 2;
        let reference = answers.map(|id| format!("@{id}")).unwrap_or_default();
        self.transport.send(format!("{}{reference} {command}\r\n", self.last_id)).await.ok_or(SessionEnd::Gone)?;
        Ok(self.last_id)
    }

    pub async fn send_error(&mut self, answers: Option<u64>, cause: &str) -> Result<(), SessionEnd> {
        self.send(answers, &format!("error {}", quoted(cause))).await.map(drop)
    }
}
