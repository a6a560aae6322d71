use std::collections::BTreeSet;

use bestplay_input::Scale;
use fastrand::Rng;

use super::{ANY, LARGEST, Seen, draw, load, read, shrunk, within};

const PAIR: &str = "input s: word 1..300 of 'a'..'z' input t: word 1..300 of 'a'..'z'";

const DECLARATIONS: [&str; 12] = [
    PAIR,
    "input s: word 0..40 of \"ab\"",
    "input n: 0..9, s: word n..n of \"01\", k: 0..9",
    "input n: 0..4, s: word n..n + 2 of \"01\", t: word 1..* of \"abé\"",
    "input s: word 2..5 of 'a'..'f' distinct, t: word len(s)..2 * len(s) of \"ab\"",
    "input s: word 1..30 of \"ab#.\" once \"#\" some \"a\"",
    "input n: 0..9 input for i in 1..n { s: word 1..20 of \"ab\" }",
    "input n: 1..9 input for i in 1..n { k: 0..5, s: word k..k + i of \"ab\", x: 0..99, t: word 1..3 of \"01\" }",
    "input n: 1..5 input for i in 1..n { s: word 1..9 of 'a'..'z' distinct }",
    "cases 1..3 input s: word 1..9 of \"ab\", k: 1..len(s)",
    "cases * input s: word 1..9 of \"ab\", t: word 1..9 of \"ab\"",
    "cases until \"#\" input s: word 1..9 of \"ab\"",
];

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// The same values, as some other program would save them.
fn restyled(tidy: &str, random: &mut Rng) -> String {
    let quote = *random.choice(&["", "", "\"", "'"]).unwrap();
    let comma = *random.choice(&[" ", ", ", ";", "\t", "\n", "\u{a0}"]).unwrap();
    let styles =
        [("", "\n", ""), ("\u{feff}", "\r\n", "\r\n\x1a"), ("\n ", " ", " "), ("[[", "],\n [", "]]")];
    let (open, between, close) = *random.choice(&styles).unwrap();
    let line = |line: &str| {
        words(line).iter().map(|it| format!("{quote}{it}{quote}")).collect::<Vec<_>>().join(comma)
    };
    format!("{open}{}{close}", tidy.lines().map(line).collect::<Vec<_>>().join(between))
}

#[test]
fn words_read_the_same_however_they_were_saved() {
    let mut random = Rng::with_seed(1);
    for declarations in DECLARATIONS {
        let schema = load(declarations);
        for seed in 0..60 {
            let tidy = draw(&schema, ANY, seed);
            let text = restyled(&tidy, &mut random);
            let utf16: Vec<_> =
                "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
            for bytes in [tidy.as_bytes(), text.as_bytes(), &utf16] {
                assert_eq!(read(&schema, bytes).as_ref(), Ok(&tidy), "{declarations}\n{text}");
            }
        }
    }
}

#[test]
fn the_reader_agrees_with_its_twin_on_damaged_words() {
    let faults = ["has only", "has more than", "cannot hold", "is missing", "left over", "twice", "has no"];
    let mut random = Rng::with_seed(1);
    let mut seen = Seen::default();
    for declarations in DECLARATIONS {
        let schema = load(declarations);
        let mut accepted = 0;
        for seed in 0..600 {
            let mut text = restyled(&draw(&schema, within(3 + seed % 9), seed), &mut random).into_bytes();
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..=text.len());
                let end = text.len().min(at + random.usize(..3));
                let byte = *random.choice(b"aaabb01 \n,;#Z\"'[](\xe9\xa0").unwrap();
                text.splice(at..end, random.bool().then_some(byte));
            }
            match read(&schema, &text) {
                Ok(_) => accepted += 1,
                Err(message) => {
                    for fault in faults {
                        seen.note(fault, message.contains(fault));
                    }
                }
            }
        }
        assert!((30..570).contains(&accepted), "{declarations}: {accepted} were accepted");
    }
    seen.assert_all(&faults);
}

#[test]
fn a_word_longer_than_the_readers_buffer_is_measured_to_the_letter() {
    let schema = load("input s: word 200000..200000 of \"ab\", k: 0..9");
    let text = |len: usize| format!("{} 7\n", "a".repeat(len));
    assert_eq!(read(&schema, text(200_000).as_bytes()), Ok(text(200_000)));
    assert!(read(&schema, text(200_001).as_bytes()).unwrap_err().ends_with("in:1:200001"));
    assert!(read(&schema, text(199_999).as_bytes()).unwrap_err().contains("only 199999 characters"));
}

#[test]
fn every_allowed_length_is_drawn() {
    let lengths = |declarations: &str, scale: Scale| {
        let schema = load(declarations);
        (0..2000).map(|seed| draw(&schema, scale, seed).trim_end().len()).collect::<BTreeSet<_>>()
    };
    assert_eq!(lengths("input s: word 3..70 of \"ab\"", ANY), (3..=70).collect());
    assert_eq!(lengths("input s: word 0..70 of \"ab\"", within(9)), (0..=9).collect());
    assert_eq!(lengths("input s: word 3..70 of \"ab\"", within(1)), [3].into());
    assert_eq!(lengths("input s: word 3..70 of \"ab\"", LARGEST), [70].into());
    assert_eq!(lengths("input s: word 1..70 of 'a'..'f' distinct", ANY), (1..=6).collect());
    assert_eq!(lengths("input s: word 1..* of \"ab\"", LARGEST), [200].into());
    assert_eq!(lengths("input for i in 1..1 { s: word 3..70 of \"ab\" }", ANY), (3..=70).collect());
}

fn is_subsequence(short: &[u8], long: &[u8]) -> bool {
    let mut rest = long.iter();
    short.iter().all(|letter| rest.any(|it| it == letter))
}

#[test]
fn long_words_come_in_every_shape() {
    let on_lines = "input for i in 1..2 { s: word 1..300 of 'a'..'z' }";
    for declarations in [PAIR, on_lines] {
        let schema = load(declarations);
        let mut seen = Seen::default();
        for seed in 0..3000 {
            let text = draw(&schema, ANY, seed);
            let [s, t] = words(&text)[..] else { panic!("{text}") };
            if s.len().min(t.len()) <= 50 {
                continue;
            }
            let letters = s.bytes().collect::<BTreeSet<_>>().len();
            let has_period = (2..s.len() / 3).any(|period| s[period..] == s[..s.len() - period]);
            let differences = s.bytes().zip(t.bytes()).filter(|(a, b)| a != b).count();
            seen.note("one letter", letters == 1);
            seen.note("two letters", letters == 2);
            seen.note("all letters", letters == 26);
            seen.note("periodic", letters > 2 && has_period);
            seen.note("palindrome", letters > 9 && s.bytes().eq(s.bytes().rev()));
            seen.note("equal", letters > 9 && s == t);
            seen.note("nearly equal", letters > 9 && s.len() == t.len() && (1..4).contains(&differences));
            seen.note("substring", letters > 9 && s != t && s.contains(t));
            seen.note(
                "subsequence",
                letters > 9 && !t.contains(s) && is_subsequence(s.as_bytes(), t.as_bytes()),
            );
        }
        seen.assert_all(&[
            "one letter",
            "two letters",
            "all letters",
            "periodic",
            "palindrome",
            "equal",
            "nearly equal",
            "substring",
            "subsequence",
        ]);
    }
}

#[test]
fn assumptions_on_lengths_are_met_at_full_size() {
    let lengths = |declarations: &str| {
        let text = draw(&load(&declarations.replace("WORD", "word 1..5000 of \"ab\"")), LARGEST, 1);
        words(&text).iter().map(|word| word.len()).collect::<Vec<_>>()
    };
    assert_eq!(lengths("input s: WORD, t: WORD assume len(s) < len(t)"), [4999, 5000]);
    assert_eq!(lengths("input s: WORD, t: WORD assume len(s) == 2 * len(t)"), [5000, 2500]);
    assert_eq!(
        lengths("input s: WORD, t: WORD tests keep len(s) + len(t) <= 777").iter().sum::<usize>(),
        777
    );
    let many = lengths(
        "input n: 1..200 input for i in 1..n { s: word 1..400 of \"ab\" } assume sum(i in 1..n: len(s[i])) <= 3000",
    );
    assert_eq!((many.len() - 1, many[1..].iter().sum()), (200, 3000));

    let schema = load("input s: word 1..5000 of \"ab\", t: word 1..5000 of \"ab\" assume len(s) == len(t)");
    assert!((0..30).filter(|&seed| draw(&schema, ANY, seed).len() > 1000).count() > 5);
}

#[test]
fn words_shrink_to_the_letters_that_matter() {
    let padded = |core: &str| format!("{}{core}{}", "mnop".repeat(30), "uvwy".repeat(30));
    let schema = load(PAIR);
    let text = format!("{}\n{}\n", padded("xqrsz"), padded("k"));
    let (small, tests) = shrunk(&schema, &text, |text| is_subsequence(b"xz", words(text)[0].as_bytes()));
    assert_eq!(small, "xz\na\n");
    assert!(tests < 200, "{tests}");

    let equal = |text: &str| words(text)[0] == words(text)[1] && words(text)[0].len() > 2;
    assert_eq!(shrunk(&schema, &format!("{0}\n{0}\n", padded("k")), equal).0, "aaa\naaa\n");

    let half = &padded("k")[..140];
    let text = format!("{half}{}\nq\n", half.chars().rev().collect::<String>());
    let is_palindrome = |s: &str| s.bytes().eq(s.bytes().rev()) && s.bytes().min() != s.bytes().max();
    assert_eq!(shrunk(&schema, &text, |text| is_palindrome(words(text)[0])).0.len(), "aba\na\n".len());

    let schema =
        load("input n: 1..300, s: word n..n of 'a'..'z', t: word 1..300 of 'a'..'z' assume len(t) == n");
    assert_eq!(
        shrunk(&schema, &format!("241 {0} {0}", padded("k")), |it| words(it)[1].contains('k')).0,
        "1 k a\n"
    );

    let schema = load("input n: 1..9 input for i in 1..n { k: 0..9, s: word 2..300 of 'a'..'z' }");
    let text = format!("3 4 {} 5 {} 6 {}", padded("b"), padded("xqz"), padded("c"));
    assert_eq!(shrunk(&schema, &text, |text| text.contains("xqz")).0, "1\n0 xqz\n");
}
