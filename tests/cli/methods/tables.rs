//! Which games get a table, at sizes where the choice is the real one.

use fastrand::Rng;
use serde_json::Value;

use crate::run::Folder;

const ITEMS: &str = "input n: 1..100, limit: 1..1000000000
input for i in 1..n { weight: 1..limit, worth: 1..1000000000000000000 }
maximize value
";
const KNAPSACK: &str = "state seen: 0..n
state load: 0..limit
move skip { seen += 1 }
move take { seen += 1; load += weight[seen]; require load <= limit; value += worth[seen] }
goal seen == n
";

struct Knapsack {
    folder: Folder,
    best: usize,
}

impl Knapsack {
    /// 60 items, of which about half fit.
    fn new(limit: usize, worths: std::ops::RangeInclusive<usize>) -> Knapsack {
        let mut random = Rng::with_seed(14);
        let mut input = format!("60 {limit}\n");
        let mut least_loads = vec![limit + 1; 60 * worths.end() + 1];
        least_loads[0] = 0;
        for _ in 0..60 {
            let weight = random.usize(1..=limit / 15);
            let worth = random.usize(worths.clone());
            input += &format!("{weight} {worth}\n");
            for total in (worth..least_loads.len()).rev() {
                least_loads[total] = least_loads[total].min(least_loads[total - worth] + weight);
            }
        }
        let folder = Folder::new();
        folder.write("in", input);
        folder.write("a.game", format!("{ITEMS}{KNAPSACK}"));
        Knapsack { folder, best: least_loads.iter().rposition(|&load| load <= limit).unwrap() }
    }

    /// Returns the method.
    fn assert_solved(&self, flags: &str) -> Value {
        let found = self.folder.run(&format!("solve a.game in --stats --json {flags}"), "").json();
        assert_eq!(found["best"], self.best.to_string(), "{}", self.folder.read("a.game"));
        found["stats"]["method"].clone()
    }
}

fn stats(rules: &str) -> Value {
    let folder = Folder::new();
    folder.write("a.game", rules);
    folder.run("solve a.game --stats --json", "").json()["stats"].clone()
}

#[test]
fn a_knapsack_gets_its_table_however_it_is_written() {
    let swapped = KNAPSACK.replace("seen: 0..n\nstate load: 0..limit", "load: 0..limit\nstate seen: 0..n");
    let counting_down = "state left: 0..n = n  state room: 0..limit = limit
        move skip { left -= 1 }
        move take { require weight[left] <= room; room -= weight[left]; value += worth[left]; left -= 1 }
        goal left == 0";
    let merged = "state seen: 0..n  state load: 0..limit
        move decide(k: 0..1) { seen += 1; load += k * weight[seen]; require load <= limit; value += k * worth[seen] }
        goal seen == n";
    let in_functions = "state seen: 0..n  state load: 0..limit
        fn fits(item) = not (load + weight[item] > limit)
        fn pack(item) { load += weight[item]; value += worth[item] }
        move decide(takes: bool) { seen += 1; if takes { require fits(seen); pack(seen) } }
        goal seen >= n";
    let jumping = "state last: 0..n  state load: 0..limit
        move take(item: last + 1..n) { last = item; load += weight[item]; require load <= limit; value += worth[item] }
        move stop { finish }";
    for (limit, method) in [(20_000, "table"), (1_000_000_000, "dominance")] {
        let knapsack = Knapsack::new(limit, 1..=1_000);
        for rules in [KNAPSACK, &swapped, counting_down, merged, in_functions, jumping] {
            knapsack.folder.write("a.game", format!("{ITEMS}{rules}"));
            assert_eq!(knapsack.assert_solved(""), method, "{rules}");
        }
    }
}

#[test]
fn ties_between_heavy_items_are_not_all_kept() {
    assert_eq!(Knapsack::new(1_000_000_000, 7..=7).assert_solved("--play --memory 64M"), "dominance");
}

#[test]
fn every_command_gives_by_a_table_what_it_does_without() {
    let Knapsack { folder, .. } = Knapsack::new(3_000, 1..=2);
    folder.write("out", folder.run("solve a.game in --plain", "").answer());
    for command in [
        "solve a.game in",
        "count a.game in",
        "count a.game in --mod 5",
        "plays a.game in --limit 20",
        "plays a.game in --sample 3 --seed 1",
        "replay a.game in --moves take",
        "explain a.game in",
        "check a.game in out",
    ] {
        let outcome = folder.run(&format!("{command} --stats"), "");
        assert!(outcome.stderr.contains("method     table"), "{command}: {}", outcome.stderr);
        let plain = folder.run(&format!("{command} --plain"), "");
        assert_eq!((outcome.status, outcome.stdout), (Some(0), plain.stdout), "{command}");
    }
}

#[test]
fn a_game_that_reaches_few_cells_is_not_swept() {
    let stats = stats(
        "state day: 0..2000  state at: 0..200000
        move wait { day += 1 }
        move leap { day += 1; at += 20000; require at <= 200000; gold += day % 7 }
        goal day == 2000  maximize gold",
    );
    assert!(stats["positions"].as_u64().unwrap() < 50_000, "{stats}");
    assert_eq!(stats["no_table"]["reason"], "too few of its cells are needed");
}

#[test]
fn stats_name_the_line_that_prevented_a_table() {
    let stats = stats(
        "state row: 0..200  state col: 0..200
        move east { require col < 200; col += 1; toll += 1 + row % 3 }
        move south { require row < 200; row += 1; toll += 1 + col % 3 }
        move home { row = 0; col = 0; toll += 1 }
        goal row == 200 and col == 200  minimize toll",
    );
    assert_eq!(stats["no_table"]["line"], 4, "{stats}");
}

#[test]
fn a_table_past_the_memory_limit_is_not_allocated() {
    let knapsack = Knapsack::new(1_000_000_000, 1..=1_000);
    let outcome = knapsack.folder.run("solve a.game in --method table --memory 64M", "");
    outcome.fails(3, &["memory limit"]);

    // Few positions are reached, but more than the trial before a table allows.
    let folder = Folder::new();
    let rules = "state day: 0..3  state at: 0..60000000
        move go(k: 0..1) { day += 1; at += k * 19000000; gold += k } goal day == 3  maximize gold";
    folder.write("a.game", rules);
    assert_eq!(folder.run("count a.game --no-warm-up --memory 64M --json", "").json()["best"], "3");
}

#[test]
fn a_score_past_64_bits_is_an_error_under_a_table_too() {
    let folder = Folder::new();
    folder.write("a.game", format!("{ITEMS}{KNAPSACK}"));
    let items: String = (1..=60).map(|item| format!("{} 1000000000000000000\n", item * 7)).collect();
    folder.run("solve a.game", format!("60 5000\n{items}")).fails(2, &["64 bits"]);
}

#[test]
fn a_row_of_which_plays_use_few_lanes_is_not_filled() {
    let stats = stats(
        "state at: 0..400  state done[1..12]: bool
        move call(e: 1..12 where not done[e]) { way += abs(at - e * 33); at = e * 33; done[e] = true }
        goal all(e in 1..12: done[e])  minimize way",
    );
    assert_eq!(stats["no_table"]["reason"], "too few of its cells are needed", "{stats}");
}

#[test]
fn moves_that_scatter_do_not_each_hold_a_whole_row() {
    let folder = Folder::new();
    let rules = "state turn: 0..2  state at: 0..40000
        move jump(k: 1..600) { turn += 1; at = (at * 7919 + k * 17) % 40000; coins += k % 7 }
        goal turn == 2  maximize coins";
    folder.write("a.game", rules);
    assert_eq!(folder.run("solve a.game --method table --memory 64M --json", "").json()["best"], "12");
}

#[test]
fn many_moves_from_each_position_do_not_make_a_full_table_look_sparse() {
    let stats = stats(
        "state at: 0..20000  move go(k: 1..3000) { at += k; require at <= 20000; gold += k % 7 }
        goal at == 20000  maximize gold",
    );
    assert_eq!(stats["method"], "table", "{stats}");
}
