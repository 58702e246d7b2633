//! How much more memory the process can use before Linux kills it.

use std::{fs, path::Path};

/// In bytes: the least of what the machine has, and what each control group around the process has left. None on other
/// systems.
pub(crate) fn available_memory() -> Option<u64> {
    available_under(Path::new("/"))
}

fn available_under(root: &Path) -> Option<u64> {
    let on_machine = figure(&root.join("proc/meminfo"), "MemAvailable:")? * 1024;
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let own = Path::new(groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default());
    let in_groups = own.ancestors().filter_map(|group| left_in_group(&root.join("sys/fs/cgroup").join(group)));
    Some(in_groups.fold(on_machine, u64::min))
}

/// None if it has no limit. Cached files count as free, since the kernel drops them first.
fn left_in_group(group: &Path) -> Option<u64> {
    let limit = figure(&group.join("memory.max"), "")?;
    let used = ["anon ", "shmem "].map(|name| figure(&group.join("memory.stat"), name).unwrap_or(0));
    Some(limit.saturating_sub(used.iter().sum()))
}

/// The number after `name`, on the line that starts with it.
fn figure(file: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        assert_eq!(available_under(root.path()), None);
        write("proc/meminfo", "MemTotal:  90 kB\nMemAvailable:   10 kB\n");
        write("proc/self/cgroup", "0::/system.slice/melonpit.service\n");
        write("sys/fs/cgroup/system.slice/melonpit.service/memory.max", "max\n");
        assert_eq!(available_under(root.path()), Some(10_240));
        write("sys/fs/cgroup/system.slice/memory.max", "9000\n");
        write("sys/fs/cgroup/system.slice/memory.stat", "anon 3000\nfile 5000\nshmem 500\nanon_thp 7\n");
        assert_eq!(available_under(root.path()), Some(5500));
        write("proc/self/cgroup", "0::/\n");
        write("sys/fs/cgroup/memory.max", "2000\n");
        assert_eq!(available_under(root.path()), Some(2000));
    }
}
