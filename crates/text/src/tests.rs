use std::io::Read;

use super::*;

fn list(source: impl Read) -> Result<Vec<i64>, Diagnostic> {
    list_from(Reader::new("in", source)?)
}

fn list_from(mut reader: Reader) -> Result<Vec<i64>, Diagnostic> {
    let count = reader.number(0..=10_000, "the count")? as usize;
    let mut numbers = Vec::new();
    reader.numbers(count, -999..=i64::MAX, |i| format!("number {}", i + 1), |number| numbers.push(number))?;
    reader.finish("the list").map(|()| numbers)
}

fn grid(source: impl Read) -> Result<Vec<u8>, Diagnostic> {
    grid_from(Reader::new("in", source)?)
}

fn grid_from(mut reader: Reader) -> Result<Vec<u8>, Diagnostic> {
    let mut rows = Rows::new(reader.number(1..=10_000, "the width")? as usize, 0..=2);
    let mut cells = Vec::new();
    while rows.read(&mut reader, &mut cells)? {}
    Ok(cells)
}

/// The message and the place, without the excerpt.
fn headline(error: Diagnostic) -> String {
    error.to_string().lines().take(2).map(str::trim).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}3\r\n5 \u{2212}7 0").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let files: [&[u8]; 13] = [
        b"3\n5 -7 0\n",
        b"3\r\n5 -7 0\r\n\x1a",
        b"3\r5\r-7\r0",
        b"\n\n 3\t5\t-7\t\t0 \n\n",
        b"3,,\n5,-7,0",
        b"3;+5;-7;-0;",
        "\u{feff}3\u{a0}5\u{202f}\u{2212}7 0".as_bytes(),
        "3 005 \u{2013}7\u{2028}0".as_bytes(),
        b"3\xa05 \x967 0",
        &utf16("\u{feff}", u16::to_le_bytes),
        &utf16("\u{feff}", u16::to_be_bytes),
        &utf16("", u16::to_le_bytes),
        &utf16("", u16::to_be_bytes),
    ];
    for file in files {
        assert_eq!(list(file), Ok(vec![5, -7, 0]), "{file:?}");
    }
}

#[test]
fn a_bad_list_is_refused_with_its_cause_and_place() {
    for (text, expected) in [
        ("", "the input is empty: the count is missing --> in:1:1"),
        (" \n\n", "the input is empty: the count is missing --> in:1:1"),
        ("2\n5\n", "the input ends too soon: number 2 is missing --> in:2:2"),
        ("1\r\n5 6", "`6` is left over after the list --> in:2:3"),
        ("1\u{a0}five", "number 1 is `five`, which is not a number --> in:1:3"),
        ("1 2.5", "number 1 is `2.5`, which is not written as a whole number --> in:1:3"),
        ("1 -", "number 1 is `-`, which is not a number --> in:1:3"),
        ("1 -1000", "number 1 is -1000, which is out of range --> in:1:3"),
        ("1 9223372036854775808", "number 1 is 9223372036854775808, which is out of range --> in:1:3"),
        ("2 100,000", "the comma before `000` looks like a thousands separator --> in:1:7"),
    ] {
        assert_eq!(headline(list(text.as_bytes()).unwrap_err()), format!("error: {expected}"));
    }
}

#[test]
fn a_blank_input_is_empty_even_after_its_blanks_were_skipped() {
    let mut reader = Reader::new("in", &b" \n\n"[..]).unwrap();
    assert_eq!(reader.skip_blanks(), Ok(false));
    let error = reader.number(0..=9, "the width").unwrap_err();
    assert_eq!(headline(error), "error: the input is empty: the width is missing --> in:1:1");
}

#[test]
fn a_comma_that_would_explain_a_spare_number_is_named() {
    assert!(list(&b"1 12,500"[..]).unwrap_err().to_string().contains("thousands separator"));
    assert_eq!(list(&b"2 12,500"[..]), Ok(vec![12, 500]));
}

#[test]
fn rows_stand_one_to_a_line_or_all_on_one() {
    for text in [
        "3\n0 1 2\n2 1 0\n",
        "3 0 1 2 2 1 0",
        "3\n0 1 2 2 1 0\n",
        "3\n012\n\n210",
        "3 012 210",
        "3 0,1,2\n210",
    ] {
        assert_eq!(grid(text.as_bytes()), Ok(vec![0, 1, 2, 2, 1, 0]), "{text:?}");
    }
}

#[test]
fn bad_rows_are_refused_with_their_cause_and_place() {
    for (text, expected) in [
        ("3\n", "the input ends too soon: the first row is missing --> in:1:2"),
        ("3\n0 1 2\n0 1\n2\n", "row 2 has 2 cells, but a row should have 3 --> in:3:4"),
        ("3\n0 1 2\n0 1 2 0 1 2\n", "row 2 has more than the 3 cells that a row should have --> in:3:7"),
        ("3\n0 1 2 0 1 2\n0 1 2\n", "row 1 has more than the 3 cells that a row should have --> in:2:7"),
        ("3\n0 1 2 0\n0 1 2 0\n", "row 1 has more than the 3 cells that a row should have --> in:2:7"),
        ("3\n0 1 2 0 1 2 0\n0 1 2\n", "row 1 has more than the 3 cells that a row should have --> in:2:7"),
        ("3\n0 1 2 0 1 2 0\n\n\n", "row 3 has 1 cell, but a row should have 3 --> in:2:14"),
        ("3\n0 3 2\n", "cell 2 of row 1 is 3, which is out of range --> in:2:3"),
        ("3\n012\n013\n", "cell 3 of row 2 is 3, which is out of range --> in:3:3"),
        ("3\n012\n01\n", "row 2 starts with a run of 2 digits, but should have 3 cells --> in:3:1"),
    ] {
        assert_eq!(headline(grid(text.as_bytes()).unwrap_err()), format!("error: {expected}"));
    }
}

#[test]
fn a_place_far_along_a_line_keeps_its_column() {
    let text = format!("1\n{}x", "0 ".repeat(200_000));
    assert!(headline(grid(text.as_bytes()).unwrap_err()).ends_with("in:2:400001"));
}

#[test]
fn the_fast_paths_agree_with_the_general_one_on_damaged_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let width = [1, 2, 5, 64, 70, 300, 1100][random.usize(..7)];
        let rows = random.usize(1..3 + 600 / width);
        let separator = [" ", " ", ",", "\t"][random.usize(..4)];
        let line_end = ["\n", "\n", "\r\n", " \n"][random.usize(..4)];
        let is_grid = random.bool();
        let mut text = (if is_grid { width } else { width * rows }).to_string();
        for _ in 0..rows {
            let mut cell =
                || if is_grid { random.i64(0..3) } else { random.i64(-20..1 << 62) >> random.u32(..63) };
            text += line_end;
            text += &(0..width).map(|_| cell().to_string()).collect::<Vec<_>>().join(separator);
        }
        let mut bytes = text.into_bytes();
        for _ in 0..random.usize(..3) {
            let at = random.usize(1..bytes.len());
            bytes[at] = *random.choice(b" \n\r,-+0139:x.\xa0\xc2").unwrap();
        }
        let plain = Reader::plain("in", &bytes);
        if is_grid {
            assert_eq!(grid(&bytes[..]).map_err(headline), plain.and_then(grid_from).map_err(headline));
        } else {
            assert_eq!(list(&bytes[..]).map_err(headline), plain.and_then(list_from).map_err(headline));
        }
    }
}
