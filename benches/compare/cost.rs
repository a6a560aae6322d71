//! What is measured.

/// Wall time from start to exit, and peak resident memory in millions of bytes.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

/// The median time and the highest peak of each side.
pub struct Outcome {
    /// We have printed something, and so have reached no limit.
    pub is_answered: bool,
    pub ours: Cost,
    pub peer: Option<Cost>,
}
