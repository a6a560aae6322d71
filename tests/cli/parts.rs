//! The commands on games that split into parts.

use std::collections::BTreeMap;

use crate::check::verdicts;
use crate::run::run;

/// The heaviest set of vertices with no two adjacent. Those that are left out have no label.
const CHOSEN: &str = r#"input n: 1..1000
input for i in 1..n { up: 0..i - 1, w: 0..9 }
state at: 0..n, is_barred: bool = true
fn children(taken: bool) { split for c in 1..n where up[c] == at { at = c; is_barred = taken } }
move leave as "" { children(false) }
move take as "{at}" { require not is_barred; weight += w[at]; children(true) }
maximize weight
answer "{best}\n{play}"
"#;

#[test]
fn the_games_of_the_catalogue_give_their_published_samples() {
    let samples = [
        ("slimes", "4  10 20 30 40", "190"),
        ("slimes", "3  1000000000 1000000000 1000000000", "5000000000"),
        ("slimes", "6  7 6 8 6 1 1", "68"),
        ("rectangle-cutting", "3 5", "3"),
        ("independent-set", "1", "2"),
        ("subtree", "4 100  1 2  1 3  1 4", "8\n5\n5\n5"),
        ("subtree", "10 2  8 5  10 8  6 5  1 5  4 8  2 10  3 6  9 2  1 7", "0\n0\n1\n1\n1\n0\n1\n0\n1\n1"),
        ("independent-set", "10  8 5  10 8  6 5  1 5  4 8  2 10  3 6  9 2  1 7", "157"),
    ];
    for (game, input, answer) in samples {
        assert_eq!(run(&format!("solve {game}"), input).answer(), format!("{answer}\n"), "{game} on {input}");
    }
}

#[test]
fn a_search_tree_and_a_knapsack_give_what_was_worked_out_by_hand() {
    assert_eq!(run("solve search-tree", "3  34 8 50").answer(), "142\n3 1 2\n");
    // The course for 9 needs the one for 1, so it pays only once three are taken.
    for (k, most) in [(1, 6), (2, 11), (3, 16), (4, 21)] {
        assert_eq!(
            run("solve tree-knapsack", format!("4 {k}  0 1  1 9  0 5  0 6")).answer(),
            format!("{most}\n")
        );
    }
}

#[test]
fn a_table_answers_a_large_game_and_a_search_gives_the_same() {
    let input = format!("120 {}", (0..120).map(|at| format!("{} ", 1 + at * at % 5)).collect::<String>());
    let [table, plain] =
        ["", "--plain"].map(|flag| run(&format!("solve slimes --json --stats {flag}"), &input).json());
    assert_eq!([&table["stats"]["method"], &plain["stats"]["method"]], ["table", "memo"]);
    for key in ["best", "count", "play"] {
        assert_eq!(table[key], plain[key]);
    }
}

#[test]
fn a_path_and_a_star_may_have_many_vertices() {
    // The Fibonacci number 50,002, and 2^49,999 + 1.
    let modulus = 1_000_000_007u64;
    let path = (0..50_000).fold((1, 1), |(before, last), _| (last, (before + last) % modulus)).1;
    let star = (1..50_000).fold(1, |ways, _| ways * 2 % modulus) + 1;
    for (is_path, ways) in [(true, path), (false, star)] {
        let edges: String =
            (2..=50_000).map(|to| format!("{} {to}\n", if is_path { to - 1 } else { 1 })).collect();
        assert_eq!(run("solve independent-set", format!("50000\n{edges}")).answer(), format!("{ways}\n"));
    }
}

#[test]
fn samples_are_uniform() {
    // Five equal slimes can be best combined in four ways, whose first moves have unequal shares.
    let all = run("plays slimes", "5  1 1 1 1 1").answer();
    let mut drawn: BTreeMap<&str, usize> = all.lines().map(|play| (play, 0)).collect();
    let samples = run(&format!("plays slimes --sample {}", 500 * drawn.len()), "5  1 1 1 1 1").answer();
    for play in samples.lines() {
        *drawn.get_mut(play).unwrap() += 1;
    }
    assert!(drawn.len() == 4 && drawn.values().all(|times| (420..580).contains(times)), "{drawn:?}");
}

#[test]
fn check_accepts_any_best_play_in_preorder() {
    verdicts(
        "search-tree",
        "4  1 1 1 1",
        &[
            ("8\n2 1 3 4\n", 0, ""),
            ("8\n3 2 1 4\n", 0, ""),
            ("8\n3 4 2 1\n", 1, "move 2, `4`, is not legal at first = 1, last = 2"),
            ("8\n3 2 1\n", 1, "unfinished"),
            ("8\n1 2 3 4\n", 1, "10"),
        ],
    );
}

#[test]
fn check_reads_empty_labels_though_the_ways_to_stack_the_parts_are_countless() {
    // A spine of 150 vertices, each with a leaf that waits until the rest of the spine is played. All that are not 0 tie.
    let spine = (0..150).map(|above| format!("{above} {}\n", u8::from(above % 50 == 0)));
    let leaves = (1..=150).map(|above| format!("{above} {}\n", u8::from(above % 50 == 1)));
    let input = format!("300\n{}", spine.chain(leaves).collect::<String>());
    verdicts(
        CHOSEN,
        &input,
        &[
            ("3\n1 51 101\n", 0, ""),
            ("3\n7 251 201 151\n", 0, ""),
            ("3\n1 51 151\n", 1, ""),
            ("3\n1 51\n", 1, ""),
        ],
    );
}

#[test]
fn replay_finds_the_move_that_lost_something() {
    let review = run("replay search-tree --moves '3 1' --json", "4  1 9 1 20").json();
    assert_eq!((&review["mistake"], &review["best"]), (&1.into(), &"44".into()));
    assert_eq!(
        (&review["best_reachable"], &review["way_on"]),
        (&"70".into(), &serde_json::json!(["2", "4"]))
    );
}

#[test]
fn explain_shows_a_play_and_what_needs_one_graph_is_refused() {
    assert!(run("explain slimes", "3  1 2 3").answer().contains("1..2+3..3"));
    run("explore slimes", "3  1 2 3").fails(2, &["cannot serve a game with parts"]);
}

#[test]
fn generated_inputs_are_valid_and_have_their_answers() {
    for game in ["slimes", "rectangle-cutting", "independent-set", "subtree", "search-tree", "tree-knapsack"]
    {
        let input = run(&format!("gen {game} --size 9 --seed 3"), "").answer();
        run(&format!("validate {game}"), &input).answer();
        let [fast, plain] = ["--no-warm-up", "--plain --interpret"]
            .map(|flags| run(&format!("solve {game} {flags}"), &input).answer());
        assert_eq!(fast, plain);
    }
}
