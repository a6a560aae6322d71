//! `play`, by lines and in a terminal. The tests in `tests/browser` play its pages.

use crate::run::{Folder, run};

const LEVELS: &str = "#######\n#@ $ .#\n#######\n\n; Trap\n######\n#.$@ #\n#  $.#\n#    #\n######\n";

fn play(game: &str, input: &str, lines: &str) -> String {
    let folder = Folder::new();
    folder.write("level", input);
    folder.run(&format!("play {game} level"), lines).answer()
}

/// What is said, without the pictures.
fn said(shown: &str) -> Vec<&str> {
    shown.lines().filter(|line| !line.starts_with(" #")).collect()
}

#[test]
fn lines_make_moves_and_requests() {
    let shown =
        play("sokoban", LEVELS, "r l\nundo\nhint\nwinnable\nrestart\nrRR\nnext\nd\nwinnable\nquit\nr\n");
    let expected = [
        "Sokoban - Level 1 (of 2)",
        "cost 0 so far; the best is 3",
        "cost 2 so far; the best is 3",
        "cost 1 so far; the best is 3",
        "hint: r",
        "the game can still be won, at best with cost 3",
        "cost 0 so far; the best is 3",
        "solved with cost 3; that is the best",
        "Sokoban - Level 2: Trap (of 2)",
        "cost 0 so far; the best is 3",
        "cost 1 so far; the best is 3",
        "the game can no longer be won",
    ];
    assert_eq!(said(&shown), expected);
    assert!(shown.contains(" #       @ * #\n"), "{shown}");
}

#[test]
fn a_line_with_an_illegal_move_makes_none() {
    let shown = play("sokoban --case 1", LEVELS, "r\r\nr u\r\nmoves\r\n");
    assert!(shown.contains("move 3, `u`, is not legal") && shown.ends_with("moves: l, r\n"), "{shown}");
}

#[test]
fn moves_with_one_label_are_told_apart() {
    let shown = play("flights", "2 2  1 2 9  1 2 4", "moves\nhint\n#1\n");
    assert!(
        shown.contains("moves: 2 (#1, to price 9), 2 (#2, to price 4)\nhint: 2 (#2, to price 4)\n"),
        "{shown}"
    );
    assert!(shown.ends_with("solved with price 9; the best is 4\n"), "{shown}");
}

#[test]
fn the_built_in_games_can_be_played() {
    for (game, input, moves, end) in [
        ("hide-and-seek", "5 17", "-1 *2 *2 +1", "4 seconds"),
        ("checker", "7  0 -3 2 6 0 -2 1", "4\n2", "6 steps"),
        ("raiden", "3 2  010 222 212 222 111", "2 1 2 1", "2 coins"),
    ] {
        assert!(
            play(game, input, moves).ends_with(&format!("solved with {end}; that is the best\n")),
            "{game}"
        );
    }
}

#[test]
fn without_a_terminal_the_level_needs_a_file() {
    run("play sokoban", LEVELS).fails(2, &["name the level's file"]);
}

#[test]
fn a_page_holds_its_rules_and_not_its_positions() {
    let page = run("play hanoi --html -", "4 10").answer();
    assert!(page.len() < 150_000 && page.contains(r#""best":["49"]"#), "{} bytes", page.len());
}

#[test]
fn a_level_that_reaches_a_limit_is_on_the_page_unsolved() {
    let outcome = run("play hanoi --html - --plain --memory 20M", "4 14");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert!(
        outcome.stderr.contains("no best play was found for level 1")
            && outcome.stdout.contains(r#""isSolved":false"#)
    );
}

#[test]
fn a_strategy_too_large_for_a_page_is_refused() {
    let folder = Folder::new();
    folder.write("page.html", "old");
    folder.run("play pig --html page.html", "").fails(3, &["level 1", "at most 100000 positions"]);
    assert_eq!(folder.read("page.html"), "old");
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty::{OpenptFlags, grantpt, ioctl_tiocgptpeer, openpt, unlockpt};
    use rustix::termios::{LocalModes, tcgetattr};

    use super::LEVELS;
    use crate::run::{Folder, program};

    struct Terminal {
        master: File,
        child: Child,
        folder: Folder,
    }

    impl Terminal {
        fn open(game: &str, input: &str) -> Terminal {
            Terminal::run(input, |folder| folder.command(&["play", game, "level"], ""))
        }

        fn run(input: &str, command: impl Fn(&Folder) -> Command) -> Terminal {
            let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
            let master = openpt(flags).unwrap();
            grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
            let slave = || ioctl_tiocgptpeer(&master, flags).unwrap();
            let folder = Folder::new();
            folder.write("level", input);
            let mut command = command(&folder);
            let child = command.env("TERM", "xterm").stdin(slave()).stdout(slave()).spawn().unwrap();
            Terminal { master: master.into(), child, folder }
        }

        /// Types `keys`, and reads until the program has shown `text`.
        fn shows(&mut self, keys: &str, text: &str) {
            self.master.write_all(keys.as_bytes()).unwrap();
            let mut shown = Vec::new();
            while !shown.ends_with(text.as_bytes()) {
                let mut byte = [0];
                assert!(self.master.read_exact(&mut byte).is_ok(), "no `{text}` in {}", shown.escape_ascii());
                shown.push(byte[0]);
            }
        }

        fn is_raw(&self) -> bool {
            !tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
        }
    }

    #[test]
    fn arrows_move_and_letters_ask() {
        let mut terminal = Terminal::open("sokoban", LEVELS);
        terminal.shows("", "cost 0 so far; the best is 3");
        assert!(terminal.is_raw());
        terminal.shows("h", "hint: right");
        terminal.shows("\x1b[C\x1b[D", "cost 2 so far");
        terminal.shows("u\x1b[C\x1b[C", "solved with cost 3; that is the best");
        terminal.shows("n\x1b[Bw", "can no longer be won");
        terminal.shows("r", "cost 0 so far");
        terminal.shows("q", "\x1b[?1049l");
        assert!(terminal.child.wait().unwrap().success() && !terminal.is_raw());
    }

    #[test]
    fn a_list_narrows_as_one_types() {
        let mut terminal = Terminal::open("hanoi", "3 1");
        terminal.shows("", "[1>2]");
        terminal.shows("3", "[1>3]");
        terminal.shows("\r", "solved with 1 move");
        terminal.shows("\x1a\t", "hint: 1>3");
        terminal.shows("\r\x03", "\x1b[?1049l1>3\r\n");
        assert!(terminal.child.wait().unwrap().success());
    }

    #[test]
    fn both_codes_of_backspace_and_of_enter_do_the_same() {
        for (backspace, enter) in [("\x7f", "\r"), ("\x08", "\n")] {
            let mut terminal = Terminal::open("hanoi", "3 1");
            terminal.shows("", "[1>2]");
            terminal.shows("3x", "move: 3x_");
            terminal.shows(backspace, "move: 3_");
            terminal.shows(enter, "solved with 1 move");
            terminal.shows(backspace, "[1>2]");
            terminal.shows("\x03", "\x1b[?1049l");
            assert!(terminal.child.wait().unwrap().success());
        }
    }

    /// It is not the program's controlling terminal, so no signal is sent.
    #[test]
    fn play_ends_when_its_terminal_is_closed() {
        let mut terminal = Terminal::open("sokoban", LEVELS);
        terminal.shows("", "the best is 3");
        terminal.shows("", "\x1b[J");
        drop(terminal.master);
        // A last write may fail first, which ends it as any lost output does.
        let status = terminal.child.wait().unwrap();
        assert!(status.signal() == Some(Signal::HUP.as_raw()) || status.code() == Some(2), "{status}");
    }

    /// A shell with job control runs a script, which starts `play` and exits when it is told to.
    #[test]
    fn play_ends_when_a_shell_takes_its_terminal_back() {
        let script = r#"mkfifo leave
            sh -c '"$0" play sokoban level </dev/tty & read word <leave' "$0"
            read word"#;
        let mut terminal = Terminal::run(LEVELS, |folder| {
            let mut command = Command::new("setsid");
            command.args(["--ctty", "sh", "-mc", script]).arg(program()).current_dir(folder.path(""));
            command
        });
        terminal.shows("", "the best is 3");
        terminal.folder.write("leave", "now\n");
        terminal.shows("", "\x1b[?1049l");
        terminal.master.write_all(b"done\n").unwrap();
        assert!(terminal.child.wait().unwrap().success());
    }

    #[test]
    fn a_signal_leaves_the_terminal_as_it_was() {
        let mut terminal = Terminal::open("sokoban", LEVELS);
        terminal.shows("", "the best is 3");
        kill_process(Pid::from_child(&terminal.child), Signal::TERM).unwrap();
        terminal.shows("", "\x1b[?1049l");
        assert!(!terminal.child.wait().unwrap().success() && !terminal.is_raw());
    }
}
