//! What a study that combines many solves needs of a session.

use super::{Engine, Session};

impl Session {
    /// The engine that settled who wins.
    pub fn answered_by(&self) -> Engine {
        self.answered_by
    }
}
