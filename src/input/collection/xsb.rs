//! Collections of Sokoban levels, after the description of the SOK format that Sokoban YASC writes.
//!
//! Nothing marks a line as a row or a note. A row with a slip in it must not pass for a note, since what is left
//! of its level could be solved, so doubtful lines go to the reader, which refuses them.

use std::ops::Range;

use super::{MOST_BYTES, is_blank, runs};
use crate::text::{Diagnostic, Excerpt, is_space};

const MARKS: &str = "#.$*@+";
/// What runs may come to in one line.
const MOST_CELLS: usize = 1 << 20;

/// The lines of each level, and its rows in the plain characters.
pub(super) fn levels(name: &str, lines: &[&str]) -> Result<Vec<(Range<usize>, String)>, Diagnostic> {
    let is_plain = |line: &&str| line.chars().all(|mark| is_space(mark) || MARKS.contains(mark));
    if lines.iter().all(is_plain) && lines.iter().map(|line| players(line)).sum::<usize>() <= 1 {
        return Ok(Vec::new());
    }
    let mut rows = rows(name, lines)?;
    let players_in = |rows: &[Option<String>], run: &Range<usize>| -> usize {
        rows[run.clone()].iter().flatten().map(|row| players(row)).sum()
    };

    // One line between two halves of a level is a row, whatever it holds.
    let halves = runs(rows.len(), |line| rows[line].is_some());
    for pair in halves.windows(2) {
        let between = pair[0].end;
        let is_lone = between + 1 == pair[1].start && !is_blank(lines[between]);
        if is_lone && players_in(&rows, &(pair[0].start..pair[1].end)) == 1 {
            rows[between] = Some(lines[between].to_owned());
        }
    }

    let mut levels = Vec::new();
    // Blank lines part two levels, but are skipped within one.
    for group in runs(rows.len(), |line| rows[line].is_some() || is_blank(lines[line])) {
        let shift = |run: Range<usize>| group.start + run.start..group.start + run.end;
        let mut boards: Vec<_> =
            runs(group.len(), |at| rows[group.start + at].is_some()).into_iter().map(shift).collect();
        if let [first, .., last] = &boards[..]
            && players_in(&rows, &group) <= 1
        {
            boards = vec![first.start..last.end; 1];
        }
        for board in boards {
            let own: Vec<&str> = rows[board.clone()].iter().map(|row| row.as_deref().unwrap_or("")).collect();
            let text = own.join("\n");
            // Lines of `#`, `-` or `*` also adorn notes.
            if players(&text) > 0 || text.contains('#') && text.contains(['$', '.']) {
                levels.push((board, text));
            }
        }
    }
    Ok(levels)
}

fn players(text: &str) -> usize {
    text.matches(['@', '+']).count()
}

/// For each line that is part of a board, its rows.
fn rows(name: &str, lines: &[&str]) -> Result<Vec<Option<String>>, Diagnostic> {
    let mut rows = Vec::new();
    let mut bytes = 0;
    let is_comment = comments(lines);
    for (index, line) in lines.iter().enumerate() {
        let row = if is_blank(line) || is_comment[index] { None } else { decoded(line) };
        bytes += row.as_ref().map_or(0, String::len);
        if row.as_ref().is_some_and(|row| row.len() > MOST_CELLS) || bytes > MOST_BYTES {
            let label = format!("the limits are {MOST_CELLS} cells a line, and {MOST_BYTES} in all");
            let excerpt = Excerpt::new(name, index + 1, 1, line.as_bytes(), 0..line.len());
            return Err(Diagnostic::new("these runs make too many cells").at(excerpt, label));
        }
        rows.push(row);
    }
    for (index, line) in lines.iter().enumerate() {
        let is_by_a_wall =
            |other: usize| rows.get(other).and_then(Option::as_ref).is_some_and(|row| row.contains('#'));
        let is_by_a_board = is_by_a_wall(index.wrapping_sub(1)) || is_by_a_wall(index + 1);
        if rows[index].is_none() && is_by_a_board && is_nearly_a_row(line) {
            rows[index] = Some((*line).to_owned());
        }
    }
    Ok(rows)
}

/// For each line, whether it lies between a bare `Comment:` and a `Comment-End:`.
fn comments(lines: &[&str]) -> Vec<bool> {
    let mut is_comment = vec![false; lines.len()];
    let mut opened = None;
    for (index, line) in lines.iter().enumerate() {
        let word = line.trim().trim_end_matches(':');
        if word.eq_ignore_ascii_case("comment") {
            opened = Some(index);
        } else if ["comment-end", "comment_end"].iter().any(|end| word.eq_ignore_ascii_case(end)) {
            is_comment[opened.take().unwrap_or(index)..index].fill(true);
        }
    }
    is_comment
}

fn is_nearly_a_row(line: &str) -> bool {
    let marks = line.chars().filter(|&mark| MARKS.contains(mark) || "-_|".contains(mark)).count();
    let all = line.chars().filter(|&mark| !is_space(mark) && !mark.is_ascii_digit()).count();
    line.matches('#').count() > 1 && 2 * marks > all && !line.trim_start().starts_with([';', ':'])
}

/// `3#4-p.#` as `###    @.#`, with a line break for each `|`. `None` if the line is no row. It is cut off soon
/// after [`MOST_CELLS`].
fn decoded(line: &str) -> Option<String> {
    let has_wall = line.contains('#');
    let mut row = String::new();
    // For each open parenthesis: where its cells begin, and how often they stand.
    let mut groups = Vec::new();
    let mut count: Option<usize> = None;
    for mark in line.trim_end_matches(is_space).chars() {
        if let Some(digit) = mark.to_digit(10) {
            count = Some((10 * count.unwrap_or(0) + digit as usize).min(2 * MOST_CELLS));
            continue;
        }
        let (start, times) = match mark {
            '(' => {
                groups.push((row.len(), count.take().unwrap_or(1)));
                continue;
            }
            ')' if count.is_none() => groups.pop()?,
            _ => {
                let start = row.len();
                row.push(plain(mark, has_wall)?);
                (start, count.take().unwrap_or(1))
            }
        };
        let cells = row.split_off(start);
        row += &cells.repeat(times.min(1 + MOST_CELLS / cells.len().max(1)));
        if row.len() > MOST_CELLS {
            return has_wall.then_some(row);
        }
    }
    // Without a wall, a number is more likely a title's than a run's.
    let is_whole = count.is_none() && groups.is_empty() && (has_wall || !line.contains(char::is_numeric));
    is_whole.then(|| row.trim_end_matches('\n').to_owned())
}

fn plain(mark: char, has_wall: bool) -> Option<char> {
    Some(match mark {
        '-' | '_' => ' ',
        '|' => '\n',
        'p' if has_wall => '@',
        'P' if has_wall => '+',
        'b' if has_wall => '$',
        'B' if has_wall => '*',
        _ if is_space(mark) || MARKS.contains(mark) => mark,
        _ => return None,
    })
}
