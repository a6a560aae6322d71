//! Playing in a terminal: by arrow keys where the moves are directions, and otherwise from a list.

use std::time::Duration;

use bestplay_base::budget::{Budget, Progress};
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{Direction, Failure, Step};
use bestplay_text::printable;
use bestplay_tools::view::{Line, shortened, wrapped};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use unicode_width::UnicodeWidthStr;

use super::player::{Player, Request};
use super::screen::Screen;
use crate::cli::Status;
use crate::cli::output::print;

/// Keys that were typed ahead do not stop a search that is as quick as this.
const PATIENCE: Duration = Duration::from_millis(500);
const ARROW_KEYS: &str = "arrows move, u undo, r restart, h hint, w winnable?, q quit";
const LIST_KEYS: &str =
    "type or use arrows, Enter move, ^Z undo, ^R restart, Tab hint, ^W winnable?, Esc quit";
const LIST_ROWS: usize = 4;
const MOST_LISTED: usize = 500;

struct Ui<'a> {
    player: Player<'a>,
    screen: Screen,
    legal: Vec<Step>,
    has_arrows: bool,
    typed: String,
    /// A place among the moves that fit what is typed.
    selected: usize,
    message: String,
}

pub(super) fn run(player: Player) -> Result<Status, Failure> {
    let screen = Screen::open()?;
    #[cfg(unix)]
    let _watch = super::screen::end_with_terminal()?;
    let mut ui = Ui {
        player,
        screen,
        legal: Vec::new(),
        has_arrows: false,
        typed: String::new(),
        selected: 0,
        message: String::new(),
    };
    ui.arrive()?;
    loop {
        ui.draw()?;
        if let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
            && !ui.press(key)?
        {
            break;
        }
    }
    let Ui { player, screen, .. } = ui;
    drop(screen);
    let labels: Vec<_> = player.session.steps.iter().map(|step| &*step.label).collect();
    let moves = if labels.is_empty() { String::new() } else { labels.join(" ") + "\n" };
    print(&printable(&format!("{moves}{}\n", player.standing()?)))
}

fn until_a_key(progress: &Progress) -> bool {
    progress.elapsed < PATIENCE || !event::poll(Duration::ZERO).unwrap_or(true)
}

impl Ui<'_> {
    /// Takes stock of a new position.
    fn arrive(&mut self) -> Result<(), Failure> {
        self.legal = self.player.session.legal(&self.player.budget())?;
        // The keys change only where they must.
        let is_fresh = self.player.is_fresh();
        self.has_arrows = (self.has_arrows || is_fresh)
            && Direction::tells_apart(self.legal.iter().map(|step| &*step.label));
        self.typed.clear();
        self.selected = 0;
        if is_fresh {
            let budget = self.begin_search()?;
            self.player.seek_best(&budget)?;
            self.message.clear();
        }
        if self.legal.is_empty() && !self.player.session.is_over(&self.player.budget())? {
            self.message = "no move is left".into();
        }
        Ok(())
    }

    fn begin_search(&mut self) -> Result<Budget<'static>, Failure> {
        self.message = "searching; any key stops it".into();
        self.draw()?;
        Ok(Budget::new(self.player.limits, Some(&until_a_key)))
    }

    /// Returns whether to go on.
    fn press(&mut self, key: KeyEvent) -> Result<bool, Failure> {
        self.message.clear();
        // AltGr comes as Ctrl and Alt.
        let has_control =
            key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL;
        let code = match key.code {
            // Some terminals send ^H for Backspace, or ^J for Enter.
            KeyCode::Char('h') if has_control => KeyCode::Backspace,
            KeyCode::Char('j') if has_control => KeyCode::Enter,
            code => code,
        };
        let request = match code {
            KeyCode::Char(letter) if has_control || self.has_arrows => match letter.to_ascii_lowercase() {
                'q' => return Ok(false),
                'c' | 'd' if has_control => return Ok(false),
                'u' | 'z' => Request::Undo,
                'r' => Request::Restart,
                'h' | '?' => Request::Hint,
                'w' => Request::Winnable,
                'n' => Request::Next,
                'p' => Request::Previous,
                _ => return Ok(true),
            },
            KeyCode::Tab => Request::Hint,
            KeyCode::Esc if self.typed.is_empty() => return Ok(false),
            KeyCode::Backspace if self.typed.is_empty() => Request::Undo,
            code => {
                if let Some(step) = if self.has_arrows { self.steer(code) } else { self.edit(code) } {
                    self.player.session.make(step);
                    self.arrive()?;
                }
                return Ok(true);
            }
        };
        let searches = matches!(request, Request::Hint | Request::Winnable);
        let budget = if searches { self.begin_search()? } else { self.player.budget() };
        let (answer, hinted) = self.player.obey(request, &budget)?;
        self.message = answer;
        if !searches {
            self.arrive()?;
        }
        if let Some(hinted) = hinted {
            self.typed.clear();
            self.selected = self.legal.iter().position(|step| step.number == hinted.number).unwrap_or(0);
            if self.has_arrows
                && let Some(direction) = Direction::of(&hinted.label)
            {
                self.message = format!("hint: {}", direction.name());
            }
        }
        Ok(true)
    }

    fn steer(&self, code: KeyCode) -> Option<Step> {
        let direction = match code {
            KeyCode::Up => Direction::Up,
            KeyCode::Down => Direction::Down,
            KeyCode::Left => Direction::Left,
            KeyCode::Right => Direction::Right,
            _ => return None,
        };
        self.legal.iter().find(|step| Direction::of(&step.label) == Some(direction)).cloned()
    }

    /// Returns the move, once one is chosen.
    fn edit(&mut self, code: KeyCode) -> Option<Step> {
        let count = self.fitting().len().max(1);
        let selected = std::mem::take(&mut self.selected);
        match code {
            KeyCode::Enter => return self.fitting().get(selected).copied().cloned(),
            KeyCode::Char(character) => self.typed.push(character),
            KeyCode::Backspace => drop(self.typed.pop()),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Up | KeyCode::Left => self.selected = (selected + count - 1) % count,
            KeyCode::Down | KeyCode::Right => self.selected = (selected + 1) % count,
            _ => self.selected = selected,
        }
        None
    }

    /// The moves whose labels hold what is typed, those that equal it or begin with it first.
    fn fitting(&self) -> Vec<&Step> {
        let typed = self.typed.to_lowercase();
        let mut steps: Vec<_> =
            self.legal.iter().filter(|step| step.label.to_lowercase().contains(&typed)).collect();
        if !typed.is_empty() {
            steps.sort_by_key(|step| {
                (step.label != self.typed, !step.label.to_lowercase().starts_with(&typed))
            });
        }
        steps
    }

    fn draw(&self) -> Result<(), Failure> {
        let Room { rows, columns, .. } = self.screen.room();
        let plain = |text: &str| vec![(shortened(text, columns), None)];
        let mut below = vec![Line::new(), plain(&self.player.standing()?)];
        below.push(vec![(shortened(&self.message, columns), Some("green"))]);
        let mut keys = String::from(if self.has_arrows { ARROW_KEYS } else { LIST_KEYS });
        if self.player.has_several_levels() {
            keys += if self.has_arrows { ", n next, p previous" } else { ", ^N next, ^P previous" };
        }
        if !self.has_arrows {
            below.push(plain(&format!("move: {}_", self.typed)));
            below.extend(self.list(columns));
        }
        below.extend(wrapped(&keys, columns, 0).into_iter().map(|line| vec![(line, Some("grey"))]));
        let mut lines = vec![plain(&self.player.heading()), Line::new()];
        let room = Room::fixed(rows.saturating_sub(below.len() + 2).max(3), columns);
        lines.extend(self.player.picture(&self.legal, room)?);
        lines.append(&mut below);
        Ok(self.screen.show(&lines)?)
    }

    /// The rows of the list around the selected move.
    fn list(&self, columns: usize) -> Vec<Line> {
        let first = self.selected / MOST_LISTED * MOST_LISTED;
        let mut rows = vec![Line::new()];
        let mut used = 0;
        let mut selected_row = 0;
        for (place, step) in self.fitting().into_iter().enumerate().skip(first).take(MOST_LISTED) {
            let name = shortened(&self.player.name(step, &self.legal), columns.saturating_sub(2).min(40));
            if used > 0 && used + name.width() + 2 > columns {
                rows.push(Line::new());
                used = 0;
            }
            used += name.width() + 2;
            let last = rows.len() - 1;
            if place == self.selected {
                selected_row = last;
                rows[last].push((format!("[{name}]"), Some("green")));
            } else {
                rows[last].push((format!(" {name} "), None));
            }
        }
        let mut shown = rows.split_off(selected_row / LIST_ROWS * LIST_ROWS);
        shown.resize(LIST_ROWS, Line::new());
        shown
    }
}
