//! Playing with no terminal: each line of standard input has moves, or a request.

use std::io::{BufRead, Write, stdin};

use bestplay_base::work::Work;
use bestplay_puzzle::Failure;
use bestplay_puzzle::scene::Room;
use bestplay_text::{printable, read_text, unreadable};

use super::player::{Player, Request};
use crate::cli::Status;
use crate::cli::explain::width;
use crate::cli::output::to_stdout;

/// Nobody can stop the search for the best score, so it gets a few seconds' work.
const WORK_FOR_THE_BEST: Work = Work::millis(1500);
const LISTED: usize = 60;
const HELP: &str = "a line has moves, or one of: undo, restart, hint, winnable, moves, next, previous, quit";

pub(super) fn run(mut player: Player) -> Result<Status, Failure> {
    to_stdout(|out: &mut dyn Write| {
        show(&mut player, out)?;
        for line in stdin().lock().split(b'\n') {
            let line = line.map_err(|cause| unreadable("<stdin>", &cause))?;
            for line in read_text("<stdin>", &line[..], usize::MAX / 2)?.lines() {
                if !answer(&mut player, line.trim(), out)? {
                    return Ok(Status::Done);
                }
            }
        }
        Ok(Status::Done)
    })
}

/// Returns whether to go on.
fn answer(player: &mut Player, line: &str, out: &mut dyn Write) -> Result<bool, Failure> {
    if line.is_empty() {
        return Ok(true);
    }
    let budget = player.budget();
    let legal = player.session.legal(&budget)?;
    let place = line.strip_prefix('#').and_then(|place| place.parse::<usize>().ok()?.checked_sub(1));
    // A label wins over a request, which a `/` always reaches.
    let is_label = legal.iter().any(|step| step.labels().any(|label| label.trim() == line));
    let word = if is_label { "" } else { line.strip_prefix('/').unwrap_or(line) };
    let request = match &*word.to_lowercase() {
        "quit" | "exit" => return Ok(false),
        "help" => return say(out, HELP),
        "moves" => {
            let names: Vec<_> = legal.iter().take(LISTED).map(|step| player.name(step, &legal)).collect();
            let more = match legal.len() - names.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            return say(out, &format!("moves: {}{more}", names.join(", ")));
        }
        "undo" => Request::Undo,
        "restart" => Request::Restart,
        "hint" | "?" => Request::Hint,
        "winnable" => Request::Winnable,
        "next" => Request::Next,
        "previous" => Request::Previous,
        _ => {
            if !is_label && let Some(step) = place.and_then(|place| legal.get(place)) {
                player.session.make(step.clone());
            } else if let Some(refusal) = player.session.make_named(line, &budget)? {
                return say(out, &format!("{refusal}\nno move was made; {HELP}"));
            }
            return show(player, out);
        }
    };
    match player.obey(request, &budget)?.0 {
        answer if answer.is_empty() => show(player, out),
        answer => say(out, &answer),
    }
}

fn show(player: &mut Player, out: &mut dyn Write) -> Result<bool, Failure> {
    let mut text = String::new();
    if player.is_fresh() {
        player.seek_best(&player.budget().for_work(WORK_FOR_THE_BEST))?;
        text = player.heading() + "\n";
    }
    let legal = player.session.legal(&player.budget())?;
    for line in player.picture(&legal, Room::fixed(40, width()))? {
        text += line.into_iter().map(|(text, _)| text).collect::<String>().trim_end();
        text.push('\n');
    }
    say(out, &(text + &player.standing()?))
}

/// Another program may be waiting for it.
pub(super) fn say(out: &mut dyn Write, text: &str) -> Result<bool, Failure> {
    writeln!(out, "{}", printable(text))?;
    out.flush()?;
    Ok(true)
}
