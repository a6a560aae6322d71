//! As much of a shell as the examples need, the same on every system.
//!
//! It knows quotes, `# comments`, `$?`, `|`, `< FILE`, `> FILE`, a last `&`, and the programs `bestplay`, `cat` and
//! `echo`. Operators stand between spaces. Each stage of a pipe ends before the next begins.

use std::fs;
use std::io::{Read, Seek, Write};
use std::process::Child;

use crate::run::Folder;

pub struct Shell {
    pub folder: Folder,
    /// The exit status of the last command.
    pub status: i32,
    /// What was started with `&`. It is waited for after the next line.
    background: Option<Child>,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

impl Shell {
    pub fn new(folder: Folder) -> Shell {
        Shell { folder, status: 0, background: None }
    }

    /// Runs a line, and returns output and messages together, as a terminal would show them.
    pub fn run(&mut self, line: &str) -> Result<String> {
        let words = shlex::split(&line.replace("$?", &self.status.to_string())).ok_or("unclosed quote")?;
        if let ["bestplay", arguments @ .., "&"] = &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            self.background = Some(self.folder.command(arguments, "").spawn()?);
            return Ok(String::new());
        }
        let mut screen = tempfile::tempfile()?;
        let mut stages = words.split(|word| word == "|").peekable();
        let mut piped = Vec::new();
        while let Some(stage) = stages.next() {
            let mut words = stage.to_vec();
            if let Some(name) = take_redirection(&mut words, "<")? {
                piped = fs::read(self.folder.path(name))?;
            }
            let file = take_redirection(&mut words, ">")?;
            let is_shown = file.is_none() && stages.peek().is_none();
            piped = self.run_program(&words, piped, &screen, is_shown)?;
            if let Some(name) = file {
                fs::write(self.folder.path(name), std::mem::take(&mut piped))?;
            }
        }
        if let Some(child) = self.background.take() {
            let output = child.wait_with_output()?;
            piped.extend([output.stdout, output.stderr].concat());
        }
        screen.write_all(&piped)?;
        screen.rewind()?;
        let mut shown = String::new();
        screen.read_to_string(&mut shown)?;
        Ok(shown)
    }

    /// Returns the output that did not go straight to `screen`.
    fn run_program(
        &mut self,
        words: &[String],
        input: Vec<u8>,
        screen: &fs::File,
        is_shown: bool,
    ) -> Result<Vec<u8>> {
        let (program, arguments) = words.split_first().ok_or("a command is missing")?;
        self.status = 0;
        match (program.as_str(), arguments) {
            ("echo", _) => Ok((arguments.join(" ") + "\n").into_bytes()),
            ("cat", [name]) => Ok(fs::read(self.folder.path(name))?),
            ("bestplay", _) => {
                let mut command = self.folder.command(arguments, input);
                command.env("PATH", path_with_bestplay()?);
                if is_shown {
                    command.stdout(screen.try_clone()?);
                }
                let output = command.stderr(screen.try_clone()?).output()?;
                self.status = output.status.code().ok_or("a signal ended the program")?;
                Ok(output.stdout)
            }
            _ => Err(format!("tests/cli/shell.rs cannot run `{}`", words.join(" ")).into()),
        }
    }
}

/// Lets `stress` find `bestplay` by name, as the program to test.
fn path_with_bestplay() -> Result<std::ffi::OsString> {
    let folder = crate::run::program().with_file_name("");
    let others = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&others)))?)
}

/// Removes `operator` and the file's name after it from `words`.
fn take_redirection(words: &mut Vec<String>, operator: &str) -> Result<Option<String>> {
    let Some(at) = words.iter().position(|word| word == operator) else { return Ok(None) };
    let name = words.get(at + 1).cloned().ok_or("a file's name is missing")?;
    words.drain(at..at + 2);
    Ok(Some(name))
}

#[test]
fn pipes_files_and_the_status_work_as_in_a_shell() {
    let mut shell = Shell::new(Folder::new());
    let mut run = |line| shell.run(line).unwrap();
    assert_eq!(run("echo '5  17' > points  # two spaces"), "");
    assert_eq!(run("cat points"), "5  17\n");
    assert_eq!(run("bestplay solve hide-and-seek < points | bestplay solve hide-and-seek"), "2\n1\n");
    assert!(run("bestplay solve checker points > out").starts_with("error"));
    assert_eq!(run("echo $?"), "2\n");
    assert!(shell.run("ls").is_err());
}
