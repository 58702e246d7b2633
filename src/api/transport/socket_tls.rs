//! The TLS of a secure WebSocket. It only turns bytes into records and back, so that a room can still write straight
//! to the kernel, and the socket's backlog is the only place where anything waits.

use std::{
    io::{self, ErrorKind, Read, Write},
    task::{Context, Poll, ready},
};

use parking_lot::Mutex;
use rustls::ServerConnection;
use tokio::{io::ReadBuf, net::TcpStream};

/// Each method gives its records to `send` under the lock, because they must leave in the order in which they were
/// made. `send` says whether the connection has taken them.
pub(super) struct SocketTls(Mutex<ServerConnection>);

impl SocketTls {
    pub(super) fn new(mut session: ServerConnection) -> SocketTls {
        session.set_buffer_limit(None);
        SocketTls(Mutex::new(session))
    }

    pub(super) fn write(&self, bytes: &[u8], send: impl Fn(&[u8]) -> bool) -> bool {
        let mut session = self.0.lock();
        session.writer().write_all(bytes).is_ok() && send_records(&mut session, send)
    }

    /// Tells the other end that nothing follows. A second call sends nothing.
    pub(super) fn close(&self, send: impl Fn(&[u8]) -> bool) {
        let mut session = self.0.lock();
        session.send_close_notify();
        send_records(&mut session, send);
    }

    pub(super) fn poll_read(
        &self,
        stream: &TcpStream,
        context: &mut Context,
        buffer: &mut ReadBuf,
        send: impl Fn(&[u8]) -> bool,
    ) -> Poll<io::Result<()>> {
        loop {
            let mut session = self.0.lock();
            match session.reader().read(buffer.initialize_unfilled()) {
                Ok(count) => {
                    buffer.advance(count);
                    return Poll::Ready(Ok(()));
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Poll::Ready(Err(error)),
            }
            ready!(stream.poll_read_ready(context))?;
            match session.read_tls(&mut WithoutWaiting(stream)) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                read => read?,
            };
            let processed = session.process_new_packets();
            // What was read may need an answer, such as an alert.
            send_records(&mut session, &send);
            processed.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        }
    }
}

fn send_records(session: &mut ServerConnection, send: impl Fn(&[u8]) -> bool) -> bool {
    let mut records = Vec::new();
    while session.wants_write() {
        session.write_tls(&mut records).expect("a Vec takes any bytes");
    }
    send(&records)
}

struct WithoutWaiting<'a>(&'a TcpStream);

impl Read for WithoutWaiting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.try_read(buffer)
    }
}
