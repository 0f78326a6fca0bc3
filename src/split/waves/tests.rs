use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rstest::rstest;
use serde_json::{Value, json};

use super::*;
use crate::game::{FOREVER, Side};
use crate::limits::{Limits, Stop};
use crate::proof::{check, scopes};
use crate::solve::{Options, solve};
use crate::split::Document;
use crate::testing::{Kind, random_game, rng, seeds, with_a_variant};

fn limits() -> Limits {
    Limits::new().threads(1)
}

/// A split in a folder of its own.
struct Folder {
    split: Split,
    path: tempfile::TempDir,
}

impl Folder {
    /// `None` if the game cannot be shared out in this way.
    fn new(game: &Game, shared: Shared, parts: usize) -> Option<Self> {
        let split = Split::new(game.clone(), shared, parts);
        split.ensure_suited(&limits().start()).ok()?;
        Some(Self { split, path: tempfile::tempdir().unwrap() })
    }

    fn merge(&self) -> Standing {
        let (mut standing, wanted) = (Standing::default(), Wanted { certificate: true, partial: false });
        let ending = self.split.merge(self.path.path(), wanted, &mut standing, &limits().start());
        assert!(matches!(ending, Ok(()) | Err(Halt::Stopped(Stop::Exhausted))), "{ending:?}");
        standing
    }

    fn job(&self, part: usize) -> String {
        fs::read_to_string(folder::job_path(self.path.path(), part)).unwrap()
    }

    fn result(&self, part: usize) -> std::path::PathBuf {
        folder::result_path(self.path.path(), part)
    }

    fn run_text(&self, job: &str, result: &Path, limits: &Limits) -> Result<Ending> {
        let Document::Waves(split, Some(job)) = Document::parse(job)? else { panic!("this is no job") };
        split.run(&job, [self.path.path(), result], &|_, _| {}, &limits.start())
    }

    /// Says whether the part is finished.
    fn run(&self, part: usize, limits: &Limits) -> bool {
        self.run_text(&self.job(part), &self.result(part), limits).unwrap().stopped.is_none()
    }

    /// Gives the parts of so many waves to `run`, or all until none is left.
    fn go_on(&self, waves: usize, mut run: impl FnMut(usize)) -> Standing {
        for _ in 0..waves {
            let standing = self.merge();
            if standing.again.is_empty() {
                return standing;
            }
            standing.again.iter().for_each(|&(part, _)| run(part));
        }
        self.merge()
    }

    fn finish(&self, waves: usize) -> Standing {
        self.go_on(waves, |part| assert!(self.run(part, &limits())))
    }
}

/// The least capture round.
fn truth(game: &Game) -> u32 {
    solve(game, &Options::new().engine(Engine::Plain), &limits()).unwrap().capture_round.unwrap_or(FOREVER)
}

/// Asserts that whatever is claimed is true and certified, and returns the winner.
#[track_caller]
fn confirmed(game: &Game, standing: &Standing, truth: u32, seed: u64) -> Option<Side> {
    let proved = standing.proved;
    assert!((proved.earliest..=proved.latest).contains(&truth), "seed {seed}: {proved:?} against {truth}");
    assert_eq!(standing.certificate.is_some(), proved.winner().is_some(), "seed {seed}");
    let checked = check(game, standing.certificate.as_ref()?, &limits());
    let checked = checked.unwrap_or_else(|why| panic!("seed {seed}: {why}"));
    assert!(
        Some(checked.winner) == proved.winner() && checked.capture_by <= proved.capture_by(),
        "seed {seed}"
    );
    assert!(proved.capture_round().is_none_or(|round| checked.capture_round() == Some(round)), "seed {seed}");
    proved.winner()
}

fn game_of(seed: u64, most_rounds: Option<usize>, tickets: bool) -> Game {
    let game = random_game(seed, Kind { most_vertices: 10, most_seekers: 3, most_rounds, tickets });
    if seed % 4 == 1 { with_a_variant(&game, seed) } else { game }
}

#[rstest]
fn the_replies_prove_the_wins_of_the_plain_engine(
    #[values(Some(7), None)] most_rounds: Option<usize>,
    #[values(false, true)] tickets: bool,
) {
    let (mut wins, mut missed) = (0, 0);
    for seed in seeds(if most_rounds.is_some() { 120 } else { 30 }) {
        let game = game_of(seed, most_rounds, tickets);
        let Some(folder) = Folder::new(&game, Shared::Replies, 1 + seed as usize % 5) else { continue };
        let truth = truth(&game);
        let standing = folder.finish(if truth == FOREVER { 4 } else { 100 });
        let winner = confirmed(&game, &standing, truth, seed);
        wins += usize::from(winner.is_some());
        missed += usize::from(winner.is_none() && truth != FOREVER);
    }
    assert!(10 * missed <= wins && wins > 0, "{wins} wins, {missed} missed");
}

/// The random games are too small to be cut often.
#[rstest]
#[case(TOWN_FILE, json!({"rules": {"preset": "cops", "sight": 1}}))]
#[case(TOWN_FILE, json!({"rules": {"preset": "cops", "seekers_moving": 2}, "seekers": [1, 20, 40]}))]
#[case(TOWN_FILE, json!({"schedule": {"repeat": "hhs"}}))]
#[case(TOWN_FILE, json!({"seekers": 3}))]
#[case("benches/tall/decide/game-city30-3.json", json!({}))]
#[case("benches/tall/decide/game-city50-4.json", json!({}))]
fn a_strategy_that_is_cut_many_times_joins_up(#[case] file: &str, #[case] changes: Value) {
    let game = changed(file, changes);
    let standing = Folder::new(&game, Shared::Replies, 3).unwrap().finish(usize::MAX);
    let checked = check(&game, &standing.certificate.unwrap(), &limits()).unwrap();
    assert!(checked.winner == Side::Seekers && checked.capture_by <= standing.proved.capture_by());
    assert!(standing.course.waves > 3, "{} waves", standing.course.waves);
}

#[rstest]
fn the_tables_prove_what_the_plain_engine_finds(
    #[values(Some(7), None)] most_rounds: Option<usize>,
    #[values(false, true)] tickets: bool,
) {
    let mut winners = Vec::new();
    for seed in seeds(if most_rounds.is_some() { 120 } else { 30 }) {
        let game = game_of(seed, most_rounds, tickets);
        let Some(folder) = Folder::new(&game, Shared::Table, 1 + seed as usize % 5) else { continue };
        let standing = folder.finish(usize::MAX);
        let winner = confirmed(&game, &standing, truth(&game), seed);
        assert!(winner.is_some() || !scopes::EXACT_ALL_SHOW.admits(&game), "seed {seed}");
        // With a last round, whatever the same tables prove on one machine.
        let alone = solve(&game, &Options::new().engine(Engine::Table).decide(true), &limits()).unwrap();
        assert!(winner.is_some() || alone.winner.is_none() || most_rounds.is_none(), "seed {seed}");
        winners.extend(winner);
    }
    assert!(winners.contains(&Side::Hider) && (tickets || winners.contains(&Side::Seekers)));
}

/// An instance with some of its fields replaced.
fn changed(file: &str, changes: Value) -> Game {
    let mut instance: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    changes.as_object().unwrap().iter().for_each(|(field, value)| instance[field] = value.clone());
    Game::from_json(&instance.to_string()).unwrap()
}

const TOWN_FILE: &str = "benches/ladder/games/mixed-town60-2.json";

fn town(rounds: u32) -> Game {
    changed(TOWN_FILE, json!({"schedule": {"repeat": "hhs", "rounds": rounds}}))
}

/// The least capture round of [`town`], if it lasts that long.
const TOWN: u32 = 15;

#[rstest]
#[case("show-torus8-3", 6)]
#[case("mixed-grid6-2", 9)]
#[case("mixed-cubic40-3", FOREVER)]
fn folded_and_larger_tables_are_shared_out(#[case] name: &str, #[case] truth: u32) {
    let game = Game::load(format!("benches/ladder/games/{name}.json")).unwrap();
    let standing = Folder::new(&game, Shared::Table, 3).unwrap().finish(usize::MAX);
    assert!(confirmed(&game, &standing, truth, 0).is_some());
}

#[test]
fn a_part_of_a_table_goes_on_from_its_sheets() {
    let (game, mut stops) = (town(TOWN - 1), 0);
    let folder = Folder::new(&game, Shared::Table, 2).unwrap();
    let standing = folder.go_on(usize::MAX, |part| {
        stops += (10..).take_while(|power| !folder.run(part, &limits().work(1 << power))).count();
    });
    assert!(confirmed(&game, &standing, FOREVER, 0) == Some(Side::Hider) && stops > standing.course.parts);
}

#[test]
fn a_part_of_the_replies_goes_on_from_its_wins() {
    let (game, mut stops) = (town(24), 0);
    let folder = Folder::new(&game, Shared::Replies, 2).unwrap();
    let standing = folder.go_on(usize::MAX, |part| {
        let (flag, reports) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
        let interrupted = limits().interrupt(flag.clone());
        let at_the_third = move |_: &str| flag.store(reports.fetch_add(1, Relaxed) >= 2, Relaxed);
        stops += usize::from(!folder.run(part, &interrupted.progress(at_the_third)));
        assert!(folder.run(part, &limits()));
    });
    assert!(confirmed(&game, &standing, TOWN, 0) == Some(Side::Seekers) && stops > 0);
}

/// Any file may be lost, cut short, changed in one bit or swapped for another, between any two waves and at the end.
#[rstest]
fn no_damage_gives_a_wrong_answer_or_lasts(#[values(Shared::Replies, Shared::Table)] shared: Shared) {
    let game = town(if shared == Shared::Table { TOWN } else { 24 });
    for seed in seeds(3) {
        let (folder, mut rng) = (Folder::new(&game, shared, 4).unwrap(), rng(seed));
        let mut damage = || {
            let mut files =
                Vec::from_iter(folder.path.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
            files.sort();
            let [file, other] = [(); 2].map(|()| files.choose(&mut rng).unwrap());
            let mut bytes = fs::read(file).unwrap();
            let at = rng.random_range(0..bytes.len().max(1));
            match rng.random_range(0..4) {
                _ if file.extension().unwrap() == "plan" => return fs::remove_file(file).unwrap(),
                0 => return fs::remove_file(file).unwrap(),
                1 => bytes.truncate(at),
                2 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 4),
                _ => bytes = fs::read(other).unwrap(),
            }
            fs::write(file, bytes).unwrap();
        };
        let run = |part| drop(folder.run_text(&folder.job(part), &folder.result(part), &limits()));
        for waves in [2, 2, 2, 2, usize::MAX, 1, 1, usize::MAX, usize::MAX] {
            confirmed(&game, &folder.go_on(waves, run), TOWN, seed);
            (0..4).for_each(|_| damage());
        }
        assert_eq!(confirmed(&game, &folder.go_on(usize::MAX, run), TOWN, seed), Some(Side::Seekers));
    }
}

#[test]
fn a_part_that_finds_less_on_its_second_run_is_made_good() {
    let game = town(24);
    let folder = Folder::new(&game, Shared::Replies, 4).unwrap();
    let (first, mut made_good) = (folder.finish(usize::MAX).course, 0);
    for part in (1..first.parts).step_by(first.parts / 8) {
        fs::remove_file(folder.result(part)).unwrap();
        let standing = folder.merge();
        if !standing.again.is_empty() {
            assert!(standing.proved.winner().is_none() && folder.run(part, &limits().work(1)));
            made_good += usize::from(folder.merge().course.waves > standing.course.waves);
        }
        assert_eq!(confirmed(&game, &folder.finish(usize::MAX), TOWN, part as u64), Some(Side::Seekers));
    }
    assert!(made_good > 0);
}

#[rstest]
fn a_job_with_any_number_changed_is_refused_or_runs(
    #[values(Shared::Replies, Shared::Table)] shared: Shared,
) {
    let (folder, mut rng, mut refused) = (Folder::new(&town(TOWN), shared, 3).unwrap(), rng(1), 0);
    let (parts, scratch) = (folder.finish(40).course.parts, folder.path.path().join("scratch"));
    for _ in 0..400 {
        let mut job = folder.job(rng.random_range(1..=parts.saturating_sub(3)));
        let task = job.find("\"task\"").unwrap()..job.find("\"instance\"").unwrap();
        let starts = task
            .filter(|&at| b":[,".contains(&job.as_bytes()[at - 1]) && job.as_bytes()[at].is_ascii_digit());
        let start = *Vec::from_iter(starts).choose(&mut rng).unwrap();
        let end = start + job[start..].find(|letter: char| !letter.is_ascii_digit()).unwrap();
        let number = *[0, 1, 2, 7, 59, 60, 64, 1000, u32::MAX.into(), u64::MAX].choose(&mut rng).unwrap();
        job.replace_range(start..end, &number.to_string());
        refused +=
            usize::from(folder.run_text(&job, &scratch, &limits().time(Duration::from_millis(50))).is_err());
    }
    assert!((1..400).contains(&refused), "{refused}");
}
