//! `--hosts`, with processes on loopback ports.

mod answers;
mod endings;
#[cfg(unix)]
mod scripts;
mod strays;

use std::net::TcpListener;
use std::process::Child;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::run::{Folder, Outcome};

/// A search of hours.
const ENDLESS: (&str, &str) =
    ("explore pancakes --past-goals --timeout 100", "13  1 2 3 4 5 6 7 8 9 10 11 12 13");

/// A folder with a `hosts` file.
struct Ranks {
    folder: Folder,
    addresses: Vec<String>,
}

/// It is killed if the test ends first.
struct Rank(Option<Child>);

/// Below the ports that the system gives to callers, so it stays free.
fn free_address() -> String {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    loop {
        let port = 12_000 + (std::process::id() % 100 * 200 + TAKEN.fetch_add(1, Relaxed)) % 20_000;
        let address = format!("127.0.0.1:{port}");
        if TcpListener::bind(&address).is_ok() {
            return address;
        }
    }
}

impl Ranks {
    fn new(count: usize) -> Ranks {
        Ranks::at((0..count).map(|_| free_address()).collect())
    }

    fn at(addresses: Vec<String>) -> Ranks {
        let folder = Folder::new();
        folder.write("hosts", addresses.join("\n"));
        Ranks { folder, addresses }
    }

    fn start(&self, rank: usize, arguments: &str, input: &str) -> Rank {
        let arguments = shlex::split(&format!("{arguments} --hosts hosts --rank {rank}")).unwrap();
        Rank(Some(self.folder.command(&arguments, input).spawn().unwrap()))
    }

    fn start_all(&self, arguments: &str, input: &str) -> Vec<Rank> {
        (0..self.addresses.len()).map(|rank| self.start(rank, arguments, input)).collect()
    }

    /// What rank 0 does, where the others print nothing and exit as it does.
    #[track_caller]
    fn run(&self, arguments: &str, input: &str) -> Outcome {
        spoken_by_first(self.start_all(arguments, input))
    }
}

#[track_caller]
fn spoken_by_first(ranks: Vec<Rank>) -> Outcome {
    let mut outcomes = ranks.into_iter().map(Rank::wait);
    let first = outcomes.next().unwrap();
    for other in outcomes {
        assert_eq!((other.status, &*other.stdout, &*other.stderr), (first.status, "", ""), "{first:?}");
    }
    first
}

impl Rank {
    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    /// Its output must fit a pipe.
    fn wait(mut self) -> Outcome {
        let started = Instant::now();
        while self.child().try_wait().unwrap().is_none() {
            assert!(started.elapsed() < Duration::from_secs(90), "a rank hangs");
            std::thread::sleep(Duration::from_millis(2));
        }
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Rank {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
