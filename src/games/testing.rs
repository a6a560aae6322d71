//! Holds a tuned solver against the plain engine.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::Score;
use bestplay_base::tally::Counting;
use bestplay_engine::game::Game;
use bestplay_engine::plain;
use bestplay_puzzle::{Case, Position, Want};
use dashu_int::UBig;

/// Checks the score and the counts from a position, and returns the tuned play and the plain answer.
pub(super) fn assert_agrees<G: Game<Move = u32>>(
    case: &dyn Case,
    from: &Position,
    game: &G,
    state: G::State,
    aim: Aim,
) -> Option<(Vec<u32>, plain::Answer<u32>)> {
    let solve =
        |play, count| case.solve(from, &Want { play, count, ..Want::SCORE }, &Budget::default()).unwrap();
    let expected = plain::solve_from(game, state, aim).unwrap();
    let best = expected.as_ref().map(|answer| Score::from(answer.best));
    assert_eq!(solve(false, None).map(|solved| solved.best), best);

    let moduli = [UBig::ONE, UBig::from(7u8), UBig::from(u64::MAX), UBig::from(u64::MAX) + 6u8];
    for counting in moduli.map(Counting::Modulo).into_iter().chain([Counting::Exact]) {
        let count = expected.as_ref().map(|answer| counting.reduce(answer.count.number().unwrap().clone()));
        let found = solve(false, Some(counting)).map(|solved| (solved.best, solved.count.unwrap()));
        assert_eq!(found, best.clone().zip(count.map(Count::finite)));
    }

    if *from == case.start() {
        let listed = case.graph(&Budget::default()).unwrap().map(|(best, graph)| {
            let plays: Vec<Vec<_>> = graph.plays().take(40).map(|route| route.iter().collect()).collect();
            (best, graph.count(&Counting::Exact, &Budget::default()).unwrap(), plays)
        });
        // Listing the plain way takes the square of a play's length.
        let is_short = expected.as_ref().is_none_or(|answer| answer.play.len() < 1000);
        let wanted =
            expected.as_ref().filter(|_| is_short).map(|it| (it.best.into(), it.count.clone(), it.plays(40)));
        assert_eq!(listed.filter(|_| is_short), wanted);
    }

    let solved = solve(true, None);
    assert_eq!(solved.as_ref().map(|solved| solved.best.clone()), best);
    Some((solved?.route.unwrap().iter().collect(), expected?))
}
