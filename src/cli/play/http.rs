//! As much of HTTP as one page needs: a connection carries one request, of a limited size, and only
//! a page of this server may send it. Where there is a token, the path must begin with it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use sha2::{Digest, Sha256};

const MOST_HEAD: usize = 32 << 10;
const MOST_BODY: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

pub(in crate::cli) struct Request {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
}

pub(in crate::cli) struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: String,
}

impl Response {
    pub fn refusal(status: &'static str, cause: impl ToString) -> Self {
        Self { status, kind: "text/plain", body: cause.to_string() }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::refusal("400 Bad Request", cause)
    }
}

/// Reads a request, and answers it or refuses it.
pub(super) fn exchange(
    mut stream: TcpStream,
    token: Option<&str>,
    answer: impl FnOnce(Request) -> Response,
) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let Response { status, kind, body } = read(&mut stream, token)?.map_or_else(|refusal| refusal, answer);
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
         Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
         X-Frame-Options: DENY\r\nReferrer-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n",
        body.len()
    );
    stream.write_all((head + &body).as_bytes())?;
    // Closing with input unread would reset the connection, and the refusal would be lost.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(4 * MOST_BODY as u64), &mut io::sink()).map(drop)
}

pub(in crate::cli) fn read(
    stream: &mut impl Read,
    token: Option<&str>,
) -> io::Result<Result<Request, Response>> {
    let nothing = || Response::refusal("404 Not Found", "");
    let to_a_stranger = |refusal| Ok(Err(if token.is_some() { nothing() } else { refusal }));
    let (mut bytes, mut piece) = (Vec::new(), [0; 4096]);
    while bytes.len() < MOST_HEAD {
        match stream.read(&mut piece)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => bytes.extend(&piece[..length]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut head = httparse::Request::new(&mut headers);
        let end = match head.parse(&bytes) {
            Ok(httparse::Status::Complete(end)) => end,
            Ok(httparse::Status::Partial) => continue,
            Err(error) => return to_a_stranger(Response::malformed(error)),
        };
        let path = head.path.unwrap_or_default();
        let Some(path) = token.map_or(Some(path), |token| behind(token, path)) else {
            return Ok(Err(nothing()));
        };
        let mut body = match admit(&head, token.is_some()) {
            Ok(length) => vec![0; length],
            Err(refusal) => return Ok(Err(refusal)),
        };
        (&bytes[end..]).chain(stream).read_exact(&mut body)?;
        return Ok(Ok(Request { method: head.method.unwrap_or_default().into(), path: path.into(), body }));
    }
    to_a_stranger(Response::refusal("431 Request Header Fields Too Large", "the headers are too long"))
}

/// The rest of a path that begins with the token. Comparing digests keeps the time from telling how much was right.
fn behind<'p>(token: &str, path: &'p str) -> Option<&'p str> {
    let (given, rest) = path.strip_prefix('/')?.split_at_checked(token.len())?;
    (Sha256::digest(given) == Sha256::digest(token)).then_some(if rest.is_empty() { "/" } else { rest })
}

/// The length of the body, if the request may be read.
///
/// The `Host` shuts out a foreign name that resolves to this machine, and the `Origin` a foreign page.
/// Any port will do, so that a tunnel works. A request that `has_the_token` may use any name.
fn admit(head: &httparse::Request<'_, '_>, has_the_token: bool) -> Result<usize, Response> {
    let header = |name: &str| {
        let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
    };
    let host = header("host").unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
    if !has_the_token && (!["127.0.0.1", "localhost"].contains(&name) || port.parse::<u16>().is_err()) {
        return Err(Response::refusal("403 Forbidden", "the Host must be 127.0.0.1 or localhost"));
    }
    if !header("origin").map_or(head.method == Some("GET"), |origin| origin == format!("http://{host}")) {
        return Err(Response::refusal("403 Forbidden", "the Origin must be this server"));
    }
    match header("content-length").map_or(Ok(0), |length| length.parse::<u128>()) {
        _ if header("transfer-encoding").is_some() => {
            Err(Response::refusal("411 Length Required", "give the length"))
        }
        Ok(length) if length <= MOST_BODY as u128 => Ok(length as usize),
        Ok(_) => Err(Response::refusal("413 Content Too Large", "the limit for a request is 1 MiB")),
        Err(error) => Err(Response::malformed(error)),
    }
}
