//! What the beam counts as room for the hider. No one style suits every board.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Style {
    /// For seekers who see nothing, and must clear the whole board: the size of the belief alone.
    Size,
    /// Likewise, but they keep near it.
    Contact,
    /// For seekers who close in between shows, on a map with fast lines and fares.
    Lines,
    /// Likewise, while he holds a double move.
    Cordon,
    Streets,
    OpenGround,
}

/// The weights of a score; lower is better for the seekers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Weights {
    /// What each vertex that the hider can move to counts in any case.
    pub floor: f32,
    /// It also counts its *worth*, which is in proportion to this power of the vertices within two moves.
    pub hubs: f32,
    /// A seeker within one step scales that by `1 - touch`, and one d steps away by `1 - grip / d^decay`.
    pub touch: f32,
    pub grip: f32,
    pub decay: f32,
    /// The factor for the vertices one move further on.
    pub beyond: f32,
    /// What each vertex counts that he can walk to out of every seeker's reach, and the factor for
    /// each further move.
    pub walks: f32,
    pub growth: f32,
    /// How much the score rises as a seeker's tickets run low.
    pub thrift: f32,
}

impl Style {
    pub const COUNT: usize = Self::OpenGround as usize + 1;

    /// Those for closing in come from a random search for the least work, on generated boards of each kind.
    #[rustfmt::skip]
    pub fn weights(self) -> Weights {
        let [floor, hubs, touch, grip, decay, beyond, walks, growth, thrift] = match self {
            Self::Size =>       [2.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  1.0,  0.3],
            Self::Contact =>    [1.0,  0.0,  0.3,  0.3,  0.5,  0.5,  0.0,  1.0,  0.3],
            Self::Lines =>      [0.1,  0.65, 0.58, 0.72, 1.14, 0.25, 0.06, 0.93, 0.2],
            Self::Cordon =>     [0.1,  0.65, 0.58, 0.72, 1.14, 0.6,  0.06, 0.93, 0.2],
            Self::Streets =>    [0.07, 0.46, 0.81, 0.91, 0.93, 0.2,  0.13, 1.27, 0.2],
            Self::OpenGround => [0.11, 0.0,  0.73, 0.75, 0.48, 1.15, 0.05, 1.15, 0.2],
        };
        Weights { floor, hubs, touch, grip, decay, beyond, walks, growth, thrift }
    }
}
