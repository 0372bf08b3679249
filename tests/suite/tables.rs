//! Tables as a task.

use hornwood::task::Cell;
use hornwood::term::Number;

use crate::support::{Output, Scratch, hornwood};

fn facts(text: &str, goal: &str, options: &[&str]) -> Output {
    Scratch::new(&[("t.csv", text)]).hornwood(&[&["query", "t.csv", "--goal", goal], options].concat())
}

#[test]
fn tables_give_the_same_rules_as_prolog() {
    let prolog = hornwood(&["learn", "examples/grandfather.pl"]);
    let family = "examples/tables/family";
    assert_eq!(
        hornwood(&["learn", family, "--target", "grandfather", "--label", "holds"]).rules(),
        prolog.rules()
    );
    let scratch = Scratch::new(&[
        ("t/father.TSV", "john\tmary\njohn\tsam\nsam\ttom\npeter\talice\npaul\tbob\nbob\tted"),
        ("t/bk.pl", "mother(mary, lisa). mother(alice, kate). mother(rose, bob)."),
        ("t/grandfather.csv", "john,lisa\njohn,tom\npeter,kate\npaul,ted\n"),
        ("t/not.csv", "john,mary\nrose,ted\n"),
        ("t/._father.csv", "\0"),
    ]);
    let split =
        scratch.hornwood(&["learn", "t", "--target=grandfather", "--negatives=not", "--header=false"]);
    assert_eq!(split.rules(), prolog.rules());
}

#[test]
fn a_label_alone_makes_the_other_columns_attributes() {
    let ask = |goal| hornwood(&["query", "examples/tables/clinic", "--label", "at_risk", "--goal", goal]);
    assert_eq!(ask("weight(P, 95.0), smokes(P, S)").stdout, "weight('007',95.0), smokes('007',never).\n");
    ask("weight('009', _)").says(1, &["no answer"]);
    ask("at_risk(_, _)").says(2, &["at_risk/2"]);
    let unkeyed = facts("age,class\n30,a\n41,b\n", "age(R, 41)", &["--label=class", "--positive=b"]);
    assert_eq!(unkeyed.stdout, "age(row_2,41).\n");
}

#[test]
fn saved_forms_give_the_same_facts() {
    for text in [
        "name,size\n\"a, b\",1.5\n007,2\n",
        "\u{feff}name;size\r\na, b;1.5\r\n;\r\n\r\n007;2",
        "name\tsize\t\n a, b \t 1.5\t\n007\t2\t\nc\t\t\n",
        "\n\"name\"|\"size\"\r\"a, b\"|\"1.5\"\r\"007\"| \"2\"\rc|N/A\r",
    ] {
        assert_eq!(facts(text, "t(N, S)", &[]).stdout, "t('a, b',1.5).\nt('007',2).\n", "{text:?}");
    }
}

#[test]
fn only_plain_numerals_are_numbers() {
    for name in [
        "007",
        "-01",
        "+44",
        "1E5",
        "0x1F",
        "1_000",
        "inf",
        "1.2.3",
        "2024-01-02",
        "9223372036854775808",
        "é-",
    ] {
        assert_eq!(Cell::parse(name), Cell::Name(name));
    }
    for (text, value) in [("0.5", 0.5), ("-.5", -0.5), ("1e-05", 1e-5), ("1.5E3", 1500.0)] {
        assert_eq!(Cell::parse(text), Cell::Number(Number::Float(value)));
    }
    assert_eq!(Cell::parse(" -12 "), Cell::Number(Number::Int(-12)));
}

#[test]
fn a_gap_in_a_wide_table_loses_no_other_cell() {
    let found = facts("id,x,y\np,1.0,\nq,,red\n", "t_x(p, X), t_y(q, Y), \\+ t(_, _, _)", &[]);
    assert!(found.stdout.starts_with("t_x(p,1), t_y(q,red)"), "{found:?}");
    found.says(0, &["warning: t.csv: rows with an empty cell"]);
}

#[test]
fn suspect_columns_get_a_warning() {
    facts("id,x\np,Red\nq,red\n", "t(_, _)", &[]).says(0, &["both `Red` and `red`"]);
    facts("id,x\np,1\nq,about 2\n", "t(_, _)", &[]).says(0, &["mixes numbers with names, such as 'about 2'"]);
    facts("id,x\np,yes\nq,no\n", "true", &["--target=t"]).says(0, &["if `x` is the label"]);
}

#[test]
fn ambiguous_files_are_refused_with_the_cause() {
    for (text, cause) in [
        ("name;size\r\na;2\r\nb;1,5\r\n", "t.csv:3:1: `1,5` has a decimal comma"),
        ("Sizes\nname,size\na,1\n", "t.csv:2:1: this row has 2 cells, but the first has 1; is there a title"),
        ("Sizes,\nname,size\na,1\n", "title above the header"),
        ("a,1\nb,2\n", "the header may be data"),
        ("a,b\nb,c\n", "the header may be data"),
        ("name,note\na,\"x\nb,y\n", "t.csv:2:1: a quote in this row is never closed"),
        ("n\0a\0", "not UTF-8"),
    ] {
        facts(text, "t(_, _)", &[]).says(2, &[cause]);
    }
    assert_eq!(facts("a,b\nb,c\n", "t(_, _)", &["--header=true"]).stdout, "t(b,c).\n");
}

#[test]
fn a_wrong_layout_is_refused_with_the_fix() {
    let learn = |options: &[&str]| hornwood(&[&["learn", "examples/tables/clinic"], options].concat());
    learn(&["--label", "at_risk", "--fold", "examples/tables/family"]).says(2, &["a task of their own"]);
    learn(&[]).says(2, &["give --target or --label"]);
    learn(&["--target", "patient"]).says(2, &["did you mean `patients`?"]);
    learn(&["--label", "atrisk"]).says(2, &["did you mean `at_risk`?"]);
    learn(&["--label", "smokes"]).says(2, &["`daily` is neither yes nor no"]);
    learn(&["--label", "smokes", "--positive", "dayly"]).says(2, &["did you mean `daily`?"]);
}
