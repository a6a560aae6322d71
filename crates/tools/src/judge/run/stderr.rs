//! The end of a program's error output. It comes through a pipe, so any amount takes no room.

pub(super) use system::ErrorTail;

const KEPT: usize = 4 << 10;
const BLOCK: usize = 64 << 10;

fn append(tail: &mut Vec<u8>, bytes: &[u8]) {
    tail.extend_from_slice(&bytes[bytes.len().saturating_sub(KEPT)..]);
    tail.drain(..tail.len().saturating_sub(KEPT));
}

#[cfg(unix)]
mod system {
    use std::io::{self, PipeReader, Read};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::{BLOCK, append};

    /// The most that a pipe holds. To read on until it is empty could take for ever.
    const CAPACITY: usize = 1 << 20;
    /// Half of the smallest pipe.
    const FLOOD: usize = 8 << 10;

    pub struct ErrorTail {
        pipe: PipeReader,
        tail: Vec<u8>,
    }

    impl ErrorTail {
        pub fn new(pipe: PipeReader) -> io::Result<ErrorTail> {
            Ok(ErrorTail { pipe, tail: Vec::new() })
        }

        /// Reads what has come. Says whether that was so much that the pipe may soon be full.
        pub fn drain(&mut self) -> bool {
            let mut total = 0;
            while total < CAPACITY && self.is_ready() {
                let mut block = [0; BLOCK];
                let Ok(length @ 1..) = self.pipe.read(&mut block) else { break };
                append(&mut self.tail, &block[..length]);
                total += length;
            }
            // If this is refused, the program only waits for us more often.
            #[cfg(target_os = "linux")]
            if total >= FLOOD {
                let _ = rustix::pipe::fcntl_setpipe_size(&self.pipe, CAPACITY);
            }
            total >= FLOOD
        }

        fn is_ready(&self) -> bool {
            let at_once = Timespec { tv_sec: 0, tv_nsec: 0 };
            poll(&mut [PollFd::new(&self.pipe, PollFlags::IN)], Some(&at_once)).is_ok_and(|ready| ready > 0)
        }

        pub fn finish(mut self) -> String {
            self.drain();
            String::from_utf8_lossy(&self.tail).into_owned()
        }
    }
}

/// Here a pipe cannot be polled, so a thread reads it.
#[cfg(not(unix))]
mod system {
    use std::io::{self, PipeReader, Read};
    use std::sync::mpsc::{Receiver, channel};
    use std::sync::{Arc, Mutex, PoisonError};
    use std::time::Duration;

    use super::{BLOCK, append};

    pub struct ErrorTail {
        tail: Arc<Mutex<Vec<u8>>>,
        closed: Receiver<()>,
    }

    impl ErrorTail {
        pub fn new(mut pipe: PipeReader) -> io::Result<ErrorTail> {
            let tail = Arc::new(Mutex::new(Vec::new()));
            let shared = Arc::clone(&tail);
            let (open, closed) = channel();
            std::thread::Builder::new().spawn(move || {
                let mut block = [0; BLOCK];
                while let Ok(length @ 1..) = pipe.read(&mut block) {
                    append(&mut shared.lock().unwrap_or_else(PoisonError::into_inner), &block[..length]);
                }
                drop(open);
            })?;
            Ok(ErrorTail { tail, closed })
        }

        pub fn drain(&mut self) -> bool {
            false
        }

        pub fn finish(self) -> String {
            // A process that outlives the run may keep the pipe open.
            let _ = self.closed.recv_timeout(Duration::from_millis(200));
            String::from_utf8_lossy(&self.tail.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
        }
    }
}
