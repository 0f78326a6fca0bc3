use rstest::rstest;

use super::*;

fn read(text: &str, options: &WordOptions) -> (Vec<String>, String) {
    let mut notes = Vec::new();
    (names(text, options, &mut notes).unwrap(), notes.join("\n"))
}

#[rstest]
#[case::plain("Cuba\n  New  Zealand \n\nNepal", "")]
#[case::numbered("1. Cuba\n2) New Zealand\n(3) Nepal\n", "numbers or bullets")]
#[case::numbered_with_tabs("1\tCuba\n2\tNew Zealand\n3\tNepal\n", "numbers or bullets")]
#[case::bulleted_with_a_title("My places\n- Cuba\n* New Zealand\n• Nepal\n", "skipped the title `My places`")]
#[case::title("Places:\nCuba\nNew Zealand\nNepal\n", "line 1: skipped the title")]
#[case::comment("# Places, by me\nCuba\nNew Zealand\nNepal\n", "1 comment line")]
#[case::separator_line("sep=,\nCuba\nNew Zealand\nNepal\n", "1 comment line")]
#[case::lettered("a) Cuba\n(B) New Zealand\niii. Nepal\n", "numbers or bullets")]
#[case::python("['Cuba', \"New Zealand\",\n 'Nepal',]\n", "")]
#[case::one_line("Cuba, New Zealand, Nepal\n", "',' between")]
#[case::sentence("Places: Cuba; \"New Zealand\"; and Nepal.", "removed the `and`")]
#[case::wrapped("Cuba, New Zealand,\nNepal\n", "',' between")]
#[case::trailing_commas("\"Cuba\",\n\"New Zealand\",\n\"Nepal\"\n", "")]
#[case::table("Country,Capital\nCuba,Havana\nNew Zealand,\nNepal,Kathmandu\n", "header, with `Country`")]
#[case::mostly_blank_table("Country,Note\nCuba,\nNew Zealand,\nNepal,\n", "header, with `Country`")]
#[case::titled_table("Export;\n\nNo;Name\n1;Cuba\n;\n2;New Zealand\n3;Nepal\n", "column 2 of 2")]
#[case::markdown(
    "| Name | Code |\n|---|---|\n| Cuba | CU |\n| New Zealand | NZ |\n| Nepal | NP |\n",
    "`---` on line 2"
)]
#[case::json("[\"Cuba\", \"New Zealand\", \"Nepal\"]", "")]
#[case::records(
    r#"[{"id": "CU", "name": "Cuba"}, {"name": "New Zealand"}, {"name": "Nepal"}]"#,
    "field `name`"
)]
#[case::record_lines(
    "{\"a\": \"Cuba\"}\n{\"a\": \"New Zealand\"}\n{\"a\": null}\n{\"a\": \"Nepal\"}",
    "1 record with"
)]
#[case::wrapped_json(r#"{"countries": ["Cuba", "New Zealand", "Nepal"]}"#, "")]
#[case::codes_first("Code,Name\nCU,Cuba\nNZ,New Zealand\nNP,Nepal\n", "column 2 of 2")]
#[case::repeats("Cuba\nNew Zealand\nCUBA\nNepal\n", "1 repeated name: `CUBA` on line 3")]
#[case::no_letters("Cuba\n---\nNew Zealand\nNepal\n", "1 item without letters")]
fn every_form_gives_the_same_names(#[case] text: &str, #[case] note: &str) {
    let (names, notes) = read(text, &WordOptions::default());
    assert_eq!(names, ["Cuba", "New Zealand", "Nepal"]);
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
}

#[rstest]
#[case::comma_in_a_name("Korea, South\nNepal\nCuba\n", &["Korea, South", "Nepal", "Cuba"])]
#[case::comma_in_the_last_name("Nepal\nKorea, South\n", &["Nepal", "Korea, South"])]
#[case::number_in_a_name("50 Cent\nToto\nOasis\n", &["50 Cent", "Toto", "Oasis"])]
#[case::initials("A. Lincoln\nB. Obama\n", &["A. Lincoln", "B. Obama"])]
#[case::signs_tell_names_apart("Nidoran♀\nNidoran♂\n", &["Nidoran♀", "Nidoran♂"])]
#[case::accents_encoded_two_ways("Lomé\nLome\u{301}\nLome\n", &["Lomé", "Lome"])]
#[case::ideographic_commas("りんご、ごりら、らっぱ", &["りんご", "ごりら", "らっぱ"])]
#[case::open_quote("\"Weird Al\nToto\nOasis\n", &["\"Weird Al", "Toto", "Oasis"])]
fn names_stay_whole(#[case] text: &str, #[case] expected: &[&str]) {
    assert_eq!(read(text, &WordOptions::default()).0, expected);
}

#[rstest]
#[case(Some("capital"), None, &["Havana"])]
#[case(Some("2"), None, &["Havana"])]
#[case(Some("2"), Some(false), &["Capital", "Havana"])]
#[case(None, Some(false), &["Country", "Cuba"])]
fn a_column_is_picked_by_title_or_number(
    #[case] column: Option<&str>,
    #[case] header: Option<bool>,
    #[case] expected: &[&str],
) {
    let options = WordOptions { column: column.map(Into::into), header, ..WordOptions::default() };
    assert_eq!(read("Country,Capital\nCuba,Havana\n", &options).0, expected);
}

#[test]
fn a_first_line_that_may_be_a_title_is_kept_with_a_note() {
    let text = "My places\n\nCuba\nNepal\n";
    let (names, notes) = read(text, &WordOptions::default());
    assert!(names.len() == 3 && notes.contains("--header"), "{notes}");
    assert_eq!(
        read(text, &WordOptions { header: Some(true), ..WordOptions::default() }).0,
        ["Cuba", "Nepal"]
    );
}

#[rstest]
#[case("a,b\nc,d\ne,\"f\ng,h\n", None, "line 3: a quotation mark")]
#[case("a, b, c\nd, e\nf, g, h, i\n", None, "line 1 has 3 fields and line 2 has 2")]
#[case("Country,Capital\nCuba,Havana\n", Some("City"), "the header has Country, Capital")]
#[case("Country,Capital\nCuba,Havana\n", Some("0"), "numbered 1 to 2")]
#[case("[\n\"Cuba\", 7]", None, "line 2: a list in brackets holds only quoted names")]
#[case(r#"[{"de": "Kuba", "en": "Cuba"}]"#, None, "the fields de, en; --column")]
#[case(r#"[{"de": "Kuba", "en": "Cuba"}]"#, Some("fr"), "the first has de, en")]
#[case(r#"[{"name": {"common": "Cuba"}}]"#, None, "--column name.common")]
#[case(r#"{"CU": "Cuba", "NP": "Nepal"}"#, None, "the keys or the values")]
fn what_is_unclear_is_refused(#[case] text: &str, #[case] column: Option<&str>, #[case] cause: &str) {
    let options = WordOptions { column: column.map(Into::into), ..WordOptions::default() };
    let error = names(text, &options, &mut Vec::new()).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}
