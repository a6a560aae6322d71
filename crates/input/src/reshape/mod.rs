//! Gives a drawn case a shape on which programs go wrong, or changes it a little. Its sizes stay as they are.

mod graphs;
mod grids;
mod mutation;
mod networks;
mod tiles;

pub use mutation::mutated;
pub use tiles::Palette;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use grids::Terrain;
use networks::Network;

use super::generate::WORK_PER_CELL;
use super::read::check_case;
use super::schema::{Error, Field, Schema, Settings};
use super::values::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputShape {
    Graph(Network),
    Grid(Terrain),
    /// Each list of numbers is sorted.
    Rising,
    Falling,
    /// Each list of numbers jumps between the ends of its range.
    Zigzag,
    /// Each place in a list names the next.
    Successors,
}

impl InputShape {
    /// Those that an input of this schema can have: for the longest play, for the most plays, for none, and the rest.
    pub fn all(schema: &Schema) -> Vec<InputShape> {
        let mut shapes = Vec::new();
        if schema.graphs().next().is_some() {
            shapes.extend(Network::ALL.map(InputShape::Graph));
        }
        if schema.fields().any(|field| is_grid(schema, field)) {
            shapes.extend(Terrain::ALL.map(InputShape::Grid));
        }
        if shapes.is_empty() && lists(schema).next().is_some() {
            shapes.extend(lists(schema).any(|field| field.is_place).then_some(InputShape::Successors));
            shapes.extend([InputShape::Rising, InputShape::Falling]);
            shapes.extend(lists(schema).any(may_alternate).then_some(InputShape::Zigzag));
        }
        shapes
    }

    /// One that is as good as random, but leads from its start to its end.
    pub fn passable(schema: &Schema) -> Option<InputShape> {
        let is_passable = |shape: &InputShape| {
            matches!(shape, InputShape::Graph(Network::Tangle) | InputShape::Grid(Terrain::Rubble))
        };
        InputShape::all(schema).into_iter().find(is_passable)
    }

    pub fn name(self) -> &'static str {
        match self {
            InputShape::Graph(network) => network.name(),
            InputShape::Grid(terrain) => terrain.name(),
            InputShape::Rising => "rising values",
            InputShape::Falling => "falling values",
            InputShape::Zigzag => "alternating extremes",
            InputShape::Successors => "each names the next",
        }
    }

    /// Whether it is made to leave no play.
    pub fn is_cut_off(self) -> bool {
        matches!(self, InputShape::Graph(Network::CutOff) | InputShape::Grid(Terrain::WalledOff))
    }

    /// Whether it is made for one long play.
    pub fn is_long(self) -> bool {
        matches!(
            self,
            InputShape::Graph(Network::Chain) | InputShape::Grid(Terrain::Snake) | InputShape::Successors
        )
    }
}

fn is_grid(schema: &Schema, field: &Field) -> bool {
    schema.rank(field) == 2
        && !field.is_uneven()
        && !field.varies
        && !field.demands.distinct
        && !field.is_size
}

fn lists(schema: &Schema) -> impl Iterator<Item = &Field> {
    let is_list = |field: &&Field| schema.rank(field) == 1 && field.domain.is_numbers() && !field.is_size;
    schema.fields().filter(is_list).filter(|field| !field.varies)
}

fn may_alternate(field: &Field) -> bool {
    !field.demands.distinct && !field.is_place
}

/// What a case must be valid under.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub schema: &'a Schema,
    pub settings: &'a Settings,
    /// What no value may pass.
    pub size: Option<u64>,
    pub budget: &'a Budget<'a>,
}

impl Context<'_> {
    /// `None` if the sizes or the assumptions do not allow the shape. Each `attempt` gives it another way.
    pub fn shaped(
        &self,
        values: &Values,
        shape: InputShape,
        attempt: usize,
        random: &mut Random,
    ) -> Result<Option<Values>, Error> {
        // Assumptions may forbid what the declaration of a graph allows.
        for is_strict in [false, true] {
            let mut shaped = values.clone();
            let fits = match shape {
                InputShape::Graph(network) => graphs::lay_out(self, network, is_strict, &mut shaped, random)?,
                _ if is_strict => false,
                InputShape::Grid(terrain) => grids::lay_out(self, terrain, attempt, &mut shaped, random)?,
                _ => self.order_lists(shape, &mut shaped)?,
            };
            if fits && let Some(valid) = self.valid(&shaped)? {
                return Ok(Some(valid));
            }
        }
        Ok(None)
    }

    fn order_lists(&self, shape: InputShape, values: &mut Values) -> Result<bool, Error> {
        for field in lists(self.schema) {
            let mut cells: Vec<i64> = values.0[field.slot].cells.iter().collect();
            match shape {
                InputShape::Rising => cells.sort_unstable(),
                InputShape::Falling => cells.sort_unstable_by(|one, other| other.cmp(one)),
                InputShape::Zigzag if !may_alternate(field) => {}
                InputShape::Zigzag => {
                    let (low, high) = self.range(field, values)?;
                    cells = [low, high].into_iter().cycle().take(cells.len()).collect();
                }
                _ if field.is_place => {
                    let (low, high) = self.range(field, values)?;
                    let places = (low..=high).cycle().skip(1);
                    cells.iter_mut().zip(places).for_each(|(cell, place)| *cell = place);
                }
                _ => {}
            }
            values.0[field.slot].cells = cells.into_iter().collect();
        }
        Ok(true)
    }

    /// The least and the greatest value of a field that does not vary, within the size as far as may be.
    fn range(&self, field: &Field, values: &Values) -> Result<(i64, i64), Error> {
        let (low, high) = field.domain.allowed(values, self.budget)?.ends();
        let size = self.size.or(field.usual).and_then(|size| i64::try_from(size).ok());
        Ok(match size.filter(|_| field.domain.is_numbers() && low <= high) {
            Some(size) => ((-size).clamp(low, high), size.clamp(low, high)),
            None => (low, high),
        })
    }

    /// The values with their constants worked out, if they are a valid test.
    pub fn valid(&self, values: &Values) -> Result<Option<Values>, Error> {
        self.budget.spend(WORK_PER_CELL * self.schema.cells(values) as u64);
        self.budget.check()?;
        match check_case(self.schema, values, self.settings, self.budget) {
            Err(Error::Refused(_)) => Ok(None),
            checked => checked.map(Some),
        }
    }
}
