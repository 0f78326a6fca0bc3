//! The board of a formula, explained: which gadget stands for what, and how an assignment fares.

use serde_json::{Value, json};

use crate::reduce::{Cnf, Literal, literal_vertex, open_doors};

const LEGEND: &str = "\
The hider is never seen. He starts on v0 and can walk the road v0 u1 v1 u2 v2 ..., out of every
seeker's reach. From it he can turn into any lane and any door, so the seekers must guard them all.

Variable i is a lane, which seeker i enters from xi. It has a layer j for each clause.
  +i_j, -i_j      its two sides, true and false; the seekers' first move is an assignment
  ei_j, di_j      the way on to the next layer, on the same side
  fi_j, bi_j, ri  a rail from the true side to the end ti; ci_j, ai_j, pi lead from false to si
  qi              where the sides meet; from there the seeker can take one of the ends, si or ti
A hider who enters the side that the seeker left empty takes its rail, and is caught at its end.
If the seeker ever changes sides, he may be on either rail, and one end stays open.

Clause j is a door, wj, which he can reach in round 2j. Behind it lie four rooms, hj_1 to hj_4,
where he is safe. A seeker can hold the door only from a literal of the clause, and then goes on
along the same side.
";

/// The legend, each clause's door, and the fate of `assignment`, which has a literal for each variable.
pub(crate) fn text(cnf: &Cnf, assignment: Option<&[Literal]>) -> String {
    let mut lines = vec![LEGEND.to_owned()];
    for (clause, j) in cnf.clauses.iter().zip(1..) {
        let entries = match &entries(clause, j)[..] {
            [] => "nowhere".to_owned(),
            entries => entries.join(" "),
        };
        let fate = match assignment.map(|assignment| holder(clause, assignment)) {
            None => String::new(),
            Some(None) => "; open".into(),
            Some(Some(literal)) => format!("; seeker {} can hold it", literal.abs()),
        };
        lines.push(format!("  clause {j} ({}): w{j}, from {entries}{fate}", spaced(clause)));
    }
    lines.push(String::new());
    lines.push(match assignment {
        None => format!(
            "So the seekers win, by round {}, exactly when the formula is satisfiable.",
            last_round(cnf)
        ),
        Some(assignment) => fate(cnf, assignment),
    });
    lines.join("\n") + "\n"
}

/// The same as data. `open_clauses` and `escape` are null without an assignment.
pub(crate) fn json(cnf: &Cnf, assignment: Option<&[Literal]>) -> Value {
    let lane = |i: Literal| {
        let [yes, no] = [i, -i].map(|literal| (!cnf.clauses.is_empty()).then(|| literal_vertex(literal, 1)));
        json!({"variable": i, "start": format!("x{i}"), "true": yes, "false": no})
    };
    let door = |(clause, j): (&Vec<Literal>, usize)| json!({"clause": j, "literals": clause, "door": format!("w{j}"), "round": 2 * j, "from": entries(clause, j)});
    let open = assignment.map(|assignment| open_doors(cnf, assignment));
    json!({
        "lanes": (1..=cnf.variables as Literal).map(lane).collect::<Value>(),
        "doors": cnf.clauses.iter().zip(1..).map(door).collect::<Value>(),
        "open_clauses": open,
        "escape": open.as_ref().and_then(|open| open.first()).map(|&j| escape(j)),
    })
}

fn fate(cnf: &Cnf, assignment: &[Literal]) -> String {
    let literals = spaced(assignment);
    match open_doors(cnf, assignment).first() {
        None => format!(
            "The assignment {literals} satisfies every clause.\n\
             The seekers hold every door, and catch the hider by round {}.",
            last_round(cnf)
        ),
        Some(&j) => format!(
            "The assignment {literals} makes clause {j} false, so nobody holds w{j} in round {}.\n\
             The hider escapes by {}, and stays in those rooms.",
            2 * j,
            escape(j).join(" ")
        ),
    }
}

/// The hider's walk through the door of clause `j`.
fn escape(j: usize) -> Vec<String> {
    let road = (0..j).flat_map(|passed| [format!("v{passed}"), format!("u{}", passed + 1)]);
    road.chain([format!("w{j}"), format!("h{j}_1")]).collect()
}

fn entries(clause: &[Literal], j: usize) -> Vec<String> {
    clause.iter().map(|&literal| literal_vertex(literal, j)).collect()
}

fn holder(clause: &[Literal], assignment: &[Literal]) -> Option<Literal> {
    clause.iter().copied().find(|&literal| assignment[literal.unsigned_abs() as usize - 1] == literal)
}

fn last_round(cnf: &Cnf) -> usize {
    2 * cnf.clauses.len() + 2
}

fn spaced(literals: &[Literal]) -> String {
    literals.iter().map(Literal::to_string).collect::<Vec<_>>().join(" ")
}
