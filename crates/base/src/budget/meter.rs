//! The work that has been done, and the caps on it. Unlike time, they are reached at the same point in every run
//! on one thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::work::Work;

pub(super) struct Meter {
    spent: AtomicU64,
    /// For all that the budget is used for.
    most: Work,
    /// The reading at which the present attempt ends. It is never above `most`.
    cap: AtomicU64,
    /// That of the budget from which this one was made. It counts the same work.
    parent: Option<Arc<Meter>>,
}

impl Meter {
    pub(super) fn new(most: Work, parent: Option<&Arc<Meter>>) -> Arc<Meter> {
        Arc::new(Meter {
            spent: AtomicU64::new(0),
            most,
            cap: AtomicU64::new(most.0),
            parent: parent.cloned(),
        })
    }

    #[inline]
    pub(super) fn spent(&self) -> Work {
        Work(self.spent.load(Relaxed))
    }

    pub(super) fn left(&self) -> Work {
        if self.most == Work::UNLIMITED { Work::UNLIMITED } else { self.most - self.spent() }
    }

    pub(super) fn left_to_cap(&self) -> Work {
        Work(self.cap.load(Relaxed)) - self.spent()
    }

    #[inline]
    pub(super) fn spend(&self, work: Work) {
        for meter in std::iter::successors(Some(self), |meter| meter.parent.as_deref()) {
            let _ = meter.spent.fetch_update(Relaxed, Relaxed, |spent| Some((Work(spent) + work).0));
        }
    }

    pub(super) fn spend_from_parent(&self, work: Work) {
        if let Some(parent) = &self.parent {
            parent.spend(work);
        }
    }

    pub(super) fn cap_after(&self, work: Work) {
        self.cap.store((self.spent() + work).min(self.most).0, Relaxed);
    }

    #[inline]
    pub(super) fn is_past_cap(&self) -> bool {
        self.spent.load(Relaxed) > self.cap.load(Relaxed)
    }
}
