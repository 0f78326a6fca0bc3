//! The CNF that the SAT engine solves and the checker rebuilds. It is satisfiable exactly when
//! seekers who see nothing can stop every walk of the hider that lasts to the horizon.
//!
//! A hider's cell is *doomed* if every such walk from it is stopped, there or later. That is so
//! when one of its guards is occupied, or when all the cells after it are doomed.

use super::cells::{Cell, Unrolled, Way};
use super::clauses::{Clauses, FALSE, TRUE};
use super::tracks::{Narrowing, Tracks};
use crate::limits::{Budget, Stop};

pub(crate) fn encode(
    unrolled: &Unrolled,
    known: &Narrowing,
    budget: &Budget,
) -> Result<(Clauses, Tracks), Stop> {
    let mut clauses = Clauses::new(budget);
    let tracks = Tracks::encode(unrolled, known, &mut clauses)?;
    let hider = &unrolled.hider;
    let is_free = |cell| tracks.guards(unrolled, cell).all(|guard| guard == FALSE);

    // The cells that he reaches whatever the seekers do. They must be doomed.
    let mut certain = vec![false; hider.len()];
    for cell in hider.cells() {
        budget.poll(cell as usize)?;
        let leads_here = |&before: &Cell| certain[before as usize] && is_free(before);
        certain[cell as usize] =
            hider.round(0).contains(&cell) || hider.next(Way::Backward, cell).iter().any(leads_here);
    }

    let mut doomed = vec![TRUE; hider.len()];
    let mut onward = Vec::new();
    for cell in hider.cells().rev() {
        budget.poll(cell as usize)?;
        onward.clear();
        onward.extend(hider.next(Way::Forward, cell).iter().map(|&next| doomed[next as usize]));
        onward.retain(|&literal| literal != TRUE);
        onward.sort_unstable();
        onward.dedup();
        if hider.round(unrolled.horizon).contains(&cell) || onward.contains(&FALSE) {
            onward.clear();
            onward.push(FALSE);
        }
        doomed[cell as usize] = match onward[..] {
            [] => continue,
            _ if certain[cell as usize] => TRUE,
            [only] if is_free(cell) => {
                doomed[cell as usize] = only;
                continue;
            }
            _ => clauses.fresh(),
        };
        for &next in &onward {
            clauses.add([-doomed[cell as usize], next].into_iter().chain(tracks.guards(unrolled, cell)))?;
        }
    }
    Ok((clauses, tracks))
}
