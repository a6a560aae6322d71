//! `bestplay design`

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bestplay_base::budget::Budget;
use bestplay_base::tally::Counting;
use bestplay_input as input;
use bestplay_input::Values;
use bestplay_puzzle::{Failure, Want};
use bestplay_text::{Diagnostic, abridged, plural, printable};
use bestplay_tools::design::{Brief, Designed, Length, design};
use bestplay_tools::judge::{Inputs, tests_in};
use clap::Args;

use super::input::{GameArgs, chosen, open_input};
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::pack::Pack;
use super::replacing::keep_apart;
use super::values::{from_one, seconds};
use super::{Status, progress, tell};

const MOST_LEVELS: usize = 1000;

type Range = (Option<i64>, Option<i64>);

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay design rush-hour --hardest
  bestplay design sokoban --size 7 --best 40 --minimal
  bestplay design ice --best 4..30 --unique --count 10 -o pack

Exit status: 0 found; 1 it fell short, and gave the nearest; 2 bad usage or rules; 3 a limit was reached.")]
pub(super) struct Design {
    #[command(flatten)]
    game: GameArgs,

    /// The best score that a level must have: 20, 4..30, 30.. or ..10
    #[arg(long, value_name = "SCORE", value_parser = range, allow_hyphen_values = true)]
    best: Option<Range>,

    /// A level must have one best play
    #[arg(long)]
    unique: bool,

    /// Use all the time to raise the best score [default, without --best or --count]
    #[arg(long)]
    hardest: bool,

    /// Blank every cell of a grid that the answer does not need
    #[arg(long)]
    minimal: bool,

    /// Start from this input, and keep its sizes
    #[arg(long, value_name = "INPUT")]
    from: Option<PathBuf>,

    /// Which case of that input
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>, requires = "from")]
    case: Option<NonZeroUsize>,

    /// Make each size N, and keep each number within it [default: sizes of 8, numbers within 100]
    #[arg(long, value_name = "N")]
    size: Option<u64>,

    /// Write a pack of N levels of rising difficulty to the folder that -o names
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>, requires = "output")]
    count: Option<NonZeroUsize>,

    /// With --count, replace files that have other contents
    #[arg(long, requires = "count")]
    force: bool,

    /// Write to this file, or with --count to this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Search for at most this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    duration: Duration,

    /// Search for at most N rounds, however long they take. With the same seed, that repeats a result
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroU64>, conflicts_with = "duration")]
    rounds: Option<NonZeroU64>,

    /// What the search draws by
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    limits: LimitArgs,
}

fn range(text: &str) -> Result<Range, &'static str> {
    const EXPECTED: &str = "a score or a range was expected, such as 20, 4..30 or 30..";
    let end = |text: &str| {
        (!text.trim().is_empty()).then(|| text.trim().parse::<i64>().map_err(|_| EXPECTED)).transpose()
    };
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (end(least)?, end(most)?) {
        (None, None) => Err(EXPECTED),
        (Some(least), Some(most)) if least > most => Err("the range is empty"),
        ends => Ok(ends),
    }
}

impl Design {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.quiet_budget();
        let (puzzle, settings) = self.game.load()?;
        let inputs = Inputs::new(&*puzzle, &settings);
        if puzzle.input_hint().is_none() {
            return Err(Diagnostic::new("the game reads no input, so it has no levels to design").into());
        }
        let count = self.count.map_or(1, NonZeroUsize::get);
        if count > MOST_LEVELS {
            return Err(Diagnostic::new(format!("a pack has at most {MOST_LEVELS} levels")).into());
        }
        let (least, most) = self.best.unwrap_or_default();
        let brief = Brief {
            least,
            most,
            is_hardest: self.hardest || self.best.is_none() && count == 1,
            is_unique: self.unique,
            is_minimal: self.minimal,
            count,
            size: self.size,
            seed: self.seed,
            sketch: self.from.as_deref().map(|path| sketch(&inputs, path, self.case, &budget)).transpose()?,
        };
        let folder = self.count.and(self.output.as_deref());
        let pack = folder.map(|folder| Pack::new(folder, count as u64, &["in"])).transpose()?;
        keep_apart(&[self.output.as_deref()], &self.sources())?;

        let started = Instant::now();
        let is_shown = progress::is_wanted();
        let tenths = AtomicU64::new(0);
        let observer = |rounds, best: Option<i64>| {
            let now = started.elapsed().as_millis() as u64 / 100;
            if is_shown && tenths.swap(now, Relaxed) != now {
                let best = best.map_or("no level yet".into(), |best| format!("best so far {best}"));
                progress::show(&format!("{}.{} s, {}, {best}", now / 10, now % 10, plural(rounds, "round")));
            }
        };
        let length = self.rounds.map_or(Length::Time(self.duration), |rounds| Length::Rounds(rounds.get()));
        let designed = design(&*puzzle, &settings, &brief, length, &observer, &budget)?;
        self.deliver(&designed, &inputs, pack.as_ref(), &budget)
    }

    fn sources(&self) -> Vec<&Path> {
        self.game.sources(self.from.as_deref())
    }

    fn deliver(
        &self,
        designed: &Designed,
        inputs: &Inputs,
        pack: Option<&Pack>,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        let Designed { levels, meets_brief, rounds } = designed;
        let count = self.count.map_or(1, NonZeroUsize::get);
        let is_short = !meets_brief || levels.len() < count;
        let facts = levels.iter().map(|text| facts(inputs, text, budget)).collect::<Result<Vec<_>, _>>()?;
        if let Some(pack) = pack {
            // What falls short must not replace a file, nor be mixed into an old pack.
            if is_short && pack.has_old_files() {
                let folder = printable(&pack.folder.display().to_string());
                tell(format_args!("nothing was written, so the pack in {folder} is as it was"));
            } else {
                self.write_pack(pack, levels, &facts)?;
            }
        } else if let ([text], [[best, _, count]]) = (&levels[..], &facts[..]) {
            // What falls short must not replace a file.
            let path = self.output.as_deref().filter(|path| !is_short || !path.exists());
            save(&[(path, text.clone())], &self.sources())?;
            tell(format_args!("best: {best}, {}", plural(count, "best play")));
        }
        let seed = self.seed;
        tell(format_args!("{}; --seed {seed} --rounds {rounds} repeats this", plural(rounds, "round")));
        let shortfall = match levels.len() {
            _ if !is_short => return Ok(Status::Done),
            0 => "no level that can be solved was found".to_owned(),
            _ if !meets_brief => {
                "no level with a move to make is as you asked; this is the nearest".to_owned()
            }
            found => format!("only {found} of {count} levels were found"),
        };
        tell(format_args!(
            "fell short: {shortfall}. A longer --duration, another --size or another --seed may help"
        ));
        Ok(Status::No)
    }

    fn write_pack(&self, pack: &Pack, levels: &[String], facts: &[[String; 3]]) -> Result<(), Failure> {
        let last = levels.len() as u64;
        let level = |number: u64| Ok(vec![("in", levels[number as usize - 1].clone())]);
        pack.write(last, self.force, &self.sources(), level)?;
        let width = facts.iter().map(|facts| facts[0].len()).fold("best".len(), usize::max);
        let mut table = format!("level  {:>width$}  moves  best plays\n", "best");
        for (number, [best, moves, count]) in (1..).zip(facts) {
            table += &format!("{:5}  {best:>width$}  {moves:>5}  {count:>10}\n", pack.name(number));
        }
        print(&table)?;
        let paths: Vec<_> = (1..=last).map(|number| pack.path(number, "in")).collect();
        let (tests, _) = tests_in(&pack.folder).unwrap_or_default();
        if let Some(older) = tests.iter().find(|path| last > 0 && !paths.contains(path)) {
            let older = printable(&older.display().to_string());
            tell(format_args!("note: files such as {older} are not of this pack, but `play` takes them too"));
        }
        Ok(())
    }
}

fn sketch(
    inputs: &Inputs,
    path: &Path,
    case: Option<NonZeroUsize>,
    budget: &Budget,
) -> Result<Values, Failure> {
    let mut reader = open_input(named(Some(path)), inputs.puzzle)?;
    let mut cases = chosen(input::read(inputs.puzzle.schema(), &mut reader, inputs.settings, budget)?, case)?;
    match cases.len() {
        1 => Ok(cases.remove(0)),
        cases => Err(Diagnostic::new(format!("a sketch is one case, and this input has {cases}"))
            .help("--case picks one")
            .into()),
    }
}

/// The best score, the moves of the first best play and the count, from the text as anyone will read it.
fn facts(inputs: &Inputs, text: &str, budget: &Budget) -> Result<[String; 3], Failure> {
    let defect = || Diagnostic::new("a defect in bestplay: a level that was designed has no play");
    let case = inputs.read(text, budget)?.pop().ok_or_else(defect)?;
    let solved =
        case.solve(&case.start(), &Want::PLAY.and_count(Counting::Exact), budget)?.ok_or_else(defect)?;
    let scoring = case.scoring();
    let moves = abridged(&solved.route.unwrap_or_default().length());
    let best = if scoring.is_nominal() { moves.clone() } else { scoring.bare(&solved.best) };
    Ok([best, moves, solved.count.map(|count| abridged(&count)).unwrap_or_default()])
}
