//! The native part of the Python package. It uses only the public interface of `bestplay`, and `python/bestplay`
//! gives it its manners.

mod convert;
mod rules;
mod solution;
mod stress;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::solution::{Plays, Solution};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn names() -> Vec<&'static str> {
        bestplay::rules::Rules::names().collect()
    }

    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crate::work::with_stack(|| bestplay::command_line(arguments)))
    }
}
