//! The title of a case, from the notes around it.

use super::is_blank;

/// A `Title:` among the notes that touch the case from below, or else in the last paragraph above it. Failing
/// both, that paragraph's last plain line.
pub(super) fn title(before: &[&str], after: &[&str], is_first: bool) -> Option<String> {
    let mut below = after.iter().take_while(|line| !is_blank(line));
    let mut paragraphs = before.split(|line| is_blank(line));
    // Notes that touch the case before are its own, unless they touch this one too.
    let touching = paragraphs.next().filter(|first| is_first || first.len() == before.len());
    let above = paragraphs.rfind(|paragraph| !paragraph.is_empty()).or(touching).unwrap_or_default();
    let title = (below.find_map(|line| stated(line)))
        .or_else(|| above.iter().find_map(|line| stated(line)))
        .or_else(|| {
            above.iter().map(|line| bare(line)).rfind(|line| !line.is_empty() && !line.contains(':'))
        })?;
    Some(title.trim_matches('\'').to_owned()).filter(|title| !title.is_empty())
}

fn bare(line: &str) -> &str {
    line.trim().trim_start_matches(';').trim()
}

fn stated(line: &str) -> Option<&str> {
    let (key, value) = bare(line).split_once(':')?;
    key.trim().eq_ignore_ascii_case("title").then(|| value.trim())
}
