//! A message about a place in a file.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::wording::{printable, visible};

/// The most bytes of a line that are shown on each side of the place.
pub(super) const CONTEXT: usize = 48;

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Message>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    message: String,
    excerpt: Option<Excerpt>,
    label: String,
    notes: Vec<(&'static str, String)>,
}

/// A place in a file, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    /// Cuts the line around `marked` out of `bytes`, which may be any part of the file.
    pub fn new(file: &str, line: usize, column: usize, bytes: &[u8], marked: Range<usize>) -> Excerpt {
        let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let start = marked.start.min(bytes.len());
        let before = bytes[..start].iter().rev().take(CONTEXT).take_while(in_line).count();
        let rest = bytes[start..].iter().take(2 * CONTEXT + 1).take_while(in_line).count();
        let inside = marked.len().min(CONTEXT).min(rest);
        let after = (rest - inside).min(CONTEXT);
        let piece = |from: usize, len: usize| printable(&String::from_utf8_lossy(&bytes[from..from + len]));

        let mut text = piece(start - before, before);
        if text.chars().count() + 1 < column {
            text.insert_str(0, "...");
        }
        let from = text.len();
        text += &piece(start, inside);
        let marked = from..text.len();
        text += &piece(start + inside, after);
        if inside + after < rest {
            text += "...";
        }
        Excerpt { file: printable(file), line, column, text, marked }
    }
}

impl Diagnostic {
    pub fn new(message: impl AsRef<str>) -> Diagnostic {
        let message = visible(message.as_ref());
        Diagnostic(Box::new(Message { message, excerpt: None, label: String::new(), notes: Vec::new() }))
    }

    /// Adds the place, and the words under its caret.
    pub fn at(mut self, excerpt: Excerpt, label: impl AsRef<str>) -> Diagnostic {
        self.0.excerpt = Some(excerpt);
        self.0.label = visible(label.as_ref());
        self
    }

    /// Whether it points into the file of this name.
    pub fn is_in(&self, file: &str) -> bool {
        self.0.excerpt.as_ref().is_some_and(|excerpt| excerpt.file == printable(file))
    }

    /// What is wrong, without the place and the notes.
    pub fn headline(&self) -> &str {
        &self.0.message
    }

    /// The file, the line and the column.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (&*excerpt.file, excerpt.line, excerpt.column))
    }

    /// The same without its place, if that is in a text that the user never saw.
    pub fn hiding(mut self, file: &str) -> Diagnostic {
        if self.is_in(file) {
            self.0.excerpt = None;
            let label = std::mem::take(&mut self.0.label);
            self.0.notes.insert(0, ("note", label));
        }
        self
    }

    pub fn note(mut self, note: impl AsRef<str>) -> Diagnostic {
        self.0.notes.push(("note", visible(note.as_ref())));
        self
    }

    pub fn help(mut self, help: impl AsRef<str>) -> Diagnostic {
        self.0.notes.push(("help", visible(help.as_ref())));
        self
    }

    /// The text for a terminal, with colours.
    pub fn styled(&self) -> String {
        self.render(Renderer::styled())
    }

    /// The plain text without its `error:`, to follow other words.
    pub fn cause(&self) -> String {
        self.to_string().split_once(": ").map(|(_, cause)| cause.to_owned()).unwrap_or_default()
    }

    fn render(&self, renderer: Renderer) -> String {
        let Message { message, excerpt, label, notes } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        if let Some(Excerpt { file, line, text, marked, .. }) = excerpt {
            let mark = AnnotationKind::Primary.span(marked.clone()).label(label);
            group = group.element(Snippet::source(text).path(file).line_start(*line).annotation(mark));
        }
        let notes = notes.iter().map(|(kind, text)| Level::NOTE.with_name(*kind).message(text));
        let mut rendered = renderer.term_width(200).render(&[group.elements(notes)]);

        // The renderer counts the column within the text, which may be a window on a longer line.
        if let Some(Excerpt { column, .. }) = excerpt
            && let Some((end, _)) = rendered.match_indices('\n').nth(message.split('\n').count())
            && let Some(colon) = rendered[..end].rfind(':')
        {
            rendered.replace_range(colon + 1..end, &column.to_string());
        }
        rendered
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain()))
    }
}
