//! What print shows besides pictures of a play: the input, the moves, and the table or the tree.

use std::collections::HashSet;

use bestplay_puzzle::atlas::{Alternative, Atlas, Kind, Limb, Merit, Table};
use bestplay_puzzle::{Branch, Story};

use super::input;
use super::matrix::{Field, Matrix};
use super::panel::heading;
use super::shapes::{Shapes, Spot};
use super::study::{Study, Style, Values};
use super::table::Slice;
use super::tree::Node;

const MOST_SLICES: usize = 3;
const MOST_LIMBS: usize = 63;
const MOST_FIRST_MOVES: usize = 24;
/// The rows and the columns of the window on a table that does not fit.
const WINDOW: usize = 12;

/// What a medium can print of a table.
#[derive(Clone, Copy)]
pub(super) struct Paper {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) has_colour: bool,
}

pub(super) struct Plate {
    pub(super) heading: String,
    pub(super) figure: Printed,
}

pub(super) enum Printed {
    Words(Vec<String>),
    Matrix(Matrix),
    Tree(Vec<Node>),
    /// Only for paper with colour.
    Shapes(Shapes, Spot),
}

fn plate(heading: impl Into<String>, figure: Printed) -> Plate {
    Plate { heading: heading.into(), figure }
}

pub(super) fn plates(study: &Study, paper: Paper) -> Vec<Plate> {
    let Some(values) = study.values else { return Vec::new() };
    let mut plates = Vec::new();
    if study.style != Style::Network {
        plates.extend(of_input(values, paper));
    }
    match study.story {
        Some(story) if study.panels.is_empty() && story.best.is_some() => {
            plates.push(plate(heading(story, false), labels(story, &story.play)));
            plates
                .extend(story.own.as_ref().map(|own| plate(heading(story, true), labels(story, &own.play))));
        }
        Some(_) => {}
        None if values.has_parts && values.atlas.kind != Kind::Players => {
            plates.push(of_tree(study, &values.atlas))
        }
        None => plates.extend(first_moves(study, values)),
    }
    plates.extend(study.own_moves.clone().map(|moves| plate("Your play", Printed::Words(vec![moves]))));
    if let Some(table) = &values.table {
        plates.extend(of_table(study, values, table, paper));
    }
    plates
}

fn of_input(Values { sheet, used, atlas, .. }: &Values, paper: Paper) -> Vec<Plate> {
    if sheet.singles.is_empty() && sheet.blocks.is_empty() {
        return Vec::new();
    }
    let used: HashSet<_> = used.iter().copied().filter(|_| atlas.kind != Kind::Chance).collect();
    let is_marked = sheet.cells().any(|cell| used.contains(&cell.at));
    let heading = if is_marked { "The input, with what the play reads" } else { "The input" };
    let mut plates = vec![plate(heading, Printed::Words(vec![input::singles(sheet)]))];
    if let Some(graph) = sheet.graph.as_ref().filter(|graph| graph.is_declared && paper.has_colour) {
        let (shapes, size) = input::graph(graph, &used);
        plates.push(plate("", Printed::Shapes(shapes, size)));
    }
    for block in &sheet.blocks {
        plates.push(plate("", Printed::Matrix(input::matrix(block, &used))));
        plates.extend(block.note.clone().map(|note| plate("", Printed::Words(vec![note]))));
    }
    plates.extend(sheet.note.clone().map(|note| plate("", Printed::Words(vec![note]))));
    plates
}

fn labels(story: &Story, play: &[usize]) -> Printed {
    let labels: Vec<&str> = play.iter().map(|&edge| &*story.edges[edge].label).collect();
    Printed::Words(vec![if labels.is_empty() { "no move".into() } else { labels.join(" ") }])
}

fn of_tree(study: &Study, atlas: &Atlas) -> Plate {
    let limbs = atlas.tree(MOST_LIMBS);
    let node = |&Limb { entry, depth, is_cut }: &Limb| {
        let entry = &atlas.entries[entry];
        let value = entry.worth.as_ref().map_or("?".into(), |worth| atlas.brief(worth));
        let by = entry.hinted().map(|best| format!(" by {}", best.choice.shown())).unwrap_or_default();
        let more = if is_cut { " \u{2026}" } else { "" };
        Node { depth, position: study.case.describe(&entry.position), verdict: format!("{value}{by}{more}") }
    };
    let is_cut = limbs.iter().any(|limb| limb.is_cut) || atlas.start.len() > MOST_LIMBS;
    let cut = if is_cut { "; \u{2026} stands for more parts" } else { "" };
    let play = if atlas.kind == Kind::Count { "a play" } else { "a best play" };
    plate(
        format!("The parts of {play}, with their values{cut}"),
        Printed::Tree(limbs.iter().map(node).collect()),
    )
}

/// With chance or two players.
fn first_moves(study: &Study, Values { atlas, line, .. }: &Values) -> Vec<Plate> {
    let value = |worth: &Option<_>| {
        worth
            .as_ref()
            .map_or("not worked out".into(), |it: &bestplay_puzzle::Worth| it.in_words(&atlas.scoring))
    };
    let of_move = |Alternative { choice, worth, merit, .. }: &Alternative| match merit {
        Merit::Best => format!("{}: {}, best", choice.shown(), value(worth)),
        Merit::Worse(loss) => format!("{}: {}, {loss}", choice.shown(), value(worth)),
        Merit::Unknown => format!("{}: {}", choice.shown(), value(worth)),
    };
    let of_part = |&part: &usize| {
        format!(
            "{}: {}",
            study.case.describe(&atlas.entries[part].position),
            value(&atlas.entries[part].worth)
        )
    };
    let (heading, mut lines): (_, Vec<_>) = match atlas.start[..] {
        [only] if atlas.entries[only].is_deal => {
            let outcomes = atlas.entries[only]
                .moves()
                .iter()
                .flat_map(|deal| deal.choice.branches.iter().zip(&deal.parts));
            let of_outcome = |(branch, parts): (&Branch, &Vec<usize>)| {
                format!(
                    "{} for {}",
                    branch.chance,
                    parts.iter().map(of_part).collect::<Vec<_>>().join(" and ")
                )
            };
            ("The outcomes of the start", outcomes.map(of_outcome).collect())
        }
        [only] => (
            "The first moves, with what each comes to",
            atlas.entries[only].moves().iter().map(of_move).collect(),
        ),
        _ => ("The parts of the start", atlas.start.iter().map(of_part).collect()),
    };
    if lines.len() > MOST_FIRST_MOVES {
        let more = lines.split_off(MOST_FIRST_MOVES).len();
        lines.push(format!("and {more} more"));
    }
    let mut plates = Vec::from_iter((!lines.is_empty()).then(|| plate(heading, Printed::Words(lines))));
    if atlas.kind == Kind::Players && atlas.start.len() > 1 {
        plates.push(winning_moves(atlas));
    }
    let best: Vec<&str> =
        line.iter().filter_map(|&entry| Some(atlas.entries[entry].hinted()?.choice.shown())).collect();
    if atlas.kind == Kind::Players && !study.case.has_parts() && !best.is_empty() {
        let is_whole = line.last().is_some_and(|&last| atlas.entries[last].moves.is_some());
        let more = if is_whole { "" } else { " \u{2026}" };
        plates.push(plate("Best play by both", Printed::Words(vec![best.join(" ") + more])));
    }
    plates
}

/// In a start of several parts, those that leave Grundy numbers which cancel.
fn winning_moves(atlas: &Atlas) -> Plate {
    let grundy = |&part: &usize| atlas.entries[part].worth.as_ref()?.score()?.verdict.as_ref()?.grundy;
    let together = |parts: &[usize]| parts.iter().try_fold(0, |sum, part| Some(sum ^ grundy(part)?));
    let Some(sum) = together(&atlas.start) else { return plate("", Printed::Words(Vec::new())) };
    let mut winning = Vec::new();
    for (number, part) in (1..).zip(&atlas.start) {
        let wins =
            |it: &&Alternative| sum != 0 && together(&it.parts[0]) == grundy(part).map(|own| own ^ sum);
        winning.extend(
            atlas.entries[*part]
                .moves()
                .iter()
                .filter(wins)
                .map(|it| format!("{}@{number}", it.choice.shown())),
        );
    }
    let moves = match winning.len() {
        0 => "No move is known that makes it 0.".to_owned(),
        _ => format!(
            "A move wins if it makes that 0, as {} does.",
            winning[..winning.len().min(MOST_FIRST_MOVES)].join(" or ")
        ),
    };
    let moves = if sum == 0 { "Every move spoils that, and loses.".to_owned() } else { moves };
    plate(format!("The xor of their Grundy numbers is {sum}"), Printed::Words(vec![moves]))
}

/// The slices that the play passes first.
fn of_table(study: &Study, values: &Values, table: &Table, paper: Paper) -> Vec<Plate> {
    let mut keys = Vec::new();
    let first = (0..values.atlas.entries.len()).find(|&entry| !values.atlas.entries[entry].is_deal);
    for key in values.line.iter().copied().chain(first).filter_map(|entry| table.slice_of(entry)) {
        if keys.len() < MOST_SLICES && !keys.contains(&key) {
            keys.push(key);
        }
    }
    let size = if table.down.is_some() { [paper.rows, paper.columns] } else { [1, 4 * paper.columns] };
    let mut plates = Vec::new();
    for key in keys {
        let slice = Slice::new(values, table, key);
        let mut heading = study.meaning(&values.atlas) + &slice.condition();
        let mut shown = size;
        if !slice.fits(size) {
            if let Some((shapes, size)) = slice.heat().filter(|_| paper.has_colour) {
                let darker = if slice.maps_strategy() { ": the best moves" } else { "; darker is greater" };
                plates.push(plate(heading + darker, Printed::Shapes(shapes, size)));
                heading = "The same in numbers".into();
            }
            heading += ", only around the start";
            shown = [size[0].min(WINDOW), if table.down.is_some() { WINDOW } else { 3 * WINDOW }];
        }
        plates.push(plate(heading, Printed::Matrix(slice.window(shown, false))));
        match slice.strategy() {
            strategy if strategy.is_empty() => {}
            strategy if paper.has_colour => plates.push(plate("", Printed::Matrix(legend(&strategy)))),
            _ => plates.push(plate("A best move there", Printed::Matrix(slice.window(shown, true)))),
        }
    }
    plates
}

fn legend(strategy: &[(&str, &'static str)]) -> Matrix {
    let fields =
        strategy.iter().map(|&(label, tint)| Field { text: label.to_owned(), is_marked: false, tint });
    let top = vec![(String::new(), vec![String::new(); strategy.len()])];
    Matrix {
        top,
        side: vec![String::new()],
        rows: vec![(vec!["best move".into()], fields.collect())],
        arrows: Vec::new(),
    }
}
