#[allow(dead_code)]
pub mod teacher;

use crate::common::{Context, Failure};

/// Not written yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<(), Failure> {
    Err("this command is not written yet".into())
}
