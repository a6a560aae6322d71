//! The run-length encoding of Sokoban's SOK format, for boards and for moves.

/// The most bytes that runs may add to a text.
pub const MOST_REPEATED: usize = 1 << 20;

/// The runs of a text add more than [`MOST_REPEATED`] bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct TooLong;

/// Writes out the runs of `text`: `r2R` is `rRR`, and `2(3(dr)R)` is `drdrdrRdrdrdrR`.
///
/// A number is a count only if it is positive and touches an item or a `(`. Any other text is kept as it stands,
/// and so is the whole if its parentheses do not pair up.
pub fn expand_runs(text: &str, is_item: impl Fn(char) -> bool) -> Result<String, TooLong> {
    let mut expanded = String::new();
    // For each open parenthesis: where its items begin, and how often they stand.
    let mut groups = Vec::new();
    let mut rest = text;
    loop {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let Some(mark) = after.chars().next() else {
            return Ok(if groups.is_empty() { expanded + digits } else { text.to_owned() });
        };
        rest = &after[mark.len_utf8()..];
        let mut times = 1;
        if (mark == '(' || is_item(mark)) && digits.bytes().any(|digit| digit != b'0') {
            times = digits.parse().map_err(|_| TooLong)?;
        } else {
            expanded += digits;
        }
        let mut start = expanded.len();
        match mark {
            '(' => {
                groups.push((start, times));
                continue;
            }
            ')' => match groups.pop() {
                Some(group) => (start, times) = group,
                None => return Ok(text.to_owned()),
            },
            _ => expanded.push(mark),
        }
        if times > 1 {
            let added = (expanded.len() - start).saturating_mul(times - 1);
            if expanded.len().saturating_add(added) > text.len() + MOST_REPEATED {
                return Err(TooLong);
            }
            let copies = expanded[start..].repeat(times - 1);
            expanded += &copies;
        }
    }
}

#[test]
fn runs_repeat_items_and_groups_and_leave_other_numbers() {
    let expanded = |text| expand_runs(text, |mark| "udlrUDLR".contains(mark));
    // The first two are the examples of the SOK format's description.
    for (text, plain) in [
        ("3r4U", "rrrUUUU"),
        ("2(3(dr)R)", "drdrdrRdrdrdrR"),
        ("12 2(r U) 3x 0r 7", "12 r Ur U 3x 0r 7"),
        ("2(r", "2(r"),
        ("2r)", "2r)"),
    ] {
        assert_eq!(expanded(text).unwrap(), plain);
    }
    for text in ["9999(9999r)", "99999999999999999999999r"] {
        assert_eq!(expanded(text), Err(TooLong));
    }
}
