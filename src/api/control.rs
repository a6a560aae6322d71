//! The limits of a question, and who hears of its progress.

use std::ops::ControlFlow;
use std::sync::Arc;

use bestplay_base::budget::{Budget, Limits, Progress};

type Watcher<'a> = dyn Fn(&Progress) -> bool + Send + Sync + 'a;

#[derive(Clone, Default)]
pub(super) struct Control<'a> {
    pub(super) limits: Limits,
    watcher: Option<Arc<Watcher<'a>>>,
}

impl<'a> Control<'a> {
    pub(super) fn watch(&mut self, callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'a) {
        self.watcher = Some(Arc::new(move |progress| callback(progress).is_continue()));
    }

    pub(super) fn budget(&self) -> Budget<'_> {
        Budget::new(self.limits, self.watcher.as_deref().map(|watcher| watcher as _))
    }
}
