//! Where a caret can stand in a line of text.

use super::layout::Layout;
use super::program::TextSetting;
use super::style::TextStyle;
use super::typeset::is_mark;

impl TextStyle<'_> {
    /// How far from the left end of `line` the caret before its byte `at` stands.
    pub(crate) fn caret_x(&self, line: &str, at: usize) -> f32 {
        let mut carets = self.carets(line).into_iter();
        carets.rfind(|caret| caret.0 <= at).map_or(0.0, |c| c.1)
    }

    /// The byte of `line` whose caret stands nearest to `x` from its left end.
    pub(crate) fn caret_near(&self, line: &str, x: f32) -> usize {
        let away = |caret: &(usize, f32)| (caret.1 - x).abs();
        let carets = self.carets(line).into_iter();
        (carets.min_by(|a, b| away(a).total_cmp(&away(b)))).map_or(0, |caret| caret.0)
    }

    /// The caret one letter after the byte `at`, or before it. At either end it stays.
    pub(crate) fn next_caret(&self, line: &str, at: usize, forward: bool) -> usize {
        let mut carets = self.carets(line).into_iter().map(|caret| caret.0);
        match forward {
            true => carets.find(|&caret| caret > at).unwrap_or(line.len()),
            false => carets.rfind(|&caret| caret < at).unwrap_or(0),
        }
    }

    /// The byte and x of every caret, in reading order. None parts a letter from its marks.
    fn carets(&self, line: &str) -> Vec<(usize, f32)> {
        let style = self.wrap(f32::INFINITY);
        let layout = Layout::new(line, &style, TextSetting::PixelArt.get());
        let (glyphs, _) = layout.lines().next().unwrap_or_default();
        let mut clusters = glyphs.chunk_by(|a, b| a.at == b.at).peekable();
        let (mut carets, mut last_x) = (Vec::new(), 0.0);
        while let Some(cluster) = clusters.next() {
            let start = cluster[0].at as usize;
            let end = (clusters.peek()).map_or(line.len(), |next| next[0].at as usize);
            let left = cluster.iter().map(|g| g.x).fold(f32::MAX, f32::min);
            let right = left + cluster.iter().map(|g| g.advance).sum::<f32>();
            let (from, to) = match cluster[0].level & 1 {
                0 => (left, right),
                _ => (right, left),
            };
            // The letters of a ligature share its width.
            let letters = || {
                let chars = line[start..end.max(start)].char_indices();
                chars.filter(|&(at, ch)| at == 0 || !is_mark(ch) && ch.is_alphabetic())
            };
            let step = (to - from) / letters().count() as f32;
            let places = letters().enumerate();
            carets.extend(places.map(|(n, (at, _))| (start + at, from + step * n as f32)));
            last_x = to;
        }
        carets.push((line.len(), last_x));
        carets
    }
}

#[cfg(test)]
mod tests {
    use crate::canvas::{Font, TextStyle};

    #[test]
    fn a_caret_stands_between_letters_and_never_before_an_accent() {
        let font = Font::pixel();
        let (style, line) = (TextStyle::default().font(&font), "é x\u{302}y");
        let expected = [(0, 0.0), (2, 6.0), (3, 12.0), (6, 18.0), (7, 24.0)];
        for (at, x) in expected {
            assert_eq!(style.caret_x(line, at), x);
            assert_eq!(
                [-2.0, 2.0].map(|dx| style.caret_near(line, x + dx)),
                [at; 2]
            );
        }
        let steps = [(3, true), (6, false), (7, true), (0, false)];
        assert_eq!(
            steps.map(|(at, forward)| style.next_caret(line, at, forward)),
            [6, 3, 7, 0]
        );
        assert_eq!((style.caret_x("", 0), style.caret_near("", 9.0)), (0.0, 0));
    }

    #[test]
    #[cfg(feature = "ttf")]
    fn a_caret_goes_leftwards_through_hebrew() {
        let carets = TextStyle::default().size(100).carets("אב");
        assert_eq!(
            carets
                .iter()
                .map(|c| (c.0, c.1.round()))
                .collect::<Vec<_>>(),
            [(0, 120.0), (2, 60.0), (4, 0.0)]
        );
    }
}
