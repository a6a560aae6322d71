//! The stream that Timely is handed for one peer: its socket, with a heartbeat and a checksum.
//!
//! Timely's bytes go in frames, between which the heartbeats and the notices pass. So silence or damage on the very
//! socket that a search waits for is noticed. Timely panics at any error of a stream, so it is never told of one.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::stream::Stream;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::notice::Notice;
use super::watch::{Loss, Watch, wait_for_the_end};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A peer from which no whole frame has come for so long is lost.
const SILENCE: Duration = Duration::from_secs(10);

/// A frame begins with a checksum of its rest, its kind, and the length of its body.
const HEAD: usize = 8 + 1 + 4;
const LONGEST_BODY: usize = 1 << 17;
/// The kind of a frame with Timely's bytes. A heartbeat has none of them.
const DATA: u8 = 0;
const NOTICE: u8 = 1;

pub(super) struct Link {
    shared: Arc<Shared>,
    /// The last that was read, and how much of it is used up.
    frame: Vec<u8>,
    used: usize,
    frames_read: u64,
}

struct Shared {
    socket: TcpStream,
    rank: usize,
    watch: Arc<Watch>,
    /// The frames that were written, and room for the next.
    writer: Mutex<(u64, Vec<u8>)>,
    bytes_sent: Arc<AtomicU64>,
}

impl Link {
    pub(super) fn open(
        socket: TcpStream,
        rank: usize,
        watch: &Arc<Watch>,
        bytes_sent: &Arc<AtomicU64>,
    ) -> io::Result<Link> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(HEARTBEAT / 4))?;
        let (watch, bytes_sent) = (Arc::clone(watch), Arc::clone(bytes_sent));
        let shared = Arc::new(Shared { socket, rank, watch, writer: Mutex::default(), bytes_sent });
        let (notify, notices) = channel();
        shared.watch.connect(rank, notify);
        let link = Link::of(&shared);
        std::thread::Builder::new().spawn(move || shared.beat(&notices))?;
        Ok(link)
    }

    fn of(shared: &Arc<Shared>) -> Link {
        Link { shared: Arc::clone(shared), frame: Vec::new(), used: 0, frames_read: 0 }
    }

    fn read_frame(&mut self) -> Result<(), Loss> {
        let deadline = Instant::now() + SILENCE;
        let mut head = [0; HEAD];
        self.shared.fill(&mut head, deadline)?;
        let [checksum @ .., kind, l0, l1, l2, l3] = head;
        let length = u32::from_le_bytes([l0, l1, l2, l3]) as usize;
        if length > LONGEST_BODY {
            return Err(Loss::Garbled);
        }
        self.frame.resize(HEAD + length, 0);
        self.frame[..HEAD].copy_from_slice(&head);
        self.shared.fill(&mut self.frame[HEAD..], deadline)?;
        if checksum != checksum_of(&self.frame, self.frames_read) {
            return Err(Loss::Garbled);
        }
        self.frames_read += 1;
        self.used = HEAD;
        if kind != DATA {
            self.used = self.frame.len();
            let notice = Notice::from_bytes(&self.frame[HEAD..]).ok_or(Loss::Garbled)?;
            self.shared.watch.hear(notice);
        }
        Ok(())
    }
}

/// The frame's number counts too, so none can be dropped or repeated.
fn checksum_of(frame: &[u8], number: u64) -> [u8; 8] {
    xxh3_64_with_seed(&frame[8..], number).to_le_bytes()
}

impl Shared {
    /// A write can block for ever, so notices too are left to this thread.
    fn beat(&self, notices: &Receiver<Notice>) {
        loop {
            match notices.recv_timeout(HEARTBEAT) {
                Ok(notice) => self.send(NOTICE, &notice.to_bytes()),
                Err(RecvTimeoutError::Timeout) => self.send(DATA, &[]),
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// Returns how much of `body` fits a frame.
    fn send(&self, kind: u8, body: &[u8]) -> usize {
        let body = &body[..body.len().min(LONGEST_BODY)];
        let (frames, frame) = &mut *self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        frame.resize(8, 0);
        frame.push(kind);
        frame.extend((body.len() as u32).to_le_bytes());
        frame.extend_from_slice(body);
        let checksum = checksum_of(frame, *frames);
        frame[..8].copy_from_slice(&checksum);
        *frames += 1;
        self.bytes_sent.fetch_add(frame.len() as u64, Relaxed);
        // The reader will meet the same loss, after whatever the peer has still said.
        let _ = (&self.socket).write_all(frame);
        body.len()
    }

    fn fill(&self, mut buffer: &mut [u8], deadline: Instant) -> Result<(), Loss> {
        while !buffer.is_empty() {
            match (&self.socket).read(buffer).map_err(|cause| cause.kind()) {
                Ok(count @ 1..) => buffer = &mut buffer[count..],
                // It may be this process that was suspended.
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    if Instant::now() > deadline {
                        return Err(Loss::Silent(SILENCE));
                    }
                }
                _ => return Err(Loss::Closed),
            }
        }
        Ok(())
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.used == self.frame.len() {
            if let Err(loss) = self.read_frame() {
                self.shared.watch.lose(self.shared.rank, loss);
                wait_for_the_end();
            }
        }
        let count = (&self.frame[self.used..]).read(buffer)?;
        self.used += count;
        Ok(count)
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.shared.send(DATA, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    /// Timely reads from one copy, and writes to another.
    fn try_clone(&self) -> io::Result<Link> {
        Ok(Link::of(&self.shared))
    }

    fn set_nonblocking(&self, is_nonblocking: bool) -> io::Result<()> {
        self.shared.socket.set_nonblocking(is_nonblocking)
    }

    /// The socket stays open for the last notice.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
