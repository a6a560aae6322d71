//! One level as data for a page.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bestplay_base::budget::Budget;
use bestplay_base::work::Work;
use bestplay_puzzle::atlas::{Atlas, Entry, Size};
use bestplay_puzzle::portable::Portable;
use bestplay_puzzle::scene::{Figure, Frames, Room, Scene};
use bestplay_puzzle::sheet::Sheet;
use bestplay_puzzle::{Case, Direction, Failure, Leg, Shot, Solved, Want};
use miniz_oxide::deflate::CompressionLevel::DefaultLevel;
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::{Value, json};

use super::tiles::Tiles;
use crate::view::figures::picture_of;
use crate::view::lines::shortened;
use crate::view::page::atlas::{atlas_data, scoring_data};
use crate::view::page::input::input;
use crate::view::page::pool::Pool;
use crate::view::page::stage::{Legs, Stage};
use crate::view::study::Style;

const ROOM: Room = Room { rows: 50, columns: 200, scrolled: 120 };
const INPUT_ROOM: Room = Room::fixed(30, 80);
/// A level whose search takes more work goes on the page unsolved, unless a time limit was given.
const SOLVING: Work = Work::millis(10_000);
/// The moves of the best play that a page carries, and those whose pictures say which tiles it needs.
const MOST_MOVES: usize = 100_000;
const SEEN_MOVES: usize = 60;
/// A longer `goal` is no help to a player, and is left to the rules below.
const LONGEST_GOAL: usize = 40;
const LARGEST_ATLAS: Size = Size { positions: 100_000, branches: 500_000, sampled_cells: 0 };
/// A built-in game with more moves is played by its rules file.
const MOST_MARKS: usize = 30_000;

/// The inner error says why it does not fit.
pub(super) fn level(
    case: &dyn Case,
    tiles: &mut Tiles,
    budget: &Budget,
) -> Result<Result<Value, String>, Failure> {
    let style = Style::of(case, ROOM, budget)?;
    if let Some(portable) = case.portable(budget)? {
        return compiled(case, portable, tiles, budget).map(Ok);
    }
    let is_in_view = style != Style::NumberLine && scene(case, &[], budget)?.note.is_none();
    let size =
        if style == Style::Marked { Size { branches: MOST_MARKS, ..LARGEST_ATLAS } } else { LARGEST_ATLAS };
    let is_built_in = matches!(style, Style::Marked | Style::NumberLine);
    if (is_in_view || !is_built_in)
        && let Some(level) = listed(case, style, size, tiles, budget)?
    {
        return Ok(Ok(level));
    }
    match case.twin(budget)? {
        Some(twin) => level(&*twin, tiles, budget),
        None => Ok(Err(format!(
            "its strategy must have at most {} positions and {} outcomes",
            size.positions, size.branches
        ))),
    }
}

fn scene(case: &dyn Case, legs: &[Leg], budget: &Budget) -> Result<Scene, Failure> {
    let legs: Vec<&Leg> = legs.iter().collect();
    case.scene(&Shot { first: &case.start(), legs: &legs, focus: &legs, room: ROOM }, budget)
}

fn compiled(
    case: &dyn Case,
    portable: Portable,
    tiles: &mut Tiles,
    budget: &Budget,
) -> Result<Value, Failure> {
    let solving = budget.for_trial(if budget.has_time_limit() { Work::UNLIMITED } else { SOLVING });
    let solved = match case.solve(&case.start(), &Want::PLAY, &solving) {
        Err(Failure::Stopped(..) | Failure::Unbounded(..)) => budget.check().map(|()| None)?,
        solved => Some(solved?),
    };
    let best = solved.as_ref().and_then(Option::as_ref);
    let route = best.and_then(|best| best.route.as_ref());
    let play = route.map(|route| &route.moves).filter(|play| play.len() <= MOST_MOVES);

    // The first moves show which characters the picture has, and whether the labels are directions.
    let mut legs = Vec::new();
    let mut at = case.start();
    let mut has_arrows = true;
    for number in play.map_or(&[][..], |play| play).iter().copied().map(Some).chain([None]).take(SEEN_MOVES) {
        let steps = if case.is_over(&at, budget)? { Vec::new() } else { case.moves(&at, budget)? };
        has_arrows &= Direction::tells_apart(steps.iter().map(|step| &*step.label));
        let Some(step) = steps.into_iter().find(|step| Some(step.number) == number) else { break };
        legs.push(Leg {
            from: std::mem::replace(&mut at, step.to.clone()),
            number: step.number,
            to: step.to,
        });
    }
    let Scene { figure, note } = scene(case, &legs, budget)?;
    let mut level = common(case, &figure, best);
    if let Figure::Frames(frames @ Frames { is_drawn: true, .. }) = &figure {
        level["field"] = tiles.field(frames, note.is_none());
    }
    let variables = portable.variables.iter().map(|variable| {
        json!([
            shortened(&variable.name, 40),
            format!("{:?}", variable.holds),
            variable.cells,
            variable.width
        ])
    });
    level["isSolved"] = solved.is_some().into();
    level["hasArrows"] = has_arrows.into();
    level["goal"] = portable.goal.as_deref().filter(|goal| goal.len() <= LONGEST_GOAL).into();
    level["compiled"] = json!({
        "module": BASE64_STANDARD.encode(compress_to_vec_zlib(&portable.module, DefaultLevel as u8)),
        "context": portable.context,
        "addresses": [portable.words, portable.cells, portable.given, portable.answer, portable.bytes],
        "mostRounds": portable.most_rounds,
        "texts": portable.texts,
        "variables": variables.collect::<Vec<_>>(),
        "start": portable.start.iter().map(i64::to_string).collect::<Vec<_>>().join(" "),
        "isNarrow": portable.is_narrow,
        "isMonotone": portable.is_monotone,
        "play": play,
    });
    Ok(level)
}

/// `None` unless the atlas is whole, with all its values.
fn listed(
    case: &dyn Case,
    style: Style,
    size: Size,
    tiles: &mut Tiles,
    budget: &Budget,
) -> Result<Option<Value>, Failure> {
    let Some(mut atlas) = Atlas::whole(case, size, budget)? else { return Ok(None) };
    let solved = case.solve(&case.start(), &Want::VALUE, budget)?;
    if let Some(solved) = &solved {
        atlas.value_deal(&solved.best);
    }
    let is_pictured = matches!(style, Style::Drawn(_) | Style::Marked);
    let legs = Legs::new(&atlas, if is_pictured { style } else { Style::Bare }, 0, MOST_MARKS);
    let Scene { figure, note } = scene(case, &legs.all, budget)?;
    let mut level = common(case, &figure, solved.as_ref());
    match &figure {
        Figure::Frames(frames) if frames.is_drawn => {
            let mut pictures = Pool::new();
            let rows = |frame: &bestplay_puzzle::scene::Frame| -> Vec<String> {
                frame
                    .rows
                    .iter()
                    .map(|row| row.iter().map(|&symbol| &*frames.symbols[symbol as usize]).collect())
                    .collect()
            };
            let of_legs: Vec<_> = frames.moves.iter().map(|[_, after]| pictures.place(rows(after))).collect();
            level["field"] = tiles.field(frames, note.is_none());
            level["pictures"] =
                json!({ "first": rows(&frames.start), "ofLegs": of_legs, "all": pictures.items });
        }
        Figure::Strip(_) | Figure::Grid(_) => {
            let Stage { picture, legend, data } =
                Stage::new(&figure, picture_of(&figure), &[], "play", "The position");
            level["stage"] = json!({ "picture": picture, "legend": legend, "data": data });
        }
        Figure::Frames(_) | Figure::Network(_) | Figure::NumberLine(_) => {}
    }
    let has_arrows = |entry: &Entry| Direction::tells_apart(entry.moves().iter().map(|it| &*it.choice.label));
    level["hasArrows"] =
        (!case.has_parts() && atlas.entries.iter().filter(|entry| !entry.is_deal).all(has_arrows)).into();
    level["atlas"] = atlas_data(&atlas, case, None, &Sheet::default(), &legs);
    Ok(Some(level))
}

fn common(case: &dyn Case, figure: &Figure, solved: Option<&Solved>) -> Value {
    let mut sheet = case.sheet(&[], INPUT_ROOM);
    if let (Figure::Network(network), Some(graph)) = (figure, &mut sheet.graph) {
        (graph.is_declared, graph.is_directed) = (true, network.is_directed);
    }
    // The picture says more than the arrays that it is drawn from.
    if matches!(figure, Figure::Frames(Frames { is_drawn: true, .. })) {
        sheet = Sheet { singles: sheet.singles, ..Sheet::default() };
    }
    let scoring = case.scoring();
    let best = solved.map(|solved| &solved.best);
    json!({
        "scoring": scoring_data(case),
        "isSolved": true,
        "best": best.map(|best| best.iter().map(ToString::to_string).collect::<Vec<_>>()),
        "mean": best.filter(|best| best.mean.is_some()).map(|best| scoring.bare(best)),
        "input": input(&sheet, sheet.graph.as_ref().is_some_and(|graph| graph.is_declared)),
    })
}
