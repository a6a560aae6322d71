//! Programs at the limits of nesting and of size.

use std::time::{Duration, Instant};

use bestplay_language::limits::NESTING;

use super::{INTERPRETED, NATIVE, budget, read, verdict, with_options};

/// The stack of a main thread on Windows.
const STACK: usize = 1 << 20;

fn game(before: &str, body: &str) -> String {
    format!(
        "state x: 0..2\nstate a[0..2]: 0..2\n{before}\nmove m {{ {body}; a[x] = 0; x += 1 }}\ngoal x == 2\nminimize moves"
    )
}

/// Solves the deepest of `rules` that is accepted.
fn deepest(rules: impl Fn(usize) -> String + Send) {
    let solve = move || {
        let budget = budget(None);
        assert!(read(&rules(10 * NESTING), "", &budget).is_err());
        let (depth, case) = (0..=NESTING)
            .rev()
            .find_map(|depth| Some((depth, read(&rules(depth), "", &budget).ok()?)))
            .unwrap();
        assert!(depth >= NESTING / 5, "only {depth} levels of {}", rules(2));
        for run_options in [NATIVE, INTERPRETED] {
            assert_eq!(verdict(&with_options(&case, run_options), &budget).unwrap().unwrap().0, 2);
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, solve).unwrap().join().unwrap()
    });
}

#[test]
fn the_deepest_expressions_fit_the_stack() {
    for (open, close) in [
        ("(", ")"),
        ("a[", "]"),
        ("abs(", ")"),
        ("", " + x"),
        ("if x > 0 { ", " } else { 0 }"),
        ("sum(i in x..x: ", ")"),
        ("int(any(i in 0..0: x < ", "))"),
    ] {
        deepest(|depth| game("", &format!("let y = {}x{}", open.repeat(depth), close.repeat(depth))));
    }
}

#[test]
fn the_deepest_statements_fit_the_stack() {
    for (open, close) in [
        ("if x < 1 { ", " }"),
        ("for i in x..x { ", " }"),
        ("for i in 1..1 { ", " }"),
        ("while a[0] == 0 { ", "; break }"),
    ] {
        deepest(|depth| game("", &format!("{}a[1] = 1{}", open.repeat(depth), close.repeat(depth))));
    }
}

#[test]
fn the_deepest_calls_and_the_most_parameters_fit_the_stack() {
    let chain = |depth, link: fn(usize) -> String| (1..=depth).map(link).collect::<String>();
    deepest(|depth| {
        game(
            &("fn f0() = x\n".to_owned() + &chain(depth, |at| format!("fn f{at}() = f{}()\n", at - 1))),
            &format!("let y = f{depth}()"),
        )
    });
    deepest(|depth| {
        game(
            &("fn f0() { }\n".to_owned() + &chain(depth, |at| format!("fn f{at}() {{ f{}() }}\n", at - 1))),
            &format!("f{depth}()"),
        )
    });
    deepest(|depth| {
        game(
            &format!("move n(p: x..x{}) {{ x += 1 }}", chain(depth, |at| format!(", p{at}: x..x"))),
            "let y = 0",
        )
    });
}

#[test]
fn compiling_large_rules_keeps_to_the_time_limit() {
    let many = |count, each: fn(usize) -> String| (0..count).map(each).collect::<String>();
    let constants = many(9000, |at| format!("let k{at} = 0\n"));
    let branches = many(9000, |_| "if a[x] == 1 { a[a[0]] = 2 }\n".into());
    let variables =
        many(3000, |at| format!("state s{at}: 0..1 move m{at} {{ require x == 2; s{at} = 1 }}\n"));
    for rules in [game(&constants, &(branches + "let y = 0")), game(&variables, "let y = 0")] {
        let case = read(&rules, "", &budget(None)).unwrap();
        let started = Instant::now();
        let found = verdict(&case, &budget(Some(Duration::from_millis(20))));
        assert!(started.elapsed() < Duration::from_secs(5), "it took {:?}", started.elapsed());
        assert!(found.map_or_else(|error| error.contains("time limit"), |found| found.is_some()));
    }
}
