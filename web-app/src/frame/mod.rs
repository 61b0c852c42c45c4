//! What surrounds a conversation.

mod follow;
mod history;
mod sidebar;
mod stage;
mod storage_notices;
mod storage_panel;
mod topbar;
mod welcome;

pub use sidebar::Sidebar;
pub use stage::{LATER, Stage};
pub use storage_notices::StorageNotices;
pub use storage_panel::StoragePanel;
pub use topbar::Topbar;
