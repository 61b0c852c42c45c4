use footnote_core::internal::storage::ImportProblem;
use footnote_core::{Document, SourceKind};

use crate::*;

fn open(store: &Rc<MemoryStore>, id: &str) -> Visit {
    Visit::with(Lab::new(|_| None), store, id)
}

#[test]
fn an_import_copies_everything_and_overwrites_nothing() {
    let store = filled_store();
    let visit = Visit::new(&store);
    visit.put_document("d001", &Document::new(SourceKind::File, "Notes", "Some words."));
    visit.flush();
    let (file, before) = (visit.export(), store.snapshot());

    let elsewhere = Rc::default();
    let expected =
        Imported { conversations: vec!["i002".into()], documents: 1, ..Imported::default() };
    assert_eq!(import(&elsewhere, &file), expected);
    let copy = open(&elsewhere, "i002");
    assert_eq!(copy.run(1).report(), visit.run(1).report());
    assert_eq!(copy.heading.questions, visit.heading.questions);
    assert!(copy.heading.imported);

    assert_eq!(import(&store, &file).documents, 0);
    assert!(before.iter().all(|(key, value)| store.snapshot().get(key) == Some(value)));
}

#[test]
fn one_conversation_is_exported_without_the_library_or_the_others() {
    let store = filled_store();
    let mut other = open(&store, "0001");
    other.put_document("d001", &Document::new(SourceKind::File, "Diary", "Private words."));
    other.ask("/quick A private question");
    let file = block_on(other.archive.export(Some(ID))).unwrap();
    assert!(file.contains(COMPARE) && !file.to_lowercase().contains("private "));
}

#[test]
fn other_files_and_newer_formats_are_refused_whole() {
    let visit = Visit::new(&filled_store());
    let newer = visit.export().replacen("\"format\":1", "\"format\":2", 1);
    let deep = "[".repeat(100_000);
    for (file, problem) in [
        (&*newer, ImportProblem::Newer(2)),
        ("", ImportProblem::NotAnExport),
        ("{\"model\":{}}", ImportProblem::NotAnExport),
        (&deep, ImportProblem::NotAnExport),
    ] {
        assert_eq!(block_on(visit.archive.import(file.as_bytes(), String::new)), Err(problem));
        assert!(visit.archive.is_saved());
    }
}

#[test]
fn a_cut_or_damaged_file_gives_what_it_holds_and_says_so() {
    let file = Visit::new(&filled_store()).export();
    let mut lines: Vec<_> = file.lines().collect();
    let deep = format!("{{\"turn\":0,\"updates\":{}", "[".repeat(100_000));
    (lines[1], lines[6]) = ("{\"conversa", &deep);
    lines.pop();
    let store = Rc::default();
    let imported = import(&store, &lines.join("\n"));
    assert_eq!((imported.damaged, imported.is_cut), (2, true));
    assert!(answer(&open(&store, "i001").run(0)).contains("Alderwick"));
}

#[test]
fn a_backup_keeps_a_long_document_whole_with_its_collection_and_tick() {
    let visit = Visit::new(&Rc::default());
    visit.put_document("d001", &Document::new(SourceKind::File, "Long", "Word. ".repeat(200_000)));
    let (_, mut card) = block_on(visit.archive.cards()).unwrap().remove(0);
    (card.collection, card.unused) = ("Thesis".into(), true);
    visit.archive.put_card("d001", &card);

    let elsewhere = Rc::default();
    assert_eq!(import(&elsewhere, &visit.export()).documents, 1);
    let copy = Visit::new(&elsewhere).archive;
    assert_eq!(block_on(copy.cards()), Ok(vec![("i001".to_owned(), card)]));
    assert!(
        block_on(copy.part("i001", 1)).unwrap().is_some_and(|json| json.contains("Long (2/2)"))
    );
}
