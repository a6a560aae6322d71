//! One play of a story, with its scene.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Scene;

pub(super) struct Panel<'a> {
    pub(super) is_own: bool,
    pub(super) play: &'a [usize],
    pub(super) mistake: Option<usize>,
    pub(super) scene: Scene,
}

impl Panel<'_> {
    pub(super) fn heading(&self, story: &Story) -> &'static str {
        heading(story, self.is_own)
    }

    /// The name of its colour, and of its parts on a page.
    pub(super) fn name(&self) -> &'static str {
        if self.is_own { "own" } else { "best" }
    }
}

pub(super) fn heading(story: &Story, is_own: bool) -> &'static str {
    match (is_own, &story.best) {
        (true, _) => "Your play",
        (false, Some(_)) if story.scoring.is_nominal() => "A play",
        (false, Some(_)) => "A best play",
        (false, None) => "The start",
    }
}
