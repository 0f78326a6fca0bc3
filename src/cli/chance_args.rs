//! The flags of every command that bounds a chance.

use crate::chance::{Against, Options};

#[derive(clap::Args, Debug, Clone, Default, PartialEq)]
pub(super) struct ChanceArgs {
    /// The hider against whom the chance is meant [default: best]
    #[arg(long, value_enum, value_name = "HIDER")]
    against: Option<Against>,
    /// Stop when the bounds are this close; 0 asks for an exact fraction [default: 0.001]
    #[arg(long, value_name = "GAP", value_parser = gap, allow_negative_numbers = true)]
    gap: Option<f64>,
}

impl ChanceArgs {
    pub fn options(&self) -> Options {
        let options = Options::new().against(self.against.unwrap_or_default());
        self.gap.map_or(options.clone(), |gap| options.gap(gap))
    }

    /// The options of a command in which a chance is only `wanted` with `--chance`.
    pub fn options_if(&self, wanted: bool) -> crate::error::Result<Option<Options>> {
        if !wanted && *self != Self::default() {
            crate::error::bail!("--against and --gap need --chance");
        }
        Ok(wanted.then(|| self.options()))
    }
}

fn gap(text: &str) -> Result<f64, String> {
    let gap = text.trim().parse().ok().filter(|gap| (0.0..=1.0).contains(gap));
    gap.ok_or_else(|| "expected a number from 0 to 1, such as 0.01".into())
}
