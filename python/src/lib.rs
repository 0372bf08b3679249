//! The native half of the Python package. It converts values and calls the library; `hornwood/` holds the
//! documented interface.

mod inputs;
mod learning;
mod patterns;
mod planning;
mod rewriting;
mod rules;
mod run;
mod teacher;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::learning::Task;
    #[pymodule_export]
    use crate::patterns::{find_match, identify, lgg, subsumes};
    #[pymodule_export]
    use crate::planning::{learn_plans, solve};
    #[pymodule_export]
    use crate::rewriting::{check, complete, equal, learn_rewrites, normalize};
    #[pymodule_export]
    use crate::rules::Rules;
}
