//! What the formats with named attributes share: `transport` is read, and nothing else on an edge is.

/// Attributes that a user might expect to matter, unlike colours and the like.
const MEANINGFUL: [&str; 7] = ["weight", "label", "type", "mode", "kind", "ticket", "dir"];

#[derive(Default)]
pub(super) struct EdgeAttributes {
    ignored: [bool; MEANINGFUL.len()],
}

impl EdgeAttributes {
    /// Whether an attribute of this name holds the transport. The others are kept for the note.
    pub fn is_transport(&mut self, name: &str) -> bool {
        if let Some(index) = MEANINGFUL.iter().position(|known| name.eq_ignore_ascii_case(known)) {
            self.ignored[index] = true;
        }
        name.eq_ignore_ascii_case("transport")
    }

    pub fn note(&self) -> Option<String> {
        let ignored = MEANINGFUL.iter().zip(self.ignored).filter(|&(_, ignored)| ignored);
        let names: Vec<String> = ignored.map(|(name, _)| format!("`{name}`")).collect();
        (!names.is_empty())
            .then(|| format!("ignored {} on the edges: only `transport` is read", names.join(", ")))
    }
}
