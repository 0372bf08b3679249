pub const JOBS: &[(&str, crate::Job)] = &[];
