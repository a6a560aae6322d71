//! The labels that arrow keys can stand for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub fn of(label: &str) -> Option<Direction> {
        Some(match &*label.trim().to_lowercase() {
            "u" | "up" | "n" | "north" | "^" | "\u{2191}" => Direction::Up,
            "d" | "down" | "s" | "south" | "v" | "\u{2193}" => Direction::Down,
            "l" | "left" | "w" | "west" | "<" | "\u{2190}" => Direction::Left,
            "r" | "right" | "e" | "east" | ">" | "\u{2192}" => Direction::Right,
            _ => return None,
        })
    }

    /// Whether each label is a direction, and no two are the same one.
    pub fn tells_apart<'a>(labels: impl IntoIterator<Item = &'a str>) -> bool {
        let mut is_taken = [false; 4];
        for label in labels {
            match Direction::of(label) {
                Some(direction) if !is_taken[direction as usize] => is_taken[direction as usize] = true,
                _ => return false,
            }
        }
        true
    }

    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }
}
