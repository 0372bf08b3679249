//! The integration tests, in one binary so that they link once.

mod commands;
mod layers;
mod learning;
mod manual;
mod patterns;
mod planning;
mod proving;
mod reports;
mod rewriting;
mod robustness;
mod support;
mod syntax;
mod tables;
mod tasks;
