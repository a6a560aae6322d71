//! A strategy, held to solving each of its positions alone.

use bestplay_puzzle::{Advice, Reach, Solvable, Strategy, Want, Worth};

use super::scores::twin::Map;
use super::{INTERPRETED, budget, for_seeds, parts, read, with_options};

/// So many lines of each strategy are looked at.
const LINES: usize = 12;

fn assert_strategies(write: fn(u64) -> String) {
    let told =
        |advice: Advice| (if let Worth::Is(score) = advice.worth { Some(score) } else { None }, advice.moves);
    let mut ties = 0;
    for_seeds(60, write, |_, rules| {
        let budget = budget(None);
        let Ok(case) = read(rules, "", &budget).map(|case| with_options(&case, INTERPRETED)) else { return };
        let Ok(_) = case.outcome(&Want::SCORE, &budget) else { return };
        for reach in [Reach::BestPlay, Reach::AnyPlay] {
            // An error may lie where no best play comes.
            let Ok(mut strategy) = Strategy::new(&case, reach, &budget) else { continue };
            for _ in 0..LINES {
                let Ok(Some(advice)) = strategy.next_advice() else { break };
                let mut alone = Strategy::new(&case, Reach::One, &budget).unwrap();
                let Ok(expected) = alone.advice(advice.at.clone()) else { continue };
                ties += usize::from(advice.moves.len() > 1);
                assert_eq!(told(advice), told(expected));
            }
        }
    });
    assert!(ties >= 10, "{ties}");
}

#[test]
fn each_line_is_what_its_position_gives_alone() {
    assert_strategies(|seed| Map::random(seed).rules());
}

#[test]
fn so_it_is_with_parts() {
    assert_strategies(parts::generator::game);
}
