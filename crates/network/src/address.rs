//! Where the server may send a call.

use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Url};

use crate::{Error, Refusal, Result, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Public,
    /// Loopback, or a network that is not the internet.
    Private,
    /// Link-local, where clouds serve their secrets, or no host at all.
    Never,
}

impl Reach {
    pub fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(v4) => match v4.octets() {
                _ if v4.is_link_local() || v4.is_multicast() => Self::Never,
                [0 | 240.., ..] | [100, 100, 100, 200] => Self::Never,
                _ if v4.is_loopback() || v4.is_private() => Self::Private,
                [100, 64..128, ..] | [198, 18 | 19, ..] | [192, 0, 0, _] => Self::Private,
                _ => Self::Public,
            },
            IpAddr::V6(v6) => match v6.segments() {
                _ if v6.is_loopback() => Self::Private,
                // These carry an IPv4 address: mapped, NAT64 and 6to4.
                [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
                | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
                | [0x2002, high, low, ..] => Self::of(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into()),
                _ if v6.is_unicast_link_local() || v6.is_multicast() => Self::Never,
                [0xfd00, 0xec2, ..] => Self::Never,
                [0x2000..0x4000, ..] => Self::Public,
                _ => Self::Private,
            },
        }
    }

    /// The reach of a URL's host, as far as its spelling shows. A name's addresses are checked when it is resolved.
    pub fn of_url(url: &Url) -> Self {
        match url.host() {
            Some(Host::Ipv4(address)) => Self::of(address.into()),
            Some(Host::Ipv6(address)) => Self::of(address.into()),
            Some(Host::Domain("localhost")) => Self::Private,
            Some(Host::Domain(_)) => Self::Public,
            None => Self::Never,
        }
    }

    pub fn is_allowed(self, allows_private: bool) -> bool {
        self == Self::Public || self == Self::Private && allows_private
    }
}

/// Reads an address that calls will go to.
pub fn endpoint(text: &str) -> Result<Url> {
    let url = Url::parse(text)
        .map_err(|cause| Error::Refused(Refusal::Invalid, format!("the endpoint is not a URL: {cause}")))?;
    require(
        matches!(url.scheme(), "http" | "https") && text.len() <= 2_048,
        Refusal::Invalid,
        "an endpoint is an http or https URL of at most 2,048 bytes",
    )?;
    // Endpoints are listed to other agents, and paths are added to them.
    let is_bare =
        url.username().is_empty() && url.password().is_none() && url.query().is_none() && url.fragment().is_none();
    require(is_bare, Refusal::Invalid, "an endpoint has no password, query or fragment")?;
    require(
        Reach::of_url(&url) != Reach::Never,
        Refusal::Invalid,
        "an endpoint cannot be a link-local, multicast or unspecified address",
    )?;
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_has_its_reach() {
        let hosts = [
            (Reach::Public, "example.com 93.184.216.34 [2606:4700::1] [::ffff:8.8.8.8]"),
            (
                Reach::Private,
                "localhost 127.0.0.1 2130706433 0x7f.1 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 [::1] [fd12::1] [::ffff:10.0.0.1] [2002:7f00:1::]",
            ),
            (
                Reach::Never,
                "169.254.1.1 0.0.0.0 224.0.0.1 255.255.255.255 [::] [fe80::1] [::ffff:169.254.1.1] [64:ff9b::a9fe:101]",
            ),
        ];
        for (reach, host) in hosts.iter().flat_map(|(reach, hosts)| hosts.split(' ').map(move |host| (reach, host))) {
            assert_eq!(Url::parse(&format!("http://{host}/")).as_ref().map(Reach::of_url), Ok(*reach), "{host}");
        }
        assert!(!Reach::Never.is_allowed(true) && !Reach::Private.is_allowed(false));
    }
}
