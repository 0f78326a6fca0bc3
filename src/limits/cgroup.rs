//! The memory limit of the control groups that this process is in, as Slurm, systemd and containers
//! set it. `sysinfo` reads only the root group's.

use std::path::Path;

/// The least limit of the process's group and those above it, in either version of cgroups.
/// `root` is the root of the file system.
pub(super) fn memory_limit(root: &Path) -> Option<u64> {
    let limits = |membership: &str| {
        let (controllers, group) = membership.split_once(':')?.1.split_once(':')?;
        let (mount, names): (_, &[_]) = match controllers {
            "" => ("sys/fs/cgroup", &["memory.max", "memory.high"]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", &["memory.limit_in_bytes"])
            }
            _ => return None,
        };
        // A container may see its own group at the mount, and none of the path that is listed for it.
        let folders =
            Path::new(group.trim_start_matches('/')).ancestors().map(|group| root.join(mount).join(group));
        let files = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
    };
    std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?.lines().filter_map(limits).min()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::slurm("0::/slurm/job_7/step_0", &[("slurm/job_7/memory.max", "4096"), ("slurm/job_7/step_0/memory.max", "max")], Some(4096))]
    #[case::systemd("0::/a.scope", &[("a.scope/memory.max", "900"), ("a.scope/memory.high", "700"), ("memory.max", "800")], Some(700))]
    #[case::version_1("3:cpu:/x\n2:blkio,memory:/job", &[("memory/job/memory.limit_in_bytes", "512"), ("memory/x/memory.limit_in_bytes", "1")], Some(512))]
    #[case::container("0::/docker/abc", &[("memory.max", "64")], Some(64))]
    #[case::another_groups_limit("0::/a", &[("b/memory.max", "64")], None)]
    fn the_least_limit_on_the_way_up_holds(
        #[case] groups: &str,
        #[case] limits: &[(&str, &str)],
        #[case] expected: Option<u64>,
    ) {
        let root = tempfile::tempdir().unwrap();
        let limits = limits.iter().map(|&(file, bytes)| (format!("sys/fs/cgroup/{file}"), bytes));
        for (file, text) in limits.chain([("proc/self/cgroup".into(), groups)]) {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        assert_eq!(super::memory_limit(root.path()), expected);
    }
}
