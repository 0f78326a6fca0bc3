//! Sevenster's fork, on which one show turns the hider's win into the seeker's.

use std::sync::Arc;

use super::at_least;
use crate::error::{Result, bail};
use crate::game::{Game, HiderStart, Rules, Schedule, SeekerStart, Setup};
use crate::graphs::BoardBuilder;

/// F(j, k), with k rounds and one show in round j. The stem runs from −2 to j − 2, and the blades
/// `a` and `b` from j − 1 to k − 1.
pub fn fork(j: u32, k: u32) -> Result<Game> {
    at_least(2, j, "j")?;
    if k <= j {
        bail!("k must be greater than j, which is {j}");
    }
    let schedule = Schedule::with_shows(k.into(), &[j.into()])?;
    let (split, end) = (i64::from(j) - 1, i64::from(k));
    let name = |step: i64, blade| if step < split { step.to_string() } else { format!("{step}{blade}") };
    let mut builder = BoardBuilder::default();
    for (steps, blade, y) in [(-2..split, "", 0.0), (split..end, "a", -1.0), (split..end, "b", 1.0)] {
        for step in steps {
            let vertex = builder.vertex(&name(step, blade))?;
            builder.place(vertex, (step + 2) as f64, y);
            if step > -2 {
                builder.join(&name(step - 1, blade), &name(step, blade))?;
            }
        }
    }
    Game::new(Setup {
        name: Some(format!("the fork F({j}, {k})")),
        board: Arc::new(builder.build(false)),
        hider: HiderStart::Among(vec![name(0, "")]),
        seekers: SeekerStart::at(["-2"]),
        schedule,
        rules: Rules::default(),
    })
}
