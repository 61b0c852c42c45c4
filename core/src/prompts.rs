//! The prompts, which are Markdown files so that they can be read and changed as prose.

pub const ROUTE: &str = include_str!("../prompts/route.md");
pub const ANSWER: &str = include_str!("../prompts/answer.md");
pub const SUPERVISOR: &str = include_str!("../prompts/supervisor.md");
pub const SUPERVISOR_EXAMPLE: &str = include_str!("../prompts/supervisor-example.md");
pub const RESEARCHER: &str = include_str!("../prompts/researcher.md");
pub const WEB_SPECIALIST: &str = include_str!("../prompts/specialist-web.md");
pub const DOCUMENTS_SPECIALIST: &str = include_str!("../prompts/specialist-documents.md");
pub const NOTES_SPECIALIST: &str = include_str!("../prompts/specialist-notes.md");
pub const SQL_SPECIALIST: &str = include_str!("../prompts/specialist-sql.md");
pub const TOOLS_SPECIALIST: &str = include_str!("../prompts/specialist-tools.md");
pub const OUTLINE: &str = include_str!("../prompts/outline.md");
pub const SECTION: &str = include_str!("../prompts/section.md");
pub const SUMMARY: &str = include_str!("../prompts/summary.md");
pub const MARKERS: &str = include_str!("../prompts/markers.md");

pub const CONTINUE: &str =
    "Your reply was cut off. Go on from exactly where it stopped, repeating nothing.";
pub const FINISH_NOW: &str =
    "There is no room for more searching. Call compressed_research with what you have.";
pub const CUT_OFF: &str = "Your reply was cut off at the output limit. Write less at once.";
