//! The scripts of docs/hosts.md, with stand-ins for `ssh` and Slurm that start each rank on this machine.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::free_address;
use crate::run::{Folder, Outcome, program};

/// Like `ssh`, it joins the words of the command for a shell, and exits 255 if it cannot reach the host.
const SSH: &str = r#"
    [ "$1" = -n ] || exit 255
    echo "$2" >> dialled
    case $2 in 127.0.0.1 | ::1) shift 2; exec sh -c "$*" ;; *) exit 255 ;; esac"#;

/// Two tasks, of which the last speaks first. Unless it is told not to, it binds each to one core.
const SRUN: &str = r#"
    cores=one
    [ "$1" != --cpu-bind=none ] || { cores=all; shift; }
    echo $cores > cores
    SLURM_PROCID=1 SLURMD_NODENAME=alder "$@" > task1 &
    SLURM_PROCID=0 SLURMD_NODENAME=birch "$@" > task0
    first=$?
    wait $!
    second=$?
    cat task1 task0
    exit $((first > second ? first : second))"#;

const SCONTROL: &str = r#"
    case $* in 'show node alder') last=3 ;; 'show node birch') last=2 ;; *) exit 1 ;; esac
    printf 'NodeName=%s Arch=x86_64\n   NodeAddr=127.0.0.%s NodeHostName=%s Version=22.05.8\n' $3 $last $3"#;

/// A folder with a puzzle, and the stand-ins in `bin`.
fn site(level: &str) -> Folder {
    let folder = Folder::new();
    folder.write("puzzle.game", include_str!("../../../games/pancakes.game"));
    folder.write("level.txt", level);
    fs::create_dir(folder.path("bin")).unwrap();
    symlink(program(), folder.path("bin/bestplay")).unwrap();
    for (name, script) in [("bin/ssh", SSH), ("bin/srun", SRUN), ("bin/scontrol", SCONTROL)] {
        folder.write(name, format!("#!/bin/sh{script}\n"));
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder
}

fn run_script(folder: &Folder, name: &str) -> Outcome {
    let page = include_str!("../../../docs/hosts.md");
    let script = page.split_once(&format!("```sh file={name}\n")).unwrap().1.split_once("```").unwrap().0;
    let script = script.replace("7411", free_address().split_once(':').unwrap().1);
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).current_dir(folder.path("")).env("PATH", path).env("SLURM_JOB_ID", "7");
    shell.output().unwrap().into()
}

fn on_one_machine(folder: &Folder) -> String {
    folder.run("explore puzzle.game level.txt", "").answer()
}

#[test]
fn the_ssh_script_starts_the_hosts_that_bestplay_reads() {
    let folder = site("4  2 4 1 3");
    let [a, b, c] = [(); 3].map(|()| free_address());
    folder
        .write("hosts.txt", format!("\u{feff}# Rack: 1\r\n\r\n  {a}  # note: *\r\n\t\r\n{b}\r\n#{a}\r\n{c}"));
    assert_eq!(run_script(&folder, "ssh.sh").answer(), on_one_machine(&folder));
    assert_eq!(folder.read("dialled"), "127.0.0.1\n".repeat(3));
}

#[test]
fn the_ssh_script_dials_an_ipv6_address_without_its_brackets() {
    let folder = site("not a level");
    folder.write("hosts.txt", free_address().replace("127.0.0.1", "[::1]"));
    assert_eq!(run_script(&folder, "ssh.sh").status, Some(2));
    assert_eq!(folder.read("dialled"), "::1\n");
}

#[test]
fn the_ssh_script_fails_as_the_ranks_do() {
    let folder = site("4  2 4 1 9");
    run_script(&folder, "ssh.sh").fails(2, &["lists no host"]);
    folder.write("hosts.txt", format!("{}\n{}\n", free_address(), free_address()));
    run_script(&folder, "ssh.sh").fails(2, &["out of range"]);
    // Rank 0 succeeds, and the connection to the other is lost.
    folder.write("bin/ssh", "#!/bin/sh\ncase $* in *'--rank 1') exit 255 ;; esac\n");
    run_script(&folder, "ssh.sh").fails(255, &[]);
}

/// Only Linux has more than one loopback address by default.
#[cfg(target_os = "linux")]
#[test]
fn the_slurm_script_lists_the_nodes_by_rank_and_uses_all_their_cores() {
    let folder = site("4  2 4 1 3");
    assert_eq!(run_script(&folder, "slurm.sh").answer(), on_one_machine(&folder));
    let hosts = folder.read("hosts-7.txt");
    let addresses: Vec<_> = hosts.lines().map(|line| line.split_once(':').unwrap().0).collect();
    assert_eq!(addresses, ["127.0.0.2", "127.0.0.3"]);
    assert_eq!(folder.read("cores"), "all\n");

    folder.write("level.txt", "4  2 4 1 9");
    run_script(&folder, "slurm.sh").fails(2, &["out of range"]);
}
