//! The file that lists where each rank listens.

use std::io::Read;
use std::net::{SocketAddr, ToSocketAddrs};

use bestplay_text::{Diagnostic, Excerpt, is_space, read_text};
use xxhash_rust::xxh3::xxh3_64;

/// Each other process takes a socket and three threads.
const MOST_HOSTS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;

/// By rank. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Hosts(Vec<Host>);

#[derive(Clone, Debug)]
struct Host {
    /// As it was written, in small letters.
    text: String,
    /// At least one.
    addresses: Vec<SocketAddr>,
}

impl Hosts {
    /// `name` stands for the file in messages.
    pub(crate) fn read(name: &str, source: impl Read) -> Result<Hosts, Diagnostic> {
        let mut hosts: Vec<Host> = Vec::new();
        for (above, line) in read_text(name, source, MOST_BYTES)?.lines().enumerate() {
            let uncommented = line.split('#').next().unwrap_or_default();
            let text = uncommented.trim_matches(is_space);
            if text.is_empty() {
                continue;
            }
            let start = uncommented.len() - uncommented.trim_start_matches(is_space).len();
            let column = line[..start].chars().count() + 1;
            let excerpt = Excerpt::new(name, above + 1, column, line.as_bytes(), start..start + text.len());
            if hosts.len() == MOST_HOSTS {
                return Err(Diagnostic::new("there are too many hosts")
                    .at(excerpt, format!("the limit is {MOST_HOSTS}")));
            }
            let host = Host::new(text)
                .map_err(|why| Diagnostic::new("this host cannot be used").at(excerpt.clone(), why))?;
            if let Some(rank) =
                hosts.iter().position(|other| other.addresses.iter().any(|it| host.addresses.contains(it)))
            {
                let label = format!("rank {rank} has the same address and port");
                return Err(Diagnostic::new("a host is listed twice").at(excerpt, label));
            }
            if hosts.first().is_some_and(|first| first.is_loopback() != host.is_loopback()) {
                let label =
                    format!("it is {}, and the first is {}", host.addresses[0], hosts[0].addresses[0]);
                let error =
                    Diagnostic::new("other machines cannot reach a loopback address").at(excerpt, label);
                return Err(
                    error.help("a machine's own name can stand for 127.0.1.1, so list its address instead")
                );
            }
            hosts.push(host);
        }
        if hosts.is_empty() {
            return Err(
                Diagnostic::new(format!("{name} lists no host")).help("write one address:port on each line")
            );
        }
        Ok(Hosts(hosts))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn addresses(&self, rank: usize) -> &[SocketAddr] {
        &self.0[rank].addresses
    }

    /// For messages.
    pub(crate) fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", self.0[rank].text)
    }

    pub(super) fn digest(&self) -> u64 {
        let lines: Vec<&str> = self.0.iter().map(|host| &*host.text).collect();
        xxh3_64(lines.join("\n").as_bytes())
    }
}

impl Host {
    fn new(text: &str) -> Result<Host, String> {
        let port = text.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
        if text.contains(is_space) || port.is_none_or(|port| port == 0) {
            return Err("one address:port was expected, such as 10.0.0.5:7000".into());
        }
        let addresses: Vec<_> = text.to_socket_addrs().map_err(|cause| cause.to_string())?.collect();
        if addresses.is_empty()
            || addresses.iter().any(|address| address.ip().to_canonical().is_unspecified())
        {
            return Err("it must be the address of one machine".into());
        }
        Ok(Host { text: text.to_lowercase(), addresses })
    }

    fn is_loopback(&self) -> bool {
        self.addresses[0].ip().to_canonical().is_loopback()
    }
}
