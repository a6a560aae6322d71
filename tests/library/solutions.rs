//! `bestplay::rules`: a solution's questions, and judging.

use std::ops::ControlFlow;
use std::time::Duration;

use bestplay::Limit;
use bestplay::rules::{Error, ErrorKind, Integer, Picture, Rules, Solution, Verdict};

fn solve(game: &str, input: &str) -> Solution {
    Rules::named(game).unwrap().read(input).unwrap()[0].solve()
}

/// The published sample, by the tuned solver and by a rules file.
#[test]
fn a_solution_answers_every_question() -> Result<(), Error> {
    let rules = r#"input n: 0..99, k: 0..99  state x: 0..200 = n
        move back as "-1" { require x > 0; x -= 1 }  move on as "+1" { require x < 200; x += 1 }
        move jump as "*2" { require x <= 100; x *= 2 }  goal x == k  minimize moves"#;
    let plays = [["-1", "*2", "*2", "+1"], ["*2", "-1", "*2", "-1"]];
    for solution in [solve("hide-and-seek", "5 17"), Rules::parse(rules)?.read("5 17")?[0].solve()] {
        assert_eq!(solution.best()?.unwrap(), 4);
        assert_eq!(solution.count_modulo(2)?, 0);
        assert_eq!(solution.count()?, 2);
        assert_eq!(solution.count_modulo(3)?, 2);
        assert_eq!(solution.play()?.unwrap(), plays[0]);
        assert_eq!(solution.plays()?.collect::<Result<Vec<_>, _>>()?, plays);
        assert_eq!(solution.nth_play(1)?.unwrap(), plays[1]);
        assert_eq!(solution.nth_play(2)?, None);
        let samples = solution.samples(20, 0)?;
        assert!(plays.iter().all(|play| samples.iter().any(|sample| sample == play)));
        assert!(solution.positions()?.unwrap()[2].ends_with(" 8"));
        let replay = solution.replay("*2 *2 x")?;
        assert_eq!((replay.mistake, replay.way_on.unwrap().len()), (Some(1), 3));
        assert!(replay.illegal.unwrap().contains("`x`"));
        assert_eq!(solution.explore(false)?.by_distance[..2], [1, 3]);
        assert!(solution.picture(Picture::Text, Some("+1"))?.contains("Your play"));
        assert!(solution.picture(Picture::Svg, None)?.starts_with("<svg"));
    }
    Ok(())
}

#[test]
fn answers_are_kept_and_a_small_game_is_searched_twice_at_most() -> Result<(), Error> {
    let solution = solve("hanoi", "4 6");
    assert_eq!(solution.stats()?.searches, 1);
    assert_eq!(solution.best()?.unwrap(), 17);
    assert_eq!(solution.clone().stats()?.searches, 1);
    assert_eq!(solution.count()?, 18);
    assert_eq!(solution.play()?, solution.nth_play(0)?);
    assert_eq!(solution.plays()?.count(), 18);
    assert_eq!(solution.answer()?.unwrap(), "17\n18\n");
    assert_eq!(solution.stats()?.searches, 2);
    Ok(())
}

#[test]
fn few_positions_of_a_huge_game_do_not_lead_to_its_graph() -> Result<(), Error> {
    let rules = "input n: 1..1000000000000000000
        state i: 0..n = 0, last: 0..3 = 0
        move paint(colour: 0..3 where colour != last) { i += 1; gain += (colour * 3 + last) % 5; last = colour }
        goal i == n
        maximize gain";
    let fresh = || Rules::parse(rules).unwrap().read("999999999999999999").unwrap()[0].solve();
    let solution = fresh().timeout(Duration::from_secs(60));
    assert_eq!(solution.stats()?.method, "powers");
    assert_eq!(solution.count()?, fresh().count()?);
    assert_eq!(solution.count()?.to_string(), "499999999999999999");
    Ok(())
}

/// What is kept takes other paths than a first question does.
#[test]
fn no_answer_depends_on_what_was_asked_before() -> Result<(), Error> {
    let questions: [fn(&Solution) -> String; 6] = [
        |it| format!("{:?}", it.scores()),
        |it| format!("{:?}", it.count()),
        |it| format!("{:?}", it.count_modulo(7)),
        |it| format!("{:?}", it.play()),
        |it| format!("{:?}", it.answer()),
        |it| format!("{:?}", it.nth_play(1)),
    ];
    let mut random = fastrand::Rng::with_seed(0);
    let mut reused = 0;
    for name in Rules::names().filter(|name| !["fifteen", "peg-triangle", "eight-puzzle"].contains(name)) {
        let rules = Rules::named(name)?;
        let input = rules.generate(random.u64(..), Some(4))?;
        let fresh = || rules.read(&input).unwrap()[0].solve();
        let mut order = questions;
        random.shuffle(&mut order);
        let solution = fresh();
        for question in order {
            assert_eq!(question(&solution), question(&fresh()), "{name}: {input}");
        }
        reused += usize::from(solution.stats().is_ok_and(|stats| stats.searches <= 2));
    }
    assert!(reused > 10, "{reused}");
    Ok(())
}

#[test]
fn a_score_may_pass_64_bits_and_a_play_all_memory() -> Result<(), Error> {
    let far: Integer = format!("1{}", "0".repeat(30)).parse().unwrap();
    let case = Rules::named("hide-and-seek")?.case([("n", far.clone().into()), ("k", 0.into())])?;
    assert_eq!(case.solve().best()?, Some(far));
    assert_eq!(case.best().unwrap_err().kind(), ErrorKind::Argument);
    assert!(matches!(case.play().unwrap_err().stopped().unwrap().limit, Limit::Memory(_)));
    Ok(())
}

#[test]
fn a_cancelled_question_can_be_asked_again() -> Result<(), Error> {
    let rules =
        "state x: 0..1  move m { for i in 1..30000000 { x = (x + i * i / 3) % 2 }  finish }  minimize moves";
    let solution = Rules::parse(rules)?.read("")?[0].solve();
    let endless = "state x: 0..(1 << 60)  move m { x += 1 }  goal x < 0  minimize moves";
    let cancelled = Rules::parse(endless)?.on_progress(|_| ControlFlow::Break(())).read("")?[0].best();
    assert_eq!(cancelled.unwrap_err().stopped().unwrap().limit, Limit::Cancelled);
    let hurried = solution.clone().timeout(Duration::from_nanos(1));
    assert_eq!(hurried.best().unwrap_err().kind(), ErrorKind::Stopped);
    assert_eq!(solution.best()?.unwrap(), 1);
    assert_eq!(hurried.best()?.unwrap(), 1);
    Ok(())
}

#[test]
fn rules_with_no_title_and_no_file_are_untitled() {
    assert_eq!(Rules::parse("goal true  minimize moves").unwrap().title(), "Untitled game");
}

#[test]
fn an_error_has_a_kind_a_place_and_a_message() {
    let error = Rules::parse("state x: 0..1\ngoal y == 1  minimize moves").unwrap_err();
    let place = error.place().unwrap();
    assert_eq!((error.kind(), place.file, place.line, place.column), (ErrorKind::Rules, "<rules>", 2, 6));
    assert!(error.message().contains("`y`") && !error.message().contains('\n'));

    let error = Rules::named("hanoi").unwrap().read("3\n 99").unwrap_err();
    assert_eq!(
        (error.kind(), error.place().map(|it| (it.line, it.column))),
        (ErrorKind::Input, Some((2, 2)))
    );
    assert_eq!(Rules::named("./hanoi").unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(Rules::open("no such.game").unwrap_err().kind(), ErrorKind::File);
    assert_eq!(solve("hanoi", "3 3").count_modulo(0).unwrap_err().kind(), ErrorKind::Argument);
    let walks = Rules::named("sokoban").unwrap().set("pushes", 1).unwrap().read("#@ $.#").unwrap()[0].solve();
    assert_eq!(walks.nth_play(0).unwrap_err().kind(), ErrorKind::InfinitelyMany);
}

#[test]
fn any_best_play_is_accepted() -> Result<(), Error> {
    let rules = Rules::named("labyrinth")?;
    assert_eq!(rules.check("2 2 A. .B", "YES 2 RD")?, Verdict::Accepted);
    assert!(matches!(rules.check("2 2 A. .B", "YES 2 RL")?, Verdict::Wrong(_)));
    Ok(())
}

#[cfg(feature = "cli")]
#[test]
fn stress_shrinks_the_input_on_which_a_function_fails() -> Result<(), Error> {
    let rules = Rules::named("boj-1697")?;
    let stress = |function: fn(i64, i64) -> i64, seconds| {
        rules.stress(0, Some(50), Duration::from_secs_f64(seconds), |input| {
            let points: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
            Ok(function(points[0], points[1]).to_string())
        })
    };
    let found = stress(|n, k| (n - k).abs(), 600.0)?.counterexample.unwrap();
    assert_eq!((&*found.input, &*found.expected, &*found.got), ("0 4\n", "3\n", "4"));

    fn halving(n: i64, k: i64) -> i64 {
        match k {
            _ if k <= n => n - k,
            1 => 1,
            _ if k % 2 == 1 => 1 + halving(n, k - 1).min(halving(n, k + 1)),
            _ => (k - n).min(1 + halving(n, k / 2)),
        }
    }
    let report = stress(halving, 0.2)?;
    assert!(report.runs > 0 && report.counterexample.is_none());
    Ok(())
}
