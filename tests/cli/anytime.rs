//! What is said of the best play so far at a limit, and `solve --anytime`.

use crate::run::{Folder, Outcome};

/// An order of 40 things, which no method can prove to be best.
const ORDER: &str = "state done: 0..(1 << 40) - 1, last: 0..40\n\
    move take(j: 1..40) as \"{j}\" { require not bit(done, j - 1); points += 1 + (done % 1009 * j + last) % 97; done |= 1 << (j - 1); last = j }\n\
    goal done == (1 << 40) - 1\n";

fn solve(rest: &str, flags: &str) -> (Folder, Outcome) {
    let folder = Folder::new();
    folder.write("my.game", format!("{ORDER}{rest}"));
    let outcome = folder.run(&format!("solve my.game --memory 40M {flags}"), "");
    (folder, outcome)
}

#[test]
fn a_limit_gives_the_best_score_found_and_no_answer() {
    let (_, outcome) = solve("minimize points", "");
    assert_eq!(outcome.stdout, "");
    outcome.fails(3, &["; no play under ", " points; the best found has "]);
    let (_, outcome) = solve("maximize points\nestimate 97 * (40 - popcount(done))", "");
    outcome.fails(3, &["; no play over ", " points; the best found has "]);
}

#[test]
fn anytime_writes_a_real_play_and_still_exits_3() {
    let (folder, outcome) = solve("minimize points\nanswer \"{best}\\n{play}\"", "--anytime -o out");
    outcome.fails(3, &["is not proved"]);
    let written = folder.read("out");
    let (best, play) = written.trim_end().split_once('\n').unwrap();
    let (mut done, mut last, mut points) = (0u64, 0, 0);
    for j in play.split(' ').map(|label| label.parse::<u64>().unwrap()) {
        points += 1 + (done % 1009 * j + last) % 97;
        (done, last) = (done ^ 1 << (j - 1), j);
    }
    assert_eq!((done, points.to_string()), ((1 << 40) - 1, best.to_owned()));
}

#[test]
fn json_says_whether_the_answer_is_proved() {
    let (_, outcome) = solve("minimize points", "--anytime --json");
    let object: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let number = |key: &str| object[key].as_str().unwrap().parse::<u32>().unwrap();
    assert!(outcome.status == Some(3) && object["proved"] == false && number("bound") < number("best"));
    let proved = crate::run::run("solve boj-1697 --anytime --json", "5 17").json();
    assert_eq!(proved, serde_json::json!({ "best": "4", "proved": true, "bound": "4" }));
}

#[test]
fn an_answer_with_a_count_is_refused() {
    solve("minimize points\nanswer \"{count}\"", "--anytime").1.fails(2, &["the answer shows a count"]);
}
