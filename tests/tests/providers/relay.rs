//! The mock's relay mode.

use std::fs;
use std::path::Path;

use footnote_core::internal::model::{Message, Request};
use footnote_core::settings::Protocol;
use futures::future::join;

use crate::bench::{Bench, tool_request};

#[test]
fn requests_side_by_side_are_each_answered_by_their_own_file() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("relay");
    fs::remove_dir_all(&folder).ok();
    let bench = Bench::new();
    bench.mock.relay(&folder).unwrap();
    let answerer = std::thread::spawn(move || {
        let file = |name: String| folder.join(name);
        // The later request is answered first, so both must be open at once.
        for number in ["0002", "0001"] {
            let request = loop {
                match fs::read_to_string(file(format!("{number}.request.md"))) {
                    Ok(request) => break request,
                    Err(_) => std::thread::yield_now(),
                }
            };
            let question = request.lines().last().unwrap();
            let reply = format!("On {question}\n@call search {{\n\"query\": \"{question}\"}}\n");
            fs::write(file(format!("{number}.reply.md")), reply).unwrap();
        }
    });

    let model = bench.model(Protocol::OpenaiChat, "mock");
    let [sun, moon] = ["sun", "moon"]
        .map(|text| Request { messages: vec![Message::user(text)], ..tool_request(true) });
    let both = join(model.complete(&sun, &|_| {}), model.complete(&moon, &|_| {}));
    let (sun, moon) = bench.simulation.run(both);
    answerer.join().unwrap();
    assert_eq!(sun.unwrap().text, "On sun");
    assert_eq!(moon.unwrap().calls[0].arguments, "{\n\"query\": \"moon\"}");
}
