//! How each judge calls a checker, and how it is told the verdict.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bestplay_puzzle::Failure;
use bestplay_text::{Diagnostic, printable};
use bestplay_tools::judge::Verdict;
use bestplay_tools::view::escaped;
use clap::ValueEnum;

use super::judge_words::JudgeWords;
use super::output::named;

/// The exit status of a jury failure. Kattis takes any but 42 and 43 for one, and CMS any but 0.
pub(super) const JURY_FAILURE: u8 = 3;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Protocol {
    /// Codeforces' testlib, which online-judge-tools also speaks
    Testlib,
    /// An output validator of a Kattis problem package
    Kattis,
    /// A checker of the Contest Management System
    Cms,
}

/// What a judge's arguments mean.
pub(super) struct Call<'a> {
    protocol: Protocol,
    pub(super) input: &'a Path,
    /// `None` for standard input.
    pub(super) output: Option<&'a Path>,
    pub(super) answer: Option<&'a Path>,
    pub(super) report: Option<PathBuf>,
    is_report_xml: bool,
}

/// A verdict as one judge wants it.
pub(super) struct Reply {
    pub(super) stdout: &'static str,
    pub(super) stderr: String,
    pub(super) report: String,
    pub(super) status: u8,
}

impl<'a> Call<'a> {
    /// Refuses what are not the protocol's arguments.
    pub(super) fn new(
        protocol: Protocol,
        files: &'a [OsString],
        judge_words: JudgeWords,
    ) -> Result<Call<'a>, Diagnostic> {
        let JudgeWords { flags, misspelling } = judge_words;
        // An empty name stands for no file, so that a report can follow a missing answer.
        let file = |at: usize| files.get(at).filter(|name| !name.is_empty()).map(Path::new);
        let is_report_xml = protocol == Protocol::Testlib
            && files.len() == 4
            && matches!(&flags[..], [flag] if flag == "-appes" || flag == "-APPES");
        let (output, answer, report) = match protocol {
            Protocol::Testlib => (file(1), file(2), file(3).map(PathBuf::from)),
            Protocol::Kattis => (None, file(1), file(2).map(|folder| folder.join("judgemessage.txt"))),
            Protocol::Cms => (file(2), file(1), None),
        };
        let (fits, usage) = match protocol {
            Protocol::Testlib => (
                is_report_xml || (flags.is_empty() && (2..=4).contains(&files.len())),
                "INPUT OUTPUT [ANSWER [REPORT [-appes]]]",
            ),
            Protocol::Kattis => (files.len() >= 3, "INPUT ANSWER FEEDBACK_DIR [ARGUMENTS]"),
            Protocol::Cms => (flags.is_empty() && fits_cms(files), "INPUT ANSWER OUTPUT [batch|outputonly]"),
        };
        let cause = match flags.first() {
            Some(flag) => format!("`{}` is not expected here; the protocol's arguments are", flag.display()),
            None => "these are not the protocol's arguments, which are".into(),
        };
        if !fits {
            return Err(Diagnostic::new(format!("{cause} {usage}")));
        }
        if protocol == Protocol::Kattis
            && let Some(misspelling) = misspelling
        {
            return Err(misspelling);
        }
        let input = file(0).unwrap_or(Path::new(""));
        if named(Some(input)).or(named(output)).is_none() {
            return Err(Diagnostic::new("the input and the output cannot both be standard input"));
        }
        Ok(Call { protocol, input, output, answer, report, is_report_xml })
    }

    /// Whether a blank answer file stands for none. These judges insist on a file for every test.
    pub(super) fn allows_blank_answer(&self) -> bool {
        self.protocol != Protocol::Testlib
    }

    /// `remarks` are further lines for standard error.
    pub(super) fn reply(&self, verdict: Result<Verdict, Failure>, remarks: &[String]) -> Reply {
        let (prefix, outcome, status, message) = match verdict {
            Ok(Verdict::Accepted) => ("ok", "accepted", 0, "the answer is right".into()),
            Ok(Verdict::Wrong(why)) => ("wrong answer", "wrong-answer", 1, why),
            Ok(Verdict::Unreadable(why)) => ("wrong output format", "presentation-error", 2, why),
            Err(failure) => ("FAIL", "fail", JURY_FAILURE, failure.message().cause()),
        };
        let line = printable(&format!("{prefix} {message}"));
        let report = match self.protocol {
            Protocol::Testlib if self.is_report_xml => xml_report(outcome, &message),
            Protocol::Testlib => printable(&message),
            Protocol::Kattis | Protocol::Cms => format!("{line}\n"),
        };
        // CMS takes one line of ours.
        let joint = if self.protocol == Protocol::Cms { "; " } else { "\n" };
        let line = [&[line], remarks].concat().join(joint);
        // CMS shows contestants the first line, so ours, which can give the answer away, comes second.
        let for_cms = |stock: &str| format!("translate:{stock}\nADMIN_MESSAGE: {}", cms_line(&line));
        let (stdout, stderr, status) = match (self.protocol, status) {
            (Protocol::Testlib, _) | (_, JURY_FAILURE) => ("", line, status),
            (Protocol::Kattis, 0) => ("", line, 42),
            (Protocol::Kattis, _) => ("", line, 43),
            (Protocol::Cms, 0) => ("1.0\n", for_cms("success"), 0),
            (Protocol::Cms, _) => ("0.0\n", for_cms("wrong"), 0),
        };
        Reply { stdout, stderr, report, status }
    }
}

/// A task of the type BatchAndOutput adds a word that says how the test is submitted.
fn fits_cms(files: &[OsString]) -> bool {
    match files {
        [_, _, _] => true,
        [_, _, _, kind] => kind == "batch" || kind == "outputonly",
        _ => false,
    }
}

/// One line without the characters for which CMS fails the evaluation: controls, and U+007F to U+00BF.
fn cms_line(message: &str) -> String {
    let mut line = String::new();
    for character in message.chars() {
        match character {
            '\0'..='\x1f' => line.push(' '),
            '\x7f'..='\u{bf}' => line += &format!("<U+{:04X}>", u32::from(character)),
            _ => line.push(character),
        }
    }
    line
}

/// testlib's report under `-appes`. It names testlib's encoding, and is all ASCII, so that the name is true.
fn xml_report(outcome: &str, message: &str) -> String {
    let mut report =
        format!(r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#);
    for character in escaped(message).chars() {
        match character {
            ' '..='~' => report.push(character),
            _ => report += &format!("&#{};", u32::from(character)),
        }
    }
    report + "</result>\n"
}
