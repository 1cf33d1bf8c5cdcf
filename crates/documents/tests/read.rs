//! Small PDF and Word files, written here so that each shows one thing.

#![allow(clippy::unwrap_used)]

use std::io::Write;

use lopdf::{Dictionary, Object, Stream, dictionary};
use nexus_documents::{Document, read_docx, read_pdf};

/// One page for each text of operators. `/F` is Courier, and the form `/Loop` draws itself.
fn pdf(pages: &[&str]) -> Vec<u8> {
    let mut file = lopdf::Document::with_version("1.5");
    let (tree, endless) = (file.new_object_id(), file.new_object_id());
    file.objects.insert(endless, Stream::new(dictionary! { "Subtype" => "Form" }, b"/Loop Do".to_vec()).into());
    let picture = file.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, vec![0]));
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier" };
    let unmapped = dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "Encoding" => "Identity-H", "DescendantFonts" => vec![Dictionary::new().into()],
    };
    let resources = dictionary! {
        "Font" => dictionary! { "F" => font, "Unmapped" => unmapped },
        "XObject" => dictionary! { "Picture" => picture, "Loop" => endless },
    };
    let mut kids: Vec<Object> = Vec::new();
    for operators in pages {
        let content = file.add_object(Stream::new(Dictionary::new(), operators.as_bytes().to_vec()));
        kids.push(file.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into());
    }
    let pages =
        dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources };
    file.objects.insert(tree, pages.into());
    let root = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    file.trailer.set("Root", root);
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

fn docx(body: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let (mut entry, config) = archive.new_file("word/document.xml").start().unwrap();
    let mut writer = config.wrap(&mut entry);
    write!(writer, "<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>").unwrap();
    let (_, descriptor) = writer.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    bytes
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn page_of(document: &Document, words: &str) -> u32 {
    let offset = document.text.find(words).unwrap();
    document.pages.iter().rfind(|(start, _)| *start <= offset).unwrap().1
}

#[test]
fn a_sentence_runs_over_lines_and_pages_without_headers_or_page_numbers() {
    let first = [
        at(50, 800, "Acme lease"),
        at(50, 100, "The deposit of each tenant is non-"),
        at(50, 88, "refundable, and the notice period is"),
        at(90, 30, "1"),
    ];
    let second = [at(50, 800, "Acme lease"), at(50, 700, "30 days."), at(90, 30, "Page 2 of 2")];
    let document = read_pdf(&pdf(&[&first.concat(), &second.concat()])).unwrap();
    assert_eq!(
        document.text,
        "The deposit of each tenant is non-refundable, and the notice period is 30 days.\n\nAcme lease\n\n"
    );
    assert_eq!([page_of(&document, "deposit"), page_of(&document, "30 days")], [1, 2]);
}

#[test]
fn every_way_to_show_a_text_is_read() {
    let page = "BT /F 10 Tf 30 TL 50 700 Td [(The)-600(f)20(ee)] TJ ( is 500) Tj /F 6 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts \
                (Second.) ' 0 0 (Third.) \" ET";
    assert_eq!(read_pdf(&pdf(&[page])).unwrap().text, "The fee is 500²\n\nSecond.\n\nThird.\n\n");
}

#[test]
fn a_table_keeps_each_value_in_its_column() {
    let rows = [["Plan", "Seats", "Fee"], ["Team", "10", "40"], ["Solo", "", "9"]];
    let row =
        |(cells, y): (&[&str; 3], u32)| [at(50, y, cells[0]), at(150, y, cells[1]), at(250, y, cells[2])].concat();
    let page: String = rows.iter().zip([700, 686, 672]).map(row).collect();
    let expected = "| Plan | Seats | Fee |\n|---|---|---|\n| Team | 10 | 40 |\n| Solo |  | 9 |\n\n";
    assert_eq!(read_pdf(&pdf(&[&page])).unwrap().text, expected);
}

#[test]
fn what_cannot_be_read_is_said() {
    let fault = |bytes: &[u8]| read_pdf(bytes).unwrap_err().to_string();
    let (scan, unmapped) = ("/Picture Do", "BT /Unmapped 10 Tf <00410042> Tj ET");
    assert!(fault(&pdf(&[scan])).contains("run OCR"));
    assert!(fault(&pdf(&[unmapped])).contains("no text"));
    assert!(fault(&pdf(&["/Loop Do"])).contains("too deeply nested"));
    assert!(fault(b"%PDF-1.7 and nothing else").contains("not a readable PDF"));
    assert_eq!(read_pdf(&pdf(&[&at(50, 700, "The fee is 5."), scan, "", unmapped])).unwrap().unread_pages, [2, 4]);
    assert!(read_docx(&docx("<w:p/>")).unwrap_err().to_string().contains("no text"));
    assert!(read_docx(b"PK\x03\x04").is_err());
}

#[test]
fn a_word_file_reads_as_it_shows_with_its_changes_accepted() {
    let body = [
        format!("<w:p><w:pPr><w:pStyle w:val='Heading1'/></w:pPr>{}</w:p>", run("Terms &amp; fees")),
        format!("<w:p>{}<w:del>{}</w:del><w:ins>{}</w:ins>", run("Notice is "), run("60"), run("30")),
        "<w:r><w:rPr><w:strike/></w:rPr><w:t>90</w:t></w:r><w:r><w:rPr><w:vanish w:val='0'/></w:rPr><w:t> days.</w:t></w:r>".to_owned(),
        "<w:r><w:br w:type='page'/></w:r></w:p>".to_owned(),
        "<w:p><w:r><w:lastRenderedPageBreak/><w:t>Rent is due.</w:t></w:r></w:p>".to_owned(),
    ];
    let document = read_docx(&docx(&body.concat())).unwrap();
    assert_eq!(document.text, "## Terms & fees\n\nNotice is 30 days.\n\nRent is due.\n\n");
    assert_eq!([page_of(&document, "Notice"), page_of(&document, "Rent")], [1, 2]);
}

#[test]
fn a_first_row_of_values_is_no_header() {
    let table = |rows: [[&str; 2]; 2]| {
        let cell = |text: &str| format!("<w:tc><w:p>{}</w:p></w:tc>", run(text));
        let rows = rows.map(|cells| format!("<w:tr>{}</w:tr>", cells.map(cell).concat()));
        read_docx(&docx(&format!("<w:tbl>{}</w:tbl>", rows.concat()))).unwrap().text
    };
    assert_eq!(table([["Plan", "Fee"], ["Team", "40"]]), "| Plan | Fee |\n|---|---|\n| Team | 40 |\n\n");
    assert_eq!(table([["Rent", "900"], ["Deposit", "40"]]), "Rent: 900\n\nDeposit: 40\n\n");
    assert_eq!(table([["Landlord", "Acme"], ["Tenant", "Birch"]]), "Landlord: Acme\n\nTenant: Birch\n\n");
}
