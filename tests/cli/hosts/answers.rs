//! Rank 0 prints what one machine prints.

use super::{Ranks, spoken_by_first};
use crate::run::run;

#[track_caller]
fn assert_as_alone(ranks: &Ranks, arguments: &str, input: &str) -> Option<i32> {
    let alone = ranks.folder.run(arguments, input);
    let together = ranks.run(arguments, input);
    assert_eq!(format!("{together:?}"), format!("{alone:?}"), "{arguments} on {input}");
    together.status
}

#[test]
fn seeded_games_get_the_answers_of_one_machine() {
    let mut seed = 0;
    for count in [1, 2, 3, 5] {
        let ranks = Ranks::new(count);
        for (game, size) in [("pancakes", 7), ("hanoi", 5), ("labyrinth", 12), ("sokoban", 6), ("ice", 8)] {
            seed += 1;
            let input = run(&format!("gen {game} --seed {seed} --size {size}"), "").answer();
            let threads = 1 + seed % 2;
            for command in
                ["solve --play", "count --mod 1000 --json", "explore --past-goals", "explore --plain --json"]
            {
                let status =
                    assert_as_alone(&ranks, &format!("{command} {game} --threads {threads}"), &input);
                assert_eq!(status, Some(0));
            }
        }
    }
}

#[test]
fn layers_of_many_rounds_are_shared_evenly() {
    let ranks = Ranks::new(3);
    let stack = "9  4 9 1 7 3 8 2 6 5";
    for command in ["solve pancakes --play", "explore pancakes", "explore pancakes --plain"] {
        assert_as_alone(&ranks, &format!("{command} --threads 1"), stack);
    }
    let stats = &ranks.run("explore pancakes --past-goals --json --stats", stack).json()["stats"];
    assert_eq!((&stats["positions"], &stats["hosts"]["ranks"]), (&362_880.into(), &3.into()));
    assert!((120_960..123_000).contains(&stats["hosts"]["fullest"].as_u64().unwrap()), "{stats}");
    assert!(stats["hosts"]["sent"].as_u64().unwrap() > 362_880, "{stats}");
}

#[test]
fn cases_no_play_and_errors_are_told_by_rank_0() {
    let ranks = Ranks::new(3);
    ranks.folder.write(
        "steps.game",
        "cases *\ninput top: 1..99\nlet gate[i in 0..20] = i % 7\nstate x: 0..99\n\
         move up(k: 2..3) { x += k; require x <= top and gate[x] != 5 }\ngoal x == top\nminimize moves",
    );
    assert_eq!(assert_as_alone(&ranks, "solve steps.game --play", "4 20 9"), Some(0));
    assert_eq!(assert_as_alone(&ranks, "count steps.game", "4 5 9"), Some(1));
    assert_eq!(assert_as_alone(&ranks, "solve steps.game", "4 9 30 6"), Some(2));
    assert_eq!(assert_as_alone(&ranks, "explore steps.game --case 2", "4 30"), Some(2));
    assert_eq!(assert_as_alone(&ranks, "solve steps.game", "4 x"), Some(2));
    assert_eq!(assert_as_alone(&ranks, "solve absent.game", ""), Some(2));
}

#[test]
fn only_rank_0_writes_files() {
    let ranks = Ranks::new(2);
    // The second has unequal costs, so each rank checks the saved position alone.
    let weighted = run("games pancakes", "")
        .answer()
        .replace("}\n}", "}\n cost += k }")
        .replace("minimize moves", "minimize cost");
    ranks.folder.write("weighted.game", weighted);
    for game in ["pancakes", "weighted.game"] {
        let start =
            |name: &str| format!("explore {game} --past-goals --save-hardest {name}.in -o {name}.out");
        let stack = "5  1 2 3 4 5";
        assert_eq!(ranks.folder.run(&start("alone"), stack).answer(), "");
        let both = vec![ranks.start(0, &start("first"), stack), ranks.start(1, &start("second"), stack)];
        assert_eq!(spoken_by_first(both).answer(), "");
        assert_eq!(ranks.folder.read("first.in"), ranks.folder.read("alone.in"));
        assert_eq!(ranks.folder.read("first.out"), ranks.folder.read("alone.out"));
        assert!(!ranks.folder.files().iter().any(|name| name.starts_with("second")));
    }
    for command in ["solve -o", "count -o", "explore -o", "explore --save-hardest"] {
        let outcome = ranks.run(&format!("{command} hosts pancakes"), "3  2 3 1");
        outcome.fails(2, &["hosts is both the input and the output"]);
    }
}

#[test]
fn what_cannot_be_shared_is_refused_with_the_reason() {
    let ranks = Ranks::new(2);
    for (score, reason) in [
        ("cost += k }\nminimize cost", "two moves differ in cost"),
        ("cost += 0 }\nminimize cost", "a move is free"),
        ("cost += 1 }\nmaximize cost", "line 3 may improve the score"),
        ("cost += k }\nminimize moves then cost", "a second score"),
    ] {
        ranks
            .folder
            .write("g.game", format!("state x: 0..9\ngoal x > 5\nmove up(k: 1..2) {{ x += k; {score}"));
        ranks.run("solve g.game", "").fails(2, &["all cost the same", reason]);
        assert_eq!(assert_as_alone(&ranks, "explore g.game", ""), Some(0));
    }
    ranks.run("solve raiden", "1 0 1").fails(2, &["raiden is built in"]);
    ranks.start(0, "solve hanoi --method dijkstra", "3 3").wait().fails(2, &["can only be `bfs`"]);
    ranks.start(2, "solve hanoi", "3 3").wait().fails(2, &["there is no rank 2: hosts lists 2 hosts"]);
    ranks.folder.run("solve hanoi --hosts hosts", "3 3").fails(2, &["--rank"]);
}

#[test]
fn ranks_may_differ_in_what_changes_no_answer() {
    let ranks = Ranks::new(2);
    let first = ranks.start(0, "solve hanoi --threads 3 --stats --json", "4 6\n");
    let second = ranks.start(1, "solve hanoi --threads 2 --memory 1G --interpret --json", "\u{feff}4\r\n6");
    let answer = spoken_by_first(vec![first, second]).json();
    assert_eq!((&answer["best"], &answer["stats"]["hosts"]["threads"]), (&"17".into(), &2.into()));
}

#[test]
fn a_true_promise_is_not_blamed_where_only_the_first_play_is_kept() {
    let ranks = Ranks::new(2);
    let rules =
        "state x: 0..9 move one { x += 1 } move other { x += 1 } hopeless x > 3 goal x == 3 minimize moves";
    ranks.folder.write("twins.game", format!("{rules} answer \"{{longest}}\""));
    assert_eq!(assert_as_alone(&ranks, "solve twins.game", ""), Some(0));
}
