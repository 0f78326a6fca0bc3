//! One pass over a table, for a job that computes a share of it from layers that other jobs have written.
//!
//! A layer travels as *sheets*, one for each orbit of the board. After a shown round, a sheet is the range
//! of placings whose highest seeker is in that orbit. After hidden ones it is the [columns](super::columns)
//! of the orbit's vertices, since a stretch is played from one vertex against all placings at once.

use serde::{Deserialize, Serialize};

use super::columns::{column_words, gather};
use super::layer::Layer;
use super::placings::Placings;
use super::reserve::{move_back, unite};
use super::shown::ShownRound;
use super::stretch::{Span, Stretch};
use super::words::cut_at;
use crate::limits::{Budget, Halt, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// The work after which the finished sheets are handed over.
const SLICE: Work = 2_000_000_000;

/// How a layer follows from its inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pass {
    /// One shown round before the only input.
    Shown,
    /// A stretch before the first input. Any others are the layers for its last round, its last two, and so on.
    Hidden(Span),
    /// The union of the inputs, of which the first so many lie one more move of the hider away.
    Union { doubled: usize },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    Placings,
    Columns,
}

/// The one numbered `index`, from 0, of `count` shares of a pass.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Share {
    pub index: usize,
    pub count: usize,
}

/// Where a job's layers come from, and where its own sheets go.
pub(crate) trait Sheets {
    /// For each input its layout, or `None` for the layer of the vertices on which no seeker stands.
    fn inputs(&self) -> Vec<Option<Layout>>;
    /// Fills every sheet of an input.
    fn read(&mut self, input: usize, sheets: &mut [&mut [u64]]) -> Result<(), Halt>;
    /// Whether an earlier run has computed this sheet.
    fn has(&self, sheet: usize) -> bool;
    fn keep(&mut self, sheet: usize, words: &mut dyn Iterator<Item = &[u64]>);
}

impl Layout {
    /// Where each sheet ends, in words.
    fn ends(self, placings: &Placings) -> Vec<usize> {
        let end = |anchor: usize| match self {
            Self::Placings => placings.cells_below[anchor + 1] * placings.width,
            Self::Columns => (anchor + 1) * column_words(placings),
        };
        placings.folding.anchors().into_iter().map(end).collect()
    }
}

impl Placings {
    pub fn load(&self, input: usize, sheets: &mut dyn Sheets, budget: &Budget) -> Result<Layer, Halt> {
        let Some(layout) = sheets.inputs()[input] else { return Ok(self.free_layer(budget)?) };
        budget.reserve_for_a_table(self.layer_bytes())?;
        let ends = layout.ends(self);
        let mut words = Layer::zeroed(ends[ends.len() - 1]);
        budget.count((3 * words.len() / budget.threads()) as Work);
        sheets.read(input, &mut Vec::from_iter(cut_at(&mut words, ends, 1)))?;
        if layout == Layout::Placings {
            return Ok(words);
        }
        let (mut layer, size) = (self.layer(budget)?, column_words(self));
        let columns = self.folding.place.iter().map(|&place| &words[place as usize * size..][..size]);
        gather(self, &Vec::from_iter(columns), &mut layer, budget)?;
        Ok(layer)
    }
}

impl Pass {
    pub fn layout(self) -> Layout {
        if matches!(self, Self::Hidden(_)) { Layout::Columns } else { Layout::Placings }
    }

    /// The sheets of a share. Ranges of placings are cut evenly. The cost of a vertex is not known, but is
    /// like its neighbours', so those are dealt in turn.
    fn sheets_of(self, placings: &Placings, Share { index, count }: Share) -> Vec<usize> {
        let ends = self.layout().ends(placings);
        let owner = |sheet: usize| match self.layout() {
            Layout::Columns => sheet % count,
            Layout::Placings => {
                let middle = ends[sheet].midpoint(sheet.checked_sub(1).map_or(0, |before| ends[before]));
                middle * count / ends[ends.len() - 1]
            }
        };
        (0..ends.len()).filter(|&sheet| owner(sheet) == index).collect()
    }

    /// Computes the sheets of a share that are still missing. It returns the work that went into the inputs,
    /// which every share repeats.
    pub(in crate::solve) fn run<S: Set>(
        self,
        (placings, moves): (&Placings, &Moves<S>),
        share: Share,
        sheets: &mut dyn Sheets,
        budget: &Budget,
    ) -> Result<Work, Halt> {
        let (mut missing, anchors) = (self.sheets_of(placings, share), placings.folding.anchors());
        missing.retain(|&sheet| !sheets.has(sheet));
        if missing.is_empty() {
            return Ok(0);
        }
        let (own, inputs) =
            (Vec::from_iter(missing.iter().map(|&sheet| anchors[sheet])), sheets.inputs().len());
        let keep_block = |sheets: &mut dyn Sheets, sheet: usize, layer: &[u64]| {
            let [start, end] =
                [0, 1].map(|past| placings.cells_below[anchors[sheet] + past] * placings.width);
            sheets.keep(sheet, &mut std::iter::once(&layer[start..end]));
        };
        let reading = budget.allowing(Work::MAX);
        let first = placings.load(0, sheets, &reading)?;
        match self {
            Self::Shown => {
                let mut round = ShownRound::of_some(placings, placings.layer(budget)?, &own);
                in_slices(budget, |slice| {
                    let ending = round.run(placings, Some(&first), &|_, _| {}, slice);
                    let layer = |sheet: usize| ending.as_deref().ok().or(round.done_with(anchors[sheet]));
                    missing.retain(|&sheet| {
                        layer(sheet).map(|layer| keep_block(sheets, sheet, layer)).is_none()
                    });
                    ending.map(drop)
                })?;
            }
            Self::Hidden(span) => {
                let mut stretch = Stretch::new(placings, moves, (span, &first), own, None, &reading)?;
                drop(first);
                for input in 1..inputs {
                    stretch.begin_a_pass(placings, &placings.load(input, sheets, &reading)?, &reading)?;
                }
                in_slices(budget, |slice| {
                    let ending = stretch.play_the_waiting(placings, moves, span.rounds, slice);
                    missing.retain(|&sheet| {
                        let Some(columns) = stretch.done_with(anchors[sheet]) else { return true };
                        let lowest = sheet.checked_sub(1).map_or(0, |before| anchors[before] + 1);
                        let orbit = &placings.folding.order[lowest..=anchors[sheet]];
                        sheets.keep(sheet, &mut orbit.iter().map(|&vertex| &columns[vertex as usize][..]));
                        false
                    });
                    ending
                })?;
            }
            Self::Union { doubled } => {
                let mut layer = first;
                for input in 1..=inputs {
                    if input == doubled {
                        move_back(placings, &mut layer);
                    }
                    if input < inputs {
                        unite(&mut layer, &placings.load(input, sheets, &reading)?, &reading);
                    }
                }
                missing.into_iter().for_each(|sheet| keep_block(sheets, sheet, &layer));
            }
        }
        Ok(reading.spent())
    }
}

/// Calls `go_on` until it has done, or `budget` has ended.
fn in_slices(budget: &Budget, mut go_on: impl FnMut(&Budget) -> Result<(), Stop>) -> Result<(), Stop> {
    loop {
        match go_on(&budget.allowing(SLICE)) {
            Err(Stop::Work) => budget.spend(0)?,
            ending => return ending,
        }
    }
}
