//! How a character of a picture is drawn: what a `look` declares.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub characters: Vec<char>,
    /// One of [`COLOURS`]. Without it, each character gets its own.
    pub colour: Option<&'static str>,
    pub shape: Shape,
    /// Neighbouring cells of one character are one piece.
    pub is_joined: bool,
    /// The character is written on the shape.
    pub is_lettered: bool,
    /// The character that is drawn underneath.
    pub ground: Option<char>,
    /// For the legend.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    Tile,
    #[default]
    Block,
    Bar,
    Pole,
    Crate,
    Disc,
    Ring,
    Dot,
    Diamond,
    Star,
    Rock,
    Flag,
    Person,
    Arrow,
}

pub const COLOURS: [&str; 12] =
    ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "grey", "black", "white"];

pub(super) const SHAPES: [(&str, Shape); 14] = [
    ("tile", Shape::Tile),
    ("block", Shape::Block),
    ("bar", Shape::Bar),
    ("pole", Shape::Pole),
    ("crate", Shape::Crate),
    ("disc", Shape::Disc),
    ("ring", Shape::Ring),
    ("dot", Shape::Dot),
    ("diamond", Shape::Diamond),
    ("star", Shape::Star),
    ("rock", Shape::Rock),
    ("flag", Shape::Flag),
    ("person", Shape::Person),
    ("arrow", Shape::Arrow),
];
