//! A server's ports. Binding alone takes no connections, and finds a port in use before any database is touched.

use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpSocket};

use crate::{
    api::{self, App, Port},
    config::Flags,
    support::{
        background::BackgroundTasks,
        net::{bind, listen},
    },
};

pub(super) struct BoundPorts {
    /// The site's.
    pub address: SocketAddr,
    site: BoundPort,
    redirect: Option<BoundPort>,
    metrics: Option<BoundPort>,
    agents: Option<BoundPort>,
}

struct BoundPort {
    socket: TcpSocket,
    address: SocketAddr,
    flag: &'static str,
}

impl BoundPort {
    fn new(address: SocketAddr, flag: &'static str) -> anyhow::Result<BoundPort> {
        let socket = bind(address, flag)?;
        Ok(BoundPort { address: socket.local_addr()?, socket, flag })
    }

    fn listen(self) -> anyhow::Result<TcpListener> {
        listen(self.socket, self.flag)
    }
}

impl BoundPorts {
    /// Also gives the flags the ports that the system has chosen.
    pub(super) fn bind(flags: &mut Flags) -> anyhow::Result<BoundPorts> {
        let if_given = |address: Option<SocketAddr>, flag| address.map(|at| BoundPort::new(at, flag)).transpose();
        let site = BoundPort::new(flags.ports.listen(), "--listen")?;
        let redirect = if_given(flags.ports.redirect_listen(), "--redirect-listen")?;
        let metrics = if_given(flags.ports.metrics_listen, "--metrics-listen")?;
        let agents = if_given(flags.kgp.kgp_listen, "--kgp-listen")?;
        flags.kgp.kgp_listen = agents.as_ref().map(|port| port.address);
        if let Some(domain) = &flags.ports.domain {
            flags.site.set_domain(domain, site.address.port())?;
        }
        Ok(BoundPorts { address: site.address, site, redirect, metrics, agents })
    }

    pub(super) fn open(self, app: &App, tasks: &mut BackgroundTasks) -> anyhow::Result<()> {
        let site_address = self.site.address;
        let accept = |port, router, listener| api::accept_connections(app.clone(), port, router, listener);
        tasks.spawn("listener", accept(Port::Site, api::router(app.clone()), self.site.listen()?));
        if let Some(port) = self.redirect {
            tracing::info!("plain HTTP is redirected from {}", port.address);
            tasks.spawn("redirect listener", accept(Port::Side, api::redirect_router(app.clone()), port.listen()?));
        }
        if let Some(port) = self.metrics {
            tracing::info!("metrics are served at {}", port.address);
            tasks.spawn("metrics listener", accept(Port::Side, api::metrics_router(app.clone()), port.listen()?));
        }
        if let Some(port) = self.agents {
            tracing::info!("agents connect to {}", port.address);
            tasks.spawn("agent listener", api::accept_agents(app.clone(), port.listen()?, site_address));
        }
        Ok(())
    }
}
