//! Runs a command within limits. The command, its process group and its descendants count as one,
//! and all of them are ended before [`run`] returns.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// How much of the end of an output is read.
const TAIL_BYTES: u64 = 1 << 22;
const MEMORY_POLL: Duration = Duration::from_millis(10);
/// Looking through all processes for new members costs milliseconds, which a short run would feel.
const FIRST_CENSUS: Duration = Duration::from_millis(100);
const RAREST_CENSUS: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy)]
pub(super) struct RunLimits {
    pub time: Duration,
    pub memory: u64,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Exit {
    Exited(ExitStatus),
    Time,
    Memory,
    Interrupted,
}

pub(super) struct Finished {
    pub ending: Exit,
    pub elapsed: Duration,
    /// The most resident memory that was sampled; none in a very short run.
    pub peak_bytes: Option<u64>,
    /// The last line of standard error.
    pub complaint: String,
}

/// Runs `command` with its standard output in `output`. Files, unlike pipes, never block it.
pub(super) fn run(
    command: &mut Command,
    output: &File,
    allowance: RunLimits,
    interrupted: &dyn Fn() -> bool,
) -> io::Result<Finished> {
    let errors = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (system, started) = (System::new(), Instant::now());
    let leader = command.spawn()?;
    let mut family = ProcessTree { members: vec![Pid::from_u32(leader.id())], leader, system };
    let (mut next_poll, mut next_census, mut peak_bytes) = (MEMORY_POLL, FIRST_CENSUS, None);
    let ending = loop {
        let elapsed = started.elapsed();
        if let Some(status) = family.leader.try_wait()? {
            break Exit::Exited(status);
        } else if interrupted() {
            break Exit::Interrupted;
        } else if elapsed >= allowance.time {
            break Exit::Time;
        } else if elapsed >= next_poll {
            if elapsed >= next_census {
                family.take_census();
                next_census = elapsed + elapsed.min(RAREST_CENSUS);
            }
            (next_poll, peak_bytes) = (elapsed + MEMORY_POLL, peak_bytes.max(family.resident()));
            if peak_bytes > Some(allowance.memory) {
                break Exit::Memory;
            }
        }
        // The end is noticed within 1% of the time taken.
        std::thread::sleep((elapsed / 100).clamp(Duration::from_micros(100), MEMORY_POLL));
    };
    let elapsed = started.elapsed();
    drop(family);
    let complaint = tail(&errors)?.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("").to_owned();
    Ok(Finished { ending, elapsed, peak_bytes, complaint })
}

/// The end of a file, as text.
pub(super) fn tail(mut file: &File) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A child and the processes that it started. Dropping it kills them.
struct ProcessTree {
    leader: Child,
    system: System,
    members: Vec<Pid>,
}

impl ProcessTree {
    fn take_census(&mut self) {
        let parents_only = ProcessRefreshKind::nothing().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, parents_only);
        let (system, group) = (&self.system, self.leader.id());
        let belongs = |pid: &Pid| {
            let ancestors = std::iter::successors(Some(*pid), |&pid| system.process(pid)?.parent());
            ancestors.take(64).any(|pid| is_in_group(pid, group))
        };
        self.members = system.processes().keys().copied().filter(belongs).collect();
    }

    /// `None` once they have all ended.
    fn resident(&mut self) -> Option<u64> {
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.members), true, memory_only);
        Some(self.processes().map(Process::memory).sum()).filter(|&bytes| bytes > 0)
    }

    fn processes(&self) -> impl Iterator<Item = &Process> {
        self.members.iter().filter_map(|&pid| self.system.process(pid))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // A descendant may have a group of its own, as under `timeout`.
        self.take_census();
        #[cfg(unix)]
        if !self.members.is_empty() {
            let group = nix::unistd::Pid::from_raw(self.leader.id() as i32);
            let _ = nix::sys::signal::killpg(group, nix::sys::signal::SIGKILL);
        }
        self.processes().for_each(|process| _ = process.kill());
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

/// A kernel thread is in group 0, which `nix` can report and `rustix` cannot.
#[cfg(unix)]
fn is_in_group(pid: Pid, group: u32) -> bool {
    let own = nix::unistd::getpgid(Some(nix::unistd::Pid::from_raw(pid.as_u32() as i32)));
    own.is_ok_and(|own| own.as_raw() as u32 == group)
}

#[cfg(not(unix))]
fn is_in_group(pid: Pid, leader: u32) -> bool {
    pid.as_u32() == leader
}
