//! All that one medium shows of one case.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_input::Value;
use bestplay_puzzle::atlas::{Atlas, Kind, Table};
use bestplay_puzzle::scene::{Figure, Room};
use bestplay_puzzle::sheet::{ConstantCell, Sheet};
use bestplay_puzzle::{Case, Failure, Shot, Story};

use super::panel::Panel;

pub(super) const CUT: &str = "Some of the other best plays are left out.";

pub(super) struct Study<'a> {
    pub(super) title: &'a str,
    pub(super) case: &'a dyn Case,
    pub(super) headline: String,
    pub(super) style: Style,
    /// A game with chance, two players or parts has none.
    pub(super) story: Option<&'a Story>,
    /// One for each play of the story, unless the style is bare.
    pub(super) panels: Vec<Panel<'a>>,
    /// On the own play.
    pub(super) verdict: Vec<String>,
    /// Where no story has them: the labels of that play.
    pub(super) own_moves: Option<String>,
    pub(super) values: Option<&'a Values>,
}

/// How the positions of a game are pictured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// A board that stays, with a mark for each move.
    Marked,
    NumberLine,
    Network,
    /// Whole positions of so many cells, by the rules' `draw`.
    Drawn(usize),
    /// The same, as the cells of their arrays.
    Arrays(usize),
    /// Not at all: a position is a few numbers, and a cell of the table.
    Bare,
}

pub(super) struct Values {
    pub(super) atlas: Atlas,
    pub(super) table: Option<Table>,
    pub(super) has_parts: bool,
    pub(super) sheet: Sheet,
    /// The entries of the best play that is shown, and what it reads.
    pub(super) line: Vec<usize>,
    pub(super) used: Vec<ConstantCell>,
}

impl Style {
    pub(super) fn of(case: &dyn Case, room: Room, budget: &Budget) -> Result<Style, Failure> {
        let first = case.start();
        let has_arrays =
            case.variables(&first).iter().any(|variable| !matches!(variable.value, Value::Integer(_)));
        Ok(match case.scene(&Shot { first: &first, legs: &[], focus: &[], room }, budget)?.figure {
            Figure::Strip(_) | Figure::Grid(_) => Style::Marked,
            Figure::NumberLine(_) => Style::NumberLine,
            Figure::Network(_) => Style::Network,
            Figure::Frames(frames) => {
                let cells = frames.start.rows.iter().map(Vec::len).sum::<usize>().max(1);
                match (frames.is_drawn, has_arrays) {
                    (true, _) => Style::Drawn(cells),
                    (false, true) => Style::Arrays(cells),
                    (false, false) => Style::Bare,
                }
            }
        })
    }

    /// Whether its pictures show the input too.
    pub(super) fn is_telling(self) -> bool {
        matches!(self, Style::Marked | Style::NumberLine | Style::Drawn(_))
    }
}

impl Study<'_> {
    /// All that was left out of the plays and their pictures.
    pub(super) fn notes(&self) -> Vec<&str> {
        let of_scenes = self.panels.iter().flat_map(|panel| &panel.scene.note);
        let of_story = self.story.iter().flat_map(|story| &story.notes);
        let mut notes: Vec<_> = of_story.chain(of_scenes).map(String::as_str).collect();
        notes.dedup();
        // Only the number line shows the other plays in every form. The page's graph has its own note.
        if self.story.is_some_and(|story| story.is_cut) && self.style == Style::NumberLine {
            notes.push(CUT);
        }
        notes
    }

    /// What the value of a position is.
    pub(super) fn meaning(&self, atlas: &Atlas) -> String {
        let (scoring, format) = (&atlas.scoring, self.case.format());
        let units = scoring.units().collect::<Vec<_>>().join(", then ");
        let best = match (scoring.aim(), units.ends_with('s') && !units.ends_with("ss")) {
            _ if scoring.has_several() => "best",
            (Aim::Least, true) => "fewest",
            (Aim::Least, false) => "least",
            (Aim::Greatest, true) => "most",
            (Aim::Greatest, false) => "greatest",
        };
        match atlas.kind {
            Kind::Score if scoring.has_bottleneck() => {
                format!("The {best} {units} from each position on; the bottleneck counts the way there too")
            }
            Kind::Score => format!("The {best} {units} from each position on"),
            Kind::Count => {
                let modulus = format.modulus.map(|modulus| format!(", modulo {modulus}"));
                format!("The number of plays from each position on{}", modulus.unwrap_or_default())
            }
            Kind::Chance if scoring.is_under_stuck() => {
                "The chance of winning, for the one who is to move".into()
            }
            Kind::Chance if format.is_probability => "The probability from each position on".into(),
            Kind::Chance if format.has_players => {
                format!("The mean lead in {units} of the one who is to move")
            }
            Kind::Chance => format!("The mean {units} from each position on"),
            Kind::Players if self.case.has_parts() => "The Grundy number of each part".into(),
            Kind::Players if scoring.is_under_stuck() => {
                "Whether the one who is to move wins (W), loses (L) or draws (D), and in how many moves"
                    .into()
            }
            Kind::Players => format!("The lead in {units} that the one who is to move can still gain"),
        }
    }
}
