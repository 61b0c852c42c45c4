//! A scroller that follows its growing content until the person scrolls up.

use leptos::html;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use crate::browser::Resizes;
use crate::i18n::t;
use crate::widgets::{Icon, icon};

/// This near the end counts as at the end; zoomed pages scroll by fractions of a pixel.
const SLACK_PX: i32 = 24;

/// A change in `turns` starts the following again.
#[component]
pub fn Follow(turns: Signal<usize>, children: Children) -> impl IntoView {
    let scroller = NodeRef::<html::Div>::new();
    let content = NodeRef::<html::Div>::new();
    let following = RwSignal::new(true);
    let last_top = StoredValue::new(0);

    let to_end = move || {
        if let Some(scroller) = scroller.get_untracked() {
            scroller.set_scroll_top(scroller.scroll_height());
            last_top.set_value(scroller.scroll_top());
        }
    };
    let follow_if = move |wanted: bool| {
        if following.get_untracked() != wanted {
            following.set(wanted);
        }
    };
    let on_scroll = move |_| {
        let Some(scroller) = scroller.try_get_untracked().flatten() else { return };
        let top = scroller.scroll_top();
        if top < last_top.get_value() {
            // Content that shrinks also moves the view up, but leaves it at the very end.
            follow_if(distance_to_end(&scroller) <= 1);
        } else if distance_to_end(&scroller) <= SLACK_PX {
            follow_if(true);
        }
        last_top.set_value(top);
    };
    // What the person has just opened must not be scrolled away from under them.
    let on_click = move |event: MouseEvent| {
        let opener = event_target::<Element>(&event)
            .closest("[aria-expanded], summary, [data-testid=citation]");
        if matches!(opener, Ok(Some(_))) {
            request_animation_frame(move || {
                if let Some(scroller) = scroller.try_get_untracked().flatten() {
                    follow_if(distance_to_end(&scroller) <= SLACK_PX);
                }
            });
        }
    };

    Effect::new(move || {
        turns.track();
        following.set(true);
    });
    Effect::new(move |_| {
        let elements = [content.get()?.into(), scroller.get()?.into()];
        Resizes::of(&elements, move || {
            if following.try_get_untracked() == Some(true) {
                to_end();
            }
        })
    });

    view! {
        <div class="scroller" class:following=following node_ref=scroller on:scroll=on_scroll on:click=on_click>
            <div class="thread" node_ref=content>{children()}</div>
        </div>
        <div class="to-end">
            <button
                class="icon-button"
                hidden=following
                aria-label=t("Go to the end", "跳到末尾")
                on:click=move |_| {
                    following.set(true);
                    to_end();
                }
            >
                {icon(Icon::Down)}
            </button>
        </div>
    }
}

fn distance_to_end(scroller: &Element) -> i32 {
    scroller.scroll_height() - scroller.client_height() - scroller.scroll_top()
}
