//! Where the page is served, and how its address is made known.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::cli::console;
use crate::error::{Error, Result, bail};
use crate::view::page::Identity;

/// Below the ports that systems hand out by themselves.
const USUAL_PORTS: std::ops::Range<u16> = 20_000..30_000;

#[derive(clap::Args)]
pub(super) struct AddressArgs {
    /// Serve the page on this port [default: the same for a board each time, or else any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Serve a phone: listen on this IP address, or on all with 0.0.0.0, behind a random token
    #[arg(long, value_name = "ADDRESS", value_parser = interface)]
    listen: Option<(IpAddr, Option<u16>)>,
}

fn interface(text: &str) -> std::result::Result<(IpAddr, Option<u16>), &'static str> {
    let text = text.replace("localhost", "127.0.0.1");
    let with_a_port = || text.parse().map(|address: SocketAddr| (address.ip(), Some(address.port())));
    let parsed = text.parse().map(|ip| (ip, None)).or_else(|_| with_a_port());
    parsed.map_err(
        |_| "expected an IP address of this machine, such as 192.168.1.7, 192.168.1.7:8080 or 0.0.0.0",
    )
}

impl AddressArgs {
    /// Listens, and prints the address. Under `--listen` it returns the token, with which each path must begin.
    pub fn open(&self, identity: &Identity) -> Result<(TcpListener, Option<String>)> {
        let (ip, own_port) = self.listen.unwrap_or((Ipv4Addr::LOCALHOST.into(), None));
        if own_port.is_some() && self.port.is_some() {
            bail!("--listen has a port already, so leave out --port");
        }
        let port = own_port.or(self.port);
        let failed = |error: io::Error| {
            let port = port.map_or(String::new(), |port| format!("port {port} of "));
            Error::new(format!("cannot serve on {port}{ip}: {error}"))
        };
        // A browser keeps games by the port, so a board asks for the same one each time.
        let usual = USUAL_PORTS.start + identity.number() % USUAL_PORTS.len() as u16;
        let listener = match TcpListener::bind((ip, port.unwrap_or(usual))) {
            Err(error) if port.is_none() && error.kind() == io::ErrorKind::AddrInUse => {
                console::notes([format!(
                    "port {usual} is taken, so a browser will not find the games that it has kept for it"
                )]);
                TcpListener::bind((ip, 0))
            }
            bound => bound,
        };
        let listener = listener.map_err(failed)?;
        let local = listener.local_addr().map_err(failed)?;
        if self.listen.is_none() {
            console::print(format_args!("http://{local}/\n"))?;
            console::notes(["open that address in a browser; Ctrl-C ends the server"]);
            return Ok((listener, None));
        }
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|error| Error::new(format!("there is no random token: {error}")))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let own = if ip.is_unspecified() { if_addrs::get_if_addrs().map_err(failed)? } else { Vec::new() };
        let hosts = hosts(ip, own.iter().map(if_addrs::Interface::ip));
        let url = |&host| format!("http://{}/{token}/", SocketAddr::new(host, local.port()));
        console::print(url(&hosts[0]) + "\n")?;
        show_as_a_code(&url(&hosts[0]))?;
        console::notes(hosts[1..].iter().map(|host| format!("on another network it is {}", url(host))));
        console::notes([
            "scan the code or open that address; whoever has it can play, until Ctrl-C ends the server",
        ]);
        Ok((listener, Some(token)))
    }
}

/// The addresses by which `ip` is reached, the likeliest for a phone first. There is at least one.
fn hosts(ip: IpAddr, own: impl Iterator<Item = IpAddr>) -> Vec<IpAddr> {
    let mut hosts: Vec<_> =
        own.filter(|host| !host.is_loopback() && host.is_ipv4() == ip.is_ipv4()).collect();
    hosts.sort_by_key(|host| !matches!(host, IpAddr::V4(host) if host.octets().starts_with(&[192, 168])));
    hosts.extend(hosts.is_empty().then_some(ip));
    hosts
}

/// The letters are the light squares, as on a dark terminal. Where colour is allowed, any terminal is made one.
fn show_as_a_code(url: &str) -> Result<()> {
    let code = QrCode::with_error_correction_level(url, EcLevel::L).map_err(Error::fault)?;
    let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let has_colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let (on, off) = if has_colour { ("\x1b[97;40m", "\x1b[0m") } else { ("", "") };
    let _ = picture.lines().try_for_each(|line| writeln!(io::stderr(), "{on}{line}{off}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_interfaces_are_announced_by_that_of_a_home_network() {
        let own = ["127.0.0.1", "172.17.0.1", "::1", "192.168.1.7"].map(|host| host.parse().unwrap());
        assert_eq!(hosts(Ipv4Addr::UNSPECIFIED.into(), own.into_iter()), [own[3], own[1]]);
        assert_eq!(hosts(own[0], [].into_iter()), [own[0]]);
    }
}
