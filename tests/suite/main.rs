//! The integration tests, in one binary so that they link once.

mod patterns;
mod planning;
mod rewriting;
mod support;
