//! Works out what each medium has room for.

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_puzzle::atlas::{Atlas, Lead, Size, Table};
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{
    COUNTED_DIGITS, Case, Each, Failure, Review, Solution, Solved, Step, Story, Want, headline, ways_in_words,
};
use bestplay_text::plural;
use dashu_int::UBig;

use super::drawing::drawing;
use super::page::{View, page, view};
use super::panel::Panel;
use super::study::{Study, Style, Values};
use super::terminal::terminal;

/// The moves of a play that are shown, and fewer if a file would be too large.
const SHOWN_MOVES: usize = 120;
const LARGEST_FILE: usize = 4_000_000;
/// A page gets whole positions as data, and so has room for this many, of so many cells in all.
const STEPPED_MOVES: usize = 10_000;
const STEPPED_CELLS: usize = 6_000_000;
/// The largest atlas, and the cells of all its pictures.
const ATLAS: Size = Size { positions: 12_000, branches: 48_000, sampled_cells: 50_000_000 };
/// The terminal has no heat map, so it works out only so large a table.
const CELLS_IN_TERMINAL: u64 = 1_000_000;
const PICTURED_CELLS: usize = 300_000;
/// A page has more values of `for each` while they are fewer than this, and take less room and work.
const MOST_VIEWS: u64 = 40;
const BYTES_OF_VIEWS: usize = 1_500_000;
const WORK_OF_VIEWS: Work = Work::millis(1000);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Of this width.
    Terminal(usize),
    Drawing,
    Page,
}

impl Medium {
    /// For a position, and for each array of the input.
    fn rooms(self) -> [Room; 2] {
        match self {
            Medium::Terminal(width) => [Room::fixed(21, width), Room::fixed(12, 24)],
            Medium::Drawing => [Room::fixed(50, 200), Room::fixed(20, 30)],
            Medium::Page => [Room { rows: 50, columns: 200, scrolled: SHOWN_MOVES }, Room::fixed(30, 80)],
        }
    }
}

pub struct Explanation<'a> {
    title: &'a str,
    case: &'a dyn Case,
    review: Option<&'a Review>,
    found: Found,
}

enum Found {
    /// Plays that lead from position to position, which a story can tell.
    Plays(Solution),
    /// With chance, two players or parts.
    Value(Option<Solved>),
}

impl<'a> Explanation<'a> {
    /// Whether it begins with [`Solvable::graph`](bestplay_puzzle::Solvable::graph), which the caller may have already.
    pub fn needs_graph(case: &dyn Case) -> bool {
        has_story(case) && !case.has_tuned_solver()
    }

    /// Solves the case, unless its solution is `known`.
    pub fn new(
        title: &'a str,
        case: &'a dyn Case,
        known: Option<Solution>,
        review: Option<&'a Review>,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let found = if has_story(case) {
            Found::Plays(known.map_or_else(|| Solution::new(case, budget), Ok)?)
        } else if case.format().has_best_plays() {
            let cap = UBig::from(10u8).pow(COUNTED_DIGITS) + 1u8;
            let want = Want::PLAY.and_count(Counting::Capped { period: cap.clone(), cap });
            Found::Value(case.solve(&case.start(), &want, budget)?)
        } else {
            Found::Value(case.solve(&case.start(), &Want::VALUE, budget)?)
        };
        Ok(Explanation { title, case, review, found })
    }

    pub fn has_play(&self) -> bool {
        match &self.found {
            Found::Plays(solution) => solution.best.is_some(),
            Found::Value(solved) => solved.is_some(),
        }
    }

    /// The text of the file, and the answer in a line.
    pub fn render(&self, medium: Medium, budget: &Budget) -> Result<(String, String), Failure> {
        let mut headline = String::new();
        let mut views = Vec::new();
        let each = self.case.each().filter(|_| self.review.is_none());
        let share = each.map_or(1, |each| each.count().clamp(1, 8) as usize);
        let text = self.fitted(medium, share, budget, &mut |study| {
            headline.clone_from(&study.headline);
            Ok(match medium {
                Medium::Terminal(width) => terminal(study, width),
                Medium::Drawing => drawing(study),
                Medium::Page => {
                    views = vec![view(study, self.review, medium.rooms()[0], budget)?];
                    page(self.title, &views, None)
                }
            })
        })?;
        match each.filter(|_| medium == Medium::Page && share > 1) {
            Some(each) => Ok((self.page_of_each(each, views, share, budget)?, headline)),
            None => Ok((text, headline)),
        }
    }

    /// `views` has that of the first value.
    fn page_of_each(
        &self,
        each: &dyn Each,
        mut views: Vec<View>,
        share: usize,
        budget: &Budget,
    ) -> Result<String, Failure> {
        let end = budget.spent() * 2 + WORK_OF_VIEWS;
        for place in 1..each.count().min(MOST_VIEWS) {
            if budget.spent() > end || views.iter().map(View::bytes).sum::<usize>() > BYTES_OF_VIEWS {
                break;
            }
            let made = each.case(place, budget).and_then(|case| {
                let mut made = None;
                Explanation::new(self.title, &*case, None, None, budget)?.fitted(
                    Medium::Page,
                    share,
                    budget,
                    &mut |study| {
                        made = Some(view(study, None, Medium::Page.rooms()[0], budget)?);
                        Ok(String::new())
                    },
                )?;
                Ok(made)
            });
            match made {
                Ok(view) => views.extend(view),
                Err(stopped @ Failure::Stopped(..)) => return Err(stopped),
                Err(failure) => views.push(View::of_failure(&failure.message().to_string())),
            }
        }
        Ok(page(self.title, &views, Some(each)))
    }

    /// Has `write` make the text of a study, with fewer moves each time that is too long. The page holds `share` such studies.
    fn fitted(
        &self,
        medium: Medium,
        share: usize,
        budget: &Budget,
        write: &mut dyn FnMut(&Study) -> Result<String, Failure>,
    ) -> Result<String, Failure> {
        let (case, is_page, [room, input_room]) = (self.case, medium == Medium::Page, medium.rooms());
        let style = Style::of(case, room, budget)?;
        let mut most_moves = match style {
            Style::Drawn(cells) | Style::Arrays(cells) if is_page => {
                (STEPPED_CELLS / cells).clamp(SHOWN_MOVES, STEPPED_MOVES)
            }
            Style::Bare if is_page => STEPPED_MOVES,
            _ => SHOWN_MOVES,
        };
        loop {
            let story = match &self.found {
                Found::Plays(solution) => {
                    Some(Story::new(case, solution, self.review, most_moves, room, budget)?)
                }
                Found::Value(_) => None,
            };
            let story = story.as_ref();
            let has_values = is_page || story.is_none() || !style.is_telling();
            let size = size_of_atlas(style, medium, share);
            let values =
                has_values.then(|| self.values(story, style, size, input_room, budget)).transpose()?;
            let panels = story
                .filter(|_| style != Style::Bare)
                .map(|story| panels(story, case, room, is_page, budget));
            let text = write(&Study {
                title: self.title,
                case,
                headline: story.map_or_else(|| self.headline(), Story::headline),
                style,
                story,
                panels: panels.transpose()?.unwrap_or_default(),
                verdict: self.review.map(|review| review.verdict(&case.scoring())).unwrap_or_default(),
                own_moves: self.review.filter(|_| story.is_none()).map(|review| {
                    review.steps.iter().take(SHOWN_MOVES).map(Step::shown).collect::<Vec<_>>().join(" ")
                }),
                values: values.as_ref(),
            })?;
            let plays = story
                .iter()
                .flat_map(|story| [story.play.len(), story.own.as_ref().map_or(0, |own| own.play.len())]);
            most_moves = plays.max().unwrap_or(0).min(most_moves) / 2;
            if most_moves == 0 || text.len() <= LARGEST_FILE {
                return Ok(text);
            }
        }
    }

    /// Of a game with no story.
    fn headline(&self) -> String {
        let (scoring, format) = (self.case.scoring(), self.case.format());
        let Found::Value(Some(Solved { best, count, .. })) = &self.found else {
            return headline(&scoring, None, None);
        };
        match scoring.players() {
            Some(players) if format.has_chance && scoring.is_under_stuck() => {
                format!("{} wins with probability {}", players.names[0], scoring.bare(best))
            }
            Some(_) if !format.has_chance => format!("with best play, {}", scoring.result(best)),
            _ if format.is_probability => format!("probability {}", scoring.bare(best)),
            _ if format.has_chance => format!("{} on average", scoring.in_words(best)),
            _ => {
                let count = count.as_ref().and_then(|count| count.number());
                headline(
                    &scoring,
                    Some(best),
                    count.map(|count| plural(ways_in_words(count), "best play")).as_deref(),
                )
            }
        }
    }

    fn lead(&self, story: Option<&Story>) -> Lead {
        let Some(story) = story else {
            let route =
                if let Found::Value(Some(solved)) = &self.found { solved.route.as_ref() } else { None };
            let own = self
                .review
                .filter(|_| !self.case.has_parts())
                .map(|review| &review.steps[..review.steps.len().saturating_sub(1)]);
            let plays = own.map(|steps| steps.iter().map(|step| (step.to.clone(), None)).collect());
            return Lead {
                plays: plays.into_iter().collect(),
                route: route.map(|route| route.moves.clone()).unwrap_or_default(),
            };
        };
        let left = |so_far: &Score| Some(story.scoring.left(story.best.as_ref()?, so_far));
        let edges = |play: &'_ [usize]| play.iter().map(|&edge| &story.edges[edge]).collect::<Vec<_>>();
        let mut best = vec![(story.nodes[0].position.clone(), left(&story.nodes[0].score))];
        best.extend(edges(&story.play).iter().map(|edge| (edge.leg.to.clone(), left(&edge.score))));
        let own = story
            .own
            .iter()
            .flat_map(|own| edges(&own.play))
            .map(|edge| (edge.leg.to.clone(), None))
            .collect();
        let others = story.nodes.iter().map(|node| (node.position.clone(), left(&node.score))).collect();
        Lead { plays: vec![best, own, others], route: Vec::new() }
    }

    fn values(
        &self,
        story: Option<&Story>,
        style: Style,
        size: Size,
        room: Room,
        budget: &Budget,
    ) -> Result<Values, Failure> {
        let mut atlas = Atlas::new(self.case, &self.lead(story), size, budget)?;
        if let Found::Value(Some(solved)) = &self.found {
            atlas.value_deal(&solved.best);
        }
        let mut line = Vec::new();
        let mut taken = Vec::new();
        match story {
            Some(story) => {
                line.extend(atlas.entry_of(&story.nodes[0].position));
                for leg in story.play.iter().map(|&edge| &story.edges[edge].leg) {
                    line.extend(atlas.entry_of(&leg.to));
                    taken.extend(
                        atlas
                            .entry_of(&leg.from)
                            .and_then(|from| Some((from, atlas.place_of(from, leg.number)?))),
                    );
                }
            }
            None => {
                line = atlas.line(self.case.has_parts());
                taken.extend(line.iter().filter_map(|&entry| Some((entry, atlas.entries[entry].hint?))));
            }
        }
        let used: Vec<_> = taken
            .iter()
            .flat_map(|&(entry, place)| &atlas.entries[entry].moves()[place].choice.reads)
            .copied()
            .collect();
        let others = atlas.entries.iter().flat_map(|entry| entry.moves()).flat_map(|it| &it.choice.reads);
        let focus: Vec<_> = used.iter().chain(others).copied().collect();
        let table = Table::new(&atlas, self.case, !matches!(style, Style::Drawn(_)));
        Ok(Values {
            sheet: self.case.sheet(&focus, room),
            atlas,
            table,
            has_parts: self.case.has_parts(),
            line,
            used,
        })
    }
}

fn has_story(case: &dyn Case) -> bool {
    case.format().has_best_plays() && !case.has_parts()
}

fn size_of_atlas(style: Style, medium: Medium, share: usize) -> Size {
    let mut size = ATLAS;
    if medium == Medium::Page {
        if let Style::Drawn(cells) | Style::Arrays(cells) = style {
            size.positions = (PICTURED_CELLS / cells).clamp(200, ATLAS.positions);
        }
        size.positions /= share;
        size.branches /= share;
    }
    size.sampled_cells = match (style, medium) {
        (Style::Drawn(_), _) => 0,
        (_, Medium::Terminal(_)) => CELLS_IN_TERMINAL,
        _ => ATLAS.sampled_cells / share as u64,
    };
    size
}

/// With `shows_all`, the window on the best play holds the others too.
fn panels<'a>(
    story: &'a Story,
    case: &dyn Case,
    room: Room,
    shows_all: bool,
    budget: &Budget,
) -> Result<Vec<Panel<'a>>, Failure> {
    let best: Vec<usize> = (0..story.edges.len()).filter(|&edge| story.edges[edge].nodes.is_some()).collect();
    let scene = story.scene(case, if shows_all { &best } else { &story.play }, room, budget)?;
    let mut panels = vec![Panel { is_own: false, play: &story.play, mistake: None, scene }];
    if let Some(own) = &story.own {
        let scene = story.scene(case, &own.play, room, budget)?;
        panels.push(Panel { is_own: true, play: &own.play, mistake: own.mistake, scene });
    }
    Ok(panels)
}
