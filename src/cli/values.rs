//! The values of flags.

use std::str::FromStr;
use std::time::Duration;

use bestplay_engine::planner::Choice;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dashu_int::UBig;

const FROM_ONE: &str = "a whole number from 1 up was expected, in digits";

/// A `NonZero` integer.
pub(super) fn from_one<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.trim().parse().map_err(|_| FROM_ONE)
}

/// A whole number of any size, from 1 up.
pub(super) fn positive(text: &str) -> Result<UBig, &'static str> {
    text.trim().parse::<UBig>().ok().filter(|number| !number.is_zero()).ok_or(FROM_ONE)
}

/// Bytes, from a number with a binary unit.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(lower.len()));
    let units = ["", "k", "m", "g", "t"];
    let power =
        units.iter().position(|name| ["", "b", "ib"].iter().any(|end| unit == format!("{name}{end}")));
    let number = number.trim().parse::<f64>().ok();
    match number.zip(power).map(|(number, power)| number * 1024f64.powi(power as i32)) {
        // A bare 256 is far more likely to mean megabytes than bytes, so it is not guessed at.
        Some(bytes) if (1024.0..1e19).contains(&bytes) && (!unit.is_empty() || bytes >= 1e6) => {
            Ok(bytes as u64)
        }
        _ => Err("a size with a unit was expected, such as 512M or 2G".into()),
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().trim_end_matches('s').parse().ok().filter(|seconds| (1e-9..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "seconds above 0 and up to 1e9 were expected, such as 2.5".into())
}

pub(super) fn method() -> impl TypedValueParser<Value = Choice> {
    let names = PossibleValuesParser::new(Choice::insisting().filter_map(Choice::name));
    names.try_map(|name| Choice::insisting().find(|it| it.name() == Some(&name)).ok_or("no such method"))
}
