//! An atlas as a table: one or two variables span it, and the others choose a slice.

use std::collections::{BTreeMap, BTreeSet};

use bestplay_input::Value;
use bestplay_text::abridged;
use dashu_int::IBig;

use super::Atlas;
use crate::sheet::ConstantCell;
use crate::{Case, Holds, Position, Variable};

/// Arrays alone span a table only of so many positions.
const FEW_POSITIONS: usize = 100;

pub struct Table {
    /// One for each variable.
    pub axes: Vec<Axis>,
    /// The places of those that run down, if one does, and across.
    pub down: Option<usize>,
    pub across: usize,
    /// By entry: the place of its value on each axis. The deal has none.
    pub places: Vec<Vec<usize>>,
}

pub struct Axis {
    pub name: String,
    /// Those that some entry has, rising.
    pub values: Vec<String>,
    /// Where it is a number, the same as numbers.
    pub numbers: Vec<Option<IBig>>,
    /// The lists of the input that moves read in step with it: each with its name, and for each value the item that is read there.
    pub lists: Vec<(String, Vec<String>)>,
}

impl Table {
    /// `None` if it would not help. Arrays can span a table only if it `takes_arrays`.
    pub fn new(atlas: &Atlas, case: &dyn Case, takes_arrays: bool) -> Option<Table> {
        let names = variables(case, &case.start());
        let is_single = |variable: &Variable| matches!(variable.value, Value::Integer(_));
        let is_array = |variable: &Variable| matches!(variable.value, Value::List(_));
        let has_arrays = case.variables(&case.start()).iter().any(is_array);
        let is_few = atlas.entries.len() <= FEW_POSITIONS;
        if names.is_empty()
            || !(names.iter().any(is_single) || is_few)
            || has_arrays && !(takes_arrays && atlas.is_whole)
        {
            return None;
        }
        let keys: Vec<Vec<Key>> = (atlas.entries.iter())
            .map(|entry| if entry.is_deal { Vec::new() } else { variables(case, &entry.position) })
            .map(|variables| variables.iter().map(|variable| key(variable, atlas)).collect())
            .collect();
        let sorted = |variable: usize| {
            Vec::from_iter(keys.iter().filter_map(|keys| keys.get(variable)).collect::<BTreeSet<_>>())
        };
        let all: Vec<Vec<&Key>> = (0..names.len()).map(sorted).collect();
        let place = |(key, all): (&Key, &Vec<&Key>)| all.partition_point(|&other| other < key);
        let places: Vec<Vec<usize>> =
            keys.iter().map(|keys| keys.iter().zip(&all).map(place).collect()).collect();

        let mut widest: Vec<usize> = (0..names.len()).collect();
        widest.sort_by_key(|&variable| std::cmp::Reverse(all[variable].len()));
        let second = widest.get(1).filter(|&&variable| all[variable].len() > 1).unwrap_or(&widest[0]);
        let [down, across] = atlas
            .samples
            .as_ref()
            .map_or([widest[0].min(*second), widest[0].max(*second)], |it| it.variables);

        let mut axes = Vec::new();
        for (variable, (Variable { name, .. }, keys)) in names.into_iter().zip(all).enumerate() {
            let (numbers, values): (Vec<_>, _) = keys.into_iter().cloned().unzip();
            let lists = lists_in_step(atlas, case, &numbers, |entry| places[entry].get(variable).copied());
            axes.push(Axis { name, values, numbers, lists });
        }
        Some(Table { axes, down: (down != across).then_some(down), across, places })
    }

    /// The variables that choose a slice.
    pub fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.axes.len()).filter(|&axis| axis != self.across && Some(axis) != self.down)
    }

    /// The places of an entry on those.
    pub fn slice_of(&self, entry: usize) -> Option<Vec<usize>> {
        let places = Some(&self.places[entry]).filter(|places| !places.is_empty())?;
        Some(self.others().map(|axis| places[axis]).collect())
    }

    /// Its row and its column.
    pub fn cell_of(&self, entry: usize) -> [usize; 2] {
        [self.down.map_or(0, |down| self.places[entry][down]), self.places[entry][self.across]]
    }
}

/// An array of two numbers counts as two variables, so that `water[1]` can run down and `water[2]` across.
fn variables(case: &dyn Case, at: &Position) -> Vec<Variable> {
    let mut all = Vec::new();
    for variable in case.variables(at) {
        match &variable.pair {
            Some(pair) => all.extend(pair.iter().map(|(name, value)| Variable::number(name, *value))),
            None => all.push(variable),
        }
    }
    all
}

/// A value as it is sorted, and as it is written.
type Key = (Option<IBig>, String);

fn key(Variable { name, holds, value, .. }: &Variable, atlas: &Atlas) -> Key {
    let Value::Integer(number) = value else { return (None, written(value, *holds)) };
    let text = match (holds, atlas.scoring.players()) {
        (_, Some(players)) if name == "turn" => players.names[usize::from(*number == 2)].clone(),
        (Holds::Bool, _) => (*number != 0).to_string(),
        _ => abridged(number),
    };
    (Some(number.0.clone()), text)
}

fn written(value: &Value, holds: Holds) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Text(text) => text.clone(),
        Value::List(items) => {
            let gap = match (items.first(), holds) {
                (Some(Value::Integer(_)), Holds::Bool) => "",
                (Some(Value::Integer(_)), _) => " ",
                _ => " / ",
            };
            items.iter().map(|item| written(item, holds)).collect::<Vec<_>>().join(gap)
        }
        _ => String::new(),
    }
}

/// In the knapsack, the moves from each position with `seen` = 2 read `weight[3]`, and those with 3 read `weight[4]`. So the weights
/// can head the rows, as they do in an editorial.
fn lists_in_step(
    atlas: &Atlas,
    case: &dyn Case,
    numbers: &[Option<IBig>],
    place_of: impl Fn(usize) -> Option<usize>,
) -> Vec<(String, Vec<String>)> {
    let number = |place: usize| i64::try_from(numbers[place].as_ref()?).ok().map(i128::from);
    // By array: how far its offset lies ahead of the variable, if always equally far, and the offsets that were read.
    let mut steps = BTreeMap::<usize, (Option<i128>, BTreeSet<usize>)>::new();
    for (entry, from) in atlas.entries.iter().enumerate() {
        let Some(value) = place_of(entry).and_then(number) else { continue };
        for read in from.moves().iter().flat_map(|it| &it.choice.reads) {
            let ahead = Some(read.offset as i128 - value);
            let (known, offsets) = steps.entry(read.array).or_insert((ahead, BTreeSet::new()));
            *known = known.filter(|_| *known == ahead);
            offsets.extend((offsets.len() < 2).then_some(read.offset));
        }
    }
    let mut lists = Vec::new();
    for (array, (ahead, offsets)) in steps {
        let (Some(ahead), 2, Some([name, _])) =
            (ahead, offsets.len(), case.item(ConstantCell { array, offset: 0 }))
        else {
            continue;
        };
        let item = |place| {
            let [_, text] =
                case.item(ConstantCell { array, offset: (number(place)? + ahead).try_into().ok()? })?;
            Some(text)
        };
        lists.push((name, (0..numbers.len()).map(|place| item(place).unwrap_or_default()).collect()));
    }
    lists
}
