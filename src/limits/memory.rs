//! How much memory there is and how much is in use, and how it goes back to the system.

use std::sync::OnceLock;

/// `sysinfo` could tell this too, but would raise the caller's limit on open files.
pub(crate) fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Three quarters of the least of: free memory, the control group's limit, and `ulimit -v`.
pub(super) fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| default_memory_beyond(0))
}

/// The same as it is now, for a process that already holds `baseline`.
pub(super) fn default_memory_beyond(baseline: u64) -> u64 {
    static CEILING: OnceLock<Option<u64>> = OnceLock::new();
    let ceilings = || [super::cgroup::memory_limit("/".as_ref()), address_space()].into_iter().flatten();
    let ceiling = *CEILING.get_or_init(|| ceilings().filter(|&bytes| bytes > 0).min());
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    free.into_iter().chain(ceiling.map(|bytes| bytes.saturating_sub(baseline))).min().unwrap_or(4 << 30) / 4
        * 3
}

/// Half the limit on the address space, since allocators map much more than they touch.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current.map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// Hands freed memory back to the system, so that it no longer counts against a later limit.
fn return_freed_memory() {
    // SAFETY: `malloc_trim` has no preconditions.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks the system to back a large, still untouched table with large pages, which fault in faster.
pub(crate) fn prefer_large_pages(table: &mut [u64]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let skipped = table.as_ptr().align_offset(PAGE).min(table.len());
        let aligned = &mut table[skipped..];
        let (start, length) = (aligned.as_mut_ptr().cast(), size_of_val(aligned) / PAGE * PAGE);
        // SAFETY: the range lies inside `table`, and this advice changes no contents.
        let _ = unsafe { rustix::mm::madvise(start, length, rustix::mm::Advice::LinuxHugepage) };
    }
}

/// Frees a large structure on another thread: that can take seconds, and an answer is waiting.
pub(crate) fn drop_in_background(large: Option<impl Send + 'static>) {
    if let Some(large) = large {
        let _ = std::thread::Builder::new().spawn(move || {
            drop(large);
            return_freed_memory();
        });
    }
}
