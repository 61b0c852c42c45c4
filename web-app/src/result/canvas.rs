//! Turns [`Html`] into DOM nodes, and changes only the nodes that differ from the last drawing.
//!
//! So a selection survives even in the paragraph that is still growing.

use std::any::Any;

use footnote_core::internal::markdown::html::Html;
use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node, Text};

use crate::widgets::CopyButton;

/// The class of an empty element, in a `<figure>` of code, that gets the button to copy it.
pub const COPY_SLOT: &str = "copy-slot";

/// The content of one element.
pub struct Canvas {
    root: Element,
    /// The blocks that may still change. Finished ones are left to the DOM.
    open: Vec<Drawn>,
    /// Outlives the effect that draws, as the buttons must.
    owner: Owner,
    buttons: Vec<Box<dyn Any>>,
}

enum Drawn {
    Text(String, Text),
    Element(&'static str, Vec<(&'static str, String)>, Vec<Drawn>, Element),
}

impl Canvas {
    /// Empties `root`, to draw in it.
    pub fn new(root: Element, owner: Owner) -> Self {
        root.set_text_content(None);
        Self { root, open: Vec::new(), owner, buttons: Vec::new() }
    }

    /// Replaces the open blocks with `blocks`, of which the first `finished` will never change.
    pub fn draw(&mut self, blocks: Vec<Html>, finished: usize) {
        let mut open = std::mem::take(&mut self.open);
        if let Err(error) = self.patch(&self.root.clone(), &mut open, blocks) {
            web_sys::console::error_1(&error);
        }
        open.drain(..finished.min(open.len()));
        self.open = open;
    }

    fn patch(
        &mut self,
        parent: &Node,
        drawn: &mut Vec<Drawn>,
        new: Vec<Html>,
    ) -> Result<(), JsValue> {
        for surplus in drawn.drain(new.len().min(drawn.len())..) {
            parent.remove_child(surplus.node())?;
        }
        for (index, html) in new.into_iter().enumerate() {
            match (drawn.get_mut(index), html) {
                (Some(Drawn::Text(old, node)), Html::Text(text)) => {
                    if *old != text {
                        replace_ending(node, old, &text)?;
                    }
                    *old = text;
                }
                (
                    Some(Drawn::Element(old_name, old_attributes, old_children, element)),
                    Html::Element(name, attributes, children),
                ) if *old_name == name && can_become(name, old_attributes, &attributes) => {
                    for ((_, old), (name, value)) in old_attributes.iter_mut().zip(attributes) {
                        if *old != value {
                            element.set_attribute(name, &value)?;
                            *old = value;
                        }
                    }
                    self.patch(element, old_children, children)?;
                }
                (Some(old), html) => {
                    let new = self.create(html)?;
                    parent.replace_child(new.node(), old.node())?;
                    *old = new;
                }
                (None, html) => {
                    let new = self.create(html)?;
                    parent.append_child(new.node())?;
                    drawn.push(new);
                }
            }
        }
        Ok(())
    }

    fn create(&mut self, html: Html) -> Result<Drawn, JsValue> {
        let (name, attributes, children) = match html {
            Html::Element(name, attributes, children) => (name, attributes, children),
            Html::Text(text) => {
                let node = document().create_text_node(&text);
                return Ok(Drawn::Text(text, node));
            }
        };
        let element = document().create_element(name)?;
        for (name, value) in &attributes {
            element.set_attribute(name, value)?;
            if (*name, value.as_str()) == ("class", COPY_SLOT) {
                self.add_copy_button(element.clone());
            }
        }
        let mut drawn = Vec::new();
        self.patch(&element, &mut drawn, children)?;
        Ok(Drawn::Element(name, attributes, drawn, element))
    }

    fn add_copy_button(&mut self, slot: Element) {
        let parent = slot.clone().unchecked_into();
        let code =
            move || slot.closest("figure").ok()??.query_selector("pre").ok()??.text_content();
        let button = move || view! { <CopyButton text=move || code().unwrap_or_default() /> };
        self.buttons.push(Box::new(self.owner.with(|| mount_to(parent, button))));
    }
}

/// Whether an element can be kept, as a marker must be when its number changes under the focus.
fn can_become(name: &str, old: &[(&str, String)], new: &[(&str, String)]) -> bool {
    // A custom element reads its attributes once.
    if name.contains('-') {
        return old == new;
    }
    old.iter().map(|(name, _)| name).eq(new.iter().map(|(name, _)| name))
}

/// Leaves alone the start that `old` and `new` share, where a selection may begin or end.
fn replace_ending(node: &Text, old: &str, new: &str) -> Result<(), JsValue> {
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b);
    let (bytes, units) =
        shared.fold((0, 0), |(bytes, units), (c, _)| (bytes + c.len_utf8(), units + c.len_utf16()));
    node.replace_data(units as u32, node.length(), new.get(bytes..).unwrap_or_default())
}

impl Drawn {
    fn node(&self) -> &Node {
        match self {
            Self::Text(_, node) => node,
            Self::Element(.., element) => element,
        }
    }
}
