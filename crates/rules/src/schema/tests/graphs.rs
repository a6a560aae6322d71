use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_input::{Settings, draw_case};
use bestplay_text::Reader;
use fastrand::Rng;

use super::{ANY, LARGEST, Seen, draw, load, read, read_from, shrunk, within};

type Edge = [i64; 2];

/// Each set of properties, as it is written.
fn kinds() -> impl Iterator<Item = String> {
    (0..16).map(|set| {
        let all = ["directed", "simple", "connected", "acyclic"].into_iter().enumerate();
        all.filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, word)| word).collect::<Vec<_>>().join(" ")
    })
}

fn rules(vertices: &str, edges: &str, kind: &str) -> String {
    format!(
        "input n: {vertices}, m: {edges} input for i in 1..m {{ a: 1..n, b: 1..n }} graph (a, b) on 1..n {kind}"
    )
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The first number, and the first two of each later line.
fn parsed(text: &str) -> (i64, Vec<Edge>) {
    let lines: Vec<_> = text.lines().map(numbers).collect();
    (lines[0][0], lines[1..].iter().map(|line| [line[0], line[1]]).collect())
}

fn distances(start: i64, edges: &[Edge], is_directed: bool) -> BTreeMap<i64, usize> {
    let mut next = BTreeMap::<i64, Vec<i64>>::new();
    for &[a, b] in edges {
        next.entry(a).or_default().push(b);
        next.entry(b).or_default().extend((!is_directed).then_some(a));
    }
    let mut distances = BTreeMap::new();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((at, distance)) = queue.pop_front() {
        if *distances.entry(at).or_insert(distance) == distance {
            queue.extend(next.remove(&at).unwrap_or_default().into_iter().map(|to| (to, distance + 1)));
        }
    }
    distances
}

fn highest_degree(edges: &[Edge]) -> usize {
    let mut ends = edges.concat();
    ends.sort_unstable();
    ends.chunk_by(i64::eq).map(<[_]>::len).max().unwrap_or(0)
}

/// The number after each `before` in `message`.
fn named(message: &str, before: &str) -> Vec<i64> {
    let number = |rest: &str| rest.split([']', ' ']).next().unwrap().parse().ok();
    message.split(before).skip(1).filter_map(number).collect()
}

#[test]
fn a_graph_is_refused_as_the_definitions_say_and_for_a_true_reason() {
    let mut random = Rng::with_seed(1);
    let mut seen = Seen::default();
    for kind in kinds() {
        let is_directed = kind.contains("directed");
        let schema = load(&format!(
            "input low: -9..9, high: -9..9223372036854775807, m: 0..99
             input for i in 1..m {{ a: -99..9223372036854775807, b: -99..9223372036854775807 }}
             graph (a, b) on low..high {kind}"
        ));
        let mut accepted = 0;
        for _ in 0..500 {
            let low = random.i64(-3..3);
            let count = random.i64(0..7);
            let is_sparse = random.u8(..4) == 0;
            let high = if is_sparse { i64::MAX } else { low + count - 1 };
            let end = |random: &mut Rng| match random.u8(..60) {
                0 => low - 1,
                1..20 if is_sparse => high - random.i64(0..2),
                _ => low + random.i64(0..count.max(1)),
            };
            let edges: Vec<_> =
                (0..random.i64(0..count + 2)).map(|_| [end(&mut random), end(&mut random)]).collect();
            let lines: String = edges.iter().map(|[a, b]| format!("{a} {b}\n")).collect();
            let text = format!("{low} {high} {}\n{lines}", edges.len());
            let Err(message) = read(&schema, text.as_bytes()) else {
                accepted += 1;
                continue;
            };
            let blamed: Vec<_> = named(&message, "a[").iter().map(|&number| number as usize - 1).collect();
            let (reason, is_true) = match blamed[..] {
                [] => {
                    ("cut off", !distances(low, &edges, false).contains_key(&named(&message, "vertex ")[0]))
                }
                [at, earlier] => {
                    let [a, b] = edges[earlier];
                    ("repeats", earlier < at && (edges[at] == [a, b] || !is_directed && edges[at] == [b, a]))
                }
                [at] if message.contains("leaves") => {
                    ("leaves", edges[at].iter().any(|it| !(low..=high).contains(it)))
                }
                [at] if message.contains("loop") => ("loop", edges[at][0] == edges[at][1]),
                [at] => {
                    ("cycle", distances(edges[at][1], &edges[..at], is_directed).contains_key(&edges[at][0]))
                }
                _ => panic!("{message}"),
            };
            assert!(is_true && message.contains(reason), "{kind}\n{text}{message}");
            seen.note(reason, is_sparse);
        }
        assert!((40..480).contains(&accepted), "{kind}: {accepted} were accepted");
    }
    seen.assert_all(&["cut off", "repeats", "leaves", "loop", "cycle"]);
}

#[test]
fn every_small_graph_on_three_vertices_is_drawn_and_no_invalid_one() {
    for kind in kinds() {
        let schema = load(&rules("3..3", "0..2", &kind));
        let all: Vec<_> = (0..9).map(|pair| format!("{} {}\n", 1 + pair / 3, 1 + pair % 3)).collect();
        let mut texts = vec!["3 0\n".to_owned()];
        for first in &all {
            texts.push(format!("3 1\n{first}"));
            texts.extend(all.iter().map(|second| format!("3 2\n{first}{second}")));
        }
        let valid: BTreeSet<_> =
            texts.iter().filter_map(|text| read(&schema, text.as_bytes()).ok()).collect();
        // A loop beside another edge is too rare to wait for in every arrangement.
        let is_common = |text: &&String| {
            let (_, edges) = parsed(text);
            edges.len() < 2 || edges.iter().all(|[a, b]| a != b)
        };
        let mut missing: BTreeSet<_> = valid.iter().filter(is_common).collect();
        for seed in 0..50_000 {
            let text = draw(&schema, ANY, seed);
            assert!(valid.contains(&text), "{kind}\n{text}");
            missing.remove(&text);
            if missing.is_empty() {
                break;
            }
        }
        assert!(missing.is_empty(), "{kind}: {missing:?}");
    }
}

#[test]
fn the_largest_graphs_have_as_many_vertices_and_edges_as_can_be() {
    for kind in kinds() {
        let says = |word: &str| kind.contains(word);
        let is_forest = says("acyclic") && !says("directed");
        let pairs = if says("directed") && !says("acyclic") { 40 * 39 } else { 40 * 39 / 2 };
        let dense = if is_forest {
            39
        } else if says("simple") {
            pairs
        } else {
            3000
        };
        let sparse = if says("connected") { 3001 } else { 1_000_000_000 };
        for (vertices, expected) in [("1..40", (40, dense)), ("1..1000000000", (sparse, 3000))] {
            let schema = load(&rules(vertices, "1..3000", &kind));
            let edges_first = rules(vertices, "1..3000", &kind)
                .replace(&format!("n: {vertices}, m: 1..3000"), &format!("m: 1..3000, n: {vertices}"));
            for seed in 0..4 {
                let (n, edges) = parsed(&draw(&schema, LARGEST, seed));
                assert_eq!((n, edges.len() as i64), expected, "{kind}");
                let sizes = numbers(&draw(&load(&edges_first), LARGEST, seed));
                assert_eq!((sizes[1], sizes[0]), expected, "{kind}, with the edges first");
            }
        }
    }
}

#[test]
fn small_graphs_of_every_kind_are_valid_by_the_definitions() {
    for kind in kinds() {
        let schema = load(&rules("1..100", "1..100", &kind));
        for seed in 0..100 {
            let size = 1 + seed / 4;
            let text = draw(&schema, within(size), seed);
            assert_eq!(read(&schema, text.as_bytes()).as_ref(), Ok(&text));
            assert!(numbers(&text).iter().all(|&it| it as u64 <= size.max(2)), "{kind}, size {size}\n{text}");
        }
    }
}

#[test]
fn trees_come_in_every_shape() {
    let schema = load(
        "input n: 200..200 input for i in 1..n - 1 { a: 1..n, b: 1..n } graph (a, b) on 1..n connected acyclic",
    );
    let mut seen = Seen::default();
    for seed in 0..100 {
        let (_, edges) = parsed(&draw(&schema, ANY, seed));
        let from_first = distances(1, &edges, false);
        let depth = from_first.values().copied().max().unwrap();
        let degree = highest_degree(&edges);
        assert_eq!((from_first.len(), edges.len()), (200, 199));
        seen.note("path", degree == 2);
        seen.note("star", degree == 199);
        seen.note("deep", degree > 2 && depth > 40);
        seen.note("shallow", (4..20).contains(&degree) && depth < 15);
        seen.note("binary", degree == 3 && depth == 7);
    }
    seen.assert_all(&["path", "star", "deep", "shallow", "binary"]);
}

#[test]
fn directed_graphs_come_in_every_shape() {
    let mut seen = Seen::default();
    for kind in ["directed", "directed simple acyclic"] {
        let schema = load(&rules("60..60", "50..2000", kind));
        let mut solvable = 0;
        for seed in 0..200 {
            let (n, edges) = parsed(&draw(&schema, ANY, seed));
            let distance = distances(1, &edges, true).get(&n).copied();
            let rising = edges.iter().filter(|[a, b]| a < b).count();
            solvable += usize::from(distance.is_some());
            if kind == "directed" {
                seen.note("loop", edges.iter().any(|[a, b]| a == b));
                seen.note("parallel", edges.iter().collect::<BTreeSet<_>>().len() < edges.len());
                seen.note("both ways", edges.iter().any(|&[a, b]| a != b && edges.contains(&[b, a])));
            } else {
                seen.note("complete", edges.len() == 60 * 59 / 2);
                seen.note("in order", rising == edges.len());
                seen.note("shuffled", (edges.len() / 3..edges.len() * 2 / 3).contains(&rising));
                seen.note("far", distance > Some(15));
                seen.note("apart", distances(1, &edges, false).len() < 60);
            }
        }
        assert!((100..200).contains(&solvable), "{kind}: {solvable} have a path");
    }
    seen.assert_all(&["loop", "parallel", "both ways", "complete", "in order", "shuffled", "far", "apart"]);
}

#[test]
fn graphs_are_built_at_full_size_within_what_else_the_rules_say() {
    let sizes = "input n: 2..2000, m: 1..3000";
    let records = |fields: &str, kind: &str| {
        format!("{sizes} input for i in 1..m {{ {fields} }} graph (a, b) on 1..n {kind}")
    };
    let tree = |fields: &str, kind: &str| {
        format!(
            "input n: 2..2000 input for i in 2..n {{ {fields} }} graph (a, b) on 1..n connected acyclic {kind}"
        )
    };
    let cases = [
        (records("a: 1..n - 1, b: a + 1..n", "simple connected"), 3001),
        (records("a: 1..n, b: a + 1..n", "directed simple connected"), 3001),
        (records("a: 2..n, b: 1..a - 1", "directed acyclic connected"), 3001),
        (records("a: 1..n, b: 1..n; assume a != b", "directed connected"), 3001),
        (records("w: 1..9, b: 1..n, a: 1..n, x: a..a + w; assume x % 2 == 0", "simple connected"), 3001),
        (records("a: 1..n / 2, b: n / 2 + 1..n", "simple connected"), 3001),
        (records("a: 1..n, b: 1..n; assume (a + b) % 2 == 1", "directed acyclic simple"), 3001),
        (records("a: 1..n, b: 1..n", "simple connected assume all(i in 1..m: a[i] > b[i])"), 3001),
        (tree("a: 1..i - 1, b: i..i", ""), 2000),
        (tree("a: 1..n, b: 1..n distinct", "directed"), 2000),
        (format!("{sizes} input a[1..m]: 1..n input b[1..m]: 1..n graph (a, b) on 1..n simple connected"), 3),
        (format!("{sizes} input for i in 1..m {{ a: 0..n - 1, b: 0..n - 1 }} graph (a, b) on 0..n - 1 acyclic"), 2000),
        ("input n: 2..2000 input for i in 1..* { a: 1..n, b: 1..n } graph (a, b) on 1..n connected acyclic".into(), 2000),
    ];
    for (declarations, lines) in cases {
        println!("{declarations}");
        let schema = load(&declarations);
        for seed in 0..5 {
            let text = draw(&schema, LARGEST, seed);
            assert_eq!((numbers(&text)[0], text.lines().count()), (2000, lines));
            read_from(&schema, Reader::new("in", text.as_bytes()).unwrap()).unwrap();
            draw(&schema, within(1 + seed), seed);
        }
    }
    let rising = "input n: 1..40, m: 0..3000 input for i in 1..m { a: 1..n, b: a + 1..n } graph (a, b) on 1..n directed simple";
    assert_eq!(numbers(&draw(&load(rising), LARGEST, 0))[..2], [40, 780]);
    let lettered =
        "input m: 1..999 input for i in 1..m { a: 'A'..'Z', b: 'A'..'Z' } graph (a, b) on 'A'..'Z' simple";
    assert!(draw(&load(lettered), LARGEST, 0).starts_with("325\n"));
}

#[test]
fn a_graph_that_cannot_exist_is_named() {
    let schema = load(&rules("1..4", "7..9", "simple"));
    let drawn = draw_case(&schema, &Settings::default(), ANY, &mut Random::new(0), &Budget::default());
    assert!(format!("{:?}", drawn.err()).contains("graph (a, b) on 1..n simple"));
}

#[test]
fn graphs_shrink_to_the_part_that_matters() {
    let has_fork = |text: &str| {
        let (_, edges) = parsed(text);
        let pairs: BTreeSet<_> =
            edges.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        highest_degree(&pairs.into_iter().collect::<Vec<_>>()) >= 3
    };
    for kind in kinds() {
        let schema = load(&rules("1..1000000000", "0..300", &kind));
        let failing = (0..).map(|seed| draw(&schema, LARGEST, seed)).filter(|text| has_fork(text));
        for text in failing.take(2) {
            let (small, tests) = shrunk(&schema, &text, has_fork);
            let (n, edges) = parsed(&small);
            assert!(n == 4 && edges.len() == 3 && tests < 400, "{kind}: {tests} tests gave\n{small}");
        }
    }
}

#[test]
fn weights_and_places_stay_with_their_edges_and_vertices() {
    let schema = load(
        "input n: 2..300 input for i in 1..n - 1 { a: 1..n, b: a + 1..n, w: 0..1000 }
         graph (a, b) on 1..n connected acyclic input colour[1..n]: 0..1000 input home: 1..n",
    );
    // Home has the colour 777, and lies on an edge of that weight.
    let fails = |text: &str| {
        let lines: Vec<_> = text.lines().map(numbers).collect();
        let [_, edges @ .., colours, home] = &lines[..] else { panic!("{text}") };
        colours[home[0] as usize - 1] == 777
            && edges.iter().any(|it| it[2] == 777 && it[..2].contains(&home[0]))
    };
    for seed in 0..5 {
        let mut lines: Vec<_> = draw(&schema, LARGEST, seed).lines().map(numbers).collect();
        let home = lines[150][1];
        lines[150][2] = 777;
        lines[300][home as usize - 1] = 777;
        lines[301] = vec![home];
        let text: String =
            lines.iter().map(|line| format!("{line:?}\n").replace(['[', ',', ']'], "")).collect();
        let (small, _) = shrunk(&schema, &text, fails);
        assert!(small.starts_with("2\n1 2 777\n"), "{small}");
    }
}
