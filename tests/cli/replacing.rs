//! What a command may replace.

use crate::run::Folder;
use crate::samples::PUBLISHED_BOARD;

/// The name and the text of each file.
fn contents(folder: &Folder) -> Vec<(String, String)> {
    folder.files().into_iter().map(|name| (name.clone(), folder.read(&name))).collect()
}

fn flights() -> Folder {
    let folder = Folder::new();
    for number in 1..=5 {
        folder.write(&format!("{number}.in"), format!("2 1\n1 2 {number}\n"));
        folder.write(&format!("{number}.out"), format!("{number} 1\n"));
    }
    folder
}

#[test]
fn check_writes_nothing_on_misuse() {
    let folder = flights();
    let before = contents(&folder);
    for arguments in [
        "1.in 2.in 3.in 4.in 5.in",
        "1.in 1.out 1.out new more",
        "1.in 1.out 1.out new --bogus",
        "- - 1.out new",
        "--protocol kattis 1.in 1.out . --sett a=1",
    ] {
        folder.run(&format!("check flights {arguments}"), "").fails(3, &["FAIL"]);
        assert_eq!(contents(&folder), before, "{arguments}");
    }
}

#[test]
fn a_report_never_replaces_a_test() {
    let folder = flights();
    folder.write("valid", "2 1\r\n1 2 7");
    let before = contents(&folder);
    for arguments in [
        "flights 1.in 2.in 3.in 4.in",
        "flights 1.in 1.out 2.in 2.out",
        "flights 1.in 1.out 1.out valid",
        "flihgts 1.in 1.out 1.out valid",
        "checker 1.in 2.in 3.in 4.in",
        "flights 1.in 1.out 2.out ./2.out",
    ] {
        let outcome = folder.run(&format!("check {arguments}"), "");
        assert!(outcome.stderr.starts_with("FAIL") && !outcome.stderr.contains("\nok"), "{outcome:?}");
        outcome.fails(3, &[]);
        assert_eq!(contents(&folder), before, "{arguments}");
    }
}

#[test]
fn a_report_replaces_an_earlier_report_or_a_blank_file() {
    let folder = flights();
    folder.write("blank.in", "\n");
    for report in ["blank.in", "report"] {
        for (files, status, message) in [
            ("1.out 1.out", 0, "the answer is right"),
            ("2.out 1.out", 1, "2"),
            ("1.out 1.out", 0, "is right"),
        ] {
            folder.run(&format!("check flights 1.in {files} {report}"), "").fails(status, &[]);
            assert!(folder.read(report).contains(message));
        }
    }
}

const PACKS: [&str; 2] = [
    "gen hide-and-seek --size 9 --count 3 -o .",
    "design hide-and-seek --best 1..9 --rounds 500 --count 3 -o .",
];

#[test]
fn a_pack_replaces_other_contents_only_under_force() {
    for command in PACKS {
        for name in ["01.in", "03.in"] {
            let folder = Folder::new();
            folder.write(name, "by hand\n");
            folder.run(command, "").fails(2, &[name, "--force"]);
            assert_eq!(contents(&folder), [(name.into(), "by hand\n".into())]);

            assert_eq!(folder.run(&format!("{command} --force"), "").status, Some(0));
            assert_ne!(folder.read(name), "by hand\n");
            let written = contents(&folder);
            std::fs::remove_file(folder.path("02.in")).unwrap();
            assert_eq!(folder.run(command, "").status, Some(0));
            assert_eq!(contents(&folder), written);
        }
    }
    let folder = Folder::new();
    folder.write("02.ans", "by hand\n");
    folder.run(PACKS[0], "").fails(2, &["02.ans"]);
    assert_eq!(folder.files(), ["02.ans"]);
}

#[test]
fn force_does_not_replace_what_is_read() {
    let folder = Folder::new();
    folder.write("02.in", "5 17\n");
    folder
        .run(&format!("{} --force --from 02.in", PACKS[1]), "")
        .fails(2, &["both the input and the output"]);
    assert_eq!(contents(&folder), [("02.in".into(), "5 17\n".into())]);
}

#[test]
fn a_pack_that_falls_short_leaves_the_old_one() {
    let short = "design labyrinth --size 3 --best 50 --rounds 300 --count 3 -o .";
    for (name, force) in [("01.in", ""), ("01.in", "--force"), ("03.in", "--force")] {
        let folder = Folder::new();
        folder.write(name, "old");
        folder.run(&format!("{short} {force}"), "").fails(1, &["fell short", "nothing was written"]);
        assert_eq!(contents(&folder), [(name.into(), "old".into())]);
    }
    let folder = Folder::new();
    assert_eq!((folder.run(short, "").status, folder.files()), (Some(1), vec!["01.in".into()]));
}

#[test]
fn misuse_makes_no_folder() {
    let folder = Folder::new();
    folder.run("design pancakes --minimal --count 2 -o pack", "").fails(2, &[]);
    assert_eq!(folder.files(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn two_outputs_are_never_one_file_however_it_is_spelt() {
    use std::os::unix::fs::symlink;

    let folder = Folder::new();
    folder.write("old", "kept");
    std::fs::create_dir(folder.path("sub")).unwrap();
    std::fs::hard_link(folder.path("old"), folder.path("hard")).unwrap();
    for (target, link) in [("old", "soft"), ("new", "dangling"), (".", "here"), ("01.in", "02.in")] {
        symlink(target, folder.path(link)).unwrap();
    }
    let before = folder.files();
    for (one, other) in [
        ("new", "new"),
        ("new", "sub/../new"),
        ("new", "here/new"),
        ("dangling", "new"),
        ("old", "soft"),
        ("old", "hard"),
    ] {
        for command in [
            format!("explore pancakes --save-hardest {one} -o {other}"),
            format!("explain pancakes --svg {one} --html {other}"),
        ] {
            folder.run(&command, "3  3 1 2").fails(2, &["two outputs"]);
        }
    }
    folder.run(&format!("{} --force", PACKS[0]), "").fails(2, &["two outputs"]);
    assert_eq!((folder.files(), folder.read("old")), (before, "kept".into()));
}

/// Runs a line of `sh`, in which `$0` is the program, beside a `log` that says "old".
#[cfg(unix)]
fn with_log(line: &str) -> (Option<i32>, String) {
    let folder = Folder::new();
    folder.write("in", PUBLISHED_BOARD);
    folder.write("log", "old\n");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line]).arg(crate::run::program()).current_dir(folder.path(""));
    (shell.output().unwrap().status.code(), folder.read("log"))
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_added_to() {
    for rest in ["/dev/stderr 2>>log", "/dev/stdout >>log", "/dev/fd/1 >>log", "/dev/./fd/7 7>>log"] {
        assert_eq!(with_log(&format!("\"$0\" solve checker in -o {rest}")), (Some(0), "old\n4\n2\n".into()));
    }
    let linked = "ln -s /dev/stderr link; \"$0\" count checker in -o link 2>>log";
    assert_eq!(with_log(linked), (Some(0), "old\n3\n".into()));
    let between = "{ echo a; \"$0\" count checker in -o /dev/stdout; echo b; } >log";
    assert_eq!(with_log(between), (Some(0), "a\n3\nb\n".into()));
}

#[cfg(unix)]
#[test]
fn the_file_behind_an_open_stream_is_not_replaced() {
    for rest in [
        "solve checker in -o log >>log",
        "solve checker in -o log 2>>log",
        "explore checker in --save-hardest log >>log",
        "explain checker in --svg /dev/fd/7 --html log 7>>log",
    ] {
        let (status, log) = with_log(&format!("\"$0\" {rest}"));
        assert!(status == Some(2) && log.starts_with("old\n"), "{rest}: {log}");
    }
}
