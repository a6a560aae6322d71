//! Draws valid inputs by a schema.

mod demands;
mod distribution;
mod graphs;
mod lines;
mod numbers;
mod patterns;
mod repair;
mod scale;
mod totals;
mod words;

use std::ops::Range;

pub(super) use distribution::shuffle;
use graphs::GraphDraft;
pub use scale::{Lean, Scale};
use totals::FieldIndex;
use words::Vocabulary;

use super::graph;
use super::read::check_case;
use super::schema::{Allowed, Assumption, Cases, Error, Field, Item, Schema, Settings};
use super::values::{Array, Axis, Values};
use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_text::Diagnostic;

/// How many rows, or cases, there are at most where nothing says.
const USUAL_OPEN: u64 = 50;
/// What the sizes on all lines add up to at most, unless the largest are asked for.
const USUAL_TOTAL: usize = 1 << 20;
/// The cells of one drawn array.
const MOST_DRAWN: usize = 50_000_000;
const ATTEMPTS: usize = 3000;
/// After this many attempts, `tests keep` or a graph is taken to leave no input within the size.
const WITHIN_SIZE: usize = 100;
/// After this many attempts, the greatest numbers are taken to be what fails.
const AT_THE_GREATEST: usize = 10;
/// After this many [steps](Budget::metered), no further attempt at one case begins.
const MOST_WORK: Work = Work::millis(5_000);
/// The steps that a cell takes to be drawn, written and read back, and those of any attempt besides.
pub(super) const WORK_PER_CELL: Work = Work(50);
const WORK_PER_ATTEMPT: Work = Work::micros(1);

/// How far the numbers with a [`Magnitude`] give way under [`Scale::is_max`], once the greatest have made no
/// good case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leeway {
    /// Every second one doubles how far they may fall.
    pub setbacks: usize,
    /// Those that stand alone are left to chance, but for the last.
    pub frees_lone_numbers: bool,
}

/// Why an attempt gave no case.
type Miss = Error;

struct Generator<'a> {
    schema: &'a Schema,
    settings: &'a Settings,
    budget: &'a Budget<'a>,
    random: &'a mut Random,
    scale: Scale,
    /// How far below the largest the sizes may go with `is_max`.
    slack: u64,
    leeway: Leeway,
    values: Values,
    /// The single number drawn last.
    previous: Option<i64>,
    /// What each array of sizes adds up to, if chance did not do.
    total: Option<u64>,
    graphs: Vec<GraphDraft<'a>>,
    vocabulary: Vocabulary,
}

pub fn number_of_cases(schema: &Schema, scale: Scale, random: &mut Random) -> u64 {
    let (least, most) = match &schema.cases {
        Cases::One => return 1,
        Cases::Counted(range) => {
            (range.start().unsigned_abs().max(1).min(range.end().unsigned_abs()), range.end().unsigned_abs())
        }
        Cases::ToEnd | Cases::Until(_) => (1, scale.size.unwrap_or(USUAL_OPEN)),
    };
    let more = most.min(scale.most_items(None).unwrap_or(u64::MAX)).max(least) - least;
    least + if scale.is_max { more } else { random.magnitude(more.min(1000)) }
}

pub fn draw_case(
    schema: &Schema,
    settings: &Settings,
    scale: Scale,
    random: &mut Random,
    budget: &Budget,
) -> Result<Values, Error> {
    draw_case_with(Leeway::default(), Work::UNLIMITED, schema, settings, scale, random, budget)
}

/// One case that the schema accepts, within `most_work`. A refusal names the assumption that failed most often.
/// If the work ran out before any had failed, the error is [`Limit::Cap`].
pub fn draw_case_with(
    leeway: Leeway,
    most_work: Work,
    schema: &Schema,
    settings: &Settings,
    scale: Scale,
    random: &mut Random,
    budget: &Budget,
) -> Result<Values, Error> {
    budget.metered(most_work, |budget| {
        let mut misses = Vec::<(Diagnostic, usize)>::new();
        let mut made = 0;
        while made < ATTEMPTS && budget.spent() < MOST_WORK {
            budget.spend(WORK_PER_ATTEMPT);
            // What large inputs never meet by chance, small ones may.
            let is_struggling = made >= 30 || budget.spent() > most_work / 16;
            let smaller = (is_struggling && !scale.is_max && random.chance(80))
                .then(|| random.magnitude(scale.size.unwrap_or(64).min(64)));
            let larger = match scale.size {
                Some(size) if made >= WITHIN_SIZE && schema.may_forbid_small_inputs() => {
                    Some(size.saturating_add(1 << ((made - WITHIN_SIZE) / 50)))
                }
                size => size,
            };
            let more_items = 1 << (made / AT_THE_GREATEST).min(40) >> 1;
            let scale = Scale {
                size: smaller.or(larger),
                items: scale.items.map(|items| items.saturating_add(more_items)),
                lean: if made < AT_THE_GREATEST { scale.lean } else { Lean::Free },
                ..scale
            };
            let mut generator = Generator {
                graphs: graphs::drafts(schema, scale.lean, random),
                schema,
                settings,
                budget,
                random,
                scale,
                slack: (made as u64 / 3).pow(2),
                leeway: Leeway { setbacks: leeway.setbacks + made.saturating_sub(AT_THE_GREATEST), ..leeway },
                values: Values::new(schema.slots),
                previous: None,
                total: None,
                vocabulary: Vocabulary::default(),
            };
            let drawn =
                generator.case().and_then(|()| check_case(schema, &generator.values, settings, budget));
            made += 1;
            match drawn {
                Err(Error::Refused(miss)) => match misses.iter_mut().find(|(known, _)| *known == miss) {
                    Some((_, times)) => *times += 1,
                    None => misses.push((miss, 1)),
                },
                Err(Error::Stopped(Stopped { limit: Limit::Cap, .. })) if !misses.is_empty() => break,
                done => return done,
            }
        }
        let commonest = misses
            .into_iter()
            .max_by_key(|&(_, times)| times)
            .map_or_else(|| Diagnostic::new("no input"), |(miss, _)| miss);
        Err(commonest.note(format!("no valid input was drawn in {made} attempts")).into())
    })
}

impl Generator<'_> {
    fn case(&mut self) -> Result<(), Miss> {
        loop {
            self.budget.check()?;
            match self.whole() {
                Err(Error::Refused(_)) if self.change_graph_styles() => {}
                done => return done,
            }
            self.values = Values::new(self.schema.slots);
            self.total = None;
        }
    }

    fn whole(&mut self) -> Result<(), Miss> {
        let limited = totals::first_limited(self.schema);
        self.items((0, 0)..limited.unwrap_or((self.schema.items.len(), 0)))?;
        limited.map_or(Ok(()), |from| self.within_total(from))
    }

    fn items(&mut self, part: Range<FieldIndex>) -> Result<(), Miss> {
        let schema = self.schema;
        for (place, item) in schema.items.iter().enumerate() {
            match item {
                Item::Line(fields) => {
                    for (at, field) in fields.iter().enumerate() {
                        if part.contains(&(place, at)) {
                            self.field(field)?;
                        }
                    }
                }
                _ if !part.contains(&(place, 0)) => {}
                Item::Lines(lines) => self.lines(lines)?,
                Item::Graph(declared) => match graph::check(declared, &self.values, self.budget) {
                    Err(Error::Refused(_)) => return Err(graphs::no_such(declared)),
                    checked => checked?,
                },
                Item::Define(define) => define(&mut self.values, self.settings, self.budget)?,
                Item::Assume(assumption) => {
                    if !assumption.holds(&self.values, self.budget)?
                        && !self.repair(assumption, &schema.items[..place])?
                    {
                        return Err(unmet(assumption));
                    }
                }
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &Field) -> Result<(), Miss> {
        if let Some(word) = &field.word {
            return self.word(field, word);
        }
        let mut axes = self.axes(field, None)?;
        let len = self.size(field, &axes)?;
        if let [edges] = &mut axes[..] {
            self.plan_graph(field, edges, &field.extents[0])?;
        }
        self.values.0[field.slot].axes.clone_from(&axes);
        if self.has_built_ends(field) {
            return self.built_ends(field);
        }
        // A graph may have chosen another length.
        let len = if let [edges] = axes[..] { edges.len } else { len };
        let allowed = if len == 0 { Allowed::Range(0..=0) } else { self.allowed(field, len, None)? };
        let mut cells = match axes.is_empty() {
            true => vec![self.single(field, &allowed)],
            false => {
                let distribution = self.distribution(field, &allowed, len);
                (0..len).map(|at| distribution.sample(&allowed, at, self.random)).collect()
            }
        };
        self.admit_all(field, &mut cells)?;
        self.finish(field, &allowed, axes, &mut cells)
    }

    fn finish(
        &mut self,
        field: &Field,
        allowed: &Allowed,
        axes: Vec<Axis>,
        cells: &mut [i64],
    ) -> Result<(), Miss> {
        if !demands::meet(&field.demands, allowed, &axes, cells, self.random) {
            let message =
                format!("`{}` has too few cells, or too few values, for what it must hold", field.name);
            return Err(Diagnostic::new(message).into());
        }
        let array = &mut self.values.0[field.slot];
        (array.axes, array.cells) = (axes, cells.iter().copied().collect());
        Ok(())
    }

    fn axes(&mut self, field: &Field, lines: Option<Axis>) -> Result<Vec<Axis>, Miss> {
        let own = field.extents.iter().map(|extent| {
            let axis = extent.axis(&field.name, &self.values, self.budget)?;
            Ok(if extent.is_open() { Axis { len: self.open_length(), ..axis } } else { axis })
        });
        lines.map(Ok).into_iter().chain(own).collect()
    }

    fn open_length(&mut self) -> usize {
        let more = self.scale.most_items(Some(USUAL_OPEN)).unwrap_or(1).clamp(1, MOST_DRAWN as u64) - 1;
        1 + match self.random.chance(70) {
            _ if self.scale.is_max => more - self.random.up_to(self.slack.min(more)),
            true => self.random.up_to(more),
            false => self.random.magnitude(more),
        } as usize
    }

    fn size(&mut self, field: &Field, axes: &[Axis]) -> Result<usize, Miss> {
        let len = Array::size(axes).filter(|&len| len <= MOST_DRAWN).ok_or_else(|| too_large(field))?;
        self.budget.reserve::<[i64; 3]>(len)?;
        self.spend_on(len)?;
        Ok(len)
    }

    /// Pays for cells before they are drawn, so that too many are refused at once.
    fn spend_on(&self, cells: usize) -> Result<(), Miss> {
        self.budget.spend(WORK_PER_CELL * cells as u64);
        Ok(self.budget.check()?)
    }
}

fn unmet(assumption: &Assumption) -> Miss {
    Diagnostic::new(format!("cannot meet the assumption {}", assumption.message))
        .note(&assumption.origin)
        .into()
}

fn too_large(field: &Field) -> Miss {
    Diagnostic::new(format!("`{}` is on course for more than {MOST_DRAWN} cells", field.name))
        .help("--size makes inputs smaller")
        .into()
}
