//! `bestplay stress`, on shell scripts.

mod endings;
mod own_inputs;
mod reach;
mod right_programs;
mod work;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::run::{Folder, Outcome};

/// The answer is the sum of the inputs.
const SUM: &str = r#"game "Sum"
input a: 0..1000, b: 0..1000
state done: bool = false
move add { done = true; total += a + b }
goal done
minimize total
"#;

/// A folder with `sum.game`, an empty `tmp` for bestplay's own files, and `script` as `program`.
fn with_script(script: &str) -> Folder {
    let folder = Folder::new();
    folder.write("sum.game", SUM);
    folder.write("program", script);
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

/// A script that is right, once past `detour`.
fn adding(detour: &str) -> Folder {
    with_script(&format!("read a b\n{detour}\necho $((a + b))\n"))
}

fn command(folder: &Folder, arguments: &str) -> Command {
    let mut words = shlex::split(&format!("stress {arguments}")).unwrap();
    // A busy machine must not change a verdict.
    for flag in
        ["--duration", "--time-limit", "--shrink-time"].into_iter().filter(|flag| !arguments.contains(flag))
    {
        words.insert(1, format!("{flag}=120"));
    }
    let mut command = folder.command(&words, "");
    command.env("TMPDIR", folder.path("tmp"));
    command
}

/// [`command`], started by a shell that has run `setup`.
fn after(setup: &str, folder: &Folder, arguments: &str) -> Command {
    let inner = command(folder, arguments);
    let mut shell = Command::new("bash");
    shell
        .args(["-c", &format!("{setup}; exec \"$@\""), "bash"])
        .arg(inner.get_program())
        .args(inner.get_args());
    shell.current_dir(folder.path("")).env("TMPDIR", folder.path("tmp"));
    shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

fn send(signal: impl std::fmt::Display, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn stress(folder: &Folder, arguments: &str) -> Outcome {
    let outcome = command(folder, arguments).output().unwrap().into();
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0, "files were left behind");
    outcome
}

/// The report on `sh program`, which must have this verdict.
#[track_caller]
fn report(folder: &Folder, flags: &str, verdict: &str) -> Value {
    let outcome = stress(folder, &format!("sum.game --json {flags} -- sh program"));
    assert_eq!(outcome.status, Some((verdict != "ok").into()), "{outcome:?}");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(report["verdict"], verdict, "{report}");
    report
}

/// Waits for what must happen soon. The bound only keeps a failing test from hanging.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..6000).any(|_| holds() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
}

/// A script whose child never ends. Both add their process numbers to the file `pids`.
fn hanging() -> Folder {
    let folder = with_script("");
    folder.write("pids", "");
    folder.write("program", format!("sleep 600 &\necho $$ $! >>'{}'\nwait\n", folder.path("pids").display()));
    folder
}

#[track_caller]
fn assert_all_ended(folder: &Folder) {
    for pid in folder.read("pids").split_whitespace() {
        // An orphan stays a zombie where nothing reaps it, as in some containers.
        #[cfg(target_os = "linux")]
        eventually(|| {
            fs::read_to_string(format!("/proc/{pid}/stat")).ok().is_none_or(|it| it.contains(") Z "))
        });
        #[cfg(not(target_os = "linux"))]
        eventually(|| !Command::new("ps").args(["-p", pid]).output().unwrap().status.success());
    }
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_right_program_passes_and_no_input_is_run_twice() {
    let folder = adding("");
    let report = report(&folder, "--size 2", "ok");
    assert_eq!([&report["runs"], &report["skipped"]], [9, 0]);
    assert_eq!(folder.files(), ["program", "sum.game", "tmp"]);
}

#[test]
fn lines_of_their_own_length_are_dropped_and_shortened() {
    let folder = with_script("tail -n +2 | grep -q ' .* [5-9]' && echo 1 || echo 0");
    let rules = "input n: 1..30 input for i in 1..n { k: 0..30, a[1..k]: 0..9 } goal true minimize moves";
    folder.write("sum.game", rules);
    assert_eq!(report(&folder, "--seed 1", "wrong-answer")["input"], "1\n2 0 5\n");

    let folder = with_script("tail -n +2 | grep -q ' [5-9]' && echo 1 || echo 0");
    let rules = "input n: 1..30, k[1..n]: 0..30 input for i in 1..n { a[1..k[i]]: 0..9 }";
    folder.write("sum.game", format!("{rules} goal true minimize moves"));
    assert_eq!(report(&folder, "--seed 1", "wrong-answer")["input"], "1 2\n0 5\n");
}

#[test]
fn an_array_whose_length_sizes_another_is_shrunk_too() {
    let folder = with_script("head -n 1 | grep -q ' [0-9][0-9]' && echo 1 || echo 0");
    let rules = "input n: 1..9, a[1..n]: 0..1000000000 input b[1..len(a)]: 0..9 goal true minimize moves";
    folder.write("sum.game", rules);
    assert_eq!(report(&folder, "--seed 1", "wrong-answer")["input"], "1 10\n0\n");
}

#[test]
fn a_wrong_answer_is_shrunk_and_saved_without_overwriting() {
    let folder = adding("[ $a -ge 37 ] && [ $b -ge 5 ] && a=0");
    folder.write("counterexample.in", "mine");
    let outcome = stress(&folder, "sum.game -- sh program");
    assert_eq!(outcome.status, Some(1));
    for part in ["wrong answer on run", "input      37 5\n", "expected   42", "got        5\n", "saved to"] {
        assert!(outcome.stdout.contains(part), "{}", outcome.stdout);
    }
    assert_eq!([folder.read("counterexample.in"), folder.read("counterexample-2.in")], ["mine", "37 5\n"]);
}

#[test]
fn a_large_number_is_shrunk_to_its_threshold() {
    for (range, test, smallest) in
        [("0..1000000000", "-ge ", 123456789), ("-1000000000..0", "-le -", -123456789)]
    {
        let folder = adding(&format!("[ $a {test}123456789 ] && a=0"));
        folder.write("sum.game", SUM.replace("a: 0..1000", &format!("a: {range}")));
        assert_eq!(report(&folder, "", "wrong-answer")["input"], format!("{smallest} 0\n"));
    }
}

#[test]
fn a_seed_finds_the_same_input_on_any_number_of_threads() {
    let find = |flags| report(&adding("[ $((a % 7 + b % 5)) = 10 ] && a=0"), flags, "wrong-answer");
    assert_eq!(find("--seed 3 --threads 1"), find("--seed 3 --threads 2"));
    assert_eq!(find("--seed 4 --threads 1"), find("--seed 4 --threads 2"));
}

#[test]
fn a_crash_comes_with_its_error_output() {
    let crash = report(&adding("[ $a -ge 3 ] && echo oops >&2 && exit 7"), "", "crash");
    assert_eq!((&crash["input"], &crash["stderr"]), (&json!("3 0\n"), &json!("oops\n")));
    assert_eq!(crash["why"], "it exited with status 7");
    assert!(report(&adding("kill -9 $$"), "", "crash")["why"].as_str().unwrap().contains("signal 9"));
}

#[test]
fn a_time_out_ends_the_programs_children_too() {
    for flags in ["--time-limit 0.1", "--time-limit 0.1 --files in out"] {
        let folder = hanging();
        report(&folder, flags, "time-limit");
        assert_all_ended(&folder);
    }
}

#[test]
fn an_interruption_leaves_nothing_behind() {
    for signal in [2, 3, 15] {
        let folder = hanging();
        let mut child =
            after("ulimit -c 0", &folder, "sum.game --files in out -- sh program").spawn().unwrap();
        eventually(|| folder.read("pids").contains('\n'));
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_all_ended(&folder);
        assert_eq!(folder.files(), ["pids", "program", "sum.game", "tmp"]);
    }
}

#[test]
fn memory_is_judged_by_what_the_program_holds() {
    let growing = with_script("x=x; while [ ${#x} -lt 60000000 ]; do x=$x$x; done");
    report(&growing, "--size 0 --memory-limit 16M", "memory-limit");
    // bestplay itself holds more than this.
    report(&adding(""), "--size 2 --memory-limit 5M", "ok");
}

#[test]
fn a_failure_that_does_not_repeat_is_called_flaky() {
    let once = adding("mkdir ran 2>/dev/null && a=-1");
    assert_eq!(report(&once, "--threads 1", "wrong-answer")["flaky"], true);
    assert_eq!(report(&adding("a=-1"), "", "wrong-answer")["flaky"], false);
}

#[test]
fn endless_output_is_cut_off() {
    for (script, flags) in [("yes", "--size 0"), ("yes >out", "--size 0 --files in out")] {
        let endless = report(&with_script(script), flags, "wrong-answer");
        assert_eq!(endless["why"], "its output does not end, and was cut off");
        assert!(endless.to_string().len() < 200_000);
    }
}

#[test]
fn a_program_may_leave_a_large_input_unread() {
    let folder = with_script("head -c 200000 /dev/zero >&2; echo 0");
    let rules = SUM.replace("a: 0..1000, b: 0..1000", "row[1..100000]: 0..0").replace("a + b", "row[1]");
    folder.write("sum.game", rules);
    report(&folder, "", "ok");
}

#[test]
fn with_files_each_run_has_a_fresh_folder_and_relative_paths_still_work() {
    let folder = with_script("#!/bin/sh\n. \"$1\"\nread a b <in.txt\necho $((a + b + zero)) >>out.txt\n");
    folder.write("library", "zero=0");
    folder.write("out.txt", "mine");
    fs::set_permissions(folder.path("program"), fs::Permissions::from_mode(0o755)).unwrap();
    for words in ["sh program library", "./program ./library"] {
        let outcome = stress(&folder, &format!("sum.game --size 1 --files in.txt out.txt -- {words}"));
        assert!(outcome.answer().starts_with("ok: no failure in 4 runs\n"));
    }
    assert_eq!(folder.read("out.txt"), "mine");
    assert_eq!(report(&adding(""), "--files in out", "wrong-answer")["why"], "it wrote no file `out`");
    stress(&folder, "sum.game --files ../in out -- true").fails(2, &["plain file names"]);
}

#[test]
fn a_command_that_cannot_start_is_a_usage_error() {
    let folder = adding("");
    for (words, help) in [("./missing", ""), ("./program", "interpreter"), ("'sh program'", "no shell")] {
        stress(&folder, &format!("sum.game -- {words}")).fails(2, &["cannot start", help]);
    }
    assert_eq!(folder.files(), ["program", "sum.game", "tmp"]);
}

#[test]
fn inputs_with_no_answer_are_not_used() {
    let folder = adding("[ $a = 1 ] && exit 1");
    folder.write("sum.game", SUM.replace("{ done", "{ require a != 1; done"));
    assert_eq!(report(&folder, "--size 2", "ok")["runs"], 6);
}

#[test]
fn inputs_too_big_for_our_search_are_skipped_and_counted() {
    let folder = with_script("read far; [ $far = 0 ] && echo 1");
    let rules = "game \"Walk\"\ninput far: 0..1\nstate x: 0..16000000 = 0\n\
                 move on { require x < 16000000; x += 1 }\nmove back { require x > 0; x -= 1 }\n\
                 goal x == 1 + far * 15000000\nminimize moves\n";
    folder.write("sum.game", rules);
    let report = report(&folder, "", "ok");
    assert_eq!([&report["runs"], &report["skipped"]], [1, 1]);
    folder.write("sum.game", rules.replace("far: 0..1", "far: 1..1"));
    stress(&folder, "sum.game -- sh program").fails(3, &["never run", "1 input skipped"]);
}

#[test]
fn a_failure_exits_1_though_nobody_reads_the_report() {
    let folder = with_script("echo -1\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&folder, "sum.game -- sh program").stdout(writer).output().unwrap();
    Outcome::from(output).fails(1, &[]);
}
