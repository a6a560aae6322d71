//! Every new public item of `rules`, with its types and the traits that it has.

use std::fmt::{Debug, Display, LowerHex};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::time::Duration;

use bestplay::rules::{
    Case, Error, ErrorKind, Exploration, Hardest, Integer, ParseIntegerError, Picture, Place, Plays, Replay,
    Rules, Solution, Stats, Value, Verdict,
};
use bestplay::{Count, Progress};

/// Strides of 1 and 2, each of which costs its length.
const STAIRS: &str = r#"
    game "Stairs"
    input height: 1..9
    state at: 0..height
    move stride(n: 1..2) as "{n}" { at += n; require at <= height; effort += n }
    goal at == height
    minimize effort then moves
"#;

/// Compiles only while the types keep their traits.
fn traits() {
    fn value<T: Clone + Debug + Eq + Send + Sync + 'static>() {}
    fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
    fn copy<T: Copy>() {}
    fn error<T: std::error::Error>() {}
    fn number<T: Ord + Hash + Display + LowerHex + From<i32> + From<i64> + From<i128>>() {}
    fn unsigned<T: From<u32> + From<u64> + From<u128> + From<usize>>() {}
    fn lazy<T: Debug + Send + Iterator>() {}
    value::<(ErrorKind, Exploration, Hardest, Integer, Picture, Place<'static>, Replay, Stats, Value, Verdict)>(
    );
    shared::<Solution>();
    copy::<(ErrorKind, Picture, Place<'static>)>();
    error::<ParseIntegerError>();
    number::<Integer>();
    unsigned::<Integer>();
    lazy::<Plays>();
}

fn go_on(_: &Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[test]
fn rules_have_names_and_take_values() -> Result<(), Error> {
    assert!(Rules::names().any(|name: &'static str| name == "hanoi"));
    assert_eq!(Rules::named("hanoi")?.read("3 3")?[0].best()?, Some(7));

    let rules = Rules::parse(STAIRS)?.on_progress(go_on);
    assert_eq!(rules.title(), String::from("Stairs"));
    assert_eq!(rules.inputs().collect::<Vec<&str>>(), ["height"]);
    assert_eq!(rules.values("3")?, vec![vec![(String::from("height"), Value::Integer(3.into()))]]);
    let case: Case = rules.case([("height", Value::from(3))])?;
    assert_eq!(case.scores()?, Some(vec![3i64, 2]));
    assert_eq!(Value::from(vec!["a"]), Value::List(vec![Value::Text(String::from("a"))]));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in");
    std::fs::write(&path, "4").unwrap();
    assert_eq!(rules.read_file(&path)?[0].best()?, Some(4));
    Ok(())
}

#[test]
fn a_solution_answers_every_question() -> Result<(), Error> {
    let solution: Solution = Rules::parse(STAIRS)?.read("3")?[0].solve();
    let solution = solution.timeout(Duration::from_secs(600)).on_progress(go_on);
    assert_eq!(solution.best()?.and_then(|best: Integer| best.to_i64()), Some(3));
    assert_eq!(solution.scores()?, Some(vec![Integer::from(3), Integer::from(2)]));
    assert_eq!(solution.score_names(), ["effort", "moves"]);
    assert_eq!((solution.count()?, solution.count_modulo(2)?), (Count::from(2u8), Count::from(0u8)));
    assert_eq!(solution.play()?.unwrap(), ["1", "2"]);
    assert_eq!(solution.positions()?.map(|positions: Vec<String>| positions.len()), Some(3));
    assert_eq!(solution.answer()?, Some(String::from("3\n")));
    let plays: Vec<Vec<String>> = solution.plays()?.collect::<Result<_, Error>>()?;
    assert_eq!(plays, [["1", "2"], ["2", "1"]]);
    assert_eq!(solution.nth_play(1)?.unwrap(), ["2", "1"]);
    assert_eq!(solution.samples(3usize, 7u64)?, [["2", "1"], ["1", "2"], ["2", "1"]]);
    let Stats { method, reason, positions, searches, time, .. } = solution.stats()?;
    let _: (&'static str, &'static str, Option<u64>, u64, Duration) =
        (method, reason, positions, searches, time);
    Ok(())
}

#[test]
fn a_solution_is_replayed_explored_and_drawn() -> Result<(), Error> {
    let solution = Rules::parse(STAIRS)?.read("4")?[0].solve();
    let Replay { moves, scores, is_finished, mistake, illegal, way_on, verdict, .. } =
        solution.replay("2")?;
    assert_eq!((moves, way_on), (vec![String::from("2")], Some(vec![String::from("2")])));
    assert_eq!(scores, [Integer::from(2), Integer::from(1)]);
    assert_eq!((is_finished, mistake, illegal), (false, None::<usize>, None::<String>));
    let _: String = verdict;

    let Exploration { by_distance, dead_ends, hardest, note, .. } = solution.explore(false)?;
    assert_eq!((by_distance, dead_ends), (vec![1usize, 2, 2], 0usize));
    let Hardest { moves_to_finish, position, reached_by, .. } = hardest.unwrap();
    assert_eq!(moves_to_finish, 2usize);
    let _: (Option<String>, String, Vec<String>) = (note, position, reached_by);

    for (form, part) in [(Picture::Text, "Stairs"), (Picture::Svg, "<svg"), (Picture::Html, "<html")] {
        assert!(solution.picture(form, Some("1 1"))?.contains(part), "{form:?}");
    }
    Ok(())
}

#[test]
fn outputs_are_judged_and_inputs_drawn() -> Result<(), Error> {
    let rules = Rules::parse(STAIRS)?;
    assert_eq!(rules.check("3", "3")?, Verdict::Accepted);
    assert!(matches!(rules.check("3", "4")?, Verdict::Wrong(why) if !why.is_empty()));
    assert!(matches!(rules.check("3", "")?, Verdict::Unreadable(why) if !why.is_empty()));
    let input: String = rules.generate(1u64, Some(5u64))?;
    assert_eq!(rules.read(input)?.len(), 1);
    Ok(())
}

#[test]
fn an_error_has_a_kind_a_place_and_a_message() -> Result<(), Error> {
    let error = Rules::parse(STAIRS)?.read("\n 10").unwrap_err();
    let Place { file, line, column, .. } = error.place().unwrap();
    assert_eq!((error.kind(), line, column), (ErrorKind::Input, 2usize, 2usize));
    let _: (&str, &str) = (file, error.message());

    assert_eq!(Rules::parse("goal").unwrap_err().kind(), ErrorKind::Rules);
    assert_eq!(Rules::open("no such file").unwrap_err().kind(), ErrorKind::File);
    assert_eq!(Rules::named("no such game").unwrap_err().kind(), ErrorKind::Argument);
    let looping = "move spin { coins += 1 }  move stop { finish }";
    let solve = |aim| Ok::<_, Error>(Rules::parse(&format!("{looping} {aim}"))?.read("")?[0].solve());
    let error = solve("maximize coins")?.best().unwrap_err();
    assert_eq!((error.kind(), error.is_unbounded()), (ErrorKind::Unbounded, true));
    let _ = [ErrorKind::InfinitelyMany, ErrorKind::Stopped];
    Ok(())
}

#[cfg(feature = "cli")]
#[test]
fn a_wrong_function_gets_its_smallest_counterexample() -> Result<(), Error> {
    use bestplay::rules::{Counterexample, StressReport};

    let at_most_4 = |input: &str| Ok(input.trim().min("4").to_string());
    let report = Rules::parse(STAIRS)?.stress(0u64, None::<u64>, Duration::from_secs(600), at_most_4)?;
    let StressReport { runs, counterexample, .. } = report;
    let Counterexample { input, expected, got, why, .. } = counterexample.unwrap();
    assert_eq!([input.trim(), expected.trim(), got.trim()], ["5", "5", "4"]);
    let _: (usize, String) = (runs, why);
    let _: fn(Vec<std::ffi::OsString>) -> u8 = bestplay::command_line;
    Ok(())
}
