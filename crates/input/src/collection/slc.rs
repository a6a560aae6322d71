//! Sokoban levels in XML: each `<Level Id="title">` of a `<SokobanLevels>` holds an `<L>` for each row.

use bestplay_text::{Diagnostic, Excerpt};
use roxmltree::{Document, Node};

use super::{MOST_BYTES, Piece, xsb};

pub(super) fn is_slc(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("<?xml") || text.starts_with('<') && text.contains("<L>")
}

pub(super) fn levels(name: &str, text: &str) -> Result<Vec<Piece>, Diagnostic> {
    // XML allows nothing before its declaration, but a pasted file often has a blank line there.
    let xml = text.trim_start();
    let mut line = 1 + text[..text.len() - xml.len()].matches('\n').count();
    let document = Document::parse(xml).map_err(|cause| {
        let (row, column) = (cause.pos().row as usize - 1, cause.pos().col as usize);
        let own = xml.split('\n').nth(row).unwrap_or_default();
        let at = own.char_indices().nth(column - 1).map_or(own.len(), |(at, _)| at);
        let excerpt = Excerpt::new(name, line + row, column, own.as_bytes(), at..at);
        Diagnostic::new("the file is not well-formed XML").at(excerpt, cause.to_string())
    })?;

    let mut pieces = Vec::new();
    let mut counted = 0;
    let mut bytes = 0;
    for level in document.descendants().filter(|node| node.has_tag_name("Level")) {
        let rows: Vec<Node> = level.children().filter(|node| node.has_tag_name("L")).collect();
        let start = rows.first().unwrap_or(&level).range().start.max(counted);
        line += xml[counted..start].matches('\n').count();
        counted = start;
        let mut board = Vec::new();
        for row in rows {
            let written: String =
                row.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
            // What is no row goes to the reader as it stands, and is refused there.
            let too_many = || xsb::too_many_cells(name, line + board.len(), &written);
            let decoded = xsb::decoded(&written).map_err(|_| too_many())?.unwrap_or_else(|| written.clone());
            bytes += decoded.len();
            if bytes > MOST_BYTES {
                return Err(too_many());
            }
            board.push(decoded);
        }
        pieces.push(Piece { text: board.join("\n"), line, title: level.attribute("Id").map(String::from) });
    }
    if pieces.is_empty() {
        return Err(Diagnostic::new(format!("{name} is XML, but has no `<Level>`")));
    }
    Ok(pieces)
}
