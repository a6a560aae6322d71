//! Replays what a release did: each `VERSION/*.txt`, in a folder that holds the files of `VERSION/games`.
//!
//! | Line | Meaning |
//! |---|---|
//! | `@ NAME` | Saves the `<` lines under it as a file |
//! | `$ ARGUMENTS` | Runs bestplay, which must print the `>` lines. The word `BESTPLAY` stands for its path |
//! | `* ARGUMENTS` | The same, but it may print other lines too |
//! | `~ ARGUMENTS` | The same, but what it prints is meant for people, and is not compared |
//! | `< text` | A line of standard input |
//! | `> text` | A line of standard output. A JSON object may gain keys |
//! | `= 0` | The exit status |
//!
//! `cat NAME` in place of the arguments prints a file. Blank lines and those that start with `#` are comments.
//! With `RECORD=1`, each command that has no `=` yet gets its results from the program that `BESTPLAY` names.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::run::{Folder, Outcome, program};

/// JSON keys whose values are wording or measurements, or depend on the inputs that `stress` draws. Only their
/// types are kept.
const FREE_KEYS: [&str; 17] = [
    "title", "rules", "illegal", "position", "note", "runs", "skipped", "input", "expected", "got", "why",
    "case", "stderr", "reason", "seconds", "memory", "searches",
];

/// A file or a command, with the lines under it.
#[derive(Default)]
struct Entry<'a> {
    line: usize,
    mark: &'a str,
    words: &'a str,
    input: String,
    output: Vec<&'a str>,
    status: Option<i32>,
    /// The number of its last line.
    end: usize,
}

fn entries(transcript: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(transcript.lines()) {
        let (mark, rest) = text.split_once(' ').unwrap_or((text, ""));
        match (mark, entries.last_mut()) {
            ("" | "#", _) => continue,
            ("@" | "$" | "*" | "~", _) => entries.push(Entry { line, mark, words: rest, ..Entry::default() }),
            ("<", Some(entry)) => entry.input += &format!("{rest}\n"),
            (">", Some(entry)) => entry.output.push(rest),
            ("=", Some(entry)) => entry.status = Some(rest.parse().unwrap()),
            _ => panic!("line {line} means nothing: {text}"),
        }
        entries.last_mut().unwrap().end = line;
    }
    entries
}

impl Entry<'_> {
    /// `None` if it is a file.
    fn perform(&self, folder: &Folder) -> Option<Outcome> {
        if self.mark == "@" {
            folder.write(self.words, &self.input);
            return None;
        }
        if let Some(name) = self.words.strip_prefix("cat ") {
            let text = fs::read_to_string(folder.path(name));
            let status = Some(text.is_err().into());
            return Some(Outcome { status, stdout: text.unwrap_or_default(), stderr: String::new() });
        }
        let path = shlex::try_quote(program().to_str().unwrap()).unwrap().into_owned();
        Some(folder.run(&self.words.replace("BESTPLAY", &path), &self.input))
    }

    fn is_met_by(&self, outcome: &Outcome) -> bool {
        let printed: Vec<_> = outcome.stdout.split_terminator('\n').collect();
        let is_same_output = match self.mark {
            "~" => true,
            "*" => self.output.iter().all(|then| printed.iter().any(|now| is_same_line(then, now))),
            _ => {
                (outcome.stdout.is_empty() || outcome.stdout.ends_with('\n'))
                    && printed.len() == self.output.len()
                    && self.output.iter().zip(printed).all(|(then, now)| is_same_line(then, now))
            }
        };
        self.status.is_some() && self.status == outcome.status && is_same_output
    }
}

fn is_same_line(then: &str, now: &str) -> bool {
    match (serde_json::from_str(then), serde_json::from_str(now)) {
        (Ok(then @ Value::Object(_)), Ok(now)) => keeps(&then, &now),
        _ => then == now,
    }
}

/// Whether `now` says all that `then` did.
fn keeps(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().all(|(key, then)| match now.get(key) {
            Some(now) if FREE_KEYS.contains(&key.as_str()) => {
                std::mem::discriminant(then) == std::mem::discriminant(now)
            }
            Some(now) => keeps(then, now),
            None => false,
        }),
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(then, now)| keeps(then, now))
        }
        _ => then == now,
    }
}

/// The story of each command that does something else today.
fn faults(transcript: &str, folder: &Folder) -> Vec<String> {
    let mut faults = Vec::new();
    for entry in entries(transcript) {
        if let Some(outcome) = entry.perform(folder).filter(|outcome| !entry.is_met_by(outcome)) {
            let Entry { line, words, status, output, .. } = entry;
            faults.push(format!("{line}: {words}\nthen: status {status:?}, {output:?}\nnow: {outcome:?}"));
        }
    }
    faults
}

/// The transcript, with results for the commands that had none.
fn recorded(transcript: &str, folder: &Folder) -> String {
    let mut lines: Vec<_> = transcript.lines().map(|line| format!("{line}\n")).collect();
    for entry in entries(transcript) {
        let Some(outcome) = entry.perform(folder).filter(|_| entry.status.is_none()) else { continue };
        let last = &mut lines[entry.end - 1];
        for line in outcome.stdout.lines().filter(|_| entry.mark != "~") {
            *last += &if line.is_empty() { ">\n".into() } else { format!("> {line}\n") };
        }
        *last += &format!("= {}\n", outcome.status.unwrap());
    }
    lines.concat()
}

fn paths(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Replays the transcript of this name in every release.
fn replay(name: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let releases: Vec<_> = paths(&root).filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let with_games = || {
            let folder = Folder::new();
            for game in paths(&release.join("games")) {
                fs::copy(&game, folder.path(game.file_name().unwrap())).unwrap();
            }
            folder
        };
        let path = release.join(name);
        let transcript = || fs::read_to_string(&path).unwrap();
        if env::var_os("RECORD").is_some() {
            assert!(env::var_os("BESTPLAY").is_some(), "BESTPLAY must name the released program");
            fs::write(&path, recorded(&transcript(), &with_games())).unwrap();
        }
        let faults = faults(&transcript(), &with_games());
        assert!(faults.is_empty(), "{}\n\n{}", path.display(), faults.join("\n\n"));
    }
}

#[test]
fn released_games_give_the_same_answers() {
    replay("catalogue.txt");
}

#[test]
fn valid_rules_keep_their_meaning() {
    replay("language.txt");
}

#[test]
fn commands_and_flags_give_the_same_json_and_exit_codes() {
    replay("commands.txt");
}

#[test]
fn only_new_keys_and_new_wording_pass_for_the_same() {
    let then = r#"{"best":"4","note":"a","moves":[{"move":"x"}]}"#;
    assert!(is_same_line(then, r#"{"new":1,"best":"4","note":"b","moves":[{"move":"x","new":1}]}"#));
    for (part, other) in [(r#""4""#, "4"), ("4", "5"), ("best", "score"), (r#""a""#, "null"), ("x", "y")] {
        assert!(!is_same_line(then, &then.replace(part, other)), "{other}");
    }
}

#[test]
fn another_output_or_status_is_caught() {
    let count = |mark, results| {
        faults(&format!("{mark} solve hide-and-seek\n< 5 17\n{results}"), &Folder::new()).len()
    };
    for (mark, right) in [("$", "> 4\n> 2\n= 0"), ("*", "> 2\n= 0"), ("~", "= 0")] {
        assert_eq!(count(mark, right), 0, "{right}");
    }
    for (mark, wrong) in
        [("$", "> 4\n= 0"), ("$", "> 4\n> 3\n= 0"), ("*", "> 3\n= 0"), ("~", "= 1"), ("~", "")]
    {
        assert_eq!(count(mark, wrong), 1, "{wrong}");
    }
}
