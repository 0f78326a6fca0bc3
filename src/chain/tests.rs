//! Every part of a report against a list of all games.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rstest::rstest;

use super::*;
use crate::limits::Limits;

fn list(names: &[&str]) -> WordList {
    WordList::new(names.iter().copied()).unwrap()
}

fn random_list(random: &mut ChaCha8Rng, letters: u8, words: usize) -> WordList {
    let mut letter = || char::from(b'a' + random.random_range(0..letters));
    WordList::new((0..words).map(|number| format!("{}{number}{}", letter(), letter()))).unwrap()
}

/// Adds every way to play on from `played` to `games`, and returns whether the mover wins.
fn play_out(list: &WordList, played: &[Word], games: &mut BTreeSet<Vec<Word>>) -> bool {
    let words = list.playable_after(played);
    if words.is_empty() {
        games.insert(played.to_vec());
    }
    words.into_iter().filter(|&word| !play_out(list, &[played, &[word]].concat(), games)).count() > 0
}

fn listed(list: &WordList, played: &[Word], level: Level) -> Vec<Vec<Word>> {
    let budget = Limits::new().start();
    let mut chains = Chains::new(list, played, level, &budget);
    std::iter::from_fn(|| chains.advance().unwrap().map(<[Word]>::to_vec)).collect()
}

#[test]
fn reports_agree_with_playing_every_game() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..800 {
        let letters = random.random_range(2..10);
        let words = random.random_range(1..=5 + usize::from(letters));
        let list = random_list(random, letters, words);
        let mut games = BTreeSet::new();
        let wins: Vec<_> = (0..words).map(|word| Some(!play_out(&list, &[word], &mut games))).collect();
        let report = analyse_within(&list, &[], &Limits::new().start());
        assert_eq!(report.choices.wins, wins, "{list:?}");
        let (longest, shortest) = (report.longest.unwrap(), report.shortest.unwrap());
        assert!(games.contains(&longest) && games.contains(&shortest), "{list:?}");
        assert!(games.iter().all(|game| (shortest.len()..=longest.len()).contains(&game.len())), "{list:?}");
        let endings: BTreeSet<Letter> = games.iter().map(|game| list.step(game[game.len() - 1]).to).collect();
        assert_eq!(report.endings, Some(endings.into_iter().collect()), "{list:?}");
    }
}

#[test]
fn games_under_way_are_listed_counted_and_judged() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let budget = &Limits::new().start();
    for _ in 0..300 {
        let list = random_list(random, 4, 8);
        let mut played = listed(&list, &[], Level::Letters).swap_remove(0);
        played.truncate(random.random_range(0..4));
        let mut games = BTreeSet::new();
        let mover_wins = play_out(&list, &played, &mut games);
        assert_eq!(choices(&list, &played, budget).0.mover_wins(), Some(mover_wins));

        let mut by_word = listed(&list, &played, Level::Words);
        by_word.sort();
        assert!(by_word.iter().eq(&games));
        let arcs = |game: &Vec<Word>| game.iter().map(|&word| list.step(word).token).collect::<Vec<_>>();
        let mut by_letter: Vec<_> = listed(&list, &played, Level::Letters).iter().map(arcs).collect();
        by_letter.sort();
        assert!(by_letter.iter().eq(&games.iter().map(arcs).collect::<BTreeSet<_>>()));
        let totals = Totals { words: by_word.len().into(), letters: by_letter.len().into() };
        assert_eq!(count(&list, &played, budget), Ok(totals));
    }
}

#[test]
fn a_count_may_pass_128_bits() {
    let list = random_list(&mut ChaCha8Rng::seed_from_u64(3), 1, 40);
    let totals = count(&list, &[], &Limits::new().start()).unwrap();
    assert_eq!(totals, Totals { words: (1..=40_u32).product(), letters: 1_u8.into() });
}

#[test]
fn a_word_wins_although_it_cancels_against_its_opposite() {
    let choices = choices(&list(&["ab", "ba", "aa"]), &[], &Limits::new().start()).0;
    assert!(choices.words_that(Some(true)).contains(&0));
}

#[test]
fn threads_do_not_change_the_answers() {
    let list = random_list(&mut ChaCha8Rng::seed_from_u64(4), 12, 75);
    let alone = choices(&list, &[], &Limits::new().threads(1).start());
    assert_eq!(alone.1, None);
    assert_eq!(choices(&list, &[], &Limits::new().threads(3).start()), alone);
}

#[rstest]
#[case("Lomé", Some(('l', 'e')))]
#[case("Porygon2", Some(('p', 'n')))]
#[case("Nidoran♀", Some(('n', 'n')))]
#[case("Groß", Some(('g', 's')))]
#[case("Øresund Tromsø", Some(('ø', 'ø')))]
#[case("Άργος", Some(('α', 'σ')))]
#[case("दिल्ली", Some(('द', 'ल')))]
#[case("'s-Hertogenbosch", Some(('s', 'h')))]
#[case("사과", Some(('사', '과')))]
#[case("\u{1107}\u{116e}\u{110e}\u{1162}", Some(('부', '채')))]
#[case("ﾀﾞﾁｮｳ", Some(('だ', 'う')))]
#[case("コ゛リラ", Some(('ご', 'ら')))]
#[case("ギター", Some(('ぎ', 'ー')))]
#[case("Йошкар-Ола Алтаи\u{306}", Some(('й', 'й')))]
#[case("Ёж", Some(('е', 'ж')))]
#[case("Congo (the (former) Republic) [b]", Some(('c', 'o')))]
#[case("Cocos (Keeling) Islands", Some(('c', 's')))]
#[case("(Hed)", Some(('h', 'd')))]
#[case("りんご（林檎）", Some(('り', 'ご')))]
#[case("1984!", None)]
fn letters_are_folded(#[case] name: &str, #[case] expected: Option<(char, char)>) {
    assert_eq!(Language::Neutral.ends(name), expected);
}

#[rstest]
#[case(Language::Japanese, "コーヒー", ('こ', 'ひ'))]
#[case(Language::Japanese, "ミネストローネジャー", ('み', 'や'))]
#[case(Language::Russian, "Шахты", ('ш', 'т'))]
#[case(Language::Russian, "Ыгыатта-Чыь", ('ы', 'ч'))]
#[case(Language::Russian, "Грозный", ('г', 'й'))]
fn a_language_has_its_customs(
    #[case] language: Language,
    #[case] name: &str,
    #[case] expected: (char, char),
) {
    assert_eq!(language.ends(name), Some(expected));
}

#[test]
fn a_typed_word_is_found_unless_it_is_ambiguous() {
    let list = list(&["Lomé", "Nidoran♀", "Nidoran♂"]);
    assert_eq!(["LOME", "nidoran♂", "nidoran"].map(|typed| list.find(typed)), [Some(0), Some(2), None]);
}
