//! Mismatches, limits and lost peers.

use std::io::Read;
use std::net::TcpListener;
use std::time::Duration;

use super::{ENDLESS, Rank, Ranks, spoken_by_first};
use crate::run::run;

#[test]
fn a_mismatch_is_named_on_every_rank() {
    let ranks = Ranks::new(3);
    let rules = "option least: 0..9 = 0\ninput top: 1..99\nstate x: 0..99\nmove up { x += 1 }\ngoal x == top\nminimize moves";
    ranks.folder.write("a.game", rules);
    ranks.folder.write("b.game", rules.replace("+= 1", "+= 2"));
    for (arguments, input, name) in [
        ("count b.game", "4", "the rules"),
        ("count a.game", "6", "the input"),
        ("solve a.game", "4", "the command"),
        ("count a.game --mod 5", "4", "--mod"),
        ("count a.game --set least=1", "4", "--set"),
        ("count a.game --plain", "4", "--plain"),
    ] {
        let usual = |rank| ranks.start(rank, "count a.game", "4");
        for rank in [usual(0), usual(1), ranks.start(2, arguments, input)] {
            rank.wait().fails(2, &["rank 2 (", &format!("differs from rank 0 in {name}\n")]);
        }
    }
}

#[test]
fn another_hosts_file_or_a_rank_started_twice_is_refused() {
    let ranks = Ranks::new(2);
    let longer = Ranks::at([&ranks.addresses[..], &Ranks::new(1).addresses].concat());
    for rank in [ranks.start(0, "solve hanoi", "3 3"), longer.start(1, "solve hanoi", "3 3")] {
        rank.wait().fails(2, &["in the hosts file"]);
    }
    let _taken = TcpListener::bind(&ranks.addresses[1]).unwrap();
    ranks.start(1, "solve hanoi", "3 3").wait().fails(2, &["rank 1 (", "cannot listen"]);
}

#[test]
fn a_missing_rank_is_named_by_all_others() {
    for (missing, patience) in [(0, "--wait 4"), (2, "--timeout 4")] {
        let ranks = Ranks::new(3);
        let present = (0..3).filter(|&rank| rank != missing);
        let started: Vec<_> =
            present.map(|rank| ranks.start(rank, &format!("solve hanoi {patience}"), "3 3")).collect();
        let outcomes: Vec<_> = started.into_iter().map(Rank::wait).collect();
        // The first to give up ends the other.
        assert!(outcomes.iter().any(|outcome| outcome.stderr.contains("did not come within 4.0 s")));
        for outcome in outcomes {
            outcome.fails(3, &[&format!("rank {missing} ({})", ranks.addresses[missing])]);
        }
    }
}

#[test]
fn what_goes_wrong_on_one_rank_is_reported_by_rank_0() {
    let ranks = Ranks::new(3);
    let (search, stack) = ENDLESS;
    let with = |odd: usize, arguments: &str, input: &str| {
        let start = |rank| {
            if rank == odd { ranks.start(rank, arguments, input) } else { ranks.start(rank, search, stack) }
        };
        spoken_by_first((0..3).map(start).collect())
    };
    let tight = format!("{search} --memory 20M");
    with(2, &tight, stack).fails(3, &["memory limit of 20 MB", "on rank 2 ("]);
    with(0, &tight, stack).fails(3, &["memory limit of 20 MB"]);
    with(1, &search.replace("100", "3"), stack).fails(3, &["time limit of 3 s", "on rank 1 ("]);
    with(1, &format!("{search} absent.txt"), "").fails(2, &["absent.txt", "on rank 1 ("]);
}

/// Three ranks that have met, and are at their search.
fn searching(ranks: &Ranks, more: &str) -> Vec<Rank> {
    let started = ranks.start_all(&format!("{} --threads 1 {more}", ENDLESS.0), ENDLESS.1);
    // Rank 0 begins its output once all have come.
    while !ranks.folder.files().iter().any(|name| name.starts_with(".bestplay")) {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(700));
    started
}

#[test]
fn a_rank_that_is_killed_ends_the_others_and_leaves_the_output_file() {
    for killed in [2, 0] {
        let ranks = Ranks::new(3);
        ranks.folder.write("out", "before");
        let mut started = searching(&ranks, "-o out");
        drop(started.remove(killed));
        for rank in started {
            rank.wait().fails(3, &[&format!("error: lost rank {killed} (")]);
        }
        assert_eq!(ranks.folder.read("out"), "before");
        assert!(killed == 0 || ranks.folder.files() == ["hosts", "out"]);
    }
}

#[test]
fn an_answer_that_is_found_is_printed_whole_however_slowly_it_is_read() {
    let ranks = Ranks::new(2);
    let label = "x".repeat(20_000);
    let rules = format!("state x: 0..50\nmove up as \"{label}\" {{ x += 1 }}\ngoal x == 50\nminimize moves");
    ranks.folder.write("long.game", rules);
    let mut started = ranks.start_all("solve long.game --play", "");
    let mut stdout = started[0].child().stdout.take().unwrap();
    let mut answer = vec![0];
    stdout.read_exact(&mut answer).unwrap();
    drop(started.pop());
    std::thread::sleep(Duration::from_secs(3));
    stdout.read_to_end(&mut answer).unwrap();
    assert!(answer == ranks.folder.run("solve long.game --play", "").answer().as_bytes());
    assert_eq!(started.remove(0).wait().answer(), "");
}

#[cfg(unix)]
#[test]
fn a_silent_rank_ends_the_others() {
    use rustix::process::{Pid, Signal, kill_process};
    let ranks = Ranks::new(3);
    let mut started = searching(&ranks, "-o out");
    let mut frozen = started.remove(1);
    kill_process(Pid::from_child(frozen.child()), Signal::STOP).unwrap();
    for rank in started {
        rank.wait().fails(3, &["lost rank 1 (", "silent for 10 s"]);
    }
    kill_process(Pid::from_child(frozen.child()), Signal::CONT).unwrap();
    // It hears why, or finds the connection closed. It must not take the others for silent.
    let outcome = frozen.wait();
    assert!(outcome.stderr.contains("lost rank 1 (") || outcome.stderr.contains("was closed"), "{outcome:?}");
    outcome.fails(3, &[]);
}

#[test]
fn only_the_commands_that_can_be_shared_take_the_flag() {
    run("plays hanoi --hosts hosts --rank 0", "3 3").fails(2, &["unexpected argument"]);
}
