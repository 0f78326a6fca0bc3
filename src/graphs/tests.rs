use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rstest::rstest;

use super::graph6::PlainGraph;
use super::{BoardBuilder, *};
use crate::game::instance::parse_with_start;

const FORMATS: [Format; 16] = {
    use Format::*;
    [
        Json,
        Edges,
        Csv,
        Graph6,
        Sparse6,
        Digraph6,
        Dimacs,
        Dot,
        Graphml,
        NodeLink,
        Adjacency,
        Adjlist,
        Matrix,
        MatrixMarket,
        Gml,
        Pajek,
    ]
};

fn parse(text: &str, options: &ReadOptions) -> Result<(Board, String)> {
    let mut notes = Vec::new();
    let graph = parse_graph(text, Source::file(Path::new("-"), options), &mut notes)?;
    Ok((graph.board, notes.join("\n")))
}

/// The board as sorted `a-b:transport` or `a>b` items, with the vertices that have no edge.
fn outline(board: &Board) -> String {
    let mut items = Vec::new();
    for from in board.vertices() {
        for &(to, by) in board.arcs(from) {
            let (a, b, by) = (board.name(from), board.name(to), board.transport_name(by));
            let by = if by == "move" { String::new() } else { format!(":{by}") };
            if board.is_directed() || a <= b {
                items.push(format!("{a}{}{b}{by}", if board.is_directed() { '>' } else { '-' }));
            }
        }
        if board.edges().iter().all(|edge| edge.from != from && edge.to != from) {
            items.push(board.name(from).to_owned());
        }
    }
    items.sort();
    items.join(" ")
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphs")
}

fn fixture(name: &str, directed: bool) -> Board {
    let options = ReadOptions { directed, ..ReadOptions::default() };
    read_graph(&fixtures().join(name), &options, &mut Vec::new()).unwrap().board
}

#[rstest]
#[case("a b\nb c\n", "a-b b-c", "")]
#[case("# note\n\n1\t2\n2\t3 # more\n", "1-2 2-3", "")]
#[case("From;To;Transport\n1;2;Tube\n;;\n2;3;\n", "1-2:underground 2-3", "")]
#[case(",weight,target,source\n0,7,b,a\n", "a-b", "ignored")]
#[case("New York,Los Angeles\n\"Boston, MA\" , New York\n", "Boston, MA-New York Los Angeles-New York", "")]
#[case("1 2 0,5\n2 3 1,5\n", "1-2 2-3", "weight")]
#[case("1;2;1.200,5\n2;3;1 200\n3;4;inf\n", "1-2 2-3 3-4", "taken for a weight")]
#[case("from,to,transport\n1,2,7\n", "1-2:7", "")]
#[case("My map\nvon,nach\n1,2\n2,3\n", "1-2 2-3", "line 2 (von nach)")]
#[case("u v\nv w\n", "u-v v-w", "")]
#[case("Lines from A to B\nfrom to\na b\nfrom to\nb c\n", "a-b b-c", "line 1")]
#[case("u v\nBank Oval\n", "Bank-Oval", "line 1 (u v) was read as a title")]
#[case("source a\na sink\nsource sink\n", "a-sink a-source sink-source", "")]
#[case("a -> b\nb -> c\n", "a>b b>c", "")]
#[case("Source,Target,Type\na,b,Directed\n", "a>b", "")]
#[case("3 1\n1\n2\n3\n1 2 Boat\n", "1-2:ferry 3", "")]
#[case("4 2\n1 2\n1 3\n", "1-2 1-3 4", "read as the counts")]
#[case("A map\n3 2\n0 1\n1 2\n", "0-1 1-2", "line 2 (3 2) was read as the counts")]
#[case("3\n2\n0 1\n1 2\n", "0-1 1-2", "read as the counts")]
#[case("3 2\na b\nb c\n", "a-b b-c", "read as the counts")]
#[case("3\n0 1\n1 2\n", "0-1 1-2", "the count of vertices")]
#[case("3 2\n1 2\n4 5\n", "1-2 2-3 4-5", "")]
#[case("4 9\n1 2\n2 3\n3 4\n", "1-2 2-3 3-4 4-9", "does not match it as counts")]
#[case("id,from_stop,to_stop,transport_mode\n7,1,2,bus\n", "1-2:bus", "ignored")]
#[case("Station A,Station B,Line\nBank,Oval,bus\n", "Bank-Oval:bus", "line 1")]
#[case("起点,终点,方式\n甲,乙,taxi\n乙,丙,bus\n", "丙-乙:bus 乙-甲:taxi", "line 1")]
#[case("de;a;km\nParis;Lyon;465\nLyon;Nice;470\n", "Lyon-Nice Lyon-Paris", "line 1")]
#[case("0,1\nBank,Oval\nOval,Kew\n", "Bank-Oval Kew-Oval", "line 1")]
#[case("v1 v2\nv3 v4\nv4 v5\n", "v1-v2 v3-v4 v4-v5", "was read as an edge")]
#[case("source target\nsource a\na target\n", "a-source a-target", "although \"source\" is a vertex")]
#[case(",0,1\n0,1,2\n1,1,3\n2,3,4\n", "1-2 1-3 3-4", "row numbers")]
#[case("\"V1\" \"V2\"\n\"1\" 1 5\n\"2\" 1 7\n", "1-5 1-7", "row numbers")]
#[case("\"\",\"from\",\"to\"\n\"1\",\"a\",\"b\"\n", "a-b", "")]
#[case("1 2 5\n2 3 7\n3 4 1\n4 1 2\n", "1-2 1-4 2-3 3-4", "weight")]
#[case("2 1\n2 3\n", "1-2 2-3", "")]
#[case("\"from\" \"to\"\n\"1\" \"a\" \"b\"\n", "a-b", "row numbers")]
#[case(
    "Netz;;\nVon;Nach;Art\nBank;Oval;Bus\nOval;Kew;Taxi\n",
    "Bank-Oval:bus Kew-Oval:taxi",
    "line 2 (Von Nach Art)"
)]
#[case("# Taxi routes\n1 2\n# Bus routes\n2 3\n", "1-2 2-3", "line 1 names the taxi")]
#[case("5 7\na b\nb c\n", "5-7 a-b b-c", "")]
#[case("a <- b\nb -> c\n", "b>a b>c", "")]
#[case("1 2\n# 2 3\n3 1\n", "1-2 1-3", "line 2 (# 2 3) looks like an edge")]
#[case("# Nodes: 3 Edges: 2\n#from\tto\n1\t2\n", "1-2", "")]
#[case(
    "New York Boston\nAlbany York\nYork Troy\n",
    "Albany-York New-York:boston Troy-York",
    "line 1 (New York Boston) has one cell more"
)]
#[case("1 2 taxi\n2 3\n", "1-2:taxi 2-3", "")]
#[case("1 2\n2 1\n2 3\n3 2\n", "1-2 2-3", "--merge-edges")]
#[case("a b {'weight': 2, 'transport': 'bus'}\n", "a-b:bus", "`weight`")]
#[case("Graph 1, order 3.\n  0 : 1 2;\n  1 : 0;\n  2 : 0;\n", "0-1 0-2", "")]
#[case("Kew Bridge: Oval, Bank\nOval: Kew Bridge\nBank: Kew Bridge\n", "Bank-Kew Bridge Kew Bridge-Oval", "")]
#[case("1: 2 3\n2: 3\n", "1-2 1-3 2-3", "does not list it")]
#[case("0 1 1\n1 0 1\n1 1 0\n", "0-1 0-2 1-2", "")]
#[case("[[0, 1, 0], [0, 0, 1], [0, 0, 0]]", "0>1 1>2", "not symmetric")]
#[case(",a,b\na,0,2.5\nb,2.5,0\n", "a-b", "its value ignored")]
#[case("%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n", "2>1", "")]
#[case(
    "Creator \"x\"\ngraph [ directed 1 edge [ source 1 target 2 ] node [ id 1 label \"&#233;\" ] node [ id 2 ] ]",
    "é>2",
    ""
)]
#[case("*Vertices 3\n1 \"a b\"\n*Arcs\n1 2\n*Edgeslist\n2 3\n", "2>3 3>2 a b>2", "")]
#[case(
    "<!-- <graph> --><g:graphml xmlns:g='http://graphml.graphdrawing.org/xmlns' xmlns:o='o'><g:graph edgedefault='undirected'><o:node id='x'/><g:edge source='a' target='b'/></g:graph></g:graphml>",
    "a-b",
    ""
)]
#[case("1 2\n2.0 3\n", "1-2 2.0-3", "\"2\" and \"2.0\" look alike")]
#[case("1,2\n2,3\n#N/A,1\n", "#N/A-1 1-2 2-3", "\"#N/A\" was read as a name")]
#[case(&format!("{}a b\n", "a\n".repeat(30)), "a-b", "")]
#[case("a|b\nb|c\n", "a-b b-c", "")]
#[case("c title\np edge 3 1\ne 1 2\n", "1-2 3", "")]
#[case("p sp 2 1\na 2 1 7\n", "2>1", "weights")]
#[case("p tw 2 1\n1 2\n", "1-2", "")]
#[case("graph { a -- {b c} -- -1.5; d }", "-1.5-b -1.5-c a-b a-c d", "")]
#[case(
    "/* x */ DiGraph G { rankdir=LR; a:n, b -> \"c\" + \"d\" [label=<<b>x</b>>] }",
    "a>cd b>cd",
    "`label`"
)]
#[case("graph { subgraph s { edge [transport=bus] a--b } b--c }", "a-b:bus b-c", "")]
#[case(r#"{"nodes": [{"name": "a"}, {}], "links": [{"source": 0, "target": 1}]}"#, "0-1", "")]
#[case(
    "<graphml><key id='k' attr.name='transport'><default>bus</default></key><graph edgedefault='directed'>\
     <edge source='a' target='b' directed='false'/><edge source='b' target='c'/></graph></graphml>",
    "a>b:bus b>a:bus b>c:bus",
    ""
)]
#[case("DQc\n", "0-2 0-4 1-3 3-4", "")]
#[case(":Fa@x^\n", "0-1 0-2 1-2 3 4 5-6", "")]
#[case(">>digraph6<<&DI?AO?\n", "0>2 0>4 3>1 3>4", "")]
fn a_text_reads_as_meant(#[case] text: &str, #[case] expected: &str, #[case] note: &str) {
    let (board, notes) = parse(text, &ReadOptions::default()).unwrap();
    assert_eq!(outline(&board), expected);
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
}

#[rstest]
#[case("a b\nc\n", "line 2: an edge needs two ends")]
#[case("0 1 2 3\n1 2\n2 3\n", "--input-format adjlist")]
#[case("1 2 5 6\n2 1 3 7\n3 2 4 8\n4 3 5 9\n5 1 4 10\n", "--input-format adjlist")]
#[case("30,9000,minor,1,2\n37,9001,minor,1,5\n44,9002,minor,2,5\n", "--edge-columns 4,5")]
#[case("taxi 1 2\nbus 2 3\n", "--edge-columns 2,3")]
#[case("1 Bank\n2 Oval\n#\n1 2\n", "Trivial Graph Format")]
#[case(",a,b\na,0,1\nb,n/a,0\n", "adjacency matrix")]
#[case("0 1 0\n1 0 1\n0 1 0\n1 1 1\n", "adjacency matrix")]
#[case("Kew Bridge Oval\nOval Bank\nBank Angel\n", "line 1: `Kew Bridge Oval` has one cell more")]
#[case(",a,b\n,b,c\n,c,d\n,d,a\n", "line 1")]
#[case(",2,taxi\n2,3,bus\n3,4,taxi\n", "line 1")]
#[case("1,2,taxi\n2,3,\"bus\n3,4,taxi\n4,5,bus\"\n5,6,taxi\n", "line 2: a name runs over several lines")]
#[case("a to b\nb to c\n", "--edge-columns 1,3")]
#[case("Von,Nach\nBank,Oval\nOval,Kew\n", "line 1: `Von,Nach` may be a header")]
#[case("Oval Bank\nKew Bridge Oval\n", "line 2: `Kew Bridge Oval` has one cell more")]
#[case("4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS")]
#[case("4 5\n1 2 taxi\n2 3 bus\n3 4 taxi\n", "--force")]
#[case("a->b taxi\nb->c bus\n", "edge list")]
#[case("1|2 3|5\n2|1 4|\n", "edge list")]
#[case("1;2,3\n2;1,4\n", "edge list")]
#[case("1 (2 taxi)\n2 (3 bus)\n", "edge list")]
#[case("from=1 to=2\nfrom=2 to=3\n", "edge list")]
#[case("1: taxi 2 3\n2: taxi 1\n", "edge list")]
#[case("%%MatrixMarket matrix coordinate pattern general\n2 3 0\n", "square")]
#[case("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n", "--force")]
#[case("*Vertices 2\n*Edges\n1 3\n", "line 3: expected a vertex from 1 to 2")]
#[case("2 2\n1\n2\n1 2 Taxi\n", "promises 2 edges")]
#[case("DQc\nDQc\n", "2 graphs")]
#[case("DQ\n", "needs 2 characters")]
#[case(":~~~~~~~~\n", "the limit is 5000000")]
#[case("p edge 3 3\ne 1 2\n", "cut short")]
#[case("p edge 2 1\ne 0 1\n", "line 2: expected a vertex from 1 to 2")]
#[case("p edge 99999999999 1\n", "the limit")]
#[case("p cnf 1 1\n1 0\n", "from-3sat")]
#[case("graph {\na -> b }", "line 2: a graph joins vertices with `--`")]
#[case("graph { a } graph { b }", "a second graph")]
#[case("graph { a -- ", "the file ends")]
#[case(&format!("graph {}", "{".repeat(100_000)), "nest more than")]
#[case(&format!("<graphml>{}", "<a>".repeat(100_000)), "not valid XML")]
#[case("<graphml><graph>\n<edge source='a'/></graph></graphml>", "line 2: this <edge> has no `target`")]
#[case(r#"{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": 0}]}"#, "one of the `nodes`")]
#[case("graph [\n node [\n id 0\n ]\n", "cut short")]
#[case("{", "ends too early")]
fn a_bad_text_is_refused(#[case] text: &str, #[case] cause: &str) {
    let message = parse(text, &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[rstest]
#[case("a b\n1 2\n", ReadOptions::new().header(false), "1-2 a-b")]
#[case("1 2\n2 3\n", ReadOptions::new().header(true), "2-3")]
#[case("4 2\n1 2\n1 3\n", ReadOptions::new().header(false), "1-2 1-3 2-4")]
#[case("from,to\n1,2\n", ReadOptions::new().header(false), "1-2 from-to")]
#[case("9,1,x,2\n", ReadOptions::new().edge_columns("4", "2", Some("1")), "1-2:9")]
#[case("Nr;Ab;An\n7;a;b\n", ReadOptions::new().edge_columns("an", "AB", None).directed(true), "b>a")]
#[case("1 2 0\n2 3 1\n", ReadOptions::new().transport("0", "taxi").transport("1", "Tube"), "1-2:taxi 2-3:underground")]
#[case("1 2\n2 1\n", ReadOptions::new().merge_edges(true), "1-2")]
#[case("graph { a -- b [label=bus] }", ReadOptions::new().transport_attribute("label"), "a-b:bus")]
#[case("graph [ node [ id 4 label \"a\" ] ]", ReadOptions::new().labels(false), "4")]
fn an_option_leaves_nothing_to_assume(
    #[case] text: &str,
    #[case] options: ReadOptions,
    #[case] expected: &str,
) {
    let (board, notes) = parse(text, &options).unwrap();
    assert_eq!((outline(&board).as_str(), notes.as_str()), (expected, ""));
}

#[rstest]
fn other_programs_files_give_the_petersen_graph(
    #[values(
        "networkx.g6",
        "networkx.s6",
        "networkx.edgelist",
        "networkx.graphml",
        "networkx.json",
        "nauty.s6",
        "nauty.d6",
        "nauty.dimacs",
        "graphviz.dot"
    )]
    kind: &str,
) {
    let board = fixture(&format!("petersen.{kind}"), false);
    let number = |vertex| board.name(vertex).parse::<u32>().unwrap() - u32::from(kind.ends_with("dimacs"));
    let edges = board.edges().iter().map(|edge| (number(edge.from), number(edge.to))).collect();
    assert_eq!(PlainGraph { vertices: board.len(), directed: false, edges }.graph6(), "IheA@GUAo");
}

#[rstest]
fn networkx_formats_agree_on_tuples_and_transports(#[values("edgelist", "graphml", "json")] kind: &str) {
    let expected = "(0, 0)>(0, 1):bus (0, 0)>(0, 1):taxi (0, 1)>(1, 1) (1, 1)>(1, 1):underground";
    assert_eq!(outline(&fixture(&format!("tuples.networkx.{kind}"), true)), expected);
}

#[test]
fn the_files_of_london_agree() {
    let Some(folder) = crate::testing::shared("boards") else { return };
    let options = ReadOptions { positions: Some(folder.join("as-found/stations.txt")), ..Default::default() };
    let mut notes = Vec::new();
    let [london, graph, connections] = ["london.csv", "as-found/graph.txt", "as-found/connections.txt"]
        .map(|name| read_graph(&folder.join(name), &options, &mut notes).unwrap().board);
    assert_eq!((london.len(), london.edges().len(), notes.len()), (199, 467, 0));
    assert_eq!(outline(&graph), outline(&london));
    assert_eq!(outline(&connections).replace(" 13-14:taxi", ""), outline(&london));
    assert!(london.vertices().all(|vertex| london.position(vertex).is_some()));
}

fn random_board(
    rng: &mut ChaCha8Rng,
    names: &[String],
    transports: &[&str],
    loops: bool,
    directed: bool,
) -> Board {
    let mut builder = BoardBuilder::default();
    let vertices: Vec<_> = names.iter().map(|name| builder.vertex(name).unwrap()).collect();
    for _ in 0..rng.random_range(0..2 * names.len()) {
        let [from, to] = [(); 2].map(|()| vertices[rng.random_range(0..names.len())]);
        let transport = builder.transport(transports[rng.random_range(0..transports.len())]).unwrap();
        if loops || from != to {
            builder.edge(from, to, transport).unwrap();
        }
    }
    builder.build(directed)
}

#[test]
fn what_is_written_is_detected_and_reads_back() {
    use Format::{
        Adjacency, Adjlist, Csv, Digraph6, Dimacs, Edges, Graph6, Matrix, MatrixMarket, Pajek, Sparse6,
    };
    let awkward =
        ["from", "to", "a b", "x,y;", "#1", "\"q\"", "-2", "=1+1", "é<&>", "a\\", "graph", "--", "{}", "7"];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (round, &format) in (0..200).flat_map(|round| std::iter::repeat(round).zip(&FORMATS)) {
        let directed = format == Digraph6 || round % 2 == 1 && !matches!(format, Graph6 | Sparse6);
        let (names, transports): (Vec<_>, &[_]) = if matches!(
            format,
            Graph6 | Sparse6 | Digraph6 | Dimacs | Adjacency | Adjlist | Matrix | MatrixMarket
        ) {
            let numbers =
                (usize::from(matches!(format, Dimacs | Adjacency | MatrixMarket))..).take(1 + round % 70);
            (numbers.map(|number| number.to_string()).collect(), &[""])
        } else {
            let names = awkward
                .iter()
                .filter(|name| format != Pajek || !name.contains(['"', '\\']))
                .cycle()
                .skip(round)
                .take(1 + round % 9);
            (names.map(|&name| name.to_owned()).collect(), &["", "taxi", "night bus", "12"])
        };
        let board = random_board(&mut rng, &names, transports, format != Graph6, directed);
        let (graph, mut text) = (GraphFile { board, start: None }, Vec::new());
        losses(&graph, format, false).unwrap();
        write_graph(&graph, format, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        let options = ReadOptions {
            directed: directed && matches!(format, Edges | Csv | Adjacency | Adjlist | Matrix | MatrixMarket),
            // Nothing tells these from an edge list.
            format: (format == Adjlist || format == Matrix && names.len() < 3).then_some(format),
            ..Default::default()
        };
        let (again, _) = parse(&text, &options).unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!(outline(&again), outline(&graph.board), "{text}");
    }
}

#[test]
fn damaged_files_give_a_board_or_an_error() {
    let mut paths: Vec<_> = fixtures().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.extend(
        [
            "graph.gml",
            "graph.net",
            "graph.mtx",
            "matrix.txt",
            "adjacency-regular.lst",
            "row-numbers.csv",
            "counts-line.txt",
        ]
        .map(|name| fixtures().join("../inputs").join(name)),
    );
    paths.push(fixtures().join("../../instances/fork.json"));
    paths.sort();
    let pieces = ["\"", "\\", "{", "}", "[", "(", "<", "-", "\n", ",", " ", "é", "#", "/*", "0", "99", "\t"];
    let (mut rng, mut accepted, mut refused) = (ChaCha8Rng::seed_from_u64(2), 0, 0);
    for original in paths.iter().map(|path| std::fs::read_to_string(path).unwrap()) {
        for _ in 0..500 {
            let mut text = original.clone().into_bytes();
            for _ in 0..rng.random_range(1..4) {
                let start = rng.random_range(0..=text.len());
                let end = text.len().min(start + [0, 1, 5, 10_000][rng.random_range(0..4)]);
                text.splice(start..end, pieces[rng.random_range(0..pieces.len())].bytes());
            }
            let format = FORMATS.get(rng.random_range(0..30)).copied();
            let options = ReadOptions { format, ..ReadOptions::default() };
            match parse_with_start(
                &String::from_utf8_lossy(&text),
                Source::file(Path::new("-"), &options),
                &mut Vec::new(),
            ) {
                Ok(_) => accepted += 1,
                Err(error) => refused += usize::from(!error.to_string().is_empty()),
            }
        }
    }
    assert!(accepted > 100 && accepted + refused == 500 * paths.len());
}

#[rstest]
#[case("1;\u{2212}0,5;2\n2;3;4\n", Ok((-0.5, 2.0)))]
#[case("1,0.5,2\n2,\"1,487\",4\n", Err("line 2: the numbers mix commas and points"))]
#[case("1.0 5 2\n2.0 3 4\n", Err("\"1.0\" on line 1 is no vertex"))]
fn positions_are_read_as_meant_or_refused(
    #[case] text: &str,
    #[case] expected: std::result::Result<(f64, f64), &str>,
) {
    let (mut board, _) = parse("1 2\n", &ReadOptions::default()).unwrap();
    let outcome = positions::read(text, &mut board, &mut Vec::new());
    match expected {
        Ok(point) => assert_eq!((outcome.is_ok(), board.position(0)), (true, Some(point))),
        Err(cause) => assert!(outcome.unwrap_err().to_string().contains(cause)),
    }
}

#[rstest]
#[case("a b black", "name of a ticket")]
#[case("graph { a -- b } graph { c }", "a second graph")]
fn a_mistake_that_passes_no_limit_is_invalid(#[case] text: &str, #[case] cause: &str) {
    let error = Board::parse(text, &ReadOptions::new()).unwrap_err();
    assert!(error.kind() == crate::ErrorKind::Invalid && error.cause().contains(cause), "{error}");
}
