//! Plain-text tables. Control characters in names are escaped, so they stay text.

use std::io::Write;

use tabwriter::TabWriter;

/// Rows as left-aligned columns, two spaces apart.
pub(crate) fn columns(rows: &[Vec<String>]) -> String {
    let letter =
        |letter: char| if letter.is_control() { letter.escape_debug().collect() } else { letter.to_string() };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut table = TabWriter::new(Vec::new()).minwidth(0);
    for row in rows {
        let cells: Vec<String> = row.iter().map(|cell| cell.chars().map(letter).collect()).collect();
        writeln!(table, "{}{}", cells.join("\t"), "\t".repeat(width - row.len()))
            .expect("memory takes any write");
    }
    let text = table.into_inner().expect("memory takes any write");
    String::from_utf8_lossy(&text).lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}
