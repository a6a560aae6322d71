use std::collections::BTreeMap;

use bestplay_base::tally::Counting;
use bestplay_engine::plain;

use super::*;
use crate::games::testing::assert_agrees;

fn solve(n: impl Into<UBig>, k: impl Into<UBig>) -> (UBig, UBig, Route) {
    let approach = Approach::new(&n.into(), &k.into(), &Budget::default()).unwrap();
    (approach.best(), approach.count(&Counting::Exact, &Budget::default()).unwrap(), approach.first_route())
}

fn assert_matches_search(n: u32, k: u32, end: u32) {
    let line = Line { from: UBig::from(n), to: UBig::from(k), end: None };
    let case = Chase { line, choice: Choice::Automatic };
    let game = Line { from: n, to: k, end: Some(end) };
    let (play, answer) = assert_agrees(&case, &Playable::start(&case), &game, n, Aim::Least).unwrap();
    assert_eq!(play, answer.play, "{n} {k}");
}

#[test]
fn the_known_answers_hold() {
    let ten = UBig::from(10u8);
    for (n, k, seconds, count) in [
        (5u32, UBig::from(17u8), 4u32, 2u32),
        (1, 4u8.into(), 2, 2),
        (0, 3u8.into(), 3, 2),
        (7, 7u8.into(), 0, 1),
        (0, ten.pow(5), 22, 8),
        (100_000, UBig::ZERO, 100_000, 1),
        (0, ten.pow(18), 76, 48),
        (1, ten.pow(100), 413, 6_193_152),
    ] {
        let (best, ways, route) = solve(n, k);
        assert_eq!((best, ways, route.length()), (seconds.into(), count.into(), seconds.into()));
    }
}

#[test]
fn a_walk_of_ten_to_the_eighteen_moves_is_produced_lazily() {
    let (best, _, route) = solve(10u64.pow(18), 0u8);
    assert_eq!((best, route.length()), (10u64.pow(18).into(), 10u64.pow(18).into()));
    assert_eq!(route.iter().take(3).collect::<Vec<_>>(), [rules::BACK; 3]);
}

#[test]
fn halving_agrees_with_the_plain_engine() {
    for (n, k) in (0..24).flat_map(|n| (0..140).map(move |k| (n, k))) {
        assert_matches_search(n, k, 2 * n.max(k) + 4);
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let n = random.u32(..3000) >> random.u32(..12);
        let k = random.u32(..3000);
        assert_matches_search(n, k, 2 * n.max(k) + 4);
    }
}

#[test]
fn the_judges_confined_line_gives_the_same_answers() {
    for (n, k) in [(0, 100_000), (3, 99_999), (50_001, 100_000), (50_001, 99_999), (100_000, 0)] {
        assert_matches_search(n, k, 100_000);
    }
}

/// The recurrence on whole numbers: walk straight, or double last and then step at most once.
fn by_recurrence(n: &UBig, k: &UBig, known: &mut BTreeMap<UBig, (UBig, UBig)>) -> (UBig, UBig) {
    if k <= n || k.is_one() {
        return (n.max(k) - n.min(k), UBig::ONE);
    }
    if !known.contains_key(k) {
        let mut options = vec![(k - n, UBig::ONE)];
        let odd = k % 2u8;
        for up in 0..=odd {
            let (seconds, ways) = by_recurrence(n, &(k / 2u8 + up), known);
            options.push((seconds + 1u8 + odd, ways));
        }
        let best = options.iter().map(|option| option.0.clone()).min().unwrap();
        let ways = options.iter().filter(|option| option.0 == best).map(|option| &option.1).sum();
        known.insert(k.clone(), (best, ways));
    }
    known[k].clone()
}

#[test]
fn long_numbers_agree_with_the_recurrence_and_their_plays_arrive() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..60 {
        let mut bytes = vec![0; random.usize(9..250)];
        random.fill(&mut bytes);
        let k = UBig::from_le_bytes(&bytes);
        let n = if round % 2 == 0 {
            UBig::from(random.u8(..))
        } else {
            (&k >> random.usize(..64)) + random.u8(..4)
        };
        let (best, ways, route) = solve(n.clone(), k.clone());
        let expected = by_recurrence(&n, &k, &mut BTreeMap::new());
        assert_eq!((&best, &ways), (&expected.0, &expected.1));

        let line = Line { from: n, to: k, end: None };
        assert_eq!(plain::replay(&line, &route.iter().collect::<Vec<_>>()), i128::try_from(best).ok());
        let modulo = Approach::new(&line.from, &line.to, &Budget::default()).unwrap();
        assert_eq!(
            modulo.count(&Counting::Modulo(1009u16.into()), &Budget::default()),
            Ok((ways % 1009u16).into())
        );
    }
}
