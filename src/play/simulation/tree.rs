//! What the simulated games have taught one side about its choices, and which choice it tries next.
//!
//! A node stands for that side's choices so far and for what it has seen, and is found by a hash of them.
//! A clash only mixes two tallies.

use hashbrown::HashMap;
use rand::RngExt;

use super::Dice;

/// How much a choice gains by having been tried little.
const CURIOSITY: f64 = 0.35;
/// The interest of a choice that the model all but rules out, where that of a certain one is 1.
const LEAST_INTEREST: f64 = 0.05;
/// Of more choices than this, those that the model likes least are never tried.
const MOST_CHOICES: usize = 64;

/// Something that can be chosen, and how much the model likes it.
#[derive(Clone, Copy)]
pub(super) struct Choice<T> {
    pub what: T,
    /// Tells it from the other choices.
    pub key: u64,
    pub liking: f64,
}

#[derive(Clone, Copy, Default)]
struct Node {
    games: u32,
    mean: f32,
}

pub(super) struct Tree {
    nodes: HashMap<u64, Node, ahash::RandomState>,
    /// The nodes of the game under way.
    path: Vec<u64>,
    /// The latest of them, until the game has left the tree.
    here: Option<u64>,
}

fn child(node: u64, key: u64) -> u64 {
    (node.rotate_left(23) ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1)
}

/// One of `items`, with a chance in proportion to its weight.
pub(super) fn draw<'a, T>(items: &'a [T], weight: impl Fn(&T) -> f64, dice: &mut Dice) -> Option<&'a T> {
    let mut left = dice.random::<f64>() * items.iter().map(&weight).sum::<f64>();
    let is_drawn = |item: &&T| {
        left -= weight(item);
        left < 0.0
    };
    items.iter().find(is_drawn).or(items.last())
}

impl Tree {
    pub fn new() -> Self {
        Self { nodes: HashMap::with_hasher(ahash::RandomState::with_seed(0)), path: Vec::new(), here: None }
    }

    pub fn begin_a_game(&mut self) {
        self.path.clear();
        self.enter(1);
    }

    /// Each game adds one node to the tree, and leaves it there.
    fn enter(&mut self, node: u64) {
        self.path.push(node);
        self.here = self.nodes.contains_key(&node).then_some(node);
    }

    /// The side has seen something that it did not choose.
    pub fn observe(&mut self, key: u64) {
        if let Some(node) = self.here {
            self.enter(child(node, key));
        }
    }

    /// Within the tree, the choice with the best record or the most left to learn. Past it, the model's.
    pub fn choose<T: Copy>(&mut self, choices: &mut Vec<Choice<T>>, dice: &mut Dice) -> Option<T> {
        let Some(here) = self.here else {
            return draw(choices, |choice| choice.liking, dice).map(|choice| choice.what);
        };
        if choices.len() > MOST_CHOICES {
            choices.select_nth_unstable_by(MOST_CHOICES, |a, b| b.liking.total_cmp(&a.liking));
            choices.truncate(MOST_CHOICES);
        }
        let (parent, total) = (self.nodes[&here], choices.iter().map(|choice| choice.liking).sum::<f64>());
        let curiosity = CURIOSITY * f64::from(parent.games).sqrt();
        let promise = |choice: &Choice<T>| {
            let node =
                self.nodes.get(&child(here, choice.key)).copied().unwrap_or(Node { games: 0, ..parent });
            let interest = LEAST_INTEREST + (choice.liking / total).sqrt();
            f64::from(node.mean) + curiosity * interest / f64::from(1 + node.games)
        };
        let (_, best) =
            choices.iter().map(|choice| (promise(choice), choice)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.enter(child(here, best.key));
        Some(best.what)
    }

    pub fn end_the_game(&mut self, worth: f64) {
        for &node in &self.path {
            let node = self.nodes.entry(node).or_default();
            node.games += 1;
            node.mean += (worth as f32 - node.mean) / node.games as f32;
        }
    }
}
