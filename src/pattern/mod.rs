//! Matching of tree patterns, θ-subsumption, least general generalisation and θ-reduction.
//!
//! A [`Matcher`] matches under any [`Semantics`]. The rest work on *clausal trees*: a root, such as `or`, over a
//! clause's literals. [`Clause::to_tree`](crate::term::Clause::to_tree) makes one from a Horn clause.
//!
//! ```
//! use hornwood::pattern::{product_lgg, reduce, subsumes};
//! use hornwood::Budget;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let triangle = terms.parse("or(e(a,b), e(b,c), e(c,a))")?;
//! let lasso = terms.parse("or(e(x,y), e(y,y))")?;
//! let product = product_lgg(&mut terms, triangle, lasso);
//! assert!(subsumes(&terms, product, lasso, &Budget::default())?.is_some());
//! let reduced = reduce(&mut terms, product, &Budget::default())?;
//! assert_eq!(terms.args(reduced).len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dot;
mod lgg;
mod matching;
mod subsumption;

pub use dot::dot;
pub(crate) use lgg::compact_product;
pub use lgg::{lgg, product_lgg, reduced_lgg};
pub(crate) use matching::label;
pub use matching::{Matcher, Semantics};
pub use subsumption::{General, Specific, reduce, subsumes};
