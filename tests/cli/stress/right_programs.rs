//! Programs that are right, in ways that could be taken for failures.

use super::*;

/// Takes over 1 MB of stack before it answers.
const DEEP: &str = "down() { [ $1 = 0 ] || down $(($1 - 1)); }; down 3000";

#[test]
#[cfg(target_os = "linux")]
fn the_stack_may_grow_to_the_memory_limit_unless_less_is_asked() {
    let limit_under = |setup: &str, flags: &str| {
        let folder = adding("ulimit -s >limit");
        let mut command = after(setup, &folder, &format!("sum.game --size 0 {flags} -- sh program"));
        Outcome::from(command.output().unwrap()).answer();
        folder.read("limit").trim().to_owned()
    };
    assert_eq!(limit_under("ulimit -Ss 8192", "--memory-limit 256M"), "262144");
    assert_eq!(limit_under("ulimit -Ss 8192", "--stack-limit 64M"), "65536");
    assert_eq!(limit_under("ulimit -Ss 8192", "--stack-limit 256K"), "256");
    assert_eq!(limit_under("ulimit -s 16384", ""), "16384");
    // Each thread reserves as much as the limit, which must then be possible.
    assert!(limit_under("true", "--memory-limit 1000T").parse::<u64>().unwrap() < 1 << 36);
    assert_eq!(limit_under("ulimit -v 8000000", ""), "unlimited");

    let folder = adding("");
    let mut refused = after("ulimit -s 16384", &folder, "sum.game --stack-limit 64M -- true");
    Outcome::from(refused.output().unwrap()).fails(2, &["at most 16 MB"]);
}

#[test]
fn deep_recursion_crashes_only_under_a_stack_limit() {
    let folder = adding(DEEP);
    let run = |flags| stress(&folder, &format!("sum.game --size 0 {flags} -- bash program"));
    let mut small = after("ulimit -Ss 1024", &folder, "sum.game --size 0 -- bash program");
    assert!(Outcome::from(small.output().unwrap()).answer().starts_with("ok: no failure in 1 run\n"));
    let crash = run("--stack-limit 1M");
    assert!(crash.stdout.contains("its stack was limited to 1 MB"), "{crash:?}");
}

#[test]
fn any_amount_of_error_output_passes_and_takes_no_room() {
    let folder = adding("head -c 100000000 /dev/zero >&2 || exit");
    // No file can hold it, and nor can our memory.
    let mut command = after("ulimit -f 100", &folder, "sum.game --size 0 --memory 32M -- sh program");
    assert!(Outcome::from(command.output().unwrap()).answer().starts_with("ok: no failure in 1 run\n"));

    let crash = report(&adding("yes | head -c 3000000 >&2; echo last >&2; exit 1"), "--size 0", "crash");
    assert_eq!(crash["stderr"], format!("\n{}last\n", "y\n".repeat(2045)));
    report(&with_script("yes >&2"), "--size 0 --time-limit 0.2", "time-limit");
}

#[test]
fn standard_output_is_free_when_the_answer_goes_to_a_file() {
    let folder = with_script("head -c 40000000 /dev/zero; read a b <in; echo $((a + b)) >out");
    report(&folder, "--size 0 --files in out", "ok");
}

#[test]
fn a_dash_among_the_files_is_the_standard_stream() {
    for (files, script) in [
        ("in.txt -", "read a b <in.txt; [ \"$(ls)\" = in.txt ] && echo $((a + b))"),
        ("- out.txt", "read a b; [ -z \"$(ls)\" ] && echo $((a + b)) >out.txt"),
        ("- -", "read a b; echo $((a + b))"),
    ] {
        assert_eq!(report(&with_script(script), &format!("--size 1 --files {files}"), "ok")["runs"], 4);
    }
    assert_eq!(report(&adding(""), "--files - out", "wrong-answer")["why"], "it wrote no file `out`");
}

#[test]
#[cfg(target_os = "linux")]
fn pages_that_forked_processes_share_count_once() {
    let fill = "x=x; while [ ${#x} -lt 8000000 ]; do x=$x$x; done";
    let twelve = |work: &str| format!("for i in 1 2 3 4 5 6 7 8 9 10 11 12; do ({work}; true) & done; wait");
    let flags = "--size 0 --memory-limit 80M --shrink-time 0";
    report(&adding(&format!("{fill}; {}", twelve("sleep 0.3"))), flags, "ok");
    report(&adding(&twelve(&format!("{fill}; sleep 600"))), flags, "memory-limit");
}

#[test]
fn a_program_that_is_late_only_beside_other_runs_passes() {
    let folder = adding(
        "mkdir busy 2>/dev/null || { touch late; sleep 600; }\n\
                         until [ -e late ]; do sleep 0.01; done; sleep 0.2; rmdir busy",
    );
    let outcome = stress(&folder, "sum.game --size 1 --threads 8 --time-limit 3 -- sh program").answer();
    assert!(
        outcome.starts_with("ok: no failure in 4 runs\n")
            && outcome.contains("it was late beside other runs"),
        "{outcome}"
    );
    assert_eq!(folder.files(), ["late", "program", "sum.game", "tmp"]);
}

#[test]
fn a_program_that_hangs_only_sometimes_still_fails() {
    let once = adding("mkdir ran 2>/dev/null && sleep 600");
    assert_eq!(report(&once, "--threads 1 --time-limit 2", "time-limit")["flaky"], true);
}

#[test]
fn an_output_for_which_there_is_no_room_is_not_the_programs_fault() {
    let folder = with_script("");
    let rules = SUM.replace("a: 0..1000, b: 0..1000", "a: 0..0, b: 0..0");
    folder.write("sum.game", format!("{rules}answer \"{}\"\n", "x".repeat(3000)));
    folder.write("program", format!("echo {}", "x".repeat(3000)));
    report(&folder, "", "ok");
    let outcome = after("ulimit -f 1", &folder, "sum.game -- sh program").output().unwrap();
    Outcome::from(outcome).fails(2, &["cannot run the program", "too large"]);
}

#[test]
fn a_parent_that_ignores_sigchld_changes_nothing() {
    for (detour, status) in [("", 0), ("exit 7", 1)] {
        let folder = adding(detour);
        let mut command = after("trap '' CHLD", &folder, "sum.game --size 1 -- sh program");
        let outcome = Outcome::from(command.output().unwrap());
        assert_eq!((outcome.status, outcome.stdout.contains("status 7")), (Some(status), status == 1));
    }
}

#[test]
fn a_failure_seen_only_beside_other_runs_says_so() {
    for (threads, has_note) in [(1, false), (2, true)] {
        let folder = adding("mkdir ran 2>/dev/null && a=-1");
        let outcome = stress(&folder, &format!("sum.game --threads {threads} -- sh program"));
        assert_eq!((outcome.status, outcome.stdout.contains("use --threads 1")), (Some(1), has_note));
    }
}

#[test]
fn a_false_estimate_is_blamed_in_place_of_the_program() {
    let folder = with_script("read n\necho $((n / 3 * 3 + n % 3 * 2))\n");
    folder.write("hint.game", crate::check::HIGH_ESTIMATE);
    stress(&folder, "hint.game -- sh program").fails(2, &["the estimate is too high", "hint.game:6"]);
    assert!(stress(&folder, "hint.game --no-estimate -- sh program").answer().starts_with("ok"));
}
