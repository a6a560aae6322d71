//! Dominance, derived deadlines and bounds, the beam and the depth-first play, held to `--plain` without promises.

use bestplay_base::tuning::{PruningTuning, Tuning};
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Playable, Solvable, Want};
use bestplay_solve::compiled::Trust;
use fastrand::Rng;

use super::answers::{Tally, answers};
use super::{budget, case, for_seeds};

const PRUNING: Choice = Choice::Only(Method::Pruning);
/// The planner tries `pruning` on the smallest games.
const EAGER: Tuning =
    Tuning { pruning: PruningTuning { fewest_indexes: 0, ..Tuning::TINY.pruning }, ..Tuning::TINY };

fn list(random: &mut Rng, len: usize, values: std::ops::Range<i64>) -> String {
    format!("{:?}", (0..len).map(|_| random.i64(values.clone())).collect::<Vec<_>>())
}

/// A round trip with windows of time. About half have a line that spoils a resource, a deadline or a bound, or that fails.
fn route(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut rules = String::new();
    for (name, len, values) in
        [("road", 36, 0..5), ("toll", 36, 0..4), ("opens", 5, 0..9), ("closes", 5, 6..24)]
    {
        rules += &format!("let {name} = {}\n", list(random, len, values));
    }
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let (state, time, passing) = match pick(&["rising", "rising", "falling"]) {
        "rising" => (
            "time: 0..40",
            "time",
            pick(&["time = max(time + d, opens[j])", "time += d", "if d > 0 { time = min(40, time + d) }"]),
        ),
        _ => ("fuel: 0..40 = 40", "(40 - fuel)", pick(&["fuel -= d", "fuel = min(fuel - d, 40 - opens[j])"])),
    };
    let (unseen, mark, start) = match pick(&["set", "set", "clear"]) {
        "set" => ("not seen[j]", "seen[j] = true", "false"),
        _ => ("seen[j]", "seen[j] = false", "true"),
    };
    let test =
        pick(&["_ + d <= closes[j]", "not (_ + d > closes[j])", "closes[j] - d > _", "in_time(_ + d, j)"]);
    let points = pick(&[
        "cost += d",
        "cost += toll[6 * at + j]",
        "cost += d + _ / 8",
        "if _ > 7 { cost += 2 }; cost += 1",
    ]);
    let twist = pick(&[
        "",
        "",
        "",
        "",
        "",
        "",
        "require j != 2 or _ >= 3",
        "require _ != 4",
        "if _ < 3 { cost += 4 }",
        "cost += (40 - _) / 12",
        "if j == 3 { cost -= 3 }",
        "if j == 4 { seen[1] = not seen[1] }",
        "if j == 2 { seen[5] = seen[2] }",
        "cost += opens[1 + _ % 5]",
        "cost += 6 / (25 - 2 * _ + j) + 6",
        "if _ == 9 and j == 1 { finish }",
        "require j != 1 or seen[3]",
    ]);
    let further = pick(&[
        "",
        "",
        "",
        "move back { require at == 2; at = 0 }",
        "move skip(j: 1..2) { require #; cost += 5; @ }",
        "move rest { require at == 3; cost += 2; $ }",
    ]);
    let reset = if time == "time" { "time = 0" } else { "fuel = 40" };
    let end = pick(&[
        "goal all(j in 1..5: not (#))",
        "goal not any(j in 1..4: #)",
        "goal all(j in 1..5: not (#)) and _ <= 14",
        "goal count(j in 1..5: #) <= 1",
        "move home { require all(j in 1..5: not (#)); cost += road[6 * at + 6]; finish }",
        "goal all(j in 1..5: not (#))\nmove leave { require at == 4; cost += 9; finish }",
    ]);
    let objective = pick(&[
        "minimize cost",
        "minimize cost",
        "minimize cost",
        "minimize cost then moves",
        "maximize cost",
    ]);
    let moves = format!(
        "move visit(j: 1..5) {{ let d = road[6 * at + j]\nrequire # and {test}\n{points}\n{passing}\n@\nat = j\n{twist} }}\n{further}\n{end}"
    );
    let moves = moves.replace(" _", &format!(" {time}")).replace("(_", &format!("({time}"));
    let moves = moves.replace('#', unseen).replace('@', mark).replace('$', reset);
    format!(
        "{rules}state seen[1..5]: bool = {start}, at: 0..5, {state}\nfn in_time(t, j) = t <= closes[j]\n{moves}\n{objective}"
    )
}

/// A walk on a graph with cycles, within two budgets.
fn walk(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut rules = String::new();
    for (name, values) in [("to", 1..8), ("price", 0..4), ("length", i64::from(seed.is_multiple_of(2))..5)] {
        rules += &format!("let {name} = {}\n", list(random, 21, values));
    }
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let twist = pick(&[
        "",
        "",
        "if k == 2 { require not used; used = true; cost -= length[e] }",
        "if k == 2 { require used }; if k == 1 { used = true }",
        "if k == 3 { used = spent > 4 }",
        "require k <= 3 - spent / 5",
    ]);
    let goal = pick(&[
        "at == 7",
        "at == 7",
        "at == 7 and spent <= 6",
        "at == 7 and spent >= 6",
        "at >= 6 and not used",
    ]);
    format!(
        "{rules}state at: 1..7, spent: 0..9, used: bool\nmove go(k: 1..3) {{ let e = 3 * at - 3 + k\nspent += price[e]\nrequire spent <= 9\n\
         cost += length[e]\nat = to[e]\n{twist} }}\ngoal {goal}\n{}",
        pick(&["minimize cost", "minimize cost", "minimize cost", "maximize cost"])
    )
}

/// A knapsack with a true upper bound, or stations to fill with a true lower one.
fn estimated(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let lists = format!("let w = {}\nlet v = {}\n", list(random, 6, 1..6), list(random, 6, -2..5));
    lists
        + match random.u8(..3) {
            0 => {
                "state i: 0..6, load: 0..11\nmove skip { require i < 6; i += 1 }\n\
                 move take { require i < 6; i += 1; load += w[i]; require load <= 11; worth += v[i] }\n\
                 goal i == 6\nmaximize worth\nestimate sum(k in i + 1..6 where w[k] + load <= 11: max(0, v[k]))"
            }
            1 => {
                "state done[1..6]: bool, at: 0..6\nmove go(j: 1..6) { require not done[j]; done[j] = true; worth -= (at + w[j]) % 3; at = j }\n\
                 goal all(j in 1..6: done[j])\nmaximize worth\nestimate 0"
            }
            _ => {
                "state done[1..6]: bool, idle: 0..7\nmove task(j: 1..6) { require not done[j] and w[j] <= idle; done[j] = true; idle -= w[j] }\n\
                 move open { require idle < 7; idle = 7; stations += 1 }\ngoal all(j in 1..6: done[j])\nminimize stations\n\
                 estimate max(0, (sum(j in 1..6 where not done[j]: w[j]) - idle + 6) / 7)"
            }
        }
}

/// Peg solitaire on a ring.
fn pegs(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let holes = list(random, 9, 0..4);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    format!(
        "let hole = {holes}\nlet filled[p in 0..8] = hole[p + 1] > 0\nstate peg[0..8]: bool = filled\n\
         move jump(p: 0..8, d: 1..8) {{ let q = (p + d) % 9; let r = (q + d) % 9\nrequire d % 4 != 3 and peg[p] and peg[q] and not peg[r]\n{} }}\n{}\ngoal {}\n{}",
        pick(&["swap(peg[p], peg[r]); peg[q] = false", "peg[p] = false; peg[q] = false; peg[r] = true"]),
        pick(&[
            "",
            "",
            "",
            "move lift { require peg[0] and peg[1]; peg[0] = false; peg[1] = false }",
            "move slide { swap(peg[0], peg[4]) }"
        ]),
        pick(&[
            "count(p in 0..8: peg[p]) == 1",
            "all(p in 0..8: peg[p] == (p == 4))",
            "count(p in 0..5: peg[p]) == 1",
            "peg[2] and not peg[3]"
        ]),
        pick(&["minimize moves", "minimize moves", "count plays"]),
    )
}

/// Returns in how many games `pruning` has answered, and the paths that it took.
fn compare(seeds: u64, game: fn(u64) -> String) -> (u64, Tally) {
    let (mut answered, tally) = (0, Tally::default());
    for_seeds(seeds, game, |_, rules| {
        let case = case(rules);
        let truth = case.trusting(Trust::NONE);
        let plain = answers(&truth, Choice::Plain, &budget(None));
        let listening = budget(None).with_listener(&tally);
        match answers(&case, PRUNING, &listening) {
            Err(refusal) if refusal.contains("cannot be used") => {}
            Err(_) => assert!(plain.is_err()),
            found => {
                answered += 1;
                assert_eq!(found, plain);
            }
        }
        let chosen = answers(&case, Choice::Automatic, &listening.tuned(&EAGER));
        assert!(plain.is_err() || chosen == plain, "{chosen:?}\n{plain:?}");

        let start = case.start();
        let found = case.query(&start, Objective::FIRST, &budget(None), |game| game.good_play()).unwrap();
        if let (Ok(best), Some(bound)) = (truth.solve(&start, &Want::SCORE, &budget(None)), found.bound) {
            assert!(best.is_none_or(|best| !case.scoring().aim().prefers(best.best.first, bound.into())));
        }
    });
    (answered, tally)
}

#[test]
fn routes_keep_their_score_count_and_plays() {
    let (answered, tally) = compare(200, route);
    assert!(answered > 60, "{answered}");
    for path in ["dominated label", "derived hopeless", "derived bound", "first play, depth first"] {
        assert!(tally.taken(path) > 30, "{path}");
    }
    assert!(tally.0.lock().unwrap()[&("pruning", false)] > 50);
}

#[test]
fn walks_with_cycles_keep_their_score_count_and_plays() {
    let (answered, tally) = compare(120, walk);
    assert!(answered > 40 && tally.taken("dominated label") > 30, "{answered}");
}

#[test]
fn a_true_estimate_changes_no_answer_under_either_aim() {
    let (answered, tally) = compare(60, estimated);
    assert!(answered >= 60 && tally.taken("beaten by a play") > 30, "{answered}");
}

#[test]
fn where_all_plays_tie_the_first_is_found_depth_first() {
    assert!(compare(80, pegs).1.taken("any play") > 20);
}
