//! The commands on games with chance.

use crate::check::verdicts;
use crate::run::{Folder, run};

/// The board of Althoen, King and Schilling (1993).
const CHUTES: &str = "100 19  1 38  4 14  9 31  21 42  28 84  36 44  51 67  71 91  80 100
    16 6  47 26  49 11  56 53  62 19  64 60  87 24  93 73  95 75  98 78";

#[test]
fn the_games_of_the_catalogue_give_their_published_values() {
    let samples = [
        ("biased-coins", "3  0.30 0.60 0.80", "0.6120000000"),
        ("biased-coins", "5  0.42 0.01 0.42 0.99 0.42", "0.3821815872"),
        ("sushi", "10  1 3 2 3 3 2 3 2 1 3", "54.480644575"),
        ("sugoroku", "10 5 6", "184124175"),
        ("sugoroku", "100 1 99", "0"),
        ("stop-or-throw", "2", "4.2500000"),
        ("pig-alone", "", "12.545232"),
        ("yahtzee --set boxes=2", "", "7.122429"),
    ];
    for (game, input, answer) in samples {
        assert_eq!(run(&format!("solve {game}"), input).answer(), format!("{answer}\n"), "{game} on {input}");
    }
    let chutes = run("solve chutes --json", CHUTES).json();
    assert!(chutes["low"].as_str().unwrap().starts_with("39.2251223"), "{chutes}");
    let fraction = run("solve chutes", CHUTES).answer();
    assert_eq!(fraction.trim().split('/').map(str::len).collect::<Vec<_>>(), [60, 58]);
}

#[test]
fn decimals_are_read_as_people_write_them() {
    for input in ["1 0.5", "1 .5", "1 +0.5000", "[1,[0.50]]", "1,0.5", "\u{feff}1\r\n\"0.5\"\r\n"] {
        assert_eq!(run("solve biased-coins", input).answer(), "0.5000000000\n", "{input}");
    }
    let refused = [
        ("0,57", "decimal comma"),
        ("0.575", "too many decimal places"),
        ("57", "out of range"),
        ("5e-1", "digits"),
    ];
    for (number, cause) in refused {
        run("solve biased-coins", format!("1 {number}")).fails(2, &[cause, "from 0.01 to 0.99"]);
    }
}

#[test]
fn a_test_has_all_its_places() {
    let folder = Folder::new();
    let input = run("gen biased-coins --size 5", "").answer();
    assert!(input.split_whitespace().skip(1).all(|chance| chance.len() == 4), "{input}");
    folder.write("good.in", input);
    folder.write("short.in", "1\n0.5\n");
    assert_eq!(folder.run("validate biased-coins good.in", "").status, Some(0));
    assert_eq!(folder.run("validate biased-coins short.in", "").status, Some(1));
}

#[test]
fn check_accepts_any_spelling_of_a_number_within_the_tolerance() {
    let accepted = ["5.5", "5.500000005", "5.499999995", "0.55e1"].map(|output| (output, 0, ""));
    verdicts("sushi", "3  1 1 1", &accepted);
    verdicts("sushi", "3  1 1 1", &[("5.500000006", 1, ""), ("5.499999994", 1, "")]);
    verdicts("pig-alone", "", &[("12.545232", 0, ""), ("12.545233", 1, "")]);
}

#[test]
fn what_needs_a_best_play_says_so() {
    let commands =
        ["count", "plays", "explain --moves roll", "explore", "solve --play", "replay --moves roll"];
    for command in commands {
        let (name, flags) = command.split_once(' ').unwrap_or((command, ""));
        run(format!("{name} sushi {flags}").trim(), "1 1").fails(2, &["cannot serve a game with chance"]);
    }
}

#[test]
fn play_rolls_by_its_seed_and_prices_each_choice() {
    let folder = Folder::new();
    folder.write("in", "2");
    let mut faces = Vec::new();
    for seed in 0..12 {
        let told = folder.run(&format!("play stop-or-throw in --seed {seed}"), "throw\nstop\n").answer();
        let face: u8 = told.lines().find_map(|line| line.strip_prefix("rolled ")).unwrap().parse().unwrap();
        // A second throw is worth 3.5.
        let loss = (3.5 - f64::from(face)).max(0.0);
        assert!(told.contains(&format!("stop costs {loss:.6} against best play")), "{told}");
        assert!(told.contains(&format!("the game is over, with {face} point")), "{told}");
        faces.push(face);
    }
    assert!(faces.iter().any(|&face| face < 4) && faces.iter().any(|&face| face > 3), "{faces:?}");
}

#[test]
fn each_value_has_the_tolerance_and_its_ties() {
    let rules = r#"for each k in 1..2
        state x: 0..2
        move a { if chance(3, 7) { x += 1 } }
        move b { if chance(3, 7) { x += 1 } }
        goal x == k
        minimize expected moves
        answer "{move} {best}" within 1e-4
    "#;
    verdicts(rules, "", &[("b 2.333333333\na 4.6667", 0, ""), ("a 2.33333\na 4.66", 1, "k = 2")]);
}

#[test]
fn a_token_after_a_near_number_is_named_by_its_place() {
    let rules = "state x: 0..1\nmove a { x = random(0..1) }\ngoal x == 1\nexpected moves\nanswer \"{best} for 2\" within 1e-6";
    verdicts(rules, "", &[("2.0000001 for 3", 1, "token 3 is 3")]);
}
