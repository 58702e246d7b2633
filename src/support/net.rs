//! The ports that a server listens on, and its clients' addresses.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket};

/// Room for everyone to come back at once after a restart. The kernel may cap it.
const BACKLOG: u32 = 16_384;
const SEND_BUFFER: u32 = 128 << 10;

fn cant_listen(address: SocketAddr) -> String {
    format!("can't listen on {address} (choose another address or port)")
}

pub(crate) fn bind(address: SocketAddr) -> anyhow::Result<TcpSocket> {
    let bound = || -> std::io::Result<TcpSocket> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let two servers have one port.
        #[cfg(unix)]
        socket.set_reuseaddr(true)?;
        // Or on Windows `[::]` would take no IPv4.
        if address.is_ipv6() {
            socket2::SockRef::from(&socket).set_only_v6(false)?;
        }
        // Connections inherit this: one whose other end takes no data for so long is closed, even in mid-answer.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(60)))?;
        // Left alone, the kernel would hold megabytes for each socket that stops reading.
        socket.set_send_buffer_size(SEND_BUFFER)?;
        socket.bind(address)?;
        Ok(socket)
    };
    bound().with_context(|| cant_listen(address))
}

pub(crate) fn listen(socket: TcpSocket) -> anyhow::Result<TcpListener> {
    let address = socket.local_addr()?;
    socket.listen(BACKLOG).with_context(|| cant_listen(address))
}

/// A client's address, as limits count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address(IpAddr);

impl Address {
    /// One IPv6 network counts as one address, since its owner has them all.
    pub(crate) fn of(ip: IpAddr) -> Address {
        Address(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}
