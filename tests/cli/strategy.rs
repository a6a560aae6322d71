//! `bestplay strategy`

use serde_json::{Value, json};

use crate::run::run;

fn lines(arguments: &str, input: &str) -> Vec<Value> {
    let answer = run(&format!("strategy {arguments} --json"), input).answer();
    answer.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn it_has_every_best_move_of_a_built_in_game() {
    let best = lines("hide-and-seek", "5 17");
    assert_eq!(best[0], json!({ "position": { "point": 5 }, "value": "4", "moves": ["-1", "*2"] }));
    assert_eq!(best.len(), 8);
    // Neither an endless game nor a long walk is listed beforehand.
    assert_eq!(lines("hide-and-seek --all --limit 40", "5 17").len(), 40);
    assert_eq!(lines("hide-and-seek --limit 2", "1000000000000 0")[1]["value"], "999999999999");
}

#[test]
fn each_part_is_a_position() {
    let best = lines("slimes", "3  1 2 9");
    let values: Vec<_> = best.iter().map(|line| line["value"].as_str().unwrap()).collect();
    assert_eq!(values, ["15", "3", "0", "0", "0"]);
    assert_eq!(best[1]["position"], json!({ "l": 1, "r": 2 }));
    assert_eq!(lines("slimes --all", "3  1 2 9").len(), 6);
}

#[test]
fn a_die_is_thrown_again_while_it_shows_less_than_the_next_is_worth() {
    for line in lines("stop-or-throw", "2").iter().filter(|line| line["position"]["thrown"] == 1) {
        let face = line["position"]["face"].as_u64().unwrap();
        assert_eq!(line["moves"], json!([if face < 4 { "throw" } else { "stop" }]));
    }
    assert_eq!(lines("stop-or-throw", "2").len(), 13);
}
