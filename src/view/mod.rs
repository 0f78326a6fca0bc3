//! Pictures and pages.

#[cfg(feature = "cli")]
pub(crate) mod answers;
pub(crate) mod captions;
#[cfg(feature = "cli")]
pub(crate) mod chances;
pub(crate) mod counterpart;
pub(crate) mod curves;
pub(crate) mod letter_graph;
pub(crate) mod odds;
#[cfg(feature = "cli")]
pub(crate) mod page;
pub(crate) mod picture;
pub(crate) mod plot;
mod point;
pub(crate) mod reasons;
pub(crate) mod word_graph;
