//! The inputs that a tester would write on purpose. They follow from the schema alone.

use bestplay_base::random::Random;
use bestplay_input::{Cases, InputShape, Lean, Scale, Schema};
use bestplay_puzzle::Puzzle;

/// The counts of an input that is small enough to read, and large enough for a sum to overflow.
const FEW: u64 = 6;
/// Those of inputs that the solver guides, and that are tried for having no play.
const SOME: u64 = 24;

/// How to make one input.
#[derive(Clone)]
pub struct Recipe {
    pub purpose: String,
    pub(super) scale: Scale,
    pub(super) shape: Option<InputShape>,
    pub(super) wish: Wish,
    /// Otherwise it has as few as it may.
    pub(super) has_most_cases: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wish {
    /// Only that it has an answer.
    Any,
    Play,
    NoPlay,
    Unbounded,
    Most(Measure),
    /// A play, and a lone number so low that it changes the best score.
    Binding,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Score,
    Length,
    Count,
    Positions,
}

const MEASURES: [(Measure, &str); 4] = [
    (Measure::Score, "the largest score"),
    (Measure::Count, "the most best plays"),
    (Measure::Length, "the longest play"),
    (Measure::Positions, "the most positions"),
];

pub struct Plan {
    smallest: Recipe,
    /// Quick to make and to run.
    pub(super) corners: Vec<Recipe>,
    /// At the limits. Those that show the most mistakes come first.
    pub(super) large: Vec<Recipe>,
    pub(super) guided: Vec<Recipe>,
    shapes: Vec<InputShape>,
    size: Option<u64>,
    may_lack_play: bool,
}

impl Recipe {
    fn new(purpose: impl Into<String>, scale: Scale, wish: Wish) -> Recipe {
        Recipe { purpose: purpose.into(), scale, shape: None, wish, has_most_cases: false }
    }

    fn shaped(purpose: &str, scale: Scale, shape: InputShape) -> Recipe {
        let wish = if shape.is_cut_off() { Wish::NoPlay } else { Wish::Play };
        Recipe { shape: Some(shape), ..Recipe::new(format!("{purpose}: {}", shape.name()), scale, wish) }
    }

    /// The same, with no size or magnitude over `size`.
    pub(super) fn within(&self, size: Option<u64>) -> Recipe {
        Recipe { scale: Scale { size, ..self.scale }, ..self.clone() }
    }

    /// Whether all its counts are at their limits.
    pub(super) fn is_largest(&self) -> bool {
        self.scale.is_max && self.scale.items.is_none()
    }
}

impl Plan {
    /// `size` caps every size and magnitude.
    pub fn new(puzzle: &dyn Puzzle, size: Option<u64>) -> Plan {
        let schema = puzzle.schema();
        let may_lack_play = !puzzle.assumes_solvable();
        let mut shapes = InputShape::all(schema);
        shapes.retain(|shape| may_lack_play || !shape.is_cut_off());
        let scale = |items, is_max, lean| Scale { size, items, is_max, lean, ..Scale::ANY };
        let few = |lean| scale(Some(FEW), true, lean);
        let largest = |lean| scale(None, true, lean);
        let long = shapes.iter().copied().find(|shape| shape.is_long());

        let mut corners = Vec::from_iter(
            long.map(|shape| Recipe::shaped("few items, greatest values", few(Lean::Greatest), shape)),
        );
        corners.extend([
            Recipe::new("few items, greatest values", few(Lean::Greatest), Wish::Play),
            Recipe::new("few items, large values", few(Lean::High), Wish::Play),
            Recipe::new("few items, least values", few(Lean::Least), Wish::Any),
            Recipe::new("few items, mixed extremes", few(Lean::Mixed), Wish::Play),
        ]);
        if may_lack_play {
            corners.push(Recipe::new("no play", scale(Some(SOME), false, Lean::Free), Wish::NoPlay));
        }

        let mut large = vec![match long {
            Some(shape) => Recipe::shaped("largest, greatest values", largest(Lean::Greatest), shape),
            None => Recipe::new("largest, greatest values", largest(Lean::Greatest), Wish::Any),
        }];
        let mut others = shapes.iter().filter(|&&shape| Some(shape) != long);
        let of_shape = |&shape| {
            // The least reach or limit makes a play pay for every jump.
            let lean = if shape == InputShape::Zigzag { Lean::Least } else { Lean::Free };
            Recipe::shaped("largest", largest(lean), shape)
        };
        large.extend(others.by_ref().take(4).map(of_shape));
        large.push(Recipe::new("largest, small values", largest(Lean::Low), Wish::Play));
        large.extend(peaks(schema, scale(Some(FEW), false, Lean::Mixed)));
        large.push(Recipe::new("largest", largest(Lean::Free), Wish::Play));
        if may_lack_play {
            large.push(Recipe::new("largest, no play", largest(Lean::Mixed), Wish::NoPlay));
        }
        large.push(Recipe::new("largest, mostly plain values", largest(Lean::Sparse), Wish::Play));
        large.push(Recipe::new("largest, mixed extremes", largest(Lean::Mixed), Wish::Play));
        large.extend(others.map(of_shape));

        let mut guided = Vec::new();
        for (measure, name) in MEASURES {
            // Small changes get furthest from a shape that is already good.
            let shape = match measure {
                Measure::Score | Measure::Length => long,
                Measure::Count => long.and(shapes.get(1).copied()),
                Measure::Positions => None,
            };
            let some = scale(Some(SOME), true, Lean::Free);
            guided
                .push(Recipe { shape, ..Recipe::new(format!("bred for {name}"), some, Wish::Most(measure)) });
        }
        guided.push(Recipe::new("no best score", scale(Some(FEW), false, Lean::Mixed), Wish::Unbounded));
        let smallest = Recipe::new("smallest", scale(Some(0), false, Lean::Least), Wish::Any);
        Plan { smallest, corners, large, guided, shapes, size, may_lack_play }
    }

    /// All recipes, those that a small set should have first, each with its place in the order of sizes.
    pub fn by_priority(&self) -> Vec<(usize, &Recipe)> {
        let kinds = [std::slice::from_ref(&self.smallest), &self.corners, &self.guided, &self.large];
        let mut recipes = Vec::new();
        for turn in 0..kinds.iter().map(|kind| kind.len()).max().unwrap_or(0) {
            // Two large ones for each of the others.
            for (kind, at) in [(0, turn), (3, 2 * turn), (1, turn), (3, 2 * turn + 1), (2, turn)] {
                let before: usize = kinds[..kind].iter().map(|earlier| earlier.len()).sum();
                recipes.extend(kinds[kind].get(at).map(|recipe| (before + at, recipe)));
            }
        }
        recipes
    }

    /// Any shape and values, with counts up to `items`, or else at the limits.
    pub(super) fn any(&self, items: Option<u64>, random: &mut Random) -> Recipe {
        const LEANS: [Lean; 8] = [
            Lean::Free,
            Lean::Greatest,
            Lean::High,
            Lean::Least,
            Lean::Low,
            Lean::Sparse,
            Lean::Mixed,
            Lean::Mixed,
        ];
        let lean = random.pick(&LEANS).unwrap_or_default();
        let is_max = items.is_none() || random.chance(50);
        let scale = Scale { size: self.size, items, is_max, lean, ..Scale::ANY };
        if let Some(shape) = random.pick(&self.shapes)
            && random.chance(65)
        {
            Recipe::shaped("random", scale, shape)
        } else if self.may_lack_play && random.chance(20) {
            Recipe::new("random, no play", scale, Wish::NoPlay)
        } else {
            Recipe::new("random", scale, Wish::Play)
        }
    }

    /// Uniform values at a middling size, among which a limit is likely to bind.
    pub(super) fn uniform(&self, random: &mut Random) -> Recipe {
        let items = 5 + random.magnitude(15);
        let cell = random.pick(&[4, 10, 10, 20, 20, 50, 100, 100]).unwrap_or_default();
        let single = cell * (2 + random.magnitude(items / 2));
        let lean = Lean::Even { cell, single, density: 2 + random.below(9) };
        let wish = if random.chance(75) { Wish::Binding } else { Wish::Play };
        Recipe::new("uniform", Scale { size: self.size, items: Some(items), lean, ..Scale::ANY }, wish)
    }

    /// One that the solver guides, with counts up to `items`.
    pub(super) fn any_guided(&self, items: u64, random: &mut Random) -> Recipe {
        let (measure, _) = MEASURES[random.below(MEASURES.len() as u64) as usize];
        Recipe { wish: Wish::Most(measure), ..self.any(Some(items), random) }
    }
}

/// One recipe for each bound of a single number, and for the number of cases, with all other counts small.
fn peaks(schema: &Schema, small: Scale) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    if schema.cases != Cases::One {
        let few = Scale { items: Some(3), ..small };
        recipes.push(Recipe { has_most_cases: true, ..Recipe::new("most cases", few, Wish::Any) });
    }
    for field in
        schema.fields().filter(|field| field.is_count() || field.magnitude.is_some() || field.word.is_some())
    {
        let scale = Scale { peak: Some(field.slot), ..small };
        recipes.push(Recipe::new(format!("greatest `{}`, few other items", field.name), scale, Wish::Play));
    }
    recipes
}
