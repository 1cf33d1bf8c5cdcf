//! How the executable is linked.

use std::io::Read;

/// The type of an ELF file that the system may load at any address.
const POSITION_INDEPENDENT: u16 = 3;

#[test]
fn the_system_can_place_it_at_a_random_address() {
    let mut header = [0; 18];
    std::fs::File::open(env!("CARGO_BIN_EXE_nexus")).unwrap().read_exact(&mut header).unwrap();
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), POSITION_INDEPENDENT);
}
