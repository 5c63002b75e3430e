//! Remembers, for each shape, the answers to questions about its lines.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::automaton::ShapeMatches;
use super::places::Labels;
use super::prefixes::PrefixLengths;
use super::question::Question;
use super::shapes::ShapeId;

/// No more answers of one type are remembered.
const MOST_ANSWERS: usize = 100_000;

/// The answers of one type, by the question's number and the shape.
type AnswerTable<T> = FxHashMap<(u32, ShapeId), T>;

/// What has been found out about the known shapes.
#[derive(Default)]
pub(super) struct Answers {
    yes_or_no: AnswerTable<bool>,
    matches: AnswerTable<ShapeMatches>,
    prefixes: AnswerTable<PrefixLengths>,
    labels: AnswerTable<Labels>,
    indexes: AnswerTable<Rc<[usize]>>,
}

/// A type of answer.
pub(super) trait AnswerType: Clone {
    /// The table that holds the answers of this type.
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self>;
}

impl Answers {
    #[inline]
    pub(super) fn get<T: AnswerType>(&mut self, question: Question, shape: ShapeId) -> Option<T> {
        T::table(self).get(&(question.0?, shape)).cloned()
    }

    pub(super) fn insert<T: AnswerType>(&mut self, question: Question, shape: ShapeId, answer: &T) {
        let table = T::table(self);
        if let Some(number) = question.0
            && table.len() < MOST_ANSWERS
        {
            table.insert((number, shape), answer.clone());
        }
    }
}

impl AnswerType for bool {
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self> {
        &mut answers.yes_or_no
    }
}

impl AnswerType for ShapeMatches {
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self> {
        &mut answers.matches
    }
}

impl AnswerType for PrefixLengths {
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self> {
        &mut answers.prefixes
    }
}

impl AnswerType for Rc<[usize]> {
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self> {
        &mut answers.indexes
    }
}

impl AnswerType for Labels {
    fn table(answers: &mut Answers) -> &mut AnswerTable<Self> {
        &mut answers.labels
    }
}
