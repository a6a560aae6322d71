//! What the playground's worker calls. Each function gives text, or throws a message as JSON with its place.

use std::ops::ControlFlow;
use std::time::Duration;

use bestplay::rules::{Error, Picture, Rules, Solution, Verdict};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// A count that takes longer is left out.
const COUNTING: Duration = Duration::from_secs(5);

// The worker defines these.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn progress(positions: f64);
    fn defect(message: &str);
    fn solved(case: &str);
    /// The reader's function. It gives its output, or else why it has failed, after one letter that says which.
    fn subject(input: &str) -> String;
}

#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| defect(&panic.to_string())));
}

fn thrown(error: Error) -> String {
    let place =
        error.place().map(|place| json!({ "file": place.file, "line": place.line, "column": place.column }));
    json!({ "text": error.to_string(), "place": place }).to_string()
}

fn game(rules: &str) -> Result<Rules, String> {
    Ok(Rules::parse(rules).map_err(thrown)?.threads(1).on_progress(|so_far| {
        progress(so_far.positions as f64);
        ControlFlow::Continue(())
    }))
}

fn solutions(rules: &str, input: &str) -> Result<Vec<Solution>, String> {
    Ok(game(rules)?.read(input).map_err(thrown)?.iter().map(|case| case.solve()).collect())
}

/// Gives the title.
#[wasm_bindgen]
pub fn parse(rules: &str) -> Result<String, String> {
    Ok(game(rules)?.title())
}

#[wasm_bindgen]
pub fn generate(rules: &str, seed: u32, size: u32) -> Result<String, String> {
    game(rules)?.generate(seed.into(), Some(size.into())).map_err(thrown)
}

/// Reports each answer as it is found. Gives the count of each case, where there is one.
#[wasm_bindgen]
pub fn solve(rules: &str, input: &str) -> Result<String, String> {
    let solutions = solutions(rules, input)?;
    for solution in &solutions {
        let answer = solution.answer().map_err(thrown)?;
        let stats = if solution.has_each() { None } else { solution.stats().ok() };
        let method = stats.map(
            |stats| json!({ "name": stats.method, "reason": stats.reason, "positions": stats.positions }),
        );
        solved(&json!({ "answer": answer, "method": method }).to_string());
    }
    let count = |solution: Solution| {
        let has_count = !solution.has_each() && !solution.has_chance() && solution.players().is_none();
        has_count.then(|| {
            solution
                .timeout(COUNTING)
                .count()
                .map_or_else(|error| error.message().to_owned(), |count| count.to_string())
        })
    };
    Ok(solutions.into_iter().map(count).collect::<Value>().to_string())
}

/// The page for one case, which counts from 0.
#[wasm_bindgen]
pub fn explain(rules: &str, input: &str, case: usize) -> Result<String, String> {
    let solutions = solutions(rules, input)?;
    let missing = || json!({ "text": format!("error: the input has no case {}", case + 1) }).to_string();
    solutions.get(case).ok_or_else(missing)?.picture(Picture::Html, None).map_err(thrown)
}

#[wasm_bindgen]
pub fn play(rules: &str, input: &str) -> Result<String, String> {
    game(rules)?.play_page(input).map_err(thrown)
}

#[wasm_bindgen]
pub fn check(rules: &str, input: &str, output: &str) -> Result<String, String> {
    Ok(match game(rules)?.check(input, output).map_err(thrown)? {
        Verdict::Accepted => "Accepted.".to_owned(),
        Verdict::Wrong(why) => format!("Wrong: {why}"),
        Verdict::Unreadable(why) => format!("Not in the form of the answer: {why}"),
        other => format!("{other:?}"),
    })
}

#[wasm_bindgen]
pub fn stress(rules: &str, seed: u32, seconds: u32) -> Result<String, String> {
    let function = |input: &str| {
        let given = subject(input);
        given.strip_prefix('o').map(String::from).ok_or_else(|| given.chars().skip(1).collect())
    };
    let report = game(rules)?
        .stress(seed.into(), None, Duration::from_secs(seconds.into()), function)
        .map_err(thrown)?;
    let found = report
        .counterexample
        .map(|it| json!({ "input": it.input, "expected": it.expected, "got": it.got, "why": it.why }));
    Ok(json!({ "runs": report.runs, "counterexample": found }).to_string())
}
