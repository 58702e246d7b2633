//! Pebble, which is Let's Encrypt's server for tests, with a DNS server of its own. All of it is on loopback.

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    process::Stdio,
};

use rustls::{
    RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::json;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};

use crate::support::{Database, Server, eventually, own_loopback};

pub const DOMAIN: &str = "games.melonpit.test";
pub const NINETY_DAYS: u32 = 90 * 24 * 3600;

/// It doesn't run until it is started, because it must be told the server's port.
pub struct Pebble {
    ip: IpAddr,
    pub directory: String,
    database: Database,
    processes: Vec<Child>,
}

impl Pebble {
    pub fn new(database: &Database) -> Pebble {
        let ip = IpAddr::from(own_loopback());
        let made = rcgen::generate_simple_self_signed([ip.to_string()]).unwrap();
        std::fs::write(database.path("pebble.pem"), made.cert.pem()).unwrap();
        std::fs::write(database.path("pebble.key"), made.signing_key.serialize_pem()).unwrap();
        Pebble { ip, directory: format!("https://{ip}:14000/dir"), database: database.clone(), processes: Vec::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.database.path(name)
    }

    /// Once it has started: the root of the certificates that it issues.
    pub fn root_file(&self) -> PathBuf {
        self.path("root.pem")
    }

    /// A server that trusts this directory.
    pub async fn server(&self, flags: &[&str]) -> Server {
        self.server_in(flags, &[("SSL_CERT_FILE", self.path("pebble.pem").to_str().unwrap())]).await
    }

    pub async fn server_in(&self, flags: &[&str], variables: &[(&str, &str)]) -> Server {
        let own = ["--domain", DOMAIN, "--acme-directory", &self.directory, "--redirect-listen", "127.0.0.1:0"];
        Server::start_in(&self.database, &[&own, flags].concat(), variables).await
    }

    /// It finds the domain at `target`. Gives the root of the certificates that it issues.
    pub async fn start(&mut self, target: SocketAddr, validity_s: u32) -> RootCertStore {
        let ip = self.ip;
        let config = json!({"pebble": {
            "listenAddress": format!("{ip}:14000"), "managementListenAddress": format!("{ip}:15000"),
            "certificate": "pebble.pem", "privateKey": "pebble.key",
            "httpPort": target.port(), "tlsPort": target.port(), "certificateValidityPeriod": validity_s,
        }});
        std::fs::write(self.path("pebble.json"), config.to_string()).unwrap();
        let mut dns = Command::new("pebble-challtestsrv");
        dns.args(["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="]);
        dns.args([format!("-dns01={ip}:8053"), format!("-management={ip}:8055")]);
        dns.arg(format!("-defaultIPv4={}", target.ip())).stdout(Stdio::null()).stderr(Stdio::null());
        self.processes.push(dns.kill_on_drop(true).spawn().unwrap());
        eventually("the DNS server", async || TcpStream::connect((ip, 8053)).await.ok()).await;

        let mut pebble = Command::new("pebble");
        pebble.args(["-config", "pebble.json", "-dnsserver", &format!("{ip}:8053")]).current_dir(self.path(""));
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        pebble.stdout(std::fs::File::create(self.path("pebble.log")).unwrap()).stderr(Stdio::null());
        self.processes.push(pebble.kill_on_drop(true).spawn().unwrap());

        let own = reqwest::Certificate::from_pem(&std::fs::read(self.path("pebble.pem")).unwrap()).unwrap();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([own]).build().unwrap();
        eventually("pebble", async || client.get(&self.directory).send().await.ok()).await;
        let root = eventually("its root", async || client.get(format!("https://{ip}:15000/roots/0")).send().await.ok());
        std::fs::write(self.root_file(), root.await.bytes().await.unwrap()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(self.root_file()).unwrap()).unwrap();
        roots
    }

    pub async fn stop(&mut self) {
        for mut process in self.processes.drain(..) {
            process.kill().await.unwrap();
        }
    }

    pub fn orders(&self) -> usize {
        std::fs::read_to_string(self.path("pebble.log")).unwrap().matches("Added order").count()
    }
}
