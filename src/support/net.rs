//! The ports that a server listens on, and its clients' addresses.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

use anyhow::anyhow;
use tokio::net::{TcpListener, TcpSocket};

/// Room for everyone to come back at once after a restart. The kernel may cap it.
const BACKLOG: u32 = 16_384;
const SEND_BUFFER: u32 = 128 << 10;

/// Both IPv4 and IPv6, on a system that has IPv6.
pub(crate) fn every_interface() -> IpAddr {
    if TcpSocket::new_v6().is_ok() { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() }
}

fn cant_listen(address: SocketAddr, flag: &str, error: &io::Error) -> anyhow::Error {
    let advice = match error.kind() {
        ErrorKind::AddrInUse => "stop the program that has this port, or ",
        ErrorKind::PermissionDenied if cfg!(target_os = "linux") && address.port() < 1024 => {
            "allow low ports with `sudo setcap cap_net_bind_service=+ep` and this program's path, run it by the \
             systemd unit examples/melonpit.service, or "
        }
        _ => "",
    };
    anyhow!("can't listen on {address}: {error}; {advice}choose another address or port with {flag}")
}

/// `flag` is the one that sets this address.
pub(crate) fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpSocket> {
    let bound = || -> io::Result<TcpSocket> {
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
        socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(std::time::Duration::from_secs(60)))?;
        // Left alone, the kernel would hold megabytes for each socket that stops reading.
        socket.set_send_buffer_size(SEND_BUFFER)?;
        socket.bind(address)?;
        Ok(socket)
    };
    bound().map_err(|error| cant_listen(address, flag, &error))
}

pub(crate) fn listen(socket: TcpSocket, flag: &str) -> anyhow::Result<TcpListener> {
    let address = socket.local_addr()?;
    socket.listen(BACKLOG).map_err(|error| cant_listen(address, flag, &error))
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
