//! A ZIP archive with no compression. A report is small, and a deflater would add to every
//! visitor's download.

/// 1980-01-01, the first day that the format can name.
const DATE: u16 = 0x21;
/// 2.0, which every reader knows.
const VERSION: u16 = 20;

/// An archive of `files`, whose names are ASCII. Sizes fit 32 bits, as a page's whole memory does.
pub(super) fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = Vec::new();
    let mut directory = Vec::new();
    for (name, content) in files {
        // Version needed, flags, method, time and date; checksum and sizes; lengths of what follows.
        let mut header = [VERSION, 0, 0, 0, DATE].map(u16::to_le_bytes).concat();
        let size = content.len() as u32;
        header.extend([crc32(content.as_bytes()), size, size].map(u32::to_le_bytes).concat());
        header.extend([name.len() as u16, 0].map(u16::to_le_bytes).concat());

        let offset = (archive.len() as u32).to_le_bytes();
        archive.extend([b"PK\x03\x04", &*header, name.as_bytes(), content.as_bytes()].concat());
        // The ten zeros say: no comment, the first disk, no attributes.
        let made_by = VERSION.to_le_bytes();
        let entry: [&[u8]; 6] =
            [b"PK\x01\x02", &made_by, &header, &[0; 10], &offset, name.as_bytes()];
        directory.extend(entry.concat());
    }
    let counts = [0, 0, files.len() as u16, files.len() as u16].map(u16::to_le_bytes).concat();
    let extent = [directory.len() as u32, archive.len() as u32].map(u32::to_le_bytes).concat();
    archive.extend([&*directory, b"PK\x05\x06", &counts, &extent, &[0, 0]].concat());
    archive
}

fn crc32(bytes: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    !bytes.iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte), |crc, _| (crc >> 1) ^ (POLYNOMIAL * (crc & 1)))
    })
}
