//! Works out the options, constants and tables of a case while its input is read.

use bestplay_base::budget::Budget;
use bestplay_input::{Array, Axis, Cells, MOST_CELLS, Settings, Values};
use bestplay_language::CheckedRules;
use bestplay_language::instantiate::allowed;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::program::{Definition, Expression, Id};
use bestplay_language::source::{Problem, Span};
use bestplay_solve::compiled::RunOptions;
use bestplay_solve::compiled::setup::Runner;
use bestplay_text::plural;

use super::parents::parents;

pub(super) fn define(
    rules: &CheckedRules,
    options: RunOptions,
    definition: &Definition,
    values: &mut Values,
    settings: &Settings,
    budget: &Budget,
) -> RunResult<()> {
    let variables = &rules.program.variables;
    let runner = Runner { program: &rules.program, options, budget };
    let machine = &mut Machine::for_constants(&rules.program, values, budget, Vec::new());
    match definition {
        Definition::Option(id, domain, default) => {
            let variable = &variables[*id];
            let allowed = allowed(machine, domain)?;
            let value = settings.get(&variable.name).map_or_else(|| machine.value(default), Ok)?;
            if !allowed.contains(value) {
                let message =
                    format!("the option {}={} is out of range", variable.name, variable.of.quoted(value));
                let label =
                    format!("a value in {} was expected", allowed.written(|end| variable.of.quoted(end)));
                return Err(Problem::new(variable.span, message, label).into());
            }
            values.set(*id, value);
        }
        Definition::Shape(id, ends) => values.0[*id].axes = shape(machine, ends, variables[*id].span)?,
        Definition::Table(id, loops, value) => values.0[*id].cells = runner.table(values, loops, value)?,
        Definition::Computed { id, work, body, span } => {
            let computed = runner.computed(values, *work, body, *span)?;
            let mut cells = Cells::default();
            budget.reserve::<i64>(computed.len())?;
            cells.push_all(computed.iter().copied());
            values.0[*id] = Array { axes: values.0[*work].axes.clone(), cells, ragged: None };
        }
        Definition::Sorted { id, row, gives_indexes } => {
            values.0[*id].cells = sorted(&values.0[*row], *gives_indexes, budget)?;
        }
        Definition::Parents { id, ends, root } => {
            let root = (machine.value(root)?, root.span);
            values.0[*id].cells = parents(
                &variables[*id],
                values.0[*id].axes[0],
                ends.map(|end| &values.0[end].cells),
                root,
                budget,
            )?;
        }
        Definition::List(id, ends, cells) => {
            let axes = shape(machine, ends, variables[*id].span)?;
            let cells = cells.iter().map(|cell| machine.value(cell)).collect::<RunResult<_>>()?;
            values.0[*id] = Array { axes, cells, ragged: None };
        }
        Definition::Find { indexes, array, wanted, span } => {
            let wanted = wanted.iter().map(|value| machine.value(value)).collect::<RunResult<Vec<_>>>()?;
            let found = find(rules, *array, values, &wanted, *span)?;
            // An index of an array is an `i64`.
            for (&id, index) in indexes.iter().zip(found) {
                values.set(id, index as i64);
            }
        }
    }
    Ok(())
}

fn sorted(row: &Array, gives_indexes: bool, budget: &Budget) -> RunResult<Cells> {
    let mut pairs = Vec::new();
    budget.grow(&mut pairs, row.cells.len())?;
    pairs.extend(row.cells.iter().zip(0i64..));
    pairs.sort_unstable();
    budget.reserve::<i64>(pairs.len())?;
    let first = row.axes[0].first;
    let mut cells = Cells::default();
    cells.push_all(pairs.iter().map(|&(value, offset)| if gives_indexes { first + offset } else { value }));
    Ok(cells)
}

fn shape(machine: &mut Machine, ends: &[(Expression, Expression)], span: Span) -> RunResult<Vec<Axis>> {
    let too_large =
        || Problem::new(span, "this array is too large", format!("the limit is {MOST_CELLS} cells"));
    let mut axes = Vec::new();
    for (low, high) in ends {
        axes.push(Axis::between(machine.value(low)?, machine.value(high)?).ok_or_else(too_large)?);
    }
    Array::size(&axes).ok_or_else(too_large)?;
    Ok(axes)
}

fn find(rules: &CheckedRules, id: Id, values: &Values, wanted: &[i64], span: Span) -> RunResult<Vec<i128>> {
    let array = &values.0[id];
    let variable = &rules.program.variables[id];
    let mut found: Vec<_> = wanted.iter().flat_map(|&value| array.cells.find(value, 2)).collect();
    found.sort_unstable();
    found.dedup();
    let label = match found[..] {
        [one] => return Ok(array.indexes(one)),
        [] => format!("none of its {} does", plural(array.cells.len(), "cell")),
        [one, other, ..] => {
            format!("both {} and {} do", variable.cell_name(array, one), variable.cell_name(array, other))
        }
    };
    let wanted = wanted.iter().map(|&value| variable.of.quoted(value)).collect::<Vec<_>>().join(" or ");
    Err(Problem::new(span, format!("exactly one cell of `{}` must hold {wanted}", variable.name), label)
        .into())
}
