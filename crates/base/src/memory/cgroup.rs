//! The memory that Linux's control groups, version 1 or 2, leave to this process.

use std::fs::read_to_string;
use std::path::{Component, Path, PathBuf};

use super::system::value;

/// What one version calls things.
struct Version {
    file_system: &'static str,
    /// Its name in `/proc/self/cgroup` and among the options of its mount. Version 2 has none.
    controller: &'static str,
    usual_mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// Keys of `memory.stat`: the page cache, which the kernel drops before it kills or throttles.
    cache: [&'static str; 2],
    /// The part of the cache that must reach the disk first.
    unwritten: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        usual_mount: "/sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
        unwritten: ["total_dirty", "total_writeback"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        usual_mount: "/sys/fs/cgroup",
        // Past `memory.high` nothing is killed, but the group is slowed to a crawl.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
        unwritten: ["file_dirty", "file_writeback"],
    },
];

/// The least room under the limit of any group that holds us. `root` holds `proc` and `sys`.
pub(super) fn room(root: &Path) -> Option<u64> {
    let groups = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mounts = std::fs::read(root.join("proc/self/mountinfo")).unwrap_or_default();
    let mounts = String::from_utf8_lossy(&mounts);
    let mut rooms = Vec::new();
    for version in &VERSIONS {
        let Some((mount, group)) = version.locate(&groups, &mounts) else { continue };
        let mount = root.join(mount.strip_prefix("/").unwrap_or(&mount));
        rooms.extend(group.ancestors().filter_map(|group| version.room_in(&mount.join(group))));
    }
    rooms.into_iter().min()
}

impl Version {
    /// Where the groups are mounted, and the path from there to ours.
    fn locate<'a>(&self, groups: &'a str, mounts: &str) -> Option<(PathBuf, &'a Path)> {
        let group = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller).then_some(Path::new(group))
        })?;
        // A container's mount may show only the groups below its own. The last mount hides earlier ones.
        for (top, mount) in mounts.lines().rev().filter_map(|line| self.mount(line)) {
            if let Ok(below) = group.strip_prefix(top) {
                return is_inside(below).then_some((mount, below));
            }
        }
        let below = group.strip_prefix("/").ok()?;
        is_inside(below).then(|| (self.usual_mount.into(), below))
    }

    /// If a line of `mountinfo` is ours: the group at the top of the mount, and where it is mounted.
    fn mount(&self, line: &str) -> Option<(PathBuf, PathBuf)> {
        let (place, kind) = line.split_once(" - ")?;
        let mut kind = kind.split(' ');
        if kind.next()? != self.file_system {
            return None;
        }
        if !self.controller.is_empty() && !kind.nth(1)?.split(',').any(|option| option == self.controller) {
            return None;
        }
        let mut paths = place.split(' ').skip(3).map(unescaped);
        paths.next().zip(paths.next())
    }

    fn room_in(&self, folder: &Path) -> Option<u64> {
        // No limit is written as `max`.
        let number = |name: &&str| read_to_string(folder.join(name)).ok()?.trim().parse::<u64>().ok();
        let own_limit = self.limits.iter().filter_map(number).min()?;
        let stat = read_to_string(folder.join("memory.stat")).unwrap_or_default();
        // Version 1 also tells of limits above the mount.
        let limit = own_limit.min(value(&stat, "hierarchical_memory_limit").unwrap_or(u64::MAX));
        let sum = |keys: [&str; 2]| keys.iter().filter_map(|key| value(&stat, key)).sum::<u64>();
        let reclaimable = sum(self.cache).saturating_sub(sum(self.unwritten));
        let used = number(&self.usage).unwrap_or(0).saturating_sub(reclaimable);
        Some(limit.saturating_sub(used))
    }
}

/// A group outside our namespace is written with `..`, and the limits that we see are not its own.
fn is_inside(group: &Path) -> bool {
    !group.components().any(|part| part == Component::ParentDir)
}

fn unescaped(path: &str) -> PathBuf {
    path.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\").into()
}

#[cfg(test)]
mod tests {
    /// The room on a machine that has only these files. `~` is `sys/fs/cgroup`.
    fn room(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [("proc/self/cgroup", groups)].iter().chain(files) {
            let path = root.path().join(file.replace('~', "sys/fs/cgroup"));
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        super::room(root.path())
    }

    #[test]
    fn clean_page_cache_is_room_whether_it_is_active_or_not() {
        let stat = "anon 100\nfile 800\nshmem 50\nfile_dirty 20\nfile_writeback 10\ninactive_file 250\nactive_file 500";
        let files = [("~/memory.max", "1000"), ("~/memory.current", "900"), ("~/memory.stat", stat)];
        assert_eq!(room("0::/", &files), Some(820));

        let stat = "active_file 1\ntotal_dirty 30\ntotal_inactive_file 250\ntotal_active_file 500";
        let files = [
            ("~/memory/memory.limit_in_bytes", "1000"),
            ("~/memory/memory.usage_in_bytes", "900"),
            ("~/memory/memory.stat", stat),
        ];
        assert_eq!(room("5:cpu:/\n4:blkio,memory:/docker/a", &files), Some(820));
    }

    #[test]
    fn the_lower_of_memory_high_and_memory_max_is_the_limit() {
        let cases = [
            ("max", "600", Some(500)),
            ("900", "600", Some(500)),
            ("400", "600", Some(300)),
            ("400", "max", Some(300)),
            ("max", "50", Some(0)),
            ("max", "max", None),
        ];
        for (max, high, expected) in cases {
            let files = [("~/a/memory.max", max), ("~/a/memory.high", high), ("~/a/memory.current", "100")];
            assert_eq!(room("0::/a", &files), expected);
        }
    }

    #[test]
    fn the_tightest_enclosing_group_sets_the_room() {
        let files = [
            ("~/jobs/memory.high", "1000"),
            ("~/jobs/memory.current", "700"),
            ("~/jobs/ours/memory.max", "500"),
            ("~/jobs/ours/memory.current", "100"),
            ("~/jobs/ours/step/memory.max", "max"),
            ("~/jobs/theirs/memory.max", "10"),
        ];
        assert_eq!(room("0::/jobs/ours/step", &files), Some(300));
        assert_eq!(room("0::/", &files), None);
    }

    #[test]
    fn a_group_is_found_below_a_mount_that_begins_at_a_container() {
        let mounts = "30 25 0:26 /docker/a /groups/cpu rw - cgroup cgroup rw,cpu\n\
                      31 25 0:27 /docker/a /my\\040groups rw shared:9 - cgroup cgroup rw,memory\n\
                      32 25 0:28 / /unified rw - cgroup2 cgroup2 rw";
        let files = [
            ("proc/self/mountinfo", mounts),
            ("my groups/memory.limit_in_bytes", "1000"),
            ("my groups/job/memory.limit_in_bytes", "300"),
            ("my groups/job/memory.usage_in_bytes", "20"),
            ("unified/job/memory.max", "70"),
        ];
        assert_eq!(room("4:memory:/docker/a/job\n0::/", &files), Some(280));
        assert_eq!(room("0::/job", &files), Some(70));
    }

    #[test]
    fn version_1_tells_of_a_limit_above_the_mount() {
        let files = [
            ("~/memory/memory.limit_in_bytes", "9223372036854771712"),
            ("~/memory/memory.usage_in_bytes", "20"),
            ("~/memory/memory.stat", "hierarchical_memory_limit 300"),
        ];
        assert_eq!(room("4:memory:/pod/a", &files), Some(280));
    }

    #[test]
    fn the_limit_of_a_namespace_that_we_have_left_does_not_hold() {
        assert_eq!(room("0::/../other", &[("~/memory.max", "10")]), None);
    }
}
