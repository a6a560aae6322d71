//! Collections of Sokoban levels, after the description of the SOK format that Sokoban YASC writes.
//!
//! Nothing marks a line as a row or a note. A row with a slip in it must not pass for a note, since what is left
//! of its level could be solved, so doubtful lines go to the reader, which refuses them.

use std::ops::Range;

use bestplay_text::{Diagnostic, Excerpt, MOST_REPEATED, TooLong, expand_runs, is_space};

use super::{MOST_BYTES, is_blank, runs};

const MARKS: &str = "#.$*@+";

/// The lines of each level, and its rows in the plain characters.
pub(super) fn levels(name: &str, lines: &[&str]) -> Result<Vec<(Range<usize>, String)>, Diagnostic> {
    let is_plain = |line: &&str| line.chars().all(|mark| is_space(mark) || MARKS.contains(mark));
    let paragraphs = runs(lines.len(), |line| !is_blank(lines[line]));
    if lines.iter().all(is_plain)
        && lines.iter().map(|line| players(line)).sum::<usize>() <= 1
        && (paragraphs.len() < 2 || !paragraphs.into_iter().any(|own| is_closed(&lines[own].join("\n"))))
    {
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
            rows[between] =
                Some(decoded(lines[between]).ok().flatten().unwrap_or_else(|| lines[between].to_owned()));
        }
    }

    let text_of = |board: &Range<usize>| {
        rows[board.clone()].iter().map(|row| row.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n")
    };
    let mut levels = Vec::new();
    // Blank lines part two levels, but are skipped within one.
    for group in runs(rows.len(), |line| rows[line].is_some() || is_blank(lines[line])) {
        let shift = |run: Range<usize>| group.start + run.start..group.start + run.end;
        let mut boards: Vec<_> =
            runs(group.len(), |at| rows[group.start + at].is_some()).into_iter().map(shift).collect();
        if let [first, .., last] = &boards[..]
            && players_in(&rows, &group) <= 1
            && !boards.iter().any(|board| is_closed(&text_of(board)))
        {
            boards = vec![first.start..last.end; 1];
        }
        for board in boards {
            let text = text_of(&board);
            // Lines of `#`, `-` or `*` also adorn notes.
            if players(&text) > 0 || text.contains('#') && text.contains(['$', '.']) || is_closed(&text) {
                levels.push((board, text));
            }
        }
    }
    Ok(levels)
}

fn players(text: &str) -> usize {
    text.matches(['@', '+']).count()
}

/// Whether these rows are a whole board, and no part of one: walls and boxes on targets enclose some floor, and with
/// it all players, targets and other boxes.
fn is_closed(text: &str) -> bool {
    let mut cells: Vec<Vec<char>> = text.split('\n').map(|row| row.chars().collect()).collect();
    let is_wall = |cell: char| matches!(cell, '#' | '*');
    let width = |row: usize| cells.get(row).map_or(0, Vec::len);
    let mut outside = Vec::new();
    for row in 0..cells.len() {
        let covered = width(row.wrapping_sub(1)).min(width(row + 1));
        let is_at_edge = |&column: &usize| column == 0 || column + 1 == width(row) || column >= covered;
        outside.extend((0..width(row)).filter(is_at_edge).map(|column| (row, column)));
    }
    // Walls up all that can be reached from the edge.
    while let Some((row, column)) = outside.pop() {
        let Some(cell) = cells.get_mut(row).and_then(|row| row.get_mut(column)) else { continue };
        if is_wall(*cell) {
            continue;
        }
        if !is_space(std::mem::replace(cell, '#')) {
            return false;
        }
        outside.extend([
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ]);
    }
    cells.iter().flatten().any(|&cell| !is_wall(cell))
}

pub(super) fn too_many_cells(name: &str, number: usize, line: &str) -> Diagnostic {
    let label = format!("the limits are {MOST_REPEATED} cells a line, and {MOST_BYTES} in all");
    let excerpt = Excerpt::new(name, number, 1, line.as_bytes(), 0..line.len());
    Diagnostic::new("these runs make too many cells").at(excerpt, label)
}

/// For each line that is part of a board, its rows.
fn rows(name: &str, lines: &[&str]) -> Result<Vec<Option<String>>, Diagnostic> {
    let mut rows = Vec::new();
    let mut bytes = 0;
    let is_comment = comments(lines);
    for (index, line) in lines.iter().enumerate() {
        let row = match decoded(line) {
            _ if is_blank(line) || is_comment[index] => None,
            Ok(row) => row,
            Err(TooLong) if line.contains(['#', '*']) => return Err(too_many_cells(name, index + 1, line)),
            Err(TooLong) => None,
        };
        bytes += row.as_ref().map_or(0, String::len);
        if bytes > MOST_BYTES {
            return Err(too_many_cells(name, index + 1, line));
        }
        rows.push(row);
    }
    // A title such as `1.` or `2b` can be read as a row too. Above or below a board, it is taken for a title.
    for run in runs(rows.len(), |line| rows[line].is_some()) {
        let is_sure = |line: usize| rows[line].as_ref().is_some_and(|row| is_surely_a_row(lines[line], row));
        let mut sure = run.clone().filter(|&line| is_sure(line));
        let kept = sure.next().map_or(0..0, |first| first..sure.next_back().unwrap_or(first) + 1);
        for line in run.filter(|line| !kept.contains(line)) {
            rows[line] = None;
        }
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

/// Whether `line`, which decodes to `row`, could not as well be a title.
fn is_surely_a_row(line: &str, row: &str) -> bool {
    if line.contains('#') || !line.contains(char::is_alphanumeric) {
        return true;
    }
    // The format lets boxes on targets stand in for the walls at the ends of a row.
    let row = row.trim();
    let is_walled = row.len() > 1 && row.starts_with('*') && row.ends_with('*');
    let marks = line.chars().filter(|&mark| !is_space(mark) && !mark.is_ascii_digit()).count();
    is_walled || marks > 2 && row.contains(['$', '*', '@', '+']) && row.contains([' ', '.'])
}

/// For each line, whether it lies between a `Comment:` and its own `Comment-End:`. A comment need not have one, so
/// the next `Comment:` ends it too, and so does a blank line right after its first.
fn comments(lines: &[&str]) -> Vec<bool> {
    let mut is_comment = vec![false; lines.len()];
    let mut opened = None;
    for (index, line) in lines.iter().enumerate() {
        match &*line.split(':').next().unwrap_or_default().trim().to_ascii_lowercase() {
            "comment" | "comments" => opened = Some(index),
            "comment-end" | "comment_end" => is_comment[opened.take().unwrap_or(index)..index].fill(true),
            _ if is_blank(line) && opened == Some(index.wrapping_sub(1)) => opened = None,
            _ => {}
        }
    }
    is_comment
}

fn is_nearly_a_row(line: &str) -> bool {
    let marks = line.chars().filter(|&mark| MARKS.contains(mark) || "-_|".contains(mark)).count();
    let all = line.chars().filter(|&mark| !is_space(mark) && !mark.is_ascii_digit()).count();
    line.matches('#').count() > 1 && 2 * marks > all && !line.trim_start().starts_with([';', ':'])
}

/// `3#4-p.#` as `###    @.#`, with a line break for each `|`. `None` if the line is no row.
pub(super) fn decoded(line: &str) -> Result<Option<String>, TooLong> {
    let line = line.trim_end_matches(is_space);
    if !line.chars().all(|mark| plain(mark).is_some() || mark.is_ascii_digit() || "()".contains(mark)) {
        return Ok(None);
    }
    let row: Option<String> = expand_runs(line, |mark| plain(mark).is_some())?.chars().map(plain).collect();
    Ok(row.map(|row| row.trim_end_matches('\n').to_owned()))
}

fn plain(mark: char) -> Option<char> {
    Some(match mark {
        '-' | '_' => ' ',
        '|' => '\n',
        'p' => '@',
        'P' => '+',
        'b' => '$',
        'B' => '*',
        _ if is_space(mark) || MARKS.contains(mark) => mark,
        _ => return None,
    })
}
