//! `bestplay gen`

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

use bestplay_input::{Scale, Schema, Values, shortfalls};
use bestplay_puzzle::Failure;
use bestplay_text::{abridged, plural, printable};
use bestplay_tools::judge::{Inputs, Jury, TestSet};
use clap::Args;

use super::input::GameArgs;
use super::limits::LimitArgs;
use super::output::{print, save};
use super::pack::Pack;
use super::values::from_one;
use super::{Status, column_width, tell, watchdog};

/// For Kattis's tools and for online-judge-tools, which refuses a folder that holds the other kind too.
const ANSWER_EXTENSIONS: [&str; 2] = ["ans", "out"];

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay gen raiden --seed 7 --size 8
  bestplay gen labyrinth --max > largest.in
  bestplay gen checker --count 20 -o tests")]
pub(super) struct Generate {
    #[command(flatten)]
    game: GameArgs,

    /// The same seed gives the same input
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Keep every size and magnitude within N [default: the judge's limits]
    #[arg(long, value_name = "N")]
    size: Option<u64>,

    /// Make the sizes and single numbers as large as they may be
    #[arg(long)]
    max: bool,

    /// Write a planned set of N inputs and their answers, as .in and .ans files, to the folder that -o names
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroU64>, requires = "output")]
    count: Option<NonZeroU64>,

    /// With --count, the extension of the answers; `oj test` needs out
    #[arg(long, value_name = "EXT", value_parser = ANSWER_EXTENSIONS, default_value = "ans", requires = "count")]
    answer_ext: String,

    /// With --count, replace files that have other contents
    #[arg(long, requires = "count")]
    force: bool,

    /// Write to this file, or with --count to this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Generate {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        let (puzzle, settings) = self.game.load()?;
        let inputs = Inputs::new(&*puzzle, &settings);
        let scale = Scale { size: self.size, is_max: self.max, ..Scale::ANY };
        let Some((count, folder)) = self.count.zip(self.output.as_ref()) else {
            let input = inputs.draw(self.seed, 0, scale, true, &budget)?;
            let status = save(&[(self.output.as_deref(), input.text)], &self.game.sources(None))?;
            if self.max
                && let Some(values) = input.cases.first()
            {
                for shortfall in shortfalls(puzzle.schema(), values, self.size, &budget)? {
                    tell(format_args!("note: {shortfall}, to meet an assumption or to leave a play"));
                }
            }
            return Ok(status);
        };
        let inputs = inputs.with_answers();
        let pack = Arc::new(Pack::new(folder, count.get(), &["in", &self.answer_ext])?);
        watchdog::catch_signals();
        let on_abort = watchdog::on_abort({
            let pack = Arc::clone(&pack);
            move || tell_if_partial(&pack)
        });
        let write_all = || {
            let mut tests = TestSet::new(&inputs, self.seed, scale, count.get(), &budget)?;
            let mut rows = vec![["test", "bytes", "sizes", "best", "purpose"].map(String::from)];
            pack.write(count.get(), self.force, &self.game.sources(None), |number| {
                let (input, purpose) = tests.next(&budget)?;
                let jury = Jury::new(inputs.read(&input.text, &budget)?, &budget)?;
                let answer = jury.answer(&budget)?;
                let sizes = sizes(puzzle.schema(), &input.cases);
                let best = jury.best_in_words().map_or("-".into(), |best| abridged(&best));
                rows.push([pack.name(number), input.text.len().to_string(), sizes, best, purpose]);
                // The answer goes first, so that even a kill leaves no input without one.
                Ok(vec![(&*self.answer_ext, answer), ("in", input.text)])
            })?;
            print(&table(&rows))
        };
        let outcome = write_all();
        let _told_once = watchdog::postpone();
        drop(on_abort);
        tell_if_partial(&pack);
        tell_of_stale_answers(&pack, &self.answer_ext);
        outcome
    }
}

/// The first few counts and lone numbers of an input, or else how many cases it has.
fn sizes(schema: &Schema, cases: &[Values]) -> String {
    let [values] = cases else { return plural(cases.len(), "case") };
    let mut sizes = Vec::new();
    for field in schema.fields() {
        let array = &values.0[field.slot];
        let is_open =
            field.word.is_some() || field.extents.first().is_some_and(|extent| extent.high.is_none());
        match array.axes[..] {
            [] if field.is_count() || field.magnitude.is_some() => {
                sizes.push(format!("{}={}", field.name, values.get(field.slot)))
            }
            [first, ..] if is_open => sizes.push(format!("len({})={}", field.name, first.len)),
            _ => {}
        }
    }
    sizes.truncate(4);
    if sizes.is_empty() { "-".into() } else { sizes.join(" ") }
}

fn table(rows: &[[String; 5]]) -> String {
    let [first, second, third, fourth] = [0, 1, 2, 3].map(|column| column_width(rows, column));
    let line = |[test, bytes, sizes, best, purpose]: &[String; 5]| {
        format!("{test:first$}  {bytes:>second$}  {sizes:third$}  {best:>fourth$}  {purpose}\n")
    };
    rows.iter().map(line).collect()
}

fn tell_if_partial(pack: &Pack) {
    let written = pack.written();
    let names = match written {
        _ if written == pack.count => return,
        0 => String::new(),
        1 => format!(": {}, with its answer", pack.name(1)),
        _ => format!(": {} to {}, each with its answer", pack.name(1), pack.name(written)),
    };
    let folder = printable(&pack.folder.display().to_string());
    tell(format_args!("wrote {written} of {} to {folder}{names}", plural(pack.count, "test")));
}

/// An earlier run may have left answers with the other extension, for inputs that are now replaced.
fn tell_of_stale_answers(pack: &Pack, extension: &str) {
    for other in ANSWER_EXTENSIONS.into_iter().filter(|other| *other != extension) {
        let mut paths = (1..=pack.written()).map(|number| pack.path(number, other));
        if let Some(path) = paths.find(|path| path.exists()) {
            let path = printable(&path.display().to_string());
            tell(format_args!(
                "note: .{other} files such as {path} are older, and may not fit the new inputs"
            ));
        }
    }
}
