//! Prints the SQL that a file becomes, and to standard error how it was read.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("Give a CSV, TSV or XLSX file.")?;
    let tables = footnote_tables::import("data", &std::fs::read(path)?, |sql| println!("{sql}"));
    for note in tables.map_err(|problem| problem.to_string())?.iter().flat_map(|table| &table.notes)
    {
        eprintln!("{}{}", if note.is_doubt { "Doubt: " } else { "" }, note.words.english);
    }
    Ok(())
}
