//! A game, and the ways to give it an input.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bestplay_base::budget::{Budget, Progress};
use bestplay_input as input;
use bestplay_input::{GIVEN, Given, Value};
use bestplay_puzzle as puzzle;
use bestplay_puzzle::{Answers, Failure, Puzzle, Settings};
use bestplay_rules as rules;
use bestplay_solve::compiled::RunOptions;
use bestplay_text::{Reader, unreadable};

use super::case::Case;
use super::error::{Error, ErrorKind};
use super::solution::Solution;
use crate::api::control::Control;
use crate::games::catalogue;

pub(super) const INPUT: &str = "<input>";

/// A game, with the options and limits to solve it by. A clone is cheap, and shares what has been worked out.
#[derive(Clone)]
pub struct Rules {
    pub(super) puzzle: Arc<dyn Puzzle>,
    pub(super) settings: Settings,
    pub(super) control: Control<'static>,
}

fn open(path: &Path) -> Result<(String, File), Error> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| Error::new(ErrorKind::File, unreadable(&name, &cause)))?;
    Ok((name, file))
}

impl Rules {
    /// Checks the text of a rules file.
    pub fn parse(text: &str) -> Result<Rules, Error> {
        Rules::from_reader("<rules>", text.as_bytes())
    }

    /// Reads and checks a rules file.
    pub fn open(path: impl AsRef<Path>) -> Result<Rules, Error> {
        let (name, file) = open(path.as_ref())?;
        Rules::from_reader(&name, file)
    }

    /// A game that comes with bestplay, with its tuned solver if it has one.
    pub fn named(name: &str) -> Result<Rules, Error> {
        let puzzle = catalogue::listed(name, RunOptions::default());
        puzzle.map(Rules::new).map_err(|cause| Error::new(ErrorKind::Argument, cause))
    }

    /// What [`Rules::named`] takes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        catalogue::names()
    }

    fn from_reader(name: &str, text: impl Read) -> Result<Rules, Error> {
        rules::load(name, text, RunOptions::default()).map(Rules::new).map_err(Error::in_rules)
    }

    fn new(puzzle: Box<dyn Puzzle>) -> Rules {
        Rules { puzzle: puzzle.into(), settings: Settings::default(), control: Control::default() }
    }

    /// What the rules call the game, or else the name of their file.
    pub fn title(&self) -> String {
        self.puzzle.title()
    }

    /// The names of its inputs, in order.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.puzzle.schema().fields().map(|field| &*field.name)
    }

    /// Sets an option, as `--set` does: to an integer, a `bool` or a `char`, or to the text of one.
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Result<Rules, Error> {
        let given = puzzle::settings(&*self.puzzle, &[(name.to_owned(), value.to_string())], "the game");
        self.settings.0.extend(given.map_err(|cause| Error::new(ErrorKind::Argument, cause))?.0);
        Ok(self)
    }

    /// Takes only one value of the rules' `for each`, as `--each` does. It is given as to [`Rules::set`].
    pub fn each(mut self, value: impl fmt::Display) -> Result<Rules, Error> {
        let given = puzzle::each_setting(&*self.puzzle, &value.to_string(), "the game");
        self.settings.0.push(given.map_err(|cause| Error::new(ErrorKind::Argument, cause))?);
        Ok(self)
    }

    /// See [`Search::threads`](crate::Search::threads).
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Rules {
        self.control.limits.threads = Some(threads).filter(|&threads| threads > 0);
        self
    }

    /// See [`Search::memory`](crate::Search::memory).
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Rules {
        self.control.limits.memory = Some(bytes);
        self
    }

    /// Limits the time for reading an input, and for each question.
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Rules {
        self.control.limits.time = Some(time);
        self
    }

    /// Has `callback` called about 20 times a second during long work, from any of its threads.
    /// [`ControlFlow::Break`] cancels that work.
    #[must_use]
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Rules {
        self.control.watch(callback);
        self
    }

    /// Reads an input. Unless the rules declare `cases`, it has exactly one.
    pub fn read(&self, input: impl AsRef<[u8]>) -> Result<Vec<Case>, Error> {
        self.read_from(INPUT, input.as_ref())
    }

    /// Reads an input from a file, which messages then name.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Vec<Case>, Error> {
        let (name, file) = open(path.as_ref())?;
        self.read_from(&name, file)
    }

    fn read_from(&self, name: &str, source: impl Read) -> Result<Vec<Case>, Error> {
        let cases = self.bare_cases(name, source, &self.control.budget())?;
        Ok(cases.into_iter().map(|case| self.wrap(case)).collect())
    }

    pub(super) fn bare_cases(
        &self,
        name: &str,
        source: impl Read,
        budget: &Budget,
    ) -> Result<Vec<Box<dyn puzzle::Case>>, Error> {
        let mut input = Reader::new(name, source).map_err(Error::in_input)?;
        self.puzzle.read(&mut input, &self.settings, budget).map_err(Error::in_input)
    }

    fn wrap(&self, case: Box<dyn puzzle::Case>) -> Case {
        let answers = Arc::new(Answers::new(case));
        Case(Solution { puzzle: Arc::clone(&self.puzzle), answers, control: self.control.clone() })
    }

    /// One case, from a value for each input by its name. They are checked as a file is. A size may be left out if
    /// it is the length of an array, give or take a constant.
    ///
    /// ```
    /// use bestplay::rules::{Rules, Value};
    ///
    /// let case = Rules::named("labyrinth")?.case([("maze", Value::from(["A.#", "..B"]))])?;
    /// assert_eq!(case.best()?, Some(3));
    /// # Ok::<(), bestplay::rules::Error>(())
    /// ```
    pub fn case(&self, values: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Result<Case, Error> {
        let values = values.into_iter().map(|(name, value)| (name.into(), value)).collect();
        self.case_of(values).map_err(|failure| Error::in_input(failure).hiding(GIVEN))
    }

    fn case_of(&self, values: Vec<(String, Value)>) -> Result<Case, Failure> {
        let budget = self.control.budget();
        let schema = self.puzzle.schema();
        let given = Given::new(schema, values)?;
        if given.is_huge() && schema.cases == input::Cases::One {
            let text = given.text()?;
            let mut cases =
                self.puzzle.read(&mut Reader::new(GIVEN, text.as_bytes())?, &self.settings, &budget)?;
            if let Some(case) = cases.pop() {
                return Ok(self.wrap(case));
            }
        }
        Ok(self.wrap(self.puzzle.case(&given.read(&self.settings, &budget)?, &self.settings, &budget)?))
    }

    /// For each case of an input, its values by their names: what [`Rules::case`] takes.
    pub fn values(&self, input: impl AsRef<[u8]>) -> Result<Vec<Vec<(String, Value)>>, Error> {
        let schema = self.puzzle.schema();
        let mut input = Reader::new(INPUT, input.as_ref()).map_err(Error::in_input)?;
        let cases = input::read(schema, &mut input, &self.settings, &self.control.budget())
            .map_err(Error::in_input)?;
        Ok(cases.iter().map(|values| input::values_by_name(schema, values)).collect())
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules")
            .field("options", &self.settings.0)
            .field("limits", &self.control.limits)
            .finish_non_exhaustive()
    }
}
