//! Writes frames to a WebSocket's connection, for both its own task and its room. A write goes straight to the kernel,
//! and only what the kernel doesn't take waits in a backlog here.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind},
    net::Shutdown,
    pin::Pin,
    sync::{Arc, Weak},
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use parking_lot::Mutex;
use rustls::ServerConnection;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    time::timeout,
};
use tokio_tungstenite::tungstenite::protocol::frame::{
    CloseFrame, Frame, FrameHeader,
    coding::{CloseCode, Data, OpCode},
};

use super::socket_tls::SocketTls;
use crate::{services::rooms::FrameSink, support::open_files::FileSlot};

/// A connection with more than this still to take gets nothing more: it is closed, and may reconnect.
const LARGEST_BACKLOG: usize = 256 << 10;
/// The longest wait for the socket to be writable, which it is only once about a third of its buffer is free.
const WRITE_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct SocketWriter {
    half: OwnedWriteHalf,
    tls: Option<Box<SocketTls>>,
    backlog: Mutex<Backlog>,
    /// Held while a service writes, so that none of its frames can follow a close frame.
    is_closing: Mutex<bool>,
    this: Weak<SocketWriter>,
    /// Kept here, because a backlog keeps the connection open after its task has ended.
    _file: Arc<FileSlot>,
}

#[derive(Default)]
struct Backlog {
    /// While there are any, a task is writing them out.
    bytes: VecDeque<u8>,
    flush_waker: Option<Waker>,
    end: Option<End>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Broken,
    TooSlow,
}

impl SocketWriter {
    pub(crate) fn was_too_slow(&self) -> bool {
        self.backlog.lock().end == Some(End::TooSlow)
    }

    /// Call it before the socket's own task writes a close frame.
    pub(crate) fn stop_deliveries(&self) {
        *self.is_closing.lock() = true;
    }

    fn write_unless_closing(&self, bytes: &[u8]) -> bool {
        let is_closing = self.is_closing.lock();
        !*is_closing && self.write(bytes)
    }

    /// Takes all of the bytes or none, so that frames from two writers never mix.
    fn write(&self, bytes: &[u8]) -> bool {
        match &self.tls {
            None => self.send(bytes),
            Some(tls) => tls.write(bytes, |records| self.send(records)),
        }
    }

    /// The same, for bytes as they cross the network.
    fn send(&self, bytes: &[u8]) -> bool {
        let mut backlog = self.backlog.lock();
        match backlog.bytes.len() {
            _ if backlog.end.is_some() || bytes.is_empty() => {}
            0 => match self.try_write(bytes) {
                Ok(written) if written == bytes.len() => {}
                Ok(written) => {
                    backlog.bytes.extend(&bytes[written..]);
                    tokio::spawn(self.this.upgrade().expect("it is in use").drain_backlog());
                }
                Err(_) => self.end(&mut backlog, End::Broken),
            },
            1..LARGEST_BACKLOG => backlog.bytes.extend(bytes),
            _ => self.end(&mut backlog, End::TooSlow),
        }
        backlog.end.is_none()
    }

    fn try_write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.half
            .try_write(bytes)
            .or_else(|error| if error.kind() == ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
    }

    async fn drain_backlog(self: Arc<SocketWriter>) {
        loop {
            let is_writable = timeout(WRITE_WAIT, self.half.writable()).await.is_ok();
            let mut backlog = self.backlog.lock();
            match self.try_write(backlog.bytes.as_slices().0) {
                Ok(0) if !is_writable => self.end(&mut backlog, End::TooSlow),
                Ok(written) => drop(backlog.bytes.drain(..written)),
                Err(_) => self.end(&mut backlog, End::Broken),
            }
            if backlog.bytes.is_empty() || backlog.end.is_some() {
                backlog.bytes = VecDeque::new();
                return backlog.flush_waker.take().into_iter().for_each(Waker::wake);
            }
        }
    }

    /// The connection's own task finds out when it reads.
    fn end(&self, backlog: &mut Backlog, end: End) {
        backlog.end.get_or_insert(end);
        self.shut(Shutdown::Both).ok();
    }

    fn shut(&self, how: Shutdown) -> io::Result<()> {
        socket2::SockRef::from(self.half.as_ref()).shutdown(how)
    }
}

impl FrameSink for SocketWriter {
    fn deliver(&self, frames: &[&str]) -> bool {
        const LONGEST_HEADER: usize = 10;
        let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
        let mut bytes = Vec::with_capacity(frames.iter().map(|frame| LONGEST_HEADER + frame.len()).sum());
        for frame in frames {
            header.format(frame.len() as u64, &mut bytes).expect("a Vec takes any bytes");
            bytes.extend_from_slice(frame.as_bytes());
        }
        self.write_unless_closing(&bytes)
    }

    fn disconnect(&self) {
        self.end(&mut self.backlog.lock(), End::TooSlow);
    }

    fn has_backlog(&self) -> bool {
        !self.backlog.lock().bytes.is_empty()
    }

    fn ping(&self) {
        let mut bytes = Vec::new();
        Frame::ping(Vec::new()).format(&mut bytes).expect("a Vec takes any bytes");
        self.write_unless_closing(&bytes);
    }

    fn close_for_rewind(&self) {
        let close = CloseFrame { code: CloseCode::Restart, reason: "the game has gone back: connect again".into() };
        let mut bytes = Vec::new();
        Frame::close(Some(close)).format(&mut bytes).expect("a Vec takes any bytes");
        if !std::mem::replace(&mut *self.is_closing.lock(), true) {
            self.write(&bytes);
        }
        self.end(&mut self.backlog.lock(), End::Broken);
    }
}

/// A connection whose writes go through its [`SocketWriter`]. Its own task can wait, so it never adds to a backlog.
pub(crate) struct SharedStream {
    half: OwnedReadHalf,
    pub(crate) writer: Arc<SocketWriter>,
}

impl SharedStream {
    pub(crate) fn new(stream: TcpStream, tls: Option<ServerConnection>, file: Arc<FileSlot>) -> SharedStream {
        let tls = tls.map(|session| Box::new(SocketTls::new(session)));
        let (reading, half) = stream.into_split();
        let writer = Arc::new_cyclic(|this| SocketWriter {
            half,
            tls,
            backlog: Mutex::default(),
            is_closing: Mutex::new(false),
            this: this.clone(),
            _file: file,
        });
        SharedStream { half: reading, writer }
    }
}

impl AsyncRead for SharedStream {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let SharedStream { half, writer } = &mut *self;
        match &writer.tls {
            None => Pin::new(half).poll_read(context, buffer),
            Some(tls) => tls.poll_read(half.as_ref(), context, buffer, |records| writer.send(records)),
        }
    }
}

impl AsyncWrite for SharedStream {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        ready!(self.as_mut().poll_flush(context))?;
        Poll::Ready(if self.writer.write(bytes) { Ok(bytes.len()) } else { Err(ErrorKind::BrokenPipe.into()) })
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let mut backlog = self.writer.backlog.lock();
        if backlog.end.is_some() {
            return Poll::Ready(Err(ErrorKind::BrokenPipe.into()));
        }
        if backlog.bytes.is_empty() {
            return Poll::Ready(Ok(()));
        }
        backlog.flush_waker = Some(context.waker().clone());
        Poll::Pending
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        if let Some(tls) = &self.writer.tls {
            tls.close(|records| self.writer.send(records));
            ready!(self.as_mut().poll_flush(context))?;
        }
        Poll::Ready(self.writer.shut(Shutdown::Write))
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpListener,
    };

    use super::*;
    use crate::support::open_files::OpenFiles;

    #[tokio::test]
    async fn a_long_answer_waits_for_its_reader() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut reader = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let stream = listener.accept().await.unwrap().0;
        socket2::SockRef::from(&stream).set_send_buffer_size(64 << 10).unwrap();
        let mut connection = SharedStream::new(stream, None, OpenFiles::count().admit().unwrap().into());
        let sent = vec![7; 8 * LARGEST_BACKLOG];
        let write = async {
            for piece in sent.chunks(4096) {
                connection.write_all(piece).await?;
            }
            connection.flush().await
        };
        let mut received = vec![0; sent.len()];
        tokio::try_join!(write, reader.read_exact(&mut received)).unwrap();
        assert!(received == sent);
    }

    #[tokio::test]
    async fn no_frame_of_a_service_follows_the_close() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut reader = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let stream = listener.accept().await.unwrap().0;
        let mut connection = SharedStream::new(stream, None, OpenFiles::count().admit().unwrap().into());
        assert!(connection.writer.deliver(&["a"]));
        connection.writer.stop_deliveries();
        connection.write_all(b"close").await.unwrap();
        assert!(!connection.writer.deliver(&["b"]));
        connection.writer.ping();
        connection.flush().await.unwrap();
        connection.shutdown().await.unwrap();
        let mut received = Vec::new();
        reader.read_to_end(&mut received).await.unwrap();
        assert_eq!(received, b"\x81\x01aclose");
    }
}
