//! The parent of each vertex of a tree.
//!
//! Leaves are taken off one by one, as for a Prüfer code, so no list of neighbours is needed. Each vertex keeps the number
//! of its neighbours and their xor. Once one neighbour is left, that xor is the parent.

use bestplay_base::budget::Budget;
use bestplay_input::{Axis, Cells};
use bestplay_language::interpreter::RunResult;
use bestplay_language::program::Variable;
use bestplay_language::source::{Problem, Span};
use bestplay_text::plural;

/// In place of the degree of a vertex that has been taken off.
const GONE: u32 = u32::MAX;

/// The cells of `array`, whose indexes are `vertices`. The root's is one below the first of those.
pub(super) fn parents(
    array: &Variable,
    vertices: Axis,
    [from, to]: [&Cells; 2],
    (root, root_span): (i64, Span),
    budget: &Budget,
) -> RunResult<Cells> {
    let name = |offset: usize| array.of.quoted(vertices.first + offset as i64);
    let no_tree = |label: String| {
        Problem::new(array.span, "the edges that `parents` is given are no tree", label)
            .help("`connected acyclic`, after the `graph`, says that they must be")
    };
    let Some(top) = vertices.offset(root) else {
        let label = match vertices.len {
            0 => "the graph has none".into(),
            len => format!("those are {}..{}", name(0), name(len - 1)),
        };
        return Err(Problem::new(
            root_span,
            format!("the root {} is no vertex", array.of.quoted(root)),
            label,
        )
        .into());
    };
    if from.len() != vertices.len - 1 {
        let [needed, given] = [vertices.len - 1, from.len()].map(|edges| plural(edges, "edge"));
        return Err(
            no_tree(format!("a tree on these vertices has {needed}, and this graph has {given}")).into()
        );
    }
    let Some(above_root) = vertices.first.checked_sub(1) else {
        let label = "the root's parent is one below the first vertex";
        return Err(Problem::new(array.span, "overflow: the result does not fit 64 bits", label).into());
    };

    // By vertex: its degree, and the xor of its neighbours.
    let mut links = budget.filled((0u32, 0u32), vertices.len)?;
    for (one, other) in from.iter().zip(to.iter()) {
        let Some((one, other)) = vertices.offset(one).zip(vertices.offset(other)) else {
            return Err(no_tree("an edge leaves the vertices".into()).into());
        };
        for (end, neighbour) in [(one, other), (other, one)] {
            links[end].0 += 1;
            links[end].1 ^= neighbour as u32;
        }
    }
    for mut leaf in 0..vertices.len {
        while leaf != top && links[leaf].0 == 1 {
            let parent = links[leaf].1 as usize;
            links[leaf].0 = GONE;
            links[parent].0 -= 1;
            links[parent].1 ^= leaf as u32;
            leaf = parent;
        }
    }
    // Another component that is a tree has left one vertex with no edge. If there is none, the root's own is a tree.
    let left = (0..vertices.len).filter(|&vertex| vertex != top && links[vertex].0 != GONE);
    if let Some(lost) = left.min_by_key(|&vertex| links[vertex].0) {
        return Err(no_tree(format!("vertex {} is cut off from the root", name(lost))).into());
    }

    budget.reserve::<i64>(vertices.len)?;
    let parent =
        |vertex: usize| if vertex == top { above_root } else { vertices.first + i64::from(links[vertex].1) };
    let mut cells = Cells::default();
    cells.push_all((0..vertices.len).map(parent));
    Ok(cells)
}
