//! Reads a sky, to keep or to fly through at once.

use std::sync::mpsc;
use std::thread;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Failure, Settings};
use bestplay_text::{Diagnostic, Reader, Rows, plural};
use fearless_simd::Level;

use super::lanes::LANES;
use super::rules::{BOMB, Header, Sky};
use super::stream::Flights;

pub(super) const MOST_LANES: i64 = 100_000_000;
/// The coins of a kept sky must fit 32 bits.
const MOST_KEPT_ROWS: usize = 2_000_000_000;
/// The cells read at a time: they stay in the cache until they are flown.
const BATCH: usize = 128 << 10;

pub(super) fn sky(input: &mut Reader, settings: &Settings, budget: &Budget) -> Result<Sky, Failure> {
    let header = header(input, settings)?;
    let mut rows = Rows::new(header.width, 0..=BOMB.into());
    let mut cells = Vec::new();
    while read_batch(&mut rows, input, &mut cells, budget)? {
        if cells.len() / header.width > MOST_KEPT_ROWS {
            let message =
                format!("the sky has more than {MOST_KEPT_ROWS} rows, the limit for a play or a count");
            return Err(Diagnostic::new(message).into());
        }
    }
    let rows = cells.len() / header.width;
    cells.extend([0; LANES]);
    Ok(Sky { header, rows, cells })
}

/// The most coins, in memory that does not grow with the rows.
pub(super) fn best(
    level: Level,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<i64, Failure> {
    let header = header(input, settings)?;
    let mut rows = Rows::new(header.width, 0..=BOMB.into());
    let mut cells = Vec::new();
    let mut read = |cells: &mut Vec<u8>| {
        cells.clear();
        read_batch(&mut rows, input, cells, budget)
    };
    // The width is believed only once a row has borne it out.
    let mut more = read(&mut cells)?;
    let mut flights = Flights::new(level, header, budget)?;
    flights.add(&mut cells, budget)?;
    if more && budget.threads() > 1 {
        more = fly_while_reading(&mut flights, &mut read, budget)?;
    }
    while more {
        more = read(&mut cells)?;
        flights.add(&mut cells, budget)?;
    }
    flights.finish(budget)
}

/// Reads on this thread and flies on another. Says whether rows are left, as when no thread can start.
fn fly_while_reading(
    flights: &mut Flights,
    mut read: impl FnMut(&mut Vec<u8>) -> Result<bool, Failure>,
    budget: &Budget,
) -> Result<bool, Failure> {
    const QUEUED: usize = 8;
    thread::scope(|scope| {
        let (send_full, full) = mpsc::sync_channel::<Vec<u8>>(QUEUED);
        let (send_used, used) = mpsc::channel();
        let fly = move || {
            for mut cells in full {
                flights.add(&mut cells, budget)?;
                // If the reader has finished, it needs no more buffers.
                let _ = send_used.send(cells);
            }
            Ok(())
        };
        let Ok(flier) = thread::Builder::new().spawn_scoped(scope, fly) else { return Ok(true) };
        loop {
            let mut cells = used.try_recv().unwrap_or_default();
            let more = read(&mut cells)?;
            if send_full.send(cells).is_err() || !more {
                break;
            }
        }
        drop(send_full);
        flier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| false)
    })
}

fn header(input: &mut Reader, settings: &Settings) -> Result<Header, Diagnostic> {
    input.skip_blanks()?;
    let place = input.place();
    let width = input.number(1..=MOST_LANES, "the width")?;
    let start = settings.get("start").unwrap_or(0);
    if !(0..=width).contains(&start) {
        let message = format!("start={start} is outside the sky, which has {}", plural(width, "lane"));
        return Err(input.error(place, message, format!("a lane in 1..{width} was expected, or 0 for any")));
    }
    let cover = input.number(0..=i64::MAX, "the cover")?;
    // No sky has more rows than an address can count.
    let cover = usize::try_from(cover).unwrap_or(usize::MAX / 2);
    Ok(Header { width: width as usize, cover, start: (start as usize).checked_sub(1) })
}

/// Appends some rows to `cells`, and says whether there may be more.
fn read_batch(
    rows: &mut Rows,
    input: &mut Reader,
    cells: &mut Vec<u8>,
    budget: &Budget,
) -> Result<bool, Failure> {
    budget.check()?;
    budget.grow(cells, 2 * BATCH)?;
    let enough = cells.len() + BATCH;
    while cells.len() < enough {
        if !rows.read(input, cells)? {
            return Ok(false);
        }
    }
    Ok(true)
}
