//! Just enough HTTP/1.1, on a bare socket: a server library would not misbehave on request.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

const MAX_REQUEST_BYTES: u64 = 64 << 20;

/// A request, as it came.
#[derive(Debug, Clone, Serialize)]
pub struct Received {
    /// `model`, `reader`, or a search service's name in the settings file.
    pub service: String,
    /// Its method.
    pub method: String,
    /// Its path and query.
    pub url: String,
    /// Its headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// Its body; null unless that is JSON.
    pub body: Value,
}

impl Received {
    pub(super) fn read(socket: &TcpStream) -> Result<Self> {
        let mut reader = BufReader::new(socket.take(MAX_REQUEST_BYTES));
        let mut lines = reader.by_ref().lines();
        let first = lines.next().context("no request")??;
        let mut words = first.split(' ').map(str::to_owned);
        let (method, url) = words.next().zip(words.next()).context("no request line")?;
        let mut headers = BTreeMap::new();
        for line in lines {
            let line = line?;
            let Some((name, value)) = line.split_once(':') else { break };
            headers.insert(name.to_lowercase(), value.trim().to_owned());
        }
        let length = headers.get("content-length").map_or(Ok(0), |length| length.parse())?;
        let mut body = Vec::new();
        ensure!(reader.take(length).read_to_end(&mut body)? as u64 == length, "the body is cut");
        let service = match url.split(['/', '?']).nth(1).unwrap_or_default() {
            "v1" | "v1beta" => "model",
            service => service,
        };
        let body = serde_json::from_slice(&body).unwrap_or_default();
        Ok(Self { service: service.to_owned(), method, url, headers, body })
    }

    /// A header's value, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    /// A query parameter's value, or nothing.
    pub fn parameter(&self, name: &str) -> String {
        let (_, query) = self.url.split_once('?').unwrap_or_default();
        let mut pairs = url::form_urlencoded::parse(query.as_bytes());
        pairs.find(|(known, _)| known == name).map(|(_, value)| value.into()).unwrap_or_default()
    }

    pub(super) fn path(&self) -> &str {
        self.url.split('?').next().unwrap_or_default()
    }

    pub(super) fn bearer(&self) -> &str {
        self.header("authorization").trim_start_matches("Bearer ")
    }
}

/// A reply, in the pieces that it is sent in.
pub(super) struct Response {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub pieces: Vec<String>,
}

impl Response {
    pub fn new(status: u16, media_type: &str, pieces: Vec<String>) -> Self {
        Self { status, headers: [("content-type".into(), media_type.into())].into(), pieces }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, "application/json", vec![body.to_string()])
    }

    pub fn events(frames: Vec<String>) -> Self {
        Self::new(200, "text/event-stream", frames)
    }

    pub fn with_cors(mut self, request: &Received) -> Self {
        let allowed = request.header("access-control-request-headers");
        let cors = [("allow-origin", "*"), ("expose-headers", "*"), ("allow-headers", allowed)];
        for (name, value) in cors {
            self.headers.insert(format!("access-control-{name}"), value.to_owned());
        }
        self
    }

    pub fn write_head(&self, mut socket: &TcpStream) -> Result<()> {
        let mut head = format!("HTTP/1.1 {} Mock\r\n", self.status);
        for (name, value) in &self.headers {
            head.push_str(&format!("{name}: {value}\r\n"));
        }
        head.push_str("connection: close\r\ntransfer-encoding: chunked\r\n\r\n");
        Ok(socket.write_all(head.as_bytes())?)
    }

    pub fn write(&self, socket: &TcpStream) -> Result<()> {
        self.write_head(socket)?;
        self.pieces.iter().try_for_each(|piece| write_piece(socket, piece))?;
        write_end(socket)
    }
}

pub(super) fn write_piece(mut socket: &TcpStream, piece: &str) -> Result<()> {
    if !piece.is_empty() {
        socket.write_all(format!("{:x}\r\n{piece}\r\n", piece.len()).as_bytes())?;
    }
    Ok(())
}

pub(super) fn write_end(mut socket: &TcpStream) -> Result<()> {
    Ok(socket.write_all(b"0\r\n\r\n")?)
}
