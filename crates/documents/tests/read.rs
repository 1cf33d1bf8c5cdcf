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
    let pages = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources, "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec() };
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
    styled_docx(body, "")
}

fn styled_docx(body: &str, styles: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, xml) in [
        ("word/document.xml", format!("<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>")),
        ("word/styles.xml", format!("<w:styles xmlns:w='w'>{styles}</w:styles>")),
    ] {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(xml.as_bytes()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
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

fn text_of(page: &str) -> String {
    read_pdf(&pdf(&[page])).unwrap().text.trim_end().to_owned()
}

#[test]
fn text_that_is_struck_out_is_not_read() {
    // Each letter is 6 wide, so "sixty " runs from 110 to 146.
    let line = at(50, 700, "Notice is sixty thirty days.");
    for strike in ["110 703 m 146 703 l S", "110 702.5 36 0.6 re f", "2 0 0 2 0 0 cm 55 351.5 m 73 351.5 l S"] {
        assert_eq!(text_of(&format!("{line}{strike}")), "Notice is thirty days.", "{strike}");
    }
    let (underline, grid_line, clipping) = ("110 699 m 146 699 l S", "0 703 m 595 703 l S", "110 703 36 1 re W n");
    for other in [underline, grid_line, clipping] {
        assert_eq!(text_of(&format!("{line}{other}")), "Notice is sixty thirty days.", "{other}");
    }
}

#[test]
fn text_that_nobody_sees_is_not_read() {
    let (seen, other) = (at(50, 700, "Seen."), at(50, 500, "Other."));
    for unseen in [format!("1 1 1 rg {other}"), format!("1 g 0 0 595 600 re f {other}"), at(50, 2000, "Other.")] {
        assert_eq!(text_of(&format!("{seen}{unseen}")), "Seen.", "{unseen}");
    }
    let on_picture = "q 200 0 0 50 40 490 cm /Picture Do Q 1 g";
    for before in ["0 0 1 rg 40 490 200 30 re f 1 g", on_picture, "q 1 g Q", "1 g 3 Tr"] {
        assert_eq!(text_of(&format!("{seen}{before} {other}")), "Seen.\n\nOther.", "{before}");
    }
}

#[test]
fn a_hyphen_at_the_end_of_a_line_goes_where_the_file_breaks_words() {
    let lines = |lines: &[&str]| {
        text_of(&lines.iter().zip(0..).map(|(text, row)| at(50, 700 - 12 * row, text)).collect::<String>())
    };
    let range = lines(&["Either party may give notice of 30-", "60 days, and the fee is then non-", "refundable."]);
    assert_eq!(range, "Either party may give notice of 30-60 days, and the fee is then non-refundable.");
    let justified = lines(&[
        "The tenant is well and known. A ten-",
        "ant may give the landlord a short no-",
        "tice, as is by now surely very well-",
        "known.",
    ]);
    assert!(justified.ends_with("A tenant may give the landlord a short notice, as is by now surely very well-known."));
}

#[test]
fn a_style_can_strike_text_out() {
    let styles = "<w:style w:styleId='Old'><w:rPr><w:strike/></w:rPr></w:style>\
                  <w:style w:styleId='Older'><w:basedOn w:val='Old'/></w:style>";
    let body = [
        format!(
            "<w:p>{}<w:r><w:rPr><w:rStyle w:val='Older'/></w:rPr><w:t>60</w:t></w:r>{}</w:p>",
            run("Is "),
            run("30.")
        ),
        format!("<w:p><w:pPr><w:pStyle w:val='Old'/></w:pPr>{}", run("Gone.")),
        "<w:r><w:rPr><w:strike w:val='0'/></w:rPr><w:t>Kept.</w:t></w:r></w:p>".to_owned(),
        format!("<w:p>{}</w:p>", run("Last.")),
    ];
    assert_eq!(read_docx(&styled_docx(&body.concat(), styles)).unwrap().text, "Is 30.\n\nKept.\n\nLast.\n\n");
}
