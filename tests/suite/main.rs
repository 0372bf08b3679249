//! The integration tests, in one binary so that they link once.

mod commands;
mod learning;
mod patterns;
mod planning;
mod proving;
mod reports;
mod rewriting;
mod support;
mod syntax;
mod tasks;
