//! A tool whose work a JavaScript function does.

use std::error::Error;

use footnote_core::{Tool, ToolOutput};
use footnote_web_ports::abortable;
use futures::future::LocalBoxFuture;
use js_sys::Function;
use serde_json::Value;
use wasm_bindgen::JsValue;

pub struct ScriptTool {
    /// The tool's object, without its function.
    pub declaration: Value,
    pub call: Function,
}

impl Tool for ScriptTool {
    fn name(&self) -> &str {
        text(&self.declaration, "name")
    }

    fn description(&self) -> &str {
        text(&self.declaration, "description")
    }

    fn parameters(&self) -> Value {
        self.declaration.get("parameters").cloned().unwrap_or_default()
    }

    fn call(&self, arguments: Value) -> LocalBoxFuture<'_, Result<ToolOutput, Box<dyn Error>>> {
        Box::pin(async move {
            let arguments = JsValue::from(arguments.to_string());
            let output = abortable(|signal| self.call.call2(&JsValue::NULL, &arguments, signal));
            let output: Value = serde_json::from_str(&output.await?)?;
            Ok(ToolOutput::new(text(&output, "text")).titled(text(&output, "title")))
        })
    }

    fn needs_approval(&self) -> bool {
        self.declaration.get("needsApproval") == Some(&Value::Bool(true))
    }
}

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object.get(field).and_then(Value::as_str).unwrap_or_default()
}
