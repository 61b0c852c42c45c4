//! What surrounds a conversation.

mod follow;
mod history;
mod sidebar;
mod stage;
mod topbar;
mod welcome;

pub use sidebar::Sidebar;
pub use stage::{Stage, turns, watch_gate};
pub use topbar::Topbar;
