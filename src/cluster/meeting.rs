//! Opens a socket between every two processes. The higher rank calls, and both say who they are.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use bestplay_text::Diagnostic;

use super::hosts::Hosts;

/// The number after the slash changes with what processes send each other.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");
const LONGEST_GREETING: u64 = 200;
/// A caller that says nothing for so long is dropped.
const GREETING_TIME: Duration = Duration::from_secs(5);
/// After a mismatch or a loss the meeting goes on for so long, so that all who are near learn of a mismatch.
const LINGER: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(2);
const REDIAL: Duration = Duration::from_millis(20);

pub(super) struct Met {
    /// By rank, with none for this process.
    pub(super) streams: Vec<Option<TcpStream>>,
    /// The fewest that any process has.
    pub(super) threads: usize,
}

pub(crate) enum Unmet {
    /// The processes were not started alike.
    Refused(Diagnostic),
    Absent(Diagnostic),
}

/// One line of text. Its first five words stay as they are, so that any two versions can tell each other apart.
#[derive(Clone)]
struct Greeting {
    version: String,
    rank: usize,
    hosts: u64,
    threads: usize,
}

/// Someone who has given a greeting, with the rank that was called, unless it was they who called.
type Arrival = (Greeting, TcpStream, Option<usize>);

pub(super) fn meet(hosts: &Hosts, rank: usize, threads: usize, patience: Duration) -> Result<Met, Unmet> {
    let own = Greeting { version: VERSION.into(), rank, hosts: hosts.digest(), threads };
    let listener = listen(hosts, rank).map_err(Unmet::Refused)?;
    let mut deadline = Instant::now() + patience;
    let (arrive, arrivals) = channel();
    for lower in 0..rank {
        let addresses = hosts.addresses(lower).to_vec();
        let (own, arrive) = (own.clone(), arrive.clone());
        spawn(move || call(&addresses, lower, &own, deadline, &arrive));
    }

    let mut met = Met { streams: (0..hosts.len()).map(|_| None).collect(), threads };
    let mut absent: Vec<usize> = (0..hosts.len()).filter(|&other| other != rank).collect();
    let mut first_mismatch = None;
    let mut first_lost = None;
    while !absent.is_empty() && Instant::now() < deadline {
        if let Ok((stream, _)) = listener.accept() {
            let (own, arrive) = (own.clone(), arrive.clone());
            spawn(move || drop(greet(stream, &own, None, &arrive)));
            continue;
        }
        let arrival = arrivals.recv_timeout(POLL);
        for (other, stream) in met.streams.iter_mut().enumerate() {
            if stream.take_if(|stream| is_closed(stream)).is_some() {
                deadline = deadline.min(Instant::now() + LINGER);
                first_lost.get_or_insert(other);
                absent.push(other);
            }
        }
        let Ok((theirs, stream, called)) = arrival else { continue };
        let was_absent = absent.contains(&theirs.rank);
        absent.retain(|&other| other != theirs.rank);
        let is_expected = was_absent && called.map_or(theirs.rank > rank, |called| called == theirs.rank);
        if let Some(mismatch) = own.mismatch(&theirs, is_expected) {
            deadline = deadline.min(Instant::now() + LINGER);
            first_mismatch.get_or_insert(mismatch);
            continue;
        }
        met.threads = met.threads.min(theirs.threads);
        met.streams[theirs.rank] = Some(stream);
    }
    if let Some(mismatch) = first_mismatch {
        return Err(Unmet::Refused(Diagnostic::new(mismatch)));
    }
    if absent.is_empty() {
        return Ok(met);
    }
    if let Some(lost) = first_lost {
        let message = format!("lost {} before all had met", hosts.name(lost));
        return Err(Unmet::Absent(
            Diagnostic::new(message).note(format!("absent: {}", names(hosts, &absent))),
        ));
    }
    let message = format!("{} did not come within {:.1} s", names(hosts, &absent), patience.as_secs_f64());
    Err(Unmet::Absent(
        Diagnostic::new(message).help("start every rank of the hosts file; --wait gives them longer"),
    ))
}

fn names(hosts: &Hosts, ranks: &[usize]) -> String {
    ranks.iter().map(|&rank| hosts.name(rank)).collect::<Vec<_>>().join(", ")
}

/// The stream must not block.
fn is_closed(stream: &TcpStream) -> bool {
    match stream.peek(&mut [0]) {
        Ok(count) => count == 0,
        Err(cause) => !matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted),
    }
}

fn listen(hosts: &Hosts, rank: usize) -> Result<TcpListener, Diagnostic> {
    let listener = TcpListener::bind(hosts.addresses(rank));
    listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|cause| {
        let error = Diagnostic::new(format!("{} cannot listen: {cause}", hosts.name(rank)));
        error.help("that line of the hosts file must have an address of this machine, and a free port")
    })
}

/// Without a thread, the other side counts as absent.
fn spawn(work: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().spawn(work);
}

fn call(addresses: &[SocketAddr], rank: usize, own: &Greeting, deadline: Instant, arrive: &Sender<Arrival>) {
    while Instant::now() < deadline {
        for address in addresses {
            let stream = TcpStream::connect_timeout(address, GREETING_TIME);
            if stream.and_then(|stream| greet(stream, own, Some(rank), arrive)).is_ok() {
                return;
            }
        }
        thread::sleep(REDIAL);
    }
}

/// Whatever gives no greeting is a stray, and is dropped.
fn greet(
    mut stream: TcpStream,
    own: &Greeting,
    called: Option<usize>,
    arrive: &Sender<Arrival>,
) -> io::Result<()> {
    // A call to a port where nobody listens can be answered by the caller itself.
    if stream.local_addr()? == stream.peer_addr()? {
        return Err(io::ErrorKind::ConnectionRefused.into());
    }
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(GREETING_TIME))?;
    let Greeting { version, rank, hosts, threads } = own;
    stream.write_all(format!("bestplay {version} {rank} {hosts} {threads}\n").as_bytes())?;
    let mut line = String::new();
    // What follows the line is not ours to read.
    BufReader::with_capacity(1, &stream).take(LONGEST_GREETING).read_line(&mut line)?;
    let theirs = Greeting::parse(&line).ok_or(io::ErrorKind::InvalidData)?;
    stream.set_nonblocking(true)?;
    // If the meeting is over, the stream is closed.
    let _ = arrive.send((theirs, stream, called));
    Ok(())
}

impl Greeting {
    fn parse(line: &str) -> Option<Greeting> {
        let mut words = line.strip_prefix("bestplay ")?.strip_suffix('\n')?.split(' ');
        Some(Greeting {
            version: words.next()?.into(),
            rank: words.next()?.parse().ok()?,
            hosts: words.next()?.parse().ok()?,
            threads: words.next()?.parse().ok().filter(|&threads| threads > 0)?,
        })
    }

    fn mismatch(&self, other: &Greeting, is_expected: bool) -> Option<String> {
        let (ours, theirs) = (self.rank, other.rank);
        if self.version != other.version {
            let versions =
                format!("rank {ours} has {}, and rank {theirs} has {}", self.version, other.version);
            return Some(format!("the processes differ in the version of bestplay: {versions}"));
        }
        if self.hosts != other.hosts {
            return Some(format!("rank {theirs} differs from rank {ours} in the hosts file"));
        }
        (!is_expected).then(|| format!("two processes were started with --rank {theirs}"))
    }
}
