//! Answers for the graphs of one file.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Args;
use super::input::Input;
use super::printer::{Printer, Report};
use crate::census::ordered::{self, Lines};
use crate::census::{Census, Condition, Graph, LeastTeam, Query};
use crate::cli::text::census::{self, Style, Subject};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::files::wording::on_line;
use crate::game::Setup;
use crate::game::instance::write_instance;
use crate::graphs::Board;
use crate::graphs::graph6::{self, PlainGraph};
use crate::graphs::stream::Chunks;
use crate::limits::{Budget, Stop};

const MOST_FOR_A_MATRIX: usize = 1024;

pub(super) struct Survey<'a> {
    args: &'a Args,
    /// The file's place among the arguments, from 1.
    number: usize,
    path: &'a Path,
    /// Its name, if there are several.
    label: Option<String>,
    is_labelled: bool,
    budget: &'a Budget,
}

/// The question under each schedule, with its buffers, and the latest answers.
struct Columns {
    questions: Vec<(Query, Census)>,
    answers: Vec<LeastTeam>,
}

impl Columns {
    fn new(queries: &[Query]) -> Self {
        Self {
            questions: queries.iter().map(|query| (query.clone(), Census::of(query))).collect(),
            answers: Vec::new(),
        }
    }
}

/// Text as a part of a file's name.
fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").chars().take(40).collect()
}

impl<'a> Survey<'a> {
    pub fn new(args: &'a Args, (number, path): (usize, &'a Path), input: &Input, budget: &'a Budget) -> Self {
        let has_names = matches!(input, Input::Games(games) if games.len() > 1 && games.iter().any(|game| game.1.name.is_some()));
        let label = (args.files.len() > 1).then(|| files::label(path));
        let is_labelled = label.is_some() || !args.schedule.is_empty() || has_names;
        Self { args, number, path, label, is_labelled, budget }
    }

    pub fn run(&self, input: Input, printer: &mut Printer<'_>) -> Result<()> {
        match input {
            Input::Stream(chunks, setup) => self.stream(chunks, &setup, printer),
            Input::Games(games) => self.games(&games, printer),
        }
    }

    fn queries(&self, setup: &Setup, time: Option<Duration>) -> Result<Vec<Query>> {
        let query = |setup| Query::new(setup, self.args.one_team(), self.args.with_round(), time);
        Ok(self.args.scheduled(setup)?.into_iter().map(query).collect())
    }

    fn subject<'s>(&'s self, line: usize, graph6: Option<&'s str>, name: Option<&'s str>) -> Subject<'s> {
        Subject {
            line,
            graph6,
            name,
            file: self.label.as_deref(),
            is_labelled: self.is_labelled,
            ..Subject::default()
        }
    }

    fn stream(&self, chunks: Chunks, setup: &Setup, printer: &mut Printer<'_>) -> Result<()> {
        let queries = self.queries(setup, self.args.limits.time_limit)?;
        let work = |lines: &mut Lines<'_>| {
            let (mut report, mut plain, mut columns) =
                (Report::default(), PlainGraph::default(), Columns::new(&queries));
            while let Some((number, line)) = lines.next() {
                let Some(line) = graph6::payload(line) else { continue };
                let subject = self.subject(number, str::from_utf8(line).ok(), None);
                let answered = plain.decode(line).and_then(|()| {
                    let board = || plain.to_board().map(Arc::new);
                    self.answer(subject, (&plain, &board), &mut columns, &|| lines.budget(), &mut report)
                });
                if let Err(error) = answered {
                    report.bad_lines += 1;
                    report.messages.push(("error", on_line(number)(error).in_file(self.path)));
                }
            }
            report
        };
        printer.begin(self.is_labelled);
        ordered::for_each_piece(chunks, self.budget, work, |report| {
            let flow = printer.print(report);
            self.budget.report(|| format!("{} graphs", printer.graphs()));
            flow
        })
    }

    /// Graphs that have no graph6 string of their own.
    fn games(&self, games: &[(usize, Setup)], printer: &mut Printer<'_>) -> Result<()> {
        let (args, stem) = (self.args, self.path.file_stem().filter(|_| !files::is_standard(self.path)));
        let is_alone = games.len() == 1 && !self.is_labelled;
        let time = if is_alone { args.limits.time_left() } else { args.limits.time_limit };
        for (line, setup) in games.iter().take_while(|_| self.budget.check() != Err(Stop::Interrupted)) {
            let (plain, mut columns) =
                (PlainGraph::of(&setup.board), Columns::new(&self.queries(setup, time)?));
            let fits = plain.vertices <= MOST_FOR_A_MATRIX;
            let encoded = match args.style() {
                Style::Text | Style::Table(_) => None,
                Style::Graph if plain.directed && !fits => {
                    bail!("the graph is too large for a line of digraph6")
                }
                _ if plain.directed => fits.then(|| plain.digraph6()),
                _ if fits && plain.edges.iter().all(|(from, to)| from != to) => Some(plain.graph6()),
                _ => Some(plain.sparse6()),
            };
            let place = if games.len() > 1 { format!(", line {line}") } else { String::new() };
            let name = setup.name.clone().or_else(|| stem.map(|stem| format!("{}{place}", stem.display())));
            let (subject, mut report) =
                (self.subject(*line, encoded.as_deref(), name.as_deref()), Report::default());
            self.answer(
                subject,
                (&plain, &|| Ok(setup.board.clone())),
                &mut columns,
                &|| self.budget.clone(),
                &mut report,
            )?;
            printer.begin(self.is_labelled);
            if printer.print(report).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Adds one graph to `report`, under every schedule.
    fn answer(
        &self,
        subject: Subject<'_>,
        (plain, board): (&PlainGraph, &dyn Fn() -> Result<Arc<Board>>),
        Columns { questions, answers }: &mut Columns,
        budget: &dyn Fn() -> Budget,
        report: &mut Report,
    ) -> Result<()> {
        let (args, graph) =
            (self.args, Graph { vertices: plain.vertices, directed: plain.directed, edges: &plain.edges });
        answers.clear();
        for (column, (query, census)) in questions.iter_mut().enumerate() {
            let answer = census.answer(graph, board, budget)?;
            let subject = Subject { schedule: args.schedule.get(column).map(String::as_str), ..subject };
            let matches = Condition::all(&args.filter, &answer);
            let certificates = match args.certificates.as_ref().filter(|_| matches == Some(true)) {
                Some(folder) => {
                    let stem = self.stem(folder, subject, column);
                    Some(self.certify((subject, &stem), (query, &answer), &board()?, &budget(), report)?)
                }
                None => None,
            };
            match (matches, args.style()) {
                (Some(true), _) if args.summary => report.tally.add(&answer, !args.decide),
                (Some(true), Style::Table(_)) => answers.push(answer),
                (Some(true), style) => {
                    let subject = Subject { certificates: certificates.as_deref(), ..subject };
                    census::write_row(&mut report.rows, style, subject, &answer)
                        .expect("memory takes any write");
                }
                (Some(false), _) => {}
                (None, _) => {
                    let cause = answer.stopped.unwrap_or(Stop::Exhausted);
                    self.warn(subject, format!("left out, but it may match the filter: {cause}"), report);
                }
            }
            report.undecided |= !answer.is_decided();
        }
        if let Style::Table(markup) = args.style() {
            report.rows.extend(markup.row(&subject.label(), answers, args.with_round()).bytes());
        }
        report.graphs += 1;
        Ok(())
    }

    fn warn(&self, subject: Subject<'_>, warning: String, report: &mut Report) {
        report.messages.push(("warning", on_line(subject.line)(Error::new(warning)).in_file(self.path)));
        report.undecided = true;
    }

    /// How the names of a cell's files begin. The numbers keep them apart.
    fn stem(&self, folder: &Path, subject: Subject<'_>, column: usize) -> String {
        let words =
            [subject.name, subject.schedule].into_iter().flatten().map(|text| format!("-{}", slug(text)));
        let name = format!("{}.{}.{}{}", self.number, subject.line, column + 1, words.collect::<String>());
        folder.join(name).display().to_string()
    }

    /// Writes the games that prove an answer, and lists them.
    fn certify(
        &self,
        (subject, stem): (Subject<'_>, &str),
        (query, answer): (&Query, &LeastTeam),
        board: &Arc<Board>,
        budget: &Budget,
        report: &mut Report,
    ) -> Result<Vec<Value>> {
        let mut listed = Vec::new();
        for (count, winner) in query.deciding_teams(answer) {
            match query.prove(board, answer, (count, winner), budget)? {
                Ok((game, proof)) => {
                    let [instance, certificate] =
                        ["json", "proof.json"].map(|end| format!("{stem}.{count}-seekers.{end}"));
                    files::write_whole(instance.as_ref(), |out| write_instance(game.setup(), out))?;
                    proof.save(&certificate)?;
                    listed.push(json!({"seekers": count, "winner": winner, "instance": instance, "certificate": certificate}));
                }
                Err(stop) => {
                    self.warn(subject, format!("no certificate for {count} seekers: {stop}"), report)
                }
            }
        }
        Ok(listed)
    }
}
