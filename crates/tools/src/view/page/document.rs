//! What every page is wrapped in.

use crate::view::drawing::STYLE;
use crate::view::lines::shortened;
use crate::view::shapes::{Spot, escaped};

/// One file that makes no request. Its script is `modules` in order, which then need no imports.
pub(super) fn document(title: &str, body: &str, json: &str, modules: &[&str]) -> String {
    let title = escaped(&shortened(title, 120));
    let style = [
        STYLE,
        include_str!("style/common.css"),
        include_str!("style/explain.css"),
        include_str!("style/play.css"),
    ]
    .concat();
    let lines = [include_str!("script/dom.js")].iter().chain(modules).flat_map(|module| module.lines());
    let script: Vec<_> = lines
        .filter(|line| !line.starts_with("import "))
        .map(|line| line.trim_start_matches("export "))
        .collect();
    let script = script.join("\n");
    // In JSON, a `<` can stand only within a string, where it has this escape.
    let data = json.replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{body}
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"#
    )
}

/// The style sheet scales it by its size and its class.
pub(super) fn svg(class: &str, (wide, tall): Spot, role: &str, label: &str, body: &str) -> String {
    let label = escaped(label);
    format!(
        r#"<svg class="drawing {class}" viewBox="0 0 {wide:.0} {tall:.0}" style="--wide:{wide:.0};--tall:{tall:.0}" role="{role}" aria-label="{label}">{body}</svg>"#
    )
}

/// A line of a message, with what stands between backticks as code.
pub(super) fn paragraph(class: &str, line: &str) -> String {
    let mut html = String::new();
    for (index, part) in escaped(line).split('`').enumerate() {
        html += &if index % 2 == 1 { format!("<code>{part}</code>") } else { part.to_owned() };
    }
    format!(r#"<p class="{class}">{html}</p>"#)
}
