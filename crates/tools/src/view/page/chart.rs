//! The positions at each distance, as bars.

use bestplay_text::plural;

use super::document::svg;
use crate::view::shapes::Shapes;

/// With more distances than this, a bar stands for several.
const MOST_BARS: usize = 90;

pub(super) fn chart(by_distance: &[usize]) -> String {
    let span = by_distance.len().div_ceil(MOST_BARS);
    let bars: Vec<usize> = by_distance.chunks(span).map(|counts| counts.iter().sum()).collect();
    let most = bars.iter().copied().max().unwrap_or(1);
    let left = 52.0;
    let tall = 130.0;
    let pitch = (270.0 / bars.len() as f64).min(44.0);
    let mut body = Shapes::default();
    for (index, &count) in bars.iter().enumerate() {
        let height = (tall * count as f64 / most as f64).max(1.0);
        let x = left + pitch * index as f64;
        let moves = if span == 1 {
            plural(index, "move")
        } else {
            format!("{} to {} moves", index * span, (index + 1) * span - 1)
        };
        body.add(format_args!("<g><title>{moves}: {}</title>", plural(count, "position")));
        body.rect((x + pitch * 0.1, 10.0 + tall - height), (pitch * 0.8, height), 1.0, "badge");
        body.0 += "</g>";
        if index.is_multiple_of(bars.len().div_ceil(7)) {
            body.text((x + pitch / 2.0, tall + 22.0), &(index * span).to_string(), "tiny muted");
        }
    }
    let wide = (left + pitch * bars.len() as f64 + 20.0).max(240.0);
    body.text((left - 6.0, 12.0), &most.to_string(), "tiny muted right");
    body.text((left - 6.0, 10.0 + tall), "0", "tiny muted right");
    body.text((left, tall + 40.0), "moves from the start", "small muted left");
    let summary = format!(
        "{}, the furthest {} from the start.",
        plural(by_distance.iter().sum::<usize>(), "position"),
        plural(by_distance.len() - 1, "move")
    );
    format!(
        r#"<p class="note">{summary}</p><div class="best scroll">{}</div>"#,
        svg("chart", (wide, tall + 50.0), "img", &summary, &body.0)
    )
}
