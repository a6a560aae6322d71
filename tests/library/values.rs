//! Cases from values by their names.

use bestplay::rules::{Error, ErrorKind, Rules, Value};

#[test]
fn the_values_of_an_input_give_its_answer_with_or_without_their_sizes() -> Result<(), Error> {
    let mut left_out = 0;
    for name in Rules::names().filter(|name| !["fifteen", "peg-triangle", "eight-puzzle"].contains(name)) {
        let rules = Rules::named(name)?;
        for seed in 0..3 {
            let input = rules.generate(seed, Some(5))?;
            let answer = rules.read(&input)?[0].answer()?;
            let values = rules.values(&input)?.swap_remove(0);
            assert_eq!(rules.case(values.clone())?.answer()?, answer, "{name}: {input}");
            for skipped in 0..values.len() {
                let mut fewer = values.clone();
                let (missing, _) = fewer.remove(skipped);
                match rules.case(fewer) {
                    Ok(case) => assert_eq!(case.answer()?, answer, "{name} without {missing}: {input}"),
                    Err(error) => {
                        assert_eq!(error.message(), format!("the input `{missing}` is missing"));
                        continue;
                    }
                }
                left_out += 1;
            }
        }
    }
    assert!(left_out > 50, "{left_out}");
    Ok(())
}

fn refusal(declarations: &str, values: Vec<(&str, Value)>) -> String {
    let rules = Rules::parse(&format!("{declarations}  goal true  minimize moves")).unwrap();
    let error = rules.case(values).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::Input, None));
    error.message().to_owned()
}

/// As text, each of these would be read, and mean something else.
#[test]
fn a_value_never_slips_into_its_neighbour() {
    let pair = "input n: 1..9, a[1..n]: 0..9, b[1..n]: 0..9";
    let values = vec![("n", 2.into()), ("a", [1, 2, 3].into()), ("b", [4].into())];
    assert_eq!(refusal(pair, values), "`a` has 3 items, but `n` makes that 2");
    let doubled = "input n: 1..9, a[1..2 * n]: 0..9, b[1..2 * n]: 0..9";
    let values = vec![("n", 1.into()), ("a", [1, 2, 3].into()), ("b", [4].into())];
    assert!(refusal(doubled, values).starts_with("`a` does not have the sizes"));
    let grid = "input g[1..2][1..3]: 0..9";
    assert_eq!(
        refusal(grid, vec![("g", [[1, 2], [3, 4], [5, 6]].into())]),
        "`g` has 3 items, but the rules say 2"
    );
    assert!(
        refusal(grid, vec![("g", vec![vec![1, 2], vec![3, 4, 5, 6]].into())]).contains("differ in length")
    );
    let words = "input s: word 1..9 of \"ab\", t: word 0..9 of \"ab\"";
    assert_eq!(refusal(words, vec![("s", "a b".into()), ("t", "".into())]), "`s` cannot hold ' '");
}

#[test]
fn values_are_checked_as_a_file_is() {
    let list = "input n: 1..9, list[1..n]: 0..9 distinct";
    assert!(refusal(list, vec![("list", [1, 10].into())]).contains("list[2]"));
    assert!(refusal(list, vec![("list", [1, 1].into())]).contains("twice"));
    assert!(refusal(list, vec![("list", Vec::<i32>::new().into())]).contains('n'));
    assert_eq!(refusal(list, vec![("list", "12".into())]), "`list` must be a list of whole numbers");
    assert_eq!(refusal(list, vec![("lst", [1].into())]), "the game has no input called `lst`");
    assert_eq!(refusal(list, vec![("n", 1.into()), ("n", 1.into())]), "`n` is given twice");
}

#[test]
fn records_give_their_own_lengths_and_rows_are_padded() -> Result<(), Error> {
    let rules = Rules::parse(
        "input m: 0..9  input for i in 1..m { k: 0..9, a[1..k]: 0..9 }  goal true  minimize moves
         answer \"{m}: {k}\"",
    )?;
    let answer = |rows: Vec<Vec<i32>>| rules.case([("a", rows.into())])?.answer();
    assert_eq!(answer(vec![vec![7, 8], vec![], vec![9]])?.unwrap(), "3: 2 0 1\n");
    assert_eq!(answer(Vec::new())?.unwrap(), "0: \n");
    let board = format!("{0}AA....{0}......", ".".repeat(12));
    assert_eq!(Rules::named("rush-hour")?.case([("lot", Value::Text(board))])?.best()?, Some(1));
    for level in [Value::from(" ###\n#@$.#\n"), [" ###", "#@$.#"].into()] {
        assert_eq!(Rules::named("sokoban")?.case([("level", level)])?.best()?, Some(1));
    }
    Ok(())
}

#[test]
fn lists_of_open_length_may_have_other_values_after_them() -> Result<(), Error> {
    let rules = Rules::parse(
        r#"input a[1..*]: 0..9, g[1..*][1..*]: "ab"  input for i in 1..* { b: 0..9, c: 0..9 }  input k: 1..9
           goal true  minimize moves  answer "{a}|{g[2]}|{c}|{k}""#,
    )?;
    let values: Vec<(&str, Value)> = vec![
        ("a", [1, 2, 3].into()),
        ("g", ["ab", "bb"].into()),
        ("b", [4, 5].into()),
        ("c", [6, 7].into()),
        ("k", 8.into()),
    ];
    assert_eq!(rules.case(values)?.answer()?.unwrap().trim_end(), "1 2 3|bb|6 7|8");
    Ok(())
}
