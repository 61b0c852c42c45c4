//! Prints the text that the library makes of a DOCX, HTML, Markdown or text file.

use std::error::Error;

use footnote_core::Language;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: read FILE")?;
    let read = footnote_documents::read(&path, &std::fs::read(&path)?);
    let (document, remarks) = read.map_err(|problem| problem.to_string())?;
    eprint!("{}", remarks.describe(Language::English));
    print!("{}", document.text);
    Ok(())
}
