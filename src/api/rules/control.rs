//! The limits of a question, and who hears of its progress.

use std::ops::ControlFlow;
use std::sync::Arc;

use bestplay_base::budget::{Budget, Limits, Progress};

type Watcher = dyn Fn(&Progress) -> bool + Send + Sync;

#[derive(Clone, Default)]
pub(super) struct Control {
    pub(super) limits: Limits,
    watcher: Option<Arc<Watcher>>,
}

impl Control {
    pub(super) fn watch(&mut self, callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static) {
        self.watcher = Some(Arc::new(move |progress| callback(progress).is_continue()));
    }

    pub(super) fn budget(&self) -> Budget<'_> {
        Budget::new(self.limits, self.watcher.as_deref().map(|watcher| watcher as _))
    }
}
