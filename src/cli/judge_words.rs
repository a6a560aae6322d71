//! The words that a judge adds to the arguments of `check` and `validate`, which clap would refuse.

use std::ffi::OsString;

use bestplay_text::Diagnostic;
use clap::Command;

#[derive(Default)]
pub(super) struct JudgeWords {
    /// Those that begin with `-`, and are no flag of the command.
    pub(super) flags: Vec<OsString>,
    /// Of a word that seems to be meant for a flag of the command. To ignore it could change the verdict.
    pub(super) misspelling: Option<Diagnostic>,
}

impl JudgeWords {
    /// Takes the judge's flags out of the program's arguments. They follow the first `ours` positional arguments.
    pub(super) fn take(words: &mut Vec<OsString>, command: &Command, ours: usize) -> JudgeWords {
        let mut taken = JudgeWords::default();
        let mut rest = words.split_off(2).into_iter();
        let mut positionals = 0;
        while let Some(word) = rest.next() {
            let text = word.to_string_lossy().into_owned();
            let name = text.split('=').next().and_then(|flag| flag.strip_prefix("--"));
            let flag =
                name.and_then(|name| command.get_arguments().find(|flag| flag.get_long() == Some(name)));
            if text == "--" {
                words.push(word);
                words.extend(rest.by_ref());
                break;
            }
            if let Some(flag) = flag {
                words.push(word);
                if flag.get_action().takes_values() && !text.contains('=') {
                    words.extend(rest.next());
                }
                continue;
            }
            let is_judges = positionals >= ours;
            if is_judges && let Some(flag) = meant_flag(&text, command) {
                let message = format!("`{text}` is no flag; did you mean `--{flag}`?");
                taken
                    .misspelling
                    .get_or_insert(Diagnostic::new(message).help("words after `--` are ignored"));
            }
            let is_positional = text == "-" || !text.starts_with('-');
            positionals += usize::from(is_positional);
            if is_judges && !is_positional {
                taken.flags.push(word);
            } else {
                words.push(word);
            }
        }
        taken
    }
}

/// The flag that a word nearly is, as `--sett`, `-set`, `--SET` and `set` are all nearly `--set`.
fn meant_flag<'a>(word: &str, command: &'a Command) -> Option<&'a str> {
    // Word processors turn two hyphens into a dash.
    let bare = word.trim_start_matches(['-', '\u{2013}', '\u{2014}', '\u{2212}']);
    let has_dash = bare.len() < word.len();
    let typed = bare.split(['=', ' ']).next()?.to_lowercase().replace('_', "-");
    let is_near = |flag: &&str| {
        let most_edits = if flag.len() < 7 { 1 } else { 2 };
        let is_abbreviation = typed.len() >= 4 && flag.starts_with(&typed);
        typed == *flag || has_dash && (is_abbreviation || strsim::osa_distance(&typed, flag) <= most_edits)
    };
    // The flags of testlib change no verdict.
    let flags = command.get_arguments().filter(|flag| flag.get_help_heading() != Some(TESTLIB));
    flags.filter_map(clap::Arg::get_long).find(is_near)
}

/// The heading of the flags that Polygon passes.
pub(super) const TESTLIB: &str = "testlib";

// A doc comment here would become the help of the commands.
#[derive(clap::Args)]
pub(super) struct TestlibArgs {
    /// The test's set. It changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "testset", help_heading = TESTLIB)]
    testset: Option<OsString>,

    /// The test's group. It changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "group", help_heading = TESTLIB)]
    group: Option<OsString>,
}
