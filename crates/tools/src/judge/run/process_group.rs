//! A running program with all the processes that it starts: a process group, or on Windows a job object.

use std::collections::BTreeMap;
use std::io;
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

#[cfg(windows)]
use process_wrap::std::ChildWrapper;

/// By the number of the first process.
static RUNNING: Mutex<BTreeMap<u32, system::Group>> = Mutex::new(BTreeMap::new());
/// Held for reading while a program starts, so that none can slip past [`end_all`].
static STARTING: RwLock<()> = RwLock::new(());

pub(super) struct ProcessGroup {
    leader: system::Leader,
    has_ended: bool,
}

/// Ends every running program, and lets no other start or be reported. For Ctrl-C.
pub fn end_all() {
    std::mem::forget(STARTING.write());
    let running = running();
    running.values().for_each(system::kill);
    std::mem::forget(running);
}

fn running() -> MutexGuard<'static, BTreeMap<u32, system::Group>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ProcessGroup {
    pub(super) fn start(command: Command) -> io::Result<ProcessGroup> {
        let _starting = STARTING.read();
        let (leader, group) = system::spawn(command)?;
        running().insert(leader.id(), group);
        Ok(ProcessGroup { leader, has_ended: false })
    }

    /// Waits up to `time`, and says whether the first process has exited.
    pub(super) fn waited(&mut self, time: Duration) -> io::Result<bool> {
        #[cfg(target_os = "linux")]
        if let Some(has_exited) = system::waited(&self.leader, time) {
            return Ok(has_exited);
        }
        for _ in 0..8 {
            if system::has_exited(&mut self.leader)? {
                return Ok(true);
            }
            std::thread::sleep(time / 8);
        }
        Ok(false)
    }

    /// The number of the first process.
    pub(super) fn id(&self) -> u32 {
        self.leader.id()
    }

    /// Ends whatever is left. Returns how the first process ended, and the system's figure for its peak.
    pub(super) fn end(&mut self) -> io::Result<(ExitStatus, u64)> {
        // The group's number is ours until the leader is reaped.
        if let Some(group) = running().get(&self.leader.id()) {
            system::kill(group);
        }
        // It may have left its own group.
        let _ = self.leader.kill();
        running().remove(&self.leader.id());
        self.has_ended = true;
        system::reap(&mut self.leader).map(|used| (used.status, used.rusage.maxrss))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.end();
        }
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
    use wait4::{ResUse, Wait4};

    pub(super) type Leader = Child;
    pub(super) type Group = Pid;

    pub(super) fn spawn(mut command: Command) -> io::Result<(Leader, Group)> {
        let leader = command.process_group(0).spawn()?;
        let group = Pid::from_child(&leader);
        Ok((leader, group))
    }

    pub(super) fn kill(group: &Group) {
        // A group that is gone needs no ending.
        let _ = kill_process_group(*group, Signal::KILL);
    }

    pub(super) fn reap(leader: &mut Leader) -> io::Result<ResUse> {
        leader.wait4()
    }

    pub(super) fn has_exited(child: &mut Child) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
    }

    /// Wakes the moment the child exits. `None` on kernels that cannot.
    #[cfg(target_os = "linux")]
    pub(super) fn waited(child: &Child, time: std::time::Duration) -> Option<bool> {
        use rustix::event::{PollFd, PollFlags, poll};
        let process =
            rustix::process::pidfd_open(Pid::from_child(child), rustix::process::PidfdFlags::empty()).ok()?;
        match poll(&mut [PollFd::new(&process, PollFlags::IN)], Some(&time.try_into().ok()?)) {
            Err(rustix::io::Errno::INTR) => Some(false),
            ready => Some(ready.ok()? > 0),
        }
    }
}

#[cfg(windows)]
mod system {
    use std::any::Any;
    use std::io;
    use std::process::{Child, Command};

    use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, JobObjectChild, JobObjectHandle};
    use wait4::{ResUse, Wait4};

    pub(super) type Leader = Box<JobObjectChild>;
    pub(super) type Group = JobObjectHandle;

    /// The program starts suspended, and runs only once it is in the job, so no child of its is outside.
    pub(super) fn spawn(command: Command) -> io::Result<(Leader, Group)> {
        let leader: Box<dyn Any> = CommandWrap::from(command).wrap(JobObject).spawn()?;
        let leader: Leader = leader.downcast().expect("the only wrapper is the job");
        let group = leader.job_handle().clone();
        Ok((leader, group))
    }

    pub(super) fn kill(group: &Group) {
        // A job that is empty needs no ending.
        let _ = group.terminate(1);
    }

    /// Waits for the whole job, since the run's folder cannot be removed while a process is in it.
    pub(super) fn reap(leader: &mut Leader) -> io::Result<ResUse> {
        leader.wait()?;
        first_process(leader).wait4()
    }

    pub(super) fn has_exited(leader: &mut Leader) -> io::Result<bool> {
        Ok(first_process(leader).try_wait()?.is_some())
    }

    fn first_process(leader: &mut Leader) -> &mut Child {
        let inner: &mut dyn Any = leader.inner_mut();
        inner.downcast_mut().expect("the only wrapper is the job")
    }
}
