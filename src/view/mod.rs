//! Pictures and pages.

pub(crate) mod captions;
#[cfg(feature = "cli")]
pub(crate) mod chances;
pub(crate) mod counterpart;
pub(crate) mod curves;
pub(crate) mod letter_graph;
pub(crate) mod odds;
pub(crate) mod page;
pub(crate) mod picture;
pub(crate) mod plot;
mod point;
pub(crate) mod reasons;
