//! `bestplay gen`

use std::collections::BTreeSet;

use crate::run::{Folder, run};

fn games() -> Vec<String> {
    let small = |line: &str| match line.split(' ').next().unwrap() {
        // It has no input that could make it small.
        "yahtzee" => "yahtzee --set boxes=2".to_owned(),
        name => name.to_owned(),
    };
    run("games", "").answer().lines().map(small).collect()
}

/// A folder with `my.game`, which has these inputs and one trivial move.
fn with_inputs(inputs: &str) -> Folder {
    let folder = Folder::new();
    let rules = "state x: 0..1 = 0\nmove go { x = 1 }\ngoal x == 1\nminimize moves";
    folder.write("my.game", format!("game \"Mine\"\n{inputs}\n{rules}\n"));
    folder
}

/// The inputs that `--count` writes.
fn batch(folder: &Folder, arguments: &str, count: usize) -> Vec<String> {
    let table = folder.run(&format!("gen {arguments} --count {count} -o ."), "").answer();
    assert_eq!(table.lines().count(), 1 + count, "{table}");
    let inputs = folder.files().into_iter().filter(|name| name.ends_with(".in"));
    let inputs: Vec<_> = inputs.map(|name| folder.read(&name)).collect();
    assert_eq!(inputs.len(), count);
    inputs
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn every_games_inputs_read_back_and_check_accepts_their_answers() {
    for (seed, game) in games().iter().enumerate() {
        let folder = Folder::new();
        let inputs = batch(&folder, &format!("{game} --seed {seed} --size 5"), 4);
        for (number, input) in (1..).zip(inputs) {
            let answer = folder.read(&format!("{number:02}.ans"));
            let solved = folder.run(&format!("solve {game}"), &input);
            assert_eq!((solved.status, &solved.stdout), (Some(0), &answer), "{game}: {input}");
            let outcome = folder.run(&format!("check {game} {number:02}.in - {number:02}.ans"), &answer);
            assert_eq!(outcome.status, Some(0), "{game}: {input}{answer}{}", outcome.stderr);
        }
    }
}

#[test]
fn check_accepts_every_play_that_plays_lists() {
    let checker = |play: &str| play.replace(' ', "\n");
    let labyrinth = |play: &str| format!("YES\n{}\n{}", play.split(' ').count(), play.replace(' ', ""));
    for (game, size, answer) in
        [("checker", 9, &checker as &dyn Fn(&str) -> String), ("labyrinth", 5, &labyrinth)]
    {
        let folder = Folder::new();
        let mut most = 0;
        for input in batch(&folder, &format!("{game} --seed 1 --size {size}"), 25) {
            folder.write("input", &input);
            let plays = folder.run(&format!("plays {game} input --limit 300"), "").stdout;
            most = most.max(plays.lines().count());
            for play in plays.lines() {
                let outcome = folder.run(&format!("check {game} input -"), answer(play));
                assert_eq!(outcome.status, Some(0), "{input}{play}\n{}", outcome.stderr);
            }
        }
        assert!(most > 2, "{game} had too few ties to test");
    }
}

#[test]
fn a_seed_decides_the_input() {
    for game in ["checker", "hide-and-seek", "raiden", "labyrinth", "flights"] {
        let draw = |flags| batch(&Folder::new(), &format!("{game} --size 30 {flags}"), 10);
        let inputs = draw("--seed 1 --threads 1");
        assert_eq!(inputs, draw("--seed 1 --threads 2"));
        assert_ne!(inputs, draw("--seed 2"));
        let one = || run(&format!("gen {game} --size 30 --seed 1"), "").answer();
        assert_eq!(one(), one());
        assert!(BTreeSet::from_iter(inputs).len() >= 8, "{game}");
    }
}

#[test]
fn size_caps_every_number_and_max_reaches_the_cap() {
    for game in ["checker", "hide-and-seek", "raiden", "flights"] {
        let inputs = batch(&Folder::new(), &format!("{game} --size 4"), 30).concat();
        assert_eq!(numbers(&inputs).iter().map(|number| number.abs()).max(), Some(4), "{game}");
    }
    assert!(run("gen labyrinth --size 7 --max", "").answer().starts_with("7 7\n"));
    let folder = with_inputs("cases 1..3\ninput n: 1..40\ninput row[1..n]: 0..9");
    assert_eq!(numbers(&folder.run("gen my.game --max", "").answer()).len(), 1 + 3 * 41);
}

#[test]
fn extremes_and_equal_values_are_common() {
    let pairs: Vec<_> = batch(&Folder::new(), "hide-and-seek", 999).iter().map(|it| numbers(it)).collect();
    assert!(pairs.iter().flatten().all(|point| (0..=100_000).contains(point)));
    for point in [0, 1, 100_000] {
        assert!(pairs.iter().any(|pair| pair.contains(&point)), "{point}");
    }
    assert!(pairs.iter().any(|pair| pair[0] == pair[1]));
}

#[test]
fn most_boards_can_be_finished_but_not_all() {
    let folder = Folder::new();
    batch(&folder, "labyrinth --size 12", 99);
    let closed = (1..=99).filter(|number| folder.read(&format!("{number:02}.ans")) == "NO\n").count();
    assert!((1..30).contains(&closed), "{closed}");
}

#[test]
fn demands_and_assumptions_that_chance_would_miss_are_met() {
    let folder = with_inputs(
        "input order[1..60]: 1..60 distinct\n\
         input for i in 1..200 { low: 1..3, high: 1..3; assume low < high }\n\
         input last[1..5]: 0..1000000\nassume last[1] == 0",
    );
    for input in batch(&folder, "my.game", 5) {
        let lines: Vec<_> = input.lines().map(numbers).collect();
        assert_eq!(BTreeSet::from_iter(&lines[0]).len(), 60);
        assert!(lines[1..=200].iter().all(|pair| pair[0] < pair[1]));
        assert_eq!((lines.len(), lines[201][0]), (202, 0));
    }
}

#[test]
fn a_board_of_pieces_is_built_up() {
    let folder = with_inputs(
        "input row[1..40]: \".abcdef\" some \"a\"\n\
         assume all(i in 1..40: row[i] == '.' or row[i] == row[if i % 2 == 1 { i + 1 } else { i - 1 }])",
    );
    let inputs = batch(&folder, "my.game", 10);
    assert!(inputs.iter().all(|row| row.contains("aa")));
    assert!(inputs.iter().any(|row| row.matches('.').count() < 24), "{inputs:?}");
}

#[test]
fn an_impossible_assumption_is_named() {
    let folder = with_inputs("input n: 1..9\nassume n > 0 \"n is positive\"\nassume n > 10 \"n is large\"");
    folder.run("gen my.game", "").fails(2, &["cannot meet the assumption", "n is large"]);
}

#[test]
fn the_table_of_a_set_takes_a_name_of_any_length() {
    let (folder, name) = (Folder::new(), "n".repeat(70_000));
    folder.write("a.game", format!("input {name}: 1..3, a[1..{name}]: 0..1  goal true  minimize moves"));
    assert_eq!(batch(&folder, "a.game", 3).len(), 3);
}

#[test]
fn count_needs_a_folder() {
    run("gen checker --count 2", "").fails(2, &["--output"]);
    let folder = Folder::new();
    folder.write("file", "");
    folder.run("gen checker --count 2 -o file", "").fails(2, &["cannot make the folder"]);
}

#[test]
fn a_set_of_tests_cannot_go_to_standard_output() {
    let folder = Folder::new();
    folder.run("gen checker --count 2 -o -", "").fails(2, &["must name a folder"]);
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn a_size_can_take_hide_and_seek_past_its_judges_limit() {
    let furthest = |flags: &str| {
        let inputs =
            (0..20).map(|seed| run(&format!("gen hide-and-seek --seed {seed} {flags}"), "").answer());
        inputs
            .collect::<String>()
            .split_whitespace()
            .map(|point| point.parse::<u64>().unwrap())
            .max()
            .unwrap()
    };
    assert!(furthest("") <= 100_000);
    assert!((100_001..=1_000_000_000_000).contains(&furthest("--size 1000000000000")));
}

#[test]
fn each_line_is_as_long_as_it_says() {
    let folder = with_inputs(
        "input n: 1..100000\n\
         input for i in 1..n { k: 0..100000, earlier[1..k]: 1..i - 1 }\n\
         assume sum(i in 1..n: k[i]) <= 2000",
    );
    let mut lengths = BTreeSet::new();
    for input in batch(&folder, "my.game --size 6", 30) {
        for (before, line) in (0..).zip(input.lines().skip(1).map(numbers)) {
            assert_eq!(line[0] as usize, line.len() - 1, "{input}");
            assert!(line[1..].iter().all(|earlier| (1..=before).contains(earlier)), "{input}");
            lengths.insert(line[0]);
        }
    }
    assert_eq!(lengths, BTreeSet::from_iter(0..=6));

    let folder = with_inputs("input n: 1..4\ninput for i in 1..n { t[1..i]: 0..99 distinct }");
    let input = folder.run("gen my.game --max", "").answer().to_owned();
    assert_eq!(input.lines().map(|line| numbers(line).len()).collect::<Vec<_>>(), [1, 1, 2, 3, 4]);
}

#[test]
fn the_lengths_of_lines_keep_to_a_limit_on_their_sum() {
    let lines = "input n: 1..300 input for i in 1..n { k: 0..n, a[1..k]: 1..n }";
    let ahead = "input n: 1..300, k[1..n]: 0..n input for i in 1..n { a[1..k[i]]: 1..n }";
    for (inputs, total) in [
        (format!("{lines} assume sum(i in 1..n: k[i]) <= 2000"), 2000),
        (format!("{lines} assume sum(i in 1..n: len(a[i])) <= 2 * n"), 600),
        (format!("{lines} let edges = sum(i in 1..n: k[i]) assume edges == n - 1"), 299),
        (format!("{ahead} assume sum(i in 1..n: k[i]) == n"), 300),
        (lines.replace("1..n }", "1..n distinct }"), 300),
    ] {
        let input = numbers(&with_inputs(&inputs).run("gen my.game --max --seed 1", "").answer());
        assert_eq!((input[0], input.len()), (300, 301 + total), "{inputs}");
        let batch = batch(&with_inputs(&inputs), "my.game --size 20 --seed 1", 20);
        assert!(batch.iter().filter(|input| numbers(input)[0] > 4).count() > 6, "{inputs}");
    }
}

#[test]
fn grids_and_rows_with_spaces_can_run_to_the_end() {
    for fields in ["w[1..k]: \" ab\"", "w[1..3]: \" ab\"", "g[1..2][1..2]: \"ab\", z: 0..9"] {
        let folder = with_inputs(&format!("input for i in 1..* {{ k: 0..3, {fields} }}"));
        let batch = batch(&folder, "my.game --size 9 --seed 1", 20);
        assert!(batch.iter().any(|input| input.matches('a').count() > 2), "{fields}");
        batch.iter().for_each(|input| assert_eq!(folder.run("solve my.game", input).answer(), "1\n"));
    }
}

#[test]
fn answers_can_be_named_as_online_judge_tools_wants() {
    let kattis = Folder::new();
    let oj = Folder::new();
    batch(&kattis, "hide-and-seek", 2);
    batch(&oj, "hide-and-seek --answer-ext out", 2);
    assert_eq!(kattis.files(), ["01.ans", "01.in", "02.ans", "02.in"]);
    assert_eq!(oj.files(), ["01.in", "01.out", "02.in", "02.out"]);
    assert_eq!([oj.read("02.in"), oj.read("02.out")], [kattis.read("02.in"), kattis.read("02.ans")]);

    let mixed = kattis.run("gen hide-and-seek --seed 1 --count 2 --answer-ext out --force -o .", "");
    assert_eq!(mixed.status, Some(0));
    assert!(mixed.stderr.contains("01.ans are older, and may not fit the new inputs"), "{mixed:?}");
    oj.run("gen hide-and-seek --answer-ext out", "").fails(2, &["--count"]);
}

/// Asserts that the folder holds whole tests only, and that `message` counts them.
#[track_caller]
fn assert_tests_are_whole(folder: &Folder, count: &str, message: &str) {
    let files = folder.files();
    let written = files.len() / 2;
    let width = count.len();
    let pairs = (1..=written).flat_map(|number| ["ans", "in"].map(|end| format!("{number:0width$}.{end}")));
    assert_eq!(files, pairs.collect::<Vec<_>>());
    assert_eq!(message.matches(&format!("wrote {written} of {count} tests to .")).count(), 1, "{message}");
}

#[test]
fn a_set_that_a_limit_or_an_error_stops_says_what_was_written() {
    let folder = Folder::new();
    let outcome = folder.run("gen hide-and-seek --size 9 --count 100000000 -o . --timeout 0.1", "");
    assert_tests_are_whole(&folder, "100000000", &outcome.stderr);
    outcome.fails(3, &["time limit"]);

    let folder = Folder::new();
    std::fs::create_dir(folder.path("03.ans")).unwrap();
    let outcome = folder.run("gen hide-and-seek --count 50 -o .", "");
    std::fs::remove_dir(folder.path("03.ans")).unwrap();
    assert_tests_are_whole(&folder, "50", &outcome.stderr);
    outcome.fails(2, &["wrote 0 of 50", "cannot write"]);
}

#[test]
#[cfg(unix)]
fn a_set_that_a_signal_stops_says_what_was_written() {
    use std::os::unix::process::ExitStatusExt;

    // Most of the time goes on writing, so some of these come between the two files of a test.
    for signal in [2, 15].repeat(5) {
        let folder = Folder::new();
        let words = ["gen", "hide-and-seek", "--size=9", "--count=100000000", "--timeout=60", "-o", "."];
        let mut child = folder.command(&words, "").spawn().unwrap();
        while !folder.path("000000002.in").exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert_tests_are_whole(&folder, "100000000", &String::from_utf8_lossy(&output.stderr));
    }
}

/// The numbers that `--max` gives for each of some seeds.
fn largest(rules: &str) -> Vec<Vec<i64>> {
    let folder = Folder::new();
    folder.write("my.game", rules);
    (0..6)
        .map(|seed| {
            let outcome = folder.run(&format!("gen my.game --max --seed {seed}"), "");
            assert!(outcome.stderr.lines().all(|line| line.contains("short of")), "{outcome:?}");
            numbers(&outcome.stdout)
        })
        .collect()
}

#[test]
fn max_gives_single_numbers_their_greatest_allowed_values() {
    for (inputs, expected) in [
        ("input n: 1..10, m: 1..1000", vec![10, 1000]),
        ("let most = 500 input n: 1..most, m: n..1000", vec![500, 1000]),
        ("input n: 1..900, k: 0..n state used: 0..k", vec![900, 900]),
        ("input a: 1..900, b: 1..900 assume a < b", vec![899, 900]),
        ("input n: 1..1000 assume n % 7 == 0", vec![994]),
        ("input n: 1..1000000 assume n * n <= 1000000", vec![1000]),
    ] {
        for game in ["goal true", "move stop { finish }"] {
            for drawn in largest(&format!("{inputs} {game} minimize moves")) {
                assert_eq!(drawn, expected, "{inputs} {game}");
            }
        }
    }
}

#[test]
fn max_lowers_a_number_for_which_no_play_ends_the_game() {
    let rules =
        "input n: 1..1000 state x: 0..n move hop { require x + 3 <= n; x += 3 } goal x == n minimize moves";
    for drawn in largest(rules) {
        assert!(drawn[0] % 3 == 0 && drawn[0] > 900, "{drawn:?}");
    }
}

#[test]
fn max_keeps_a_start_apart_from_its_goal() {
    let rules = "input n: 2..500, a: 0..499, b: 0..499 state x: 0..n = a
                 move on { x = (x + 1) % n } goal x == b minimize moves";
    for drawn in largest(rules) {
        assert!(drawn[0] == 500 && drawn[1] != drawn[2], "{drawn:?}");
    }
}

#[test]
fn max_lets_no_number_crowd_out_a_size() {
    let rules =
        "input k: 1..99, n: 1..99, a[1..n]: 0..9 assume k + n <= 100 move stop { finish } minimize moves";
    assert!(largest(rules).iter().any(|drawn| drawn[1] > 20));
}

#[test]
fn a_plan_that_the_assumptions_defeat_is_given_up() {
    let folder = with_inputs(
        "input h: 1..30, w: 1..30, g[1..h][1..w]: \".aA\"\n\
         fn has(mark: char) = count(r in 1..h, c in 1..w: g[r][c] == mark)\n\
         assume has('a') <= 1 and has('A') == has('a')",
    );
    let inputs = batch(&folder, "my.game", 12);
    assert!(inputs.iter().all(|it| it.matches('a').count() == it.matches('A').count()));
    assert!(inputs.iter().any(|input| input.starts_with("30 30\n")));
}

#[test]
fn large_graphs_have_a_play_unless_they_are_meant_to_have_none() {
    let folder = Folder::new();
    folder.write("my.game", include_str!("../programs/shortest-path.game"));
    for seed in 0..3 {
        let words = format!("gen my.game --size 1500 --count 36 --seed {seed} -o tests-{seed}");
        let table = folder.run(&words, "").answer();
        let is_meant = |row: &&str| row.ends_with("no play") || row.ends_with("cut off");
        let large: Vec<_> = table.lines().filter(|row| row.contains("largest") && !is_meant(row)).collect();
        assert!(large.len() >= 12 && large.iter().all(|row| !row.contains("no play")), "{table}");
    }
}

#[test]
fn breeding_counts_only_as_far_as_the_answer_shows() {
    let folder = Folder::new();
    let rules = "input n: 1..200000 state x: 0..n move roll(d: 1..6) { x += d; require x <= n }
                 goal x == n count plays answer \"{count % 1000000007}\"";
    folder.write("my.game", rules);
    // The exact counts of the largest input take 2.5 GB.
    batch(&folder, "my.game --memory 300M", 12);
}
