//! What the formats with named attributes share. An edge's transport is read, and a vertex's place and label.

use std::collections::BTreeSet;

use super::{BoardBuilder, ReadOptions, Vertex, usual_transport};
use crate::error::{Result, bail};
use crate::files::cells::number;
use crate::files::wording::excerpt;

/// Attributes that a user might expect to matter, unlike colours and the like.
const MEANINGFUL: [&str; 8] = ["weight", "value", "label", "type", "mode", "kind", "ticket", "dir"];

pub(super) struct EdgeAttributes {
    transport: String,
    /// Whether the user named that attribute, so that no other is in doubt.
    is_chosen: bool,
    is_found: bool,
    ignored: BTreeSet<String>,
}

impl EdgeAttributes {
    pub fn new(options: &ReadOptions) -> Self {
        let chosen = options.transport_attribute.as_deref();
        let transport = chosen.unwrap_or("transport").into();
        Self { transport, is_chosen: chosen.is_some(), is_found: false, ignored: BTreeSet::new() }
    }

    /// Whether this attribute holds the transport. The others are kept for the note.
    pub fn is_transport(&mut self, name: &str, value: &str) -> bool {
        let is_transport = name.eq_ignore_ascii_case(&self.transport);
        let is_meaningful = || MEANINGFUL.iter().any(|known| name.eq_ignore_ascii_case(known));
        let matters = || is_meaningful() || value.len() > 2 && usual_transport(value).is_some();
        if !is_transport
            && !value.is_empty()
            && self.ignored.len() < MEANINGFUL.len()
            && matters()
            && number(value) != Some(1.0)
        {
            self.ignored.insert(format!("`{}`", excerpt(name)));
        }
        self.is_found |= is_transport;
        is_transport
    }

    pub fn note(self) -> Option<String> {
        if self.is_chosen {
            return (!self.is_found)
                .then(|| format!("no edge has the attribute `{}`", excerpt(&self.transport)));
        }
        let names = Vec::from_iter(self.ignored).join(", ");
        (!names.is_empty()).then(|| {
            format!("ignored {names} on the edges: only `transport` is read, unless --transport-attribute names another")
        })
    }
}

/// The coordinates among a vertex's attributes.
#[derive(Default)]
pub(super) struct Place {
    plane: [Option<f64>; 2],
    globe: [Option<f64>; 2],
}

impl Place {
    pub fn take(&mut self, name: &str, value: &str) {
        let slot = match name.to_ascii_lowercase().as_str() {
            "x" => &mut self.plane[0],
            "y" => &mut self.plane[1],
            "lon" | "lng" | "long" | "longitude" => &mut self.globe[0],
            "lat" | "latitude" => &mut self.globe[1],
            _ => return,
        };
        *slot = number(value).or(*slot);
    }

    /// The point, with y growing downwards. A latitude grows upwards, as does `y` on a map with a
    /// coordinate reference system.
    pub fn point(&self, is_map: bool) -> Option<(f64, f64)> {
        match (self.globe, self.plane) {
            ([Some(east), Some(north)], _) => Some((east, 0.0 - north)),
            (_, [Some(x), Some(y)]) => Some((x, if is_map { 0.0 - y } else { y })),
            _ => None,
        }
    }

    pub fn put(&self, vertex: Vertex, is_map: bool, builder: &mut BoardBuilder) {
        if let Some((x, y)) = self.point(is_map) {
            builder.place(vertex, x, y);
        }
    }
}

/// What a format's labels are for, unless the user says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LabelUse {
    /// They name the vertices, if they tell them apart.
    Names,
    /// They may be what the user knows the vertices by.
    Offered,
    Decoration,
}

/// The labels of vertices that were read by their ids.
#[derive(Default)]
pub(super) struct Labels(ahash::HashMap<Vertex, Box<str>>);

impl Labels {
    pub fn add(&mut self, vertex: Vertex, label: &str) {
        if !label.is_empty() {
            self.0.insert(vertex, label.into());
        }
    }

    /// Names the vertices. One with no label keeps its id.
    pub fn apply(
        self,
        builder: &mut BoardBuilder,
        usual: LabelUse,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let differing = self.0.iter().filter(|&(&vertex, label)| builder.name(vertex) != &**label);
        let Some((&vertex, label)) = differing.min() else { return Ok(()) };
        if options.labels.unwrap_or(usual == LabelUse::Names) {
            let Err(shared) =
                builder.rename(|vertex, id| self.0.get(&vertex).cloned().unwrap_or_else(|| id.into()))
            else {
                return Ok(());
            };
            let cause = format!("two vertices have the label {:?}", excerpt(&shared));
            if options.labels.is_some() {
                bail!("{cause}, so the labels cannot be their names");
            }
            notes.push(format!("{cause}, so all are named by their ids, as by --names ids"));
        } else if options.labels.is_none() && usual == LabelUse::Offered {
            let (id, label) = (excerpt(builder.name(vertex)), excerpt(label));
            notes.push(format!("the vertices are named by their ids, such as {id:?}; --names labels calls that one {label:?}, and --names ids keeps them"));
        }
        Ok(())
    }
}
