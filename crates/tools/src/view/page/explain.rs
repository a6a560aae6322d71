//! The page of `explain`. `explain.js` has the type of its data.

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_base::work::Work;
use bestplay_puzzle::atlas::{Atlas, Kind};
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{Each, Failure, Leg, Position, Review, Shot, Story};
use bestplay_text::plural;
use serde_json::{Value, json};

use super::atlas::atlas_data;
use super::document::{document, paragraph};
use super::input::input;
use super::pool::place_or_none;
use super::stage::{Legs, Stage};
use super::{chart, routes};
use crate::view::figures::{picture_of, picture_of_play};
use crate::view::lines::shortened;
use crate::view::panel::heading;
use crate::view::shapes::escaped;
use crate::view::study::{Study, Style, Values};

/// A game of more positions gets no chart.
const CHARTED: u64 = 400_000;
/// The moves beyond the best plays that a board can mark.
const MOST_MARKS: usize = 2_000;

const MODULES: [&str; 11] = [
    include_str!("script/scoring.js"),
    include_str!("script/atlas.js"),
    include_str!("script/board.js"),
    include_str!("script/stage.js"),
    include_str!("script/input.js"),
    include_str!("script/choices.js"),
    include_str!("script/heat.js"),
    include_str!("script/table.js"),
    include_str!("script/tree.js"),
    include_str!("script/story.js"),
    include_str!("script/explain.js"),
];

/// The page for one value of `for each`, or for a game that has none.
pub(in crate::view) struct View {
    headline: String,
    html: String,
    /// As JSON.
    data: String,
    has_moves: bool,
}

impl View {
    pub fn of_failure(message: &str) -> View {
        let html = format!("<section><pre>{}</pre></section>", escaped(message));
        View { headline: "no answer".into(), html, data: "null".into(), has_moves: false }
    }

    pub fn bytes(&self) -> usize {
        self.html.len() + self.data.len()
    }
}

/// `views` are those of the first values of `each`, or else one.
pub(in crate::view) fn page(title: &str, views: &[View], each: Option<&dyn Each>) -> String {
    let first = views.iter().position(|view| view.has_moves).unwrap_or(0);
    let mut picker = String::new();
    if let Some(each) = each {
        let option = |(place, view): (u64, &View)| {
            format!(
                "<option>{}</option>",
                escaped(&shortened(
                    &format!("{} \u{b7} {}", each.in_words(each.value(place)), view.headline),
                    80
                ))
            )
        };
        let options: String = (0..).zip(views).map(option).collect();
        picker = format!(
            r#"<select id="each" aria-label="The value of {}">{options}</select>"#,
            escaped(each.name())
        );
        if (views.len() as u64) < each.count() {
            let note = format!(
                "Only the first {} of {} are here; `--each` picks any other.",
                views.len(),
                plural(each.count(), "value")
            );
            picker += &paragraph("note", &note);
        }
    }
    let body = format!(
        r#"<header><h1>{}</h1><p class="headline">{}</p>{picker}</header><main id="story">{}</main>"#,
        escaped(&shortened(title, 120)),
        escaped(&views[first].headline),
        views[first].html
    );
    let packed = |view: &View| {
        let html = Value::from((views.len() > 1).then_some(&*view.html));
        format!(r#"{{"headline":{},"html":{html},"data":{}}}"#, Value::from(&*view.headline), view.data)
    };
    let views: Vec<String> = views.iter().map(packed).collect();
    document(title, &body, &format!(r#"{{"first":{first},"views":[{}]}}"#, views.join(",")), &MODULES)
}

pub(in crate::view) fn view(
    study: &Study,
    review: Option<&Review>,
    room: Room,
    budget: &Budget,
) -> Result<View, Failure> {
    let Some(values) = study.values else { return Ok(View::of_failure("")) };
    let Values { atlas, table, sheet, .. } = values;
    let mut legs =
        Legs::new(atlas, study.style, study.story.map_or(0, |story| story.edges.len()), MOST_MARKS);
    let stages = match stages(study, &legs.all, room, budget) {
        // The rules cannot draw some position beyond the best plays.
        Err(Failure::Refused(_)) => {
            legs = Legs::default();
            stages(study, &[], room, budget)?
        }
        stages => stages?,
    };
    let own = review.filter(|_| study.story.is_none()).map(|review| {
        let part = |place: usize| review.turns.get(place).map_or(0, |turn| turn.part);
        review
            .steps
            .iter()
            .enumerate()
            .map(|(place, step)| json!([part(place), step.number]))
            .collect::<Vec<_>>()
    });
    let data = json!({
        "atlas": atlas_data(atlas, study.case, table.as_ref(), sheet, &legs),
        "story": study.story.map(|story| story_data(story, atlas)),
        "opening": own,
        "mistake": review.and_then(|review| review.mistake.as_ref()).map(|mistake| mistake.index),
        "stages": stages.iter().map(|stage| &stage.data).collect::<Vec<_>>(),
    });
    Ok(View {
        headline: study.headline.clone(),
        html: markup(study, values, &stages, budget)?,
        data: data.to_string(),
        has_moves: values.line.len() > 1,
    })
}

/// That of the best play shows the `others` too.
fn stages(study: &Study, others: &[Leg], room: Room, budget: &Budget) -> Result<Vec<Stage>, Failure> {
    const LABEL: &str = "The play as a picture; its moves follow";
    let mut stages = Vec::new();
    if study.style != Style::Bare && (study.story.is_none() || !others.is_empty()) {
        let edges = study.story.map_or(&[][..], |story| &story.edges);
        let legs: Vec<&Leg> = edges.iter().map(|edge| &edge.leg).chain(others).collect();
        let focus: Vec<&Leg> = match study.story {
            Some(_) => edges.iter().filter(|edge| edge.nodes.is_some()).map(|edge| &edge.leg).collect(),
            None => others.iter().take(MOST_MARKS / 20).collect(),
        };
        let first = study.story.map_or_else(|| study.case.start(), |story| story.nodes[0].position.clone());
        let figure =
            study.case.scene(&Shot { first: &first, legs: &legs, focus: &focus, room }, budget)?.figure;
        let play = study.story.map_or(&[][..], |story| &story.play);
        stages.push(Stage::new(&figure, picture_of(&figure), play, "best", LABEL));
    }
    if let Some(story) = study.story {
        for panel in &study.panels[stages.len()..] {
            stages.push(Stage::new(
                &panel.scene.figure,
                picture_of_play(panel, story),
                panel.play,
                panel.name(),
                LABEL,
            ));
        }
    }
    Ok(stages)
}

fn story_data(story: &Story, atlas: &Atlas) -> Value {
    let totals =
        |score: &bestplay_base::plays::Score| score.iter().map(ToString::to_string).collect::<Vec<_>>();
    let entry = |at: &Position| place_or_none(atlas.entry_of(at));
    let edges = story.edges.iter().map(|edge| {
        let (from, to) = edge.nodes.unzip();
        let source = atlas.entry_of(&edge.leg.from).filter(|_| edge.repeats.is_none());
        let place = place_or_none(source.and_then(|source| atlas.place_of(source, edge.leg.number)));
        // A position that the atlas has gets its words from there.
        let to_entry =
            atlas.entry_of(&edge.leg.to).map_or_else(|| shortened(&edge.text, 120).into(), Value::from);
        json!([
            place_or_none(from),
            place_or_none(to),
            shortened(&edge.label, 40),
            totals(&edge.score),
            place,
            to_entry,
            u8::from(edge.is_over)
        ])
    });
    json!({
        "edges": edges.collect::<Value>(),
        "first": { "totals": totals(&story.nodes[0].score), "at": entry(&story.nodes[0].position), "isOver": story.nodes[0].is_over },
        "play": story.play,
        "own": story.own.as_ref().map(|own| &own.play),
        "skipped": story.skipped,
    })
}

fn markup(study: &Study, values: &Values, stages: &[Stage], budget: &Budget) -> Result<String, Failure> {
    let atlas = &values.atlas;
    let best = match (study.story, atlas.kind) {
        (Some(story), _) => heading(story, false),
        (None, Kind::Chance) => "One way that best play can go",
        (None, Kind::Players) => "Best play by both",
        (None, Kind::Count) => "A play",
        (None, Kind::Score) => "A best play",
    };
    let mut plays = vec![("best", best, study.story.map_or(&[][..], |story| &story.play))];
    plays.extend(
        study.story.and_then(|story| Some(("own", heading(story, true), &story.own.as_ref()?.play[..]))),
    );
    let (mut figures, mut lists) = (String::new(), String::new());
    for (place, (name, heading, play)) in plays.into_iter().enumerate() {
        let picture = stages.get(place).map(|stage| {
            format!(r#"<div class="scroll" role="group" aria-label="{heading}">{}</div>"#, stage.picture)
        });
        figures += &format!(
            r#"<figure class="{name}" id="{name}"><figcaption><h2>{heading}</h2><p class="status" role="status"></p></figcaption>{}</figure>"#,
            picture.unwrap_or_default()
        );
        let labels: Vec<_> = study
            .story
            .iter()
            .flat_map(|story| play.iter().map(|&edge| shortened(&story.edges[edge].label, 40)))
            .collect();
        lists += &format!(
            r#"<h2 class="{name}">{heading}</h2><div class="moves {name}" id="{name}-moves" tabindex="-1" role="toolbar" aria-label="The moves">{}</div>"#,
            escaped(&labels.join(" "))
        );
    }
    let mut remarks: String = study.verdict.iter().map(|line| paragraph("verdict", line)).collect();
    remarks.extend(study.notes().iter().map(|line| paragraph("note", line)));
    let legend = stages.first().map_or("", |stage| &stage.legend);
    let kind = if stages.is_empty() { "bare" } else { "pictured" };
    let shows_graph =
        values.sheet.graph.as_ref().is_some_and(|graph| graph.is_declared) && study.style != Style::Network;
    let input = match input(&values.sheet, shows_graph) {
        input if input.is_empty() => input,
        input => format!(r#"<section id="input"><h2>The input</h2>{input}{MARKS}</section>"#),
    };
    // With no picture, the input stands in its place.
    let [near, first, far] = if stages.is_empty() {
        [input + HERE, String::new(), String::new()]
    } else {
        [String::new(), HERE.into(), input]
    };
    let table = values.table.as_ref().map_or(String::new(), |_| {
        format!(r#"<section id="values" hidden><h2>{}</h2></section>"#, escaped(&study.meaning(atlas)))
    });
    let tree = if values.has_parts {
        r#"<section id="tree" hidden><h2>The parts of this play</h2><div class="scroll"></div><p class="note"></p></section>"#
    } else {
        ""
    };
    let shape = study.story.map(|story| shape(study, story, budget)).transpose()?.unwrap_or_default();
    Ok(format!(
        r#"<div class="column near {kind}">
<section class="player" aria-label="The play"><div class="stages">{figures}</div><div class="remarks">{remarks}</div>{CONTROLS}</section>
{near}
<section class="details" aria-label="The moves">{lists}{legend}</section></div>
<div class="column far">{first}{tree}{table}{far}{shape}</div>"#
    ))
}

/// The graph of best plays, and the chart. An error beyond the best plays costs only the chart.
fn shape(study: &Study, story: &Story, budget: &Budget) -> Result<String, Failure> {
    let explored =
        study.case.explore(Goals::Stop, &budget.for_work(Work::UNLIMITED).with_most_positions(CHARTED));
    budget.check()?;
    let chart = match explored {
        Ok((explored, _)) => chart::chart(&explored.by_distance),
        Err(_) => paragraph("note", "The game has too many positions to chart."),
    };
    Ok(format!(
        r#"{}<section class="spread"><h2>Positions at each distance</h2>{chart}</section>"#,
        routes::routes(story)
    ))
}

const CONTROLS: &str = r#"<div id="controls" hidden>
<button id="back" type="button" aria-label="Previous move">&#x2039;</button>
<button id="run" type="button">Play</button>
<button id="forward" type="button" aria-label="Next move">&#x203a;</button>
<input id="scrub" type="range" min="0" max="0" value="0" aria-label="Moves made">
</div>"#;

const HERE: &str = r#"<section id="here" hidden><h2>Every move from here</h2><p id="outlook"></p><div id="choices" class="scroll"></div></section>"#;

const MARKS: &str = r#"<ul class="legend marks" hidden><li><i class="now"></i>the last move read</li><li><i class="used"></i>earlier moves read</li><li><i class="next"></i>the next move reads</li></ul>"#;
