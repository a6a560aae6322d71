//! What is built on any puzzle: judging other people's programs, designing levels, and drawing plays.

// Parts of the judge serve only the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
pub mod design;
pub mod judge;
pub mod view;

/// Runs `work` on this thread, and on others up to `threads` in all. One that cannot start leaves its share to the rest.
fn on_threads(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, &work);
        }
        work();
    });
}
