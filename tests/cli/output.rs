//! Where answers go, and what happens when they cannot.

use std::fs::File;
use std::io::Read;

use crate::run::{Folder, Outcome, run};
use crate::samples::{PUBLISHED_BOARD, WALLED_BOARD, power_of_ten};

#[test]
fn the_judges_output_file_is_written_and_nothing_else() {
    let input = "lmio_1999_3e1_zaid_saske_jau.in";
    let output = "lmio_1999_3e1_zaid_saske_jau.out";
    let folder = Folder::new();
    folder.write(input, PUBLISHED_BOARD);
    assert_eq!(folder.run(&format!("solve checker {input} -o {output}"), "").answer(), "");
    assert_eq!(folder.read(output), "4\n2\n");
    assert_eq!(folder.files(), [input, output]);
}

#[test]
fn an_answer_replaces_a_longer_file() {
    let folder = Folder::new();
    folder.write("out", "an older and longer answer\n");
    assert_eq!(folder.run("count checker -o out", PUBLISHED_BOARD).answer(), "");
    assert_eq!(folder.read("out"), "3\n");
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    for (arguments, input, status) in [
        ("checker", WALLED_BOARD, 1),
        ("checker", "3 0 x 0", 2),
        ("hide-and-seek --play --timeout 0.001", "100000000 0", 3),
    ] {
        let folder = Folder::new();
        folder.write("old", "kept\n");
        folder.run(&format!("solve {arguments} -o old"), input).fails(status, &[]);
        folder.run(&format!("solve {arguments} -o new"), input).fails(status, &[]);
        assert_eq!(folder.read("old"), "kept\n");
        assert_eq!(folder.files(), ["old"]);
    }
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("board", PUBLISHED_BOARD);
    folder.run("solve checker board -o ./board", "").fails(2, &["both the input and the output"]);
    assert_eq!(folder.read("board"), PUBLISHED_BOARD);
}

#[test]
fn no_command_overwrites_the_rules_that_it_reads() {
    let folder = Folder::new();
    let rules = run("games cf-520b", "").answer();
    folder.write("my.game", &rules);
    folder.write("in", "4 6");
    folder.write("out", "2");
    for (command, status) in [
        ("solve my.game in -o my.game", 2),
        ("plays my.game in -o ./my.game", 2),
        ("explain my.game in --svg my.game", 2),
        ("gen my.game -o my.game", 2),
        ("check my.game in out out my.game", 3),
    ] {
        folder.run(command, "").fails(status, &["both the input and the output"]);
        assert_eq!(folder.read("my.game"), rules);
    }
}

#[test]
fn the_file_behind_standard_input_or_a_hard_link_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("board", PUBLISHED_BOARD);
    let mut command = folder.command(&["solve", "checker", "-o", "board"], "");
    let output = command.stdin(File::open(folder.path("board")).unwrap()).output().unwrap();
    Outcome::from(output).fails(2, &["both the input and the output"]);
    std::fs::hard_link(folder.path("board"), folder.path("twin")).unwrap();
    folder.run("solve checker board -o twin", "").fails(2, &["both the input and the output"]);
    assert_eq!(folder.read("board"), PUBLISHED_BOARD);
}

#[test]
fn two_files_are_written_together_or_not_at_all() {
    let folder = Folder::new();
    folder.write("old", "kept\n");
    for (flags, cause) in [
        ("--svg old --html nowhere/page", "cannot write"),
        ("--svg nowhere/drawing --html old", "cannot write"),
        ("--svg old --html ./old", "two outputs"),
    ] {
        folder.run(&format!("explain checker {flags}"), PUBLISHED_BOARD).fails(2, &[cause]);
        assert_eq!((folder.read("old"), folder.files()), ("kept\n".into(), vec!["old".into()]));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_while_writing_leaves_the_file_as_it_was_and_no_draft() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::TERM] {
        let folder = Folder::new();
        folder.write("old", "kept\n");
        let mut command = folder.command(&["solve", "checker", "-o", "old"], "");
        let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let _open = child.stdin.take();
        while folder.files().len() < 2 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!((folder.read("old"), folder.files()), ("kept\n".into(), vec!["old".into()]));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_is_reported_and_left_as_it_was() {
    let folder = Folder::new();
    folder.write("old", "kept\n");
    let script = r#"ulimit -f 1; echo 100000 0 | "$0" solve hide-and-seek --play -o old"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_bestplay")]).current_dir(folder.path(""));
    Outcome::from(shell.output().unwrap()).fails(2, &["cannot write old"]);
    assert_eq!((folder.read("old"), folder.files()), ("kept\n".into(), vec!["old".into()]));
}

#[test]
fn a_dash_is_standard_output() {
    assert_eq!(run("solve checker -o -", PUBLISHED_BOARD).answer(), "4\n2\n");
}

#[test]
fn a_missing_folder_is_reported() {
    run("solve checker -o nowhere/out", PUBLISHED_BOARD).fails(2, &["cannot write nowhere/out"]);
}

#[test]
fn a_play_of_10_to_the_18_moves_starts_at_once_and_ends_quietly_with_its_pipe() {
    let folder = Folder::new();
    let far = power_of_ten(18);
    let mut child =
        folder.command(&["solve", "hide-and-seek", "--play"], format!("{far} 0")).spawn().unwrap();
    let expected = format!("{far}\n1\n-1 -1 -1");
    let mut head = String::new();
    child.stdout.take().unwrap().take(expected.len() as u64).read_to_string(&mut head).unwrap();
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).answer(), "");
    assert_eq!(head, expected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = folder.command(&["solve", "checker"], PUBLISHED_BOARD).stdout(full).output().unwrap();
    Outcome::from(output).fails(2, &["cannot write the answer"]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_stays_and_its_target_is_replaced() {
    let folder = Folder::new();
    folder.write("target", "old\n");
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    assert_eq!(folder.run("solve checker -o link", PUBLISHED_BOARD).answer(), "");
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.read("target"), "4\n2\n");
}

#[test]
fn no_typed_path_reaches_a_page_or_a_drawing() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("private")).unwrap();
    let rules = "input n: 1..9 state x: 0..9 move up { require x < n; x += 1 } goal x == n minimize moves";
    folder.write("private/walk.game", rules);
    folder.write("private/1.in", "3");
    for arguments in [
        "play private/walk.game private/1.in --html -",
        "explain private/walk.game private/1.in --html -",
        "explain private/walk.game private/1.in --svg -",
    ] {
        let page = folder.run(arguments, "").answer();
        assert!(
            page.contains(">walk<") && !page.contains("private") && !page.contains("walk.game"),
            "{arguments}"
        );
    }
}
