//! A program written against all that commit 6fbbc2d exported. It must keep compiling and passing
//! as it stands: add to it, and never adapt it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use sy::{Certificate, Engine, Error, Established, Game, Limits, Options, Outcome, Rejection, Side, Stop};

fn is_data<T: Debug + Clone + Send + Sync + 'static>() {}
fn is_value<T: Debug + Copy + Eq + Send + Sync + 'static>() {}
fn is_error<T: std::error::Error + Display + Clone + Eq + Send + Sync + 'static>() {}
fn has_default<T: Default + Clone + Send + Sync>() {}
fn is_key<T: Hash + serde::Serialize + serde::de::DeserializeOwned>() {}

#[test]
fn the_types_keep_their_traits_and_names() {
    is_data::<(Game, Certificate, Options, Outcome)>();
    is_value::<(Side, Stop, Engine, Established)>();
    is_error::<Error>();
    is_error::<Stop>();
    is_error::<Rejection>();
    has_default::<(Limits, Options, Engine)>();
    is_key::<Side>();
    assert_eq!(serde_json::to_string(&[Side::Seekers, Side::Hider]).unwrap(), r#"["seekers","hider"]"#);

    use Engine::{Auto, Beam, Fixpoint, Plain, Sat, Search, Table};
    let names = [Auto, Plain, Search, Table, Beam, Sat, Fixpoint].map(|engine| engine.to_string());
    assert_eq!(names, ["auto", "plain", "search", "table", "beam", "sat", "fixpoint"]);
    assert_eq!(Engine::default(), Auto);
    #[cfg(feature = "cli")]
    {
        assert_eq!(<Engine as clap::ValueEnum>::from_str("beam", false), Ok(Beam));
        let _: fn() -> std::process::ExitCode = sy::run_command;
    }
}

#[test]
fn a_game_is_loaded_solved_saved_and_checked() -> Result<(), Box<dyn std::error::Error>> {
    let (game, reports) = (Game::load("instances/fork.json")?, Arc::new(AtomicUsize::new(0)));
    let counter = reports.clone();
    let limits = Limits::new()
        .time(Duration::from_secs(60))
        .memory(8 << 30)
        .threads(2_usize)
        .interrupt(Arc::new(AtomicBool::new(false)))
        .progress(move |_: &str| _ = counter.fetch_add(1, Ordering::Relaxed));
    let options = Options::new().engine(Engine::Auto).decide(false).certificate(true);
    let outcome: Result<Outcome, Error> = sy::solve(&game, &options, &limits);
    let Outcome {
        winner,
        capture_round,
        capture_by,
        safe_through,
        engine,
        seconds,
        stopped,
        certificate,
        ..
    } = outcome?;
    let rounds: [Option<u32>; 3] = [capture_round, capture_by, safe_through];
    assert_eq!((winner, rounds, stopped), (Some(Side::Seekers), [Some(5), Some(5), Some(4)], None::<Stop>));
    assert!(engine != Engine::Auto && seconds >= 0_f64);

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("proof.json");
    certificate.ok_or("no certificate")?.save(&path)?;
    for certificate in [Certificate::load(&path)?, Certificate::from_json(&std::fs::read_to_string(&path)?)?]
    {
        let proved: Established = sy::check(&game, &certificate, &limits)?;
        let Established { winner, capture_by, safe_through, .. } = proved;
        assert_eq!([proved.capture_round(), capture_by, safe_through], rounds);
        match winner {
            Side::Seekers => {}
            Side::Hider => panic!("the seekers win the fork"),
        }
    }
    assert!(reports.load(Ordering::Relaxed) > 0);
    Ok(())
}

#[test]
fn failures_keep_their_forms() -> Result<(), Error> {
    assert!(Game::from_json("{").unwrap_err().to_string().contains("line 1"));
    let game = Game::from_json(include_str!("../instances/grid-sweep.json"))?;
    let stop =
        |options: Options, limits: Limits| sy::solve(&game, &options, &limits).map(|outcome| outcome.stopped);
    assert_eq!(stop(Options::new(), Limits::new().time(Duration::ZERO))?, Some(Stop::Time));
    assert_eq!(stop(Options::new(), Limits::new().memory(1))?, Some(Stop::Memory));
    assert_eq!(
        stop(Options::new(), Limits::new().interrupt(Arc::new(true.into())))?,
        Some(Stop::Interrupted)
    );
    assert_eq!(stop(Options::new().engine(Engine::Table), Limits::new())?, Some(Stop::Exhausted));

    let claim = Certificate::from_json(r#"{"format": 1, "winner": "hider"}"#)?;
    assert!(
        matches!(sy::check(&game, &claim, &Limits::new()), Err(Rejection::Wrong(cause)) if cause.contains("escape"))
    );
    assert_eq!(Rejection::from(Stop::Time), Rejection::Stopped(Stop::Time));
    Ok(())
}
